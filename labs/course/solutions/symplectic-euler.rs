//! A solution to symplectic-euler.

use kit::Vec3;

pub fn step(
    t: f64,
    x: Vec3,
    v: Vec3,
    dt: f64,
    a: impl Fn(f64, Vec3, Vec3) -> Vec3,
) -> (Vec3, Vec3) {
    let v = v + dt * a(t, x, v);
    (x + dt * v, v)
}
