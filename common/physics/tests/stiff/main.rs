//! Stiff cloth: finite elements, implicit integrators and self-collision.

mod elements;
mod implicit;
mod implicit_cloth;
mod self_collision;

use physics::cloth::{Cloth, Model};
use physics::contact::{Obstacle, Shape};
use physics::{Integrator, Method, Simulation, System, Vec3};

const G: f64 = 9.81;
const BOTH: [Integrator; 2] = [Integrator::ImplicitEuler, Integrator::ImplicitMidpoint];

fn method(integrator: Integrator, dt: f64) -> Method {
    let mut method = Method::default();
    (method.integrator, method.dt) = (integrator, dt);
    method
}

/// A cloth from (0, 0, 1).
fn sheet(size: [usize; 2], edges: [Vec3; 2], mass: f64, model: Model) -> System {
    let (cloth, particles) = Cloth::from_grid(size, Vec3::z(), edges, mass, model);
    let mut system = System::default();
    (system.cloth, system.particles) = (Some(cloth), particles);
    system
}

fn cloth(system: &mut System) -> &mut Cloth {
    system.cloth.as_mut().unwrap()
}

fn wall(point: Vec3, normal: Vec3, friction: f64) -> Obstacle {
    let mut wall = Obstacle::new(Shape::Wall { normal: normal.normalize() }, point);
    wall.material.friction = friction;
    wall
}

/// Steps for `duration`, and insists that every solve converged.
#[track_caller]
fn run(system: System, method: Method, duration: f64) -> Simulation {
    let mut simulation = Simulation::new(system, method).unwrap();
    advance(&mut simulation, duration);
    simulation
}

#[track_caller]
fn advance(simulation: &mut Simulation, duration: f64) {
    for _ in 0..(duration / simulation.method().dt).round() as usize {
        simulation.step();
    }
    let (troubles, method) = (simulation.troubles(), simulation.method());
    assert_eq!(troubles.unconverged, 0, "{troubles:?} with {method:?}");
}

#[track_caller]
fn assert_near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is not {expected} ± {within}");
}

/// A fixed jumble of vectors with components between −1 and 1.
fn jumble(i: usize) -> Vec3 {
    Vec3::from_fn(|axis, _| ((3 * i + axis + 1) as f64).powi(2).sin())
}
