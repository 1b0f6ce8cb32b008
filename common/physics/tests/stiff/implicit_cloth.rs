//! Stiff cloth at a step of 1/60 s.

use crate::*;
use physics::Solver;
use physics::cloth::{Elasticity, Law, Wind};

const FRAME: f64 = 1.0 / 60.0;

/// A level square metre of springs, and of each kind of element.
fn stiff_sheets(side: usize, stiffness: f64) -> [System; 3] {
    let mut bent = Elasticity::new(stiffness, 0.3);
    (bent.law, bent.bending) = (Law::Corotational, 1e-4);
    [Model::Springs, Model::Fem(Elasticity::new(stiffness, 0.3)), Model::Fem(bent)].map(|model| {
        let mut system = sheet([side, side], [Vec3::x(), Vec3::y()], 0.2, model);
        cloth(&mut system).kinds.iter_mut().for_each(|kind| kind.stiffness = stiffness);
        system
    })
}

/// Each column is a chain, whose link n from the bottom carries n particles.
#[test]
fn a_stiff_curtain_hangs_where_it_should() {
    for (columns, rows) in [(8, 11), (15, 21)] {
        let mut system = sheet([columns, rows], [Vec3::x(), -Vec3::z()], 0.4, Model::Springs);
        system.world.damping = 8.0;
        let kinds = &mut cloth(&mut system).kinds;
        (kinds[0].stiffness, kinds[1].on, kinds[2].on) = (5e4, false, false);
        (0..columns).for_each(|i| system.particles.pin(i));
        let end = run(system, method(BOTH[0], FRAME), 1.0);
        let sag = 0.4 * G / (columns * rows) as f64 / 5e4 * (rows * (rows - 1) / 2) as f64;
        assert_near(end.system().particles.x[columns * (rows - 1)].z, -sag, 1e-4 * sag);
    }
}

#[test]
fn stiff_cloth_swings_without_stretching_or_gaining_energy() {
    for mut system in stiff_sheets(14, 2e4) {
        [0, 13].into_iter().for_each(|i| system.particles.pin(i));
        let mut simulation = Simulation::new(system, method(BOTH[0], FRAME)).unwrap();
        let mut lowest = 1.0_f64;
        for _ in 0..90 {
            let before = simulation.accounts().now.total();
            advance(&mut simulation, FRAME);
            let System { cloth, particles, .. } = simulation.system();
            assert!(simulation.accounts().now.total() < before + 1e-4);
            assert!(cloth.as_ref().unwrap().strain(&particles.x)[1] < 0.03);
            lowest = lowest.min(particles.x[190].z);
        }
        assert!(lowest < 0.02, "it reached only {lowest}");
    }
}

/// Cloth of this size is solved only to the working tolerance, which must not spoil the order.
#[test]
fn a_cloth_in_the_wind_converges_on_the_explicit_answer() {
    for mut system in stiff_sheets(11, 5.0) {
        cloth(&mut system).wind = Some(Wind::new(Vec3::new(0.0, 2.0, 1.0), 0.5));
        (0..11).for_each(|i| system.particles.pin(i));
        let end = |integrator, dt| run(system.clone(), method(integrator, dt), 0.2);
        let exact = end(Integrator::Rk4, 2e-4);
        for (integrator, order) in BOTH.into_iter().zip([1.0, 2.0]) {
            let [coarse, fine] = [2e-3, 1e-3].map(|dt| {
                let end = end(integrator, dt);
                let pairs = end.system().particles.x.iter().zip(&exact.system().particles.x);
                pairs.map(|(a, b)| (a - b).norm()).sum::<f64>()
            });
            assert_near((coarse / fine).log2(), order, 0.2);
        }
    }
}

#[test]
fn stiff_cloth_lands_on_a_ball_and_stays_there() {
    for mut system in stiff_sheets(14, 2000.0) {
        let mut ball = Obstacle::new(Shape::Sphere { radius: 0.3 }, Vec3::repeat(0.5));
        ball.material.friction = 0.6;
        system.obstacles.push(ball);
        let mut simulation = Simulation::new(system, method(BOTH[0], FRAME)).unwrap();
        for _ in 0..120 {
            advance(&mut simulation, FRAME);
            assert!(simulation.accounts().error() < 0.01, "{:?}", simulation.accounts());
        }
        let top = simulation.system().particles.x.iter().map(|x| x.z).fold(0.0, f64::max);
        assert_near(top, 0.8, 0.02);
    }
}

#[test]
fn cloth_on_a_slope_obeys_coulombs_law() {
    let normal = Vec3::new(1.0, 0.0, 2.0).normalize();
    let down = Vec3::y().cross(&normal);
    for friction in [0.3, 0.7] {
        let mut system = sheet([12, 12], [down, Vec3::y()], 0.2, Model::Springs);
        system.obstacles.push(wall(Vec3::z(), normal, friction));
        let mut simulation = run(system, method(BOTH[0], FRAME), 0.5);
        let (speed, lost) =
            (simulation.system().particles.v[70].dot(&down), simulation.accounts().lost);
        let start = simulation.system().particles.x[70];
        advance(&mut simulation, 1.0);
        let particles = &simulation.system().particles;
        let gained = (G * (normal.x - friction * normal.z)).max(0.0);
        assert_near(particles.v[70].dot(&down) - speed, gained, 1e-3);
        let rubbed = friction * 0.2 * G * normal.z * (particles.x[70] - start).norm();
        assert_near(simulation.accounts().lost - lost, rubbed, 0.02 * rubbed + 1e-6);
    }
}

#[test]
fn too_large_a_cloth_is_refused_only_by_implicit_methods() {
    let system = sheet([150, 150], [Vec3::x(), Vec3::y()], 1.0, Model::Springs);
    let mut method = method(BOTH[0], FRAME);
    assert!(Simulation::new(system.clone(), method).is_err_and(|why| why.cause.contains("22500")));
    method.solver = Solver::Xpbd;
    assert!(Simulation::new(system, method).is_ok());
}
