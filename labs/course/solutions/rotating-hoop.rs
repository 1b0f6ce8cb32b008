//! A solution to rotating-hoop.

use kit::Vec3;

pub fn hoop_force(t: f64, x: Vec3, v: Vec3, f: Vec3, mass: f64, omega: f64) -> Vec3 {
    let (sin, cos) = (omega * t).sin_cos();
    let n = Vec3::new(-sin, cos, 0.0);
    let n_dot = omega * Vec3::z().cross(&n);
    // x·x is constant, so x·a = −v·v.
    let radial = (-mass * v.norm_squared() - x.dot(&f)) / x.norm_squared();
    // n·x = 0, so n·a = −2 ṅ·v − n̈·x. The last term is zero, as n̈ = −ω² n.
    let sideways = -2.0 * mass * n_dot.dot(&v) - n.dot(&f);
    radial * x + sideways * n
}
