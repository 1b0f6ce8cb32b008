use crate::student::impulse;
use kit::{Outcome, Part, Trial, Vec3, World, given, require};

pub const PARTS: &[Part] = &[
    ("gives back the right share of the approach speed", rebounds),
    ("pushes only along the normal", frictionless),
    ("acts only on a particle that approaches", one_sided),
];

fn rebounds(trial: &mut Trial) -> Outcome {
    let (n, speed, mass) = (trial.direction(), trial.factor(), trial.factor());
    for restitution in [trial.between(0.1, 0.9), 0.0, 1.0] {
        let (v, back) = (-speed * n, restitution * speed);
        given!(trial, v, n, mass, restitution);
        let after = v + impulse(v, n, mass, restitution) / mass;
        let mistakes = [
            ((back + speed) / mass - speed, "mass is missing: an impulse is a change of momentum"),
            (back - speed, "the impulse must first stop the particle, then send it back"),
            (back / mass - speed, "this is the new velocity, not the impulse"),
            (-back - 2.0 * speed, "the sign of the impulse is flipped"),
            (-speed, "there is no impulse: a particle approaches when v·n is negative"),
        ];
        trial.expect("the speed away from the wall", after.dot(&n), back, &mistakes)?;
    }
    Ok(())
}

fn frictionless(trial: &mut Trial) -> Outcome {
    let ([n, along, _], mass, restitution) =
        (trial.frame(), trial.factor(), trial.between(0.1, 0.9));
    let v = trial.factor() * along - trial.factor() * n;
    given!(trial, v, n, mass, restitution);
    let (glancing, head_on) =
        (impulse(v, n, mass, restitution), impulse(v.dot(&n) * n, n, mass, restitution));
    require(head_on.dot(&n) > 0.0, "the wall does not push")?;
    require(trial.close(glancing, head_on), "the motion along the wall should play no part")
}

fn one_sided(trial: &mut Trial) -> Outcome {
    let ([n, along, _], mass, restitution) =
        (trial.frame(), trial.factor(), trial.between(0.1, 0.9));
    let v = trial.factor() * along + trial.factor() * n;
    given!(trial, v, n, mass, restitution);
    let leaving = trial.close(impulse(v, n, mass, restitution), Vec3::zeros());
    require(leaving, "the wall pulls back a particle that is already leaving")?;
    require(
        impulse(-v, n, mass, restitution).dot(&n) > 0.0,
        "the wall does not push when v is reversed",
    )
}

/// Steps as far as the impact, applies the impulse, and goes on.
pub fn step(world: &mut World) {
    let (dt, walls) = (world.dt, world.walls.clone());
    let pairs: Vec<_> =
        (0..world.x.len()).flat_map(|i| walls.iter().map(move |wall| (i, wall))).collect();
    let arrivals =
        pairs.iter().map(|(i, wall)| wall.gap(world.x[*i]) / -wall.normal.dot(&world.v[*i]));
    let first = arrivals.filter(|&time| time > 1e-9).fold(dt, f64::min);
    for part in [first, dt - first] {
        world.dt = part;
        world.advance(&World::forces);
        for &(i, wall) in &pairs {
            let (gap, m, e) = (wall.gap(world.x[i]), world.mass[i], wall.restitution);
            if gap < 1e-4 {
                let approach = wall.normal.dot(&world.v[i]).min(0.0);
                world.lost += 0.5 * m * (1.0 - e * e) * approach * approach;
                world.x[i] -= gap.min(0.0) * wall.normal;
                let kick = impulse(world.v[i], wall.normal, m, e);
                world.v[i] += world.w[i] * kick;
            }
        }
    }
}
