//! Impacts: push the particles out, then give them impulses if they still approach.
//!
//! The impulses follow Poisson's law. *Compression* stops every approach, with normal impulses N.
//! *Expansion* then gives e N back at each contact. Friction acts in both. For a lone particle that
//! is v −= (1 + e) vₙ n. Through rods it never makes energy, as asking for vₙ′ = −e vₙ can.
//!
//! The push-out is another matter: it lifts a particle for free, which is the error of `contact`.

use super::rigid::{Drift, Rigid};
use crate::contact::find::{Finder, Move};
use crate::contact::give_way::Alarms;
use crate::contact::law::Goal;
use crate::contact::row::{Contact, Impact, Surface, TOUCHING, input_at_pins, position};
use crate::plan::{Hold, Plan};
use crate::{Flow, System, Vec3};

/// How many bounces in a row one impact may take. A light ball between a wall and one that is M times
/// as heavy takes π √M.
const RATTLING: usize = 20_000;

/// The restitution e of this impact. A slow one has none, so that bounces come to an end.
pub(crate) fn restitution(contact: &Contact, system: &System, plan: &Plan) -> f64 {
    // Where impacts are not located, the method's own error would keep up hops of a few g h for
    // ever. So those do not bounce either, up to ten times the resting speed.
    let (e, mut slow) = (contact.material.restitution, system.resting.speed);
    if !plan.locates_impacts && e < 1.0 {
        let (g, is_rope) = (system.world.gravity, matches!(contact.surface, Surface::OneSided(_)));
        let fall = plan.h * if is_rope { g.norm() } else { g.dot(&contact.normal).abs() };
        slow = (plan.false_hops * fall / (1.0 - e * e)).clamp(slow, 10.0 * slow);
    }
    if contact.across.abs() > slow && contact.material.sticky.is_none() { e } else { 0.0 }
}

/// The goal of velocities that do not approach the surface, nor slide along it.
pub(crate) fn stop(contact: &Contact, plan: &Plan) -> Goal {
    let least = contact.normal.dot(&contact.velocity);
    Goal {
        least,
        driven: least.max(0.0),
        stuck: contact.velocity,
        friction: contact.material.friction,
        grip: contact.material.sticky.map(|strength| strength * plan.h),
        ..Goal::default()
    }
}

/// The particle that approached fastest, if any was faster than the resting speed.
pub(crate) fn hardest(contacts: &[Contact], system: &System) -> Option<usize> {
    let hits = contacts.iter().filter(|contact| contact.across < -system.resting.speed);
    hits.min_by(|a, b| a.across.total_cmp(&b.across)).map(Contact::particle)
}

/// Whether its two sides are still closing.
pub(crate) fn approaches(contact: &Contact) -> bool {
    contact.across < -1e-12
}

/// An overlap of less than this is rounding, m.
const ROUNDING: f64 = 1e-14;

/// Whether its two sides overlap.
pub(crate) fn is_inside(contact: &Contact) -> bool {
    contact.gap <= -ROUNDING
}

#[derive(Clone, Default)]
pub(crate) struct Impacts {
    pub finder: Finder,
    pub rigid: Rigid,
    pub contacts: Vec<Contact>,
    pub latest: Option<Impact>,
    pub alarms: Alarms,
    drift: Drift,
    /// The contacts that the push-out acted on, and those that it had to leave overlapping.
    struck: Vec<Contact>,
    squeezed: Vec<Contact>,
    /// The velocities and each contact's impulse after compression, and each island's loss.
    compressed: Vec<Vec3>,
    compression: Vec<Vec3>,
    lost: Vec<f64>,
}

impl Impacts {
    /// Lists what was touched on the way from `from`, which took `time`. Returns whether anything was.
    pub fn find(&mut self, system: &System, plan: &Plan, from: &[Vec3], time: f64) -> bool {
        self.finder.find(system, Move::since(from, time, system), &mut self.contacts);
        if plan.hold == Hold::Passes {
            // Between its particles, a cloth is left to the passes, as its links are.
            self.contacts.retain(|contact| contact.is_single() || contact.joined);
        }
        self.contacts
            .iter()
            .any(|contact| contact.gap <= TOUCHING || contact.material.sticky.is_some())
    }

    /// Each contact that is not among the `resting`, with its gap after a step from `from` that took
    /// `time`. The obstacles have not been moved on yet.
    pub fn arrivals(
        &mut self,
        system: &System,
        (from, time): (&[Vec3], f64),
        resting: &[Contact],
    ) -> &[Contact] {
        let path = Move { end: system.time + time, ..Move::since(from, 0.0, system) };
        self.finder.find(system, path, &mut self.contacts);
        self.contacts.retain_mut(|contact| {
            if let Surface::Obstacle(..) = contact.surface {
                contact.gap -= time * contact.normal.dot(&contact.velocity);
            }
            contact.set_before(&system.particles.v);
            position(resting, contact).or(position(&self.squeezed, contact)).is_none()
        });
        &self.contacts
    }

