//! A solution to lambda.

use kit::Vec3;

pub fn lambda(f: Vec3, j: Vec3, mass: f64, wanted: f64) -> f64 {
    (mass * wanted - j.dot(&f)) / j.norm_squared()
}
