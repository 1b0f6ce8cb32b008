//! A solution to rk4.

use kit::Vec3;

pub fn step(
    t: f64,
    x: Vec3,
    v: Vec3,
    dt: f64,
    a: impl Fn(f64, Vec3, Vec3) -> Vec3,
) -> (Vec3, Vec3) {
    let h = dt / 2.0;
    let (v1, a1) = (v, a(t, x, v));
    let v2 = v + h * a1;
    let a2 = a(t + h, x + h * v1, v2);
    let v3 = v + h * a2;
    let a3 = a(t + h, x + h * v2, v3);
    let v4 = v + dt * a3;
    let a4 = a(t + dt, x + dt * v3, v4);
    let mean_v = (v1 + 2.0 * (v2 + v3) + v4) / 6.0;
    let mean_a = (a1 + 2.0 * (a2 + a3) + a4) / 6.0;
    (x + dt * mean_v, v + dt * mean_a)
}
