use crate::student::feedback;
use kit::{Outcome, Part, Trial, World, given};

pub const PARTS: &[Part] = &[
    ("pulls a stray bead back, from either side", pulls_back),
    ("damps motion across the wire, and none along it", damps),
];

fn pulls_back(trial: &mut Trial) -> Outcome {
    let ([along, n, other], point, mass) = (trial.frame(), trial.vector(), trial.factor());
    let (c, ks, kd) = (0.1 * trial.sign() * trial.factor(), 100.0 * trial.factor(), 20.0);
    let (x, v) = (point + trial.factor() * along + c * n + 0.1 * other, 0.0 * along);
    given!(trial, x, v, point, n, mass, ks, kd);
    let wanted = -ks * c;
    let mistakes = [
        (-wanted, "the sign of c or of the feedback is flipped, so the bead is pushed away"),
        (wanted / mass, "mass is missing: ks c is an acceleration, and λ is a force"),
        (-ks * n.dot(&x), "c is measured from the wire, not from the origin"),
        (-ks * (x - point).norm(), "c is only the part of x − point that lies along n"),
        (-kd * c, "ks and kd are swapped"),
    ];
    trial.expect("c̈", feedback(x, v, point, n, mass, ks, kd) / mass, wanted, &mistakes)
}

fn damps(trial: &mut Trial) -> Outcome {
    let ([along, n, _], point, mass) = (trial.frame(), trial.vector(), trial.factor());
    let (rate, ks, kd) = (trial.sign() * trial.factor(), 100.0, 20.0 * trial.factor());
    let (x, v) = (point + along, trial.factor() * along + rate * n);
    given!(trial, x, v, point, n, mass, ks, kd);
    let wanted = -kd * rate;
    let mistakes = [
        (-wanted, "the sign of the damping is flipped, so it feeds the motion"),
        (wanted / mass, "mass is missing from the damping"),
        (-kd * v.norm(), "ċ is only the part of v that lies along n"),
        (0.0, "there is no damping, so the bead would ring for ever"),
    ];
    trial.expect("c̈", feedback(x, v, point, n, mass, ks, kd) / mass, wanted, &mistakes)
}

/// Nothing but the feedback turns the bead at a joint.
pub fn step(world: &mut World) {
    let (ks, kd) = (world.parameter("ks"), world.parameter("kd"));
    world.advance(&|now| {
        let mut forces = now.forces();
        for wire in &now.wires {
            let i = wire.bead;
            forces.f[i] = wire.along(forces.f[i]);
            for n in wire.normals() {
                forces.f[i] += feedback(now.x[i], now.v[i], wire.point, n, now.mass[i], ks, kd) * n;
            }
        }
        forces
    });
}
