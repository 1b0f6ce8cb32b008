//! What gives way when the contacts and the constraints cannot all be met, and how that is reported.

use super::law::{Goal, tangential};
use super::row::Contact;
use super::solve::Solver;
use crate::linear::Jacobian;
use crate::{System, Vec3};
use std::mem::take;

/// The bounds on a push, as multiples of what it would take to give the whole island the change that
/// is asked for. Between surfaces at an angle θ it grows as 1/θ², and the speed that it gives as 1/θ.
///
/// So a closing obstacle can squirt a particle out at up to about ten times its own speed.
const SQUEEZE: f64 = 100.0;
/// And a surface gives way to a rod that is within about 0.01 rad of its normal.
const GRAZE: f64 = 1e4;

/// What has gone wrong with contact since anyone last asked.
#[derive(Clone, Copy, Default)]
pub(crate) struct Alarms {
    /// Whether some solve did not converge.
    pub unsolved: bool,
    /// A particle that had no place to go.
    pub squeezed: Option<usize>,
}

impl Alarms {
    /// Looks at `contacts` after a solve for a particle that was left inside something, or that
    /// could not make way for a moving obstacle.
    pub fn note_squeeze(&mut self, contacts: &[Contact], system: &System) {
        let is_squeezed = |c: &&Contact| {
            c.gave_way && (c.gap < -system.resting.distance || c.velocity != Vec3::zeros())
        };
        let free =
            |c: &Contact| c.shares.each().map(|s| s.0).find(|&i| !system.particles.is_pinned(i));
        self.squeezed = self.squeezed.or_else(|| free(contacts.iter().find(is_squeezed)?));
    }
}

impl Solver {
    pub(super) fn set_bounds(&mut self, contacts: &[Contact]) {
        let Self { island, newton, .. } = self;
        // A lone particle can always stay where it is, however narrow its wedge.
        let is_lone = island.rows.is_empty() && island.particles.len() == 1;
        for (own, &k) in newton.contacts.iter_mut().zip(&island.contacts) {
            let goal = &contacts[k].goal;
            if goal.driven > 0.0 {
                own.bound = SQUEEZE;
            } else if !is_lone || goal.grip.is_some() {
                own.bound = GRAZE;
            }
        }
    }

    /// Sticky surfaces let go where they are pulled too hard. Returns whether any did.
    pub(super) fn unstick(&self, contacts: &mut [Contact]) -> bool {
        let mut any = false;
        for (own, &k) in self.newton.contacts.iter().zip(&self.island.contacts) {
            let pull = -contacts[k].normal.dot(&own.push);
            any |= contacts[k].goal.grip.take_if(|grip| pull > *grip).is_some();
        }
        any
    }

    /// Glue that would need an unbounded force lets go. Returns whether any did.
    pub(super) fn tear_off(&self, contacts: &mut [Contact]) -> bool {
        let members = self.newton.contacts.iter().zip(&self.island.contacts);
        let overloaded = members.filter(|(own, _)| own.is_overloaded);
        overloaded.filter_map(|(_, &k)| contacts[k].goal.grip.take()).count() > 0
    }

    /// A squeeze: the surfaces stop closing in or dragging along, and only block. Returns whether
    /// any was doing so.
    pub(super) fn stop_driving(&self, contacts: &mut [Contact]) -> bool {
        let drags = |c: &Contact| {
            c.velocity != Vec3::zeros() && (c.goal.friction > 0.0 || c.goal.grip.is_some())
        };
        let drives = |c: &Contact| c.goal.driven > 0.0 || drags(c);
        let mut members = self.newton.contacts.iter().zip(&self.island.contacts);
        if !members.any(|(own, &k)| own.push != Vec3::zeros() && drives(&contacts[k])) {
            return false;
        }
        for &k in &self.island.contacts {
            let contact = &mut contacts[k];
            contact.gave_way |= drives(contact);
            contact.goal.least -= take(&mut contact.goal.driven);
            if drags(contact) {
                (contact.goal.friction, contact.goal.grip) = (0.0, None);
            }
        }
        true
    }

    /// A rod that has drifted may ask for a move that glue, or a jam, forbids. Then all settle for
    /// what they have reached between them.
    pub(super) fn compromise(&mut self, contacts: &mut [Contact], y: &[Vec3]) {
        let Self { island, newton, change, .. } = self;
        for (own, &k) in newton.contacts.iter().zip(&island.contacts) {
            let Contact { goal, normal, shares, .. } = &mut contacts[k];
            let (reached, pressing) =
                (shares.of(y) + own.times(&newton.delta), normal.dot(&own.push));
            let is_glued = goal.grip.is_some();
            if is_glued || pressing > 0.0 {
                goal.least = normal.dot(&reached);
            }
            if is_glued || tangential(own.push, *normal).norm() < 0.999 * goal.friction * pressing {
                goal.stuck = reached;
            }
        }
        for (own, &row) in newton.rows.iter().zip(&island.rows) {
            change[row] = newton.achieved(own);
        }
    }

    /// Asks for Ċ = 0, which moving with the constraints always meets.
    pub(super) fn end_drift(&mut self, jacobian: &Jacobian, y: &[Vec3]) {
        for &row in &self.island.rows {
            let terms = jacobian
                .row(row)
                .iter()
                .map(|entry| entry.gradient.dot(&y[entry.particle as usize]));
            self.change[row] = -terms.sum::<f64>() - jacobian.rate.get(row).unwrap_or(&0.0);
        }
    }

    /// A graze, or a dragged pin that nothing can stop: the rods win, and the surface lets them by.
    pub(super) fn let_pass(&self, contacts: &mut [Contact]) {
        let members = self.newton.contacts.iter().zip(&self.island.contacts);
        for (_, &k) in members.filter(|(own, _)| own.is_overloaded) {
            (contacts[k].goal, contacts[k].gave_way) =
                (Goal { least: -1e100, ..Goal::default() }, true);
        }
    }
}
