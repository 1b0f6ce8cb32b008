//! The step of the solvers that work with forces: multiplier, penalty and RATTLE.
//! Impacts wrap the integrator and never happen inside it.

use super::impacts::is_inside;
use super::workspace::{Law, Workspace};
use crate::contact::row::TOUCHING;
use crate::plan::{Hold, Plan, Scheme};
use crate::{Books, System};

/// The most impacts that are located in one substep. Any more are pushed out at its end.
const MOST_LOCATED: usize = 12;

/// One substep from time `t`.
pub(crate) fn step(work: &mut Workspace, system: &mut System, plan: &Plan, t: f64) -> Books {
    if plan.scheme != Scheme::Rattle {
        work.dynamics.coupled.ease(system, plan.h);
    }
    in_pieces(plan, t, |piece| {
        // 1. Which particles rest on a surface? They get a contact force during the step.
        if plan.surfaces || plan.corrects_cloth {
            start_piece(work, system, plan);
        }
        // 2. Step to the end, or only as far as the first impact.
        let flow = advance(work, system, plan, piece, &mut |dynamics, system, state, a| {
            dynamics.accelerate(system, plan, state, a)
        });
        // 3. Push out and bounce.
        flow + end_piece(work, system, plan, piece)
    })
}

/// Parts 1 and 2 of `step`, as if nothing were in the way.
pub(crate) fn step_past_impacts(
    work: &mut Workspace,
    system: &mut System,
    plan: &Plan,
    t: f64,
) -> Books {
    start_piece(work, system, plan);
    work.integrate(system, plan, [t, plan.h], &mut |dynamics, system, state, a| {
        dynamics.accelerate(system, plan, state, a)
    })
}

/// Brings the obstacles and the beads up to date, and deals with the impacts. Returns their work.
#[inline]
pub(crate) fn end_piece(
    work: &mut Workspace,
    system: &mut System,
    plan: &Plan,
    piece: &Piece,
) -> Books {
    system.move_on(piece.dt, piece.t + piece.dt);
    let turned = work.follow_wires(system, piece.t + piece.dt);
    let impulses = collide(work, system, plan, piece);
    work.remembers = work.dynamics.resting.contacts.is_empty() && !turned && impulses.is_none();
    impulses.unwrap_or(Books::NONE)
}

/// The part of a substep up to the next impact, or to its end.
pub(crate) struct Piece {
    pub t: f64,
    /// All that is left of the substep, until `advance` shortens it.
    pub dt: f64,
    may_shorten: bool,
}

impl Piece {
    pub fn whole(t: f64, dt: f64) -> Self {
        Self { t, dt, may_shorten: false }
    }
}

/// Calls `take` until its pieces add up to the substep from `t`.
#[inline(always)]
pub(crate) fn in_pieces(plan: &Plan, t: f64, mut take: impl FnMut(&mut Piece) -> Books) -> Books {
    let (mut flow, mut done) = (Books::NONE, 0.0);
    for located in 0.. {
        let may_shorten = plan.surfaces && plan.locates_impacts && located < MOST_LOCATED;
        let left = plan.h - done;
        let mut piece = Piece { t: t + done, dt: left, may_shorten };
        flow += take(&mut piece);
        done += piece.dt;
        if piece.dt == left || done >= plan.h {
            break;
        }
    }
    flow
}

/// Notes where the particles start from, and which of them rest on a surface.
#[inline]
pub(crate) fn start_piece(work: &mut Workspace, system: &System, plan: &Plan) {
    work.save_start(system);
    if plan.surfaces && plan.hold != Hold::Passes {
        work.dynamics.resting.find(&mut work.impacts.finder, system, plan.h);
        work.remembers &= work.dynamics.resting.contacts.is_empty();
    }
}

/// Integrates over `piece`. If a particle hits something on the way, the piece is shortened until
/// it ends just as the first one arrives, and is taken again from its start each time.
pub(crate) fn advance(
    work: &mut Workspace,
    system: &mut System,
    plan: &Plan,
    piece: &mut Piece,
    law: Law,
) -> Books {
    let mut flow = work.integrate(system, plan, [piece.t, piece.dt], law);
    let (mut early, mut late) = (0.0, piece.dt);
    for trial in (0..60).take_while(|_| piece.may_shorten) {
        let resting = &work.dynamics.resting.contacts;
        let arrivals = work.impacts.arrivals(system, (&work.start_x, piece.dt), resting);
        match arrivals.iter().map(|contact| -contact.gap).fold(0.0, f64::max) {
            depth if depth > TOUCHING => late = piece.dt,
            depth if depth > 0.0 || trial == 0 => break,
            _ => early = piece.dt,
        }
        // Newton's method: each arrives after its gap over its speed. Bisection is the safeguard.
        let closing = arrivals.iter().filter(|contact| contact.across < 0.0);
        let waits = closing.map(|contact| (contact.gap + TOUCHING / 2.0) / -contact.across);
        piece.dt = match piece.dt + waits.fold(f64::INFINITY, f64::min) {
            guess if trial < 10 && early < guess && guess < late => guess,
            _ if trial < 59 => (early + late) / 2.0,
            _ => late,
        };
        work.go_back(system);
        flow = work.integrate(system, plan, [piece.t, piece.dt], law);
    }
    flow
}

/// Deals with every impact during `piece`, and returns their work. `None` if there were none.
pub(crate) fn collide(
    work: &mut Workspace,
    system: &mut System,
    plan: &Plan,
    piece: &Piece,
) -> Option<Books> {
    if !(plan.surfaces && work.impacts.find(system, plan, &work.start_x, piece.dt)) {
        return None;
    }
    let (now, lifts) = (piece.t + piece.dt, work.impacts.contacts.iter().any(is_inside));
    let potential = |work: &Workspace, system: &System| {
        if lifts { work.potential(system, plan, now) } else { 0.0 }
    };
    let before = potential(work, system);
    work.impacts.push_out(system, plan, &work.start_x, piece.dt);
    let lifted = Books::contact(potential(work, system) - before);
    Some(lifted + work.impacts.bounce(system, plan, now))
}
