use kit::integrators::{Step, order_on_an_orbit, order_when_driven, order_with_drag};
use kit::{Outcome, Part, Trial, World, given};

const STEP: Step = |t, x, v, dt, a| crate::student::step(t, x, v, dt, a);

pub const PARTS: &[Part] = &[
    ("is second order on an orbit", |trial| order_on_an_orbit(trial, STEP, 2)),
    ("is second order with drag", |trial| order_with_drag(trial, STEP, 2)),
    ("is second order when the force changes with time", |trial| order_when_driven(trial, STEP, 2)),
    ("takes its slope in the middle of the step", middle),
];

fn middle(trial: &mut Trial) -> Outcome {
    let (dt, x, v, push) = (trial.factor(), trial.vector(), trial.vector(), trial.vector());
    given!(trial, dt, push);
    let felt = (STEP(0.0, x, v, dt, &|t, _, _| (t / dt).powi(2) * push).1 - v) / dt;
    let mistakes = [(push / 2.0, "this averages the slopes at both ends, which is Heun's method")];
    trial.expect("the acceleration under a = (t / dt)² push", felt, push / 4.0, &mistakes)
}

pub fn step(world: &mut World) {
    world.advance_each(STEP);
}
