//! Explicit Euler
//!
//! Advance ẋ = v, v̇ = a(t, x, v) by one step. Explicit Euler takes both slopes at the start of the
//! step, and follows them for the whole of it.
//!
//! A Vec3 has +, -, and * and / by a number. To return two values, write (x, v). When it passes,
//! `course view euler` shows what the method does to the energy.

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
