//! The layout for a phone or an upright tablet, where three columns would not fit.

use crate::app::App;
use egui::{Panel, Rect, ScrollArea, Ui, Vec2};

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Plots,
    Settings,
    Notes,
}

pub fn is_upright(size: Vec2) -> bool {
    size.x < 900.0 && size.x < 1.2 * size.y
}

impl App {
    /// The view on top, and beneath it one of the other panels.
    pub(crate) fn upright_panels(&mut self, root: &mut Ui, window: Rect) {
        Panel::top("top").show(root, |ui| self.top_bar(ui));
        let sheet = Panel::bottom("sheet").resizable(false).exact_size(0.4 * window.height());
        sheet.show(root, |ui| self.sheet(ui));
        let paper = egui::Frame::new().fill(self.theme.paper()).inner_margin(8.0);
        let mode = Panel::top("mode").frame(paper).show_separator_line(false);
        mode.show(root, |ui| self.mode_line(ui));
    }

    fn sheet(&mut self, ui: &mut Ui) {
        let (id, diverged) = (egui::Id::new("tab"), self.stage.run().diverged());
        let (mut tab, had_diverged): (Tab, bool) =
            ui.data(|data| data.get_temp(id)).unwrap_or_default();
        if diverged != had_diverged {
            // The notes say why it stopped, and suggest a step.
            tab = if diverged { Tab::Notes } else { Tab::Plots };
        }
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding = Vec2::new(14.0, 5.0);
            ui.selectable_value(&mut tab, Tab::Plots, "Plots");
            ui.selectable_value(&mut tab, Tab::Settings, "Settings");
            ui.selectable_value(&mut tab, Tab::Notes, "Notes");
        });
        ui.data_mut(|data| data.insert_temp(id, (tab, diverged)));
        let scrolling = ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false);
        match tab {
            Tab::Settings => self.controls(ui),
            Tab::Notes => drop(scrolling.show(ui, |ui| self.notes(ui))),
            Tab::Plots => {
                // The energy fills the sheet, and the other plots are scrolled to.
                let plots = if self.stage.look.plot == crate::Plot::None { 1.6 } else { 2.35 };
                let height = plots * ui.available_height() + 80.0 * self.theme.scale;
                scrolling.show(ui, |ui| {
                    ui.allocate_ui(Vec2::new(ui.available_width(), height), |ui| self.plots(ui));
                });
            }
        }
    }
}
