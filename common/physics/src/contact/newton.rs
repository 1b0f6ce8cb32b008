//! The contacts and hard constraints of one island, as one system of equations for the change Δy:
//!
//!   M Δy = Jᵀλ + Hᵀp,   J Δy = change,   each push p obeys the law of contact.
//!
//! It is solved by the augmented Lagrangian method. In each round, every row and contact acts as a
//! spring that is κ times as stiff as its own mass m, and is preloaded with the last round's force:
//!
//!   λ = λ_last + κ m (change − J Δy),   p = law(p_last + κ m (goal − H Δy)).
//!
//! Newton's method finds where those springs balance. Then the preloads are updated, and each round
//! leaves about 1/κ of the last one's error. Springs share a load, so it does not matter if there
//! are more contacts than are needed, as when a rope lies on a rough post.

use super::island::Island;
use super::law::{Goal, tangential};
use super::row::{Contact, Shares};
use crate::linear::{Jacobian, Skyline};
use crate::{Mat3, Vec3};

/// κ at first, and at most. Small is easy for Newton's method, and large needs few rounds.
const SOFT: f64 = 1e3;
const STIFF: f64 = 1e9;
/// Rows that disagree by less than this share do so only by drift, which is no failure.
const DRIFT: f64 = 1e-6;
/// How far the N that friction goes by may be from the real one, as the same share.
const LAG: f64 = 1e-4;
const MOST_ROUNDS: usize = 300;
const MOST_ITERATIONS: usize = 25;

pub(super) enum Outcome {
    Solved,
    /// Solved, but for drift. Its forces are no guide to the next solve.
    Nearly,
    /// There is no answer, or none within the bounds. Each contact says if it is to blame.
    Overloaded,
    Failed,
}

/// A row of J within the island.
#[derive(Clone)]
pub(super) struct Hard {
    entries: std::ops::Range<usize>,
    mass: f64,
    change: f64,
    last: f64,
    pub lambda: f64,
}

/// A contact within the island.
#[derive(Clone)]
pub(super) struct Touching {
    /// Its free particles, by their places in the island.
    shares: Shares,
    mass: f64,
    normal: Vec3,
    goal: Goal,
    /// How far it is from its goal before Δy: along the normal, and along the surface.
    shortfall: (f64, Vec3),
    /// The most that it may push with, for each m/s of the island's shortfall and kg of its mass.
    pub bound: f64,
    pub is_overloaded: bool,
    last: Vec3,
    pub push: Vec3,
    lag: Lag,
}

/// The N that friction goes by in a round that lags. It follows the real N, in strides that lengthen
/// while it keeps falling short, and shorten when it overshoots.
#[derive(Clone, Copy, Default)]
struct Lag {
    n: f64,
    behind: f64,
    stride: f64,
}

impl Lag {
    fn follow(&mut self, n: f64) {
        let behind = n - self.n;
        self.stride = match behind * self.behind {
            product if product > 0.0 => 1.5 * self.stride,
            product if product < 0.0 => 0.5 * self.stride.min(1.0),
            _ => 1.0,
        };
        (self.n, self.behind) = ((self.n + self.stride * behind).max(0.0), behind);
    }
}

impl Touching {
    pub fn times(&self, y: &[Vec3]) -> Vec3 {
        self.shares.of(y)
    }

    /// What its spring asks of the law, along the normal and along the surface, and the N that
    /// friction goes by.
    #[inline]
    fn spring(&self, round: Round, delta: &[Vec3]) -> (f64, Vec3, f64) {
        let (u, n, k) = (self.times(delta), self.normal, round.kappa * self.mass);
        let pressing = n.dot(&self.last) + k * (self.shortfall.0 - n.dot(&u));
        let for_friction = self.goal.normal_push(if round.lags { self.lag.n } else { pressing });
        (pressing, self.last + k * (self.shortfall.1 - u), for_friction)
    }
}

#[derive(Clone, Copy)]
struct Round {
    kappa: f64,
    /// Whether friction goes by an earlier round's N. The springs then have a potential, so Newton's
    /// method is sure to find their balance, even in a jam. It takes more rounds.
    lags: bool,
}

