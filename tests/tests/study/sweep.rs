//! What a sweep measures.

use crate::{Json, OSCILLATOR, assert_near, finish, json_of, options, scene};
use runner::study::Job;
use runner::{Run, Scene};

fn sweep(scene: &Scene, lists: &[(&str, &str)]) -> Json {
    json_of(&finish(&Job::sweep(scene, lists, &options(|_| {})).unwrap()))
}

#[test]
fn steps_that_do_not_divide_the_duration_still_give_the_order() {
    let integrators = ("run.integrator", "euler,symplectic-euler,midpoint,verlet,rk4");
    let lists = [("run.dt", "0.0033, 0.0017, 0.00093, 0.00061"), integrators];
    let found = sweep(&scene(OSCILLATOR, &[]), &lists);
    for (name, order) in integrators.1.split(',').zip([1.0, 1.0, 2.0, 2.0, 4.0]) {
        assert_near(&found["order"][name], order, 0.08);
    }
}

#[test]
fn the_finer_runs_own_error_is_allowed_for() {
    // In free fall, Euler's error is exactly g t dt / 2.
    let lists = [("run.dt", "0.01,0.005"), ("run.integrator", "euler")];
    let found = sweep(&scene("verlet-throw", &[]), &lists);
    assert_near(&found["runs"][0]["position_error"], 9.81 * (0.01 - 0.005 / 8.0) / 2.0, 1e-9);
    assert_near(&found["order"]["euler"], 1.0, 1e-4);
}

#[test]
fn chaos_round_off_and_a_lost_phase_give_no_number() {
    let cases = [
        (scene("double-pendulum", &[("run.duration", "40")]), "0.008,0.006,0.004", "chaotic"),
        (scene("verlet-throw", &[]), "0.01,0.003,0.001", "floor"),
        (
            scene(OSCILLATOR, &[("run.integrator", "verlet"), ("run.duration", "300")]),
            "0.1,0.08,0.05",
            "coarse",
        ),
        (scene(OSCILLATOR, &[]), "0.01", "unmeasured"),
    ];
    for (scene, dts, verdict) in cases {
        let found = sweep(&scene, &[("run.dt", dts)]);
        assert_eq!(found["convergence"][0]["verdict"], verdict, "{}", found["convergence"]);
        assert_eq!(found["order"].get(scene.method().name()), Some(&Json::Null));
    }
}

#[test]
fn the_joints_of_a_wire_are_a_floor_under_the_variation() {
    let scene = scene("one-percent-step-none", &[("run.duration", "2")]);
    let found = sweep(&scene, &[("run.dt", "4e-4,2e-4,1e-4")]);
    assert_eq!(found["convergence"][0]["variation_floor"], true);
}

#[test]
fn each_solver_has_its_own_order() {
    let lists = [
        ("run.dt", "0.002,0.001,0.0005"),
        ("run.integrator", "verlet,midpoint"),
        ("run.solver", "multiplier,projection,rattle"),
    ];
    let found = sweep(&scene("two-second-pendulum", &[("run.duration", "0.7")]), &lists);
    let orders =
        [("verlet", 2.0), ("verlet/multiplier", 2.0), ("verlet/projection", 1.0), ("rattle", 2.0)];
    for (name, order) in orders {
        assert_near(&found["order"][name], order, 0.15);
    }
    let runs = found["runs"].as_array().unwrap();
    assert_eq!(runs.iter().filter(|run| run["solver"] == "rattle").count(), 3);
}

#[test]
fn a_swept_run_has_the_same_bits_as_a_run_alone() {
    let found = sweep(
        &scene(OSCILLATOR, &[]),
        &[("spring.0.stiffness", "50, 400"), ("run.dt", "0.003,1/60")],
    );
    let mut run =
        Run::new(&scene(OSCILLATOR, &[("spring.0.stiffness", "400"), ("run.dt", "0.003")]))
            .unwrap();
    run.finish().unwrap();
    let swept = &found["runs"][2];
    assert_eq!(swept["set"]["spring.0.stiffness"], 400.0);
    assert_eq!(swept["particles"]["a"]["position"][0], run.system().particles.x[1].x);
    assert_eq!(swept["energy"]["variation"].as_f64(), run.accounts().variation());
}

#[test]
fn a_vector_is_one_value() {
    let found = sweep(&scene("verlet-throw", &[]), &[("world.gravity", "[0, 0, -1], [0, 0, -3]")]);
    let height = |k: usize| found["runs"][k]["particles"]["a"]["position"][2].as_f64().unwrap();
    assert!((height(0) - height(1) - 1.0).abs() < 1e-9);
}

#[test]
fn an_event_cannot_undo_a_swept_step() {
    let scene = scene("verlet-step-changed", &[]);
    let found = sweep(&scene, &[("run.dt", "0.02,0.01")]);
    assert_eq!(found["runs"][0]["steps"], (scene.duration() / 0.02).round() as u64);
}

#[test]
fn a_run_that_cannot_start_is_skipped_and_named() {
    let scene = scene("wall-bracket", &[]);
    let length = scene.system().unwrap().rods[0].distance.length;
    let found = sweep(&scene, &[("rod.0.length", &format!("{length},{}", 50.0 * length))]);
    assert_eq!(found["runs"].as_array().unwrap().len(), 1);
    assert!(found["skipped"][0]["name"].as_str().unwrap().contains("rod.0.length"));
}

#[test]
fn a_cancelled_sweep_keeps_the_runs_that_finished() {
    let lists = [("run.dt", "1e-8,0.01,0.02")];
    let job = Job::sweep(&scene(OSCILLATOR, &[]), &lists, &options(|_| {})).unwrap();
    while job.report().unwrap().table().len() < 3 {
        job.work(0.001);
    }
    job.cancel();
    assert!(job.is_done() && !job.work(1.0));
    let found = json_of(&job.report().unwrap());
    assert_eq!((&found["complete"], found["runs"].as_array().unwrap().len()), (&false.into(), 2));
}

#[test]
fn a_panic_in_a_users_code_ends_the_job() {
    let broken = scene(OSCILLATOR, &[]).extended(|scene, _| assert!(scene.method().dt > 0.005));
    let job = Job::sweep(&broken, &[("run.dt", "0.01,0.001")], &options(|_| {})).unwrap();
    job.spawn(Some(2));
    while !job.is_done() {
        std::thread::yield_now();
    }
    assert!(job.report().is_err_and(|error| error.cause.contains("panicked")));
}

#[test]
fn a_users_text_stays_text() {
    let scene = scene(OSCILLATOR, &[("title", "\"<script>it's $(x)</script>\"")]);
    let lists = [("notice", "=cmd(),@sum"), ("run.dt", "0.01")];
    let report = finish(&Job::sweep(&scene, &lists, &options(|_| {})).unwrap());
    assert!(!report.html().unwrap().contains("<script"));
    let files = report.files().unwrap();
    let runs = String::from_utf8_lossy(&files.iter().find(|file| file.0 == "runs.csv").unwrap().1);
    assert!(!runs.contains(",=") && !runs.contains(",@") && !runs.contains(",\"="), "{runs}");
    if cfg!(unix) {
        let command = json_of(&report)["command"].as_str().unwrap().to_owned();
        assert!(command.contains(r#"'title="<script>it'\''s $(x)</script>"'"#), "{command}");
    }
}
