use crate::student::crosses;
use kit::{Outcome, Part, Trial, Vec3, World, given, require};

pub const PARTS: &[Part] = &[
    ("cuts what it crosses, and nothing beyond its own ends", stroke_ends),
    ("misses a link that ends too soon", link_ends),
    ("cuts at any depth, and misses a parallel link", parallel),
];

/// Tries a link and a stroke whose lines meet at one point on the screen. Each runs between two
/// distances from that point. A `shift` makes the stroke parallel to the link, and that far off.
fn cuts(trial: &mut Trial, link: [f64; 2], stroke: [f64; 2], shift: Option<f64>) -> bool {
    let ([right, up, forward], centre) = (trial.frame(), trial.vector());
    let (sin, cos) = shift.map_or(trial.between(0.3, 2.8), |_| 0.0).sin_cos();
    let [a, b] = link.map(|s| centre + s * right + trial.between(-3.0, 3.0) * forward);
    let start = centre + shift.unwrap_or(0.0) * up;
    let [p, q] =
        stroke.map(|s| start + s * (cos * right + sin * up) + trial.between(-3.0, 3.0) * forward);
    let view = trial.sign() * trial.factor() * forward;
    given!(trial, a, b, p, q, view);
    crosses(a, b, p, q, view)
}

fn through(trial: &mut Trial) -> [f64; 2] {
    let way = trial.sign();
    [-way * trial.between(0.02, 2.0), way * trial.between(0.02, 2.0)]
}

fn short_of(trial: &mut Trial) -> [f64; 2] {
    let way = trial.sign();
    [way * trial.between(0.02, 2.0), way * trial.between(0.02, 2.0)]
}

fn hits(trial: &mut Trial) -> Outcome {
    for _ in 0..30 {
        let (link, stroke) = (through(trial), through(trial));
        require(
            cuts(trial, link, stroke, None),
            "a crossing is missed: judge only by how it looks along view",
        )?;
    }
    Ok(())
}

fn stroke_ends(trial: &mut Trial) -> Outcome {
    hits(trial)?;
    let (link, stroke) = (through(trial), short_of(trial));
    require(
        !cuts(trial, link, stroke, None),
        "the stroke cuts beyond its ends, as if it were an endless line",
    )
}

fn link_ends(trial: &mut Trial) -> Outcome {
    hits(trial)?;
    let (link, stroke) = (short_of(trial), through(trial));
    require(
        !cuts(trial, link, stroke, None),
        "the link is cut beyond its ends, as if it were an endless line",
    )
}

fn parallel(trial: &mut Trial) -> Outcome {
    hits(trial)?;
    let (link, stroke, shift) = (through(trial), through(trial), trial.between(0.01, 0.5));
    require(!cuts(trial, link, stroke, Some(shift)), "a link that is parallel to the stroke is cut")
}

/// Particles 0 and 1 are the ends of the stroke. What a cut spring has stored is lost.
pub fn step(world: &mut World) {
    let (x, due) = (&world.x, world.time >= world.parameter("time"));
    for spring in world.springs.iter_mut().filter(|spring| due && !spring.cut) {
        let [a, b] = spring.ends.map(|i| x[i]);
        spring.cut = crosses(a, b, x[0], x[1], Vec3::y());
        if spring.cut {
            world.lost += 0.5 * spring.stiffness * ((b - a).norm() - spring.rest).powi(2);
        }
    }
    world.advance(&World::forces);
    // A weight that reaches the floor stops there.
    let floor = world.walls[0];
    for i in 0..world.x.len() {
        let lift = -floor.gap(world.x[i]) * floor.normal;
        if floor.gap(world.x[i]) < 0.0 {
            world.lost +=
                world.mass[i] * (0.5 * world.v[i].norm_squared() + world.gravity.dot(&lift));
            (world.x[i], world.v[i]) = (world.x[i] + lift, Vec3::zeros());
        }
    }
}

pub fn lines(world: &World) -> Vec<Vec<Vec3>> {
    vec![world.x[..2].to_vec()]
}
