//! A solution to slack-rope.

use kit::Vec3;

const TAUT: f64 = 1e-4; // m

pub fn tension(x: Vec3, v: Vec3, f: Vec3, mass: f64, length: f64) -> f64 {
    if x.norm() < length - TAUT {
        return 0.0;
    }
    let n = x.normalize();
    let as_a_rod = f.dot(&n) + mass * v.cross(&n).norm_squared() / x.norm();
    as_a_rod.max(0.0)
}

pub fn snap(x: Vec3, v: Vec3) -> Vec3 {
    let outwards = x.normalize();
    v - v.dot(&outwards).max(0.0) * outwards
}
