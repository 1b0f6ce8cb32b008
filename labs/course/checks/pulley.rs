use crate::student::{constraint, tension};
use kit::{Outcome, Part, Trial, Vec3, World, derivatives, given, gradient};

pub const PARTS: &[Part] = &[
    ("J is the gradient of C", jacobian),
    ("Atwood's machine has the textbook tension", atwood),
    ("the rope keeps its length while both ends swing", swinging),
];

fn jacobian(trial: &mut Trial) -> Outcome {
    let (sides, length) = ([trial.factor(), trial.factor()], trial.factor());
    let x = sides.map(|side| side * trial.direction());
    given!(trial, x, length);
    let (c, j) = constraint(x, length);
    trial.expect("C", c, sides[0] + sides[1] - length, &[])?;
    let first = gradient(x[0], &|moved| constraint([moved, x[1]], length).0);
    let second = gradient(x[1], &|moved| constraint([x[0], moved], length).0);
    for (k, slope) in [first, second].into_iter().enumerate() {
        let mistakes = [
            (-slope, "the sign of J is flipped: either end makes C grow by moving outwards"),
            (sides[k] * slope, "J is not normalized"),
        ];
        trial.expect(["∂C/∂x₀", "∂C/∂x₁"][k], j[k], slope, &mistakes)?;
    }
    Ok(())
}

fn atwood(trial: &mut Trial) -> Outcome {
    let (g, mass) = (9.81 * trial.direction(), [trial.factor(), trial.factor()]);
    let x = [trial.factor(), trial.factor()].map(|side| side * g.normalize());
    let (v, f) = ([Vec3::zeros(); 2], mass.map(|m| m * g));
    given!(trial, x, v, f, mass);
    let (sum, product) = (mass[0] + mass[1], mass[0] * mass[1]);
    let wanted = 2.0 * g.norm() * product / sum;
    let mistakes = [
        (-wanted, "the sign is flipped: the tension is −λ"),
        (g.norm() * sum / 2.0, "mass is missing: W divides each term by its own mass"),
        (g.norm() * product, "mass is missing from J W f"),
        (g.norm(), "mass is missing from J W Jᵀ"),
        (2.0 * g.norm() / sum, "W holds the inverse masses"),
    ];
    trial.expect("the tension", tension(x, v, f, mass), wanted, &mistakes)
}

fn swinging(trial: &mut Trial) -> Outcome {
    let (x, f) = ([trial.vector(), trial.vector()], [trial.vector(), trial.vector()]);
    let (mass, paid_out) = ([trial.factor(), trial.factor()], trial.factor());
    let n = x.map(|x| x.normalize());
    let v = [0, 1].map(|k| n[k].cross(&trial.vector()) + [paid_out, -paid_out][k] * n[k]);
    given!(trial, x, v, f, mass);
    let pull = tension(x, v, f, mass);
    let a = [0, 1].map(|k| (f[k] - pull * n[k]) / mass[k]);
    let growth = |a: [Vec3; 2]| {
        derivatives(&|t| (0..2).map(|k| (x[k] + t * v[k] + t * t / 2.0 * a[k]).norm()).sum()).1
    };
    let coasting = growth([Vec3::zeros(); 2]);
    let mistakes = [
        (coasting, "J̇v is missing: a swinging end needs a centripetal force"),
        (2.0 * coasting, "the sign of J̇v is flipped"),
        (
            -paid_out.powi(2) * (1.0 / x[0].norm() + 1.0 / x[1].norm()),
            "only the velocity across the rope counts in J̇v",
        ),
        (growth(a), "check J̇v on one end that swings in a circle: it should be v² / |x|"),
    ];
    trial.expect("C̈", growth(a), 0.0, &mistakes)
}

/// Particles 0 and 1 are on the rope.
pub fn step(world: &mut World) {
    world.advance(&|now| {
        let mut forces = now.forces();
        let [x, v, f] = [&now.x, &now.v, &forces.f].map(|all| [all[0], all[1]]);
        let pull = tension(x, v, f, [now.mass[0], now.mass[1]]);
        for (f, j) in forces.f.iter_mut().zip(constraint(x, 0.0).1) {
            *f -= pull * j;
        }
        forces
    });
}

pub fn lines(world: &World) -> Vec<Vec<Vec3>> {
    vec![vec![world.x[0], Vec3::zeros(), world.x[1]]]
}
