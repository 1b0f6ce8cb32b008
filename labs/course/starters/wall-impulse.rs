//! The impulse of a wall
//!
//! A particle has reached a frictionless wall whose unit normal n points into free space. If it is
//! approaching, the wall gives it an impulse, after which it leaves at `restitution` times the
//! speed at which it approached. Its motion along the wall is untouched. A wall never pulls.

use kit::Vec3;

/// The impulse on the particle, in N s: its mass times the change in its velocity.
pub fn impulse(v: Vec3, n: Vec3, mass: f64, restitution: f64) -> Vec3 {
    todo!()
}
