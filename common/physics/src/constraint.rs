//! A constraint is geometry only: a function C(q) that should be zero, and its Jacobian.
//!
//! Springs and all five solvers are written against this one trait, so a new constraint works with
//! each of them.

use crate::{State, Vec3};
use std::sync::Arc;

/// The most particles that one constraint can join.
pub const MAX_PARTICLES: usize = 8;

/// One vector for each particle of a constraint.
pub(crate) type Local = [Vec3; MAX_PARTICLES];

/// A condition C(q) = 0 on the positions q of a few particles.
pub trait Constraint: Send + Sync {
    /// The particles that it joins, each named once. `q`, `v` and `j` below are in this order.
    fn particles(&self) -> &[usize];

    /// How many numbers C has: 1 for a distance, 3 for "these two points coincide".
    fn rows(&self) -> usize {
        1
    }

    /// Returns component `row` of C(q), and sets each `j[k]` to its gradient ∂C/∂q[k]. Where the
    /// gradient does not exist, set it to zero: then there is no force, and no NaN.
    fn evaluate(&self, row: usize, q: &[Vec3], j: &mut [Vec3]) -> f64;

    /// J̇v, the part of C̈ = J a + J̇v that is there even when nothing accelerates. For a pendulum
    /// it is the centripetal term. Unless you supply it, it comes from a central difference of J.
    fn j_dot_v(&self, row: usize, q: &[Vec3], v: &[Vec3]) -> f64 {
        let speed = v.iter().map(Vec3::norm).fold(0.0, f64::max);
        if speed < 1e-100 {
            return 0.0;
        }
        let h = 1e-6 / speed; // the fastest particle moves by a micrometre
        let c_dot_at = |time: f64| {
            let (mut moved, mut j) = (Local::default(), Local::default());
            for k in 0..q.len() {
                moved[k] = q[k] + time * v[k];
            }
            self.evaluate(row, &moved[..q.len()], &mut j[..q.len()]);
            j.iter().zip(v).map(|(j, v)| j.dot(v)).sum::<f64>()
        };
        (c_dot_at(h) - c_dot_at(-h)) / (2.0 * h)
    }

    /// Whether C depends on the time too. If it does, write the next two methods as well. Only a
    /// hard constraint may, and the work that it does counts as put in.
    fn moves(&self) -> bool {
        false
    }

    /// `evaluate` at this `time`. Returns C and ∂C/∂t, so that Ċ = J v + ∂C/∂t.
    #[inline(always)]
    fn evaluate_at(&self, row: usize, _time: f64, q: &[Vec3], j: &mut [Vec3]) -> [f64; 2] {
        [self.evaluate(row, q, j), 0.0]
    }

    /// `j_dot_v` at this `time`: all of C̈ but J a.
    #[inline(always)]
    fn j_dot_v_at(&self, row: usize, _time: f64, q: &[Vec3], v: &[Vec3]) -> f64 {
        self.j_dot_v(row, q, v)
    }

    /// C alone, from the positions `x` of all the particles. A formula has a quicker way to this and the next.
    #[doc(hidden)]
    #[inline(always)]
    fn value_among(&self, row: usize, time: f64, x: &[Vec3]) -> f64 {
        let (q, mut j, n) = (gather(self.particles(), x), Local::default(), self.particles().len());
        self.evaluate_at(row, time, &q[..n], &mut j[..n])[0]
    }

    /// Sets `j`, and returns C and ∂C/∂t. Given the velocities `v` of all the particles, it returns J̇v too.
    #[doc(hidden)]
    #[inline(always)]
    fn row_among(
        &self,
        row: usize,
        time: f64,
        x: &[Vec3],
        v: Option<&[Vec3]>,
        j: &mut [Vec3],
    ) -> [f64; 3] {
        let (particles, n) = (self.particles(), j.len());
        let q = gather(particles, x);
        let [c, rate] = self.evaluate_at(row, time, &q[..n], j);
        [
            c,
            rate,
            v.map_or(0.0, |v| self.j_dot_v_at(row, time, &q[..n], &gather(particles, v)[..n])),
        ]
    }
}

/// A constraint in a system whose particles are numbered differently.
pub(crate) struct Renumbered(Arc<dyn Constraint>, Vec<usize>);

impl Renumbered {
    pub fn new(constraint: &Arc<dyn Constraint>, number: impl Fn(usize) -> usize) -> Self {
        Self(constraint.clone(), constraint.particles().iter().map(|&i| number(i)).collect())
    }
}

impl Constraint for Renumbered {
    fn particles(&self) -> &[usize] {
        &self.1
    }

    fn rows(&self) -> usize {
        self.0.rows()
    }

    fn evaluate(&self, row: usize, q: &[Vec3], j: &mut [Vec3]) -> f64 {
        self.0.evaluate(row, q, j)
    }

    fn j_dot_v(&self, row: usize, q: &[Vec3], v: &[Vec3]) -> f64 {
        self.0.j_dot_v(row, q, v)
    }
}

/// Picks out of `all` the vectors of the given particles.
#[inline(always)]
pub(crate) fn gather(particles: &[usize], all: &[Vec3]) -> Local {
    let mut local = Local::default();
    for (slot, &i) in local.iter_mut().zip(particles) {
        *slot = all[i];
    }
    local
}

