//! All that physics takes and the user gives is booked, so the error shrinks with the step.

use crate::scenes::*;
use physics::cloth::{Model, Wind};
use physics::{Integrator, Method, Simulation, Vec3};

/// Blows on a damped spring cloth, pulls it, drags a pin, pins, frees and cuts.
fn handled(method: Method) -> Simulation {
    let mut system = damped(springy(curtain([6, 6], Model::Springs), 20.0, 0.05), 0.5);
    edit(&mut system).wind = Some(Wind::new(v(0.0, 1.0, 0.0), 0.5));
    system.mouse.damping = 0.5;
    let mut simulation = start(system, method);
    let actions: [fn(&mut Simulation); 7] = [
        |s| s.grab(33, v(0.6, 0.2, -0.1)),
        |s| s.move_mouse(v(0.4, -0.1, 0.0)),
        |s| s.grab(0, v(-0.1, 0.1, 1.1)),
        |s| s.release(),
        |s| s.pin(28),
        |s| s.unpin(5),
        |s| s.cut(&slash(&[[0.3, -1.0], [0.3, 0.7]])),
    ];
    for action in actions {
        let before = simulation.accounts().error();
        action(&mut simulation);
        assert_near(simulation.accounts().error(), before, 1e-14);
        run(&mut simulation, 0.1);
    }
    assert!(simulation.accounts().lost > 0.1 && simulation.accounts().input > 0.1);
    simulation
}

#[test]
fn the_books_balance_under_rk4() {
    assert_near(handled(forces(Integrator::Rk4, 1e-4)).accounts().error(), 0.0, 1e-7);
}

#[test]
fn every_method_converges_on_the_same_books() {
    let exact = *handled(forces(Integrator::Rk4, 1e-4)).accounts();
    for mut method in [xpbd(1), pbd(1.0, 1), forces(Integrator::Verlet, 1.0)] {
        let [coarse, fine] = [2e-4, 2e-5].map(|dt| {
            method.dt = dt;
            *handled(method).accounts()
        });
        assert!(fine.error().abs() < coarse.error().abs() / 5.0, "{fine:?} {coarse:?}");
        assert_near(fine.lost, exact.lost, 0.01 * exact.lost);
        assert_near(fine.input, exact.input, 0.01 * exact.input);
    }
}

#[test]
fn lifting_a_rigid_cloth_by_its_pin_puts_in_its_weight_times_the_height() {
    for (method, tethers) in [(xpbd(60), false), (pbd(1e-3, 30), false), (xpbd(60), true)] {
        let mut system = damped(upright([5, 5], Model::Links), 10.0);
        system.particles.pin(2);
        edit(&mut system).tethers = tethers;
        let mut simulation = after(system, method, 1.0);
        let before = *simulation.accounts();
        simulation.grab(2, v(0.5, 0.0, 1.0));
        let steps = (1.0 / method.dt).round();
        for k in 1..=steps as usize {
            simulation.move_mouse(v(0.5, 0.0, 1.0 + 0.1 * k as f64 / steps));
            simulation.step();
        }
        run(&mut simulation, 1.0);
        let (now, work) = (simulation.accounts(), MASS * G * 0.1);
        assert_near(now.input - (now.lost - before.lost), work, 0.01 * work);
    }
}

#[test]
fn a_cut_takes_what_its_springs_stored_and_a_pin_what_it_stops() {
    let mut system = weightless(springy(upright([2, 2], Model::Springs), 10.0, 0.0));
    system.particles.x.iter_mut().for_each(|x| *x *= 1.1);
    system.particles.v[0] = 2.0 * Vec3::y();
    let mut simulation = start(system, xpbd(1));
    simulation.cut(&slash(&[[0.5, 2.0], [0.5, -1.0]]));
    let springs = 0.5 * 10.0 * (2.0 * 0.01 + 2.0 * 0.02);
    assert_near(simulation.accounts().lost, springs, 1e-12);
    simulation.pin(0);
    assert_near(simulation.accounts().lost, springs + 0.5 * MASS / 4.0 * 4.0, 1e-12);
}
