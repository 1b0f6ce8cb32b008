//! The explicit integrators: orders, exact recurrences, stability and the accounts.

use crate::support::*;
use physics::Integrator::{self, Euler, Midpoint, Rk4, SymplecticEuler, Verlet};
use physics::constraints::Distance;
use physics::{Method, Simulation, Spring, System, Vec3, fastest_frequency};
use std::f64::consts::PI;

const ORDERS: [(Integrator, f64); 5] =
    [(Euler, 1.0), (SymplecticEuler, 1.0), (Midpoint, 2.0), (Verlet, 2.0), (Rk4, 4.0)];

/// How many times `error` halves when dt does.
fn order(system: &System, method: Method, error: impl Fn(&Simulation) -> f64) -> f64 {
    let mut finer = method;
    finer.dt /= 2.0;
    (error(&run(system, method, 1.0)) / error(&run(system, finer, 1.0))).abs().log2()
}

#[test]
fn motion_and_accounts_converge_at_the_stated_order() {
    let methods = ORDERS.map(|(integrator, order)| (by(integrator, 0.002), order));
    for (method, expected) in methods.into_iter().chain([(rattle(0.002), 2.0)]) {
        for rate in [0.0, 0.7_f64] {
            let mut system = oscillator();
            (system.world.drag, system.springs[0].damping) = (rate, 3.0 * rate);
            let omega = (100.0 - rate * rate).sqrt();
            let exact = 0.1 * (-rate).exp() * (omega.cos() + rate / omega * omega.sin());
            let motion = order(&system, method, |sim| x(sim, 0).x - exact);
            near(method.name(), motion, expected, 0.15);
            let accounts = order(&system, method, |sim| sim.accounts().error());
            assert!(accounts > expected - 0.15, "{}: accounts of order {accounts}", method.name());
        }
    }
}

#[test]
fn a_pendulum_keeps_each_order() {
    let methods = ORDERS.map(|(integrator, order)| (by(integrator, 0.0005), order));
    for (method, expected) in methods.into_iter().chain([(rattle(0.001), 2.0)]) {
        for drag in [0.0, 0.5] {
            let mut system = pendulum();
            system.world.drag = drag;
            let exact = x(&run(&system, by(Rk4, 5e-5), 1.0), 1);
            let motion = order(&system, method, |sim| (x(sim, 1) - exact).norm());
            near(method.name(), motion, expected, 0.25);
            let accounts = order(&system, method, |sim| sim.accounts().error());
            assert!(accounts > expected - 0.25, "{}: accounts of order {accounts}", method.name());
        }
    }
}

#[test]
fn each_step_scales_an_oscillators_energy_by_the_known_factor() {
    let z = 0.3_f64; // ω dt
    let rk4 = 1.0 - z.powi(6) / 72.0 + z.powi(8) / 576.0;
    for (integrator, factor) in
        [(Euler, 1.0 + z * z), (Midpoint, 1.0 + z.powi(4) / 4.0), (Rk4, rk4)]
    {
        let energy = run(&oscillator(), by(integrator, 0.03), 1.5).accounts().now.total();
        near(integrator.name(), energy / factor.powi(50), 1.0, 1e-12);
    }
}

#[test]
fn verlet_and_symplectic_euler_follow_their_recurrences() {
    let theta = 2.0 * 0.15_f64.asin(); // sin(θ/2) = ω dt/2
    let after = |method| x(&run(&oscillator(), method, 1.5), 0).x;
    near("verlet", after(by(Verlet, 0.03)), 0.1 * (50.0 * theta).cos(), 1e-14);
    near("rattle", after(rattle(0.03)), 0.1 * (50.0 * theta).cos(), 1e-14);
    let shifted = 0.1 * (50.5 * theta).cos() / (0.5 * theta).cos();
    near("symplectic Euler", after(by(SymplecticEuler, 0.03)), shifted, 1e-14);
}

