//! Adding blocks to the matrix of a Newton step.

use super::cholesky::Cholesky;
use crate::constraint::{Row, gather};
use crate::{Constraint, Mat3, State, Vec3};

/// The matrix while it is being filled. A pin's velocity is known, so it is coupled to nothing.
pub(super) struct Sum<'a> {
    pub cholesky: &'a mut Cholesky,
    pub diagonal: &'a mut [Mat3],
    pub w: &'a [f64],
}

impl Sum<'_> {
    /// Adds `block` at (i, j), and its transpose at (j, i) if that is another place.
    #[inline(always)]
    pub fn add(&mut self, i: usize, j: usize, block: Mat3) {
        if i == j {
            self.diagonal[i] += block;
        } else if self.w[i] > 0.0 && self.w[j] > 0.0 {
            self.cholesky.add(i, j, &block);
        }
    }

    /// Adds a block that acts on the difference between two particles.
    #[inline(always)]
    pub fn between(&mut self, a: usize, b: usize, block: Mat3) {
        self.diagonal[a] += block;
        self.diagonal[b] += block;
        self.add(a, b, -block);
    }

    /// Adds `weight` JᵀJ.
    pub fn row(&mut self, row: &Row, weight: f64) {
        for (k, &i) in row.particles.iter().enumerate() {
            for (l, &j) in row.particles[..=k].iter().enumerate() {
                self.add(i, j, weight * row.j[k] * row.j[l].transpose());
            }
        }
    }

    /// A spring has K = ks JᵀJ + ks C ∂J/∂x and D = kd JᵀJ. The second part of K is what makes a
    /// taut string resist a sideways push. It is kept for a spring with two ends, under tension.
    pub fn spring(
        &mut self,
        constraint: &dyn Constraint,
        [ks, kd]: [f64; 2],
        state: State,
        h: f64,
    ) {
        const NUDGE: f64 = 1e-7; // m
        for k in 0..constraint.rows() {
            let row = Row::of(constraint, k, state.x, state.time);
            self.row(&row, h * h * ks + h * kd);
            let &[a, b] = row.particles else { continue };
            let turned = |axis: usize| {
                let (mut q, mut j) = (gather(row.particles, state.x), [Vec3::zeros(); 2]);
                q[1][axis] += NUDGE;
                constraint.evaluate_at(k, state.time, &q[..2], &mut j);
                (j[1] - row.j[1]) * (row.c / NUDGE)
            };
            let sideways = Mat3::from_columns(&[0, 1, 2].map(turned)).symmetric_part();
            if sideways.trace() > 0.0 {
                self.between(a, b, h * h * ks * sideways);
            }
        }
    }
}
