//! A constraint is geometry only: a function C(q) that should be zero, and its Jacobian.
//!
//! Springs and all five solvers are written against this one trait, so a new constraint works with
//! each of them.

use crate::Vec3;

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
pub(crate) struct Row<'a> {
    pub particles: &'a [usize],
    pub c: f64,
    pub j: Local,
}

impl<'a> Row<'a> {
    /// Evaluates `row` of `constraint` at the positions `x` of all the particles.
    #[inline(always)]
    pub fn of(constraint: &'a dyn Constraint, row: usize, x: &[Vec3]) -> Self {
        let particles = constraint.particles();
        let (q, mut j, n) = (gather(particles, x), Local::default(), particles.len());
        let c = constraint.evaluate(row, &q[..n], &mut j[..n]);
        Self { particles, c, j }
    }

    /// J y. For y = v this is Ċ.
    #[inline(always)]
    pub fn times(&self, y: &[Vec3]) -> f64 {
        self.particles.iter().zip(&self.j).map(|(&i, j)| j.dot(&y[i])).sum()
    }

    /// J W Jᵀ, the inverse of the mass that the row feels.
    #[inline(always)]
    pub fn inverse_mass(&self, w: &[f64]) -> f64 {
        self.particles.iter().zip(&self.j).map(|(&i, j)| w[i] * j.norm_squared()).sum()
    }

    /// f += Jᵀ λ.
    #[inline(always)]
    pub fn push(&self, lambda: f64, f: &mut [Vec3]) {
        for (&i, j) in self.particles.iter().zip(&self.j) {
            f[i] += lambda * j;
        }
    }

    /// x += W Jᵀ λ: each particle moves in proportion to its inverse mass.
    #[inline(always)]
    pub fn displace(&self, lambda: f64, w: &[f64], x: &mut [Vec3]) {
        for (&i, j) in self.particles.iter().zip(&self.j) {
            x[i] += (w[i] * lambda) * j;
        }
    }
}

/// J̇v for `row` of `constraint`, from the positions and velocities of all the particles.
#[inline(always)]
pub(crate) fn j_dot_v(constraint: &dyn Constraint, row: usize, x: &[Vec3], v: &[Vec3]) -> f64 {
    let particles = constraint.particles();
    let n = particles.len();
    constraint.j_dot_v(row, &gather(particles, x)[..n], &gather(particles, v)[..n])
}

/// |C|: how far `constraint` is from being met.
#[inline(always)]
pub(crate) fn violation(constraint: &dyn Constraint, x: &[Vec3]) -> f64 {
    match constraint.rows() {
        1 => Row::of(constraint, 0, x).c.abs(),
        rows => (0..rows).map(|row| Row::of(constraint, row, x).c.powi(2)).sum::<f64>().sqrt(),
    }
}