#[derive(Clone, Default)]
pub(super) struct Newton {
    pub rows: Vec<Hard>,
    pub contacts: Vec<Touching>,
    /// Δy, in the island's order.
    pub delta: Vec<Vec3>,
    entries: Vec<(usize, Vec3)>,
    mass: Vec<f64>,
    /// The largest error that is left.
    pub error: f64,
    /// The largest that there was to mend, the fastest slide that friction may stop, and the
    /// rounding error in y.
    scale: f64,
    slip: f64,
    rounding: f64,
    matrix: Skyline,
    first: Vec<usize>,
    /// M Δy − Jᵀλ − Hᵀp.
    imbalance: Vec<Vec3>,
    step: Vec<Vec3>,
    start: Vec<Vec3>,
    safe: Vec<Vec3>,
    room: Vec<f64>,
}

impl Newton {
    /// Takes the island's part of the whole problem, with no first guess.
    pub fn load(
        &mut self,
        island: &Island,
        (jacobian, change): (&Jacobian, &[f64]),
        contacts: &[Contact],
        (w, y): (&[f64], &[Vec3]),
    ) {
        self.mass.clear();
        self.mass.extend(island.particles.iter().map(|&i| 1.0 / w[i]));
        self.delta.clear();
        self.delta.resize(self.mass.len(), Vec3::zeros());
        self.rounding = 1e-15 * island.particles.iter().map(|&i| y[i].amax()).fold(1.0, f64::max);
        (self.scale, self.slip) = (0.0, 0.0);
        self.entries.clear();
        self.rows.clear();
        for &row in &island.rows {
            let (first, mut inverse_mass) = (self.entries.len(), 0.0);
            for entry in jacobian.row(row).iter().filter(|entry| w[entry.particle as usize] > 0.0) {
                self.entries.push((island.place[entry.particle as usize], entry.gradient));
                inverse_mass += w[entry.particle as usize] * entry.gradient.norm_squared();
            }
            // Where a constraint has no gradient it can do nothing.
            let (mass, change) =
                if inverse_mass > 1e-200 { (1.0 / inverse_mass, change[row]) } else { (0.0, 0.0) };
            let entries = first..self.entries.len();
            self.rows.push(Hard { entries, mass, change, last: 0.0, lambda: 0.0 });
            self.scale = self.scale.max(change.abs());
        }
        self.contacts.clear();
        for contact in island.contacts.iter().map(|&k| &contacts[k]) {
            let Contact { normal, goal, .. } = *contact;
            let shares = contact.shares.of_free(w, &island.place);
            let (mass, (short, slip)) = (contact.shares.mass(w), contact.shortfall(y));
            let shortfall = (short, tangential(slip, normal));
            let needed = match goal.grip {
                Some(_) => short.abs().max(shortfall.1.amax()),
                None => short.max(goal.rebound / mass),
            };
            self.scale = self.scale.max(needed);
            if goal.friction > 0.0 && goal.sliding.is_none() {
                self.slip = self.slip.max(shortfall.1.amax());
            }
            let (bound, last, push) = (f64::INFINITY, Vec3::zeros(), Vec3::zeros());
            self.contacts.push(Touching {
                shares,
                mass,
                normal,
                goal,
                shortfall,
                bound,
                is_overloaded: false,
                last,
                push,
                lag: Lag::default(),
            });
        }
    }

    /// J Δy for one row.
    #[inline]
    pub fn achieved(&self, row: &Hard) -> f64 {
        self.entries[row.entries.clone()].iter().map(|(i, j)| j.dot(&self.delta[*i])).sum()
    }

