//! A rope that can go slack
//!
//! The lab's rods push as well as pull. A rope only pulls: its constraint is |x| ≤ length. It is
//! tied at the origin, and counts as taut when |x| is within TAUT of its length, or more.
//!
//! While it is taut, its tension is that of a rod, unless a rod would push. When a slack rope comes
//! taut it stops the outward motion dead, and leaves the rest. View it, and see where the energy
//! goes.

use kit::Vec3;

const TAUT: f64 = 1e-4; // m

/// The tension, in N. Pulling is positive. The other forces on the particle add up to `f`.
pub fn tension(x: Vec3, v: Vec3, f: Vec3, mass: f64, length: f64) -> f64 {
    todo!()
}

/// The velocity just after a particle at `x` has reached the end of the rope.
pub fn snap(x: Vec3, v: Vec3) -> Vec3 {
    todo!()
}
