//! Lagrange multipliers. A constraint force does no work, so it has the form Jᵀλ. With
//! a = W (f + Jᵀλ) and C̈ = J a + J̇v, asking for C̈ = −ks C − kd Ċ gives
//!
//!   J W Jᵀ λ = −J̇v − J W f − ks C − kd Ċ.

use super::penalty::Penalty;
use crate::contact::resting::{self, AtRest};
use crate::contact::row::{Contact, input_at_pins};
use crate::contact::solve::Solver;
use crate::linear::Coupled;
use crate::plan::{Hold, Plan};
use crate::{Books, Flow, Refusal, State, System, Vec3};

/// The acceleration function that the integrators call. The plan fills in `coupled` or `penalty`,
/// and the other has no rows.
#[derive(Clone, Default)]
pub(crate) struct Dynamics {
    pub coupled: Coupled,
    pub penalty: Penalty,
    pub resting: AtRest,
    /// Whether a solve for those contacts has failed.
    pub unsolved: bool,
    solver: Solver,
    without_contact: Vec<Vec3>,
}

impl Dynamics {
    pub fn new(system: &System, plan: &Plan) -> Result<Self, Refusal> {
        let without_contact = if plan.surfaces { system.particles.v.clone() } else { Vec::new() };
        let mut dynamics = Self { without_contact, ..Self::default() };
        (dynamics.solver.remembers, dynamics.solver.slack) = (true, system.resting.speed / plan.h);
        match plan.hold {
            Hold::Multipliers => dynamics.coupled = Coupled::new(system)?,
            Hold::Penalty => dynamics.penalty = Penalty::new(system, plan.feedback),
            Hold::Passes => {}
        }
        Ok(dynamics)
    }

    /// Sets `a` to the accelerations at `state`, and returns the power.
    pub fn accelerate(
        &mut self,
        system: &System,
        plan: &Plan,
        state: State,
        a: &mut [Vec3],
    ) -> Books {
        // 1. The applied forces f, and then a = W f.
        let mut power = Books::from(system.applied_forces(state, a));
        power += self.penalty.apply(system, state, a);
        power += system.divide_by_mass(state, a);

        // 2. a += W Jᵀλ.
        self.coupled.update(system, state, plan.feedback);
        self.coupled.solve(&system.particles.w, a);

        // 3. The forces of resting contact, with the constraints' answer to them.
        if !self.resting.contacts.is_empty() {
            self.hold_up(system, plan, state, a);
        }
        power + self.reaction_power(system, state)
    }

    /// Adds resting contact to accelerations `a` that meet the constraints already. The present J
    /// must be that of `state`, and `lambda` gains what the constraints pass on.
    pub fn hold_up(&mut self, system: &System, plan: &Plan, state: State, a: &mut [Vec3]) {
        let (contacts, h) = (&mut self.resting.contacts, plan.h);
        for contact in contacts.iter_mut() {
            resting::set_goal(system, state, contact.shares.of(a).norm(), h, contact);
        }
        let slides =
            |contact: &Contact| contact.goal.sliding.is_some() && contact.goal.friction > 0.0;
        let may_jam =
            |contact: &Contact| slides(contact) && (contact.joined || !contact.is_single());
        let is_doubtful = contacts.iter().any(may_jam);
        if is_doubtful {
            a.clone_into(&mut self.without_contact);
        }
        let (jacobian, w) = (&self.coupled.jacobian, &system.particles.w);
        let mut is_solved = self.solver.solve(jacobian, contacts, w, a);

        // Through a rod, sliding friction can press a contact harder, without limit: it jams. Then
        // the slide ends within this step after all, which is what friction is asked for instead.
        let stops = |c: &Contact| slides(c) && 2.0 * h * c.shares.of(a).norm() > c.along.norm();
        if is_doubtful && (!is_solved || contacts.iter().any(|c| c.gave_way || stops(c))) {
            a.copy_from_slice(&self.without_contact);
            for contact in contacts.iter_mut() {
                let free = if contact.joined || !contact.is_single() {
                    f64::MAX
                } else {
                    contact.shares.of(a).norm()
                };
                resting::set_goal(system, state, free, h, contact);
            }
            is_solved = self.solver.solve(jacobian, contacts, w, a);
        }
        self.unsolved |= !is_solved;
        self.coupled
            .lambda
            .iter_mut()
            .zip(&self.solver.lambda)
            .for_each(|(lambda, more)| *lambda += more);
    }

    /// After a solve: the power of the constraints, of the resting contacts, and of whatever
    /// moves a pin or a wire against them.
    pub fn reaction_power(&self, system: &System, state: State) -> Books {
        let (Coupled { jacobian, lambda, .. }, contacts) = (&self.coupled, &self.resting.contacts);
        Books::feedback(self.coupled.power())
            + resting::power(state, contacts)
            + Flow::input(jacobian.input(system, lambda, state.v))
            + input_at_pins(contacts, system, state.v)
    }
}
