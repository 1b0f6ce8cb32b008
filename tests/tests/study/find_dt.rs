//! The search for a step, against closed forms.

use crate::{Json, OSCILLATOR, finish, json_of, options, scene};
use runner::study::{Job, Options};
use runner::{Run, Scene};

fn find(scene: &Scene, change: impl FnOnce(&mut Options)) -> Json {
    json_of(&finish(&Job::find_dt(scene, &options(change)).unwrap()))
}

#[track_caller]
fn assert_just_below(found: &Json, limit: f64) {
    let dt = found["dt"].as_f64().unwrap_or_else(|| panic!("{}", found["reason"]));
    assert!((0.93 * limit..=1.001 * limit).contains(&dt), "{dt} for {limit}");
}

#[test]
fn it_finds_the_step_that_theory_gives() {
    // On an oscillator the variation is ω² t dt for Euler, ω dt for symplectic Euler, and
    // (ω dt)² / 4 for Verlet.
    for (integrator, limit) in [("euler", 1e-4), ("symplectic-euler", 1e-3), ("verlet", 0.02)] {
        assert_just_below(
            &find(&scene(OSCILLATOR, &[("run.integrator", integrator)]), |_| {}),
            limit,
        );
    }
    let verlet = scene(OSCILLATOR, &[("run.integrator", "verlet")]);
    assert_just_below(&find(&verlet, |options| options.tolerance = 1e-4), 0.002);
}

#[test]
fn errors_that_cancel_do_not_fool_it() {
    // Euler gains energy at the rate ω² dt and the damping takes it at 0.39 /s. They cancel near
    // dt = 0.0039, which is one of the steps on the way down.
    let scene = scene(OSCILLATOR, &[("run.integrator", "euler"), ("world.damping", "0.39")]);
    let found = find(&scene, |options| options.tolerance = 0.1);
    assert!(found["runs"].as_array().unwrap().iter().any(|run| run["passes"] == true));
    assert_eq!((&found["dt"], &found["verdict"]), (&Json::Null, &"physical".into()));
    assert!(found["warnings"].to_string().contains("only by luck"));
}

#[test]
fn losses_are_named_and_can_be_switched_off_or_left_out() {
    let scene = scene(OSCILLATOR, &[("run.integrator", "verlet"), ("spring.0.damping", "0.2")]);
    let found = find(&scene, |_| {});
    let reason = found["reason"].as_str().unwrap();
    assert!(
        ["spring.all.damping", "--lossless", "--numerical"]
            .iter()
            .all(|word| reason.contains(word))
    );
    assert_eq!(found["has_losses"], true);
    assert_just_below(&find(&scene, |options| options.lossless = true), 0.02);

    let mut at_answer = scene.clone();
    at_answer
        .set("run.dt", find(&scene, |options| options.numerical = true)["dt"].as_f64().unwrap())
        .unwrap();
    let mut run = Run::new(&at_answer).unwrap();
    run.finish().unwrap();
    assert!((0.008..=0.01).contains(&run.accounts().error_variation().unwrap()));
}

#[test]
fn switching_losses_off_leaves_none() {
    for name in [
        "mouse-spring",
        "slides-on-slope",
        "bounces-to-rest",
        "incline-with-drag",
        "spring-curtain",
    ] {
        let scene = scene(name, &[("run.duration", "0.6")]);
        let losses = |lossless| {
            let job =
                Job::sweep(&scene, &[("run.dt", "5e-4")], &options(|o| o.lossless = lossless));
            finish(&job.unwrap()).has_losses
        };
        assert!(losses(false) && !losses(true), "{name}");
    }
}

#[test]
fn a_mean_of_zero_is_the_reason_given() {
    let scene = scene("one-percent-step", &[("world.zero_height", "1"), ("run.integrator", "rk4")]);
    assert_eq!(find(&scene, |options| options.max_steps = Some(1e6))["verdict"], "zero-mean");
}

#[test]
fn its_work_is_bounded_and_it_says_where_it_was_heading() {
    let scene = scene(OSCILLATOR, &[("run.integrator", "euler")]);
    let found = find(&scene, |options| (options.tolerance, options.max_steps) = (1e-6, Some(1e5)));
    let runs = found["runs"].as_array().unwrap();
    assert!(runs.iter().map(|run| run["steps"].as_u64().unwrap()).sum::<u64>() <= 100_000);
    assert_eq!(found["verdict"], "budget");
    let guess = found["reason"].as_str().unwrap().rsplit(' ').nth(1).unwrap();
    crate::assert_near(&guess.parse().unwrap(), 1e-8, 1e-9);
}

#[test]
fn the_answer_is_the_same_on_any_number_of_threads() {
    let scene = scene(OSCILLATOR, &[("run.integrator", "symplectic-euler")]);
    let job = Job::find_dt(&scene, &options(|_| {})).unwrap();
    job.spawn(Some(3));
    assert_eq!(json_of(&finish(&job)), find(&scene, |_| {}));
}
