//! One frame of a film, and what the window shows while that is made.

use super::plots::plots;
use super::view::view;
use super::widgets::{Asks, button};
use crate::Theme;
use crate::picture::Picture;
use crate::requests::Request;
use crate::state::State;
use egui::{Label, Panel, RichText, Ui};
use runner::report;

/// The view, under a line that says what it shows. `end` is when the film ends, if it is no still.
pub(crate) fn film(
    root: &mut Ui,
    state: &mut State,
    with_plots: bool,
    end: Option<f64>,
    picture: Option<&mut Picture>,
) {
    state.theme.dress(root);
    let paper = egui::Frame::new().fill(state.theme.paper()).inner_margin(8.0);
    if with_plots {
        let width = 0.4 * root.ctx().content_rect().width();
        let right = Panel::right("plots").resizable(false).exact_size(width);
        right.show(root, |ui| plots(ui, state, &mut Vec::new(), end.unwrap_or(0.0)));
    }
    Panel::top("caption").frame(paper).show_separator_line(false).show(root, |ui| {
        let (stage, run) = (&state.stage, state.stage.run());
        let time = RichText::new(format!("t = {:.3} s", stage.shown(0).time()))
            .monospace()
            .size(14.0 * state.theme.scale);
        let title = Label::new(RichText::new(run.scene().title()).heading()).truncate();
        egui::Sides::new().shrink_left().show(ui, |ui| ui.add(title), |ui| ui.label(time));
        let edited = if run.runs_edited_step() { ", edited step.rs" } else { "" };
        let method = RichText::new(format!("{}{edited}", report::method(run)));
        let line = if run.diverged() {
            RichText::new(format!("Diverged: {}", method.text())).color(Theme::RED)
        } else {
            method.weak()
        };
        ui.add(Label::new(line).truncate());
    });
    view(root, state, picture, false);
}

pub(crate) fn recording(ui: &mut Ui, state: &State) -> Asks {
    let (mut asks, [done, frames]) =
        (Vec::new(), state.film.as_ref().map_or([0, 1], |film| [film.done, film.frames]));
    egui::Modal::new("recording".into()).show(ui.ctx(), |ui| {
        ui.set_width(260.0);
        ui.heading("Recording");
        let bar = egui::ProgressBar::new(done as f32 / frames as f32);
        ui.add(bar.text(format!("frame {done} of {frames}")));
        button(ui, &mut asks, "Cancel (Esc)", Request::CloseDialog);
    });
    asks.extend(
        ui.input(|input| input.key_pressed(egui::Key::Escape)).then_some(Request::CloseDialog),
    );
    asks
}
