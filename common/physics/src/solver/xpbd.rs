//! XPBD: projection in which a spring is a constraint of compliance 1/ks.
//!
//! λ adds up over the passes and starts from zero in each substep, so the passes converge on the
//! true spring force, whatever dt is. Unconverged, the spring is too soft. Substeps cure that
//! faster than passes do.

use super::Workspace;
use super::relax::relax;
use crate::constraint::Row;
use crate::integrator::symplectic_euler;
use crate::{Flow, Method, State, System, Vec3};

pub(super) fn step(work: &mut Workspace, system: &mut System, method: &Method, t: f64) -> Flow {
    let h = method.substep();
    work.save_start(system);

    // 1. Predict, with every force but the springs: v += h W f, then x += h v.
    let mut flow = system.stepping(t, h, |system, step| {
        symplectic_euler(
            step,
            &mut work.integrators.stages,
            |time, x: &[Vec3], v: &[Vec3], a: &mut [Vec3]| {
                let state = State::new(time, x, v, &system.particles.mass);
                system.free_acceleration(state, a, System::field_forces)
            },
        )
    });
    system.catch_up(h);

    // 2. Correct the positions. The velocity becomes the distance moved, over h.
    flow += relax(work, system, method);

    // 3. Bounce.
    flow += work.pushes.bounce(system, method, &work.start_v, t + h);
    flow + Flow::lost(damper_power(system, t + h)) * h
}

/// Σ kd Ċ² over all the springs, W.
fn damper_power(system: &System, time: f64) -> f64 {
    let state = system.state(time);
    let mut power = system.cloth.as_ref().map_or(0.0, |cloth| cloth.damper_power(state));
    for spring in system.springs.iter().filter(|spring| !spring.cut && spring.damping > 0.0) {
        for k in 0..spring.constraint.rows() {
            power +=
                spring.damping * Row::of(&*spring.constraint, k, state.x).times(state.v).powi(2);
        }
    }
    power
}
