//! Rods, walls and friction together.

use crate::support::*;
use physics::{Method, Simulation, Solver, System, Vec3};

/// The penalty solver's rods stretch by design. These stretch by micrometres.
fn methods(dt: f64) -> Vec<Method> {
    let mut all = every_method(dt);
    for method in all.iter_mut().filter(|method| method.solver == Solver::Penalty) {
        (method.feedback.stiffness, method.feedback.damping, method.substeps) = (1e6, 2e3, 8);
    }
    all
}

/// Two equal masses on a rod of 1 m, `degrees` from level, between a rough floor and a smooth wall.
fn ladder(degrees: f64, friction: f64) -> System {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let mut system = frame(&[xz(cos, 0.0), xz(0.0, sin)], &[], &[[0, 1]]);
    system.obstacles.extend([wall(Vec3::z(), 0.0, friction), wall(Vec3::x(), 0.0, 0.0)]);
    system
}

/// Checks that nothing moves, and that the floor carries the whole weight.
fn at_rest(sim: &Simulation) {
    let particles = &sim.system().particles;
    particles
        .v
        .iter()
        .for_each(|&v| close("v", v, Vec3::zeros(), 1e-4 + idle_speed(*sim.method())));
    for (force, mass) in sim.reactions().force.iter().zip(&particles.mass) {
        close("force", *force, xz(0.0, mass * G), 0.01);
    }
}

#[test]
fn a_ladder_stands_while_friction_is_over_half_the_cotangent() {
    let least = 0.5 / 60.0_f64.to_radians().tan();
    each(methods(1e-3), |method| {
        let sim = run(&ladder(60.0, 1.1 * least), method, 1.0);
        close("foot", x(&sim, 0), xz(0.5, 0.0), 1e-3 + idle_speed(method));
        at_rest(&sim);
        near("tension", sim.reactions().tension[0], -G / 0.75_f64.sqrt(), 0.03);
        let sim = run(&ladder(60.0, 0.9 * least), method, 3.0);
        near("top", x(&sim, 1).z, 0.0, 2e-4);
        near("error", sim.accounts().error(), 0.0, 0.1);
    });
}

#[test]
fn a_smooth_ladder_leaves_the_wall_at_two_thirds_of_its_height() {
    let height = 2.0 / 3.0 * 70.0_f64.to_radians().sin();
    let momentum = (G * height).sqrt() * height;
    each(methods(2e-4), |method| {
        let sim = run(&ladder(70.0, 0.0), method, 1.0);
        near("momentum", sim.system().particles.momentum().x, momentum, 0.005);
        near("error", sim.accounts().error(), 0.0, 0.03);
    });
}

#[test]
fn a_dropped_truss_comes_to_rest_whole() {
    let corners = [xz(0.0, 0.5), xz(0.8, 0.7), xz(0.7, 1.1), xz(-0.1, 0.9)];
    let rods = [[0, 1], [1, 2], [2, 3], [3, 0], [0, 2], [1, 3]];
    for (count, e, friction) in [(5, 0.0, 0.5), (6, 0.5, 0.5), (6, 0.3, 1.5)] {
        let mut system = frame(&corners, &[], &rods[..count]);
        system.obstacles.push(wall(Vec3::z(), e, friction));
        each(methods(1e-3), |method| {
            let (mut sim, mut lost) = (start(&system, method), 0.0);
            let what = format!("at e = {e}, μ = {friction}");
            watch(&mut sim, 2.5, |sim| {
                near("depth", depth(sim), 0.0, 1e-6);
                assert!(sim.accounts().lost > lost - 1e-3, "contact gave energy {what}");
                lost = sim.accounts().lost;
            });
            near(&format!("stretch {what}"), sim.worst_constraint_error(), 0.0, 5e-3);
            near(
                &format!("energy {what}"),
                sim.accounts().now.total(),
                2.0 * G * 0.17_f64.sqrt(),
                0.01,
            );
            at_rest(&sim);
            if method.solver != Solver::Penalty {
                near(&format!("error {what}"), sim.accounts().error(), 0.0, 0.7);
            }
        });
    }
}

