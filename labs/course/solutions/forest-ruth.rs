//! A solution to forest-ruth.

use kit::Vec3;

pub fn step(x: Vec3, v: Vec3, dt: f64, a: impl Fn(Vec3) -> Vec3) -> (Vec3, Vec3) {
    // 2θ³ + (1 − 2θ)³ = 0.
    let theta = 1.0 / (2.0 - 2.0_f64.cbrt());
    let (mut x, mut v) = (x, v);
    for h in [theta * dt, (1.0 - 2.0 * theta) * dt, theta * dt] {
        v += h / 2.0 * a(x);
        x += h * v;
        v += h / 2.0 * a(x);
    }
    (x, v)
}
