use crate::student::contact_force;
use kit::{Outcome, Part, Trial, Vec3, World, given, require};

pub const PARTS: &[Part] = &[
    ("holds up a particle, and lets it slide", holds),
    ("pushes, but never pulls", never_pulls),
    ("lets go of a particle that is not resting", lets_go),
];

/// A particle that rests and is pressed in: its gap, v and f, and the normal.
fn pressed(trial: &mut Trial) -> (f64, Vec3, Vec3, Vec3) {
    let ([n, along, side], gap) = (trial.frame(), trial.between(-5e-5, 9e-5));
    let v = trial.between(-0.04, 0.04) * n + trial.between(0.0, 2.0) * side;
    (gap, v, trial.factor() * along - trial.factor() * n, n)
}

fn holds(trial: &mut Trial) -> Outcome {
    let (gap, v, f, n) = pressed(trial);
    given!(trial, gap, v, f, n);
    let mistakes = [
        (f, "there is no force: only the speed along n decides whether the particle rests"),
        (Vec3::zeros(), "this cancels all of f, so nothing could slide"),
        (f + f.dot(&n) * n, "the sign of the force is flipped"),
    ];
    trial.expect(
        "the total force",
        f + contact_force(gap, v, f, n),
        n.cross(&f).cross(&n),
        &mistakes,
    )
}

/// Passes if a resting particle feels the wall, and one that is `changed` does not.
fn only_before(trial: &mut Trial, changed: (f64, Vec3, Vec3, Vec3), mistake: &str) -> Outcome {
    let (gap, v, f, n) = pressed(trial);
    given!(trial, gap, v, f, n);
    require(
        contact_force(gap, v, f, n).dot(&n) > 0.0,
        "the wall does not push a resting particle",
    )?;
    let (gap, v, f, n) = changed;
    given!(trial, gap, v, f, n);
    require(trial.close(contact_force(gap, v, f, n), Vec3::zeros()), mistake)
}

fn never_pulls(trial: &mut Trial) -> Outcome {
    let (gap, v, f, n) = pressed(trial);
    only_before(trial, (gap, v, -f, n), "the wall pulls on a particle that is being lifted off")
}

fn lets_go(trial: &mut Trial) -> Outcome {
    let ((gap, v, f, n), height) = (pressed(trial), trial.between(2e-4, 0.01));
    given!(trial, v, f, n);
    let sunk =
        contact_force(-height, v, f, n).dot(&n) > 0.0 || contact_force(gap, v, f, n).norm() == 0.0;
    require(sunk, "a particle that has sunk in falls through: a negative gap counts as near")?;
    only_before(trial, (height, v, f, n), "the wall holds up a particle that is in the air")?;
    only_before(trial, (gap, v + 0.2 * n, f, n), "the wall pushes a particle that is flying off")?;
    only_before(trial, (gap, v - 0.2 * n, f, n), "a fast approach is an impact, not a rest")
}

/// A particle that lands is stopped dead. From then on only the contact force holds it up.
pub fn step(world: &mut World) {
    let before = world.x.clone();
    world.advance(&|now| {
        let mut forces = now.forces();
        for (i, f) in forces.f.iter_mut().enumerate() {
            for wall in &now.walls {
                *f += contact_force(wall.gap(now.x[i]), now.v[i], *f, wall.normal);
            }
        }
        forces
    });
    for wall in &world.walls {
        for (i, &before) in before.iter().enumerate() {
            let (gap, speed) = (wall.gap(world.x[i]), wall.normal.dot(&world.v[i]));
            if gap < 0.0 && wall.gap(before) > 1e-9 {
                world.x[i] -= gap * wall.normal;
                world.v[i] -= speed * wall.normal;
                world.lost += 0.5 * world.mass[i] * speed * speed;
            }
        }
    }
}
