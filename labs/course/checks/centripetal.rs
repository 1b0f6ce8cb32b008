use crate::student::centripetal;
use kit::{Outcome, Part, Trial, World, given};

pub const PARTS: &[Part] = &[
    ("is m v²/R, towards the centre of a circle", |trial| on_a_circle(trial, false, false)),
    ("is the same when u is not the distance", |trial| on_a_circle(trial, true, false)),
    ("does no work when u is uneven", |trial| on_a_circle(trial, true, true)),
];

/// One circle, described in several ways. The distance s(u) along it has the given derivatives.
fn on_a_circle(trial: &mut Trial, scaled: bool, uneven: bool) -> Outcome {
    let ([along, inwards, _], radius, mass) = (trial.frame(), trial.factor(), trial.factor());
    let s1 = if scaled { trial.factor() } else { 1.0 };
    let s2 = if uneven { trial.factor() } else { 0.0 };
    let speed = trial.sign() * trial.factor();
    let (v, r1, r2) = (speed * along, s1 * along, s2 * along + s1 * s1 / radius * inwards);
    given!(trial, v, r1, r2, mass);
    let wanted = mass * speed * speed / radius * inwards;
    let mistakes = [
        (-wanted, "the sign is flipped: the wire pulls towards the centre"),
        (wanted / mass, "mass is missing: this is an acceleration"),
        (wanted / speed, "u̇ should be squared"),
        (wanted / speed.abs(), "u̇ should be squared"),
        (wanted * s1 * s1, "u̇ is the speed only where r′ has length 1"),
        (wanted * s1.powi(4), "u̇ is v·r′ only where r′ has length 1"),
        (
            wanted + mass * (speed / s1).powi(2) * s2 * along,
            "r″ has a part along the wire, which would do work",
        ),
    ];
    trial.expect("the force", centripetal(v, r1, r2, mass), wanted, &mistakes)
}

/// There is no feedback here, so a wrong force shows as a bead that leaves the wire.
pub fn step(world: &mut World) {
    world.advance(&|now| {
        let mut forces = now.forces();
        for wire in &now.wires {
            let (i, wire) = (wire.bead, wire.near(now.x[wire.bead]));
            // The wire is described by an uneven u: the distance has s′ = 0.8 and s″ = 0.1.
            let (r1, r2) = (0.8 * wire.tangent, 0.1 * wire.tangent + 0.64 * wire.curvature);
            let bend = centripetal(now.v[i], r1, r2, now.mass[i]);
            forces.f[i] = wire.along(forces.f[i]) + bend;
        }
        forces
    });
}
