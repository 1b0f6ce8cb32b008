//! A solution also compiles against the labs' own `Vec3`, so it can move into a lab as it is.

#![allow(dead_code, reason = "most of the solutions are here only to be compiled")]

extern crate physics as kit;

use physics::{Constraint, Flow, Force, Method, Simulation, State, System, Vec3};
use std::sync::Arc;

#[path = "../solutions/centripetal.rs"]
mod centripetal;
#[path = "../solutions/cut-test.rs"]
mod cut_test;
#[path = "../solutions/euler.rs"]
mod euler;
#[path = "../solutions/feedback.rs"]
mod feedback;
#[path = "../solutions/fem-triangle.rs"]
mod fem_triangle;
#[path = "../solutions/forest-ruth.rs"]
mod forest_ruth;
#[path = "../solutions/lambda.rs"]
mod lambda;
#[path = "../solutions/link-projection.rs"]
mod link_projection;
#[path = "../solutions/midpoint.rs"]
mod midpoint;
#[path = "../solutions/mouse-spring.rs"]
mod mouse_spring;
#[path = "../solutions/normals.rs"]
mod normals;
#[path = "../solutions/pulley.rs"]
mod pulley;
#[path = "../solutions/quadratic-drag.rs"]
mod quadratic_drag;
#[path = "../solutions/resting-contact.rs"]
mod resting_contact;
#[path = "../solutions/rk4.rs"]
mod rk4;
#[path = "../solutions/rotating-hoop.rs"]
mod rotating_hoop;
#[path = "../solutions/slack-rope.rs"]
mod slack_rope;
#[path = "../solutions/spring.rs"]
mod spring;
#[path = "../solutions/symplectic-euler.rs"]
mod symplectic_euler;
#[path = "../solutions/verlet.rs"]
mod verlet;
#[path = "../solutions/wall-impulse.rs"]
mod wall_impulse;
#[path = "../solutions/wire-friction.rs"]
mod wire_friction;
#[path = "../solutions/xpbd.rs"]
mod xpbd;

struct Air;

impl Force for Air {
    fn apply(&self, state: State, f: &mut [Vec3]) -> Flow {
        let (wind, k) = (3.0 * Vec3::x(), 0.5);
        f[0] += quadratic_drag::drag(state.v[0], wind, k);
        let (lost, input) = quadratic_drag::power(state.v[0], wind, k);
        Flow { lost, input }
    }
}

struct Pulley;

impl Constraint for Pulley {
    fn particles(&self) -> &[usize] {
        &[0, 1]
    }

    fn evaluate(&self, _: usize, q: &[Vec3], j: &mut [Vec3]) -> f64 {
        let (c, gradients) = pulley::constraint([q[0], q[1]], 6.0);
        j.copy_from_slice(&gradients);
        c
    }
}

fn after(steps: u32, system: System) -> Simulation {
    let mut simulation = Simulation::new(system, Method::default()).unwrap();
    (0..steps).for_each(|_| simulation.step());
    assert!(simulation.accounts().error().abs() < 1e-6);
    simulation
}

#[test]
fn the_drag_is_a_force_that_reaches_the_terminal_speed() {
    let mut system = System::default();
    system.particles.add(Vec3::zeros(), 1.0);
    system.forces.push(Arc::new(Air));
    let v = after(8000, system).system().particles.v[0];
    assert!((v - Vec3::new(3.0, 0.0, -(9.81_f64 / 0.5).sqrt())).norm() < 1e-5, "{v}");
}

#[test]
fn the_pulley_is_a_constraint_that_makes_atwoods_machine() {
    let mut system = System::default();
    for mass in [3.0, 2.0] {
        system.particles.add(-3.0 * Vec3::z(), mass);
    }
    system.constraints.push(Arc::new(Pulley));
    let v = after(1000, system).system().particles.v[0];
    assert!((v.z + 9.81 * (3.0 - 2.0) / (3.0 + 2.0)).abs() < 1e-6, "{v}");
}
