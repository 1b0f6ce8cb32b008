//! A solution to xpbd.

use kit::Vec3;

pub fn xpbd(
    a: Vec3,
    b: Vec3,
    w: [f64; 2],
    rest: f64,
    stiffness: f64,
    dt: f64,
    lambda: f64,
) -> (Vec3, Vec3, f64) {
    let (c, n) = ((b - a).norm() - rest, (b - a).normalize());
    let alpha = 1.0 / (stiffness * dt * dt);
    let change = -(c + alpha * lambda) / (w[0] + w[1] + alpha);
    (a - w[0] * change * n, b + w[1] * change * n, lambda + change)
}
