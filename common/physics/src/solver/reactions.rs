//! The forces at the present state, for results, plots and arrows.

use super::dense::Dense;
use super::workspace::Workspace;
use crate::constraint::Row;
use crate::contact::row::{Contact, Surface};
use crate::linear::Coupled;
use crate::plan::{Hold, Plan};
use crate::{System, Vec3};

/// The forces of wires, rods, other joints and contacts, as the running code finds them. A cloth's
/// own links are not among them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reactions {
    /// Their sum on each particle, N.
    pub force: Vec<Vec3>,
    /// What they react to: the sum on each particle of gravity, drag, springs and the rest, N.
    pub applied: Vec<Vec3>,
    /// The tension in each rod, N. Pulling is positive, and a cut rod has none.
    pub tension: Vec<f64>,
    /// λ for each row of the whole rods, then the beads (two each), then the other constraints.
    pub lambda: Vec<f64>,
    /// The push of each one-sided constraint, N, on the particle that it pushes hardest.
    pub one_sided: Vec<f64>,
    /// The particles that a surface is pushing on.
    pub touching: Vec<usize>,
    /// How many rows of the hard constraints the others already imply. `None` for a cloth under a
    /// solver that never forms J W Jᵀ.
    pub redundant: Option<usize>,
    /// How many of those are redundant only in the present pose, as in a chain pulled straight.
    /// Their forces are then not to be trusted.
    pub singular: usize,
    /// The matrices that a lab's step has made, if it shows any.
    pub matrices: Option<Dense>,
}

/// Solvers that work with forces are asked again at the present state. Those that move positions
/// give their mean force over the last substep.
pub(crate) fn reactions(work: &Workspace, system: &System, plan: &Plan, time: f64) -> Reactions {
    let (state, h) = (system.state(time), plan.h);
    let zeros = vec![Vec3::zeros(); state.x.len()];
    let mut found = Reactions { force: zeros.clone(), applied: zeros, ..Reactions::default() };
    system.applied_forces(state, &mut found.applied);
    if plan.hold == Hold::Passes {
        found.lambda.extend(work.relax.joints.iter().map(|lambda| lambda / (h * h)));
        found.add_contacts(system, &work.pushes.contacts, 1.0 / h);
    } else {
        let mut dynamics = work.dynamics.clone();
        dynamics.resting.find(&mut work.impacts.finder.clone(), system, h);
        dynamics.accelerate(system, plan, state, &mut found.force.clone());
        found.lambda = std::mem::take(&mut dynamics.coupled.lambda);
        dynamics.penalty.for_each(system, |constraint, gains| {
            for row in Row::all_at(constraint, state.x, time) {
                found.lambda.push(gains.lambda(row.c, row.c_dot(state.v)));
            }
        });
        found.add_contacts(system, &dynamics.resting.contacts, 1.0);
    }
    found.share_loads(work, system, plan);
    found.lambda.resize(system.joint_rows(), 0.0);
    let mut lambdas = found.lambda.iter();
    system.for_each_joint(|joint| {
        for (row, &lambda) in Row::all_at(joint, state.x, time).zip(&mut lambdas) {
            row.push(lambda, &mut found.force);
        }
    });
    found
}

impl Reactions {
    /// Each contact's `push`, times `per_second`, is a force.
    pub(crate) fn add_contacts(&mut self, system: &System, contacts: &[Contact], per_second: f64) {
        self.one_sided.resize(system.one_sided.len(), 0.0);
        for contact in contacts.iter().filter(|contact| contact.push != Vec3::zeros()) {
            if let Surface::OneSided(k) = contact.surface {
                self.one_sided[k as usize] = per_second * contact.push.norm();
            }
            for (i, push) in contact.shares.spread(contact.push) {
                self.force[i] += per_second * push;
                self.touching.extend((!system.particles.is_pinned(i)).then_some(i));
            }
        }
        self.touching.sort_unstable();
        self.touching.dedup();
    }

    /// Counts the redundant rows, shares `lambda` evenly among them, and reads off the tensions.
    pub(crate) fn share_loads(&mut self, work: &Workspace, system: &System, plan: &Plan) {
        let coupled = match plan.hold {
            Hold::Multipliers => Some(work.dynamics.coupled.clone()),
            _ if system.cloth.is_none() => Coupled::new(system).ok(),
            _ => None,
        };
        if let Some(mut coupled) = coupled {
            let found = coupled.redundancy(system);
            (self.redundant, self.singular) = (Some(found.redundant), found.singular);
            // Penalty springs share a load by stretching. The other solvers leave it undecided.
            let every_row = self.lambda.len() == coupled.jacobian.rows();
            if found.redundant > 0 && plan.hold != Hold::Penalty && every_row {
                coupled.share_load(&system.particles.w, &mut self.lambda);
            }
        }
        let mut of_rods = self.lambda.iter();
        let mut next_tension = || of_rods.next().map_or(0.0, |lambda| -lambda);
        self.tension =
            system.rods.iter().map(|rod| if rod.cut { 0.0 } else { next_tension() }).collect();
    }
}
