//! A solution to euler.

use kit::Vec3;

pub fn step(
    t: f64,
    x: Vec3,
    v: Vec3,
    dt: f64,
    a: impl Fn(f64, Vec3, Vec3) -> Vec3,
) -> (Vec3, Vec3) {
    (x + dt * v, v + dt * a(t, x, v))
}
