//! A hoop that turns
//!
//! The lab's wires stand still. This hoop is centred on the origin, and a motor turns it about the
//! z axis at `omega` rad/s, anticlockwise from above. At time zero it lies in the xz plane. The
//! bead obeys two constraints:
//!
//!   |x| = radius        n(t)·x = 0, where n(t) is the normal of the hoop's plane
//!
//! Find the hoop's force on the bead. There is no friction, and the bead is on the hoop, so no
//! feedback is needed. Then view it: this constraint force does work. Where does the energy come
//! from?

use kit::Vec3;

/// The hoop's force, in N, when the other forces on the bead add up to `f`.
pub fn hoop_force(t: f64, x: Vec3, v: Vec3, f: Vec3, mass: f64, omega: f64) -> Vec3 {
    todo!()
}