    /// Solves, from the first guess in `delta`, `lambda` and `push`, until the error is the share
    /// `tolerance` of what there was to mend.
    pub fn solve(&mut self, tolerance: f64) -> Outcome {
        if self.scale <= 10.0 * self.rounding {
            self.delta.fill(Vec3::zeros());
            self.rows.iter_mut().for_each(|row| row.lambda = 0.0);
            self.contacts.iter_mut().for_each(|contact| contact.push = Vec3::zeros());
            return Outcome::Solved;
        }
        if !self.scale.is_finite() || !self.fit_matrix() {
            return Outcome::Failed;
        }
        let (mut kappa, mut lagging, mut last_error, mut stalls) = (SOFT, 0, f64::INFINITY, 0);
        let load = self.mass.iter().sum::<f64>() * self.scale.max(self.slip);
        self.preload();
        for _ in 0..MOST_ROUNDS {
            let round = Round { kappa, lags: lagging > 0 };
            if !self.balance(round) {
                self.delta.clone_from(&self.safe);
                (kappa, lagging) = (if round.lags { kappa / 30.0 } else { kappa }, 4);
                continue;
            }
            self.error = self.stretch(kappa);
            let error = self.error;
            // Where the stiffest springs gain nothing, the rows contradict each other.
            let has_stalled = error > 0.5 * last_error && !round.lags;
            stalls += usize::from(has_stalled && kappa == STIFF);
            let is_hopeless = stalls >= 3 && error > 0.9 * last_error;
            let mut has_settled = true;
            for contact in &mut self.contacts {
                let change = (contact.push - contact.last).amax() / contact.mass;
                contact.is_overloaded = contact.push.norm() > contact.bound * load
                    || is_hopeless && change > 0.1 * kappa * error;
                if round.lags {
                    contact.lag.follow(contact.normal.dot(&contact.push).max(0.0));
                    has_settled &= contact.lag.behind.abs() <= LAG * self.scale * contact.mass;
                }
            }
            self.preload();
            if self.contacts.iter().any(|contact| contact.is_overloaded) {
                return Outcome::Overloaded;
            }
            if has_settled && error <= tolerance * self.scale + self.rounding {
                return Outcome::Solved;
            }
            if has_stalled && error <= DRIFT * self.scale + 100.0 * self.rounding {
                return Outcome::Nearly;
            }
            if is_hopeless {
                // No contact stands out, so all that push are to blame.
                self.contacts
                    .iter_mut()
                    .for_each(|one| one.is_overloaded = one.push != Vec3::zeros());
                let is_blamed = self.contacts.iter().any(|contact| contact.is_overloaded);
                return if is_blamed { Outcome::Overloaded } else { Outcome::Failed };
            }
            match round.lags {
                true => lagging -= 1,
                false => (last_error, kappa) = (error, (100.0 * kappa).min(STIFF)),
            }
        }
        Outcome::Failed
    }

    fn preload(&mut self) {
        self.rows.iter_mut().for_each(|row| row.last = row.lambda);
        self.contacts.iter_mut().for_each(|contact| contact.last = contact.push);
        self.safe.clone_from(&self.delta);
    }

    /// The most that any spring is stretched: how far its row is from being met.
    fn stretch(&self, kappa: f64) -> f64 {
        let rows = self.rows.iter().map(|row| (row.lambda - row.last).abs() / row.mass);
        let contacts = self.contacts.iter().map(|one| (one.push - one.last).amax() / one.mass);
        rows.chain(contacts).fold(0.0, f64::max) / kappa
    }

    /// Newton's method for the Δy at which the springs balance. Returns whether it found that.
    fn balance(&mut self, round: Round) -> bool {
        let kappa = round.kappa;
        self.weigh(round);
        for _ in 0..MOST_ITERATIONS {
            let largest = self.delta.iter().map(Vec3::amax).fold(self.scale, f64::max);
            let enough = (1e-14 * kappa.max(SOFT) * largest).max(1e-3 * self.stretch(kappa));
            if self.imbalance.iter().zip(&self.mass).all(|(r, m)| r.norm() <= enough * m) {
                return true;
            }
            // Friction's dependence on N can turn the step uphill. Then it is left out.
            let mut downhill = self.choose_step(round, !round.lags);
            if downhill.is_nan() || downhill >= 0.0 {
                downhill = self.choose_step(round, false);
            }
            // Go as far as the imbalance points back along the step. Where a contact closes on the
            // way, that is just past the place.
            self.start.clone_from(&self.delta);
            let (mut short, mut long, mut length) = (0.0, 1.0, 1.0);
            for _ in 0..50 {
                for ((delta, start), step) in self.delta.iter_mut().zip(&self.start).zip(&self.step)
                {
                    *delta = start + length * step;
                }
                self.weigh(round);
                match self.along_step() / -downhill {
                    uphill if uphill > 0.5 => long = length,
                    uphill if uphill < 0.0 && length < 1.0 => short = length,
                    _ => break,
                }
                length = (short + long) / 2.0;
            }
        }
        false
    }

