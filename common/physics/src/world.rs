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

impl Force for World {
    /// f = m g − (drag + damping m) v, which takes the power (drag + damping m) v².
    #[inline]
    fn apply(&self, state: State, f: &mut [Vec3]) -> Flow {
        let mut lost = 0.0;
        for ((f, v), &m) in f.iter_mut().zip(state.v).zip(state.mass) {
            let resistance = self.drag + self.damping * m;
            *f += m * self.gravity - resistance * v;
            lost += resistance * v.norm_squared();
        }
        Flow::lost(lost)
    }

    /// U = −Σ m g·(x − x₀), where x₀ = (0, 0, zero_height).
    #[inline]
    fn potential(&self, state: State) -> f64 {
        let zero = Vec3::new(0.0, 0.0, self.zero_height);
        state.x.iter().zip(state.mass).map(|(x, m)| m * self.gravity.dot(&(zero - x))).sum()
    }
}
