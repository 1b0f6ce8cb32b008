//! A solution to resting-contact.

use kit::Vec3;

const NEAR: f64 = 1e-4; // m
const SLOW: f64 = 0.05; // m/s

pub fn contact_force(gap: f64, v: Vec3, f: Vec3, n: Vec3) -> Vec3 {
    let rests = gap < NEAR && v.dot(&n).abs() < SLOW;
    if rests { (-f.dot(&n)).max(0.0) * n } else { Vec3::zeros() }
}
