//! One frame of the window, the same on a desktop and in a browser.

use crate::obey::obey;
use crate::picture::Picture;
use crate::state::State;
use crate::{events, filming, panels};

/// Takes the input, shows the panels, does as they ask, draws the view, and moves the physics on.
pub(crate) fn frame(ui: &mut egui::Ui, state: &mut State, picture: Option<&mut Picture>) {
    let (context, size) = (ui.ctx().clone(), ui.ctx().content_rect().size());
    if state.film.is_some() {
        // The film has the run and the picture to itself.
        panels::recording(ui, state).into_iter().for_each(|request| obey(state, request));
        let worked = filming::work(state, picture);
        state.stage.report(worked);
        return context.request_repaint();
    }
    events::take(&context, state);
    state.follow();

    let roomy = (size.x / 1280.0).min(size.y / 720.0) >= 1.45;
    state.theme.scale = state.text_size * if roomy { 1.25 } else { 1.0 };
    state.theme.dress(ui);
    // Below this size there is no room for anything, and panels would get negative sizes.
    if size.min_elem() < 200.0 {
        return;
    }
    for request in panels::show(ui, state) {
        obey(state, request);
        context.request_repaint();
    }
    // A drag, in the view or on a slider, is one edit however many frames it takes.
    state.stage.history.is_editing &=
        state.pointer.drag.is_some() || context.input(|input| input.pointer.any_down());
    state.follow();
    panels::view(ui, state, picture, true);
    // The physics comes last, so that it is worked out while the adapter draws.
    if state.is_busy() {
        context.request_repaint();
    }
    state.advance();
}
