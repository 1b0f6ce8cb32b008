//! A solution to centripetal.

use kit::Vec3;

pub fn centripetal(v: Vec3, r1: Vec3, r2: Vec3, mass: f64) -> Vec3 {
    let u_dot = v.dot(&r1) / r1.norm_squared();
    let across = r2 - r1 * (r2.dot(&r1) / r1.norm_squared());
    mass * u_dot * u_dot * across
}
