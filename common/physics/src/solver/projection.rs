//! Projection, or position-based dynamics: step as if free, then move back onto the constraints.
//!
//! It cannot drift and seldom explodes. But each move back shortens the step a little, so it loses
//! energy with no damping at all, and its stiffness depends on dt and on the passes.
//!
//! XPBD is the same step with symplectic Euler, and with each spring as a constraint of compliance
//! 1/ks. Its λ adds up over the passes, so they converge on the true spring force, whatever dt is.
//! Unconverged, the spring is too soft. Substeps cure that faster than passes do.

use super::forces::{Piece, collide};
use super::multiplier::Dynamics;
use super::pushes::OwnLaw;
use super::workspace::{Law, Workspace};
use crate::integrator::Step;
use crate::plan::{Plan, Scheme};
use crate::{Books, Particles, State, System, Vec3};

/// One substep from time `t`.
pub(crate) fn step(work: &mut Workspace, system: &mut System, plan: &Plan, t: f64) -> Books {
    // The mouse spring acts in the passes, and so do XPBD's springs.
    let free_fall: Law = &mut |_: &mut Dynamics, system: &System, state: State, a: &mut [Vec3]| {
        let mut power = system.field_forces(state, a);
        if !plan.compliant {
            power += system.spring_forces(state, a);
        }
        Books::from(power + system.divide_by_mass(state, a))
    };
    // 1. Step as if there were no constraints.
    work.save_start(system);
    let mut flow = predict(work, system, plan, t, free_fall);
    system.move_on(plan.h, t + plan.h);
    work.follow_wires(system, t + plan.h);

    // 2. Move back onto the constraints, and out of the obstacles.
    start_passes(work, system);
    for _ in 0..plan.passes {
        work.relax.pull_mouse_and_tethers(system, plan, &work.start_x);
        work.relax.meet_constraints(system, plan, &work.start_x);
        meet_contacts(work, system, plan, &mut |_, _| false);
    }
    // 3. The velocities follow from the moves.
    flow += update_velocities(work, system, plan, t);
    if plan.scheme == Scheme::Verlet {
        flow += finish_verlet(work, system, plan, t, free_fall);
    }
    // 4. An impact that rods or balls must pass on.
    let impulses = finish_impacts(work, system, plan, t);
    work.remembers = plan.scheme == Scheme::Verlet && impulses.is_none();
    flow + impulses.unwrap_or(Books::NONE)
}

/// The free step. Verlet takes only its first half here, and the second in `finish_verlet`.
fn predict(work: &mut Workspace, system: &mut System, plan: &Plan, t: f64, law: Law) -> Books {
    if plan.scheme != Scheme::Verlet {
        return work.integrate(system, plan, [t, plan.h], law);
    }
    let remembers = std::mem::take(&mut work.remembers);
    system.lend_state(|system, x, v| {
        work.verlet.advance(
            Step { t, dt: plan.h, x, v },
            remembers,
            |time, x: &_, v: &_, a: &mut _| {
                law(&mut work.dynamics, system, system.trial(time, x, v), a)
            },
        )
    })
}

/// Marks the end of the free step. Any move after this adds to the velocity.
pub(crate) fn start_passes(work: &mut Workspace, system: &System) {
    work.relax.start(system);
    work.pushes.start();
}

/// The contacts come last in each pass, so that no link pulls a particle through the floor.
pub(crate) fn meet_contacts(work: &mut Workspace, system: &mut System, plan: &Plan, law: OwnLaw) {
    if plan.surfaces {
        let start = (&work.start_x[..], &work.start_v[..]);
        work.pushes.pass(&mut work.impacts.finder, (system, plan), start, law);
    }
}

/// The impacts that the passes left alone, and their work. `None` if there were none.
pub(crate) fn finish_impacts(
    work: &mut Workspace,
    system: &mut System,
    plan: &Plan,
    t: f64,
) -> Option<Books> {
    let has_impact = std::mem::take(&mut work.pushes.has_impact);
    has_impact.then(|| collide(work, system, plan, &Piece::whole(t, plan.h)))?
}

/// Adds the velocity that the moves since the free step amount to, and bounces.
///
/// A move Δx is an impulse m Δx/h, and does the work of one. Some of that is physics: what is put
/// in, and what XPBD's springs store and their dampers take. The rest is the error of `projection`.
pub(crate) fn update_velocities(
    work: &mut Workspace,
    system: &mut System,
    plan: &Plan,
    t: f64,
) -> Books {
    let (h, Particles { x, v, w, .. }) = (plan.h, &mut system.particles);
    let kicks = &mut work.kicks;
    for i in 0..x.len() {
        kicks[i] = (x[i] - work.relax.free_x[i]) * (1.0 / h);
        v[i] += kicks[i];
    }
    // The contacts book their own work.
    work.pushes
        .contacts
        .iter()
        .for_each(|contact| contact.shares.apply(-contact.push / h, w, kicks));
    let put_in = work.relax.work_put_in(system, &work.start_x, h);
    let mut books = work.pushes.bounce(system, plan, t + h) + put_in;

    // Verlet's moves act between the mean velocities of two steps.
    let before = |i: usize| match plan.scheme {
        Scheme::Verlet => work.verlet.last_move(i, work.start_v[i], h) * (1.0 / h),
        _ => work.start_v[i],
    };
    let damped = if plan.compliant { system.damper_power(system.state(t + h)) * h } else { 0.0 };
    books.lost += damped;
    books.projection =
        work_of_kicks(&system.particles, &work.kicks, before) - put_in.input + damped;
    books
}

/// The work of impulses m Δv in a step, Σ m Δv·(v_before + v)/2. `kicks` has each Δv.
///
/// The mean is over the whole step, so a link that only holds a weight still does no work.
pub(crate) fn work_of_kicks(
    particles: &Particles,
    kicks: &[Vec3],
    before: impl Fn(usize) -> Vec3,
) -> f64 {
    let Particles { v, mass, .. } = particles;
    (0..v.len()).map(|i| mass[i] * kicks[i].dot(&(before(i) + v[i]))).sum::<f64>() / 2.0
}

/// Verlet's velocity needs the acceleration at the new position, the move back included.
pub(crate) fn finish_verlet(
    work: &mut Workspace,
    system: &mut System,
    plan: &Plan,
    t: f64,
    law: Law,
) -> Books {
    let (h, verlet) = (plan.h, &mut work.verlet);
    for (i, a) in verlet.projected.iter_mut().enumerate() {
        *a = (system.particles.x[i] - work.relax.free_x[i]) * (1.0 / (h * h));
    }
    // An impact is over at once. The velocity that it left needs no further half step.
    for contact in work.pushes.contacts.iter().filter(|c| c.across < -system.resting.speed) {
        contact.shares.each().for_each(|(i, _)| verlet.projected[i] = -verlet.a[i]);
    }
    system.lend_state(|system, x, v| {
        verlet.finish(Step { t, dt: h, x, v }, |time, x: &_, v: &_, a: &mut _| {
            law(&mut work.dynamics, system, system.trial(time, x, v), a)
        })
    })
}
