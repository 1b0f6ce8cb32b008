//! What a study says is true of its own table, and its cures work.

use crate::{Json, OSCILLATOR, assert_near, finish, json_of, options, scene, springs};
use constraint_labs_tests::{LABS, json, library};
use runner::study::{Job, Report};
use runner::{Run, Scene};

fn sweep(scene: &Scene, lists: &[(&str, &str)]) -> Report {
    finish(&Job::sweep(scene, lists, &options(|_| {})).unwrap())
}

fn built_in(path: &str, changes: &[(&str, &str)]) -> Scene {
    let mut scene = constraint_labs_tests::scene(path);
    changes.iter().for_each(|(key, value)| scene.set(key, runner::Value::parse(value)).unwrap());
    scene
}

/// Each cure, applied as the window's button does, gives the figure that was promised.
#[track_caller]
fn assert_cures_work(scene: &Scene, report: &Report) {
    assert!(!report.cures.is_empty(), "{}", report.text());
    for cure in &report.cures {
        let mut cured = scene.clone();
        cure.changes.iter().for_each(|(key, value)| cured.set(key, value.clone()).unwrap());
        let mut run = Run::new(&cured).unwrap();
        run.finish().unwrap();
        assert_eq!(run.accounts().error_variation(), Some(cure.error_variation), "{}", cure.name);
        assert!(cure.error_variation <= 0.01 && run.is_reliable(), "{}", cure.name);
    }
}

#[test]
fn the_joints_are_blamed_and_both_of_their_cures_work() {
    let scene = scene("joints-are-the-cause", &[]);
    let report = finish(&Job::find_dt(&scene, &options(|_| {})).unwrap());
    assert!(report.summary.contains("the joints take 1.") && report.summary.contains("at any dt"));
    assert_eq!(report.cures[0].name, "wire.joints = turn");
    assert!(report.cures[1].name.starts_with("wire.segments = "));
    assert_cures_work(&scene, &report);
}

#[test]
fn two_causes_that_cancel_are_both_named_and_both_cured() {
    let scene = scene("joints-are-the-cause", &[("run.integrator", "euler")]);
    let report = sweep(&scene, &[("run.dt", "0.001")]);
    let words = ["the joints take", "the integrator adds", "partly cancel"];
    assert!(words.iter().all(|words| report.findings[0].contains(words)), "{}", report.text());
    assert!(report.cures[0].name.ends_with("with integrator = rk4"), "{}", report.text());
    assert_cures_work(&scene, &report);
    assert!(report.charts.iter().any(|chart| chart.name == "causes"));
}

#[test]
fn a_cloth_is_blamed_for_nothing_that_it_lacks() {
    let scene = scene("spring-curtain", &[("run.duration", "0.3"), ("run.solver", "xpbd")]);
    let text = sweep(&scene, &[("run.dt", "0.004,0.002")]).text();
    assert!(text.contains("XPBD's passes"), "{text}");
    assert!(!["joints", "constraint forces", "lifting"].iter().any(|word| text.contains(word)));
}

#[test]
fn beads_that_converge_are_not_called_chaotic() {
    for duration in ["10", "20"] {
        let scene = built_in("bead/hills", &[("run.duration", duration)]);
        let found = json_of(&sweep(&scene, &[("run.dt", "8e-4,4e-4,2e-4")]));
        assert_ne!(found["convergence"][0]["verdict"], "chaotic");
        assert_near(&found["early"]["euler"]["order"], 1.0, 0.2);
    }
}

#[test]
fn with_losses_the_numerical_error_is_what_is_judged() {
    let scene = scene(OSCILLATOR, &[("run.integrator", "rk4"), ("world.damping", "5")]);
    let table = sweep(&scene, &[("run.dt", "0.01,0.005")]).table();
    let column = |name: &str| table[0].iter().position(|heading| heading == name).unwrap();
    assert!(column("error variation") < column("variation"));
    assert!(table[1..].iter().all(|row| row[column("within 1%")] == "yes"));

    let found = |numerical| {
        json_of(&finish(&Job::find_dt(&scene, &options(|o| o.numerical = numerical)).unwrap()))
    };
    let (both, alone) = (found(false), found(true));
    assert_eq!((&both["dt"], &both["numerical_dt"]), (&Json::Null, &alone["dt"]));
    assert!(both["summary"].as_str().unwrap().starts_with(&format!("dt = {} s", alone["dt"])));
}

#[test]
fn a_loss_that_changes_with_dt_is_said_to() {
    let says_so = |change| {
        let report = sweep(
            &scene(OSCILLATOR, &[("run.integrator", "rk4"), change]),
            &[("run.dt", "0.02,0.005")],
        );
        report.notes.concat().contains("still depends on dt")
    };
    assert!(says_so(("world.keep_per_step", "0.9999")) && !says_so(("world.damping", "0.1")));
}

#[test]
fn nonsense_is_unreliable_in_the_results_and_the_figures() {
    let cases = [
        ("springs/jelly", "run.integrator", "euler", "has added"),
        ("linkage/heavy-swing", "run.solver", "penalty", "m out"),
    ];
    for (path, key, value, why) in cases {
        let scene = built_in(path, &[]);
        let report =
            finish(&Job::sweep(&scene, &[(key, value)], &options(|o| o.order = false)).unwrap());
        let run = &json_of(&report)["runs"][0];
        assert_eq!((&run["status"], &run["reliable"]), (&"ok".into(), &false.into()));
        assert!(run["warnings"][0].as_str().unwrap().contains(why), "{}", run["warnings"]);
        assert!(report.charts[0].figure.series[0].name.ends_with("(unreliable)"));
    }
}

