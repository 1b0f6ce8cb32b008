//! The forces that act on every particle: gravity, drag and damping.

use crate::{Flow, Force, State, Vec3};

/// The surroundings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct World {
    /// g, m/s².
    pub gravity: Vec3,
    /// Air drag, kg/s: the force −drag v. It slows light particles most.
    pub drag: f64,
    /// Damping, 1/s: the force −damping m v. It slows all particles alike.
    pub damping: f64,
    /// The z at which gravitational energy is zero, m.
    pub zero_height: f64,
    /// The share of its velocity that a particle keeps at each step. Tutorials damp this way, and
    /// it is here to show why not to: the physics then depends on dt. 1 turns it off.
    pub keep_per_step: f64,
}

impl Default for World {
    fn default() -> Self {
        let gravity = Vec3::new(0.0, 0.0, -9.81);
        Self { gravity, drag: 0.0, damping: 0.0, zero_height: 0.0, keep_per_step: 1.0 }
    }
}

impl World {
    /// The force against a mass m for each m/s of its velocity, kg/s.
    #[inline]
    pub(crate) fn resistance(&self, m: f64) -> f64 {
        self.drag + self.damping * m
    }

    /// The force on a mass m at velocity v: f = m g − (drag + damping m) v.
    #[inline]
    pub(crate) fn force_on(&self, m: f64, v: Vec3) -> Vec3 {
        m * self.gravity - self.resistance(m) * v
    }

    /// The energy of a mass m at x: U = −m g·(x − x₀), where x₀ = (0, 0, zero_height).
    #[inline]
    pub(crate) fn potential_of(&self, m: f64, x: Vec3) -> f64 {
        m * self.gravity.dot(&(Vec3::new(0.0, 0.0, self.zero_height) - x))
    }
}

impl Force for World {
    /// It takes the power (drag + damping m) v² from each particle.
    #[inline(never)] // Its many callers are then not rebuilt after an edit to the law.
    fn apply(&self, state: State, f: &mut [Vec3]) -> Flow {
        for ((f, &v), &m) in f.iter_mut().zip(state.v).zip(state.mass) {
            *f += self.force_on(m, v);
        }
        if self.drag == 0.0 && self.damping == 0.0 {
            return Flow::NONE;
        }
        let power = |(v, &m): (&Vec3, _)| self.resistance(m) * v.norm_squared();
        Flow::lost(state.v.iter().zip(state.mass).map(power).sum())
    }

    fn potential(&self, state: State) -> f64 {
        state.mass.iter().zip(state.x).map(|(&m, &x)| self.potential_of(m, x)).sum()
    }
}
