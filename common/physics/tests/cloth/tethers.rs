//! Tethers stop the sag, and forbid nothing that the links allow.

use crate::scenes::*;
use physics::cloth::{Kind, Model};
use physics::{Simulation, System, Vec3};

fn tethered(mut system: System) -> System {
    edit(&mut system).tethers = true;
    system
}

/// How far each particle can get from `pin`, the only one. With no rigidity in the links, only
/// the tethers hold the cloth against a huge gravity.
fn reach(mut system: System, pin: usize, prepare: impl Fn(&mut Simulation)) -> Vec<f64> {
    edit(&mut system).kinds.iter_mut().for_each(|kind| kind.rigidity = 0.0);
    system.world.gravity = 1e6 * Vec3::y();
    system.particles.pin(pin);
    let mut simulation = start(tethered(system), pbd(0.01, 1));
    prepare(&mut simulation);
    simulation.step();
    x(&simulation).iter().map(|at| (at - x(&simulation)[pin]).norm()).collect()
}

#[test]
fn on_a_flat_sheet_the_reach_is_the_straight_distance() {
    let uneven = mesh(20, -Vec3::z(), Model::Links);
    for (system, within) in [(upright([23, 14], Model::Links), 1e-6), (uneven, 0.05)] {
        for pin in [0, 7, 150] {
            let rest = &system.particles.x;
            for (at, reach) in rest.iter().zip(reach(system.clone(), pin, |_| {})) {
                let straight = (at - rest[pin]).norm();
                assert!(
                    reach > straight - 1e-9 && reach <= straight * (1.0 + within),
                    "{at} {reach} {straight}"
                );
            }
        }
    }
}

#[test]
fn a_net_without_shear_links_may_hang_by_its_threads() {
    let net = only(upright([9, 9], Model::Links), &[Kind::Structural]);
    assert_near(reach(net, 0, |_| {})[80], 2.0, 1e-9);
}

#[test]
fn after_a_cut_the_way_goes_round_it() {
    let slit = slash(&[[0.51, 2.0], [0.51, 0.31]]);
    let round = reach(upright([41, 41], Model::Links), 0, |simulation| simulation.cut(&slit))[40];
    // Down to the end of the slit, along the first whole link, and up again.
    assert_near(round, 0.5_f64.hypot(0.7) + 0.025 + 0.475_f64.hypot(0.7), 0.02);
}

#[test]
fn a_piece_that_is_cut_off_or_unpinned_falls_freely() {
    let actions: [fn(&mut Simulation); 2] =
        [|s| s.cut(&slash(&[[-1.0, 0.5], [2.0, 0.5]])), |s| (0..8).for_each(|i| s.unpin(i))];
    for action in actions {
        let system = weightless(tethered(curtain([8, 8], Model::Links)));
        let mut simulation = after(system, xpbd(5), 0.1);
        simulation.retune(tethered(curtain([8, 8], Model::Links)), xpbd(5)).unwrap();
        action(&mut simulation);
        run(&mut simulation, 0.5);
        assert_near(simulation.system().particles.v[60].z, -0.5 * G, 1e-6);
    }
}

#[test]
fn a_slit_cloth_at_rest_stays_at_rest() {
    let mut system = weightless(tethered(upright([30, 30], Model::Links)));
    [0, 29, 400].into_iter().for_each(|i| system.particles.pin(i));
    let mut simulation = start(system, xpbd(5));
    simulation.cut(&slash(&[[0.2, 0.4], [0.5, 0.45], [0.6, 0.8]]));
    run(&mut simulation, 0.1);
    assert!(top_speed(&simulation) < 1e-9);
}

#[test]
fn a_new_pin_gets_tethers_and_they_stop_the_sag() {
    let hem = |system: System| {
        let mut simulation = start(damped(system, 5.0), xpbd(2));
        simulation.step();
        let top = x(&simulation)[0].z;
        (0..20).for_each(|i| simulation.pin(i));
        run(&mut simulation, 1.0);
        top - x(&simulation)[20 * 29 + 10].z
    };
    assert!(hem(upright([20, 30], Model::Links)) > 1.01);
    assert_near(hem(tethered(upright([20, 30], Model::Links))), 1.0, 1e-3);
}
