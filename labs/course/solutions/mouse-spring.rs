//! A solution to mouse-spring.

use kit::Vec3;

pub fn mouse_force(x: Vec3, v: Vec3, target: Vec3, ks: f64, kd: f64) -> Vec3 {
    -ks * (x - target) - kd * v
}

pub fn critical_damping(ks: f64, mass: f64) -> f64 {
    2.0 * (ks * mass).sqrt()
}
