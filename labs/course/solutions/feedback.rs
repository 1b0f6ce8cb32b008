//! A solution to feedback.

use kit::Vec3;

pub fn feedback(x: Vec3, v: Vec3, point: Vec3, n: Vec3, mass: f64, ks: f64, kd: f64) -> f64 {
    let c = n.dot(&(x - point));
    let c_dot = n.dot(&v);
    mass * (-ks * c - kd * c_dot)
}
