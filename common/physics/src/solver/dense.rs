//! J W Jᵀ λ = b with ordinary matrices. This is the version to read. Its cost grows with the cube
//! of the number of constraints, so steps use the sparse one, which is tested against it.

use crate::constraint::{Row, j_dot_v};
use crate::{Feedback, System, Vec3};
use nalgebra::{DMatrix, DVector};

/// The multiplier solver's equation, written out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dense {
    /// J: a row for each row of C, and columns x, y, z for each particle.
    pub j: DMatrix<f64>,
    /// J W Jᵀ.
    pub a: DMatrix<f64>,
    /// −J̇v − J W f − ks C − kd Ċ.
    pub b: DVector<f64>,
    /// λ. The constraint forces are Jᵀλ.
    pub lambda: DVector<f64>,
}

/// Solves for the multipliers of all hard constraints at the system's present state. Contacts
/// are left out.
pub fn dense_multipliers(system: &System, time: f64, feedback: Feedback) -> Dense {
    let (state, n) = (system.state(time), system.particles.len());
    let stack = |vectors: &[Vec3]| DVector::from_iterator(3 * n, vectors.iter().flatten().copied());

    let mut f = vec![Vec3::zeros(); n];
    system.applied_forces(state, &mut f);
    let (f, v) = (stack(&f), stack(state.v));
    let w = DMatrix::from_diagonal(&DVector::from_fn(3 * n, |k, _| system.particles.w[k / 3]));

    let (mut c, mut j_dot_vs, mut rows_of_j) = (Vec::new(), Vec::new(), Vec::new());
    system.for_each_hard(|constraint| {
        for k in 0..constraint.rows() {
            let row = Row::of(constraint, k, state.x);
            let mut gradient = vec![Vec3::zeros(); n];
            row.push(1.0, &mut gradient);
            c.push(row.c);
            j_dot_vs.push(j_dot_v(constraint, k, state.x, state.v));
            rows_of_j.extend(gradient.iter().flatten());
        }
    });
    let j = DMatrix::from_row_slice(c.len(), 3 * n, &rows_of_j);
    let (c, j_dot_v) = (DVector::from_vec(c), DVector::from_vec(j_dot_vs));

    let a = &j * &w * j.transpose();
    let b = -j_dot_v - &j * &w * f - feedback.stiffness * c - feedback.damping * (&j * v);
    // Redundant constraints make A singular. The SVD then gives the smallest λ that works.
    let solvable = !b.is_empty() && a.iter().all(|entry| entry.is_finite());
    let svd = solvable.then(|| a.clone().try_svd(true, true, f64::EPSILON, 10_000)).flatten();
    let lambda = svd.and_then(|svd| svd.solve(&b, 1e-10 * a.amax()).ok());
    Dense { lambda: lambda.unwrap_or_else(|| DVector::zeros(b.len())), j, a, b }
}
