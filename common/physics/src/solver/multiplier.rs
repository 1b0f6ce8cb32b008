//! Lagrange multipliers. A constraint force does no work, so it has the form Jᵀλ. With
//! a = W (f + Jᵀλ) and C̈ = J a + J̇v, asking for C̈ = −ks C − kd Ċ gives
//!
//!   J W Jᵀ λ = −J̇v − J W f − ks C − kd Ċ.

use super::coupled::Coupled;
use super::penalty::Penalty;
use crate::contact::resting;
use crate::contact::touch::Contact;
use crate::{Feedback, Flow, Method, Refusal, Solver, State, System, Vec3};

/// The acceleration function that the integrators call.
#[derive(Clone, Default)]
pub(crate) struct Dynamics {
    pub coupled: Coupled,
    pub penalty: Penalty,
    /// The contacts that rest during this step.
    pub resting: Vec<Contact>,
    /// With only beads, J W Jᵀ is diagonal and each bead finds its own λ.
    pub only_beads: bool,
}

impl Dynamics {
    pub fn new(system: &System, method: &Method) -> Result<Self, Refusal> {
        let mut dynamics = Self::default();
        match method.solver {
            Solver::Multiplier | Solver::Rattle => dynamics.coupled = Coupled::new(system)?,
            Solver::Penalty => dynamics.penalty = Penalty::new(system),
            Solver::Projection | Solver::Xpbd => {}
        }
        let mut threaded: Vec<usize> = system.beads.iter().map(|bead| bead.particle()).collect();
        threaded.sort_unstable();
        threaded.dedup();
        dynamics.only_beads = dynamics.coupled.jacobian.rows() == 2 * threaded.len();
        Ok(dynamics)
    }

    /// Sets `a` to the accelerations at `state`, and returns the power.
    #[inline]
    pub fn accelerate(
        &mut self,
        system: &System,
        method: &Method,
        state: State,
        a: &mut [Vec3],
    ) -> Flow {
        let feedback =
            if method.solver == Solver::Rattle { Feedback::NONE } else { method.feedback };
        let alone = self.only_beads && self.resting.is_empty();

        // 1. The applied forces f.
        let f = a;
        let mut power = system.applied_forces(state, f);
        if method.solver == Solver::Penalty {
            self.penalty.apply(system, feedback, state, f);
        } else if alone {
            for bead in &system.beads {
                let i = bead.particle();
                if !system.particles.is_pinned(i) {
                    f[i] += bead.force(state.x[i], state.v[i], f[i], state.mass[i], feedback);
                }
            }
        }
        let mut on_pin = system.dragged_pin().map(|pin| (pin, f[pin]));

        // 2. a = W f.
        let a = f;
        a.iter_mut().zip(&system.particles.w).for_each(|(a, w)| *a *= *w);

        // 3. a += W Jᵀλ, together with the forces of resting contact.
        if !alone {
            let Coupled { jacobian, wanted, .. } = &mut self.coupled;
            jacobian.update_for_acceleration(system, (state.x, state.v), feedback, wanted);
            resting::set_goals(system, state, a, method.substep(), &mut self.resting);
            self.coupled.solve(&system.particles.w, a, &mut self.resting);
            power += resting::power(state, &self.resting);
            if let Some((pin, force)) = &mut on_pin {
                *force += self.coupled.jacobian.force_on(*pin, &self.coupled.lambda);
            }
        }
        // The hand that drags a pin works against all that pulls on it.
        if let Some((pin, force)) = on_pin {
            power.input -= force.dot(&state.v[pin]);
        }
        power
    }
}
