//! Copying a system or a simulation.
//!
//! A derived `Clone` would be compiled afresh in each file that calls it, and again whenever a line
//! moved in any type that it copies. That would nearly double the wait after an edit to the physics.

use super::Simulation;
use crate::System;

impl Clone for System {
    #[inline(never)]
    fn clone(&self) -> Self {
        Self {
            particles: self.particles.clone(),
            springs: self.springs.clone(),
            forces: self.forces.clone(),
            rods: self.rods.clone(),
            beads: self.beads.clone(),
            wires: self.wires.clone(),
            constraints: self.constraints.clone(),
            one_sided: self.one_sided.clone(),
            paths: self.paths.clone(),
            cloth: self.cloth.clone(),
            obstacles: self.obstacles.clone(),
            stepper: self.stepper.clone(),
            ..*self
        }
    }
}

impl Clone for Simulation {
    #[inline(never)]
    fn clone(&self) -> Self {
        Self {
            system: self.system.clone(),
            code_reason: self.code_reason.clone(),
            backend: self.backend.clone(),
            work: self.work.clone(),
            collider: self.collider.clone(),
            ghosts: self.ghosts.clone(),
            drift: self.drift.clone(),
            ..*self
        }
    }
}
