//! The matrix of a Newton step, A = M + h D + h² K, where K = −∂f/∂x and D = −∂f/∂v.
//!
//! It only has to be near the truth, because the solves correct it against the real forces. So it
//! leaves out the wind and whatever has no derivative. Compressed cloth has a negative stiffness
//! sideways; that is entered as positive, which keeps the matrix positive definite.
//!
//! A direction that a rod or a wall forbids is given a huge mass.

use super::cholesky::Cholesky;
use super::contact::Contacts;
use super::holds::Holds;
use super::sum::Sum;
use crate::constraint::felt_mass;
use crate::plan::{Hold, Plan};
use crate::{Mat3, State, System, Vec3};

#[derive(Clone, Default)]
pub(super) struct Matrix {
    pub holds: Holds,
    pub contacts: Option<Contacts>,
    /// The largest ratio of the diagonal to the mass: about 1 + (ω h)² for the fastest vibration.
    pub stiffness_ratio: f64,
    cholesky: Cholesky,
    /// The blocks on the diagonal, which are summed here first.
    diagonal: Vec<Mat3>,
}

/// Where the matrix is wanted.
#[derive(Clone, Copy)]
pub(super) struct Linearisation<'a> {
    pub system: &'a System,
    pub plan: &'a Plan,
    pub state: State<'a>,
    pub h: f64,
    /// The positions before and after the last move. A straight move that turns a stiff link also
    /// stretches it, and the huge tension of that would make the matrix far too stiff sideways. So
    /// the cloth's tension is taken to first order in the move, as the last solve meant it to be.
    pub last_move: [&'a [Vec3]; 2],
}

impl Sum<'_> {
    fn forces(&mut self, Linearisation { system, plan, state, h, last_move }: Linearisation) {
        let x = state.x;
        for spring in system.springs.iter().filter(|spring| !spring.cut) {
            self.spring(&*spring.constraint, [spring.stiffness, spring.damping], state, h);
        }
        // Projection deals with the mouse after the step.
        if let Some(anchor) = system.mouse_anchor().filter(|_| plan.hold != Hold::Passes) {
            self.spring(&anchor, [system.mouse.stiffness, system.mouse.damping], state, h);
        }
        if plan.hold == Hold::Penalty {
            system.for_each_hard(|constraint| {
                let m = felt_mass(constraint, state, self.w);
                let gains = [plan.feedback.stiffness, plan.feedback.damping];
                self.spring(constraint, gains.map(|gain| m * gain), state, h);
            });
        }
        for force in &system.forces {
            force.derivatives(state, &mut |i, j, stiffness, damping| {
                if j <= i && i < x.len() {
                    self.add(i, j, h * h * stiffness + h * damping);
                }
            });
        }
        let Some(cloth) = &system.cloth else { return };
        cloth
            .membrane
            .definite_stiffness(x, last_move, |i, j, block| self.add(i, j, h * h * block));
        // A link of length l and tension T has K = ks n nᵀ + (T/l)(I − n nᵀ).
        let [from, to] = last_move;
        for (group, spring) in cloth.spring_groups() {
            let along = h * h * spring.stiffness + h * spring.damping;
            for link in &group.links {
                let [a, b] = link.ends();
                let d = x[b] - x[a];
                let per_length = 1.0 / d.norm().max(1e-100);
                let was = from[b] - from[a];
                let stretch = was.dot(&(to[b] - to[a])) / was.norm().max(1e-100) - link.rest;
                let sideways = h * h * spring.stiffness * (stretch.abs() * per_length).min(1.0);
                let n = d * per_length;
                let block = (along - sideways) * n * n.transpose();
                self.between(a, b, block + Mat3::from_diagonal_element(sideways));
            }
        }
    }
}

impl Matrix {
    /// Fills and factors the matrix.
    pub fn update(&mut self, at: Linearisation) {
        let grid = at.system.cloth.as_ref().and_then(|cloth| cloth.grid());
        self.fill(at, true);
        if self.cholesky.plan(at.state.x.len(), grid) {
            self.fill(at, true);
        }
        if !self.cholesky.factor() {
            // Some force pushes away faster than inertia holds back. Go by the masses alone.
            self.fill(at, false);
            self.cholesky.factor();
        }
    }

    fn fill(&mut self, at: Linearisation, with_forces: bool) {
        let Linearisation { system, plan, state, h, .. } = at;
        let (world, w) = (&system.world, &system.particles.w[..]);
        let inertia = |&m: &f64| m + h * world.resistance(m);
        self.diagonal.clear();
        self.diagonal.extend(state.mass.iter().map(inertia).map(Mat3::from_diagonal_element));
        self.cholesky.clear();
        let mut sum = Sum { cholesky: &mut self.cholesky, diagonal: &mut self.diagonal, w };
        if with_forces {
            sum.forces(at);
        }
        let ratios = sum.diagonal.iter().zip(w).map(|(block, w)| block.trace() * w);
        self.stiffness_ratio = ratios.fold(1.0, f64::max).min(1e12);
        for (i, _, mass) in self.contacts.iter().flat_map(|contacts| contacts.impulses(w.len())) {
            sum.diagonal[i] += mass;
        }
        self.holds.add_to(&mut sum, system, plan, state, h);
        for (i, block) in self.diagonal.iter().enumerate() {
            self.cholesky.add(i, i, block);
        }
    }

    /// Replaces an impulse by the change of velocity that it causes: b by A⁻¹ b.
    pub fn solve(&mut self, b: &mut [Vec3]) {
        self.cholesky.solve(b);
    }
}