#[test]
fn a_saved_run_keeps_its_causes_and_its_doubt() {
    let folder = tempfile::tempdir().unwrap();
    let run = json(&springs(
        folder.path(),
        "run SCENE --solver xpbd --dt 0.02 --csv a.csv --plot a.svg --json",
    ));
    let saved = &json(&springs(folder.path(), "compare a.csv --json"))["runs"][0];
    assert_eq!((&run["reliable"], &saved["reliable"]), (&false.into(), &false.into()));
    assert_eq!(saved["energy"]["error_by"], run["energy"]["error_by"]);
    let plot = std::fs::read_to_string(folder.path().join("a.svg")).unwrap();
    assert!(plot.contains("Unreliable") && plot.contains("projection"));
}

#[test]
fn a_steady_drift_is_a_straight_line_on_the_plot_of_error() {
    let report = sweep(&scene(OSCILLATOR, &[("run.integrator", "euler")]), &[("run.dt", "1e-4")]);
    let figure = &report.charts.iter().find(|chart| chart.name == "error").unwrap().figure;
    assert!(figure.x_log && figure.y_log);
}

#[test]
fn each_labs_first_sweep_measures_orders_and_draws_curves_that_differ() {
    for name in LABS {
        let report = sweep(&library(name).scene(None).unwrap(), &[]);
        let found = json_of(&report);
        let families = found["convergence"].as_array().unwrap();
        assert!(families.len() > 1, "{name}");
        assert!(families.iter().all(|family| family["verdict"] == "measured"), "{}", report.text());
        let runs = found["runs"].as_array().unwrap().iter();
        let errors = runs.filter_map(|run| run["error_variation"].as_f64());
        let (least, most) =
            errors.fold((f64::MAX, 0.0), |(a, b), error| (error.min(a), error.max(b)));
        assert!(most > 3.0 * least, "{}", report.text());
        assert!(report.text().starts_with(&report.summary) && report.summary.contains("Halving"));
    }
}

#[test]
fn a_scenes_own_sweep_gives_way_to_the_user() {
    let text = scene(OSCILLATOR, &[]).text()
        + "\n[sweep]\ndt = ['1/50', 0.01]\nintegrator = ['euler', 'rk4']\nduration = 0.5\n";
    let own = Scene::parse("own", &text).unwrap();
    let runs = |scene: &Scene, lists: &[(&str, &str)]| -> Vec<String> {
        let found = json_of(&sweep(scene, lists));
        let line = |run: &Json| format!("{} {}", run["integrator"].as_str().unwrap(), run["steps"]);
        found["runs"].as_array().unwrap().iter().map(line).collect()
    };
    assert_eq!(runs(&own, &[]), ["euler 25", "euler 50", "rk4 25", "rk4 50"]);
    assert_eq!(runs(&own, &[("run.dt", "0.1"), ("run.integrator", "verlet")]), ["verlet 10"]);
    let mut changed = own.clone();
    changed.set("run.duration", 2.0).unwrap();
    changed.set("run.integrator", "verlet").unwrap();
    assert_eq!(runs(&changed, &[]), ["verlet 100", "verlet 200"]);
    let wrong = Scene::parse("own", &text.replace("0.01]", "-1]")).err().unwrap();
    assert!(wrong.cause.contains("above zero") && wrong.line.is_some());
}

#[test]
fn a_scenes_own_sweep_sets_keys_and_says_so() {
    let table = "\n[sweep]\nset = { 'world.damping' = 2, 'run.integrator' = 'euler' }\n";
    let text = scene(OSCILLATOR, &[]).text() + table;
    let own = Scene::parse("own", &text).unwrap();
    let report = sweep(&own, &[]);
    assert!(report.has_losses && report.notes[0].contains("sets world.damping = 2"));
    assert_cures_work(&own, &report);
    assert!(!sweep(&own, &[("run.dt", "0.01")]).has_losses);
    let mut changed = own.clone();
    changed.set("world.damping", 0.0).unwrap();
    assert!(!sweep(&changed, &[]).has_losses);
    let wrong = Scene::parse("own", &text.replace("world.damping", "world.dampin")).unwrap();
    let error = Job::sweep(&wrong, &[], &options(|_| {})).err().unwrap();
    assert!(error.fix.contains("did you mean damping") && error.line.is_some());
}

#[test]
fn a_method_that_only_soaks_up_the_wind_is_believed() {
    let mut run = Run::new(&built_in("cloth/flag", &[])).unwrap();
    run.finish().unwrap();
    assert!(run.accounts().error() < -0.5 * run.accounts().in_play() && run.is_reliable());
}

#[test]
fn straying_and_its_correction_are_one_cause() {
    let report = sweep(&built_in("bead/cycloid", &[]), &[("run.dt", "0.02")]);
    let energy = &json_of(&report)["runs"][0]["energy"];
    let [error, part] =
        [&energy["error"], &energy["error_by"]["feedback"]].map(|e| e.as_f64().unwrap());
    let words =
        format!("the integrator takes {} J, after the", runner::numbers::figures(-error, 3));
    assert!(part < 100.0 * error && report.findings[0].contains(&words), "{}", report.text());
}