#[test]
fn verlet_ripples_by_a_quarter_of_a_percent() {
    let ripple = |integrator| run(&oscillator(), by(integrator, 0.01), 50.0).accounts().variation();
    near("verlet", ripple(Verlet).unwrap(), 0.0025, 2e-5);
    near("symplectic Euler", ripple(SymplecticEuler).unwrap(), 0.1, 1e-3);
}

#[test]
fn changing_dt_changes_no_speed() {
    let system = ball(Vec3::zeros(), xz(2.0, 3.0), 0.3);
    let second_order = |m: &Method| matches!(m.name(), "verlet" | "rattle" | "midpoint" | "rk4");
    each(every_method(0.1).into_iter().filter(second_order).collect(), |mut method| {
        let mut sim = run(&system, method, 1.0);
        method.dt = 0.004;
        sim.retune(system.clone(), method).unwrap();
        advance(&mut sim, 1.0);
        close("x", x(&sim, 0), xz(4.0, 6.0 - 2.0 * G), 1e-10);
        close("v", v(&sim, 0), xz(2.0, 3.0 - 2.0 * G), 1e-10);
    });
}

#[test]
fn the_stability_limits_are_sharp() {
    for integrator in [SymplecticEuler, Verlet, Rk4] {
        for (share, diverges) in [(0.99, false), (1.01, true)] {
            let dt = share * integrator.stability_limit() / 10.0;
            let sim = run(&oscillator(), by(integrator, dt), 500.0 * dt);
            assert_eq!(sim.accounts().diverged(), diverges, "{integrator:?} at {share}");
        }
    }
}

#[test]
fn damping_is_a_rate_unless_asked_for_per_step() {
    let mut system = ball(Vec3::zeros(), Vec3::x(), 3.0);
    system.world.gravity = Vec3::zeros();
    let mut per_step = system.clone();
    (system.world.damping, per_step.world.keep_per_step) = (0.603, 0.99);
    for (hertz, kept) in [(60.0, 0.547), (144.0, 0.235)] {
        each(every_method(1.0 / hertz), |method| {
            near("speed", v(&run(&system, method, 1.0), 0).x, 0.547, 0.003);
            let sim = run(&per_step, method, 1.0);
            near("speed", v(&sim, 0).x, kept, 0.001);
            near("error", sim.accounts().error(), 0.0, 1e-10);
        });
    }
}

#[test]
fn the_fastest_frequency_is_that_of_the_highest_mode() {
    near("oscillator", fastest_frequency(&oscillator()), 10.0, 1e-6);
    assert_eq!(fastest_frequency(&pendulum()), 0.0);
    assert_eq!(fastest_frequency(&System::default()), 0.0);
    for links in [2, 5, 40] {
        let mut system = chain(links, Vec3::zeros(), Vec3::new(1.0, 2.0, 2.0), &[0, links]);
        for rod in std::mem::take(&mut system.rods) {
            let Distance { between: [a, b], length, .. } = rod.distance;
            system.springs.push(Spring::new(Distance::new(a, b, length), 400.0, 1.0));
        }
        let exact = 40.0 * (PI / 2.0 * (links - 1) as f64 / links as f64).sin();
        near("chain", fastest_frequency(&system), exact, 0.005 * exact);
    }
}

#[test]
fn damping_limits_the_step_too() {
    let limits =
        [(Euler, 2.0), (SymplecticEuler, 2.0), (Midpoint, 2.0), (Verlet, 1.0), (Rk4, 2.785)];
    let mut system = ball(Vec3::zeros(), Vec3::x(), 2.0);
    (system.world.gravity, system.world.damping) = (Vec3::zeros(), 1.0);
    for (integrator, limit) in limits {
        for (dt, grows) in [(0.99 * limit, false), (1.01 * limit, true)] {
            let speed = v(&run(&system, by(integrator, dt), 1000.0 * dt), 0).norm();
            assert_eq!(speed > 1.0, grows, "{integrator:?} at {dt}");
        }
    }
}
