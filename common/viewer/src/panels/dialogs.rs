//! The dialogs. Only one is open at a time.

use super::files::{Chooser, Purpose};
use crate::app::App;
use crate::commands::{COMMANDS, key_name};
use egui::{RichText, Ui};
use std::path::PathBuf;

#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
pub(crate) enum Dialog {
    Help,
    Variant { key: String, values: String },
    Unsaved(Next),
    File(Chooser),
}

/// Something that would lose unsaved work.
#[derive(Clone, Debug)]
pub(crate) enum Next {
    /// A file, or a built-in scene.
    Open(PathBuf),
    Reload,
    Quit,
}

impl App {
    /// Goes on to `next`, after asking if that would lose work.
    pub(crate) fn leave_for(&mut self, next: Next) {
        if self.stage.unsaved {
            self.dialog = Some(Dialog::Unsaved(next));
        } else {
            self.go_to(next);
        }
    }

    pub(crate) fn go_to(&mut self, next: Next) {
        match next {
            Next::Open(name) => self.show(self.lab.scene(Some(&name))),
            Next::Reload => self.reload(),
            Next::Quit => self.quit = true,
        }
    }

    pub(crate) fn dialogs(&mut self, context: &egui::Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let id = egui::Id::new(std::mem::discriminant(&dialog));
        let shown = egui::Modal::new(id).show(context, |ui| match &mut dialog {
            Dialog::Help => self.help(ui),
            Dialog::Variant { key, values } => self.variant_dialog(ui, key, values),
            Dialog::Unsaved(next) => self.unsaved(ui, next),
            Dialog::File(chooser) => self.file_dialog(ui, chooser),
        });
        if !shown.inner && !shown.backdrop_response.clicked() {
            self.dialog.get_or_insert(dialog);
        }
    }

    fn unsaved(&mut self, ui: &mut Ui, next: &Next) -> bool {
        ui.heading("This scene has edits that are not saved");
        if matches!(next, Next::Reload) {
            ui.label("Its file has changed too. Discard your edits to load it.");
        }
        let key = |key| {
            ui.input(|input| {
                input.key_pressed(key)
                    && input.events.iter().any(|event| matches!(event, egui::Event::Text(_)))
            })
        };
        let (save, discard) = (key(egui::Key::S), key(egui::Key::D));
        let buttons = ui.horizontal(|ui| {
            ["Save… (S)", "Discard them (D)", "Cancel (Esc)"].map(|name| ui.button(name).clicked())
        });
        match buttons.inner {
            [clicked, ..] if clicked || save => {
                self.choose_file(Purpose::Save);
                if let Some(Dialog::File(chooser)) = &mut self.dialog {
                    chooser.then = Some(next.clone()).filter(|next| !matches!(next, Next::Reload));
                }
            }
            [_, clicked, _] if clicked || discard => self.go_to(next.clone()),
            [.., cancelled] => return cancelled,
        }
        true
    }

    fn help(&self, ui: &mut Ui) -> bool {
        let mut lines: Vec<(String, String)> = Vec::new();
        for tool in &self.mouse {
            lines.push((
                tool.name().1.to_uppercase().to_string(),
                format!("{} tool", tool.name().0),
            ));
        }
        let mouse = [
            ("arrows", "move the pointer"),
            ("Enter", "press, then let go"),
            ("Tab", "go through the controls"),
            ("right-drag", "orbit (or Ctrl-drag)"),
            ("Shift-drag", "pan"),
            ("wheel", "zoom"),
            ("click a plot", "rewind to there"),
        ];
        lines.extend(mouse.map(|(keys, what)| (keys.into(), what.into())));
        for &(key, _, what) in COMMANDS {
            match lines.last_mut().filter(|_| what.is_empty()) {
                Some(line) => line.0 += &format!("  {}", key_name(key)),
                None => lines.push((key_name(key), what.into())),
            }
        }
        ui.set_width((760.0 * self.theme.scale).min(ui.ctx().content_rect().width() - 40.0));
        ui.heading("Keys");
        let (left, right) = lines.split_at(lines.len().div_ceil(2));
        egui::ScrollArea::both()
            .max_height(ui.ctx().content_rect().height() - 120.0)
            .min_scrolled_height(560.0)
            .show(ui, |ui| {
                egui::Grid::new("keys").spacing([18.0, 2.0]).show(ui, |ui| {
                    for (k, line) in left.iter().enumerate() {
                        for (keys, what) in [Some(line), right.get(k)].into_iter().flatten() {
                            ui.label(RichText::new(keys).color(crate::Theme::BLUE));
                            ui.label(what);
                        }
                        ui.end_row();
                    }
                });
            });
        ui.button("Close (Esc)").clicked()
    }
}
