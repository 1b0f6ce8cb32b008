//! Once a simulation has warmed up, a step allocates nothing.

use physics::constraints::{Angle, Distance};
use physics::contact::{Obstacle, Shape};
use physics::wire::{Bead, Wire};
use physics::{Integrator, Method, Rod, Simulation, Solver, Spring, System, Vec3};
use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::sync::Arc;

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: every request goes unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { std::alloc::System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { std::alloc::System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// A bead on an open wire, from which a chain with a doubled rod and springs falls to a floor.
fn scene() -> System {
    let mut system = System::default();
    for i in 0..6 {
        system.particles.add(Vec3::new(0.3 * i as f64, 0.0, 0.5), 1.0);
    }
    let points = [system.particles.x[0], Vec3::new(0.2, 0.1, 0.3), Vec3::new(0.5, 0.0, 0.2)];
    let wire = Arc::new(Wire::spline(&points, false).unwrap());
    system.beads.push(Bead::new(wire, &mut system.particles, 0, 0.0, 0.0));
    system.rods.extend([0, 1, 2, 3, 3].map(|i| Rod::new(i, i + 1, 0.3)));
    system.springs.push(Spring::new(Distance::new(4, 5, 0.3), 50.0, 0.1));
    system.springs.push(Spring::new(Angle::new([3, 4, 5], 3.0), 0.1, 0.0));
    let mut floor = Obstacle::new(Shape::Wall { normal: Vec3::z() }, Vec3::zeros());
    (floor.material.restitution, floor.material.friction) = (0.4, 0.3);
    system.obstacles.push(floor);
    system
}

#[test]
fn a_step_allocates_nothing() {
    for &solver in Solver::ALL {
        for &integrator in Integrator::ALL {
            let mut method = Method::default();
            (method.solver, method.integrator, method.iterations) = (solver, integrator, 3);
            let Ok(mut sim) = Simulation::new(scene(), method) else { continue };
            sim.grab(5, Vec3::new(1.5, 0.2, 0.0));
            // The lists of contacts grow until they have held the most that this scene makes.
            (0..3000).for_each(|_| sim.step());
            sim.move_mouse(Vec3::new(1.0, -0.2, 0.3));
            let before = ALLOCATIONS.get();
            (0..500).for_each(|_| sim.step());
            assert_eq!(ALLOCATIONS.get(), before, "{solver:?} with {integrator:?}");
            assert!(sim.last_impact().is_some() && !sim.accounts().diverged());
        }
    }
}
