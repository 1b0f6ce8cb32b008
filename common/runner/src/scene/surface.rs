//! A particle held to the surface f(x, y, z) = 0.

use crate::Result;
use crate::input::formula::Formula;
use physics::{Constraint, Vec3};

/// C = f / |∇f at the start|, which near the surface is the distance from it, in m.
pub(super) struct Surface {
    particle: [usize; 1],
    f: Formula,
    gradient: [Formula; 3],
    scale: f64,
}

impl Surface {
    /// `None` if f has no gradient at `start`.
    pub fn new(particle: usize, equation: &str, start: Vec3) -> Result<Option<Self>> {
        let f = Formula::parse(equation, &["x", "y", "z"])?;
        let gradient = [f.derivative(0)?, f.derivative(1)?, f.derivative(2)?];
        let slope = Vec3::from_fn(|axis, _| gradient[axis].eval(start.as_slice())).norm();
        let usable = slope.is_normal() && f.eval(start.as_slice()).is_finite();
        Ok(usable.then_some(Self { particle: [particle], f, gradient, scale: 1.0 / slope }))
    }
}

impl Constraint for Surface {
    fn particles(&self) -> &[usize] {
        &self.particle
    }

    fn evaluate(&self, _row: usize, q: &[Vec3], j: &mut [Vec3]) -> f64 {
        let at = q[0].as_slice();
        j[0] = Vec3::from_fn(|axis, _| self.scale * self.gradient[axis].eval(at));
        self.scale * self.f.eval(at)
    }
}
