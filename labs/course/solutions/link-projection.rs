//! A solution to link-projection.

use kit::Vec3;

pub fn project(a: Vec3, b: Vec3, wa: f64, wb: f64, rest: f64) -> (Vec3, Vec3) {
    let length = (b - a).norm();
    if wa + wb == 0.0 || length < 1e-12 {
        return (a, b);
    }
    let excess = (length - rest) * (b - a) / length;
    (a + wa / (wa + wb) * excess, b - wb / (wa + wb) * excess)
}
