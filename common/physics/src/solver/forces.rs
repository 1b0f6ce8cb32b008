//! The step of the solvers that work with forces: multiplier, penalty and RATTLE.
//! Impacts wrap the integrator and never happen inside it.

use super::{Workspace, classic, rattle};
use crate::contact::impact::TOUCHING;
use crate::contact::resting::find_resting;
use crate::{Flow, Method, Solver, State, System, Vec3};

/// The most impacts that are located in one substep. Any more are pushed out at its end.
const MOST_LOCATED: usize = 12;

#[inline]
pub(super) fn step(work: &mut Workspace, system: &mut System, method: &Method, t: f64) -> Flow {
    let h = method.substep();
    if method.solver == Solver::Multiplier {
        if classic::suits(&work.dynamics, system, method, h) {
            return classic::step(system, method.feedback, h);
        }
        work.dynamics.coupled.ease(system, h);
    }
    if !system.has_surfaces() {
        let flow = integrate(work, system, method, t, h);
        if system.catch_up(h) {
            work.forget();
        }
        return flow;
    }
    let (mut flow, mut done) = (Flow::NONE, 0.0);
    for located in 0.. {
        // 1. Which particles rest on a surface? They get a contact force during the step.
        let rested = !work.dynamics.resting.is_empty();
        find_resting(system, h, &mut work.dynamics.resting);
        if rested || !work.dynamics.resting.is_empty() {
            work.forget();
        }
        // 2. Step to the end, or only as far as the first impact.
        work.save_start(system);
        let (start, left) = (t + done, h - done);
        let mut piece = (left, integrate(work, system, method, start, left));
        if method.locates_impacts() && located < MOST_LOCATED {
            piece = locate(work, system, method, start, piece);
        }
        let (time, mut turned) = (piece.0, system.catch_up(piece.0));
        flow += piece.1;
        // 3. Push out and bounce.
        let (coupled, from) = (&mut work.dynamics.coupled, &work.start_x);
        if let Some(impulses) =
            work.impacts.resolve(system, method, coupled, from, [start, start + time])
        {
            flow += impulses;
            turned = true;
        }
        if turned {
            work.forget();
        }
        done += time;
        if time == left || done >= h {
            break;
        }
    }
    flow
}

/// Shortens a trial step, given as its length and flow, until it ends just as the first particle
/// arrives. Bisection takes the step again from its start each time.
fn locate(
    work: &mut Workspace,
    system: &mut System,
    method: &Method,
    t: f64,
    (mut time, mut flow): (f64, Flow),
) -> (f64, Flow) {
    let (mut early, mut late) = (0.0, time);
    for halving in 0..50 {
        let depth = work.impacts.depth(system, &work.start_x, time, &work.dynamics.resting);
        match depth {
            depth if depth > TOUCHING => late = time,
            depth if depth > 0.0 || halving == 0 => break,
            _ => early = time,
        }
        time = if halving < 49 { (early + late) / 2.0 } else { late };
        system.particles.x.clone_from(&work.start_x);
        system.particles.v.clone_from(&work.start_v);
        flow = integrate(work, system, method, t, time);
    }
    (time, flow)
}

#[inline(always)]
fn integrate(work: &mut Workspace, system: &mut System, method: &Method, t: f64, dt: f64) -> Flow {
    let Workspace { integrators, dynamics, unconverged, .. } = work;
    system.stepping(t, dt, |system, step| {
        if method.solver == Solver::Rattle {
            return rattle::step(&mut work.rattle, dynamics, (system, method), step, unconverged);
        }
        let accelerate = |time: f64, x: &[Vec3], v: &[Vec3], a: &mut [Vec3]| {
            dynamics.accelerate(system, method, State::new(time, x, v, &system.particles.mass), a)
        };
        integrators.step((system, method), step, accelerate, unconverged)
    })
}
