//! A solution to quadratic-drag.

use kit::Vec3;

pub fn drag(v: Vec3, wind: Vec3, k: f64) -> Vec3 {
    let u = v - wind;
    -k * u.norm() * u
}

pub fn power(v: Vec3, wind: Vec3, k: f64) -> (f64, f64) {
    let f = drag(v, wind, k);
    (-f.dot(&(v - wind)), f.dot(&wind))
}
