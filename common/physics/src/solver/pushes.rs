//! Contact in the passes of projection and XPBD, where each contact is one more row to be met.
//!
//! In each pass a contact takes back its last push and makes a new one, with friction that may undo
//! μ times as much sliding as there is pushing. So the passes converge on the law of contact just as
//! they do on the links. An impact that rods or balls must pass on is left to `impacts`, and so is a
//! moving obstacle that they may be unable to make way for.

use super::impacts::{hardest, restitution, stop};
use crate::contact::find::{Finder, Move};
use crate::contact::give_way::Alarms;
use crate::contact::law::Goal;
use crate::contact::row::{Contact, Impact, Surface, TOUCHING, corners, input_at_pins, position};
use crate::contact::solve::Solver;
use crate::linear::Jacobian;
use crate::plan::Plan;
use crate::{Books, Flow, Particles, System, Vec3};

/// The positions and velocities at the start of the substep.
pub(crate) type Start<'a> = (&'a [Vec3], &'a [Vec3]);

/// A lab's law for all the contacts of one particle. It sets their pushes and moves the particle,
/// or else returns false and leaves them to the engine.
pub(crate) type OwnLaw<'a> = &'a mut dyn FnMut(&mut [Contact], &mut Particles) -> bool;

#[derive(Clone, Default)]
pub(crate) struct Pushes {
    /// Their `push` is first a mass times a move, and after `bounce` the whole impulse.
    pub contacts: Vec<Contact>,
    /// Whether any contact was left to `impacts`.
    pub has_impact: bool,
    pub latest: Option<Impact>,
    pub alarms: Alarms,
    earlier: Vec<Contact>,
    found: Vec<Contact>,
    /// The impulse that each contact's move amounted to.
    by_position: Vec<Vec3>,
    solver: Solver,
}

impl Pushes {
    /// Call this before the first pass.
    pub fn start(&mut self) {
        self.contacts.clear();
    }

    /// One pass over the contacts.
    pub fn pass(
        &mut self,
        finder: &mut Finder,
        (system, plan): (&mut System, &Plan),
        start: Start,
        own_law: OwnLaw,
    ) {
        let Particles { x, w, .. } = &mut system.particles;
        self.contacts.iter().for_each(|contact| contact.shares.apply(-contact.push, w, x));
        std::mem::swap(&mut self.contacts, &mut self.earlier);
        self.contacts.clear();
        self.has_impact = false;
        self.look(finder, system, plan, start);
        // Contacts that share a particle go on from the pushes that they had.
        let Particles { x, w, .. } = &mut system.particles;
        for contact in self.contacts.iter_mut().take_while(|contact| !contact.is_single()) {
            contact.push =
                position(&self.earlier, contact).map_or(contact.push, |k| self.earlier[k].push);
            contact.shares.apply(contact.push, w, x);
        }
        // Leaving one wall of a corner may enter the other, so it looks again.
        for _ in 0..4 {
            for corner in corners(&mut self.contacts) {
                let Particles { x, w, .. } = &mut system.particles;
                corner.iter_mut().for_each(|contact| contact.take_back(w, x));
                if !(corner[0].is_single() && own_law(corner, &mut system.particles)) {
                    let Particles { x, w, .. } = &mut system.particles;
                    self.alarms.unsolved |= !meet(&mut self.solver, corner, w, x);
                }
            }
            let near = system.resting.distance / 2.0;
            let went_far = |c: &Contact| c.push.norm() > near * c.shares.mass(&system.particles.w);
            let is_alone = system.obstacles.len() + system.beads.len() + system.one_sided.len() < 2
                && self.contacts.first().is_none_or(Contact::is_single);
            if is_alone
                || !self.contacts.iter().any(went_far)
                || !self.look(finder, system, plan, start)
            {
                break;
            }
        }
        self.alarms.note_squeeze(&self.contacts, system);
    }

    /// Adds the contacts that are not known yet, and returns whether there were any.
    fn look(&mut self, finder: &mut Finder, system: &System, plan: &Plan, start: Start) -> bool {
        let (x, h, known) = (&system.particles.x, plan.h, self.contacts.len());
        finder.find(system, Move::since(start.0, h, system), &mut self.found);
        for contact in &mut self.found {
            let is_needless = known > 0 && contact.gap >= -TOUCHING;
            if is_needless || position(&self.contacts[..known], contact).is_some() {
                continue;
            }
            contact.set_before(start.1);
            let (n, was, slow) = (contact.normal, contact.shares.of(start.0), system.resting.speed);
            let surface = n.dot(&contact.shares.of(x)) - contact.gap;
            let overlap = old_overlap(system, contact, was, surface, h);
            let is_driven =
                contact.velocity != Vec3::zeros() || overlap > 0.0 && contact.is_single();
            if contact.joined && (contact.across < -slow || is_driven) {
                self.has_impact |= contact.gap <= TOUCHING || contact.material.sticky.is_some();
                continue;
            }
            let skids = contact.joined && contact.skids_on_glue(slow);
            let earlier = || position(&self.earlier, contact).map(|k| self.earlier[k].goal.grip);
            let has_let_go = || contact.joined && earlier() == Some(None);
            let strength = contact.material.sticky.filter(|_| !(skids || has_let_go()));
            let least = surface - overlap;
            self.has_impact |= skids;
            contact.goal = Goal {
                least,
                driven: (least - n.dot(&was)).max(0.0),
                stuck: was + h * contact.velocity,
                friction: contact.material.friction,
                grip: strength.map(|strength| strength * h * h),
                ..Goal::default()
            };
            self.contacts.push(*contact);
        }
        if known > 0 {
            self.contacts.sort_unstable_by_key(Contact::key);
        }
        self.contacts.len() > known
    }

