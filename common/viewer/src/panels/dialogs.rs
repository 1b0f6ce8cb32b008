//! The dialogs. What is typed into one stays in it, until it is answered.

use super::widgets::{Asks, button};
use super::{compare, files};
use crate::dialog::{Dialog, Next};
use crate::keys::KEYS;
use crate::requests::Request;
use crate::state::State;
use egui::Ui;

pub(super) fn show(context: &egui::Context, dialog: &mut Dialog, state: &State, asks: &mut Asks) {
    let id = egui::Id::new(std::mem::discriminant(dialog));
    let shown = egui::Modal::new(id).show(context, |ui| match dialog {
        Dialog::Help => help(ui, state, asks),
        Dialog::Variant { key, values } => compare::variant_dialog(ui, state, asks, key, values),
        Dialog::Unsaved(next) => unsaved(ui, asks, next),
        Dialog::File(chooser) => files::file_dialog(ui, state, asks, chooser),
    });
    asks.extend(shown.backdrop_response.clicked().then_some(Request::CloseDialog));
}

fn unsaved(ui: &mut Ui, asks: &mut Asks, next: &Next) {
    ui.heading("This scene has edits that are not saved");
    if *next == Next::Reload {
        ui.label("Its file has changed too. Discard your edits to load it.");
    }
    let chosen = |ui: &mut Ui, label: &str, letter: &str| {
        let is_it = |event: &_| matches!(event, egui::Event::Text(text) if text.eq_ignore_ascii_case(letter));
        ui.button(label).clicked() || ui.input(|input| input.events.iter().any(is_it))
    };
    ui.horizontal(|ui| {
        asks.extend(chosen(ui, "Save… (S)", "s").then(|| Request::SaveThen(next.clone())));
        if chosen(ui, "Discard them (D)", "d") {
            asks.extend([Request::CloseDialog, Request::Discard(next.clone())]);
        }
        button(ui, asks, "Cancel (Esc)", Request::CloseDialog);
    });
}

fn help(ui: &mut Ui, state: &State, asks: &mut Asks) {
    let mut lines: Vec<(String, String)> = Vec::new();
    for tool in &state.mouse {
        lines.push((tool.name().1.to_uppercase().to_string(), format!("{} tool", tool.name().0)));
    }
    let mouse = [
        ("arrows", "move the pointer"),
        ("Enter", "press, then let go"),
        ("Esc", "cancel a drag"),
        ("Tab", "go through the controls"),
        ("right-drag", "orbit (or Ctrl-drag)"),
        ("Shift-drag", "pan"),
        ("wheel", "zoom"),
        ("click a plot", "look at that time"),
    ];
    lines.extend(mouse.map(|(keys, what)| (keys.into(), what.into())));
    for &(key, _, what) in KEYS {
        match lines.last_mut().filter(|_| what.is_empty()) {
            Some(line) => line.0 += &format!("  {}", key.name()),
            None => lines.push((key.name(), what.into())),
        }
    }
    ui.set_width((760.0 * state.theme.scale).min(ui.ctx().content_rect().width() - 40.0));
    ui.heading("Keys");
    let (left, right) = lines.split_at(lines.len().div_ceil(2));
    egui::ScrollArea::both()
        .max_height(ui.ctx().content_rect().height() - 120.0)
        .min_scrolled_height(560.0)
        .show(ui, |ui| {
            egui::Grid::new("keys").spacing([18.0, 2.0]).show(ui, |ui| {
                for (k, line) in left.iter().enumerate() {
                    for (keys, what) in [Some(line), right.get(k)].into_iter().flatten() {
                        ui.colored_label(ui.visuals().hyperlink_color, keys);
                        ui.label(what);
                    }
                    ui.end_row();
                }
            });
        });
    button(ui, asks, "Close (Esc)", Request::CloseDialog);
}
