//! The layout for a phone, or any narrow window, where three columns would not fit.

use super::widgets::Asks;
use super::{bars, controls, plots};
use crate::stage::Message;
use crate::state::State;
use egui::scroll_area::{DragScroll, ScrollSource};
use egui::{Panel, ScrollArea, Ui, Vec2};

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

/// The view on top, and beneath it one of the other panels.
pub(super) fn show(root: &mut Ui, state: &mut State, asks: &mut Asks) {
    let window = root.ctx().content_rect();
    Panel::top("top").show(root, |ui| bars::top_bar(ui, state, asks));
    let sheet = Panel::bottom("sheet").resizable(false).exact_size(0.4 * window.height());
    sheet.show(root, |ui| tabs(ui, state, asks));
}

fn tabs(ui: &mut Ui, state: &mut State, asks: &mut Asks) {
    let id = egui::Id::new("tab");
    let wrong =
        state.stage.run().diverged() || matches!(state.stage.message, Some(Message::Fault(_)));
    let (mut tab, was_wrong): (Tab, bool) = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    if wrong != was_wrong {
        // The notes say what has gone wrong.
        tab = if wrong { Tab::Notes } else { Tab::Plots };
    }
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding = Vec2::new(14.0, 5.0);
        ui.selectable_value(&mut tab, Tab::Plots, "Plots");
        ui.selectable_value(&mut tab, Tab::Settings, "Settings");
        ui.selectable_value(&mut tab, Tab::Notes, "Notes");
    });
    ui.data_mut(|data| data.insert_temp(id, (tab, wrong)));
    let scrolling = ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false);
    match tab {
        Tab::Settings => controls::controls(ui, state, asks),
        Tab::Notes => drop(scrolling.show(ui, |ui| bars::notes(ui, state, asks))),
        Tab::Plots => {
            // The energy fills the sheet, and the other plots are scrolled to.
            let plots = if state.stage.look.plot == crate::Plot::None { 1.6 } else { 2.35 };
            let height = plots * ui.available_height() + 80.0 * state.theme.scale;
            let source = ScrollSource { drag: DragScroll::Never, ..Default::default() };
            scrolling.scroll_source(source).show(ui, |ui| {
                follow_finger(ui);
                ui.allocate_ui(Vec2::new(ui.available_width(), height), |ui| {
                    plots::plots(ui, state, asks, 0.0)
                });
            });
        }
    }
}

/// Scrolls with a finger that came down in `ui`. A plot would keep such a drag to itself.
fn follow_finger(ui: &Ui) {
    let (pointer, touching) = ui.input(|input| (input.pointer.clone(), input.any_touches()));
    let within = |from| {
        ui.clip_rect().contains(from)
            && ui.ctx().layer_id_at(from).is_none_or(|at| at == ui.layer_id())
    };
    if touching && !pointer.any_pressed() && pointer.press_origin().is_some_and(within) {
        ui.scroll_with_delta_animation(pointer.delta(), egui::style::ScrollAnimation::none());
    }
}
