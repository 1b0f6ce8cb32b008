//! A finished study: its findings, a chart and the table.

use super::form::Losses;
use super::plot;
use crate::Theme;
use egui::{RichText, Ui};
use runner::study::Report;

/// A report's sentence, without the flags that it names for the command line.
fn plain(text: &str) -> String {
    let flags = [" (--lossless)", " (--numerical)", " (--max-steps)"];
    flags.iter().fold(runner::printable(text), |text, flag| text.replace(flag, ""))
}

/// Returns how to treat losses, if the user has taken up the offer to try again.
pub fn show(
    ui: &mut Ui,
    report: &Report,
    chosen: &mut Option<&'static str>,
    theme: Theme,
) -> Option<Losses> {
    for finding in &report.findings {
        ui.label(plain(finding));
    }
    for note in &report.notes {
        ui.label(RichText::new(plain(note)).weak());
    }
    let mut again = None;
    if report.has_losses {
        ui.horizontal_wrapped(|ui| {
            let offers = [
                ("Try again with them switched off", Losses::Off),
                ("Try again, judging the numerical error alone", Losses::LeftOut),
            ];
            for (words, losses) in offers {
                if ui.button(words).clicked() {
                    again = Some(losses);
                }
            }
        });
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
        plot::show(ui, &chart.figure, theme);
        egui::ScrollArea::horizontal().show(ui, |ui| {
            egui::Grid::new("runs").striped(true).spacing([16.0 * theme.scale, 2.0]).show(
                ui,
                |ui| {
                    for row in table {
                        for cell in row {
                            ui.add(egui::Label::new(cell).extend());
                        }
                        ui.end_row();
                    }
                },
            );
        });
    }
    again
}
