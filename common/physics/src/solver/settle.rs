//! Moving a system onto its constraints, to learn whether they can all be met.

use super::coupled::Coupled;
use crate::{Refusal, System, Vec3};

/// A copy of the system, moved as near to meeting its hard constraints as damped Gauss–Newton
/// steps can bring it. Constraints that it still violates conflict with one another.
pub fn settled(system: &System) -> Result<System, Refusal> {
    let mut system = system.clone();
    let Coupled { mut jacobian, mut normal, lambda: mut change, .. } = Coupled::new(&system)?;
    let [low, high] = system.bounds();
    let size = (high - low).norm().max(1e-3);
    let mut shift = vec![Vec3::zeros(); system.particles.len()];
    let mut badness = |system: &System| {
        jacobian.update(system, &system.particles.x);
        (jacobian.c.iter().map(|c| c * c).sum::<f64>().sqrt(), jacobian.clone())
    };
    let mut shakes = 0;
    for _ in 0..200 {
        let (error, jacobian) = badness(&system);
        if error < 1e-13 * size {
            break;
        }
        change.iter_mut().zip(&jacobian.c).for_each(|(change, c)| *change = -c);
        normal.factor(&jacobian, &system.particles.w);
        normal.solve(&mut change);
        shift.fill(Vec3::zeros());
        jacobian.displace(&change, &system.particles.w, &mut shift);
        // Take as much of the step as helps.
        let start = system.particles.x.clone();
        let helped = (0..30).any(|halvings| {
            for (i, x) in system.particles.x.iter_mut().enumerate() {
                *x = start[i] + shift[i] * 0.5_f64.powi(halvings);
            }
            badness(&system).0 < error * (1.0 - 1e-6)
        });
        if !helped {
            system.particles.x = start;
            if shakes == 3 || error < 1e-9 * size {
                break;
            }
            // A straight chain that is too long has no gradient towards buckling. Give it a nudge.
            shakes += 1;
            for i in (0..shift.len()).filter(|&i| system.particles.w[i] > 0.0) {
                let k = (7 * i + shakes) as f64;
                system.particles.x[i] += error.min(size) * 0.1 * Vec3::new(k.sin(), 0.0, k.cos());
            }
        }
        system.catch_up(0.0);
    }
    Ok(system)
}
