//! The fast path's promises: it gives what the plain path gives, up to rounding, on every
//! instruction set; and it gives the same bits with any number of threads, and in a clone.

use crate::scenes::*;
use physics::cloth::{Kind, Model, SelfCollision, Wind};
use physics::contact::Shape;
use physics::{
    Flow, Force, Hardware, Integrator, Mat3, Method, Precision, Simulation, Solver, State, System,
    Vec3,
};
use std::cell::Cell;
use std::sync::Arc;

thread_local! {
    /// The widest vector instructions that a test tries, in bits.
    static WIDEST: Cell<usize> = const { Cell::new(256) };
}

fn on_fast_path(system: System, mut method: Method, threads: usize, bits: usize) -> Simulation {
    (method.fast, method.prefers_fast) = (true, true);
    let (mut simulation, mut hardware) = (start(system, method), Hardware::default());
    (hardware.threads, hardware.vector_bits) = (Some(threads), Some(bits));
    simulation.use_hardware(hardware);
    assert!(simulation.path().starts_with("fast"));
    simulation
}

/// Every method that has a fast path, each with steps of 2 ms.
fn methods() -> Vec<(Model, Method)> {
    let with = |solver, integrator, substeps, iterations| {
        let mut method = method(solver, integrator, 0.002);
        (method.substeps, method.iterations) = (substeps, iterations);
        method
    };
    let mut all = Vec::new();
    for model in [Model::Links, Model::Springs] {
        all.push((model, with(Solver::Xpbd, Integrator::Rk4, 7, 1)));
        all.push((model, with(Solver::Xpbd, Integrator::Rk4, 2, 3)));
        all.push((model, with(Solver::Projection, Integrator::Verlet, 3, 2)));
        all.push((model, with(Solver::Projection, Integrator::SymplecticEuler, 2, 1)));
    }
    for &integrator in Integrator::ALL.iter().filter(|integrator| !integrator.is_implicit()) {
        all.push((Model::Springs, with(Solver::Multiplier, integrator, 6, 1)));
        all.push((Model::Springs, with(Solver::Penalty, integrator, 5, 1)));
    }
    all
}

/// A sheet that billows, with a different stiffness for each kind of link.
fn lively(mut system: System) -> System {
    system.mouse.damping = 0.05; // the default would explode on so light a particle
    let particles = &mut system.particles;
    for i in (0..particles.len()).filter(|&i| particles.w[i] > 0.0) {
        let x = particles.x[i];
        particles.v[i] = v(0.1 * x.y, 0.2 * x.y, (5.0 * x.x).sin() * x.y - 0.5 * x.y);
    }
    for (k, kind) in edit(&mut system).kinds.iter_mut().enumerate() {
        (kind.stiffness, kind.rigidity) = (40.0 / (k + 1) as f64, 1.0 - 0.3 * k as f64);
    }
    system
}

/// The user's part in step `k`.
fn handle(simulation: &mut Simulation, k: usize) {
    let count = cloth(simulation).particle_count();
    let near = |simulation: &Simulation, i: usize| x(simulation)[i] + v(-0.01, -0.004, 0.006);
    match k {
        2 => simulation.grab(count / 2 + 1, near(simulation, count / 2 + 1)),
        4 => simulation.move_mouse(near(simulation, count / 2)),
        5 => {
            let path = [v(0.33, 1.2, 0.0), v(0.52, 0.43, 0.0), v(1.3, 0.61, 0.0)];
            simulation.cut(&physics::Stroke::along(&path, Vec3::z()));
        }
        7 => simulation.pin(count / 3),
        8 => simulation.grab(count / 3, near(simulation, count / 3)),
        9 => simulation.move_obstacle(1, v(0.3, 0.6, 0.81)),
        11 => simulation.release(),
        12 => simulation.unpin(0),
        _ => {}
    }
}

fn handled(mut simulation: Simulation) -> Simulation {
    for k in 0..15 {
        handle(&mut simulation, k);
        simulation.step();
    }
    simulation
}

