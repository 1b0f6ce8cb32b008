use crate::student::lambda;
use kit::{Outcome, Part, Trial, World, given};

pub const PARTS: &[Part] = &[
    ("keeps a bead from accelerating across a straight wire", holds),
    ("gives the same force whatever the length of j", any_length),
    ("gives the acceleration that is wanted", reaches),
];

fn holds(trial: &mut Trial) -> Outcome {
    let (f, j, mass, wanted) = (trial.vector(), trial.direction(), trial.factor(), 0.0);
    given!(trial, f, j, mass, wanted);
    let (push, left) = (j.dot(&f), j.dot(&(f + lambda(f, j, mass, wanted) * j)));
    let mistakes = [
        (2.0 * push, "the sign of λ is flipped: the wire doubles the push that it should cancel"),
        (push - push / mass, "λ is a force, and this is an acceleration"),
        (push - push * mass, "f is a force already, and needs no factor of mass"),
    ];
    trial.expect("the force that is left across the wire", left, 0.0, &mistakes)
}

fn any_length(trial: &mut Trial) -> Outcome {
    let (f, j, mass, wanted) = (trial.vector(), trial.vector(), trial.factor(), 0.0);
    given!(trial, f, j, mass, wanted);
    let (push, left) = (j.dot(&f), j.dot(&(f + lambda(f, j, mass, wanted) * j)));
    let mistakes = [
        (push * (1.0 - j.norm_squared()), "this takes j to have length 1"),
        (push * (1.0 - j.norm()), "the length of j comes in twice: in the force, and in j·a"),
    ];
    trial.expect("j·(f + λ j)", left, 0.0, &mistakes)
}

fn reaches(trial: &mut Trial) -> Outcome {
    let (f, j, mass, wanted) = (trial.vector(), trial.vector(), trial.factor(), trial.factor());
    given!(trial, f, j, mass, wanted);
    let a = (f + lambda(f, j, mass, wanted) * j) / mass;
    let mistakes = [
        (wanted / mass, "mass is missing: wanted is an acceleration, and λ j is a force"),
        (-wanted, "the sign of wanted is flipped"),
        (0.0, "wanted is not used"),
    ];
    trial.expect("j·a", j.dot(&a), wanted, &mistakes)
}

/// Along each normal the bead must accelerate as the bend of the wire demands.
pub fn step(world: &mut World) {
    world.advance(&|now| {
        let mut forces = now.forces();
        for wire in &now.wires {
            let (i, wire) = (wire.bead, wire.near(now.x[wire.bead]));
            for j in wire.normals().map(|n| 0.9 * n) {
                let wanted = j.dot(&wire.curvature) * wire.along(now.v[i]).norm_squared();
                let force = lambda(forces.f[i], j, now.mass[i], wanted) * j;
                forces.f[i] += force;
            }
        }
        forces
    });
}
