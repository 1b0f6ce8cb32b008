use crate::student::hoop_force;
use kit::{Outcome, Part, Trial, Vec3, World, derivatives, given};

pub const PARTS: &[Part] = &[
    ("holds the bead on a hoop that stands still", |trial| follows(trial, false, true)),
    ("carries a bead round with the hoop", |trial| follows(trial, true, false)),
    ("holds a bead that slides while the hoop turns", |trial| follows(trial, true, true)),
];

fn turned(x: Vec3, angle: f64) -> Vec3 {
    let (sin, cos) = angle.sin_cos();
    Vec3::new(cos * x.x - sin * x.y, sin * x.x + cos * x.y, x.z)
}

/// Across the hoop, the bead must accelerate as any path that stays on the hoop does.
fn follows(trial: &mut Trial, turning: bool, sliding: bool) -> Outcome {
    let omega = if turning { trial.sign() * trial.factor() } else { 0.0 };
    let rate = if sliding { trial.sign() * trial.factor() } else { 0.0 };
    let (t, radius, angle) = (trial.factor(), trial.factor(), trial.between(0.3, 1.2));
    let path = |h: f64| {
        let (sin, cos) = (angle + rate * h).sin_cos();
        turned(radius * Vec3::new(sin, 0.0, -cos), omega * (t + h))
    };
    let [dx, dy, dz] = [0, 1, 2].map(|axis| derivatives(&|h| path(h)[axis]));
    let (x, v, needed) = (path(0.0), Vec3::new(dx.0, dy.0, dz.0), Vec3::new(dx.1, dy.1, dz.1));
    let (f, mass) = (trial.vector(), trial.factor());
    given!(trial, t, x, v, f, mass, omega);
    let force = hoop_force(t, x, v, f, mass, omega);
    let (a, outwards, across) = ((f + force) / mass, x / radius, turned(Vec3::y(), omega * t));

    let (found, wanted) = (a.dot(&outwards), needed.dot(&outwards));
    let along = force.dot(&outwards.cross(&across));
    let mistakes = [(along, "the hoop pushes along itself: look at the direction of n(t)")];
    trial.expect("the force along the hoop", along, 0.0, &mistakes)?;
    let mistakes = [
        (0.0, "the centripetal force is missing"),
        (wanted + f.dot(&outwards) / mass, "the hoop must also cancel the part of f along x"),
        (wanted + 2.0 * f.dot(&outwards) / mass, "the sign of f is flipped: the hoop cancels it"),
        (wanted * radius, "the centripetal force is m v² over the radius"),
        (wanted / mass, "mass is missing from the centripetal force"),
        (-radius * rate * rate, "the centripetal force comes from all of v, not only the sliding"),
    ];
    trial.expect("the outward acceleration", found, wanted, &mistakes)?;
    let wanted = needed.dot(&across);
    let mistakes = [
        (wanted + f.dot(&across) / mass, "the hoop must also cancel the part of f along n"),
        (wanted + 2.0 * f.dot(&across) / mass, "the sign of f is flipped: the hoop cancels it"),
        (0.0, "the Coriolis term is missing: n changes with time too"),
        (wanted / 2.0, "a factor of 2 is missing: ṅ·v turns up twice in the second derivative"),
        (-wanted, "the sign of the Coriolis term is flipped"),
        (wanted / mass, "mass is missing from the Coriolis term"),
    ];
    trial.expect("the acceleration out of the hoop's plane", a.dot(&across), wanted, &mistakes)
}

/// Particle 0 is the bead. The others mark the axis.
pub fn step(world: &mut World) {
    let omega = world.parameter("omega");
    world.advance(&|now| {
        let mut forces = now.forces();
        let force = hoop_force(now.time, now.x[0], now.v[0], forces.f[0], now.mass[0], omega);
        forces.f[0] += force;
        forces.input += force.dot(&now.v[0]);
        forces
    });
}

pub fn lines(world: &World) -> Vec<Vec<Vec3>> {
    let (radius, angle) = (world.start[0].norm(), world.parameter("omega") * world.time);
    let point = |k: u8| {
        let (sin, cos) = (f64::from(k) * std::f64::consts::TAU / 72.0).sin_cos();
        turned(radius * Vec3::new(sin, 0.0, cos), angle)
    };
    vec![(0..=72).map(point).collect(), world.x[1..].to_vec()]
}