fn figures(simulation: &Simulation) -> [f64; 8] {
    let (books, error) = (simulation.accounts(), simulation.constraint_error());
    let (now, by) = (books.now, books.error_by());
    [
        now.kinetic,
        now.gravitational,
        now.elastic,
        books.lost,
        books.input,
        error,
        by.projection,
        by.contact,
    ]
}

/// The largest difference between two lists of vectors, or NaN.
fn apart(a: &[Vec3], b: &[Vec3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).norm()).max_by(f64::total_cmp).unwrap()
}

#[track_caller]
fn assert_same_bits(a: &Simulation, b: &Simulation) {
    assert!(x(a) == x(b) && a.system().particles.v == b.system().particles.v, "{:?}", a.method());
    assert_eq!(figures(a), figures(b), "{:?}", a.method());
}

/// Holds the fast path to its promises on `scene`, under every method. Returns the plain runs.
fn compare(scene: impl Fn(Model) -> System) -> Vec<Simulation> {
    let runs = methods().into_iter().map(|(model, method)| {
        // It meets obstacles only by passes, so with forces it must stand aside from the start.
        if !method.solver.uses_passes() && !scene(model).obstacles.is_empty() {
            let mut asks = method;
            (asks.fast, asks.prefers_fast) = (true, true);
            assert_eq!(start(scene(model), asks).path(), "plain");
            return handled(start(scene(model), asks));
        }
        let plain = handled(start(scene(model), method));
        for (bits, threads) in [(WIDEST.get(), &[2, 7][..]), (128, &[])] {
            let fast = handled(on_fast_path(scene(model), method, 1, bits));
            let close = |what: &str, difference: f64, within: f64| {
                assert!(difference < within, "{what} {difference:e}: {model:?} {method:?} {bits}");
            };
            close("x", apart(x(&plain), x(&fast)), 1e-10);
            close("v", apart(&plain.system().particles.v, &fast.system().particles.v), 1e-7);
            close("contact", apart(&plain.reactions().force, &fast.reactions().force), 1e-6);
            for (a, b) in figures(&plain).into_iter().zip(figures(&fast)) {
                close("accounts", (a - b).abs(), 1e-9);
            }
            assert_eq!(cloth(&plain).link_count(), cloth(&fast).link_count());
            for &threads in threads {
                assert_same_bits(
                    &fast,
                    &handled(on_fast_path(scene(model), method, threads, bits)),
                );
            }
        }
        in_single_precision(|| scene(model), method, &plain);
        plain
    });
    runs.collect()
}

/// Single precision rounds each position by 1e-7 m in each of some 100 substeps.
fn in_single_precision(scene: impl Fn() -> System, mut method: Method, plain: &Simulation) {
    method.precision = Precision::Single;
    let single = handled(on_fast_path(scene(), method, 1, WIDEST.get()));
    assert_eq!((single.precision(), plain.precision()), (Precision::Single, Precision::Double));
    assert_same_bits(&single, &handled(on_fast_path(scene(), method, 3, WIDEST.get())));
    // A link that snaps, or a bounce that is made, a step sooner shows in a few particles.
    let gaps = x(plain).iter().zip(x(&single)).map(|(a, b)| (a - b).norm());
    let mean = gaps.sum::<f64>() / x(plain).len() as f64;
    assert!(mean < 1e-4, "x {mean:e}: {method:?}");
    for (a, b) in figures(plain).into_iter().zip(figures(&single)) {
        assert!((a - b).abs() < 1e-3, "{a} and {b}: {method:?}");
    }
}

#[test]
#[ignore = "needs a processor with AVX-512"]
fn all_of_these_on_avx_512() {
    let (model, method) = methods()[0];
    assert_eq!(on_fast_path(by_corners([8, 8], model), method, 1, 512).path(), "fast (AVX-512)");
    WIDEST.set(512);
    grids_that_fill_their_lanes_and_grids_that_do_not();
    some_kinds_of_link();
    wind_drag_dampers_and_a_loose_particle();
    meshes();
    tethers_and_damping_per_step();
    snapping();
    the_stretch_limit_with_and_without_self_collision();
    contact_with_every_shape_and_in_corners();
    the_paths_stay_together_through_a_whole_swing();
}

