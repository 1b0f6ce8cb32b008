//! The penalty method: each hard constraint becomes a stiff damped spring,
//!
//!   λ = −m (ks C + kd Ċ),
//!
//! where m = 1/(J W Jᵀ) is the mass that the constraint feels at the start. There is nothing to
//! solve, but the spring must stretch before it pulls, and dt must be small beside 1/√ks.
//!
//! The springs' energy counts as elastic. Their dampers are no part of the physical scene, so what
//! they take counts as numerical error, as feedback's does.

use crate::constraint::felt_mass;
use crate::spring::Gains;
use crate::{Books, Constraint, Feedback, State, System, Vec3};

#[derive(Clone, Default)]
pub(crate) struct Penalty {
    /// m ks and m kd for each hard constraint. They stay fixed, so that the spring has a potential.
    gains: Vec<Gains>,
}

impl Penalty {
    pub fn new(system: &System, feedback: Feedback) -> Self {
        let mut gains = Vec::new();
        system.for_each_hard(|constraint| {
            let m = felt_mass(constraint, system.state(system.time), &system.particles.w);
            gains.push(Gains { ks: m * feedback.stiffness, kd: m * feedback.damping });
        });
        Self { gains }
    }

    /// The springs of only these constraints, by their places in `for_each_hard`.
    pub fn only(&self, places: &[usize]) -> Self {
        Self { gains: places.iter().filter_map(|&k| self.gains.get(k)).copied().collect() }
    }

    /// Visits each spring. Under any other solver there are none.
    #[inline(always)]
    pub fn for_each(&self, system: &System, mut visit: impl FnMut(&dyn Constraint, Gains)) {
        if !self.gains.is_empty() {
            let mut gains = self.gains.iter().copied();
            system.for_each_hard(|constraint| visit(constraint, gains.next().unwrap_or_default()));
        }
    }

    /// Adds the springs' forces to `f`, and returns their power. Their dampers' is −kd Ċ².
    #[inline]
    pub fn apply(&self, system: &System, state: State, f: &mut [Vec3]) -> Books {
        let mut power = Books::NONE;
        self.for_each(system, |constraint, gains| {
            let pull = gains.pull(constraint, state, f);
            power.feedback -= pull.lost;
            power.input += pull.input;
        });
        power
    }

    /// The energy in the springs, J.
    #[inline(always)]
    pub fn potential(&self, system: &System) -> f64 {
        if self.gains.is_empty() { 0.0 } else { self.sum_potentials(system) }
    }

    #[inline(never)]
    fn sum_potentials(&self, system: &System) -> f64 {
        let mut energy = 0.0;
        self.for_each(system, |constraint, gains| {
            energy += gains.potential(constraint, system.state(system.time));
        });
        energy
    }
}