    /// Whether anything overlaps. This is quick, because it lists nothing that only rests.
    pub fn any_inside(&mut self, system: &System) -> bool {
        self.finder.find_within(-ROUNDING, system, Move::none(system), &mut self.contacts);
        self.contacts.iter().any(is_inside)
    }

    /// Puts whatever overlaps back on the side that it was on at `from`, and leaves the velocities.
    pub fn lift_out(&mut self, system: &mut System, plan: &Plan, from: Option<&[Vec3]>) {
        let mut start = std::mem::take(&mut self.compressed);
        from.unwrap_or(&system.particles.x).clone_into(&mut start);
        if self.find(system, plan, &start, 0.0) {
            self.push_out(system, plan, &start, 0.0);
        }
        self.compressed = start;
    }

    /// Has `steer` change the obstacles' velocities. What is stuck to one is jerked along, if the glue
    /// can bear that. Returns the work.
    pub fn carry_along(
        &mut self,
        system: &mut System,
        plan: &Plan,
        steer: impl FnOnce(&mut System),
    ) -> Flow {
        self.contacts.clear();
        if plan.hold != Hold::Passes
            && system.obstacles.iter().any(|solid| solid.material.sticky.is_some())
        {
            self.finder.find(system, Move::none(system), &mut self.contacts);
        }
        steer(system);
        self.contacts.retain_mut(|contact| {
            let Surface::Obstacle(k, _) = contact.surface else { return false };
            contact.set_before(&system.particles.v);
            let is_stuck =
                contact.material.sticky.is_some() && contact.across.abs() <= system.resting.speed;
            contact.velocity = system.obstacles[k as usize].velocity;
            contact.set_before(&system.particles.v);
            contact.goal = stop(contact, plan);
            is_stuck
        });
        if self.contacts.iter().all(|contact| contact.velocity == Vec3::zeros()) {
            return Flow::NONE;
        }
        self.rigid.jacobian.update(system, &system.particles.x);
        let work = self.give_impulses(system);
        self.contacts.iter().fold(work, |work, c| work + c.work(c.push, &system.particles.v))
    }

    /// Moves what `find` found out to the surfaces, without bending any rod. Leaving one wall of a
    /// corner may enter the other, so it looks again, with the same `from` and `time`.
    pub fn push_out(&mut self, system: &mut System, plan: &Plan, from: &[Vec3], time: f64) {
        self.struck.clear();
        self.squeezed.clear();
        for round in 0..8 {
            let is_done = |c: &Contact| !is_inside(c) || position(&self.squeezed, c).is_some();
            // A long move bends the rods a little, which the next round mends.
            let is_bent = round > 0
                && self.rigid.jacobian.rows() > 0
                && self.rigid.moved.iter().any(|moved| moved.amax() > 1e-6);
            if self.contacts.iter().all(is_done) && !is_bent {
                break;
            }
            if round == 0 {
                self.rigid.note(system, &mut self.drift);
            }
            for contact in &mut self.contacts {
                let moved = contact.shares.of(&system.particles.x) - contact.shares.of(from);
                let driven = (-contact.gap + contact.normal.dot(&moved).min(0.0)).max(0.0);
                contact.goal = Goal { least: -contact.gap, driven, ..Goal::default() };
            }
            self.rigid.solver.slack = system.resting.speed * plan.h;
            self.alarms.unsolved |=
                !self.rigid.shift(system, (&self.drift, 1.0), &mut self.contacts);
            self.alarms.note_squeeze(&self.contacts, system);
            self.squeezed.clear();
            self.squeezed.extend(self.contacts.iter().filter(|contact| contact.gave_way));
            self.struck
                .extend(self.contacts.iter().filter(|contact| contact.push != Vec3::zeros()));
            self.find(system, plan, from, time);
        }
        // From a curved surface the push overshoots. That contact must still get its impulse.
        for struck in &self.struck {
            match self.contacts.binary_search_by_key(&struck.key(), Contact::key) {
                Ok(k) => self.contacts[k].gap = self.contacts[k].gap.min(0.0),
                Err(k) => self.contacts.insert(k, *struck),
            }
        }
    }

