//! The centripetal term
//!
//! On a smooth wire r(u), cancelling the other forces is not enough: the wire must also bend the
//! bead's path. With x = r(u),
//!
//!   v = r′ u̇        a = r′ ü + r″ u̇²
//!
//! Find the force that gives the part of this acceleration which lies across the wire. It has no
//! part along the wire. u need not be the distance along the wire, so r′ may have any length.

use kit::Vec3;

/// The force that bends the path, in N. `r1` is r′ and `r2` is r″, at the bead.
pub fn centripetal(v: Vec3, r1: Vec3, r2: Vec3, mass: f64) -> Vec3 {
    todo!()
}
