use kit::integrators::{Step, area_growth, order_on_an_orbit, order_with_drag};
use kit::{Outcome, Part, Trial, World, given};

const STEP: Step = |t, x, v, dt, a| crate::student::step(t, x, v, dt, a);

pub const PARTS: &[Part] = &[
    ("converges on an orbit", |trial| order_on_an_orbit(trial, STEP, 1)),
    ("converges with drag", |trial| order_with_drag(trial, STEP, 1)),
    ("takes both slopes at the start of the step", old_slopes),
];

fn old_slopes(trial: &mut Trial) -> Outcome {
    let omega_dt = trial.between(0.2, 0.9);
    given!(trial, omega_dt);
    let growth = area_growth(trial, STEP, omega_dt);
    let mistakes = [
        (1.0, "one update uses the result of the other: that is symplectic Euler"),
        (1.0 + omega_dt.powi(2) / 2.0, "x follows only its slope v: leave out the term ½ a dt²"),
    ];
    trial.expect("an oscillator's gain in one step", growth, 1.0 + omega_dt.powi(2), &mistakes)?;

    let (t, dt, x, v, push) = (trial.factor(), 0.1, trial.vector(), trial.vector(), trial.vector());
    given!(trial, t, dt, push);
    let felt = (STEP(t, x, v, dt, &|t, _, _| t * push).1 - v) / dt;
    let mistakes = [((t + dt) * push, "a is given the time at the end of the step")];
    trial.expect("the acceleration under a = t push", felt, t * push, &mistakes)
}

pub fn step(world: &mut World) {
    world.advance_each(STEP);
}
