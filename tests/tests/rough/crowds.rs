//! Many pins or cuts in one step are made together, and come to the same as one after another.

use physics::{Method, Rod, Simulation, Solver, System, Vec3};
use runner::{Action, Run, Scene};

/// A zigzag of 60 rods that has been swinging for 0.2 s.
fn chain(solver: Solver, events: &str) -> Run {
    let mut text =
        format!("run.solver = '{}'\n[[particle]]\nname = '0'\npinned = true\n", solver.name());
    for k in 1..=60 {
        text += &format!("[[particle]]\nname = '{k}'\nposition = [{k}, 0, {}]\n", k % 2);
        text += &format!("[[rod]]\nbetween = ['{}', '{k}']\n", k - 1);
    }
    let mut run = Run::new(&Scene::parse("chain", &(text + events)).unwrap()).unwrap();
    (0..200).for_each(|_| run.step().unwrap());
    run
}

#[test]
fn a_crowd_of_events_comes_to_the_same_as_one_at_a_time() {
    let (mut actions, mut events) = (Vec::new(), String::new());
    for k in (3..60).step_by(4) {
        actions.push(Action::Pin(k.to_string()));
        events += &format!("[[event]]\ntime = 0.2\npin = '{k}'\n");
    }
    for k in (3..56).step_by(8) {
        let x = f64::from(k) + 1.5;
        let path = vec![Vec3::new(x, 0.0, -5.0), Vec3::new(x, 0.0, 5.0)];
        actions.extend([
            Action::Unpin(k.to_string()),
            Action::CutFrom(path, Vec3::new(30.0, -40.0, 0.0)),
        ]);
        events += &format!("[[event]]\ntime = 0.2\nunpin = '{k}'\n[[event]]\ntime = 0.2\n");
        events += &format!("cut = {{ path = [[{x}, 0, -5], [{x}, 0, 5]], eye = [30, -40, 0] }}\n");
    }
    for &solver in Solver::ALL {
        let (together, mut in_turn) = (chain(solver, &events), chain(solver, ""));
        actions.iter().for_each(|action| drop(in_turn.act(action.clone()).unwrap()));
        let (a, b) = (together.system(), in_turn.system());
        assert_eq!(
            (a.whole_rods().count(), &a.rods, &a.particles.w),
            (53, &b.rods, &b.particles.w)
        );
        let gaps = a.particles.v.iter().zip(&b.particles.v).map(|(a, b)| (a - b).norm());
        assert!(gaps.fold(0.0, f64::max) < 1e-8, "{solver:?}");
        let books = |run: &Run| run.accounts().lost - run.accounts().input;
        assert!((books(&together) - books(&in_turn)).abs() < 1e-7 && books(&together) > 1.0);
    }
}

#[test]
fn a_pin_that_must_stay_does_not_keep_the_others() {
    // Free, the hub would couple every spoke to every other, which is too many to solve together.
    let mut system = System::default();
    for k in 0..4200 {
        let (sin, cos) = f64::from(k).sin_cos();
        let i = system.particles.add(Vec3::new(cos, sin, 0.0) * f64::from(k.min(1)), 1.0);
        system.rods.extend((i > 0).then(|| Rod::new(0, i, 1.0)));
    }
    (0..3).for_each(|i| system.particles.pin(i));
    let mut simulation = Simulation::new(system, Method::default()).unwrap();
    simulation.unpin_all(&[1, 0, 2]);
    simulation.step();
    assert_eq!([0, 1, 2].map(|i| simulation.system().particles.is_pinned(i)), [true, false, false]);
    assert!(simulation.system().particles.v[2].z < 0.0);
}
