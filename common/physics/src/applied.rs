//! Adding up the applied forces: all but those of hard constraints and contacts.

use crate::constraints::Anchor;
use crate::spring::Gains;
use crate::{Flow, Force, Row, State, System, Vec3};

impl System {
    /// Sets `f` to the sum of all forces but those of hard constraints and contacts, and returns
    /// their power.
    #[inline]
    pub fn applied_forces(&self, state: State, f: &mut [Vec3]) -> Flow {
        self.field_forces(state, f) + self.spring_forces(state, f) + self.mouse_force(state, f)
    }

    /// Sets `f` to the forces that every solver treats as forces: all but springs and the mouse.
    #[inline]
    pub(crate) fn field_forces(&self, state: State, f: &mut [Vec3]) -> Flow {
        f.fill(Vec3::zeros());
        let mut power = self.world.apply(state, f);
        for force in &self.forces {
            power += force.apply(state, f);
        }
        if let Some(cloth) = &self.cloth {
            power += cloth.surface_forces(state, f);
        }
        power
    }

    /// Adds the springs' forces, the cloth's among them. XPBD treats these as constraints instead.
    #[inline]
    pub(crate) fn spring_forces(&self, state: State, f: &mut [Vec3]) -> Flow {
        pull_springs(self, state, f)
    }

    /// Σ kd Ċ² over all the springs, W.
    pub(crate) fn damper_power(&self, state: State) -> f64 {
        let mut power = 0.0;
        self.for_each_spring(
            #[inline(always)]
            |spring, Gains { kd, .. }| {
                for k in (0..spring.rows()).filter(|_| kd > 0.0) {
                    power += kd * Row::of(spring, k, state.x, state.time).times(state.v).powi(2);
                }
            },
        );
        power
    }

    /// The mouse is outside the system, so all the work that its spring does is input.
    #[inline]
    pub(crate) fn mouse_force(&self, state: State, f: &mut [Vec3]) -> Flow {
        let Some(anchor) = self.mouse_anchor() else { return Flow::NONE };
        pull_mouse(&anchor, self.mouse.gains(), state, f)
    }

    /// Turns the forces `f` into the accelerations W f, and returns their `hand_power`.
    #[inline]
    pub(crate) fn divide_by_mass(&self, state: State, f: &mut [Vec3]) -> Flow {
        let hand = self.hand_power(state, |pin| f[pin]);
        f.iter_mut().zip(&self.particles.w).for_each(|(f, w)| *f *= *w);
        self.drive(2, state.time, f);
        hand
    }

    /// Sets `a` to the accelerations without hard constraints and contacts, and returns the power.
    #[inline]
    pub(crate) fn free_acceleration(&self, state: State, a: &mut [Vec3]) -> Flow {
        self.applied_forces(state, a) + self.divide_by_mass(state, a)
    }
}

// These two stand apart from their many callers, so that an edit to the spring's law builds quickly.

#[inline(never)]
fn pull_springs(system: &System, state: State, f: &mut [Vec3]) -> Flow {
    let mut lost = 0.0;
    system.for_each_spring(
        #[inline(always)]
        |spring, gains| lost += gains.pull(spring, state, f).lost,
    );
    Flow::lost(lost)
}

#[inline(never)]
fn pull_mouse(anchor: &Anchor, gains: Gains, state: State, f: &mut [Vec3]) -> Flow {
    Flow::input(gains.pull(anchor, state, f).work)
}
