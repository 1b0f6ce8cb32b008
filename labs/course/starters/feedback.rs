//! Feedback against drift
//!
//! λ keeps a bead from accelerating off the wire, but does nothing about a bead that is off it
//! already. Let c be how far the bead is from the wire along the unit normal n. Add to λ whatever
//! makes
//!
//!   c̈ = −ks c − kd ċ
//!
//! ks is in 1/s² and kd in 1/s, so that the same gains suit a bead of any mass.

use kit::Vec3;

/// What to add to λ for the normal `n`, in N. `point` is any point of the straight segment.
pub fn feedback(x: Vec3, v: Vec3, point: Vec3, n: Vec3, mass: f64, ks: f64, kd: f64) -> f64 {
    todo!()
}