    fn along_step(&self) -> f64 {
        self.step.iter().zip(&self.imbalance).map(|(step, r)| step.dot(r)).sum()
    }

    /// Finds the springs' forces at the present Δy, and the imbalance that they leave.
    fn weigh(&mut self, round: Round) {
        self.imbalance.clear();
        self.imbalance.extend(self.delta.iter().zip(&self.mass).map(|(delta, &m)| m * delta));
        for k in 0..self.rows.len() {
            let achieved = self.achieved(&self.rows[k]);
            let row = &mut self.rows[k];
            row.lambda = row.last + round.kappa * row.mass * (row.change - achieved);
            for (i, j) in &self.entries[row.entries.clone()] {
                self.imbalance[*i] -= row.lambda * j;
            }
        }
        for contact in &mut self.contacts {
            let ((pressing, holding, n), goal) =
                (contact.spring(round, &self.delta), &contact.goal);
            contact.push = goal.normal_push(pressing) * contact.normal
                + goal.friction_push(contact.normal, n, holding);
            contact.shares.spread(contact.push).for_each(|(i, push)| self.imbalance[i] -= push);
        }
    }

    /// Sets `step` to Newton's, from the matrix M + κ Σ m JᵀJ + κ Σ m Hᵀ (the law's slope) H.
    /// Returns its product with the imbalance.
    fn choose_step(&mut self, round: Round, couples: bool) -> f64 {
        let (matrix, kappa) = (&mut self.matrix, round.kappa);
        matrix.clear();
        for (i, &m) in self.mass.iter().enumerate() {
            matrix.add(i, i, Mat3::from_diagonal_element(m));
        }
        for row in &self.rows {
            let entries = &self.entries[row.entries.clone()];
            for (a, j_a) in entries {
                let scaled = kappa * row.mass * j_a;
                entries.iter().for_each(|(b, j_b)| matrix.add(*a, *b, scaled * j_b.transpose()));
            }
        }
        for contact in &self.contacts {
            let ((pressing, holding, n), normal) =
                (contact.spring(round, &self.delta), contact.normal);
            let (by_holding, by_n) = contact.goal.friction_slopes(normal, n, holding);
            let per_n = contact.goal.normal_slope(pressing) * (normal + f64::from(couples) * by_n);
            let slope = kappa * contact.mass * (by_holding + per_n * normal.transpose());
            contact.shares.for_each_block(slope, |a, b, block| matrix.add(a, b, block));
        }
        matrix.factor();
        self.step.clear();
        self.step.extend(self.imbalance.iter().map(|r| -r));
        matrix.solve(&mut self.step, &mut self.room);
        self.along_step()
    }

    /// Each particle's part of the matrix begins at the first particle that it is joined to.
    fn fit_matrix(&mut self) -> bool {
        self.first.clear();
        self.first.extend(0..self.mass.len());
        let mut join = |places: &mut dyn Iterator<Item = usize>, least: Option<usize>| {
            places.for_each(|i| self.first[i] = self.first[i].min(least.unwrap_or(i)));
        };
        for row in &self.rows {
            let places = self.entries[row.entries.clone()].iter().map(|entry| entry.0);
            join(&mut places.clone(), places.min());
        }
        for contact in &self.contacts {
            let places = contact.shares.each().map(|share| share.0);
            join(&mut places.clone(), places.min());
        }
        self.matrix.fit(&self.first)
    }
}
