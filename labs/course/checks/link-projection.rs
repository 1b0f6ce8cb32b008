use crate::student::project;
use kit::{Outcome, Part, Trial, Vec3, World, given, require};

pub const PARTS: &[Part] = &[
    ("restores the length, without turning the link", restores),
    ("keeps the centre of mass", keeps_momentum),
    ("leaves pins and coincident ends alone", degenerate),
];

/// A link that is too long or too short: its ends, their inverse masses, and its rest length.
fn link(trial: &mut Trial) -> (Vec3, Vec3, f64, f64, f64) {
    let (a, along, wa) = (trial.vector(), trial.vector(), trial.factor());
    (a, a + along, wa, wa * trial.factor(), along.norm() * trial.factor())
}

fn restores(trial: &mut Trial) -> Outcome {
    let (a, b, wa, wb, rest) = link(trial);
    given!(trial, a, b, wa, wb, rest);
    let ((p, q), length) = (project(a, b, wa, wb, rest), (b - a).norm());
    let corrected = |share: f64| (length - share * (length - rest)) * (b - a) / length;
    let mistakes = [
        (corrected(-1.0), "the sign of the correction is flipped"),
        (corrected(2.0), "each end takes the whole correction, and should take only its share"),
        (corrected(wa + wb), "the two shares must add up to 1"),
        (corrected(length), "the direction is not normalized"),
        (corrected(0.0), "the link is unchanged: it must push as well as pull"),
    ];
    trial.expect("the new b − a", q - p, corrected(1.0), &mistakes)?;
    let (p, q) = project(a, b, wa, wa, rest);
    trial.expect("the new b − a with equal masses", q - p, corrected(1.0), &mistakes)
}

fn keeps_momentum(trial: &mut Trial) -> Outcome {
    let (a, b, wa, wb, rest) = link(trial);
    given!(trial, a, b, wa, wb, rest);
    let (p, q) = project(a, b, wa, wb, rest);
    require(!trial.close(q - p, b - a), "the link is unchanged")?;
    let share = (p - a).norm() / ((p - a).norm() + (q - b).norm());
    let mistakes = [
        (0.5, "mass is missing: half and half suits only equal masses"),
        (wb / (wa + wb), "the shares are swapped: the lighter end moves farther"),
    ];
    trial.expect("a's share of the motion", share, wa / (wa + wb), &mistakes)?;
    trial.expect("the change of Σ m x", (p - a) / wa + (q - b) / wb, Vec3::zeros(), &[])
}

fn degenerate(trial: &mut Trial) -> Outcome {
    let (a, b, _, wb, rest) = link(trial);
    given!(trial, a, b, wb, rest);
    let (p, q) = project(a, b, 0.0, wb, rest);
    trial.expect("the pinned end a", p, a, &[])?;
    trial.expect("the length with a pinned", (q - p).norm(), rest, &[])?;
    trial.expect("b with both ends pinned", project(a, b, 0.0, 0.0, rest).1, b, &[])?;
    trial.expect("b when it starts at a", project(a, a, wb, wb, rest).1, a, &[])
}

pub fn step(world: &mut World) {
    let passes = world.parameter("passes") as usize;
    world.advance_and_correct(&|World { x, w, rods, .. }| {
        for rod in (0..passes).flat_map(|_| rods.iter()) {
            let [a, b] = rod.ends;
            (x[a], x[b]) = project(x[a], x[b], w[a], w[b], rod.rest);
        }
    });
}
