//! Changing the model and its parameters while the cloth moves.

use crate::scenes::*;
use physics::cloth::Model;
use physics::{Integrator, Vec3};

#[test]
fn each_model_takes_over_the_state_the_pins_and_the_cuts() {
    let models = [
        (Model::Links, pbd(0.002, 10)),
        (Model::Springs, forces(Integrator::Verlet, 2e-4)),
        (Model::Springs, xpbd(30)),
        (Model::Links, xpbd(30)),
    ];
    for (first, method) in models {
        for (second, next) in models {
            let mut simulation = after(curtain([7, 7], first), method, 0.1);
            simulation.unpin(0);
            simulation.cut(&slash(&[[-1.0, 0.1], [2.0, 0.1]]));
            run(&mut simulation, 0.1);
            let before = simulation.clone();
            simulation.retune(curtain([7, 7], second), next).unwrap();
            assert_eq!(x(&simulation), x(&before));
            assert_eq!(simulation.system().particles.w, before.system().particles.w);
            assert_eq!((cloth(&simulation).pieces(), simulation.time()), (2, before.time()));
            assert_near(simulation.accounts().error(), before.accounts().error(), 1e-14);
            run(&mut simulation, 0.2);
            // The strip that was cut off has fallen freely all the while.
            assert_near(simulation.system().particles.v[45].z, -0.3 * G, 0.05);
            assert!(most_strain(&simulation) < 0.03);
        }
    }
}

#[test]
fn a_cut_cloth_takes_on_a_new_size() {
    let mut simulation = start(weightless(upright([4, 4], Model::Links)), xpbd(10));
    simulation.cut(&slash(&[[0.5, 2.0], [0.5, -1.0]]));
    simulation.retune(grid([4, 4], -2.0 * Vec3::z(), Model::Links), xpbd(10)).unwrap();
    assert_eq!(cloth(&simulation).pieces(), 2);
    assert_near(most_strain(&simulation), 0.5, 1e-12);
}

#[test]
fn a_refusal_leaves_the_run_as_it_was() {
    let mut simulation = after(mesh(4, Vec3::y(), Model::Links), pbd(0.01, 2), 0.1);
    let mut untouched = simulation.clone();
    let (other, particles) =
        physics::cloth::Cloth::from_mesh(x(&simulation).to_vec(), &[[0, 1, 4]], MASS, Model::Links);
    let mut remeshed = simulation.system().clone();
    (remeshed.cloth, remeshed.particles) = (Some(other), particles);
    for system in [remeshed, mesh(5, Vec3::y(), Model::Links), upright([4, 4], Model::Links)] {
        assert!(simulation.retune(system, xpbd(3)).is_err());
    }
    run(&mut simulation, 0.1);
    run(&mut untouched, 0.1);
    assert_eq!(x(&simulation), x(&untouched));
}
