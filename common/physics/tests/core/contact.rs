//! One particle against obstacles, under every solver and integrator.

use crate::support::*;
use physics::Integrator::{Euler, Midpoint, Rk4, SymplecticEuler};
use physics::contact::Shape;
use physics::{Mat3, Solver, System, Vec3};

fn dropped(restitution: f64) -> System {
    let mut system = ball(Vec3::z(), Vec3::zeros(), 2.0);
    system.obstacles.push(wall(Vec3::z(), restitution, 0.0));
    system
}

fn solids() -> [Shape; 3] {
    [
        Shape::Sphere { radius: 0.1 },
        Shape::Box { half: Vec3::new(0.1, 0.5, 0.1), axes: Mat3::identity() },
        Shape::Capsule { half_axis: Vec3::y(), radius: 0.1 },
    ]
}

#[test]
fn an_impact_obeys_newtons_law() {
    for e in [0.0, 0.6, 1.0] {
        let n = xz(1.0, 2.0).normalize();
        let (mut system, u) = (ball(n, xz(1.0, -3.0), 2.0), n.dot(&xz(1.0, -3.0)));
        system.world.gravity = Vec3::zeros();
        system.particles.radius[0] = 0.13;
        system.obstacles.push(wall(n, e, 0.0));
        each(every_method(1e-3), |method| {
            let sim = run(&system, method, 1.0);
            close("v", v(&sim, 0), xz(1.0, -3.0) - (1.0 + e) * u * n, 1e-9);
            near("lost", sim.accounts().lost, (1.0 - e * e) * u * u, 1e-9);
            let impact = sim.last_impact().unwrap();
            near("time", impact.time, -0.87 / u, 1e-3);
            near("energy before", impact.kinetic_before, 10.0, 1e-9);
        });
    }
}

#[test]
fn bounces_end() {
    for (e, dt) in [(0.0, 1e-3), (0.5, 1e-3), (0.8, 1e-3), (0.5, 1.0 / 60.0), (0.7, 0.01)] {
        each(every_method(dt), |method| {
            let sim = run(&dropped(e), method, 10.0);
            close(&format!("x at e = {e}, dt = {dt}"), x(&sim, 0), Vec3::zeros(), 1.01e-4);
            close("v", v(&sim, 0), Vec3::zeros(), 1e-9);
            close("force", sim.reactions().force[0], xz(0.0, 2.0 * G), 1e-6);
            assert_eq!(sim.reactions().touching, [0]);
            near("error", sim.accounts().error(), 0.0, 2.0 * G * 50.0 * dt);
        });
    }
}

#[test]
fn elastic_bounces_show_each_methods_error() {
    // In free fall each Euler step changes the energy by ±½ m (g dt)²: 98% over this run. The
    // push-outs add about 47% more, if the ball is on average half a step deep when it is caught.
    let mut system = dropped(1.0);
    system.particles.v[0].z = 0.25 * G * 0.01;
    let gains = [
        (Euler, 1.46, 0.1),
        (SymplecticEuler, -0.51, 0.1),
        (Midpoint, 0.0, 1e-6),
        (Rk4, 0.0, 1e-6),
    ];
    for (integrator, gain, within) in gains {
        let accounts = *run(&system, by(integrator, 0.01), 20.0).accounts();
        near(integrator.name(), accounts.error() / (2.0 * G), gain, within);
        near("lost", accounts.lost, 0.0, 1e-9);
    }
}

#[test]
fn a_particle_slides_off_the_edge_of_a_box() {
    for radius in [0.0, 0.01] {
        let mut system = ball(xz(0.0, 0.1 + radius), xz(0.7, 0.0), 2.0);
        system.particles.radius[0] = radius;
        system.obstacles.push(solid(solids()[1], Vec3::zeros(), 0.5, 0.0));
        each(every_method(1e-3), |method| {
            close("v", v(&run(&system, method, 0.5), 0), xz(0.7, -G * (0.5 - 0.1 / 0.7)), 0.02);
        });
    }
}

#[test]
fn wedges_and_corners_hold() {
    let pit = |k: f64| Vec3::new((k * 1.2566).cos(), (k * 1.2566).sin(), 0.4);
    let corners = [
        vec![xz(2.0, 1.0), xz(-2.0, 1.0)],
        vec![xz(20.0, 1.0), xz(-20.0, 1.0)],
        vec![xz(0.3, 1.0), xz(-1.0, 1.0), xz(0.3, 1.0)],
        [0.0, 1.0, 2.0, 3.0, 4.0].map(pit).to_vec(),
    ];
    for (k, normals) in corners.iter().enumerate() {
        for e in [0.0, 0.5] {
            let mut system = ball(xz(0.03, 1.0), Vec3::zeros(), 2.0);
            system.obstacles.extend(normals.iter().map(|&n| wall(n, e, 0.0)));
            each(every_method(2e-3), |method| {
                let mut sim = start(&system, method);
                watch(&mut sim, 6.0, |sim| near("depth", depth(sim), 0.0, 1e-8));
                close(&format!("x in corner {k} at e = {e}"), x(&sim, 0), Vec3::zeros(), 3e-3);
                close(
                    &format!("v in corner {k} at e = {e}"),
                    v(&sim, 0),
                    Vec3::zeros(),
                    idle_speed(method),
                );
                // Explicit Euler moves first and feels the walls a step later, so under projection
                // it leans on each in turn.
                if (method.solver, method.integrator) != (Solver::Projection, Euler) {
                    close("force", sim.reactions().force[0], xz(0.0, 2.0 * G), 1e-4);
                }
                near(&format!("lost in corner {k} at e = {e}"), sim.accounts().lost, 2.0 * G, 1.0);
            });
        }
    }
}

