//! The mouse's work is input, under every solver and integrator.

use crate::support::*;
use physics::constraints::Distance;
use physics::{Simulation, Spring, System, Vec3};

fn drag_round(sim: &mut Simulation, particle: usize) {
    let from = x(sim, particle);
    sim.grab(particle, from);
    for frame in 1..=60 {
        let angle = frame as f64 / 15.0;
        sim.move_mouse(from + 0.5 * xz(angle.sin(), 1.0 - angle.cos()));
        advance(sim, 0.016);
    }
    advance(sim, 0.3);
    sim.release();
    advance(sim, 0.1);
}

/// A rod hanging from a pin, and a spring hanging from that.
fn hanging() -> System {
    let mut system = frame(&[Vec3::zeros(), xz(0.0, -1.0), xz(0.0, -1.5)], &[0], &[[0, 1]]);
    system.springs.push(Spring::new(Distance::new(1, 2, 0.4), 98.1, 0.5));
    system
}

#[test]
fn the_mouse_spring_is_a_damped_oscillator() {
    let mut system = ball(Vec3::zeros(), Vec3::zeros(), 1.0);
    system.world.gravity = Vec3::zeros();
    let (rate, omega, t) = (2.5, 43.75_f64.sqrt(), 0.3_f64);
    let left = (-rate * t).exp() * ((omega * t).cos() + rate / omega * (omega * t).sin());
    each(every_method(1e-4), |method| {
        let mut sim = start(&system, method);
        sim.grab(0, xz(1.0, 2.0));
        advance(&mut sim, t);
        close("x", x(&sim, 0), (1.0 - left) * xz(1.0, 2.0), 2e-3);
        near("input", sim.accounts().input, sim.accounts().now.kinetic, 0.1);
        assert_eq!(sim.accounts().lost, 0.0);
    });
}

#[test]
fn dragging_a_particle_or_a_pin_closes_the_accounts() {
    for particle in [0, 1, 2] {
        each(every_method(1e-4), |method| {
            let mut sim = start(&hanging(), method);
            drag_round(&mut sim, particle);
            let accounts = sim.accounts();
            assert!(accounts.input > 1.0, "the input is only {}", accounts.input);
            near(&format!("error with {particle}"), accounts.error(), 0.0, 0.02 * accounts.input);
        });
    }
}

#[test]
fn pinning_loses_the_kinetic_energy() {
    each(every_method(1e-4), |method| {
        let mut sim = run(&pendulum(), method, 0.3);
        let kinetic = sim.accounts().now.kinetic;
        sim.pin(1);
        advance(&mut sim, 0.1);
        sim.unpin(1);
        advance(&mut sim, 0.3);
        near("lost", sim.accounts().lost, kinetic, 0.01);
        near("error", sim.accounts().error(), 0.0, 0.02);
    });
}