    /// Once the velocities follow from the positions: makes what was pushed bounce, going by its
    /// velocity before the substep, and books the work of the contacts.
    pub fn bounce(&mut self, system: &mut System, plan: &Plan, time: f64) -> Books {
        self.contacts.retain(|contact| contact.push != Vec3::zeros() || contact.gap <= TOUCHING);
        self.contacts.iter_mut().for_each(|contact| contact.gap = contact.gap.max(0.0));
        let mut work =
            Books::contact(self.contacts.iter().map(|contact| lift(contact, system)).sum());
        for corner in corners(&mut self.contacts) {
            self.by_position.clear();
            self.by_position.extend(corner.iter().map(|contact| contact.push / plan.h));
            // In a corner the bounces may together make energy. Then there are none.
            for share in [1.0, 0.0] {
                let mut bounces = false;
                for (contact, impulse) in corner.iter_mut().zip(&self.by_position) {
                    let back = -share * restitution(contact, system, plan) * contact.across;
                    let (goal, pulled) =
                        (stop(contact, plan), contact.normal.dot(impulse).min(0.0));
                    let holds = !contact.joined || contact.goal.grip.is_some();
                    let grip = goal.grip.filter(|_| holds).map(|grip| grip + pulled);
                    let (least, driven) = (goal.least + back, (goal.least + back).max(0.0));
                    (contact.goal, bounces) =
                        (Goal { least, driven, grip, ..goal }, bounces || back > 0.0);
                }
                let Particles { v, w, .. } = &mut system.particles;
                self.alarms.unsolved |= !meet(&mut self.solver, corner, w, v);
                let mut own = Flow::NONE;
                for (contact, impulse) in corner.iter().zip(&self.by_position) {
                    own += contact.work(contact.push + impulse, v);
                }
                let size: f64 = corner.iter().map(|c| c.push.norm() * c.across.abs()).sum();
                if !(bounces && corner.len() > 1 && own.lost < -1e-9 * size) {
                    // A contact gives no energy. Whatever it seems to give is the method's error.
                    work += Flow { lost: own.lost.max(0.0), ..own };
                    work.contact -= own.lost.min(0.0);
                    break;
                }
                corner.iter_mut().for_each(|contact| contact.take_back(w, v));
            }
            corner.iter_mut().zip(&self.by_position).for_each(|(c, impulse)| c.push += impulse);
        }
        self.alarms.note_squeeze(&self.contacts, system);
        work += input_at_pins(&self.contacts, system, &system.particles.v);
        if let Some(particle) = hardest(&self.contacts, system) {
            let kinetic_after = system.particles.kinetic_energy();
            let kinetic_before = kinetic_after + work.lost - work.input;
            self.latest = Some(Impact { time, particle, kinetic_before, kinetic_after });
        }
        work
    }
}

/// The work against gravity of lifting out what has hit a surface, −m g·Δx. The push on a particle
/// that rests there only stands for the force that holds it up.
fn lift(contact: &Contact, system: &System) -> f64 {
    let free = contact.shares.spread(contact.push).filter(|&(i, _)| !system.particles.is_pinned(i));
    let raised: f64 = free.map(|(_, push)| -system.world.gravity.dot(&push)).sum();
    if contact.across < -system.resting.speed { raised } else { 0.0 }
}

/// Meets the goals of one corner, or of one contact between particles. Returns whether it could.
fn meet(solver: &mut Solver, corner: &mut [Contact], w: &[f64], y: &mut [Vec3]) -> bool {
    if let [only] = corner {
        only.obey(w, y);
        return true;
    }
    solver.solve(&Jacobian::default(), corner, w, y)
}

/// How much of an overlap may stay for now, if it was there when the contact's point was at `was`.
/// A move becomes a velocity, so ending a squeeze all at once would be an explosion.
fn old_overlap(system: &System, contact: &Contact, was: Vec3, surface: f64, h: f64) -> f64 {
    let speed = system.resting.speed;
    let (overlap, parting) = match contact.surface {
        _ if contact.gap > -speed * h => return 0.0,
        Surface::Obstacle(k, _) if contact.is_single() => {
            let distance = system.obstacles[k as usize].distance(was + h * contact.velocity).0;
            (system.particles.radius[contact.particle()] - distance, speed)
        }
        // Here the passes themselves leave overlaps, and a heap must rise faster than it sinks.
        _ => (surface - contact.normal.dot(&(was + h * contact.velocity)), 20.0 * speed),
    };
    (overlap - parting * h).max(0.0)
}
