//! What must hold for any scene at all.

use crate::dice::{Dice, for_seeds};
use crate::{Desk, Json, scenes};
use physics::Vec3;
use runner::{Action, Run, Scene, report};

/// The bits of everything that a run has worked out.
fn bits(run: &Run) -> Vec<u64> {
    let (particles, accounts) = (&run.system().particles, run.accounts());
    let state = particles.x.iter().chain(&particles.v).flatten().copied();
    let totals = [run.time(), accounts.now.total(), accounts.lost, accounts.input];
    state.chain(totals).map(|x| if x.is_nan() { 0 } else { x.to_bits() }).collect()
}

/// Asserts that a run which calls itself ok has only finite numbers to report.
pub fn assert_sound(run: &Run, context: &str) {
    if run.diverged() {
        return;
    }
    let reactions = run.simulation().reactions();
    let mut state = bits(run).into_iter().map(f64::from_bits).collect::<Vec<_>>();
    let particles = &run.system().particles;
    state.extend(particles.x.iter().chain(&particles.v).chain(&reactions.force).flatten());
    state.extend(reactions.tension.iter().chain([&run.simulation().constraint_error()]));
    assert!(state.iter().all(|x| x.is_finite()), "ok, but not finite: {state:?}\n{context}");
    let summary = report::summary(run);
    let numbers = summary.split_once('\n').unwrap().1;
    assert!(!numbers.contains("NaN") && !numbers.contains(" inf"), "{summary}\n{context}");
}

fn rough_scene(dice: &mut Dice) -> Scene {
    let text = scenes::rough(dice);
    Scene::parse("random.toml", &text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn with_method(mut scene: Scene, (solver, integrator): (&str, &str)) -> Scene {
    scene.set("run.solver", solver).unwrap();
    scene.set("run.integrator", integrator).unwrap();
    scene
}

/// Runs it to its end, unless a formula becomes undefined. Nothing else may stop it, as whatever is
/// wrong with an event must have been found before the start.
fn finishes(run: &mut Run) -> bool {
    let Err(error) = run.finish() else { return true };
    let is_root = error.line.as_ref().is_some_and(|line| line.1.contains("sqrt"));
    assert!(
        is_root && error.cause.contains("undefined at t = "),
        "{error}\n{}",
        run.scene().text()
    );
    false
}

#[test]
fn every_method_ends_as_ok_or_diverged() {
    for_seeds(120, 0.6, |dice| {
        let (scene, mut ran) = (rough_scene(dice), false);
        for method in scenes::methods() {
            let scene = with_method(scene.clone(), method);
            match Run::new(&scene) {
                Err(error) => assert!(error.file.is_some() && !error.fix.is_empty(), "{error}"),
                Ok(mut run) => {
                    if finishes(&mut run) {
                        assert_sound(&run, &scene.text());
                        ran = true;
                    }
                }
            }
        }
        ran
    });
}

#[test]
fn a_diverged_run_is_reported_with_a_smaller_step() {
    for_seeds(40, 0.1, |dice| {
        let scene = with_method(rough_scene(dice), dice.pick(&scenes::methods()));
        let Ok(mut run) = Run::new(&scene) else { return false };
        if !finishes(&mut run) {
            return false;
        }
        let mut text = Vec::new();
        report::write_json(&mut text, &run).unwrap();
        let results: Json = serde_json::from_slice(&text).unwrap();
        assert_eq!(results["status"], if run.diverged() { "diverged" } else { "ok" });
        if run.diverged() {
            let (dt, reason) = (results["suggested_dt"].as_f64().unwrap(), &results["reason"]);
            assert!(dt > 0.0 && dt < run.simulation().method().dt, "{reason}");
            assert!(!reason.as_str().unwrap().contains("NaN"), "{reason}\n{}", scene.text());
        }
        run.diverged()
    });
}

/// Something that a user might do in the window.
fn action(dice: &mut Dice, run: &Run) -> Action {
    let name = run.names().name(dice.below(run.system().particles.len()));
    let [a, b] = [0; 2].map(|_| Vec3::from_fn(|_, _| dice.between(-1.0, 1.0)));
    match dice.below(7) {
        0 => Action::Grab(name, a),
        1 => Action::Target(a),
        2 => Action::Release,
        3 => Action::Pin(name),
        4 => Action::Unpin(name),
        5 => Action::Cut(vec![a, b], Vec3::y()),
        _ => Action::Set(vec![("world.drag".into(), a.norm().into())]),
    }
}

#[test]
fn a_saved_session_reloads_to_the_same_bits() {
    for_seeds(200, 0.5, |dice| {
        let mut scene = with_method(rough_scene(dice), dice.pick(&scenes::methods()));
        scene.set("world.gravity.x", dice.between(-1.0, 1.0)).unwrap();
        scene.set("run.feedback.damping", dice.between(0.0, 50.0)).unwrap();
        let Ok(mut run) = Run::new(&scene) else { return false };
        let mut events = Vec::new();
        while !run.is_over() {
            if dice.one_in(8) {
                let event = run.act(action(dice, &run)).unwrap();
                if !run.has_reached(event.time) {
                    return false; // the exception that `act` states
                }
                events.push(event);
            }
            if !run.is_over() && run.step().is_err() {
                assert!(!finishes(&mut run));
                return false;
            }
        }
        let desk = Desk::new();
        let path = desk.path().join("saved.toml");
        scene.with_events(&events).unwrap().save(&path).unwrap();
        let mut again = Run::new(&Scene::open(&path).unwrap()).unwrap();
        again.finish().unwrap();
        assert!(bits(&run) == bits(&again), "{}", desk.read("saved.toml"));
        true
    });
}

#[test]
fn with_rk4_the_accounts_of_a_smooth_scene_close() {
    for_seeds(60, 1.0, |dice| {
        let mut scene = Scene::parse("smooth.toml", &scenes::smooth(dice)).unwrap();
        if dice.one_in(2) {
            // What the penalty's dampers take counts as error, since the scene has no such thing.
            scene.set("run.solver", "penalty").unwrap();
            scene.set("run.feedback.damping", 0.0).unwrap();
        }
        scene.set("run.dt", 5e-4).unwrap();
        let mut run = Run::new(&scene).unwrap();
        run.finish().unwrap();
        let accounts = run.accounts();
        let share = accounts.error().abs() / accounts.most_kinetic;
        assert!(share < 1e-6, "the error is {share:e} of the kinetic energy\n{}", scene.text());
        true
    });
}
