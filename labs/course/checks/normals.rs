use crate::student::normals;
use kit::{Outcome, Part, Trial, Vec3, World, given, require};

pub const PARTS: &[Part] = &[
    ("works on a slanted segment", slanted),
    ("works along every axis and diagonal", along_axes),
    ("works on a very short segment", short),
];

fn slanted(trial: &mut Trial) -> Outcome {
    let (a, along) = (trial.vector(), trial.vector());
    sound(trial, a, a + along)
}

fn along_axes(trial: &mut Trial) -> Outcome {
    let length = trial.factor();
    for k in (0..27).filter(|&k| k != 13) {
        let [x, y, z] = [k % 3, k / 3 % 3, k / 9].map(|digit| f64::from(digit - 1));
        sound(trial, Vec3::zeros(), length * Vec3::new(x, y, z))?;
    }
    Ok(())
}

fn short(trial: &mut Trial) -> Outcome {
    let (a, along) = (trial.vector(), 1e-4 * trial.vector());
    sound(trial, a, a + along)
}

fn sound(trial: &mut Trial, a: Vec3, b: Vec3) -> Outcome {
    let (n1, n2) = normals(a, b);
    given!(trial, a, b, n1, n2);
    for n in [n1, n2] {
        require(
            n.norm() > 1e-12,
            "a normal is zero or NaN: is your helper vector parallel to this segment?",
        )?;
        let across = trial.close(n.normalize().dot(&(b - a).normalize()), 0.0);
        require(across, "a normal is not at right angles to the segment, which runs along b − a")?;
        require(trial.close(n.norm(), 1.0), "a normal does not have length 1")?;
    }
    require(trial.close(n1.dot(&n2), 0.0), "the two normals are not at right angles to each other")
}

/// The wire cancels the force along each normal.
pub fn step(world: &mut World) {
    world.advance(&|now| {
        let mut forces = now.forces();
        for wire in &now.wires {
            let (n1, n2) = normals(wire.point, wire.point + 0.2 * wire.tangent);
            let f = forces.f[wire.bead];
            forces.f[wire.bead] -= f.dot(&n1) * n1 + f.dot(&n2) * n2;
        }
        forces
    });
}
