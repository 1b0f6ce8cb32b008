//! J for all the hard constraints, storing only the particles that each row touches.

use crate::constraint::{Row, j_dot_v};
use crate::{Feedback, System, Vec3};

#[derive(Clone, Default)]
pub(crate) struct Jacobian {
    /// C for each row.
    pub c: Vec<f64>,
    /// The non-zero blocks, row after row.
    pub entries: Vec<Entry>,
}

/// ∂C_row/∂x_particle.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub row: u32,
    pub particle: u32,
    pub gradient: Vec3,
}

impl Jacobian {
    /// Lays out the rows of the system's hard constraints.
    pub fn of(system: &System) -> Self {
        let (mut entries, mut row) = (Vec::new(), 0);
        system.for_each_hard(|constraint| {
            for _ in 0..constraint.rows() {
                let entry = |&i| Entry { row, particle: i as u32, gradient: Vec3::zeros() };
                entries.extend(constraint.particles().iter().map(entry));
                row += 1;
            }
        });
        Self { c: vec![0.0; row as usize], entries }
    }

    pub fn rows(&self) -> usize {
        self.c.len()
    }

    /// Evaluates C and J at `x`.
    pub fn update(&mut self, system: &System, x: &[Vec3]) {
        self.update_with(system, x, |_, _, _, _| {});
    }

    /// Evaluates C and J, and sets `wanted` to the J a that makes C̈ = −ks C − kd Ċ.
    pub fn update_for_acceleration(
        &mut self,
        system: &System,
        (x, v): (&[Vec3], &[Vec3]),
        feedback: Feedback,
        wanted: &mut [f64],
    ) {
        self.update_with(
            system,
            x,
            #[inline(always)]
            |index, constraint, k, row| {
                let pull_back = feedback.stiffness * row.c + feedback.damping * row.times(v);
                wanted[index] = -j_dot_v(constraint, k, x, v) - pull_back;
            },
        );
    }

    #[inline(always)]
    fn update_with(
        &mut self,
        system: &System,
        x: &[Vec3],
        mut also: impl FnMut(usize, &dyn crate::Constraint, usize, &Row),
    ) {
        if self.c.is_empty() {
            return;
        }
        let (mut index, mut entry) = (0, 0);
        let (c, entries) = (&mut self.c[..], &mut self.entries[..]);
        system.for_each_hard(
            #[inline(always)]
            |constraint| {
                for k in 0..constraint.rows() {
                    let row = Row::of(constraint, k, x);
                    also(index, constraint, k, &row);
                    c[index] = row.c;
                    for gradient in &row.j[..row.particles.len()] {
                        entries[entry].gradient = *gradient;
                        entry += 1;
                    }
                    index += 1;
                }
            },
        );
    }

    /// b −= J y.
    pub fn subtract_times(&self, y: &[Vec3], b: &mut [f64]) {
        for entry in &self.entries {
            b[entry.row as usize] -= entry.gradient.dot(&y[entry.particle as usize]);
        }
    }

    /// y += W Jᵀ λ.
    pub fn displace(&self, lambda: &[f64], w: &[f64], y: &mut [Vec3]) {
        for entry in &self.entries {
            let i = entry.particle as usize;
            y[i] += (w[i] * lambda[entry.row as usize]) * entry.gradient;
        }
    }

    /// The part of Jᵀ λ that acts on particle `i`.
    pub fn force_on(&self, i: usize, lambda: &[f64]) -> Vec3 {
        let its = self.entries.iter().filter(|entry| entry.particle as usize == i);
        its.map(|entry| lambda[entry.row as usize] * entry.gradient).sum()
    }
}
