//! The built-in scenes: each one runs, and does what its notice says.
//!
//! Each lab has a file, with one test for each scene. The test has the scene's name.

mod bead;
mod cloth;
mod linkage;
mod springs;

use constraint_labs_tests::{LABS, after, lab, library, root, scene, stdout};
use physics::Vec3;
use runner::{Action, Run, Scene, Value};
use std::ops::RangeBounds;

/// Keys of a scene, and their new values.
type Changes<'a> = &'a [(&'a str, &'a str)];

/// The scene at its start.
fn start(path: &str, changes: Changes) -> Run {
    let mut scene = scene(path);
    changes.iter().for_each(|(key, value)| scene.set(key, Value::parse(value)).unwrap());
    Run::new(&scene).unwrap()
}

/// The scene and then its variants, at their start.
fn with_variants<const N: usize>(path: &str) -> [Run; N] {
    let variants = scene(path).variants().unwrap().into_iter().map(|variant| variant.1);
    let runs = [scene(path)].into_iter().chain(variants).map(|scene| Run::new(&scene).unwrap());
    Vec::from_iter(runs).try_into().unwrap_or_else(|_| panic!("{path} does not have {N} runs"))
}

/// Steps on to `time`, and takes a reading after each step.
fn watch<T>(run: &mut Run, time: f64, mut read: impl FnMut(&Run) -> T) -> Vec<T> {
    let mut readings = Vec::new();
    while !run.has_reached(time) {
        run.step().unwrap();
        assert!(!run.diverged(), "it diverged at t = {}", run.time());
        readings.push(read(run));
    }
    readings
}

/// The run, once it has reached `time`.
fn until(mut run: Run, time: f64) -> Run {
    watch(&mut run, time, |_| ());
    run
}

/// Changes a key while the scene runs.
fn set(run: &mut Run, key: &str, value: &str) {
    run.act(Action::Set(vec![(key.into(), Value::parse(value))])).unwrap();
}

/// Takes hold of a particle, and keeps the mouse `shift` away from where it was for `seconds`.
fn pull(run: &mut Run, name: &str, shift: Vec3, seconds: f64) {
    let from = place(run, name);
    run.act(Action::Grab(name.into(), from)).unwrap();
    run.act(Action::Target(from + shift)).unwrap();
    watch(run, run.time() + seconds, |_| ());
}

fn place(run: &Run, name: &str) -> Vec3 {
    run.system().particles.x[run.names().find(name).unwrap()]
}

fn velocity(run: &Run, name: &str) -> Vec3 {
    run.system().particles.v[run.names().find(name).unwrap()]
}

fn speed(run: &Run, i: usize) -> f64 {
    run.system().particles.v[i].norm()
}

/// The height of the highest particle.
fn top(run: &Run) -> f64 {
    most(run.system().particles.x.iter().map(|x| x.z))
}

fn error(run: &Run) -> f64 {
    run.accounts().error()
}

/// The most by which a constraint has been broken so far.
fn worst_drift(run: &Run) -> f64 {
    run.simulation().worst_constraint_error()
}

fn most(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().max_by(f64::total_cmp).unwrap()
}

fn least(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().min_by(f64::total_cmp).unwrap()
}

/// The values that are higher than both their neighbours.
fn peaks(values: &[f64]) -> Vec<f64> {
    values.windows(3).filter(|w| w[0] < w[1] && w[1] > w[2]).map(|w| w[1]).collect()
}

#[track_caller]
fn assert_in(value: f64, range: impl RangeBounds<f64> + std::fmt::Debug) {
    assert!(range.contains(&value), "{value} is not in {range:?}");
}

#[track_caller]
fn assert_near(value: f64, wanted: f64, within: f64) {
    assert!((value - wanted).abs() < within, "{value} is not within {within} of {wanted}");
}

#[test]
fn every_scene_has_a_test_of_its_notice() {
    for name in LABS {
        let file = format!("tests/tests/scenes/{name}.rs");
        let text = std::fs::read_to_string(root().join(&file)).unwrap();
        let lines = Vec::from_iter(text.lines().map(|line| line.replace("r#", "")));
        for (scene, _) in library(name).scenes {
            let test = format!("fn {}() {{", scene.replace('-', "_"));
            let found = lines.windows(2).any(|pair| pair[0] == "#[test]" && pair[1] == test);
            assert!(found, "{file} has no test for {scene}");
        }
    }
}

#[test]
fn every_scene_is_listed_says_what_to_notice_and_starts_cleanly() {
    for name in LABS {
        let listing = stdout(&lab(name).arg("scenes").output().unwrap());
        for file in std::fs::read_dir(root().join(format!("labs/{name}/scenes"))).unwrap() {
            let path = file.unwrap().path();
            let (stem, scene) =
                (path.file_stem().unwrap().to_str().unwrap(), Scene::open(&path).unwrap());
            assert!(
                listing.lines().any(|line| line.split(' ').next() == Some(stem)),
                "{stem} is not built in"
            );
            assert!(scene.notice().len() > 40, "{stem} has no notice");
            for mut scene in scene
                .variants()
                .unwrap()
                .into_iter()
                .map(|variant| variant.1)
                .chain([scene.clone()])
            {
                scene.set("run.duration", if stem == "too-stiff" { 1.0 } else { 0.5 }).unwrap();
                let mut run = Run::new(&scene).unwrap();
                run.finish().unwrap();
                assert_eq!(run.warnings(), [], "{stem}");
                assert_eq!(run.diverged(), stem == "too-stiff", "{stem}");
                assert_eq!(run.simulation().troubles().unconverged, 0, "{stem}");
            }
            if let Some(wire) = scene.wire().unwrap().filter(|_| name == "bead") {
                assert!(
                    (wire.bounds()[0].z - scene.system().unwrap().world.zero_height).abs() < 1e-3,
                    "{stem}: zero height"
                );
            }
        }
    }
}
