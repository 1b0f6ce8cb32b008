//! Does the stroke cut the link?
//!
//! A stroke of the mouse from p to q is swept through the scene, both ways along the direction
//! `view`. It cuts the link from a to b if, looking along `view`, the two segments cross. How far
//! away either is plays no part. `view` need not have length 1. Segments that are parallel don't
//! cross, and you may decide either way for those that only touch.

use kit::Vec3;

/// Whether the stroke cuts the link.
pub fn crosses(a: Vec3, b: Vec3, p: Vec3, q: Vec3, view: Vec3) -> bool {
    todo!()
}
