//! `[[constraint]]` and `[[surface]]`.

use super::reader::Reader;
use super::{Law, TIME, variable, vector};
use crate::Result;
use crate::input::formula::{Step, Term};
use physics::{Constraint, Vec3};

const STILL: Vec3 = Vec3::new(0.0, 0.0, 0.0);

/// C = f(q, t) / s, where s is the steepest slope of the formula f at the start. So whatever the
/// formula's units, C is a distance in m, and λ is a force in N.
pub(crate) struct Equation {
    named: Vec<usize>,
    /// f. Each of these laws works out more than the one before.
    value: Law,
    /// f, ∂f/∂t and ∇f.
    gradient: Law,
    /// Those, and last f̈ when nothing accelerates.
    second: Law,
    scale: f64,
    moves: bool,
}

impl Equation {
    /// `start` has the positions of all the particles. Also returns whether f has a slope there.
    pub fn new(mut reader: Reader, f: Term, start: &[Vec3]) -> Result<(Self, bool)> {
        // As time goes on, t changes at the rate 1, and each position at its velocity.
        let rate_of = |which: usize| match which {
            TIME => Step::number(1.0),
            _ if (which - variable(0, 0)) % 6 < 3 => Step::Variable(which + 3),
            _ => Step::number(0.0),
        };
        let first = reader.algebra.along(f, rate_of);
        let second = reader.algebra.along(first, rate_of);
        let slopes = reader.gradient(f);
        let all = [&[f], &slopes[..], &[second]].concat();
        let [value, gradient, second] =
            [1, all.len() - 1, all.len()].map(|count| reader.law(&all[..count]));
        let (value, gradient, second) = (value?, gradient?, second?);
        let (moves, named) = (reader.uses(&[f], TIME), reader.particles);
        let steepest = gradient.at(
            [0.0; 2],
            |k| [start[named[k]], Vec3::zeros()],
            |all| (0..named.len()).map(|k| vector(&all[2..], k).norm()).fold(0.0, f64::max),
        );
        let has_slope = steepest > 1e-100 && steepest < 1e100;
        let scale = if has_slope { 1.0 / steepest } else { 1.0 };
        Ok((Self { named, value, gradient, second, scale, moves }, has_slope))
    }

    /// Sets `j` from the outputs of `gradient` or `second`. Returns C, ∂C/∂t and the last output.
    #[inline(always)]
    fn scaled(&self, all: &[f64], j: &mut [Vec3]) -> [f64; 3] {
        let s = self.scale;
        for (j, [x, y, z]) in j.iter_mut().zip(all[2..].as_chunks().0) {
            *j = Vec3::new(s * x, s * y, s * z);
        }
        [s * all[0], s * all[1], s * all[all.len() - 1]]
    }
}

impl Constraint for Equation {
    fn particles(&self) -> &[usize] {
        &self.named
    }

    fn evaluate(&self, row: usize, q: &[Vec3], j: &mut [Vec3]) -> f64 {
        self.evaluate_at(row, 0.0, q, j)[0]
    }

    fn j_dot_v(&self, row: usize, q: &[Vec3], v: &[Vec3]) -> f64 {
        self.j_dot_v_at(row, 0.0, q, v)
    }

    fn moves(&self) -> bool {
        self.moves
    }

    fn evaluate_at(&self, _row: usize, time: f64, q: &[Vec3], j: &mut [Vec3]) -> [f64; 2] {
        let [c, rate, _] =
            self.gradient.at([time, 0.0], |k| [q[k], STILL], |all| self.scaled(all, j));
        [c, rate]
    }

    fn j_dot_v_at(&self, _row: usize, time: f64, q: &[Vec3], v: &[Vec3]) -> f64 {
        self.second.at([time, 0.0], |k| [q[k], v[k]], |all| self.scaled(all, &mut [])[2])
    }

    fn value_among(&self, _row: usize, time: f64, x: &[Vec3]) -> f64 {
        self.value.at([time, 0.0], |k| [x[self.named[k]], STILL], |all| self.scale * all[0])
    }

    fn row_among(
        &self,
        _row: usize,
        time: f64,
        x: &[Vec3],
        v: Option<&[Vec3]>,
        j: &mut [Vec3],
    ) -> [f64; 3] {
        // The gradient takes no notice of the velocities.
        let (law, v) = v.map_or((&self.gradient, x), |v| (&self.second, v));
        law.at([time, 0.0], |k| [x[self.named[k]], v[self.named[k]]], |all| self.scaled(all, j))
    }
}
