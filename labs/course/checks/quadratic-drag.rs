use crate::student::{drag, power};
use kit::{Outcome, Part, Trial, Vec3, World, given, require};

pub const PARTS: &[Part] = &[
    ("balances the weight at the terminal speed, in any direction", terminal),
    ("depends only on the velocity relative to the air", relative),
    ("keeps books that balance", books),
];

fn terminal(trial: &mut Trial) -> Outcome {
    let (down, weight, k) = (trial.direction(), 20.0 * trial.factor(), trial.factor());
    let speed = (weight / k).sqrt();
    let (v, wind) = (speed * down, Vec3::zeros());
    given!(trial, v, wind, k);
    let by_axis = -k * Vec3::new(v.x * v.x.abs(), v.y * v.y.abs(), v.z * v.z.abs());
    let mistakes = [
        (weight * down, "the sign is flipped, so the air speeds the particle up"),
        (-weight / speed * down, "this is linear in the speed, not quadratic"),
        (
            -weight * speed * down,
            "this goes as the cube: the vector u holds one factor of the speed",
        ),
        (by_axis, "each component is squared by itself, so the drag depends on the axes"),
    ];
    trial.expect("the drag", drag(v, wind, k), -weight * down, &mistakes)
}

fn relative(trial: &mut Trial) -> Outcome {
    let (v, wind, k, calm) = (trial.vector(), trial.vector(), trial.factor(), Vec3::zeros());
    given!(trial, v, wind, k);
    require(drag(v, calm, k).dot(&v) < 0.0, "the drag does not oppose the motion")?;
    let mistakes = [
        (drag(v, calm, k), "the wind is not used"),
        (drag(v + wind, calm, k), "the sign of the wind is flipped"),
    ];
    trial.expect("the drag", drag(v, wind, k), drag(v - wind, calm, k), &mistakes)?;
    trial.expect("the drag when v is the wind", drag(wind, wind, k), calm, &[])
}

fn books(trial: &mut Trial) -> Outcome {
    let (v, wind, k) = (trial.vector(), trial.vector(), trial.factor());
    given!(trial, v, wind, k);
    let ((lost, input), work) = (power(v, wind, k), drag(v, wind, k).dot(&v));
    let heat = k * (v - wind).norm().powi(3);
    let mistakes = [
        (-heat, "a loss counts as positive"),
        (-work, "the heat comes from the motion relative to the air, not to the ground"),
    ];
    trial.expect("the power lost", lost, heat, &mistakes)?;
    let mistakes = [
        (-lost, "the wind does work too"),
        (-work - 2.0 * lost, "the sign of the input is flipped"),
    ];
    trial.expect("input − lost", input - lost, work, &mistakes)
}

pub fn step(world: &mut World) {
    let (wind, k) = (world.parameter("wind") * Vec3::x(), world.parameter("k"));
    world.advance(&|now| {
        let mut forces = now.forces();
        for (i, &v) in now.v.iter().enumerate().filter(|&(i, _)| now.w[i] > 0.0) {
            let (lost, input) = power(v, wind, k);
            forces.f[i] += drag(v, wind, k);
            forces.lost += lost;
            forces.input += input;
        }
        forces
    });
}
