use kit::integrators::{Step, area_growth, order_on_an_orbit};
use kit::{Outcome, Part, Trial, Vec3, World, given, require};

const STEP: Step = |t, x, v, dt, a| crate::student::step(x, v, dt, |x| a(t, x, v));

pub const PARTS: &[Part] = &[
    ("is fourth order", fourth_order),
    ("keeps areas in the (x, v) plane", symplectic),
    ("retraces its step when the velocity is reversed", reversible),
];

fn fourth_order(trial: &mut Trial) -> Outcome {
    let advice = "look at θ, and at the kicks and the drift within each of the three steps";
    order_on_an_orbit(trial, STEP, 4)
        .map_err(|found| found.replace("look at the x that each call of a is given", advice))
}

fn symplectic(trial: &mut Trial) -> Outcome {
    order_on_an_orbit(trial, STEP, 1)?;
    let omega_dt = trial.between(0.7, 1.4);
    given!(trial, omega_dt);
    let growth = area_growth(trial, STEP, omega_dt);
    let mistakes =
        [(growth, "this is not symplectic: each kick and drift must use the latest x and v")];
    trial.expect("the growth of area in one step", growth, 1.0, &mistakes)
}

fn reversible(trial: &mut Trial) -> Outcome {
    let (x, v, dt) = (trial.vector(), trial.vector(), trial.between(0.2, 0.4));
    given!(trial, x, v, dt);
    let a = |_, x: Vec3, _| -x / (1.0 + x.norm_squared());
    let there = STEP(0.0, x, v, dt, &a);
    require(!trial.close(there.0, x), "the particle does not move")?;
    let back = STEP(0.0, there.0, -there.1, dt, &a);
    let returns = trial.close(back.0, x) && trial.close(back.1, -v);
    require(returns, "the step does not read the same backwards as forwards")
}

pub fn step(world: &mut World) {
    world.advance_each(STEP);
}
