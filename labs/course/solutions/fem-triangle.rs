//! A solution to fem-triangle.

use kit::Vec3;

pub fn energy(rest: [Vec3; 3], x: [Vec3; 3], mu: f64, lambda: f64) -> f64 {
    let (area, slopes) = shape(rest);
    let (_, _, [e11, e22, e12]) = strain(slopes, x);
    let squares = e11 * e11 + e22 * e22 + 2.0 * e12 * e12;
    area * (mu * squares + lambda * (e11 + e22).powi(2) / 2.0)
}

pub fn forces(rest: [Vec3; 3], x: [Vec3; 3], mu: f64, lambda: f64) -> [Vec3; 3] {
    let (area, slopes) = shape(rest);
    let (f1, f2, [e11, e22, e12]) = strain(slopes, x);
    // The stress S = 2 μ E + λ tr(E) I, and the columns of P = F S.
    let swelling = lambda * (e11 + e22);
    let (s11, s22, s12) = (2.0 * mu * e11 + swelling, 2.0 * mu * e22 + swelling, 2.0 * mu * e12);
    let (p1, p2) = (s11 * f1 + s12 * f2, s12 * f1 + s22 * f2);
    slopes.map(|slope| -area * (slope.x * p1 + slope.y * p2))
}

/// The rest area, and the gradient of each corner's weight: 1 there, 0 on the far edge.
fn shape(rest: [Vec3; 3]) -> (f64, [Vec3; 3]) {
    let twice_area = (rest[1] - rest[0]).cross(&(rest[2] - rest[0])).z;
    let slope = |k: usize| Vec3::z().cross(&(rest[(k + 2) % 3] - rest[(k + 1) % 3])) / twice_area;
    (twice_area.abs() / 2.0, [0, 1, 2].map(slope))
}

/// f₁, f₂ and [E₁₁, E₂₂, E₁₂].
fn strain(slopes: [Vec3; 3], x: [Vec3; 3]) -> (Vec3, Vec3, [f64; 3]) {
    let f1: Vec3 = (0..3).map(|k| slopes[k].x * x[k]).sum();
    let f2: Vec3 = (0..3).map(|k| slopes[k].y * x[k]).sum();
    (f1, f2, [f1.dot(&f1) - 1.0, f2.dot(&f2) - 1.0, f1.dot(&f2)].map(|entry| entry / 2.0))
}