    /// Gives the impulses, at the time `now`.
    ///
    /// Contacts that touch at once act at once, with two exceptions, which wait until the others
    /// have bounced: one that is already leaving, and two balls that only lie against each other.
    /// That is how a blow travels down Newton's cradle.
    pub fn bounce(&mut self, system: &mut System, plan: &Plan, now: f64) -> Flow {
        let (resting, mut work) = (system.resting, Flow::NONE);
        self.contacts.retain_mut(|contact| {
            contact.set_before(&system.particles.v);
            let is_held =
                contact.material.sticky.is_some() && contact.across.abs() <= resting.speed;
            let slack = if contact.joined { resting.slack() } else { 10.0 * TOUCHING };
            contact.gap <= if is_held { resting.distance } else { slack }
        });
        (self.rigid.solver.slack, self.rigid.solver.may_end_drift) = (resting.speed, true);
        let pairs = self.contacts.iter().filter(|contact| contact.surface == Surface::Ball).count();
        let (rounds, mut record) = (16 + 8 * pairs + RATTLING / self.contacts.len().max(1), None);
        for round in 1..=rounds {
            self.contacts.iter_mut().for_each(|contact| contact.set_before(&system.particles.v));
            if !self.contacts.iter().any(|c| {
                approaches(c) || c.skids_on_glue(resting.speed) || c.creeps_on_glue(resting.speed)
            }) {
                break;
            }
            if round == 1 {
                self.rigid.jacobian.update(system, &system.particles.x);
                record =
                    hardest(&self.contacts, system).zip(Some(system.particles.kinetic_energy()));
            }
            let bounces = |c: &Contact| approaches(c) && restitution(c, system, plan) > 0.0;
            let any_bounces = self.contacts.iter().any(bounces);
            let may_wait = any_bounces && round < rounds;
            self.alarms.unsolved |= any_bounces && !may_wait;
            for contact in &mut self.contacts {
                let is_idle = match contact.surface {
                    Surface::Ball => !approaches(contact),
                    _ => contact.across > resting.speed,
                };
                let ignored = may_wait && is_idle && contact.material.restitution > 0.0;
                contact.goal = Goal { ignored, ..stop(contact, plan) };
            }
            work += self.compress_and_expand(system, plan);
            if self.contacts.iter().all(|contact| !contact.goal.ignored) {
                break;
            }
        }
        if let Some((particle, kinetic_before)) = record {
            let kinetic_after = system.particles.kinetic_energy();
            self.latest = Some(Impact { time: now, particle, kinetic_before, kinetic_after });
        }
        work
    }

    /// Poisson's law. Returns its work.
    fn compress_and_expand(&mut self, system: &mut System, plan: &Plan) -> Flow {
        let mut work = self.give_impulses(system);
        self.compression.clear();
        self.compression.extend(self.contacts.iter().map(|contact| contact.push));
        for contact in &mut self.contacts {
            let e = restitution(contact, system, plan) * f64::from(approaches(contact));
            contact.goal.rebound = e * contact.normal.dot(&contact.push).max(0.0);
        }
        if self.contacts.iter().any(|contact| contact.goal.rebound > 0.0) {
            self.compressed.clone_from(&system.particles.v);
            let mut expansion = self.give_impulses(system);
            if self.equalise_gainers(system, plan) {
                system.particles.v.clone_from(&self.compressed);
                expansion = self.give_impulses(system);
            }
            work += expansion;
            self.contacts.iter_mut().zip(&self.compression).for_each(|(c, first)| c.push += first);
        }
        self.contacts.iter().for_each(|c| work += c.work(c.push, &system.particles.v));
        work
    }

    /// With friction and unequal restitutions, even Poisson's law can make energy. Where it has, all
    /// the contacts of that island take the least e among them, with which it cannot.
    fn equalise_gainers(&mut self, system: &System, plan: &Plan) -> bool {
        self.lost.clear();
        self.lost.resize(self.contacts.len(), 0.0);
        for (contact, first) in self.contacts.iter().zip(&self.compression) {
            let rounding = 1e-9 * (first.dot(&contact.normal) * contact.across).abs();
            let lost = contact.work(contact.push + first, &system.particles.v).lost;
            self.lost[contact.island] += lost + rounding;
        }
        let gainers = || (0..self.lost.len()).filter(|&island| self.lost[island] < -1e-14);
        for island in gainers() {
            let pressed = self.compression.iter().zip(&self.contacts);
            let pressed =
                pressed.filter(|(first, c)| c.island == island && c.normal.dot(first) > 0.0);
            let e = pressed.map(|(_, c)| restitution(c, system, plan) * f64::from(approaches(c)));
            let e = e.fold(1.0, f64::min);
            for (contact, first) in self.contacts.iter_mut().zip(&self.compression) {
                if contact.island == island {
                    contact.goal.rebound = e * contact.normal.dot(first).max(0.0);
                }
            }
        }
        gainers().next().is_some()
    }

    /// Meets the contacts' goals. Returns the work of moving pins and wires against them.
    fn give_impulses(&mut self, system: &mut System) -> Flow {
        let (Rigid { jacobian, solver, .. }, particles) = (&mut self.rigid, &mut system.particles);
        self.alarms.unsolved |=
            !solver.solve(jacobian, &mut self.contacts, &particles.w, &mut particles.v);
        self.alarms.note_squeeze(&self.contacts, system);
        let v = &system.particles.v;
        Flow::input(jacobian.input(system, &solver.lambda, v))
            + input_at_pins(&self.contacts, system, v)
    }
}
