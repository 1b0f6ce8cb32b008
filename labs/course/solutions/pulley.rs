//! A solution to pulley.

use kit::Vec3;

pub fn constraint(x: [Vec3; 2], length: f64) -> (f64, [Vec3; 2]) {
    (x[0].norm() + x[1].norm() - length, [x[0].normalize(), x[1].normalize()])
}

pub fn tension(x: [Vec3; 2], v: [Vec3; 2], f: [Vec3; 2], mass: [f64; 2]) -> f64 {
    let (_, j) = constraint(x, 0.0);
    let (mut j_w_j, mut j_w_f, mut j_dot_v) = (0.0, 0.0, 0.0);
    for k in 0..2 {
        j_w_j += 1.0 / mass[k];
        j_w_f += j[k].dot(&f[k]) / mass[k];
        // Only the velocity across the rope turns it.
        j_dot_v += v[k].cross(&j[k]).norm_squared() / x[k].norm();
    }
    (j_dot_v + j_w_f) / j_w_j
}
