use crate::student::{critical_damping, mouse_force};
use kit::{Outcome, Part, Trial, Vec3, World, given, gradient};

pub const PARTS: &[Part] = &[
    ("the force is minus the gradient of the energy", conservative),
    ("it damps in every direction, even at the target", damps),
    ("critical damping is on the edge of overshooting", critical),
];

fn conservative(trial: &mut Trial) -> Outcome {
    let (x, v, target) = (trial.vector(), Vec3::zeros(), trial.vector());
    let (ks, kd) = (20.0 * trial.factor(), trial.factor());
    given!(trial, x, v, target, ks, kd);
    let wanted = -gradient(x, &|x| 0.5 * ks * (x - target).norm_squared());
    let mistakes = [
        (-wanted, "the sign is flipped, so the mouse pushes the particle away"),
        (ks * wanted.normalize(), "the pull should grow with the distance"),
    ];
    trial.expect("the force", mouse_force(x, v, target, ks, kd), wanted, &mistakes)
}

fn damps(trial: &mut Trial) -> Outcome {
    let (target, v, ks, kd) = (trial.vector(), trial.vector(), 50.0, trial.factor());
    for x in [target + trial.vector(), target] {
        given!(trial, x, v, target, ks, kd);
        let extra =
            mouse_force(x, v, target, ks, kd) - mouse_force(x, Vec3::zeros(), target, ks, kd);
        let line = (x - target).normalize();
        let mistakes = [
            (0.0 * v, "there is no damper"),
            (-v, "the sign of the damper is flipped, so it puts energy in"),
            (v.dot(&line) * line, "this damps only along the spring, so the particle would orbit"),
        ];
        trial.expect("the velocity that the damper resists", extra / -kd, v, &mistakes)?;
    }
    Ok(())
}

/// The two roots of m s² + kd s + ks = 0 meet where the damping ratio is 1.
fn critical(trial: &mut Trial) -> Outcome {
    let (ks, mass) = (20.0 * trial.factor(), trial.factor());
    given!(trial, ks, mass);
    let decay = critical_damping(ks, mass) / (2.0 * mass);
    let mistakes = [
        (0.5, "a factor of 2 is missing"),
        (1.0 / mass.sqrt(), "mass is missing"),
        (1.0 / mass, "this is a rate in 1/s, and kd is in N s/m"),
    ];
    trial.expect("the damping ratio", decay / (ks / mass).sqrt(), 1.0, &mistakes)
}

pub fn step(world: &mut World) {
    let Some(mouse) = world.mouse.take() else { return world.advance(&World::forces) };
    world.advance(&|now| {
        let (mut forces, i) = (now.forces(), mouse.particle);
        let pull = mouse_force(now.x[i], now.v[i], mouse.target, mouse.stiffness, mouse.damping);
        forces.f[i] += pull;
        forces.input += pull.dot(&now.v[i]);
        forces
    });
}
