//! J W Jᵀ λ = b as ordinary matrices, to look at.

use crate::linear::Coupled;
use crate::{Feedback, System, Vec3};
use nalgebra::{DMatrix, DVector};

/// The multiplier solver's equation, written out.
#[derive(Clone, Debug, Default)]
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

/// The engine's equation for the multipliers of all hard constraints, at the system's present
/// state. Contacts are left out. It is empty if there are too many rows to solve together.
pub fn dense_multipliers(system: &System, time: f64, feedback: Feedback) -> Dense {
    let Ok(mut coupled) = Coupled::new(system) else { return Dense::default() };
    let (state, w) = (system.state(time), &system.particles.w);
    let mut a = vec![Vec3::zeros(); w.len()];
    system.applied_forces(state, &mut a);
    system.divide_by_mass(state, &mut a);

    coupled.update(system, state, feedback);
    let (jacobian, mut b) = (&coupled.jacobian, coupled.wanted.clone());
    jacobian.subtract_times(&a, &mut b);
    let mut j = DMatrix::zeros(b.len(), 3 * w.len());
    for entry in &jacobian.entries {
        (0..3).for_each(|axis| {
            j[(entry.row as usize, 3 * entry.particle as usize + axis)] = entry.gradient[axis];
        });
    }
    coupled.solve(w, &mut a);
    let mut lambda = coupled.lambda.clone();
    if !coupled.normal.softened.is_empty() {
        coupled.share_load(w, &mut lambda);
    }
    let j_w = DMatrix::from_fn(j.nrows(), j.ncols(), |row, k| j[(row, k)] * w[k / 3]);
    Dense { a: j_w * j.transpose(), j, b: b.into(), lambda: lambda.into() }
}
