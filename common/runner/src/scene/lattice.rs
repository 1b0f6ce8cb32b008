//! From `[lattice]` to physics: a block of particles, joined by springs.

use super::key::lattice::*;
use super::{Scene, Value};
use crate::Result;
use physics::constraints::Distance;
use physics::{Mat3, Spring, System, Vec3};

/// Each particle has up to 16 springs of its own.
const MOST_PARTICLES: f64 = 64_000.0;

/// The place [i, j, k] of particle `number` in a lattice of this `size`.
pub(super) fn place(number: usize, size: [usize; 3]) -> [usize; 3] {
    [number % size[0], number / size[0] % size[1], number / (size[0] * size[1])]
}

/// The number of the particle at `place`, if that is within the lattice.
pub(super) fn number(place: Vec3, size: [usize; 3]) -> Option<usize> {
    let is_within = |c: usize| place[c].fract() == 0.0 && (0.0..size[c] as f64).contains(&place[c]);
    let [i, j, k] = [0, 1, 2].map(|c| place[c] as usize);
    (0..3).all(is_within).then(|| i + size[0] * (j + size[1] * k))
}

impl Scene {
    /// How many particles the lattice has along i, j and k. With no lattice, none.
    pub(super) fn lattice_size(&self) -> Result<[usize; 3]> {
        let Some(item) = self.items(SECTION).first() else { return Ok([0; 3]) };
        let size = item.need(PARTICLES)?;
        let shown = format!("{} × {} × {} particles", size.x, size.y, size.z);
        let (cause, fix) = match size {
            _ if size.iter().any(|&count| count < 1.0 || count.fract() != 0.0) => (
                format!("a lattice cannot be {shown}"),
                "give whole numbers from 1 up, as in [8, 8, 8]",
            ),
            _ if size.product() > MOST_PARTICLES => (
                format!("{shown} are past the limit of {MOST_PARTICLES}"),
                "use at most [40, 40, 40]",
            ),
            _ => return Ok([0, 1, 2].map(|c| size[c] as usize)),
        };
        Err(item.error(PARTICLES.name, cause, fix))
    }

    /// Adds the lattice's particles, and returns its springs.
    pub(super) fn add_lattice(&self, system: &mut System) -> Result<Vec<Spring>> {
        let Some(item) = self.items(SECTION).first() else { return Ok(Vec::new()) };
        let (size, first, particles) =
            (self.lattice_size()?, system.particles.len(), &mut system.particles);
        let edges = [I_EDGE, J_EDGE, K_EDGE].map(|edge| item.read(edge));
        if Mat3::from_columns(&edges.map(|edge| edge.normalize())).determinant().abs() < 1e-6 {
            let key = [K_EDGE, J_EDGE].into_iter().find(|&edge| item.has(edge)).unwrap_or(I_EDGE);
            let cause = "i_edge, j_edge and k_edge lie in one plane, so the lattice has no volume";
            return Err(item.error(key.name, cause, "point them different ways"));
        }
        let count: usize = size.iter().product();
        let at = |n: usize| Vec3::from(place(n, size).map(|c| c as f64));
        let cell = Mat3::from_columns(&[0, 1, 2].map(|c| edges[c] / (size[c] - 1).max(1) as f64));
        let (origin, mass) = (item.read(ORIGIN), item.read(MASS) / count as f64);
        let (velocity, radius) = (item.read(VELOCITY), item.read(RADIUS));
        for n in 0..count {
            let i = particles.add(origin + cell * at(n), mass);
            (particles.v[i], particles.radius[i]) = (velocity, radius);
        }
        for pin in item.read(PINS) {
            let fix = || format!("pins run from [0, 0, 0] to {:?}", place(count - 1, size));
            let off = || {
                item.error(
                    PINS.name,
                    format!("the pin {} is off the lattice", Value::from(pin)),
                    fix(),
                )
            };
            particles.pin(first + number(pin, size).ok_or_else(off)?);
        }

        // From each particle, half of the ways to its 26 neighbours. The other half come to it.
        let ways = (14..27).map(|n| Vec3::from(place(n, [3; 3]).map(|c| c as f64 - 1.0)));
        let (usual, damping, mut springs) = (item.read(STIFFNESS), item.read(DAMPING), Vec::new());
        let mut kinds = Vec::new();
        for way in ways {
            if way.norm_squared() == 1.0 {
                kinds.extend([
                    ("structural", way, None),
                    ("bend", 2.0 * way, item.read(BEND_STIFFNESS)),
                ]);
            } else {
                kinds.push(("shear", way, item.read(SHEAR_STIFFNESS)));
            }
        }
        kinds.retain(|kind| item.read(LINKS).contains(&kind.0.into()));
        for n in 0..count {
            for &(_, way, stiffness) in &kinds {
                let link = |other| Distance::new(first + n, first + other, (cell * way).norm());
                let spring = |other| Spring::new(link(other), stiffness.unwrap_or(usual), damping);
                springs.extend(number(at(n) + way, size).map(spring));
            }
        }
        Ok(springs)
    }
}
