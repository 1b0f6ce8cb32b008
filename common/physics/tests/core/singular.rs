//! Redundant and singular systems keep running, with the motion that they should have.

use crate::support::*;
use physics::Integrator::Rk4;
use physics::{Solver, Vec3};

#[test]
fn a_second_brace_changes_no_motion() {
    let corners = [Vec3::zeros(), xz(1.0, 0.0), xz(1.0, -1.0), xz(0.0, -1.0)];
    let rods = [[0, 1], [1, 2], [2, 3], [3, 0], [0, 2], [1, 3]];
    let exact = x(&run(&frame(&corners, &[0], &rods[..5]), by(Rk4, 1e-3), 1.0), 2);
    each(every_method(2e-4), |method| {
        let sim = run(&frame(&corners, &[0], &rods), method, 1.0);
        close("x", x(&sim, 2), exact, 0.01);
        assert_eq!((sim.reactions().redundant, sim.troubles().unconverged), (Some(1), 0));
        assert!(sim.reactions().tension.iter().all(|tension| tension.abs() < 50.0));
        assert_eq!(sim.reactions().singular, 0);
    });
}

#[test]
fn a_doubled_rod_shares_its_load() {
    let system = frame(&[Vec3::zeros(), xz(0.0, -1.0)], &[0], &[[0, 1], [1, 0]]);
    each(every_method(1e-3), |method| {
        let reactions = run(&system, method, 1.0).reactions();
        near("first", reactions.tension[0], G / 2.0, 1e-4);
        near("second", reactions.tension[1], G / 2.0, 1e-4);
        assert_eq!(reactions.redundant, Some(1));
    });
}

#[test]
fn a_rod_between_pins_carries_nothing() {
    let system = frame(&[Vec3::zeros(), Vec3::x(), xz(1.0, -1.0)], &[0, 1], &[[0, 1], [1, 2]]);
    each(every_method(1e-3), |method| {
        let sim = run(&system, method, 1.0);
        near("idle rod", sim.reactions().tension[0], 0.0, 1e-9);
        near("loaded rod", sim.reactions().tension[1], G, 1e-6);
        assert_eq!((sim.reactions().redundant, sim.troubles().unconverged), (Some(1), 0));
    });
}

#[test]
fn a_taut_chain_sags_a_little_and_stays_calm() {
    for (links, dt) in [(2, 1e-3), (5, 1e-3), (20, 1e-3), (60, 1e-3), (5, 1e-4), (4, 2e-3)] {
        let system = chain(links, Vec3::zeros(), Vec3::x(), &[0, links]);
        // Explicit Euler and midpoint feed any vibration, and a taut chain's is fast. A long chain
        // of penalty springs is not taut at all.
        let mut methods = every_method(dt);
        methods.retain(|method| method.integrator.stability_limit() > 0.0);
        methods.retain(|method| links < 20 || method.solver != Solver::Penalty);
        each(methods, |method| {
            let mut sim = start(&system, method);
            assert_eq!((sim.reactions().redundant, sim.reactions().singular), (Some(1), 1));
            watch(&mut sim, 1.0, |sim| {
                let what = format!("with {links} links at {dt} s");
                near(&format!("sag {what}"), x(sim, links / 2).z, 0.0, 0.25);
                near(&format!("speed {what}"), v(sim, links / 2).norm(), 0.0, 5.0);
            });
        });
    }
}

#[test]
fn a_parallelogram_passes_through_flat() {
    // It swings as one pendulum, over the top, and is flat twice in each turn.
    let points = [Vec3::zeros(), xz(0.0, -1.0), xz(2.0, -1.0), xz(2.0, 0.0)];
    let mut system = frame(&points, &[0, 3], &[[0, 1], [1, 2], [2, 3]]);
    system.particles.v[1..3].fill(xz(7.0, 0.0));
    let mut single = frame(&points[..2], &[0], &[[0, 1]]);
    single.particles.v[1] = xz(7.0, 0.0);
    let exact = x(&run(&single, by(Rk4, 1e-3), 2.0), 1);
    for dt in [1e-3, 4e-4, 1e-4] {
        each(every_method(dt), |method| {
            let sim = run(&system, method, 2.0);
            near("stretch", sim.worst_constraint_error(), 0.0, 0.02);
            near(
                &format!("error at {dt}"),
                sim.accounts().error(),
                0.0,
                49.0 * (0.02 + 150.0 * dt),
            );
            if matches!((method.solver, method.name()), (Solver::Multiplier, "rk4") | (_, "rattle"))
            {
                close(&format!("x at {dt}"), x(&sim, 1), exact, 1e-3);
            }
        });
    }
}

#[test]
fn a_four_bar_that_starts_flat_falls_out_of_it() {
    let points = [Vec3::zeros(), xz(1.0, 0.0), xz(3.5, 0.0), xz(2.0, 0.0)];
    let system = frame(&points, &[0, 3], &[[0, 1], [1, 2], [2, 3]]);
    each(every_method(2e-4), |method| {
        let mut sim = start(&system, method);
        assert_eq!((sim.reactions().redundant, sim.reactions().singular), (Some(1), 1));
        advance(&mut sim, 0.5);
        assert!(x(&sim, 1).z < -0.5, "it hangs at {:?}", x(&sim, 1));
        assert_eq!(sim.reactions().redundant, Some(0));
        advance(&mut sim, 3.0);
        near("stretch", sim.worst_constraint_error(), 0.0, 0.03);
        if method.solver != Solver::Penalty {
            near("error", sim.accounts().error(), 0.0, 1.0);
        }
    });
}

#[test]
fn a_million_to_one_mass_ratio_is_not_redundancy() {
    let mut system = chain(3, Vec3::zeros(), xz(0.0, -1.0), &[0]);
    set_mass(&mut system, 3, 1e6);
    each(every_method(1e-3), |method| {
        let sim = run(&system, method, 0.5);
        assert!(!sim.accounts().diverged());
        assert_eq!(sim.reactions().redundant, Some(0));
        if matches!(method.solver, Solver::Multiplier | Solver::Rattle) {
            near("tension", sim.reactions().tension[0], (1e6 + 2.0) * G, 0.1);
            near("stretch", sim.worst_constraint_error(), 0.0, 1e-9);
        }
    });
}

#[test]
fn a_flat_braced_square_stays_flat_as_it_tumbles() {
    // Bending it out of its plane stretches no rod to first order.
    let corners = [Vec3::zeros(), Vec3::x(), Vec3::x() + Vec3::y(), Vec3::y()];
    let system = frame(&corners, &[0], &[[0, 1], [1, 2], [2, 3], [3, 0], [0, 2], [1, 3]]);
    each(vec![by(Rk4, 1e-3), by(Rk4, 2e-4), rattle(1e-3), rattle(1e-2)], |method| {
        let mut sim = start(&system, method);
        watch(&mut sim, 4.0, |sim| close("far corner", x(sim, 2), x(sim, 1) + x(sim, 3), 0.05));
        near("error", sim.accounts().error(), 0.0, 0.3);
    });
}
