use crate::student::{energy, forces};
use kit::{Outcome, Part, Trial, Vec3, World, given, gradient, require};

pub const PARTS: &[Part] = &[
    ("a stretch stores the right energy, however the triangle is turned", stretched),
    ("so does a shear", sheared),
    ("the forces are minus the gradient of the energy", conservative),
    ("the forces keep momentum and angular momentum", balanced),
];

/// A relaxed triangle, its area, and the same corners once x and y have become `columns`.
fn deformed(trial: &mut Trial, columns: [Vec3; 2]) -> ([Vec3; 3], f64, [Vec3; 3]) {
    let (base, height, turn) =
        (trial.factor(), trial.sign() * trial.factor(), trial.between(0.0, 6.0));
    let (along, shift) = (Vec3::new(turn.cos(), turn.sin(), 0.0), trial.vector());
    let apex = trial.between(-0.5, 1.5) * base * along + height * Vec3::z().cross(&along);
    let rest = [Vec3::zeros(), base * along, apex].map(|r| r + Vec3::new(shift.y, shift.z, 0.0));
    (rest, (base * height).abs() / 2.0, rest.map(|r| shift + r.x * columns[0] + r.y * columns[1]))
}

/// Stretching by s along one direction is the strain (s² − 1)/2 along it, and none across.
fn stretched(trial: &mut Trial) -> Outcome {
    let ([u, w, _], mu, lambda) = (trial.frame(), trial.factor(), trial.factor());
    for (s, t) in [(trial.factor(), 1.0), (trial.factor(), trial.factor())] {
        let (rest, area, x) = deformed(trial, [s * u, t * w]);
        given!(trial, rest, x, mu, lambda);
        let (e1, e2) = ((s * s - 1.0) / 2.0, (t * t - 1.0) / 2.0);
        let separate = area * (mu + lambda / 2.0) * (e1 * e1 + e2 * e2);
        let (found, wanted) = (energy(rest, x, mu, lambda), separate + area * lambda * e1 * e2);
        let mistakes = [
            (-wanted, "the area is negative when the corners go round the other way"),
            (2.0 * wanted, "a triangle has half the area of a parallelogram"),
            (wanted / area, "the rest area is missing"),
            (wanted * s * t, "this uses the present area, not the rest area"),
            (4.0 * wanted, "the strain is missing its half"),
            (separate, "λ goes with the square of the sum E₁₁ + E₂₂, not the sum of the squares"),
            (found, "print your E: this triangle is stretched along x or y, and is not sheared"),
        ];
        trial.expect("the energy", found, wanted, &mistakes)?;
    }
    Ok(())
}

/// Closing the right angle between x and y, with no change of length, is a pure shear.
fn sheared(trial: &mut Trial) -> Outcome {
    let ([u, w, _], mu, lambda) = (trial.frame(), trial.factor(), trial.factor());
    let (sin, cos) = trial.between(0.3, 1.0).sin_cos();
    let (rest, area, x) = deformed(trial, [u, sin * u + cos * w]);
    given!(trial, rest, x, mu, lambda);
    let wanted = area * mu * sin * sin / 2.0;
    let mistakes =
        [(wanted / 2.0, "E₁₂ counts twice, once as E₂₁"), (0.0, "the shear strain is missing")];
    trial.expect("the energy", energy(rest, x, mu, lambda), wanted, &mistakes)
}

fn conservative(trial: &mut Trial) -> Outcome {
    let (columns, mu, lambda) = ([trial.vector(), trial.vector()], trial.factor(), trial.factor());
    let (rest, _, x) = deformed(trial, columns);
    given!(trial, rest, x, mu, lambda);
    require(energy(rest, x, mu, lambda) != 0.0, "the triangle stores no energy")?;
    for (k, force) in forces(rest, x, mu, lambda).into_iter().enumerate() {
        let with_corner = |corner| std::array::from_fn(|i| if i == k { corner } else { x[i] });
        let slope = gradient(x[k], &|corner| energy(rest, with_corner(corner), mu, lambda));
        let mistakes = [
            (slope, "the sign of the forces is flipped"),
            (force, "the forces don't match your energy"),
        ];
        trial.expect(&format!("the force on corner {k}"), force, -slope, &mistakes)?;
    }
    Ok(())
}

fn balanced(trial: &mut Trial) -> Outcome {
    let (columns, mu, lambda) = ([trial.vector(), trial.vector()], trial.factor(), trial.factor());
    let (rest, _, x) = deformed(trial, columns);
    given!(trial, rest, x, mu, lambda);
    let f = forces(rest, x, mu, lambda);
    let size: f64 = f.iter().map(Vec3::norm).sum();
    require(size != 0.0, "there are no forces")?;
    let (total, torque) = (f[0] + f[1] + f[2], (0..3).map(|k| x[k].cross(&f[k])).sum::<Vec3>());
    trial.expect("the total force, as a share of its terms,", total / size, Vec3::zeros(), &[])?;
    trial.expect("the torque over the size of the forces", torque / size, Vec3::zeros(), &[])
}

/// The sheet starts relaxed and level. Its Lamé constants are those of plane stress.
pub fn step(world: &mut World) {
    let (young, poisson) = (world.parameter("young"), world.parameter("poisson"));
    let (mu, lambda) = (young / (2.0 + 2.0 * poisson), young * poisson / (1.0 - poisson * poisson));
    world.advance(&|now| {
        let mut total = now.forces();
        for corners in &now.triangles {
            let rest = corners.map(|i| Vec3::new(now.start[i].x, now.start[i].y, 0.0));
            for (&i, f) in corners.iter().zip(forces(rest, corners.map(|i| now.x[i]), mu, lambda)) {
                total.f[i] += f;
            }
        }
        total
    });
}
