//! The Lagrange multiplier
//!
//! A constraint C(x) = 0 on one particle has the gradient j. Its force does no work, so it is λ j
//! for some number λ, and the particle accelerates at
//!
//!   a = (f + λ j) / mass
//!
//! Find the λ for which j·a equals `wanted`. On a straight wire j is a normal and `wanted` is zero:
//! the bead does not accelerate across the wire. Don't count on j having length 1.

use kit::Vec3;

/// λ, when the other forces on the particle add up to `f`.
pub fn lambda(f: Vec3, j: Vec3, mass: f64, wanted: f64) -> f64 {
    todo!()
}
