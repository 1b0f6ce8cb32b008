use kit::integrators::{Step, order_on_an_orbit, order_when_driven, order_with_drag};
use kit::{Outcome, Part, Trial, Vec3, World};
use std::cell::RefCell;

const STEP: Step = |t, x, v, dt, a| crate::student::step(t, x, v, dt, a);

pub const PARTS: &[Part] = &[
    ("is fourth order on an orbit", |trial| order(trial, order_on_an_orbit)),
    ("is fourth order with drag", |trial| order(trial, order_with_drag)),
    ("is fourth order when the force changes with time", |trial| order(trial, order_when_driven)),
    ("finds its four slopes in the right places", stages),
];

/// Whether a is asked for at each of the four classical stages.
fn has_right_stages(trial: &mut Trial) -> bool {
    let (t, x, v, dt) = (trial.factor(), trial.vector(), trial.vector(), 0.1);
    let (law, asked) =
        (|t: f64, x: Vec3, v: Vec3| t * v.cross(&x) - x - v, RefCell::new(Vec::new()));
    STEP(t, x, v, dt, &|t, x, v| {
        asked.borrow_mut().push((t, x, v));
        law(t, x, v)
    });
    let mut slope = (v, v);
    [0.0, dt / 2.0, dt / 2.0, dt].into_iter().all(|h| {
        let (t, x, v) = (t + h, x + h * slope.0, v + h * slope.1);
        slope = (v, law(t, x, v));
        asked
            .borrow()
            .iter()
            .any(|at| (at.0 - t).abs() + (at.1 - x).norm() + (at.2 - v).norm() < 1e-9)
    })
}

fn order(trial: &mut Trial, check: fn(&mut Trial, Step, usize) -> Outcome) -> Outcome {
    check(trial, STEP, 4).map_err(|found| match found.split_once('\n') {
        Some((_, numbers)) if has_right_stages(trial) => {
            format!("the four slopes are right, so look at the weights of their mean\n{numbers}")
        }
        _ => found,
    })
}

/// Any other method of fourth order is as good.
fn stages(trial: &mut Trial) -> Outcome {
    if has_right_stages(trial) {
        return Ok(());
    }
    let mut all = [order_on_an_orbit, order_with_drag, order_when_driven].into_iter();
    all.try_for_each(|check| check(trial, STEP, 4))
}

pub fn step(world: &mut World) {
    world.advance_each(STEP);
}