/// One row of a constraint at one instant: its value C and its row of J.
#[non_exhaustive]
pub struct Row<'a> {
    /// C.
    pub c: f64,
    /// ∂C/∂t.
    pub(crate) rate: f64,
    time: f64,
    pub(crate) particles: &'a [usize],
    pub(crate) j: Local,
    constraint: &'a dyn Constraint,
    index: usize,
}

impl<'a> Row<'a> {
    /// Evaluates row `index` of `constraint` at the positions `x` of all the particles.
    #[inline(always)]
    pub(crate) fn of(constraint: &'a dyn Constraint, index: usize, x: &[Vec3], time: f64) -> Self {
        let particles = constraint.particles();
        let (q, mut j, n) = (gather(particles, x), Local::default(), particles.len());
        let [c, rate] = constraint.evaluate_at(index, time, &q[..n], &mut j[..n]);
        Self { c, rate, time, particles, j, constraint, index }
    }

    /// Each row of a `constraint` that does not move, at the positions `x` of all the particles.
    #[inline(always)]
    pub fn all(constraint: &'a dyn Constraint, x: &[Vec3]) -> impl Iterator<Item = Self> {
        Self::all_at(constraint, x, 0.0)
    }

    /// Each row of any `constraint`, at this `time`.
    #[inline(always)]
    pub fn all_at(
        constraint: &'a dyn Constraint,
        x: &[Vec3],
        time: f64,
    ) -> impl Iterator<Item = Self> {
        (0..constraint.rows()).map(move |index| Self::of(constraint, index, x, time))
    }

    /// The parts of this row of J that are not zero: each particle `i`, with ∂C/∂x\[i\].
    #[inline(always)]
    pub fn gradients(&self) -> impl Iterator<Item = (usize, Vec3)> {
        self.particles.iter().copied().zip(self.j.iter().copied())
    }

    /// J̇v, from the positions and velocities of all the particles.
    #[inline(always)]
    pub fn j_dot_v(&self, x: &[Vec3], v: &[Vec3]) -> f64 {
        let (q, v, n) =
            (gather(self.particles, x), gather(self.particles, v), self.particles.len());
        self.constraint.j_dot_v_at(self.index, self.time, &q[..n], &v[..n])
    }

    /// Ċ = J v + ∂C/∂t, from the velocities of all the particles.
    #[inline(always)]
    pub fn c_dot(&self, v: &[Vec3]) -> f64 {
        self.times(v) + self.rate
    }

    /// J y.
    #[inline(always)]
    pub(crate) fn times(&self, y: &[Vec3]) -> f64 {
        self.gradients().map(|(i, j)| j.dot(&y[i])).sum()
    }

    /// J W Jᵀ, the inverse of the mass that the row feels.
    #[inline(always)]
    pub(crate) fn inverse_mass(&self, w: &[f64]) -> f64 {
        self.gradients().map(|(i, j)| w[i] * j.norm_squared()).sum()
    }

    /// f += Jᵀ λ.
    #[inline(always)]
    pub(crate) fn push(&self, lambda: f64, f: &mut [Vec3]) {
        self.gradients().for_each(|(i, j)| f[i] += lambda * j);
    }

    /// y += W Jᵀ λ: each particle moves in proportion to its inverse mass, and a pin not at all.
    #[inline(always)]
    pub(crate) fn displace(&self, lambda: f64, w: &[f64], y: &mut [Vec3]) {
        self.gradients().for_each(|(i, j)| y[i] += (w[i] * lambda) * j);
    }

    /// Projection: adds `change` to J y by the least mass-weighted change of y, which is W Jᵀ λ with
    /// λ = change / (J W Jᵀ). Returns λ. For positions, a change of −C meets the constraint.
    #[inline(always)]
    pub(crate) fn project(&self, change: f64, w: &[f64], y: &mut [Vec3]) -> f64 {
        self.project_knowing(self.inverse_mass(w), change, w, y)
    }

    /// The same, where J W Jᵀ is known already.
    #[inline(always)]
    pub(crate) fn project_knowing(
        &self,
        inverse_mass: f64,
        change: f64,
        w: &[f64],
        y: &mut [Vec3],
    ) -> f64 {
        let lambda = change * if inverse_mass > 0.0 { 1.0 / inverse_mass } else { 0.0 };
        self.displace(lambda, w, y);
        lambda
    }
}

/// The mass that `constraint` feels: 1/(J W Jᵀ) for its lightest row, or zero between pins.
pub(crate) fn felt_mass(constraint: &dyn Constraint, state: State, w: &[f64]) -> f64 {
    let rows = Row::all_at(constraint, state.x, state.time);
    let mut inverse = rows.map(|row| row.inverse_mass(w)).fold(0.0, f64::max);
    if inverse < 1e-300 {
        // It has no gradient just now, so go by the masses alone.
        inverse = constraint.particles().iter().map(|&i| w[i]).sum();
    }
    if inverse > 0.0 { 1.0 / inverse } else { 0.0 }
}

/// |C|: how far `constraint` is from being met.
#[inline(always)]
pub(crate) fn violation(constraint: &dyn Constraint, x: &[Vec3], time: f64) -> f64 {
    match constraint.rows() {
        1 => constraint.value_among(0, time, x).abs(),
        _ => Row::all_at(constraint, x, time).map(|row| row.c * row.c).sum::<f64>().sqrt(),
    }
}
