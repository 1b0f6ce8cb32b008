//! The right panel: energy against time, the numerical error, a third plot, and the figures.

use super::widgets::Asks;
use crate::Theme;
use crate::chart::{Source, show};
use crate::requests::Request;
use crate::state::State;
use egui::{RichText, Ui};
use runner::numbers::{figures, percent, short};

/// The axes of time go at least `until`.
pub(super) fn plots(ui: &mut Ui, state: &State, asks: &mut Asks, until: f64) {
    egui::Panel::bottom("figures")
        .resizable(false)
        .frame(egui::Frame::new().inner_margin(4.0))
        .show(ui, |ui| figures_beneath(state, ui));
    let (charts, furthest) = (crate::charts::charts(&state.stage), state.stage.furthest());
    let least = if state.stage.run().diverged() { 0.0 } else { 1.0 };
    let last_run = charts[0].series.iter().filter_map(|series| series.points.last());
    let until = last_run.map(|point| point[0]).fold(until.max(least), f64::max);
    let runs = charts[0].series.iter().filter(|series| series.faint).count()
        + state.stage.session.lanes.len();
    let (shares, count) = ([1.5, 1.15, 1.15], charts.len());
    ui.add_space(4.0);
    for (k, mut chart) in charts.into_iter().enumerate() {
        // The energy's legend says which run is which.
        let is_of_runs =
            chart.series.len() <= runs && (k == 1 || state.stage.look.plot == crate::Plot::Drift);
        for series in chart.series.iter_mut().filter(|series| k > 0 && (series.faint || is_of_runs))
        {
            series.name.clear();
        }
        let height = ui.available_height() * shares[k] / shares[k..count].iter().sum::<f32>();
        let clicked = show(ui, &chart, Source::Run(k, until), height, state.theme);
        asks.extend(clicked.map(|time| Request::Seek(time.min(furthest))));
    }
}

fn figures_beneath(state: &State, ui: &mut Ui) {
    let (lanes, run) = (&state.stage.session.lanes, state.stage.run());
    let zero = short(run.system().world.zero_height);
    let over = format!("over {} s, zero at z = {zero} m", figures(run.time(), 3));
    let drift =
        |run: &runner::Run| format!("{} m", figures(run.simulation().worst_constraint_error(), 2));
    let cell = |ui: &mut Ui, text: RichText| drop(ui.add(egui::Label::new(text).truncate()));
    let cells = |run: &runner::Run| {
        let error = format!("{} J", figures(run.accounts().error(), 3));
        match run.doubt() {
            _ if run.diverged() => {
                ["diverged".into(), format!("at {} s", figures(run.time(), 3)), String::new()]
            }
            Some(_) => ["unreliable".into(), error, drift(run)],
            None => [percent(run.accounts().variation()), error, drift(run)],
        }
    };
    if lanes.len() > 1 {
        let width = ui.available_width();
        let grid = egui::Grid::new("variants").min_row_height(0.0).spacing([6.0, 1.0]);
        grid.min_col_width(0.2 * width).max_col_width(0.3 * width).show(ui, |ui| {
            for name in ["", "variation", "error", "constraints"] {
                cell(ui, RichText::new(name).weak());
            }
            for (k, lane) in lanes.iter().enumerate() {
                ui.end_row();
                let name = state.stage.session.lane_name(k);
                cell(ui, RichText::new(name).color(Theme::series(k)));
                cells(&lane.run).into_iter().for_each(|text| cell(ui, text.into()));
            }
        });
        cell(ui, RichText::new(format!("Variation is {over}.")).weak());
    }
    let mut rows = Vec::new();
    if let [first, ..] = run.method_changes() {
        let warning = format!("Mixed run: the method changed at {} s.", figures(first.time, 3));
        cell(ui, RichText::new(warning).color(Theme::VERMILION));
    }
    if run.diverged() {
        rows.push(("diverged".into(), format!("at {} s", figures(run.time(), 3))));
    } else if lanes.len() == 1 {
        rows.push(("variation".into(), format!("{} {over}", percent(run.accounts().variation()))));
        rows.push(("numerical error".into(), format!("{} J", figures(run.accounts().error(), 3))));
        rows.push(("constraint error".into(), format!("{} at most", drift(run))));
    }
    rows.extend(state.readouts());
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().interact_size.y = 0.0;
    for (name, value) in rows {
        ui.horizontal(|ui| {
            let start = ui.cursor().left();
            cell(ui, RichText::new(name).weak());
            ui.add_space((start + 104.0 * state.theme.scale - ui.cursor().left()).max(0.0));
            cell(ui, value.into());
        });
    }
}
