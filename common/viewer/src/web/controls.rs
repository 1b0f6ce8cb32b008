//! The HTML controls: all that a screen reader, a phone's keyboard or a page with no 3D view needs.

use crate::Plot;
use crate::browser::dom;
use crate::state::State;
use runner::scene::key;
use runner::scene::keys::{Key, Kind, SECTIONS};
use runner::{Lab, Scene, Value};
use std::collections::HashMap;

/// The lists and fields that follow the scene.
pub struct Controls {
    /// The keys in the list of parameters, with their labels.
    keys: Vec<(String, String)>,
    /// What each field was last given, so that what the user has typed since is left alone.
    pub given: HashMap<&'static str, String>,
}

fn fill(id: &str, options: impl IntoIterator<Item = (String, String)>) {
    let list = dom::emptied(id);
    for (value, label) in options {
        let _ = dom::add(&list, "option", &label).set_attribute("value", &value);
    }
}

/// Every key that can change while the scene runs, of the sections that it has.
fn live_keys(scene: &Scene) -> Vec<(String, String)> {
    let paths =
        scene.parameters().iter().map(|one| format!("{}{}", key::parameters::PREFIX, one.name));
    let mut keys = Vec::from_iter(paths.map(|path| (path.clone(), path)));
    for section in SECTIONS {
        let count = scene.items(section.name).len();
        let prefixes: Vec<String> = match (section.name, section.list) {
            ("" | "view" | "sweep" | "variant" | "event", _) => Vec::new(),
            ("run" | "world" | "mouse", _) => vec![section.name.into()],
            (name, false) if count == 1 => vec![name.into()],
            (name, _) if count > 4 => vec![format!("{name}.all")],
            (name, _) => (0..count).map(|k| format!("{name}.{k}")).collect(),
        };
        for prefix in prefixes {
            let is_offered = |key: &&Key| {
                key.live || key.kind == Kind::Law || key.name == key::world::ZERO_HEIGHT.name
            };
            for key in section.keys.iter().filter(is_offered) {
                let path = format!("{prefix}.{}", key.name);
                let unit = if key.unit.is_empty() { "" } else { ", " };
                keys.push((path.clone(), format!("{path}{unit}{}", key.unit)));
            }
        }
    }
    keys
}

/// The value of `key`, as one would type it.
pub fn typed(scene: &Scene, key: &str) -> String {
    let bare = |value: Value| value.text().map_or_else(|| value.to_string(), String::from);
    scene.get(key).map(bare).unwrap_or_default()
}

impl Controls {
    pub fn new(lab: Lab) -> Self {
        let titled = |&(name, text): &(&str, &str)| {
            let title = lab.parse(name, text).map(|scene| scene.title().to_string());
            (name.to_string(), title.unwrap_or_else(|_| name.into()))
        };
        let own = (String::new(), "(from a file or a link)".into());
        fill("scene", lab.scenes.iter().map(titled).chain([own]));
        let twice = |name: &str| (name.to_string(), name.to_string());
        fill("integrator", physics::Integrator::ALL.iter().map(|one| twice(one.name())));
        fill("solver", physics::Solver::ALL.iter().map(|one| twice(one.name())));
        fill("third", Plot::ALL.iter().map(|one| twice(one.1)));
        Self { keys: Vec::new(), given: HashMap::new() }
    }

    /// The forms in which a value has been typed and not yet set.
    pub fn typed_in(&self) -> Vec<&'static str> {
        let forms = [("dt", "dt-form"), ("value", "key-form")].into_iter();
        let is_typed = |field: &str| {
            let text = dom::value(field);
            !text.is_empty() && self.given.get(field).is_some_and(|given| *given != text)
        };
        forms.filter(|form| is_typed(form.0)).map(|form| form.1).collect()
    }

    pub fn refresh(&mut self, state: &State) {
        let (run, stage) = (state.stage.run(), &state.stage);
        let (scene, method) = (run.scene(), run.simulation().method());
        let keys = live_keys(scene);
        if keys != self.keys {
            fill("key", keys.clone());
            self.keys = keys;
        }
        dom::set_text("play", if stage.playing || stage.seeking { "Pause" } else { "Play" });
        dom::set_value("scene", if scene.path().is_none() { scene.name() } else { "" });
        dom::set_value("integrator", method.integrator.name());
        dom::set_value("solver", method.solver.name());
        dom::set_value("third", Plot::ALL[stage.look.plot as usize].1);
        dom::set_checked("in-flight", stage.in_flight);
        let watched = (stage.watched() < run.system().particles.len()).then(|| stage.watched());
        let fields = [
            ("dt", method.dt.to_string()),
            ("speed", state.speed.to_string()),
            ("value", typed(scene, &dom::value("key"))),
            ("particle", watched.map(|i| run.names().name(i)).unwrap_or_default()),
        ];
        for (id, text) in fields {
            if self.given.get(id) != Some(&text) {
                dom::set_value(id, &text);
                self.given.insert(id, text);
            }
        }
    }
}
