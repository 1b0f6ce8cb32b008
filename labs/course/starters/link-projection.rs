//! Projecting a link
//!
//! A cloth's link is held by moving its two ends along it, until they are `rest` apart. That must
//! not move their centre of mass. `wa` and `wb` are inverse masses, and a pin has zero. If both
//! ends are pinned, or they are at one place, leave them as they are.

use kit::Vec3;

/// The new positions of `a` and `b`.
pub fn project(a: Vec3, b: Vec3, wa: f64, wb: f64, rest: f64) -> (Vec3, Vec3) {
    todo!()
}
