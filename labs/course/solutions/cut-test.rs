//! A solution to cut-test.

use kit::Vec3;

pub fn crosses(a: Vec3, b: Vec3, p: Vec3, q: Vec3, view: Vec3) -> bool {
    // Positive if x appears on one side of the line, and negative on the other.
    let side = |from: Vec3, to: Vec3, x: Vec3| (to - from).cross(&(x - from)).dot(&view);
    let parts_link = side(p, q, a) * side(p, q, b) < 0.0;
    let parts_stroke = side(a, b, p) * side(a, b, q) < 0.0;
    parts_link && parts_stroke
}
