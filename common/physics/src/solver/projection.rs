//! Projection, or position-based dynamics: step as if free, then move back onto the constraints.
//!
//! It cannot drift and seldom explodes. But each move back shortens the step a little, so it loses
//! energy with no damping at all, and its stiffness depends on dt and on the passes.

use super::Workspace;
use super::relax::relax;
use crate::verlet::Verlet;
use crate::{Flow, Integrator, Method, State, System, Vec3};

pub(super) fn step(work: &mut Workspace, system: &mut System, method: &Method, t: f64) -> Flow {
    let (h, verlet) = (method.substep(), method.integrator == Integrator::Verlet);
    work.save_start(system);

    // 1. Step as if there were no constraints.
    let mut flow = system.stepping(t, h, |system, step| {
        let (integrators, accelerate) = (&mut work.integrators, free_fall(system));
        match verlet {
            true => integrators.verlet.advance(step, accelerate),
            false => integrators.step((system, method), step, accelerate, &mut work.unconverged),
        }
    });
    system.catch_up(h);

    // 2. Move back onto the constraints and out of the obstacles, then bounce.
    flow += relax(work, system, method);
    flow += work.pushes.bounce(system, method, &work.start_v, t + h);

    // 3. Verlet's velocity needs the acceleration at the new position, the move back included.
    if verlet {
        let Verlet { projected, a: free, .. } = &mut work.integrators.verlet;
        for (i, a) in projected.iter_mut().enumerate() {
            *a = (system.particles.x[i] - work.relax.free_x[i]) * (1.0 / (h * h));
        }
        // An impact is over at once. The velocity that it left needs no further half step.
        for contact in work.pushes.contacts.iter().filter(|c| c.across < -system.resting.speed) {
            projected[contact.particle] = -free[contact.particle];
        }
        flow += system
            .stepping(t, h, |system, step| work.integrators.verlet.finish(step, free_fall(system)));
    }
    flow
}

/// The acceleration from every force but the mouse spring, which `relax` takes care of.
fn free_fall(system: &System) -> impl FnMut(f64, &[Vec3], &[Vec3], &mut [Vec3]) -> Flow {
    |time, x, v, a| {
        let state = State::new(time, x, v, &system.particles.mass);
        system.free_acceleration(state, a, |system, state, f| {
            system.field_forces(state, f) + system.spring_forces(state, f)
        })
    }
}
