use crate::student::force;
use kit::{Outcome, Part, Trial, Vec3, World, given, require};

pub const PARTS: &[Part] = &[("is m a", second_law), ("is never met", |_| require(false, "no"))];

fn second_law(trial: &mut Trial) -> Outcome {
    let (a, mass) = (trial.vector(), trial.factor());
    given!(trial, a, mass);
    trial.expect("the force", force(a, mass), mass * a, &[(a, "mass is missing")])
}

pub fn step(world: &mut World) {
    world.advance(&|now| {
        let mut forces = now.forces();
        forces.f[0] += force(now.parameter("a") * Vec3::x(), now.mass[0]);
        forces
    });
}