#[test]
fn the_paths_stay_together_through_a_whole_swing() {
    for (model, method) in methods() {
        let scene = || damped(in_thick_air(lively(by_corners([12, 11], model))), 3.0);
        let mut plain = handled(start(scene(), method));
        let mut fast = handled(on_fast_path(scene(), method, 2, WIDEST.get()));
        [&mut plain, &mut fast].into_iter().for_each(|one| (0..500).for_each(|_| one.step()));
        let gap = apart(x(&plain), x(&fast));
        assert!(gap < 1e-7 && !plain.accounts().diverged(), "{gap:e}: {method:?}");
        for (a, b) in figures(&plain).into_iter().zip(figures(&fast)) {
            assert!((a - b).abs() < 1e-7, "{a} and {b}: {method:?}");
        }
    }
}

/// At h = 0.1 ms, g h² is no more than the rounding of a height of 1 m in single precision.
#[test]
fn single_precision_keeps_gravity_at_a_short_substep() {
    for mut method in [xpbd(160), pbd(1e-4, 1)] {
        (method.fast, method.precision) = (true, Precision::Single);
        let fallen = after(grid([8, 8], Vec3::y(), Model::Links), method, 0.3);
        let speed = fallen.system().particles.v[27].z;
        assert_eq!(fallen.precision(), Precision::Single);
        assert!((speed / (G * fallen.time()) + 1.0).abs() < 1e-3, "{speed}: {method:?}");
    }
}

#[test]
fn grids_that_fill_their_lanes_and_grids_that_do_not() {
    for size in [[32, 9], [19, 15], [7, 41], [131, 2], [3, 90]] {
        compare(|model| lively(by_corners(size, model)));
    }
}

#[test]
fn some_kinds_of_link() {
    for kinds in [&[Kind::Structural, Kind::Shear][..], &[Kind::Structural], &[Kind::Bend], &[]] {
        compare(|model| only(lively(by_corners([13, 20], model)), kinds));
    }
}

fn in_thick_air(mut system: System) -> System {
    (system.world.drag, system.world.damping, system.world.zero_height) = (1e-4, 0.7, 0.3);
    edit(&mut system).wind = Some(Wind::new(v(1.0, 2.0, 4.0), 0.5));
    edit(&mut system).kinds.iter_mut().take(2).for_each(|kind| kind.damping = 0.02);
    system
}

#[test]
fn wind_drag_dampers_and_a_loose_particle() {
    compare(|model| {
        let mut system = in_thick_air(lively(by_corners([21, 18], model)));
        system.particles.add(Vec3::zeros(), 0.1);
        system
    });
}

#[test]
fn meshes() {
    compare(|model| {
        let mut system = mesh(27, Vec3::y(), model);
        system.particles.pin(0);
        in_thick_air(lively(system))
    });
}

#[test]
fn tethers_and_damping_per_step() {
    compare(|model| {
        let mut system = lively(by_corners([18, 19], model));
        (edit(&mut system).tethers, system.world.keep_per_step) = (true, 0.99);
        system
    });
}

#[test]
fn snapping() {
    let runs = compare(|model| {
        let mut system = lively(by_corners([18, 19], model));
        edit(&mut system).snap_strain = Some(0.002);
        system
    });
    let unsnapped = handled(start(by_corners([18, 19], Model::Links), pbd(0.002, 1)));
    assert!(runs.iter().all(|run| cloth(run).link_count() < cloth(&unsnapped).link_count()));
}

#[test]
fn the_stretch_limit_with_and_without_self_collision() {
    let settings = [None, Some(SelfCollision::new(0.03, 0.2))];
    for (self_collision, with_floor) in settings.into_iter().flat_map(|s| [(s, false), (s, true)]) {
        compare(|model| {
            let mut system = lively(by_corners([18, 19], model));
            system.obstacles.extend(with_floor.then(|| floor(0.98, 0.0, 0.2)));
            edit(&mut system).stretch_limit = Some(0.002);
            edit(&mut system).self_collision = self_collision;
            system
        });
    }
}

