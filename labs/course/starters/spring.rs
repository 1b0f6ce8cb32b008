//! A spring from C and J
//!
//! Any function C(q) that should be zero becomes a spring. Its energy is ½ ks C², and with a damper
//! its force is
//!
//!   f = Jᵀ(−ks C − kd Ċ)        where Ċ = J v
//!
//! J is the gradient of C: one vector for each particle. Write C and J for a distance, then the
//! force for any C and J. In an array of two, such as `j`, the items are j[0] and j[1].

use kit::Vec3;

/// C = |b − a| − rest, and its gradients [∂C/∂a, ∂C/∂b]. Where the ends coincide there is no
/// gradient: return zeros for it.
pub fn distance(a: Vec3, b: Vec3, rest: f64) -> (f64, [Vec3; 2]) {
    todo!()
}

/// The forces on two particles with the velocities `v`, in N.
pub fn forces(c: f64, j: [Vec3; 2], v: [Vec3; 2], ks: f64, kd: f64) -> [Vec3; 2] {
    todo!()
}
