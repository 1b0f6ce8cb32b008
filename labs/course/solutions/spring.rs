//! A solution to spring.

use kit::Vec3;

pub fn distance(a: Vec3, b: Vec3, rest: f64) -> (f64, [Vec3; 2]) {
    let n = (b - a).try_normalize(1e-12).unwrap_or(Vec3::zeros());
    ((b - a).norm() - rest, [-n, n])
}

pub fn forces(c: f64, j: [Vec3; 2], v: [Vec3; 2], ks: f64, kd: f64) -> [Vec3; 2] {
    let c_dot = j[0].dot(&v[0]) + j[1].dot(&v[1]);
    let lambda = -ks * c - kd * c_dot;
    [lambda * j[0], lambda * j[1]]
}
