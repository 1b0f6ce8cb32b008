//! A finished study: its findings, a chart and the table.

use crate::Theme;
use crate::chart::{Source, show as plot};
use crate::words::plain;
use egui::{RichText, Ui};
use runner::study::{Cure, Report};

/// An offer that the user has taken up.
pub enum Choice<'a> {
    /// Make the study again without physical losses and input.
    Lossless,
    Cure(&'a Cure),
}

pub fn show<'a>(
    ui: &mut Ui,
    report: &'a Report,
    chosen: &mut Option<&'static str>,
    theme: Theme,
    can_cure: bool,
) -> Option<Choice<'a>> {
    ui.label(RichText::new(plain(&report.summary)).strong());
    let mut again = None;
    ui.horizontal_wrapped(|ui| {
        for cure in report.cures.iter().filter(|_| can_cure) {
            let keys: Vec<_> = cure.changes.iter().map(|(k, v)| format!("{k} = {v}")).collect();
            let tip = format!("Starts again with {}", plain(&keys.join(", ")));
            if ui.button(format!("Use {}", plain(&cure.name))).on_hover_text(tip).clicked() {
                again = Some(Choice::Cure(cure));
            }
        }
        if report.has_losses && ui.button("Try again without losses and input").clicked() {
            again = Some(Choice::Lossless);
        }
    });
    for finding in &report.findings {
        ui.label(plain(finding));
    }
    for note in &report.notes {
        ui.label(RichText::new(plain(note)).weak());
    }
    let table = report.table();
    if table.len() > 1 {
        ui.separator();
        let named = |name: &str| report.charts.iter().find(|chart| chart.name == name);
        let chart = chosen.and_then(named).or(named("variation"))?;
        ui.horizontal_wrapped(|ui| {
            for other in &report.charts {
                let tab = ui.selectable_label(other.name == chart.name, other.name);
                if tab.on_hover_text(other.caption).clicked() {
                    *chosen = Some(other.name);
                }
            }
        });
        plot(ui, &chart.figure, Source::Report, 250.0 * theme.scale, theme);
        let grid = egui::Grid::new("runs").striped(true).spacing([16.0 * theme.scale, 2.0]);
        let rows = |ui: &mut Ui| {
            for row in table {
                row.into_iter().for_each(|cell| drop(ui.add(egui::Label::new(cell).extend())));
                ui.end_row();
            }
        };
        egui::ScrollArea::horizontal().show(ui, |ui| grid.show(ui, rows));
    }
    again
}