#[test]
fn a_chain_slides_to_a_stop_like_one_body() {
    let mut system = chain(10, Vec3::zeros(), Vec3::x(), &[]);
    system.particles.v.fill(Vec3::new(1.6, 1.2, 0.0));
    system.obstacles.push(wall(Vec3::z(), 0.0, 0.4));
    each(methods(1e-3), |method| {
        let sim = run(&system, method, 0.8);
        close("x", x(&sim, 0), Vec3::new(0.8, 0.6, 0.0) * 2.0 / (0.4 * G), 3e-3);
        near("lost", sim.accounts().lost, 22.0, 0.1);
        at_rest(&sim);
    });
}

#[test]
fn a_chain_falls_in_a_heap_and_lies_still() {
    let mut system = chain(10, xz(0.0, 0.1), Vec3::new(0.6, 0.1, 0.9), &[]);
    system.obstacles.push(wall(Vec3::z(), 0.2, 0.5));
    // If it stayed in one plane, links would stand balanced until rounding error toppled them.
    system.particles.v[4].y = 0.5;
    each(methods(5e-4), |method| {
        let mut sim = start(&system, method);
        watch(&mut sim, 2.0, |sim| near("depth", depth(sim), 0.0, 1e-6));
        near("stretch", sim.worst_constraint_error(), 0.0, 3e-3);
        near("kinetic energy", sim.accounts().now.kinetic, 0.0, 1e-12);
        if matches!(method.solver, Solver::Multiplier | Solver::Rattle) {
            near("error", sim.accounts().error(), 0.0, 1.5);
        }
    });
}

#[test]
fn a_pulled_chain_is_held_by_the_friction_of_all_its_masses() {
    // Eight masses lie on the floor, and a sideways force of 1.5 weights pulls on the first.
    for (friction, acceleration) in [(0.25, 0.0), (0.1, 0.7 * G / 8.0)] {
        let mut system = chain(7, Vec3::zeros(), xz(-1.0, 0.0), &[]);
        system.obstacles.push(wall(Vec3::z(), 0.0, friction));
        let far = physics::constraints::Anchor::new(0, xz(1e5, 0.0));
        system.springs.push(physics::Spring::new(far, 1.5 * G / 1e5, 0.0));
        each(methods(1e-3), |method| {
            near("x", x(&run(&system, method, 1.0), 7).x, acceleration / 2.0 - 1.0, 3e-3);
        });
    }
}

#[test]
fn a_pendulum_bounces_off_a_slanted_wall_with_its_restitution() {
    let mut system = pendulum();
    system.obstacles.push(wall(xz(1.0, 0.5), 0.8, 0.0));
    system.obstacles[0].center = xz(0.0, -1.0);
    each(methods(2e-4), |method| {
        let sim = run(&system, method, 0.8);
        if method.solver != Solver::Penalty {
            near("energy", sim.accounts().now.total(), 0.64 * G, 0.05);
            near("error", sim.accounts().error(), 0.0, 0.05);
        }
    });
}

#[test]
fn random_frames_thrown_in_a_funnel_stay_whole_and_gain_nothing() {
    let mut random = Random(7);
    for case in 0..4 {
        let points = [(); 4].map(|_| 0.3 * random.vector() + Vec3::z());
        let rods = [[0, 1], [1, 2], [2, 3], [0, 2], [1, 3], [0, 3]];
        let mut system = frame(&points, &[], &rods[..3 + case]);
        system.particles.v.fill(2.0 * random.vector());
        (0..4).for_each(|i| set_mass(&mut system, i, 2.0_f64.powf(random.number())));
        for side in [xz(1.0, 1.0), Vec3::new(-0.5, 0.8, 1.0), Vec3::new(-0.5, -0.8, 1.0)] {
            let (e, friction) = (0.4 + 0.4 * random.number(), 0.6 * random.number().abs());
            system.obstacles.push(wall(side, e, friction));
        }
        each(methods(1e-3), |method| {
            let mut sim = start(&system, method);
            let energy = sim.accounts().initial.total();
            watch(&mut sim, 1.2, |sim| {
                near("depth", depth(sim), 0.0, 1e-6);
                assert!(sim.accounts().now.total() < 1.01 * energy, "case {case} gained energy");
            });
            near(&format!("stretch in case {case}"), sim.worst_constraint_error(), 0.0, 5e-3);
            if method.solver != Solver::Penalty {
                near(&format!("error in case {case}"), sim.accounts().error(), 0.0, 0.15 * energy);
            }
        });
    }
}
