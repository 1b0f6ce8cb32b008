use crate::student::{snap, tension};
use kit::{Outcome, Part, Trial, Vec3, World, given, require};

pub const PARTS: &[Part] = &[
    ("a taut rope swings like a pendulum", pendulum),
    ("it goes slack over the top when v² < g L", over_the_top),
    ("a slack rope does nothing", slack),
    ("a snap takes only the outward motion", snaps),
];

const G: f64 = 9.81;

/// Let go from level, a pendulum pulls with 3 m g cos θ.
fn pendulum(trial: &mut Trial) -> Outcome {
    let ([down, side, _], mass, length) = (trial.frame(), trial.factor(), trial.factor());
    let (sin, cos) = trial.between(-1.3, 1.3).sin_cos();
    let (x, f) = (length * (cos * down + sin * side), mass * G * down);
    let v = (2.0 * G * length * cos).sqrt() * (cos * side - sin * down);
    given!(trial, x, v, f, mass, length);
    let weight = mass * G * cos;
    let mistakes = [
        (weight, "the centripetal force is missing"),
        (weight + 2.0 * weight / mass, "mass is missing from the centripetal force"),
        (weight + 2.0 * weight * length, "the centripetal force is m v² over the length"),
        (0.0, "the rope does not pull: is the sign flipped, or the test for taut too strict?"),
        (-3.0 * weight, "pulling counts as positive"),
    ];
    trial.expect("the tension", tension(x, v, f, mass, length), 3.0 * weight, &mistakes)
}

fn over_the_top(trial: &mut Trial) -> Outcome {
    let ([up, side, _], mass, length, ratio) =
        (trial.frame(), trial.factor(), trial.factor(), trial.factor());
    let (x, v, f) = (length * up, (ratio * G * length).sqrt() * side, -mass * G * up);
    given!(trial, x, v, f, mass, length);
    let rod = mass * G * (ratio - 1.0);
    let mistakes =
        [(rod, "the rope pushes, like a rod"), (-rod, "a rope that would push goes slack")];
    trial.expect("the tension", tension(x, v, f, mass, length), rod.max(0.0), &mistakes)
}

fn slack(trial: &mut Trial) -> Outcome {
    let (down, mass, length) = (trial.direction(), trial.factor(), trial.factor());
    let (v, f) = (Vec3::zeros(), mass * G * down);
    let cases = [(5e-5, true), (-1e-3, true), (trial.between(1e-3, 0.3), false), (length, false)];
    for (short, pulls) in cases {
        let x = (length - short) * down;
        given!(trial, x, v, f, mass, length);
        let found = tension(x, v, f, mass, length);
        require(pulls || trial.close(found, 0.0), "the rope pulls while it is slack")?;
        require(
            !pulls || found > 0.0,
            "the rope does not pull, though it is within TAUT of its length, or longer",
        )?;
    }
    Ok(())
}

fn snaps(trial: &mut Trial) -> Outcome {
    let ([outwards, side, _], speed) = (trial.frame(), trial.sign() * trial.factor());
    let (x, swing) = (trial.factor() * outwards, trial.factor() * side);
    let v = swing + speed * outwards;
    given!(trial, x, v);
    let mistakes = [
        (swing, "the rope stops a particle that is moving inwards"),
        (swing - speed * outwards, "this rope does not bounce"),
        (v, "the outward motion is not stopped"),
        (v + speed * outwards, "the sign of the change is flipped"),
        (Vec3::zeros(), "the swing should carry on"),
        (v - speed * x.norm_squared() * outwards, "x is not a unit vector"),
    ];
    trial.expect("the velocity", snap(x, v), swing + speed.min(0.0) * outwards, &mistakes)
}

/// Particle 0 is on the rope. It starts with the rope taut.
pub fn step(world: &mut World) {
    let (length, mass) = (world.start[0].norm(), world.mass[0]);
    world.advance(&|now| {
        let (mut forces, x) = (now.forces(), now.x[0]);
        let pull = tension(x, now.v[0], forces.f[0], mass, length);
        forces.f[0] -= pull * x.try_normalize(0.0).unwrap_or_default();
        forces
    });
    let (x, v) = (world.x[0], world.v[0]);
    if x.norm() > length {
        world.lost += 0.5 * mass * v.dot(&x.normalize()).max(0.0).powi(2);
        (world.x[0], world.v[0]) = (length * x.normalize(), snap(x, v));
    }
}

/// A parabola across a span d that sags by h is about d + 8 h² / (3 d) long.
pub fn lines(world: &World) -> Vec<Vec<Vec3>> {
    let (x, length) = (world.x[0], world.start[0].norm());
    let sag = (0.375 * x.norm() * (length - x.norm()).max(0.0)).sqrt();
    let point = |s: f64| s * x - 4.0 * sag * s * (1.0 - s) * Vec3::z();
    vec![(0..=20).map(|k| point(f64::from(k) / 20.0)).collect()]
}
