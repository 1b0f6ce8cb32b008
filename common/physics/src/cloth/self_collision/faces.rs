//! Keeping the faces apart: find the pairs that may touch, push them apart, and look again.

use super::candidates::Candidates;
use super::response::{PASSES, Response};
use super::surface::Surface;
use super::zones::Zones;
use crate::contact::Obstacle;
use crate::{Particles, Vec3};

/// How many times pairs are looked for and pushed apart, before the last resort.
const ROUNDS: usize = 3;

#[derive(Clone, Default)]
pub(super) struct Faces {
    pub surface: Surface,
    candidates: Candidates,
    zones: Zones,
}

impl Faces {
    /// Call this when the surface has changed.
    pub fn forget(&mut self) {
        self.candidates.forget();
    }

    /// Parts the faces that have met on their way from `before`.
    pub fn separate(
        &mut self,
        before: &[Vec3],
        particles: &mut Particles,
        obstacles: &[Obstacle],
        response: &mut Response,
    ) {
        let (Self { surface, candidates, zones }, count) = (self, before.len());
        candidates.start(surface, before, &particles.x[..count]);
        for round in 0.. {
            let pairs = &mut candidates.halves;
            let settled = match round < ROUNDS {
                true => (0..PASSES).any(|_| !response.pass(pairs, before, particles, obstacles)),
                false => !zones.bind(pairs, before, particles, obstacles, response),
            };
            // A push may have taken a particle towards something new.
            if !candidates.catch_up(surface, before, &particles.x[..count]) && settled {
                break;
            }
        }
        zones.clear();
    }
}
