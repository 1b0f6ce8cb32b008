use crate::student::{distance, forces};
use kit::{Outcome, Part, Trial, Vec3, World, given, gradient};

pub const PARTS: &[Part] = &[
    ("J is the gradient of C", jacobian),
    ("coincident ends give no NaN", coincident),
    ("the force is minus the gradient of ½ ks C²", conservative),
    ("the damper takes the power kd Ċ²", damper),
];

fn jacobian(trial: &mut Trial) -> Outcome {
    let (a, length, rest) = (trial.vector(), trial.factor(), trial.factor());
    let b = a + length * trial.direction();
    given!(trial, a, b, rest);
    let (c, j) = distance(a, b, rest);
    let mistakes = [(rest - length, "the sign of C is flipped"), (length, "rest is not used")];
    trial.expect("C", c, length - rest, &mistakes)?;
    let slopes =
        [gradient(a, &|a| distance(a, b, rest).0), gradient(b, &|b| distance(a, b, rest).0)];
    for (k, slope) in slopes.into_iter().enumerate() {
        let mistakes = [
            (-slope, "the sign of J is flipped: which way must this end move to make C grow?"),
            (length * slope, "J is not normalized"),
        ];
        trial.expect(["∂C/∂a", "∂C/∂b"][k], j[k], slope, &mistakes)?;
    }
    Ok(())
}

fn coincident(trial: &mut Trial) -> Outcome {
    let (a, rest) = (trial.vector(), trial.factor());
    given!(trial, a, rest);
    let (c, j) = distance(a, a, rest);
    trial.expect(
        "C with b = a",
        c,
        -rest,
        &[(0.0, "only the gradient is zero where the ends coincide, not C")],
    )?;
    trial.expect("the size of J with b = a", j[0].norm() + j[1].norm(), 0.0, &[])
}

/// C = j₀·x₀ + j₁·x₁ + c is a constraint too, and not a distance.
fn conservative(trial: &mut Trial) -> Outcome {
    let (c, j) = (trial.sign() * trial.factor(), [trial.vector(), trial.vector()]);
    let (v, ks, kd) = ([Vec3::zeros(); 2], 10.0 * trial.factor(), trial.factor());
    given!(trial, c, j, v, ks, kd);
    let f = forces(c, j, v, ks, kd);
    for k in 0..2 {
        let wanted = -gradient(Vec3::zeros(), &|x| 0.5 * ks * (c + j[k].dot(&x)).powi(2));
        let mistakes = [
            (-wanted, "the sign of the force is flipped, so the spring pushes C away from zero"),
            (-f[1 - k], "the two forces are opposite only for a distance: give each its own j"),
        ];
        trial.expect(["the force on a", "the force on b"][k], f[k], wanted, &mistakes)?;
    }
    Ok(())
}

fn damper(trial: &mut Trial) -> Outcome {
    let (j, v) = ([trial.vector(), trial.vector()], [trial.vector(), trial.vector()]);
    let (c, ks, kd) = (0.0, 10.0 * trial.factor(), trial.factor());
    given!(trial, c, j, v, ks, kd);
    let (f, rates) = (forces(c, j, v, ks, kd), [j[0].dot(&v[0]), j[1].dot(&v[1])]);
    let rate = rates[0] + rates[1];
    let mistakes = [
        (-kd * rate * rate, "the sign of the damper is flipped, so it puts energy in"),
        (0.0, "there is no damper"),
        (kd * rate * (rates[0] - rates[1]), "Ċ adds its two terms: j holds the signs already"),
        (kd * rate * (rates[1] - rates[0]), "Ċ adds its two terms: j holds the signs already"),
        (kd * rate * rates[0], "Ċ has a term for each particle"),
        (kd * rate * rates[1], "Ċ has a term for each particle"),
    ];
    trial.expect("the power taken", -f[0].dot(&v[0]) - f[1].dot(&v[1]), kd * rate * rate, &mistakes)
}

pub fn step(world: &mut World) {
    world.advance(&|now| {
        let (mut total, lost) = (now.forces_without_springs(), now.forces().lost);
        for spring in now.springs.iter().filter(|spring| !spring.cut) {
            let [a, b] = spring.ends;
            let (c, j) = distance(now.x[a], now.x[b], spring.rest);
            let f = forces(c, j, [now.v[a], now.v[b]], spring.stiffness, spring.damping);
            total.f[a] += f[0];
            total.f[b] += f[1];
        }
        total.lost = lost;
        total
    });
}
