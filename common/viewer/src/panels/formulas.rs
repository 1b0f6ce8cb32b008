//! The scene's parameters and formulas: a control for each, and buttons that add more.

use super::fields::{number_field, row};
use super::widgets::{Asks, text_field};
use crate::Stage;
use crate::requests::Request;
use egui::Ui;
use runner::Value;
use runner::scene::keys::Kind;
use runner::scene::{Item, key};

/// The lists that hold formulas.
pub(super) const LISTS: [&str; 4] =
    [key::force::SECTION, key::potential::SECTION, key::constraint::SECTION, key::probe::SECTION];
/// A longer list is edited as text.
const MOST_SHOWN: usize = 12;

pub(super) fn parameters(ui: &mut Ui, stage: &Stage, asks: &mut Asks) {
    for parameter in stage.run().scene().parameters() {
        let mut value = parameter.value;
        row(ui, &parameter.name, |ui| number_field(ui, &mut value, ""));
        let path = || format!("{}{}", key::parameters::PREFIX, parameter.name);
        asks.extend((value != parameter.value).then(|| Request::set(&path(), value)));
    }
}

pub(super) fn formulas(ui: &mut Ui, stage: &Stage, asks: &mut Asks) {
    let scene = stage.run().scene();
    for section in LISTS {
        for (k, item) in scene.items(section).iter().enumerate().take(MOST_SHOWN) {
            ui.horizontal(|ui| {
                let name = item.read(key::force::NAME).unwrap_or_else(|| k.to_string());
                let remove =
                    ui.small_button("remove").on_hover_text(format!("Remove this {section}"));
                asks.extend(remove.clicked().then_some(Request::Remove(section, k)));
                ui.add(
                    egui::Label::new(egui::RichText::new(format!("{section} {name}")).strong())
                        .truncate(),
                );
            });
            ui.push_id((section, k), |ui| entry(ui, item, &format!("{section}.{k}"), asks));
        }
    }
    let driven = scene.items(key::particle::SECTION).iter().enumerate();
    for (k, texts) in
        driven.filter_map(|(k, item)| Some((k, item.read(key::particle::PATH)?))).take(MOST_SHOWN)
    {
        let names = stage.run().names();
        ui.strong(format!("path of {}", names.name(names.first_listed() + k)));
        for (axis, text) in ["x", "y", "z"].into_iter().zip(texts) {
            let typed = ui.push_id(("path", k), |ui| line(ui, axis, &text)).inner;
            asks.extend(typed.map(|text| {
                Request::set(&format!("{}.{axis}", key::particle::PATH.of(k)), &*text)
            }));
        }
    }
    add_buttons(ui, stage, asks);
}

/// A short name, then a field that takes the rest of the line.
fn line(ui: &mut Ui, name: &str, now: &str) -> Option<String> {
    let line = ui.horizontal(|ui| {
        ui.label(name);
        text_field(ui, name, now, 1)
    });
    line.inner
}

fn entry(ui: &mut Ui, item: &Item, prefix: &str, asks: &mut Asks) {
    for key in item.section().keys {
        let value = match (key.kind, key.name) {
            (Kind::Law, name) => {
                line(ui, name, item.text(name).unwrap_or("")).map(|text| Value::from(&*text))
            }
            (Kind::SomeNames, "on") if item.has(key::force::ON) => {
                let now = item.read(key::force::ON).unwrap_or_default().join(", ");
                line(ui, key.name, &now)
                    .map(|text| runner::study::split(&text).into_iter().collect())
            }
            (Kind::Between(..), _) if !item.read(key::constraint::ONE_SIDED) => None,
            (Kind::Switch | Kind::Between(..), name) => {
                item.get(name).and_then(|value| super::fields::control(ui, key, value))
            }
            _ => None,
        };
        asks.extend(value.map(|value| Request::set(&format!("{prefix}.{}", key.name), value)));
    }
}

/// Each new entry is about the particle that is plotted. It is valid, and changes nothing yet.
fn add_buttons(ui: &mut Ui, stage: &Stage, asks: &mut Asks) {
    let (scene, a) = (stage.run().scene(), stage.run().names().name(stage.watched()));
    if let Some(x) = stage.system().particles.x.get(stage.watched()) {
        ui.horizontal_wrapped(|ui| {
            for section in LISTS {
                if !ui.button(format!("+ {section}")).clicked() {
                    continue;
                }
                let text = |text: String| Value::from(&*text);
                let fields = match section {
                    key::force::SECTION => vec![("on", [&*a].into_iter().collect())],
                    key::potential::SECTION => vec![("energy", text(format!("0*{a}.x^2")))],
                    key::constraint::SECTION => {
                        let below = (x.z - 10.0 * stage.room.size()).floor();
                        vec![
                            ("equation", text(format!("{a}.z - ({below})"))),
                            ("one_sided", true.into()),
                        ]
                    }
                    _ => {
                        let mut names = (1..).map(|k| format!("probe{k}"));
                        let name =
                            names.find(|name| scene.key(&key::probe::VALUE.of(name)).is_err());
                        vec![
                            ("name", text(name.unwrap_or_default())),
                            ("value", text(format!("{a}.z"))),
                        ]
                    }
                };
                asks.push(Request::Add(section, fields));
            }
        });
    }
    let id = scene.parameters().len();
    let typed = ui.push_id(id, |ui| line(ui, "+ parameter", "")).inner;
    asks.extend(typed.map(Request::AddParameter));
}
