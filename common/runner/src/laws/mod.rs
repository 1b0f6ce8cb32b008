//! The physics that a scene gives as formulas: forces, potentials, constraints, paths and probes.
//!
//! `reader` turns a formula's text into algebra, from which its exact derivatives follow. A [`Law`]
//! works those out. `force` and `constraint` hand them to the physics.

pub(crate) mod constraint;
pub(crate) mod force;
pub(crate) mod reader;
pub(crate) mod undefined;

use crate::input::formula::Tape;
use crate::scene::Item;
use physics::Vec3;
use std::sync::Arc;

/// The variables of every law, in order: the time, then a wire's u or a particle's m, then
/// x, y, z, vx, vy and vz of each particle that it names.
pub(crate) const TIME: usize = 0;
pub(crate) const U_OR_M: usize = 1;

/// The variable for `part` of the law's particle number `k`: 0 to 2 for x, and 3 to 5 for v.
pub(crate) const fn variable(k: usize, part: usize) -> usize {
    2 + 6 * k + part
}

/// Some formulas of one entry of a scene, or their derivatives.
#[derive(Clone)]
pub(crate) struct Law {
    tape: Tape,
    /// The entry, and the keys that its outputs come from in turn.
    source: Arc<(Item, Vec<&'static str>)>,
}

impl Law {
    /// Gives `read` the outputs. `particle(k)` is the position and velocity of its particle number k.
    #[inline(always)]
    pub fn at<T>(
        &self,
        [time, u_or_m]: [f64; 2],
        particle: impl Fn(usize) -> [Vec3; 2],
        read: impl FnOnce(&[f64]) -> T,
    ) -> T {
        let fill = |variables: &mut [f64]| {
            (variables[TIME], variables[U_OR_M]) = (time, u_or_m);
            for (k, six) in variables[variable(0, 0)..].as_chunks_mut().0.iter_mut().enumerate() {
                let [x, v] = particle(k);
                *six = [x.x, x.y, x.z, v.x, v.y, v.z];
            }
        };
        self.tape.run(fill, |variables, outputs| {
            let mut sum = 0.0;
            for output in outputs {
                sum += output;
            }
            if !f64::is_finite(sum) {
                undefined::note(self, variables, outputs);
            }
            read(outputs)
        })
    }

    /// The outputs of a law that names no particle, three at a time.
    pub fn vectors<const N: usize>(&self, time: f64, u: f64) -> [Vec3; N] {
        self.at([time, u], |_| Default::default(), |all| std::array::from_fn(|k| vector(all, k)))
    }
}

/// Numbers 3k to 3k + 2 of `all`.
#[inline(always)]
fn vector(all: &[f64], k: usize) -> Vec3 {
    Vec3::new(all[3 * k], all[3 * k + 1], all[3 * k + 2])
}
