//! The implicit integrators, on small systems whose answers are known.

use crate::*;
use physics::constraints::{Anchor, Distance};
use physics::wire::{Bead, Wire};
use physics::{Flow, Force, Mat3, Rod, Solver, Spring, State};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// One weightless kilogram, 0.1 m along x.
fn lone() -> System {
    let mut system = System::default();
    system.world.gravity = Vec3::zeros();
    system.particles.add(0.1 * Vec3::x(), 1.0);
    system
}

fn oscillator(stiffness: f64, damping: f64) -> System {
    let mut system = lone();
    system.springs.push(Spring::new(Anchor::new(0, Vec3::zeros()), stiffness, damping));
    system
}

fn pendulum() -> System {
    let mut system = System::default();
    system.particles.add(Vec3::zeros(), 1.0);
    system.particles.add(Vec3::x(), 1.0);
    system.particles.pin(0);
    system.rods.push(Rod::new(0, 1, 1.0));
    system
}

/// A force with no derivative: any function of each particle's position and velocity.
struct Field(fn(Vec3, Vec3) -> Vec3);

impl Force for Field {
    fn apply(&self, state: State, f: &mut [Vec3]) -> Flow {
        (0..f.len()).for_each(|i| f[i] += self.0(state.x[i], state.v[i]));
        Flow::NONE
    }
}

fn in_field(field: fn(Vec3, Vec3) -> Vec3) -> System {
    let mut system = lone();
    system.forces.push(Arc::new(Field(field)));
    system
}

#[test]
fn implicit_euler_divides_the_energy_at_each_step() {
    for (stiffness, steps) in [(100.0, 100), (1e4, 20), (1e8, 2)] {
        let end = run(oscillator(stiffness, 0.0), method(BOTH[0], 0.01), 0.01 * f64::from(steps));
        let kept = end.accounts().now.total() / end.accounts().initial.total();
        assert_near(kept * (1.0 + stiffness * 1e-4).powi(steps), 1.0, 1e-7);
        assert_eq!(end.accounts().lost, 0.0);
    }
}

/// Midpoint turns the phase by 2 atan(ω dt/2) at each step.
#[test]
fn midpoint_keeps_an_oscillators_energy_at_any_step() {
    for omega in [10.0_f64, 300.0, 1e4] {
        let end = run(oscillator(omega * omega, 0.0), method(BOTH[1], 0.01), 5.0);
        assert!(end.accounts().variation().unwrap() < 1e-9);
        let phase = 500.0 * 2.0 * (omega * 0.005).atan();
        assert_near(end.system().particles.x[0].x, 0.1 * phase.cos(), 1e-9);
    }
}

#[test]
fn midpoint_books_a_damper_exactly() {
    let mut system = oscillator(400.0, 3.0);
    (system.world.drag, system.world.gravity) = (0.5, -G * Vec3::z());
    let accounts = *run(system, method(BOTH[1], 0.05), 2.0).accounts();
    assert!(accounts.lost > 1.0 && accounts.error().abs() < 1e-9);
}

#[test]
fn the_orders_are_one_and_two_under_each_solver() {
    let mut elastic = pendulum();
    elastic.rods.clear();
    elastic.springs.push(Spring::new(Distance::new(0, 1, 0.9), 40.0, 0.5));
    for (system, solver) in [(elastic.clone(), Solver::Multiplier), (elastic, Solver::Projection)]
        .into_iter()
        .chain([Solver::Multiplier, Solver::Penalty].map(|solver| (pendulum(), solver)))
    {
        let end = |integrator, dt| {
            let mut method = method(integrator, dt);
            method.solver = solver;
            run(system.clone(), method, 1.0).system().particles.x[1]
        };
        let exact = end(Integrator::Rk4, 1e-4);
        for (integrator, order) in BOTH.into_iter().zip([1.0, 2.0]) {
            let [coarse, fine] = [2e-3, 1e-3].map(|dt| (end(integrator, dt) - exact).norm());
            assert_near((coarse / fine).log2(), order, 0.05);
        }
    }
}

#[test]
fn a_chain_of_rods_holds_at_a_step_too_long_for_explicit_feedback() {
    for solver in [Solver::Multiplier, Solver::Penalty, Solver::Projection] {
        let mut system = pendulum();
        for i in 2..6 {
            system.particles.add(i as f64 * Vec3::x(), 1.0);
            system.rods.push(Rod::new(i - 1, i, 1.0));
        }
        let mut method = method(BOTH[0], 0.03);
        (method.solver, method.iterations) = (solver, 30);
        let end = run(system, method, 6.0);
        assert!(end.worst_constraint_error() < 0.04, "{solver:?}");
        assert!(end.accounts().error() < 0.0);
    }
}

#[test]
fn a_stiff_force_without_a_derivative_gives_the_springs_answer() {
    for integrator in BOTH {
        let ends = [in_field(|x, v| -1e6 * x - 10.0 * v), oscillator(1e6, 10.0)]
            .map(|system| run(system, method(integrator, 0.01), 0.03).system().particles.v[0].x);
        assert_near(ends[0] / ends[1], 1.0, 1e-6);
    }
}

/// Neither of these has a Φ with a minimum.
#[test]
fn a_magnetic_force_and_a_repulsion_follow_their_recurrences() {
    let mut magnetic = in_field(|_, v| v.cross(&(500.0 * Vec3::z())));
    magnetic.particles.v[0] = Vec3::x();
    let speed =
        |k| run(magnetic.clone(), method(BOTH[k], 0.01), 0.02).system().particles.v[0].norm();
    assert_near(speed(0), 1.0 / 26.0, 1e-8);
    assert_near(speed(1), 1.0, 1e-8);
    let end = run(in_field(|x, _| 3e4 * x), method(BOTH[0], 0.01), 0.01);
    assert_near(end.system().particles.x[0].x, 0.1 / (1.0 - 3.0), 1e-8);
}

