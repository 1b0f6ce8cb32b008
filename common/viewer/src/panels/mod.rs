//! The panels round the view, and the dialogs over it. Each shows the state, and adds what the
//! user asks for to a list. Only a lab's own controls, which are lent the stage, change it.

mod about;
mod bars;
mod compare;
mod controls;
mod dialogs;
pub(crate) mod fields;
mod files;
mod film;
mod formulas;
mod plots;
mod relevance;
mod upright;
mod view;
mod widgets;

pub(crate) use film::{film, recording};
pub(crate) use upright::is_upright;
pub(crate) use view::view;

use crate::requests::Request;
use crate::state::State;
use crate::study::Wish;
use egui::{Panel, Ui};

/// Lays them out in `root`, and leaves its middle for the view.
pub(crate) fn show(root: &mut Ui, state: &mut State) -> Vec<Request> {
    let (window, mut requests) = (root.ctx().content_rect(), Vec::new());
    let (asks, upright) = (&mut requests, is_upright(window.size()));
    // The frame was cleared to this colour. With no GPU, painting it again takes a quarter of the time.
    root.visuals_mut().panel_fill = egui::Color32::TRANSPARENT;
    if upright {
        upright::show(root, state, asks);
    } else {
        Panel::top("top").show(root, |ui| bars::top_bar(ui, state, asks));
        let left = (252.0 * state.theme.scale).min(0.3 * window.width());
        let left = Panel::left("controls").resizable(false).exact_size(left);
        left.show(root, |ui| controls::controls(ui, state, asks));
        let right = Panel::right("plots").resizable(false).exact_size(0.31 * window.width());
        right.show(root, |ui| plots::plots(ui, state, asks, 0.0));
        Panel::bottom("notes").resizable(false).show(root, |ui| bars::notes(ui, state, asks));
    }
    let paper = egui::Frame::new().fill(state.theme.paper()).inner_margin(8.0);
    let mode = Panel::top("mode").frame(paper).show_separator_line(false);
    mode.show(root, |ui| bars::mode_line(ui, state, asks));
    if let Some(mut dialog) = state.dialog.take() {
        dialogs::show(root.ctx(), &mut dialog, state, asks);
        state.dialog = Some(dialog);
    }
    match state.study.show(root.ctx(), state.lab, state.stage.session.scene().name()) {
        Some(Wish::Use(changes)) => asks.push(Request::StartWith(changes)),
        Some(Wish::Save(scene, files)) => asks.push(Request::SaveReport(scene, files)),
        None => {}
    }
    requests
}
