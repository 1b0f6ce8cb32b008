//! Resting contact
//!
//! Impulses alone never let a particle lie still: it would hop for ever. A particle rests on a wall
//! when it is closer than NEAR, and its speed towards or away from the wall is below SLOW. The wall
//! then exerts just enough force to keep it from accelerating into the wall. The wall is
//! frictionless, and never pulls.

use kit::Vec3;

const NEAR: f64 = 1e-4; // m
const SLOW: f64 = 0.05; // m/s

/// The wall's force, in N. `gap` is the distance from the wall, along its unit normal `n`, and
/// below zero it counts as near. The other forces on the particle add up to `f`.
pub fn contact_force(gap: f64, v: Vec3, f: Vec3, n: Vec3) -> Vec3 {
    todo!()
}
