//! The midpoint method
//!
//! Look half a step ahead with explicit Euler. Then take the whole step, from the start, with the
//! slopes that you found there. The method is second order: half the step gives a quarter of the
//! error.

use kit::Vec3;

/// The position and velocity at time `t + dt`. `a(t, x, v)` gives the acceleration.
pub fn step(
    t: f64,
    x: Vec3,
    v: Vec3,
    dt: f64,
    a: impl Fn(f64, Vec3, Vec3) -> Vec3,
) -> (Vec3, Vec3) {
    todo!()
}
