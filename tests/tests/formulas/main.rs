//! Physics that a scene gives as formulas.

mod driven;
mod mistakes;
mod parameters;
mod probes;
mod room;
mod twins;

use physics::{Integrator, Solver, Vec3};
use runner::{Run, Scene, Value};

/// Each solver under its usual integrator, then the multiplier solver under each other one.
fn methods() -> Vec<String> {
    let solvers = Solver::ALL.iter().map(|one| format!("run.solver={}", one.name()));
    let others = Integrator::ALL.iter().filter(|&&one| one != Integrator::Rk4);
    solvers.chain(others.map(|one| format!("run.integrator={}", one.name()))).collect()
}

/// The scene `text` with some `KEY=VALUE` settings, separated by spaces.
fn scene(text: &str, settings: &str) -> Scene {
    let mut scene = Scene::parse("a.toml", text).unwrap_or_else(|error| panic!("{error}"));
    for (key, value) in settings.split_whitespace().filter_map(|pair| pair.split_once('=')) {
        scene.set(key, Value::parse(value)).unwrap();
    }
    scene
}

#[track_caller]
fn finish(scene: &Scene) -> Run {
    let mut run = Run::new(scene).unwrap_or_else(|error| panic!("{error}"));
    run.finish().unwrap();
    assert!(!run.diverged(), "{:?}", scene.changes());
    run
}

#[track_caller]
fn run(text: &str, settings: &str) -> Run {
    finish(&scene(text, settings))
}

fn place(run: &Run, name: &str) -> Vec3 {
    run.system().particles.x[run.names().find(name).unwrap()]
}

#[track_caller]
fn assert_near(value: f64, wanted: f64, within: f64) {
    assert!((value - wanted).abs() <= within, "{value} is not within {within} of {wanted}");
}

#[test]
fn the_manuals_examples_run_soundly() {
    let page =
        std::fs::read_to_string(constraint_labs_tests::root().join("docs/formulas.md")).unwrap();
    let examples =
        Vec::from_iter(page.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()));
    assert!(examples.len() >= 5);
    for example in examples {
        let run = run(example, "run.duration=3");
        assert!(run.warnings().is_empty() && run.accounts().error().abs() < 1e-3, "{example}");
    }
}

#[test]
fn a_lattice_is_the_block_that_springs_written_out_one_by_one_make() {
    let floor = "wall = [{ normal = [0, 0, 1], friction = 0.3 }]\nrun.duration = 0.4\n";
    let block = "lattice = { particles = [2, 3, 4], origin = [0, 0, 0.1], k_edge = [0.3, 0, 1.5], \
        mass = 12, damping = 0.5, shear_stiffness = 200, bend_stiffness = 50, pins = [[1, 2, 3]] }";
    let places = Vec::from_iter((0..24).map(|n| [n % 2, n / 2 % 3, n / 6]));
    let mut by_hand = floor.to_string();
    for (n, &[i, j, k]) in places.iter().enumerate() {
        let (x, y, z) =
            (f64::from(i) + 0.1 * f64::from(k), 0.5 * f64::from(j), 0.1 + 0.5 * f64::from(k));
        by_hand += &format!(
            "[[particle]]\nname = 'p{n}'\nposition = [{x}, {y}, {z}]\nmass = 0.5\npinned = {}\n",
            n == 23
        );
        for (other, there) in places[..n].iter().enumerate() {
            let mut apart = [0, 1, 2].map(|c| i32::abs(places[n][c] - there[c]));
            apart.sort_unstable();
            let stiffness = match apart {
                [0, 0, 1] => 500,
                [0, 0, 2] => 50,
                [_, 1, 1] => 200,
                _ => continue,
            };
            by_hand += &format!(
                "[[spring]]\nbetween = ['p{other}', 'p{n}']\nstiffness = {stiffness}\ndamping = 0.5\n"
            );
        }
    }
    let (block, by_hand) = (run(&format!("{floor}{block}"), ""), run(&by_hand, ""));
    assert_eq!(block.system().springs.len(), by_hand.system().springs.len());
    assert!(block.simulation().last_impact().is_some());
    for (n, [i, j, k]) in places.into_iter().enumerate() {
        let name = format!("lattice[{i},{j},{k}]");
        assert_eq!(block.names().name(n), name);
        assert!((place(&block, &name) - place(&by_hand, &format!("p{n}"))).norm() < 1e-7);
    }
}

#[test]
fn on_linear_springs_one_newton_step_is_the_whole_implicit_step() {
    let text =
        "particle = [{ name = 'a', position = [1, 0, 0] }, { name = 'b', velocity = [0, 2, 0] }]
        anchor = [{ particle = 'a', point = [0, 0, 1], stiffness = 1e5, damping = 3 }]
        spring = [{ between = ['a', 'b'], stiffness = 40, rest_length = 0 }]
        run = { dt = 0.05, duration = 1 }\nworld.drag = 0.3";
    let [whole, one] =
        ["", "linearly-"].map(|kind| run(text, &format!("run.integrator={kind}implicit-euler")));
    assert!((place(&whole, "b") - place(&one, "b")).norm() < 1e-6);
    assert_near(one.accounts().lost, whole.accounts().lost, 1e-3);
}

#[test]
fn heun_multiplies_an_oscillators_energy_as_the_midpoint_method_does() {
    let text = "particle = [{ name = 'a', position = [1, 0, 0] }]\nworld.gravity = [0, 0, 0]
        potential = [{ energy = '8*a.x^2' }]\nrun = { dt = 0.1, duration = 2, integrator = 'heun' }";
    assert_near(
        run(text, "").accounts().now.total(),
        8.0 * (1.0 + 0.4_f64.powi(4) / 4.0).powi(20),
        1e-10,
    );
}
