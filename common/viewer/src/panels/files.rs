//! Choosing a file. The dialog is drawn in the window, so it needs nothing from the desktop.
//! In a browser it asks only for a name, and the file is a download.

use super::fields::{number_field, row};
use super::widgets::Asks;
use crate::Theme;
use crate::dialog::{Chooser, IN_BROWSER, Purpose};
use crate::requests::Request;
use crate::state::State;
use egui::{DragValue, Ui};
use runner::cli::Animation;
use std::path::{Path, PathBuf};

pub(super) fn file_dialog(ui: &mut Ui, state: &State, asks: &mut Asks, chooser: &mut Chooser) {
    let (title, verb, _) = chooser.purpose.words();
    ui.set_width((460.0 * state.theme.scale).min(ui.ctx().content_rect().width() - 40.0));
    ui.heading(title);
    let (mut go, mut enter) = if IN_BROWSER { (false, None) } else { list(ui, chooser) };
    let mut field = egui::TextEdit::singleline(&mut chooser.name)
        .hint_text(if IN_BROWSER { "a name" } else { "a name, or a whole path" })
        .desired_width(f32::INFINITY)
        .show(ui);
    go |= field.response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if std::mem::take(&mut chooser.fresh) || ui.is_sizing_pass() {
        let whole = [0, chooser.name.chars().count()].map(egui::text::CCursor::new);
        field.state.cursor.set_char_range(Some(egui::text::CCursorRange::two(whole[0], whole[1])));
        field.state.store(ui.ctx(), field.response.id);
    }
    if ui.memory(|memory| memory.focused().is_none()) {
        field.response.request_focus();
    }
    options(ui, chooser);
    let path = chooser.path();
    if let Some(name) = path.file_name().filter(|name| {
        !chooser.name.trim().is_empty() && !Path::new(chooser.name.trim()).ends_with(name)
    }) {
        ui.weak(format!("The file is called {}.", name.display()));
    }
    let replacing = chooser.asked.as_ref() == Some(&path);
    if replacing {
        ui.colored_label(Theme::VERMILION, "That is already there. Replace it?");
    }
    if let Some(fault) = &chooser.fault {
        ui.colored_label(Theme::RED, fault.to_string());
    }
    let buttons = ui.horizontal(|ui| {
        [if replacing { "Replace" } else { verb }, "Cancel"].map(|name| ui.button(name).clicked())
    });
    if go || buttons.inner[0] {
        let own_file =
            state.stage.session.scene().path().and_then(|own| std::path::absolute(own).ok());
        let expected = chooser.purpose == Purpose::Open
            || (chooser.purpose == Purpose::Save && own_file.as_ref() == Some(&path));
        if chooser.leads_into(&path) {
            (enter, chooser.name) = (Some(path), String::new());
        } else if path.exists() && !replacing && !expected {
            chooser.asked = Some(path);
        } else {
            asks.push(Request::UseFile(path));
        }
    }
    if let Some(folder) = enter {
        chooser.enter(folder);
    }
    asks.extend(buttons.inner[1].then_some(Request::CloseDialog));
}

/// The choices that go with the kind of file.
fn options(ui: &mut Ui, chooser: &mut Chooser) {
    if chooser.purpose == Purpose::Film {
        let kinds = ["GIF", "numbered frames", "MP4 video"]
            .into_iter()
            .take(chooser.purpose.words().2.len());
        chooser.ending = chooser.own_ending().unwrap_or(chooser.ending);
        ui.horizontal_wrapped(|ui| {
            for (k, kind) in kinds.enumerate() {
                if ui.radio(chooser.ending == k, kind).clicked() {
                    chooser.end_with(k);
                }
            }
        });
    }
    let Chooser { purpose, shoot, .. } = chooser;
    if *purpose == Purpose::Data {
        row(ui, "particles, or all", |ui| ui.text_edit_singleline(&mut chooser.particles))
            .on_hover_text(
                "Each gets its position, velocity and constraint force, which leaves out a cloth's own \
                 links. Put commas between names.",
            );
        ui.checkbox(&mut chooser.numbers_only, "numbers only, for numpy.loadtxt");
    }
    if let (Purpose::Film, Some([from, to])) = (*purpose, &mut shoot.span) {
        row(ui, "from", |ui| number_field(ui, from, "s"));
        row(ui, "to", |ui| number_field(ui, to, "s"));
        let most = if chooser.ending == 0 { Animation::MOST_GIF_FPS } else { 240 };
        row(ui, "frames a second", |ui| {
            ui.add(DragValue::new(&mut shoot.animation.fps).range(1..=most))
        });
        row(ui, "speed", |ui| number_field(ui, &mut shoot.animation.speed, "×"));
        (*from, shoot.animation.speed) = (from.max(0.0), shoot.animation.speed.max(1e-6));
    }
    if matches!(purpose, Purpose::Film | Purpose::Picture) {
        row(ui, "pixels", |ui| {
            for side in &mut shoot.size {
                ui.add(DragValue::new(side).range(200..=8000).update_while_editing(false));
            }
        });
        ui.checkbox(&mut shoot.animation.view_only, "the view alone, without its plots");
    }
}

/// Lists the folder. Returns whether a file was double-clicked, and any folder to go into.
fn list(ui: &mut Ui, chooser: &mut Chooser) -> (bool, Option<PathBuf>) {
    let folder = egui::RichText::new(chooser.folder.display().to_string());
    ui.add(egui::Label::new(folder.weak()).truncate());
    let (mut go, mut enter) = (false, None);
    let area = egui::ScrollArea::vertical().auto_shrink(false);
    let height = if chooser.purpose == Purpose::Film { 130.0 } else { 220.0 };
    area.max_height(height).min_scrolled_height(height).show(ui, |ui| {
        if ui.selectable_label(false, "../ (up)").clicked() {
            enter = chooser.folder.parent().map(PathBuf::from);
        }
        for entry in &chooser.entries {
            let line = ui.selectable_label(*entry == chooser.name, entry);
            if line.clicked() && entry.ends_with('/') {
                enter = Some(chooser.folder.join(entry.trim_end_matches('/')));
            } else if line.clicked() {
                chooser.name.clone_from(entry);
                go = line.double_clicked();
            }
        }
    });
    (go, enter)
}
