//! Fourth-order Runge–Kutta
//!
//! Take four slopes of (x, v): at the start, twice in the middle, and at the end. Each is found at
//! the state that the slope before it leads to from the start. Step with their mean, weighted 1 : 2
//! : 2 : 1.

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
