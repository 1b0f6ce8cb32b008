//! The words of the scene, and which particle is plotted.

use super::fields::{number_field, row};
use super::widgets::{Asks, text_field};
use crate::Stage;
use crate::requests::Request;
use egui::Ui;
use runner::scene::key;

pub(super) fn about(ui: &mut Ui, stage: &Stage, asks: &mut Asks) {
    let scene = stage.run().scene();
    for (key, now, rows) in
        [(key::top::TITLE, scene.title(), 1), (key::top::NOTICE, scene.notice(), 3)]
    {
        ui.label(key.name);
        asks.extend(text_field(ui, key.name, now, rows).map(|text| Request::set(key.path, &*text)));
    }
}

pub(super) fn zero_height(ui: &mut Ui, stage: &Stage, asks: &mut Asks) {
    let (now, mut height) = (stage.system().world.zero_height, stage.system().world.zero_height);
    row(ui, "zero height", |ui| number_field(ui, &mut height, "m"));
    asks.extend((height != now).then(|| Request::set(key::world::ZERO_HEIGHT.path, height)));
}

pub(super) fn watched(ui: &mut Ui, stage: &Stage, asks: &mut Asks) {
    let now = stage.run().names().name(stage.watched());
    let typed = row(ui, "of particle", |ui| text_field(ui, "of particle", &now, 1));
    asks.extend(typed.map(Request::Watch));
}
