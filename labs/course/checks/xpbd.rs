use crate::student::xpbd;
use kit::{Outcome, Part, Trial, Vec3, World, given, require};

pub const PARTS: &[Part] = &[
    ("moves an end as the spring's force would", true_stiffness),
    ("keeps the centre of mass, and does not turn the link", keeps_momentum),
    ("further passes leave a solved link alone", accumulates),
];

/// A link that is too long or too short: its ends, inverse masses, rest length, stiffness and dt.
fn link(trial: &mut Trial) -> (Vec3, Vec3, [f64; 2], f64, f64, f64) {
    let (a, along, w) = (trial.vector(), trial.vector(), trial.factor());
    let (rest, dt) = (along.norm() * trial.factor(), trial.between(0.01, 0.05));
    (a, a + along, [w, w * trial.factor()], rest, trial.factor() / (dt * dt), dt)
}

/// An implicit step: m Δx / dt² is the spring's force at the new length.
fn true_stiffness(trial: &mut Trial) -> Outcome {
    let (a, b, mut w, rest, stiffness, dt) = link(trial);
    w[0] *= trial.sign().max(0.0);
    given!(trial, a, b, w, rest, stiffness, dt);
    let (p, q, _) = xpbd(a, b, w, rest, stiffness, dt, 0.0);
    let (before, after) = ((b - a).norm() - rest, (q - p).dot(&(b - a).normalize()) - rest);
    require(after.abs() > 1e-9 || after.is_nan(), "the link is rigid: α is missing")?;
    let grew = (after - before) * before > 0.0;
    require(!grew, "the sign of Δλ is flipped, so the error grows")?;
    let force = (before - after) / (w[0] + w[1]) / (dt * dt);
    let mistakes = [
        (stiffness / (dt * dt), "α is missing its dt²"),
        (stiffness / dt, "α needs dt twice"),
        (1.0 / (stiffness * dt.powi(4)), "α is upside down: a stiff link has a small one"),
        (1.0 / stiffness, "α holds the compliance, which is 1 / stiffness"),
        (force / after, "look at the divisor of Δλ, and move each end by its own w along a unit n"),
    ];
    trial.expect("the stiffness that the link shows", force / after, stiffness, &mistakes)
}

fn keeps_momentum(trial: &mut Trial) -> Outcome {
    let (a, b, w, rest, stiffness, dt) = link(trial);
    given!(trial, a, b, w, rest, stiffness, dt);
    let (p, q, _) = xpbd(a, b, w, rest, stiffness, dt, 0.0);
    require(!trial.close(q - p, b - a), "the link is unchanged")?;
    let shift = (p - a) / w[0] + (q - b) / w[1];
    let mistakes =
        [(shift, "each end must move in proportion to its inverse mass, and in opposite ways")];
    trial.expect("the change of Σ m x", shift, Vec3::zeros(), &mistakes)?;
    trial.expect("the old link × the new one", (b - a).cross(&(q - p)), Vec3::zeros(), &[])
}

fn accumulates(trial: &mut Trial) -> Outcome {
    let (a, b, w, rest, stiffness, dt) = link(trial);
    given!(trial, a, b, w, rest, stiffness, dt);
    let pass = |(a, b, lambda)| xpbd(a, b, w, rest, stiffness, dt, lambda);
    let first = pass((a, b, 0.0));
    require(!trial.close(first.1, b), "the link is unchanged")?;
    let (second, third) = (pass(first), pass(pass(first)));
    require(
        trial.close(second.1, first.1),
        "each pass makes the link stiffer: α λ is missing from Δλ",
    )?;
    require(trial.close(third.1, first.1), "λ does not add up: return the old λ plus Δλ")?;
    let stretch = (first.1 - first.0).norm() - rest;
    let (found, wanted) = (first.2, -stiffness * dt * dt * stretch);
    trial.expect(
        "λ",
        found,
        wanted,
        &[(-wanted, "the sign of λ is flipped: C + α λ should be zero")],
    )
}

pub fn step(world: &mut World) {
    let passes = world.parameter("passes") as usize;
    world.advance_and_correct(&|World { x, w, springs, dt, .. }| {
        let mut lambdas = vec![0.0; springs.len()];
        for _ in 0..passes {
            for (spring, lambda) in springs.iter().zip(&mut lambdas) {
                let [a, b] = spring.ends;
                if !spring.cut && w[a] + w[b] > 0.0 {
                    (x[a], x[b], *lambda) =
                        xpbd(x[a], x[b], [w[a], w[b]], spring.rest, spring.stiffness, *dt, *lambda);
                }
            }
        }
    });
}
