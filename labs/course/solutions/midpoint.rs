//! A solution to midpoint.

use kit::Vec3;

pub fn step(
    t: f64,
    x: Vec3,
    v: Vec3,
    dt: f64,
    a: impl Fn(f64, Vec3, Vec3) -> Vec3,
) -> (Vec3, Vec3) {
    let h = dt / 2.0;
    let (x_half, v_half) = (x + h * v, v + h * a(t, x, v));
    (x + dt * v_half, v + dt * a(t + h, x_half, v_half))
}