#[test]
fn an_elastic_ball_in_a_narrow_wedge_keeps_its_speed() {
    let mut system = ball(xz(0.0, 1.0), xz(0.0, -5.0), 2.0);
    system.world.gravity = Vec3::zeros();
    system.obstacles.extend([xz(3.0, 1.0), xz(-5.0, 1.0)].map(|n| wall(n, 1.0, 0.0)));
    each(every_method(0.007), |method| {
        let sim = run(&system, method, 0.7);
        near("speed", v(&sim, 0).norm(), 5.0, 1e-6);
        assert!(x(&sim, 0).z > 1.0, "it did not come back out");
    });
}

#[test]
fn a_sticky_ceiling_holds_up_to_its_strength() {
    for (strength, holds) in [(21.0, true), (18.0, false)] {
        let mut system = ball(xz(0.0, -0.1), xz(1.0, 3.0), 2.0);
        system.obstacles.push(wall(-Vec3::z(), 0.9, 0.0));
        system.obstacles[0].material.sticky = Some(strength);
        each(every_method(1e-3), |method| {
            let sim = run(&system, method, 1.0);
            if holds {
                close("x", x(&sim, 0), xz(0.0354, 0.0), 2e-3);
                close("force", sim.reactions().force[0], xz(0.0, 2.0 * G), 1e-6);
            } else {
                close("v", v(&sim, 0), xz(0.0, -0.9646 * G), 0.03);
            }
            near("error", sim.accounts().error(), 0.0, 0.15);
        });
    }
}

#[test]
fn a_particle_rests_on_top_of_each_solid() {
    for shape in solids() {
        let mut system = ball(xz(0.0, 0.5), Vec3::zeros(), 2.0);
        system.particles.radius[0] = 0.02;
        system.obstacles.push(solid(shape, Vec3::zeros(), 0.3, 0.5));
        each(every_method(1e-3), |method| {
            let sim = run(&system, method, 2.0);
            close("x", x(&sim, 0), xz(0.0, 0.12), 1.01e-4);
            close("force", sim.reactions().force[0], xz(0.0, 2.0 * G), 1e-6);
        });
    }
}

#[test]
fn a_particle_leaves_a_sphere_two_thirds_of_the_way_up() {
    let mut system = ball(xz(0.1_f64.sin(), 0.1_f64.cos()), Vec3::zeros(), 2.0);
    system.obstacles.push(solid(Shape::Sphere { radius: 1.0 }, Vec3::zeros(), 0.0, 0.0));
    let height = 2.0 / 3.0 * 0.1_f64.cos();
    each(every_method(2e-4), |method| {
        let (mut sim, mut last_touch) = (start(&system, method), 1.0);
        watch(&mut sim, 1.3, |sim| {
            if sim.steps() % 5 == 0 && !sim.reactions().touching.is_empty() {
                last_touch = x(sim, 0).z;
            }
        });
        near("height", last_touch, height, 0.02);
        near("sideways speed", v(&sim, 0).x, (G * height).sqrt() * height, 5e-3);
        near("lost", sim.accounts().lost, 0.0, 0.02);
    });
}

#[test]
fn a_fast_particle_does_not_tunnel() {
    for shape in solids() {
        for from in [-0.5, -0.93, -1.05] {
            let mut system = ball(xz(from, 0.0), xz(60.0, 0.0), 1.0);
            system.world.gravity = Vec3::zeros();
            system.obstacles.push(solid(shape, Vec3::zeros(), 1.0, 0.0));
            system.obstacles.push(solid(shape, xz(0.3, 0.0), 0.0, 0.0));
            each(every_method(1.0 / 60.0), |method| {
                let sim = run(&system, method, 0.05);
                close("v", v(&sim, 0), xz(-60.0, 0.0), 1e-6);
                assert!(x(&sim, 0).x < -1.0);
            });
        }
    }
}

#[test]
fn a_moving_obstacle_bats_a_particle_and_its_work_is_input() {
    for shape in solids() {
        let mut system = ball(xz(0.5, 0.0), Vec3::zeros(), 2.0);
        system.world.gravity = Vec3::zeros();
        system.obstacles.push(solid(shape, Vec3::zeros(), 0.5, 0.0));
        for dt in [1e-4, 0.01] {
            each(every_method(dt), |method| {
                let mut sim = start(&system, method);
                sim.move_obstacle(0, Vec3::x());
                watch(&mut sim, 0.3, |sim| near("depth", depth(sim), 0.0, 1e-8));
                // The obstacle glides at its distance from the target over 0.04 s.
                near("speed", v(&sim, 0).x, 1.5 * 0.6 / 0.04, 300.0 * dt);
                near("error", sim.accounts().error(), 0.0, 1e-7);
                near("lost/input", sim.accounts().lost / sim.accounts().input, 0.25, 1e-9);
            });
        }
    }
}

#[test]
fn a_particle_that_starts_inside_gains_no_speed() {
    let mut system = dropped(1.0);
    system.particles.x[0].z = -0.5;
    each(every_method(1e-3), |method| {
        let sim = run(&system, method, 0.5);
        close("x", x(&sim, 0), Vec3::zeros(), 1e-4);
    });
}
