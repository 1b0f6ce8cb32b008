//! Resting contact: a constraint force that keeps what is slow from sinking into a surface.

use super::find::{Finder, Move, follow};
use super::law::{Goal, tangential};
use super::row::{Contact, Surface, position};
use crate::{Flow, State, System, Vec3};

/// The contacts that rest during one whole step.
#[derive(Clone, Default)]
pub(crate) struct AtRest {
    pub contacts: Vec<Contact>,
    before: Vec<Contact>,
}

impl AtRest {
    /// Lists those for a step `h` from now. Each keeps its force, as the next solve's first guess.
    #[inline]
    pub fn find(&mut self, finder: &mut Finder, system: &System, h: f64) {
        std::mem::swap(&mut self.contacts, &mut self.before);
        finder.find(system, Move::none(system), &mut self.contacts);
        self.contacts.retain_mut(|contact| {
            contact.set_before(&system.particles.v);
            if let Some(k) = contact.joined.then(|| position(&self.before, contact)).flatten() {
                contact.push = self.before[k].push;
            }
            // Slowed to a halt over a long step, a slow hop would end in mid-air. Let that one fly.
            let stays = contact.gap + contact.across * h / 2.0 <= system.resting.distance;
            let is_sticky = contact.material.sticky.is_some();
            let speed = system.resting.speed;
            contact.across.abs() <= speed && (stays || is_sticky) && !contact.creeps_on_glue(speed)
        });
    }
}

/// Says what a surface asks of the accelerations, which are of size `a` without it. It asks that what
/// little speed there is across the surface be gone after the step `h`, and friction asks the same
/// of the speed along it.
pub(crate) fn set_goal(system: &System, state: State, a: f64, h: f64, contact: &mut Contact) {
    let falls_away = follow_surface(system, state, contact);
    let Contact { normal, across, along, material, .. } = *contact;
    let v = contact.shares.of(state.v) - contact.velocity;
    let most_change = 2.0 * h * (1.0 + material.friction) * a;
    let sliding = tangential(v, normal).try_normalize(system.resting.speed);
    // What is slow across the surface may be fast along its rod, as a pendulum that only just
    // clears the floor is. So that is left the gap to close.
    let spare = if contact.joined && material.sticky.is_none() {
        (contact.gap - system.resting.slack()).max(0.0)
    } else {
        0.0
    };
    contact.goal = Goal {
        least: -(across + spare / h) / h - falls_away,
        driven: normal.dot(&contact.velocity).max(0.0) / h,
        stuck: -along / h,
        sliding: sliding.filter(|_| along.norm() > most_change),
        friction: material.friction,
        grip: material.sticky.filter(|_| !contact.skids_on_glue(system.resting.speed)),
        ..Goal::default()
    };
}

/// Brings the contact's normal and shares to `state`. Returns how fast the surface curves away
/// beneath it, in m/s². That is v²/R on a sphere, and is to a contact what J̇v is to a rod.
fn follow_surface(system: &System, state: State, contact: &mut Contact) -> f64 {
    match contact.surface {
        Surface::Stop(k, end) if system.beads[k as usize].wire().moves() => {
            let acceleration;
            [contact.normal, contact.velocity, acceleration] =
                system.beads[k as usize].stop_motion(end as usize, state.time);
            return -contact.normal.dot(&acceleration);
        }
        Surface::OneSided(k) => {
            let one = &system.one_sided[k as usize];
            let Some(now) = one.contact(k, state.x, state.time, f64::INFINITY) else { return 0.0 };
            (contact.shares, contact.normal, contact.velocity) =
                (now.shares, now.normal, now.velocity);
            return one.falls_away(state);
        }
        _ => {}
    }
    let particles = [0, 1, 2].map(|k| contact.shares.particles[k] as usize);
    let (x, v) = (particles.map(|i| state.x[i]), particles.map(|i| state.v[i] - contact.velocity));
    let Some((shares, normal)) = follow(system, contact, x) else { return 0.0 };
    (contact.shares, contact.normal) = (shares, normal);
    let speed = v.iter().map(Vec3::norm).fold(0.0, f64::max);
    if speed < 1e-100 {
        return 0.0;
    }
    let moment = 1e-8 / speed;
    follow(system, contact, [0, 1, 2].map(|k| x[k] + moment * v[k])).map_or(
        0.0,
        |(later, turned)| {
            let change = |k: usize| later.weights[k] * turned - shares.weights[k] * normal;
            (0..3).map(|k| change(k).dot(&v[k])).sum::<f64>() / moment
        },
    )
}

/// The power of the contact forces: friction and the stopping of a slow approach take it, and a
/// moving surface gives it.
pub(crate) fn power(state: State, contacts: &[Contact]) -> Flow {
    let mut power = Flow::NONE;
    for contact in contacts {
        let (n, v) = (contact.normal, contact.shares.of(state.v) - contact.velocity);
        let stopping = if contact.across < 0.0 { n.dot(&v).min(0.0) } else { 0.0 };
        power.lost -= contact.push.dot(&(tangential(v, n) + stopping * n));
        power.input += contact.push.dot(&contact.velocity);
    }
    power
}
