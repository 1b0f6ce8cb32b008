//! Contact for the solvers that work on positions: projection and XPBD.

use super::Impact;
use super::impact::{hardest, set_bounce};
use super::reaction::react;
use super::touch::{Contact, Goal, corners, find};
use crate::{Flow, Method, System, Vec3};

#[derive(Clone, Default)]
pub(crate) struct Pushes {
    /// Their `push` is a displacement after `rub`, and the whole change of velocity after `bounce`.
    pub contacts: Vec<Contact>,
    found: Vec<Contact>,
    /// How far the passes of this substep have pushed particles out.
    so_far: Vec<(usize, Vec3)>,
    pub latest: Option<Impact>,
}

impl Pushes {
    /// Between passes: puts particles back on the surfaces, so that the links feel the floor.
    pub fn push_out(&mut self, system: &mut System, start: &[Vec3], h: f64) {
        find(system, start, &system.particles.x, h, &mut self.found);
        to_surfaces(&mut self.found, |i, shift| {
            system.particles.x[i] += shift;
            self.so_far.push((i, shift));
        });
    }

    /// Puts particles that are inside an obstacle on its surface, and leaves their velocities.
    pub fn lift_out(&mut self, system: &mut System) {
        for _ in 0..4 {
            let x = &system.particles.x;
            find(system, x, x, 0.0, &mut self.found);
            if self.found.iter().all(|contact| contact.gap > -1e-14) {
                break;
            }
            to_surfaces(&mut self.found, |i, shift| system.particles.x[i] += shift);
        }
    }

    /// After the last pass: takes back the pushes so far and makes them again all at once, now
    /// with friction, which may undo μ times as much sliding as there is pushing.
    pub fn rub(&mut self, system: &mut System, start: &[Vec3], h: f64) {
        for (i, shift) in self.so_far.drain(..) {
            system.particles.x[i] -= shift;
        }
        find(system, start, &system.particles.x, h, &mut self.contacts);
        for corner in corners(&mut self.contacts) {
            let i = corner[0].particle;
            let mut moved = system.particles.x[i] - start[i];
            for contact in corner.iter_mut() {
                let grip = |strength| strength * system.particles.w[i] * h * h;
                contact.goal = Goal {
                    least: contact.normal.dot(&moved) - contact.gap,
                    stuck: h * contact.velocity,
                    sliding: None,
                    friction: contact.material.friction,
                    grip: contact.material.sticky.map(grip),
                };
            }
            react(corner, &mut moved);
            system.particles.x[i] = start[i] + moved;
        }
        self.contacts.retain(|contact| contact.push != Vec3::zeros());
    }

    /// Once the velocities follow from the positions: makes the particles that were pushed bounce,
    /// going by the velocities `before` the substep, and books the work of the contacts.
    pub fn bounce(
        &mut self,
        system: &mut System,
        method: &Method,
        before: &[Vec3],
        time: f64,
    ) -> Flow {
        let mut work = Flow::NONE;
        for corner in corners(&mut self.contacts) {
            let i = corner[0].particle;
            let mut by_position = [Vec3::zeros(); 8];
            for (contact, change) in corner.iter_mut().zip(&mut by_position) {
                *change = contact.push / method.substep();
                contact.set_before(before[i]);
                set_bounce(contact, system, method);
            }
            let v = &mut system.particles.v[i];
            react(corner, v);
            for (contact, change) in corner.iter_mut().zip(by_position) {
                contact.push += change;
                work += contact.work(system.particles.mass[i] * contact.push, *v);
            }
        }
        if let Some(particle) = hardest(&self.contacts, system) {
            let kinetic_after = system.particles.kinetic_energy();
            let kinetic_before = kinetic_after + work.lost - work.input;
            self.latest = Some(Impact { time, particle, kinetic_before, kinetic_after });
        }
        work
    }
}

/// Tells `shift` the least move that takes each particle out to its surfaces.
fn to_surfaces(contacts: &mut [Contact], mut shift: impl FnMut(usize, Vec3)) {
    for corner in corners(contacts).filter(|corner| corner.iter().any(|c| c.gap < 0.0)) {
        corner.iter_mut().for_each(|c| c.goal = Goal { least: -c.gap, ..Goal::default() });
        let mut least_move = Vec3::zeros();
        react(corner, &mut least_move);
        shift(corner[0].particle, least_move);
    }
}
