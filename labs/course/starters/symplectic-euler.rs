//! Symplectic Euler
//!
//! Update one of x and v first, and use its new value to update the other. That costs no more than
//! explicit Euler, and is still first order, yet an oscillator's energy no longer drifts. Call `a`
//! once.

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
