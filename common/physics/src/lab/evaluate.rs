//! Calling a lab's `forces`, and turning what it finds into accelerations.

use super::fault::NotFinite;
use super::forces::{Forces, Now};
use crate::contact::resting;
use crate::solver::multiplier::Dynamics;
use crate::{Books, Vec3};

/// A lab's `forces`.
pub(super) type ForceLaw = fn(&Now, &mut Forces);

/// A position or speed past this means that the step was too long. What then overflows is not the
/// fault of any line.
const EXPLODED: f64 = 1e30;

#[derive(Clone, Default)]
pub(super) struct Evaluator {
    pub forces: Forces,
    /// Whether a step that went wrong is being taken again, to find out why.
    pub watching: bool,
    pub fault: Option<NotFinite>,
    pub exploded: bool,
}

impl Evaluator {
    pub fn watch(&mut self, on: bool) {
        (self.watching, self.forces.fault) = (on, None);
        self.forces.applied.watch(on);
        self.forces.constraint.watch(on);
    }

    /// Keeps the first fault, unless the run had exploded before it.
    pub fn blame(&mut self, found: impl IntoIterator<Item = Option<NotFinite>>) {
        if self.watching && self.fault.is_none() && !self.exploded {
            self.fault = NotFinite::first(found);
        }
    }

    /// Takes note of what the lab has written to the forces.
    #[cold]
    pub fn inspect(&mut self) {
        let f = &mut self.forces;
        let found =
            [f.applied.take_fault("the force"), f.constraint.take_fault("the force"), f.fault];
        self.blame(found);
    }

    #[cold]
    fn has_exploded(&mut self, now: &Now) -> bool {
        self.exploded |= !now.x.iter().chain(now.v).all(|y| y.norm() < EXPLODED);
        self.exploded
    }

    /// Has `law` fill in `forces` afresh.
    #[inline(always)]
    pub fn sum(&mut self, law: ForceLaw, now: &Now) {
        self.forces.reset();
        if self.watching && self.has_exploded(now) {
            return;
        }
        let f = &mut self.forces;
        for force in &now.system.forces {
            f.power += force.apply(now.state(), &mut f.applied.all);
        }
        law(now, f);
        if self.watching {
            self.inspect();
        }
    }

    /// Sets `a` to the accelerations that `law` gives, and returns the power.
    #[inline(always)]
    pub fn accelerate(
        &mut self,
        law: ForceLaw,
        now: &Now,
        dynamics: &mut Dynamics,
        a: &mut [Vec3],
    ) -> Books {
        if dynamics.resting.contacts.is_empty() {
            self.sum(law, now);
            return self.divide_by_mass(now, a);
        }
        self.accelerate_with_contact(law, now, dynamics, a)
    }

    #[inline(always)]
    fn divide_by_mass(&self, now: &Now, a: &mut [Vec3]) -> Books {
        let Forces { applied, constraint, power, .. } = &self.forces;
        let count = a.len();
        let (f, reaction, w) = (&applied.all[..count], &constraint.all[..count], &now.w[..count]);
        let (v, mut books) = (&now.v[..count], Books::from(*power));
        for i in 0..count {
            a[i] = w[i] * (f[i] + reaction[i]);
            books.feedback += reaction[i].dot(&v[i]);
        }
        if now.system.moves_pins() {
            now.system.drive(2, now.time, a);
            books += now.system.hand_power(now.state(), |pin| applied[pin] + constraint[pin]);
        }
        books
    }

    fn accelerate_with_contact(
        &mut self,
        law: ForceLaw,
        now: &Now,
        dynamics: &mut Dynamics,
        a: &mut [Vec3],
    ) -> Books {
        let (system, state) = (now.system, now.state());
        (self.forces.has_own_contact, self.forces.wants_engine_contact) = (false, false);
        std::mem::swap(&mut self.forces.resting, &mut dynamics.resting.contacts);
        self.sum(law, now);
        std::mem::swap(&mut self.forces.resting, &mut dynamics.resting.contacts);
        let mut power = self.divide_by_mass(now, a);
        let f = &mut self.forces;
        if !f.wants_engine_contact {
            for contact in &mut dynamics.resting.contacts {
                if !f.has_own_contact {
                    contact.push = Vec3::zeros();
                }
                // It is among the forces of `constraint`, but has a law of its own for its work.
                power.feedback -= contact.push.dot(&contact.shares.of(now.v));
            }
            return power + resting::power(state, &dynamics.resting.contacts);
        }
        dynamics.coupled.update(system, state, now.plan.feedback);
        dynamics.coupled.lambda.fill(0.0);
        dynamics.hold_up(system, now.plan, state, a);
        // The surfaces' pushes, and the answer of the rods and wires to them.
        let coupled = &dynamics.coupled;
        f.lambda.iter_mut().zip(&coupled.lambda).for_each(|(lambda, more)| *lambda += more);
        for entry in &coupled.jacobian.entries {
            f.constraint.all[entry.particle as usize] +=
                coupled.lambda[entry.row as usize] * entry.gradient;
        }
        for contact in &dynamics.resting.contacts {
            contact.shares.spread(contact.push).for_each(|(i, push)| f.constraint.all[i] += push);
        }
        power + dynamics.reaction_power(system, state)
    }
}
