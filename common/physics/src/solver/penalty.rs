//! The penalty method: each hard constraint becomes a stiff damped spring,
//!
//!   λ = −m (ks C + kd Ċ),
//!
//! where m = 1/(J W Jᵀ) is the mass that the constraint feels at the start. There is nothing to
//! solve, but the spring must stretch before it pulls, and dt must be small beside 1/√ks.
//!
//! The springs' energy counts as elastic. Their dampers are no part of the physical scene, so what
//! they take counts as numerical error, as feedback's does.

use crate::constraint::{Row, violation};
use crate::{Feedback, State, System, Vec3};

#[derive(Clone, Default)]
pub(crate) struct Penalty {
    /// m for each hard constraint. It stays fixed, so that the spring has a potential.
    mass: Vec<f64>,
}

impl Penalty {
    pub fn new(system: &System) -> Self {
        let (particles, mut mass) = (&system.particles, Vec::new());
        system.for_each_hard(|constraint| {
            let felt = |k| Row::of(constraint, k, &particles.x).inverse_mass(&particles.w);
            let mut w = (0..constraint.rows()).map(felt).fold(0.0, f64::max);
            if w < 1e-300 {
                // It has no gradient just now, so go by the masses alone.
                w = constraint.particles().iter().map(|&i| particles.w[i]).sum();
            }
            mass.push(if w > 0.0 { 1.0 / w } else { 0.0 });
        });
        Self { mass }
    }

    /// Visits each row with its λ.
    pub fn for_each_row(
        &self,
        system: &System,
        gains: Feedback,
        state: State,
        mut visit: impl FnMut(&Row, f64),
    ) {
        let mut masses = self.mass.iter();
        system.for_each_hard(|constraint| {
            let m = masses.next().unwrap_or(&0.0);
            for k in 0..constraint.rows() {
                let row = Row::of(constraint, k, state.x);
                visit(&row, -m * (gains.stiffness * row.c + gains.damping * row.times(state.v)));
            }
        });
    }

    pub fn apply(&self, system: &System, gains: Feedback, state: State, f: &mut [Vec3]) {
        self.for_each_row(system, gains, state, |row, lambda| row.push(lambda, f));
    }

    /// Σ ½ m ks C², J.
    pub fn potential(&self, system: &System, gains: Feedback) -> f64 {
        let (mut masses, mut energy) = (self.mass.iter(), 0.0);
        system.for_each_hard(|constraint| {
            let m = masses.next().unwrap_or(&0.0);
            energy +=
                0.5 * m * gains.stiffness * violation(constraint, &system.particles.x).powi(2);
        });
        energy
    }
}
