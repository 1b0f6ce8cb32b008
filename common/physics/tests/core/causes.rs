//! The error by its cause: each part against its closed form, and zero where nothing causes it.

use crate::support::*;
use physics::wire::{Bead, Joints, Wire};
use physics::{Integrator, Method, Solver, System, Vec3};
use std::f64::consts::TAU;
use std::sync::Arc;

/// A bead of 1 kg at 2 m/s on a level polygon of 40 sides, whose joints are left to feedback.
fn polygon() -> System {
    let corner = |k: u32| f64::from(k) * TAU / 40.0;
    let corners: Vec<_> = (0..40).map(corner).map(|u| Vec3::new(u.cos(), u.sin(), 0.0)).collect();
    let wire = Wire::segments(&corners, [0.0, 40.0], true, Joints::Feedback).unwrap();
    let mut system = ball(Vec3::zeros(), Vec3::zeros(), 1.0);
    system.beads.push(Bead::new(Arc::new(wire), &mut system.particles, 0, 0.5, 2.0));
    system
}

#[test]
fn with_no_constraint_or_obstacle_it_is_all_the_integrators() {
    let by_forces = every_method(0.01).into_iter().filter(|method| method.solver != Solver::Xpbd);
    each(by_forces.collect(), |method| {
        let sim = run(&oscillator(), method, 1.0);
        let parts = sim.accounts().error_by();
        assert_eq!([parts.feedback, parts.projection, parts.contact], [0.0; 3]);
        assert_eq!(parts.integrator, sim.accounts().error());
    });
}

#[test]
fn a_joint_takes_the_velocity_across_it_under_every_method() {
    each(every_method(1e-5), |mut method| {
        (method.feedback.stiffness, method.feedback.damping) = (1e6, 2e3);
        let sim = run(&polygon(), method, 0.8);
        // It passes 10 joints, and each leaves cos² θ of the energy.
        let (taken, parts) = (2.0 * (1.0 - (TAU / 40.0).cos().powi(20)), sim.accounts().error_by());
        let [own, other] = match method.solver.uses_passes() {
            true => [parts.projection, parts.feedback],
            false => [parts.feedback, parts.projection],
        };
        near("the joints' part", own, -taken, 0.03 * taken);
        near("the integrator's", parts.integrator, 0.0, 0.03 * taken);
        assert_eq!([other, parts.contact], [0.0; 2]);
    });
}

#[test]
fn the_penalty_dampers_take_the_energy_of_a_jerk() {
    let mut system = pendulum();
    (system.world.gravity, system.particles.v[1]) = (Vec3::zeros(), 0.1 * Vec3::x());
    let parts =
        run(&system, method(Solver::Penalty, Integrator::Rk4, 1e-4), 0.5).accounts().error_by();
    near("feedback", parts.feedback, -0.005, 1e-9);
    near("the integrator", parts.integrator, 0.0, 1e-9);
}

/// Each step of projection turns the velocity through ω dt, and leaves 1 − (ω dt)² of it.
/// As ω falls with the speed, n steps leave E₀ / (1 + 2 n (ω₀ dt)²).
#[test]
fn projection_slows_a_whirling_particle() {
    let mut system = pendulum();
    (system.world.gravity, system.particles.v[1]) = (Vec3::zeros(), xz(0.0, 2.0));
    let passes = [Integrator::SymplecticEuler, Integrator::Rk4]
        .map(|one| method(Solver::Projection, one, 1e-3));
    each([&passes[..], &[method(Solver::Xpbd, Integrator::Rk4, 1e-3)]].concat(), |method| {
        let parts = run(&system, method, 1.0).accounts().error_by();
        near("projection", parts.projection, 2.0 / 1.008 - 2.0, 1e-4);
        near("the integrator", parts.integrator, 0.0, 1e-12);
    });
}

/// The passes of these three leave a particle at rest with no velocity, and so do no work on it.
fn resting_methods() -> Vec<Method> {
    vec![
        method(Solver::Projection, Integrator::Verlet, 0.01),
        method(Solver::Projection, Integrator::SymplecticEuler, 0.01),
        method(Solver::Xpbd, Integrator::Rk4, 0.01),
    ]
}

#[test]
fn holding_a_weight_still_is_no_cause_of_error() {
    let mut lying = ball(Vec3::zeros(), Vec3::zeros(), 1.0);
    lying.obstacles.push(wall(Vec3::z(), 0.0, 0.5));
    for system in [chain(1, Vec3::zeros(), -Vec3::z(), &[0]), lying] {
        each(resting_methods(), |method| {
            let mut sim = run(&system, method, 1.0);
            let before = sim.accounts().error_by();
            advance(&mut sim, 10.0);
            let after = sim.accounts().error_by();
            near("projection", after.projection, before.projection, 1e-9);
            near("contact", after.contact, before.contact, 1e-9);
        });
    }
}

#[test]
fn under_the_passes_a_swing_loses_to_projection_and_the_integrator_only_ripples() {
    each(resting_methods(), |method| {
        let sim = run(&pendulum(), method, 30.0);
        assert!(sim.accounts().error() < -5.0);
        // ½ m g v dt, at the most.
        near(
            "the integrator",
            sim.accounts().error_by().integrator,
            0.0,
            0.5 * G * 4.5 * method.dt,
        );
    });
}

#[test]
fn xpbd_damps_a_spring_in_its_passes() {
    let sim = run(&oscillator(), method(Solver::Xpbd, Integrator::Rk4, 0.01), 1.0);
    // As implicit Euler does, it divides the energy by 1 + (ω dt)² at each step.
    near("projection", sim.accounts().error_by().projection, 1.01_f64.powi(-100) - 1.0, 1e-9);
    near("the integrator", sim.accounts().error_by().integrator, 0.0, 1e-12);
}

#[test]
fn lifting_out_gives_the_weight_times_the_depth() {
    let mut system = ball(xz(0.0, 0.01), xz(0.0, -3.0), 2.0);
    system.obstacles.push(wall(Vec3::z(), 1.0, 0.0));
    each(every_method(0.01), |method| {
        let mut free = system.clone();
        free.obstacles.clear();
        let is_located =
            !method.solver.uses_passes() && matches!(method.name(), "midpoint" | "heun" | "rk4");
        let depth = if is_located { 0.0 } else { -x(&run(&free, method, 0.01), 0).z };
        let parts = run(&system, method, 0.01).accounts().error_by();
        near("contact", parts.contact, 2.0 * G * depth, 1e-6);
        near("the others", parts.feedback.abs() + parts.projection.abs(), 0.0, 1e-12);
    });
}

#[test]
fn a_start_inside_an_obstacle_is_lifted_out() {
    let mut system = ball(xz(0.0, -0.5), Vec3::zeros(), 2.0);
    system.obstacles.push(wall(Vec3::z(), 0.0, 0.0));
    each(every_method(1e-4), |method| {
        near("contact", run(&system, method, 1e-4).accounts().error_by().contact, G, 1e-4);
    });
}
