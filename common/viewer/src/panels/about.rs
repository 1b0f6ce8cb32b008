//! The words of the scene, and which particle is plotted.

use super::controls::{number_field, row};
use super::widgets::Asks;
use crate::Stage;
use crate::requests::Request;
use egui::{TextEdit, Ui};
use runner::scene::key;

/// A field that shows `now` until it is typed in. Returns the new text when the user leaves it.
fn text_field(ui: &mut Ui, name: &str, now: &str, rows: usize) -> Option<String> {
    let id = ui.id().with(name);
    let mut text = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| now.to_string());
    let field =
        if rows > 1 { TextEdit::multiline(&mut text) } else { TextEdit::singleline(&mut text) };
    let field = field.id(id.with("field")).desired_rows(rows).desired_width(f32::INFINITY);
    let field = super::widgets::named(ui, name, |ui| ui.add(field));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
        return None;
    }
    let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    Some(text.trim().replace('\n', " "))
        .filter(|text| field.lost_focus() && text != now && !is_cancelled)
}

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
