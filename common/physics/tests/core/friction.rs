//! Coulomb friction, under every solver and integrator.

use crate::support::*;
use physics::{System, Vec3};

/// 2 kg on a slope, sent down it at `speed`, and the direction down.
fn on_slope(degrees: f64, friction: f64, speed: f64) -> (System, Vec3) {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let mut system = ball(Vec3::zeros(), speed * xz(cos, -sin), 2.0);
    system.obstacles.push(wall(xz(sin, cos), 0.3, friction));
    (system, xz(cos, -sin))
}

#[test]
fn a_gentle_slope_holds() {
    for (degrees, friction) in [(20.0, 0.5), (26.0, 0.5), (60.0, 2.0)] {
        each(every_method(2e-3), |method| {
            let sim = run(&on_slope(degrees, friction, 0.0).0, method, 2.0);
            close("x", x(&sim, 0), Vec3::zeros(), 1e-9);
            close("v", v(&sim, 0), Vec3::zeros(), 1e-9);
            close("force", sim.reactions().force[0], xz(0.0, 2.0 * G), 1e-6);
            near("lost", sim.accounts().lost, 0.0, 2e-4);
        });
    }
}

#[test]
fn a_steep_slope_slides_and_loses_friction_times_distance() {
    for (degrees, friction) in [(30.0_f64, 0.3), (27.0, 0.5), (70.0, 1.5)] {
        let (system, down) = on_slope(degrees, friction, 0.0);
        let rubbing = friction * G * down.x;
        let distance = (-G * down.z - rubbing) / 2.0;
        each(every_method(1e-3), |method| {
            let sim = run(&system, method, 1.0);
            close("x", x(&sim, 0), distance * down, 3e-3 * distance + 3e-3);
            near("lost", sim.accounts().lost, 2.0 * rubbing * distance, 0.02 * distance + 0.02);
        });
    }
}

#[test]
fn a_slide_stops_where_its_energy_runs_out() {
    for (degrees, speed) in [(0.0, 3.0), (15.0, 2.0), (15.0, -4.0_f64)] {
        let (system, down) = on_slope(degrees, 0.5, speed);
        let slowing = 0.5 * G * down.x + G * down.z * speed.signum();
        let distance = speed * speed / (2.0 * slowing);
        each(every_method(1e-3), |method| {
            let sim = run(&system, method, 2.0);
            close("x", x(&sim, 0), distance * speed.signum() * down, 5e-3);
            close("v", v(&sim, 0), Vec3::zeros(), 1e-9);
            near("lost", sim.accounts().lost, G * down.x * distance, 0.04);
        });
    }
}

#[test]
fn a_glancing_impact_loses_friction_times_the_impulse() {
    for (friction, left) in [(0.2, 3.4), (3.0, 0.0)] {
        let mut system = ball(xz(0.0, 0.1007), xz(4.0, -2.0), 2.0);
        system.world.gravity = Vec3::zeros();
        system.obstacles.push(wall(Vec3::z(), 0.5, friction));
        each(every_method(1e-3), |method| {
            let sim = run(&system, method, 0.2);
            close("v", v(&sim, 0), xz(left, 1.0), 1e-9);
            near("error", sim.accounts().error(), 0.0, 1e-9);
        });
    }
}

#[test]
fn both_walls_of_a_groove_rub() {
    let mut system = ball(Vec3::zeros(), 3.0 * Vec3::y(), 2.0);
    system.obstacles.extend([xz(1.0, 1.0), xz(-1.0, 1.0)].map(|n| wall(n, 0.0, 0.3)));
    each(every_method(1e-3), |method| {
        let sim = run(&system, method, 1.5);
        close("x", x(&sim, 0), 4.5 / (0.3 * G * 2.0_f64.sqrt()) * Vec3::y(), 5e-3);
        near("lost", sim.accounts().lost, 9.0, 0.03);
    });
}

#[test]
fn a_moving_floor_carries_what_rests_on_it() {
    let mut system = on_slope(0.0, 0.8, 0.0).0;
    system.obstacles[0].material.restitution = 0.0;
    each(every_method(1e-3), |method| {
        let mut sim = start(&system, method);
        for k in 1..=1000 {
            sim.move_obstacle(0, xz(0.5, 0.1) * (k as f64 * 1e-3).powi(2));
            sim.step();
        }
        close("x", x(&sim, 0), sim.system().obstacles[0].center, 2e-3);
        near("input", sim.accounts().input, sim.accounts().now.total(), 0.02);
        near("error", sim.accounts().error(), 0.0, 0.02);
    });
}
