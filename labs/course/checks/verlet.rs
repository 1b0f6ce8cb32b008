use crate::student::{history, next, velocity};
use kit::{Outcome, Part, Trial, Vec3, World, given};

pub const PARTS: &[Part] = &[
    ("the next position lies on the parabola", steps),
    ("so does the one before the start", starts),
    ("the velocity belongs to the same instant as x", measures),
];

/// A throw: three positions in a row, then v and a at the middle one, and dt.
fn throw(trial: &mut Trial) -> ([Vec3; 3], Vec3, Vec3, f64) {
    let (x, v, a, dt) = (trial.vector(), trial.vector(), trial.vector(), trial.between(0.1, 0.4));
    ([-dt, 0.0, dt].map(|t| x + t * (v + t / 2.0 * a)), v, a, dt)
}

fn steps(trial: &mut Trial) -> Outcome {
    let ([before, x, after], _, a, dt) = throw(trial);
    given!(trial, before, x, a, dt);
    let mistakes = [
        (after - dt * dt / 2.0 * a, "the second difference takes all of a dt², not half"),
        (after - 2.0 * dt * dt * a, "the sign of the acceleration is flipped"),
        (after + (dt - dt * dt) * a, "a must be multiplied by dt twice"),
    ];
    trial.expect("the next position", next(before, x, a, dt), after, &mistakes)
}

fn starts(trial: &mut Trial) -> Outcome {
    let ([before, x, after], v, a, dt) = throw(trial);
    given!(trial, x, v, a, dt);
    let mistakes = [
        (x - dt * v, "without the acceleration, the whole run is first order, not second"),
        (before - dt * dt * a, "the sign of the acceleration is flipped: (−dt)² is positive"),
        (after, "this is a step forwards, not backwards"),
    ];
    trial.expect("the earlier position", history(x, v, a, dt), before, &mistakes)
}

fn measures(trial: &mut Trial) -> Outcome {
    let ([before, x, after], v, a, dt) = throw(trial);
    given!(trial, before, x, after, dt);
    let mistakes = [
        (v - dt / 2.0 * a, "a backward difference is half a step old, and makes the energy ripple"),
        (
            v + dt / 2.0 * a,
            "a forward difference is half a step ahead, and makes the energy ripple",
        ),
        (2.0 * v, "before and after are two steps apart"),
    ];
    trial.expect("the velocity", velocity(before, x, after, dt), v, &mistakes)
}

pub fn step(world: &mut World) {
    let (dt, old, first) = (world.dt, world.x.clone(), world.forces());
    for (i, &x) in old.iter().enumerate() {
        let a = world.w[i] * first.f[i];
        world.x[i] = next(history(x, world.v[i], a, dt), x, a, dt);
    }
    let second = world.forces();
    for (i, &before) in old.iter().enumerate() {
        let (x, a) = (world.x[i], world.w[i] * second.f[i]);
        world.v[i] = velocity(before, x, next(before, x, a, dt), dt);
    }
    world.book(&first, dt / 2.0);
    world.book(&second, dt / 2.0);
}
