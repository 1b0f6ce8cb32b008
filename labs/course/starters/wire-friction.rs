//! Friction on the wire
//!
//! The lab's wire is frictionless. Give it Coulomb friction. A sliding bead is held back by μ |N|,
//! where N is all of the force that the wire exerts across itself. A bead at rest, with v exactly
//! zero, stays at rest if μ |N| is enough to hold it, and otherwise is held back by μ |N| as it
//! starts to slide.

use kit::Vec3;

/// The force of friction, in N. `tangent` is a unit vector. `curvature` points to the centre of
/// the bend and has the length 1/R. `f` is the sum of the forces that are not the wire's.
pub fn friction(v: Vec3, tangent: Vec3, curvature: Vec3, f: Vec3, mass: f64, mu: f64) -> Vec3 {
    todo!()
}
