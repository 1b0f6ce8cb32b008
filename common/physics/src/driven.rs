//! Driven particles: pins that follow a path x(t), whatever pulls on them.
//!
//! A step gives each the path's acceleration, so that the rods on it know what is coming. Then it
//! is put back exactly on the path. Whatever that takes is work put in.

use crate::{Flow, Particles, State, System, Vec3};
use std::sync::Arc;

/// The path that a pin follows.
#[derive(Clone)]
#[non_exhaustive]
pub struct Path {
    /// Which particle.
    pub particle: usize,
    /// A particle that has been freed, or pinned where it is, has left its path for good.
    pub is_left: bool,
    motion: Arc<dyn Fn(f64) -> [Vec3; 3] + Send + Sync>,
}

impl Path {
    /// Pins `particle` to the path whose position, velocity and acceleration are `motion(t)`.
    pub fn new(
        particles: &mut Particles,
        particle: usize,
        motion: impl Fn(f64) -> [Vec3; 3] + Send + Sync + 'static,
    ) -> Self {
        particles.pin(particle);
        [particles.x[particle], particles.v[particle], _] = motion(0.0);
        Self { particle, is_left: false, motion: Arc::new(motion) }
    }
}

impl System {
    #[inline]
    fn followed_paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().filter(|path| !path.is_left)
    }

    pub(crate) fn driven_particles(&self) -> impl Iterator<Item = usize> {
        self.followed_paths().map(|path| path.particle)
    }

    /// Whether particle `i` is following a path.
    pub fn is_driven(&self, i: usize) -> bool {
        self.driven_particles().any(|driven| driven == i)
    }

    pub(crate) fn leave_path(&mut self, i: usize) {
        self.paths.iter_mut().for_each(|path| path.is_left |= path.particle == i);
    }

    /// Whether any pin may be moving.
    #[inline]
    pub(crate) fn moves_pins(&self) -> bool {
        !self.paths.is_empty() || self.dragged_pin().is_some()
    }

    /// Gives each driven particle, in `y`, its position (`order` 0), velocity (1) or acceleration (2).
    #[inline]
    pub(crate) fn drive(&self, order: usize, time: f64, y: &mut [Vec3]) {
        for path in self.followed_paths() {
            y[path.particle] = (path.motion)(time)[order];
        }
    }

    /// Puts each driven particle where it should be now, at the velocity that it should have.
    pub(crate) fn follow_paths(&mut self) {
        let Particles { x, v, .. } = &mut self.particles;
        for path in self.paths.iter().filter(|path| !path.is_left) {
            [x[path.particle], v[path.particle], _] = (path.motion)(self.time);
        }
    }

    /// The kinetic and gravitational energy of the driven particles themselves, J. Its change is
    /// known exactly, so `hand_power` leaves it out.
    pub(crate) fn driven_energy(&self) -> f64 {
        let Particles { x, v, mass, .. } = &self.particles;
        let energy =
            |i: usize| 0.5 * mass[i] * v[i].norm_squared() + self.world.potential_of(mass[i], x[i]);
        self.driven_particles().map(energy).sum()
    }

    /// The power of whatever moves the pins, against the forces on them: the mouse, or a path.
    #[inline]
    pub(crate) fn hand_power(&self, state: State, force_on: impl Fn(usize) -> Vec3) -> Flow {
        let mut power = self.dragged_pin().map_or(0.0, |pin| -force_on(pin).dot(&state.v[pin]));
        for i in self.driven_particles() {
            power -= (force_on(i) - state.mass[i] * self.world.gravity).dot(&state.v[i]);
        }
        Flow::input(power)
    }
}
