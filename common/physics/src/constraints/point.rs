//! Constraints of zero length. Their C is a vector, because a length |d| has no gradient at d = 0,
//! which is just where these want to be. Each component of d has one everywhere.

use crate::{Constraint, Vec3};

/// C = b − a, in m. J = [−I, I].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coincide {
    between: [usize; 2],
}

impl Coincide {
    /// Particles `a` and `b` at one place.
    pub fn new(a: usize, b: usize) -> Self {
        Self { between: [a, b] }
    }
}

impl Constraint for Coincide {
    fn particles(&self) -> &[usize] {
        &self.between
    }

    fn rows(&self) -> usize {
        3
    }

    fn evaluate(&self, row: usize, q: &[Vec3], j: &mut [Vec3]) -> f64 {
        j[0] = Vec3::ith(row, -1.0);
        j[1] = Vec3::ith(row, 1.0);
        q[1][row] - q[0][row]
    }

    fn j_dot_v(&self, _row: usize, _q: &[Vec3], _v: &[Vec3]) -> f64 {
        0.0
    }
}

/// C = p − m for a particle p and a point m, in m. J = I. The mouse spring is one of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    particle: [usize; 1],
    point: Vec3,
}

impl Anchor {
    /// `particle` at `point`.
    pub fn new(particle: usize, point: Vec3) -> Self {
        Self { particle: [particle], point }
    }
}

impl Constraint for Anchor {
    fn particles(&self) -> &[usize] {
        &self.particle
    }

    fn rows(&self) -> usize {
        3
    }

    fn evaluate(&self, row: usize, q: &[Vec3], j: &mut [Vec3]) -> f64 {
        j[0] = Vec3::ith(row, 1.0);
        q[0][row] - self.point[row]
    }

    fn j_dot_v(&self, _row: usize, _q: &[Vec3], _v: &[Vec3]) -> f64 {
        0.0
    }
}
