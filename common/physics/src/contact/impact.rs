//! Impacts: push the particle out, then give it an impulse if it still approaches.
//!
//! The impulse keeps kinetic energy when e = 1. The push-out is another matter: it lifts the
//! particle for free, and that shows in the accounts as numerical error.

use super::touch::{Contact, Goal, find, of_particle};
use crate::solver::coupled::Coupled;
use crate::{Flow, Integrator, Method, Solver, System, Vec3};

/// A particle this near to a surface has reached it, m.
pub(crate) const TOUCHING: f64 = 1e-10;

/// The latest impact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// When it was, s.
    pub time: f64,
    /// The particle that hit hardest.
    pub particle: usize,
    /// The kinetic energy of the whole system just before, J.
    pub kinetic_before: f64,
    /// And just after, J.
    pub kinetic_after: f64,
}

impl Method {
    /// Whether a step is cut short at the moment of an impact. Lower orders would gain nothing.
    pub(crate) fn locates_impacts(&self) -> bool {
        matches!(self.solver, Solver::Multiplier | Solver::Penalty)
            && matches!(self.integrator, Integrator::Midpoint | Integrator::Rk4)
    }
}

/// Asks for Newton's law of impact, n·v after = −e n·v before, relative to the surface.
pub(crate) fn set_bounce(contact: &mut Contact, system: &System, method: &Method) {
    let (material, h) = (contact.material, method.substep());
    // Where impacts are not located, the method's own error would keep up hops of a few g h for
    // ever. So those do not bounce either, up to ten times the resting speed.
    let e = material.restitution;
    let mut slow = system.resting.speed;
    if !method.locates_impacts() && e < 1.0 {
        let fall = h * system.world.gravity.dot(&contact.normal).abs();
        let gain = if method.name() == Integrator::Euler.name() { 4.0 } else { 1.5 };
        slow = (gain * fall / (1.0 - e * e)).clamp(slow, 10.0 * slow);
    }
    let e = if contact.across.abs() > slow && material.sticky.is_none() { e } else { 0.0 };
    contact.goal = Goal {
        least: contact.normal.dot(&contact.velocity) - e * contact.across,
        stuck: contact.velocity,
        sliding: None,
        friction: material.friction,
        grip: material.sticky.map(|strength| strength * system.particles.w[contact.particle] * h),
    };
}

/// The particle that approached fastest, if any was faster than the resting speed.
pub(crate) fn hardest(contacts: &[Contact], system: &System) -> Option<usize> {
    let hits = contacts.iter().filter(|contact| contact.across < -system.resting.speed);
    hits.min_by(|a, b| a.across.total_cmp(&b.across)).map(|contact| contact.particle)
}

#[derive(Clone, Default)]
pub(crate) struct Impacts {
    contacts: Vec<Contact>,
    shift: Vec<Vec3>,
    pub latest: Option<Impact>,
}

impl Impacts {
    /// How far the deepest particle has gone into a surface since `from`, `time` ago, leaving out
    /// those that rest. The obstacles have not been moved on yet.
    pub fn depth(&mut self, system: &System, from: &[Vec3], time: f64, resting: &[Contact]) -> f64 {
        let x = &system.particles.x;
        find(system, from, x, 0.0, &mut self.contacts);
        let mut deepest: f64 = 0.0;
        for contact in &self.contacts {
            if of_particle(resting, contact.particle).iter().all(|c| c.surface != contact.surface) {
                deepest = deepest.max(time * contact.normal.dot(&contact.velocity) - contact.gap);
            }
        }
        deepest
    }

    /// Deals with every impact on the way from `from`, which took from `start` to `end` seconds.
    /// Returns `None` if there was nothing to do.
    #[inline]
    pub fn resolve(
        &mut self,
        system: &mut System,
        method: &Method,
        coupled: &mut Coupled,
        from: &[Vec3],
        [start, end]: [f64; 2],
    ) -> Option<Flow> {
        find(system, from, &system.particles.x, end - start, &mut self.contacts);
        if self.contacts.iter().all(|contact| contact.gap > TOUCHING) {
            return None;
        }
        self.push_out(system, coupled);
        Some(self.bounce(system, method, coupled, end))
    }

    /// Moves particles out to the surfaces without bending any rod. Leaving one wall of a corner
    /// may enter the other, so it looks again.
    fn push_out(&mut self, system: &mut System, coupled: &mut Coupled) {
        for _ in 0..8 {
            if self.contacts.iter().all(|contact| contact.gap > -1e-14) {
                break;
            }
            for contact in &mut self.contacts {
                contact.goal = Goal { least: -contact.gap, ..Goal::default() };
            }
            self.shift.clear();
            self.shift.resize(system.particles.len(), Vec3::zeros());
            coupled.keep_constraints(system, &mut self.shift, &mut self.contacts);
            system.particles.x.iter_mut().zip(&self.shift).for_each(|(x, shift)| *x += shift);
            let x = &system.particles.x;
            find(system, x, x, 0.0, &mut self.contacts);
        }
    }

    /// Gives the impulses, passed on through any rods. A bounce off one wall of a corner may head
    /// into the other, so it repeats until nothing approaches.
    fn bounce(
        &mut self,
        system: &mut System,
        method: &Method,
        coupled: &mut Coupled,
        time: f64,
    ) -> Flow {
        let mut work = Flow::NONE;
        self.contacts.retain(|contact| contact.gap <= 10.0 * TOUCHING);
        for round in 0..16 {
            for contact in &mut self.contacts {
                contact.set_before(system.particles.v[contact.particle]);
                set_bounce(contact, system, method);
            }
            if self.contacts.iter().all(|contact| contact.across > -1e-12) {
                break;
            }
            let kinetic_before = system.particles.kinetic_energy();
            let mut v = std::mem::take(&mut system.particles.v);
            coupled.keep_constraints(system, &mut v, &mut self.contacts);
            system.particles.v = v;
            for contact in &self.contacts {
                let (i, particles) = (contact.particle, &system.particles);
                work += contact.work(particles.mass[i] * contact.push, particles.v[i]);
            }
            let kinetic_after = system.particles.kinetic_energy();
            match (hardest(&self.contacts, system), &mut self.latest) {
                (Some(particle), latest) if round == 0 => {
                    *latest = Some(Impact { time, particle, kinetic_before, kinetic_after });
                }
                (_, Some(latest)) if latest.time == time => latest.kinetic_after = kinetic_after,
                _ => {}
            }
        }
        work
    }
}
