//! What holds particles back, as Newton's matrix sees it: hard constraints and resting contact.
//!
//! Along a direction that is held, the acceleration does not depend on the forces. That is how an
//! infinite mass behaves, so the matrix gives those directions a very large one.

use super::sum::Sum;
use crate::constraint::Row;
use crate::contact::resting::set_goal;
use crate::contact::row::{Contact, Shares};
use crate::contact::solve::Solver;
use crate::linear::Jacobian;
use crate::plan::{Hold, Plan};
use crate::{Mat3, State, System, Vec3};

/// How many times heavier a held direction is than all else that acts on the particle.
const HEAVY: f64 = 1e5;

#[derive(Clone, Default)]
pub(super) struct Holds {
    /// The hard constraints under the multiplier solver, and the mass that each row's error has.
    jacobian: Jacobian,
    row_mass: Vec<f64>,
    along_rows: Vec<f64>,
    pub resting: Vec<Contact>,
    solver: Solver,
    /// The mass that each of those adds.
    added: Vec<(Shares, Mat3)>,
    a: Vec<Vec3>,
}

impl Holds {
    pub fn start(&mut self, system: &System, plan: &Plan) {
        if plan.hold == Hold::Multipliers && self.jacobian.rows() == 0 {
            self.jacobian = Jacobian::of(system);
        }
    }

    pub fn has_constraints(&self) -> bool {
        self.jacobian.rows() > 0
    }

    pub fn add_to(&mut self, sum: &mut Sum, system: &System, plan: &Plan, state: State, h: f64) {
        self.weigh_contacts(sum.diagonal, system, plan, state);
        if self.has_constraints() {
            self.jacobian.update_at(system, state.x, state.time);
            self.row_mass.clear();
            system.for_each_hard(|constraint| {
                self.row_mass.extend((0..constraint.rows()).map(|k| {
                    let row = Row::of(constraint, k, state.x, state.time);
                    let free = row.particles.iter().filter(|&&i| !system.particles.is_pinned(i));
                    let most = free.map(|&i| sum.diagonal[i].trace()).fold(0.0, f64::max);
                    HEAVY * most / row.j.iter().map(Vec3::norm_squared).sum::<f64>().max(1e-12)
                }));
            });
            // Feedback answers a change of velocity across a constraint, so less change is needed.
            let answer = 1.0 + h * plan.feedback.damping + h * h * plan.feedback.stiffness;
            let mut masses = self.row_mass.iter();
            system.for_each_hard(|constraint| {
                for (k, mass) in (0..constraint.rows()).zip(&mut masses) {
                    sum.row(&Row::of(constraint, k, state.x, state.time), mass * answer);
                }
            });
        }
        for (shares, mass) in &self.added {
            shares.for_each_block(*mass, |i, j, block| {
                if j <= i {
                    sum.add(i, j, block);
                }
            });
        }
    }

    /// Contact passes on the share P of a change in force, so the particle acts as if its mass
    /// were m P⁻¹. P is 0 into a wall, 1 along a slide, and in between across a slide with friction.
    fn weigh_contacts(&mut self, diagonal: &[Mat3], system: &System, plan: &Plan, state: State) {
        self.added.clear();
        if self.resting.is_empty() {
            return;
        }
        self.a.resize(state.x.len(), Vec3::zeros());
        system.free_acceleration(state, &mut self.a);
        for contact in &mut self.resting {
            set_goal(system, state, contact.shares.of(&self.a).norm(), plan.h, contact);
        }
        let w = &system.particles.w;
        self.solver.solve(&Jacobian::default(), &mut self.resting, w, &mut self.a);
        for contact in &self.resting {
            let (m, (short, slip), n) =
                (contact.shares.mass(w), contact.shortfall(&self.a), contact.normal);
            let (goal, pressing) = (contact.goal, n.dot(&contact.push));
            let taken = goal.normal_slope(pressing + m * short) * n * n.transpose()
                + goal.friction_slopes(n, pressing, contact.push + m * slip).0;
            let least = (m / (HEAVY * diagonal[contact.particle()].trace())).max(1e-8);
            if let Some(share) = (Mat3::from_diagonal_element(1.0 + least) - taken).cholesky() {
                let mass = m * ((1.0 + least) * share.inverse() - Mat3::identity());
                self.added.push((contact.shares, mass));
            }
        }
    }

    /// Turns an error in velocity into the impulse that it stands for, with the same masses.
    pub fn weigh(&mut self, system: &System, error: &[Vec3], impulse: &mut [Vec3]) {
        for ((impulse, error), m) in impulse.iter_mut().zip(error).zip(&system.particles.mass) {
            *impulse = *m * error;
        }
        for (shares, mass) in &self.added {
            let parts = shares.spread(mass * shares.of(error));
            let free = parts.filter(|&(i, _)| !system.particles.is_pinned(i));
            free.for_each(|(i, part)| impulse[i] += part);
        }
        self.along_rows.clear();
        self.along_rows.resize(self.jacobian.rows(), 0.0);
        self.jacobian.subtract_times(error, &mut self.along_rows);
        for entry in &self.jacobian.entries {
            let (row, i) = (entry.row as usize, entry.particle as usize);
            if !system.particles.is_pinned(i) {
                impulse[i] -= self.row_mass[row] * self.along_rows[row] * entry.gradient;
            }
        }
    }
}
