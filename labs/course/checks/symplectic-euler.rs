use kit::integrators::{Step, area_growth, order_on_an_orbit, order_with_drag};
use kit::{Outcome, Part, Trial, World, given, require};
use std::cell::Cell;

const STEP: Step = |t, x, v, dt, a| crate::student::step(t, x, v, dt, a);

pub const PARTS: &[Part] = &[
    ("converges on an orbit", |trial| order_on_an_orbit(trial, STEP, 1)),
    ("converges with drag", |trial| order_with_drag(trial, STEP, 1)),
    ("keeps areas in the (x, v) plane, with one call of a", symplectic),
];

fn symplectic(trial: &mut Trial) -> Outcome {
    let omega_dt = trial.between(0.2, 1.9);
    given!(trial, omega_dt);
    let growth = area_growth(trial, STEP, omega_dt);
    let mistakes =
        [(1.0 + omega_dt.powi(2), "both updates use the old state: that is explicit Euler")];
    trial.expect("the growth of area in one step", growth, 1.0, &mistakes)?;
    let calls = Cell::new(0);
    STEP(0.0, trial.vector(), trial.vector(), 0.1, &|_, x, _| {
        calls.set(calls.get() + 1);
        -x
    });
    require(calls.get() == 1, "a should be called exactly once")?;
    // From rest, x moves with the old velocity or with the new one.
    let (x, push, dt) = (trial.vector(), trial.vector(), trial.factor());
    given!(trial, x, push, dt);
    let moved = STEP(0.0, x, 0.0 * x, dt, &|_, _, _| push).0 - x;
    let whole = trial.close(moved, 0.0 * push) || trial.close(moved, dt * dt * push);
    require(whole, "x and v should each take one whole step: with half steps, this is leapfrog")
}

pub fn step(world: &mut World) {
    world.advance_each(STEP);
}