/// Holds particle i to the origin with a stiffness of its own, and counts its calls.
struct Tethers {
    with_derivatives: bool,
    calls: AtomicUsize,
}

impl Force for Tethers {
    fn apply(&self, state: State, f: &mut [Vec3]) -> Flow {
        self.calls.fetch_add(1, Ordering::Relaxed);
        (0..f.len()).for_each(|i| f[i] -= 1e4 * i as f64 * state.x[i]);
        Flow::NONE
    }

    fn derivatives(&self, state: State, add: &mut dyn FnMut(usize, usize, Mat3, Mat3)) {
        for i in (0..state.x.len()).filter(|_| self.with_derivatives) {
            add(i, i, 1e4 * i as f64 * Mat3::identity(), Mat3::zeros());
        }
    }
}

#[test]
fn derivatives_save_work_and_leave_the_answer() {
    let [without, with] = [false, true].map(|with_derivatives| {
        let (mut system, calls) = (lone(), AtomicUsize::new(0));
        (1..20).for_each(|i| _ = system.particles.add(jumble(i), 1.0));
        let force = Arc::new(Tethers { with_derivatives, calls });
        system.forces.push(force.clone());
        let end = run(system, method(BOTH[0], 0.01), 0.01);
        for (i, x) in end.system().particles.x.iter().enumerate().skip(1) {
            assert!((x - jumble(i) / (1.0 + i as f64)).norm() < 1e-8);
        }
        force.calls.load(Ordering::Relaxed)
    });
    assert!(3 * with < without, "{with} and {without} calls");
}

/// Dry friction written as −F sign(v) is never zero, so a step that should stop has no solution.
#[test]
fn a_step_with_no_solution_is_reported() {
    let mut system = in_field(|_, v| -10.0 * v.x.signum() * Vec3::x());
    system.particles.v[0] = 0.25 * Vec3::x();
    let mut simulation = run(system, method(BOTH[0], 0.01), 0.02);
    simulation.step();
    let troubles = simulation.troubles();
    assert_eq!((troubles.unconverged, troubles.first_time), (1, 0.02));
    assert!(troubles.worst_residual > 0.01 && simulation.system().particles.v[0].norm() < 0.1);
}

#[test]
fn a_force_that_is_not_a_number_is_reported() {
    let system = in_field(|_, _| Vec3::repeat(f64::NAN));
    let mut simulation = Simulation::new(system, method(BOTH[0], 0.01)).unwrap();
    simulation.step();
    assert_eq!(simulation.troubles().unconverged, 1);
    assert!(simulation.accounts().diverged());
}

#[test]
fn a_stiff_mouse_spring_holds_the_weight() {
    let mut system = lone();
    (system.world.gravity, system.mouse.stiffness) = (-G * Vec3::z(), 1e6);
    let mut simulation = Simulation::new(system, method(BOTH[0], 0.02)).unwrap();
    simulation.grab(0, Vec3::y());
    advance(&mut simulation, 0.2);
    assert!((simulation.system().particles.x[0] - Vec3::new(0.0, 1.0, -G / 1e6)).norm() < 1e-12);
}

/// A braced square of stiff springs on a slope of 1 in 2 sticks if μ > 1/2, and otherwise slides
/// with the acceleration g (sin θ − μ cos θ).
#[test]
fn stiff_springs_stick_and_slide_on_a_slope() {
    let normal = Vec3::new(1.0, 0.0, 2.0).normalize();
    let down = Vec3::y().cross(&normal);
    for friction in [0.0, 0.3, 0.7] {
        let mut system = System::default();
        system.obstacles.push(wall(Vec3::zeros(), normal, friction));
        let x = [Vec3::zeros(), down, down + 0.3 * normal, 0.3 * normal];
        x.iter().for_each(|&x| _ = system.particles.add(x, 1.0));
        for (a, b) in [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2), (1, 3)] {
            system.springs.push(Spring::new(Distance::new(a, b, (x[a] - x[b]).norm()), 1e6, 10.0));
        }
        let end = run(system, method(BOTH[0], 0.01), 1.0);
        let speed = (G * (normal.x - friction * normal.z)).max(0.0);
        assert!((end.system().particles.momentum() / 4.0 - speed * down).norm() < 1e-3);
    }
}

#[test]
fn a_bead_on_a_hoop_follows_the_pendulum_under_each_solver() {
    let circle = |u: f64| {
        let (radial, tangent) =
            (Vec3::new(u.cos(), 0.0, -u.sin()), Vec3::new(-u.sin(), 0.0, -u.cos()));
        [radial, tangent, -radial]
    };
    let hoop = Arc::new(Wire::smooth(circle, [0.0, std::f64::consts::TAU], true).unwrap());
    let mut system = System::default();
    system.particles.add(Vec3::zeros(), 1.0);
    system.beads.push(Bead::new(hoop, &mut system.particles, 0, 0.0, 0.0));
    let exact = run(pendulum(), method(Integrator::Rk4, 1e-3), 1.0).system().particles.x[1];
    for integrator in BOTH {
        for solver in [Solver::Multiplier, Solver::Penalty, Solver::Projection] {
            let mut method = method(integrator, 2e-4);
            method.solver = solver;
            let error = (run(system.clone(), method, 1.0).system().particles.x[0] - exact).norm();
            let second_order = integrator == BOTH[1] && solver == Solver::Multiplier;
            assert!(error < if second_order { 1e-5 } else { 0.01 }, "{error} m with {method:?}");
        }
    }
}
