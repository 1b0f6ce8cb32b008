//! A run whose method changes on the way is mixed: its figures belong to neither method.

use crate::numbers::short;
use crate::scene::key;
use crate::{Action, Run, Scene, Value};

/// A change of method after the first step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MethodChange {
    /// When, s.
    pub time: f64,
    /// The keys with their new values, such as "dt = 0.002".
    pub keys: String,
}

/// Whether `path` says how the motion is worked out, rather than what moves.
pub fn is_of_method(path: &str) -> bool {
    use key::wire::{CENTRIPETAL, JOINTS, SEGMENTS};
    path.starts_with("run.") && path != key::run::DURATION.path
        || path == key::cloth::MODEL.path
        || path.starts_with("wire.")
            && [JOINTS.name, SEGMENTS.name, CENTRIPETAL.name]
                .iter()
                .any(|name| path.ends_with(name))
}

/// What `changes` have done to the method, in taking the scene from `before` to `after`.
pub(crate) fn between(
    [before, after]: [&Scene; 2],
    changes: &[(String, Value)],
    time: f64,
) -> Option<MethodChange> {
    let value = |scene: &Scene, path: &str| match path == key::run::INTEGRATOR.path {
        true => Some(scene.method().integrator.name().into()),
        false => scene.get(path),
    };
    let describe = |path: &str| {
        let new = value(after, path).filter(|new| Some(new) != value(before, path).as_ref())?;
        let shown = new.number().map(short).or(new.text().map(String::from));
        let name = path.trim_start_matches("run.");
        Some(format!("{name} = {}", shown.unwrap_or_else(|| new.to_string())))
    };
    let mut paths: Vec<&str> = changes.iter().map(|one| one.0.as_str()).collect();
    if !paths.contains(&key::run::DT.path) {
        paths.push(key::run::DT.path); // it may follow a parameter
    }
    let keys: Vec<_> =
        paths.into_iter().filter(|path| is_of_method(path)).filter_map(describe).collect();
    (!keys.is_empty()).then(|| MethodChange { time, keys: keys.join(", ") })
}

/// Such as "dt = 0.002 from t = 1.5 s". Of many changes it gives the first and the last.
pub fn in_words(changes: &[MethodChange]) -> String {
    let words =
        |change: &MethodChange| format!("{} from t = {} s", change.keys, short(change.time));
    match changes {
        [first, between @ .., last] if between.len() > 1 => {
            format!("{}; {} more changes; {}", words(first), between.len(), words(last))
        }
        _ => changes.iter().map(words).collect::<Vec<_>>().join("; "),
    }
}

impl Run {
    /// The changes of method that have been made, and those that events will make before its end.
    pub(crate) fn planned_method_changes(&self) -> Vec<MethodChange> {
        let (mut scene, mut all) = (self.scene().clone(), self.method_changes().to_vec());
        for event in self.events_to_come() {
            let (Action::Set(changes), before) = (&event.action, scene.clone()) else { continue };
            if event.time < scene.duration() && scene.change_live(changes, None).is_ok() {
                all.extend(between([&before, &scene], changes, event.time));
            }
        }
        all
    }
}
