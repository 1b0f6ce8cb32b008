//! Cloth that hangs, falls and blows, against closed forms.

use crate::scenes::*;
use physics::cloth::{Kind, Model, Wind};
use physics::{Integrator, Solver, System, Vec3};

/// Each column of this curtain is a chain of five springs.
fn chains(stiffness: f64) -> System {
    let threads = only(curtain([4, 6], Model::Springs), &[Kind::Structural]);
    damped(springy(threads, stiffness, 0.0), 30.0)
}

/// The springs carry 5, 4, … 1 particles.
fn sag(stiffness: f64) -> f64 {
    15.0 * MASS / 24.0 * G / stiffness
}

#[test]
fn springs_sag_by_the_weight_below_them() {
    let projected = pbd(1e-3, 1);
    for method in [forces(Integrator::Verlet, 1e-3), forces(Integrator::Rk4, 2e-3), projected] {
        assert_near(x(&after(chains(20.0), method, 2.0))[23].z, -sag(20.0), 1e-7);
    }
}

#[test]
fn xpbd_converges_on_the_true_sag_and_substeps_beat_passes() {
    let excess = |substeps, passes| {
        let mut method = xpbd(substeps);
        method.iterations = passes;
        -x(&after(chains(200.0), method, 2.0))[23].z / sag(200.0) - 1.0
    };
    assert_near(excess(1, 500), 0.0, 1e-4);
    assert_near(excess(100, 1), 0.0, 0.01);
    let [neither, substeps, passes] = [excess(1, 1), excess(10, 1), excess(1, 10)];
    assert!(neither > 3.0 && substeps.abs() < passes / 2.0, "{neither} {substeps} {passes}");
}

#[test]
fn a_falling_sheet_has_no_strain() {
    for (method, lag) in [(xpbd(10), 1.0 / 600.0), (pbd(1.0 / 60.0, 3), 0.0)] {
        let fallen = after(upright([10, 10], Model::Links), method, 1.0);
        assert_near(x(&fallen)[0].z, 1.0 - G / 2.0 * (1.0 + lag), 1e-9);
        assert!(most_strain(&fallen) < 1e-9);
    }
}

#[test]
fn links_keep_momentum() {
    let mut random = Random(4);
    for (model, method) in [
        (Model::Links, xpbd(5)),
        (Model::Links, pbd(0.005, 4)),
        (Model::Springs, xpbd(5)),
        (Model::Springs, forces(Integrator::Verlet, 2e-4)),
    ] {
        let mut system = weightless(springy(mesh(7, Vec3::y(), model), 100.0, 0.1));
        system.particles.v.iter_mut().for_each(|v| *v = random.vector());
        let before = system.particles.momentum();
        assert!((after(system, method, 0.2).system().particles.momentum() - before).norm() < 1e-12);
    }
}

#[test]
fn a_projected_curtain_at_rest_shows_no_velocity() {
    let threads = only(curtain([6, 8], Model::Links), &[Kind::Structural]);
    let hanging = after(damped(threads, 10.0), pbd(1.0 / 60.0, 4), 8.0);
    assert!(top_speed(&hanging) < 1e-9, "{}", top_speed(&hanging));
}

#[test]
fn more_passes_and_more_rigidity_stretch_less() {
    let strain = |passes, rigidity| {
        let mut system = damped(curtain([8, 8], Model::Links), 10.0);
        edit(&mut system).kinds.iter_mut().for_each(|kind| kind.rigidity = rigidity);
        most_strain(&after(system, pbd(1.0 / 120.0, passes), 2.0))
    };
    assert!(strain(20, 1.0) < strain(2, 1.0) / 5.0 && strain(2, 1.0) < strain(2, 0.3) / 2.0);
    assert!(strain(2, 0.0) > 10.0);
}

#[test]
fn the_stretch_limit_holds_soft_springs_still() {
    let verlet = forces(Integrator::Verlet, 1e-3);
    assert!(most_strain(&after(chains(1.0), verlet, 3.0)) > 1.0);
    for mut method in [verlet, forces(Integrator::Rk4, 1e-3), pbd(1e-3, 1), xpbd(16)] {
        let mut system = chains(1.0);
        edit(&mut system).stretch_limit = Some(0.1);
        method.iterations = 4;
        let limited = after(system, method, 3.0);
        assert_near(most_strain(&limited), 0.1, 1e-3);
        assert!(top_speed(&limited) < G * 1e-3, "{}", top_speed(&limited));
    }
}

#[test]
fn pins_stay_put_and_a_freed_cloth_falls() {
    for (model, method) in [
        (Model::Links, xpbd(10)),
        (Model::Links, pbd(0.005, 5)),
        (Model::Springs, forces(Integrator::Verlet, 5e-4)),
        (Model::Links, crate::scenes::method(Solver::Penalty, Integrator::Rk4, 1e-3)),
    ] {
        let mut simulation = after(by_corners([6, 6], model), method, 0.3);
        simulation.pin(20);
        let held = [0, 5, 20].map(|i| x(&simulation)[i]);
        run(&mut simulation, 0.3);
        assert_eq!(held, [0, 5, 20].map(|i| x(&simulation)[i]));
        [0, 5, 20].into_iter().for_each(|i| simulation.unpin(i));
        run(&mut simulation, 0.1);
        let before = simulation.system().particles.momentum();
        run(&mut simulation, 0.2);
        let gained = simulation.system().particles.momentum() - before;
        assert!((gained - v(0.0, 0.0, -MASS * G * 0.2)).norm() < 1e-9, "{gained}");
    }
}

#[test]
fn a_sheet_falls_at_its_terminal_speed() {
    // ½ ρ A v² = M g. The corners have as much mass as the rest and less area, so keep it flat.
    let mut system = grid([2, 2], Vec3::y(), Model::Links);
    edit(&mut system).wind = Some(Wind::new(Vec3::zeros(), 0.0));
    for (i, share) in [(0, 2.0), (1, 1.0), (2, 1.0), (3, 2.0)] {
        system.particles.mass[i] = MASS * share / 6.0;
        system.particles.unpin(i);
    }
    let falling = after(system, xpbd(10), 2.0);
    assert_near(top_speed(&falling), (2.0 * MASS * G / 1.2).sqrt(), 1e-6);
}

#[test]
fn wind_presses_with_the_square_of_its_normal_part() {
    for n in [3, 12] {
        let mut system = weightless(upright([n, n], Model::Links));
        edit(&mut system).wind = Some(Wind::new(v(4.0, -3.0, 1.0), 0.0));
        let mut f = vec![Vec3::zeros(); n * n];
        system.applied_forces(system.state(0.0), &mut f);
        assert!((f.iter().sum::<Vec3>() - v(0.0, -0.5 * 1.2 * 9.0, 0.0)).norm() < 1e-12);
    }
}