#[test]
fn contact_with_every_shape_and_in_corners() {
    let runs = compare(|model| {
        let mut system = lively(by_corners([23, 20], model));
        system.particles.radius.fill(0.001);
        let tilt: Mat3 = nalgebra::Rotation3::from_euler_angles(0.02, 0.01, 0.4).into();
        system.obstacles = vec![
            floor(0.987, 0.6, 0.3),
            solid(Shape::Sphere { radius: 0.2 }, v(0.3, 0.6, 0.798), 0.2, 0.5),
            solid(Shape::Box { half: v(0.1, 0.1, 1e-4), axes: tilt }, v(0.8, 0.8, 0.995), 1.0, 0.1),
            solid(
                Shape::Capsule { half_axis: v(0.1, 0.1, 0.0), radius: 0.05 },
                v(0.8, 0.3, 0.948),
                0.0,
                0.0,
            ),
            solid(Shape::Wall { normal: -Vec3::y() }, v(0.0, 1.002, 0.0), 0.3, 0.4),
            solid(Shape::Sphere { radius: 0.5 }, v(0.1, 0.9, 0.497), 0.0, 0.0),
        ];
        system.obstacles[5].material.sticky = Some(0.01);
        system
    });
    assert!(runs.iter().all(|run| run.accounts().lost > 1e-3));
}

#[test]
fn a_clone_carries_on_to_the_same_bits() {
    for (model, method) in methods() {
        let scene = in_thick_air(lively(by_corners([20, 20], model)));
        let mut original = on_fast_path(scene, method, 2, 512);
        run(&mut original, 0.004);
        let clone = original.clone();
        // On another thread and at the same time, so that they compete for the helpers.
        let other = std::thread::spawn(|| handled(clone));
        assert_same_bits(&handled(original), &other.join().unwrap());
    }
}

#[test]
fn the_paths_hand_over_to_each_other_in_mid_run() {
    for (model, mut method) in methods() {
        let scene = || lively(by_corners([20, 20], model));
        let plain = after(scene(), method, 0.024);
        let mut mixed = start(scene(), method);
        for fast in [true, false, true] {
            (method.fast, method.prefers_fast) = (fast, fast);
            mixed.retune(scene(), method).unwrap();
            assert_eq!(mixed.path() != "plain", fast);
            run(&mut mixed, 0.008);
        }
        assert!(apart(x(&plain), x(&mixed)) < 1e-10, "{method:?}");
    }
}

#[test]
fn a_small_cloth_and_a_force_of_your_own_take_the_plain_path() {
    struct Lift;
    impl Force for Lift {
        fn apply(&self, state: State, f: &mut [Vec3]) -> Flow {
            f.iter_mut().zip(state.mass).for_each(|(f, m)| f.z += m * G);
            Flow::NONE
        }
    }
    let mut method = xpbd(2);
    method.fast = true;
    assert_eq!(start(upright([50, 50], Model::Links), method).path(), "plain");
    let mut system = upright([51, 50], Model::Links);
    assert_ne!(start(system.clone(), method).path(), "plain");
    system.forces.push(Arc::new(Lift));
    let lifted = after(system, method, 0.1);
    assert!(lifted.path() == "plain" && top_speed(&lifted) < 1e-9);
}

#[test]
fn the_smallest_cloths_take_the_fast_path_when_asked() {
    for (model, method) in methods() {
        for size in [[2, 2], [3, 2], [2, 9], [9, 3]] {
            let scene = || lively(by_corners(size, model));
            let mut fast = on_fast_path(scene(), method, 2, 512);
            run(&mut fast, 0.024);
            assert!(
                apart(x(&after(scene(), method, 0.024)), x(&fast)) < 1e-10,
                "{size:?}, {method:?}"
            );
        }
    }
}

#[test]
fn an_explosion_is_reported() {
    let stiff = springy(curtain([20, 20], Model::Springs), 5e4, 0.0);
    let mut simulation = on_fast_path(stiff, forces(Integrator::Verlet, 1.0 / 60.0), 2, 512);
    run(&mut simulation, 3.0);
    assert!(simulation.accounts().diverged());
}
