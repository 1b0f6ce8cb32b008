//! Copying a system or a simulation.
//!
//! A derived `Clone` would be compiled afresh in each file that calls it, and again whenever a line
//! moved in any type that it copies. That would nearly double the wait after an edit to the physics.

use super::Simulation;
use crate::System;

impl Clone for System {
    fn clone(&self) -> Self {
        copy_system(self)
    }
}

impl Clone for Simulation {
    fn clone(&self) -> Self {
        copy_simulation(self)
    }
}

#[inline(never)]
fn copy_system(original: &System) -> System {
    System {
        particles: original.particles.clone(),
        springs: original.springs.clone(),
        forces: original.forces.clone(),
        rods: original.rods.clone(),
        beads: original.beads.clone(),
        wires: original.wires.clone(),
        constraints: original.constraints.clone(),
        one_sided: original.one_sided.clone(),
        paths: original.paths.clone(),
        cloth: original.cloth.clone(),
        obstacles: original.obstacles.clone(),
        stepper: original.stepper.clone(),
        ..*original
    }
}

#[inline(never)]
fn copy_simulation(original: &Simulation) -> Simulation {
    Simulation {
        system: original.system.clone(),
        code_reason: original.code_reason.clone(),
        backend: original.backend.clone(),
        work: original.work.clone(),
        collider: original.collider.clone(),
        ghosts: original.ghosts.clone(),
        drift: original.drift.clone(),
        ..*original
    }
}
