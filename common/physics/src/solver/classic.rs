//! The classic bead lab in one loop: beads on a wire, gravity, drag and explicit Euler.
//!
//! It gives the numbers that the general multiplier solver would. With nothing to couple the beads,
//! it is shorter and faster.

use super::multiplier::Dynamics;
use crate::{Feedback, Flow, Integrator, Method, System};

#[inline]
pub(super) fn step(system: &mut System, feedback: Feedback, dt: f64) -> Flow {
    let System { particles, beads, world, .. } = system;
    let mut power = 0.0;
    for bead in beads {
        let i = bead.particle();
        let (mut x, mut v, m) = (particles.x[i], particles.v[i], particles.mass[i]);

        // 1. The applied force, and the wire's answer to it.
        let (f, lost) = world.force_on(m, v);
        let a = (f + bead.force(x, v, f, m, feedback)) * particles.w[i];
        power += lost;

        // 2. Explicit Euler.
        x += dt * v;
        v += dt * a;

        // 3. On to the next segment, if the bead has passed a joint.
        bead.follow(&mut x, &mut v);
        (particles.x[i], particles.v[i]) = (x, v);
    }
    Flow::lost(power * dt)
}

/// Whether every particle is a free bead that only the world acts on during the next `dt`.
#[inline]
pub(super) fn suits(dynamics: &Dynamics, system: &System, method: &Method, dt: f64) -> bool {
    let System { particles, beads, .. } = system;
    method.integrator == Integrator::Euler
        && dynamics.only_beads
        && beads.len() == particles.len()
        && system.springs.is_empty()
        && system.forces.is_empty()
        && system.obstacles.is_empty()
        && system.cloth.is_none()
        && system.mouse.grab.is_none()
        && beads.iter().all(|bead| {
            let i = bead.particle();
            let reach = || system.resting.distance + 4.0 * dt * particles.v[i].amax();
            !particles.is_pinned(i)
                && (bead.wire().is_closed() || bead.is_clear_of_stops(particles.x[i], reach()))
        })
}
