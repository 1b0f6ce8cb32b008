//! A solution to wall-impulse.

use kit::Vec3;

pub fn impulse(v: Vec3, n: Vec3, mass: f64, restitution: f64) -> Vec3 {
    let approach = (-v.dot(&n)).max(0.0);
    mass * (1.0 + restitution) * approach * n
}
