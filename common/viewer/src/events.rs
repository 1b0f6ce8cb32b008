//! The pointer in the view, and the keys.
//!
//! egui's events are taken one by one, in their order. At a few frames a second, a whole drag can
//! come in one frame, or a key together with the text for the dialog that it opens.

use crate::keys::{KEYS, Press};
use crate::obey::obey;
use crate::pointer::Drag;
use crate::requests::Request;
use crate::state::State;
use egui::{Context, Event, Key, MouseWheelUnit, PointerButton, Pos2, Rect, Vec2};

pub(crate) fn take(context: &Context, state: &mut State) {
    // egui drops a click that lasts over 0.8 s, as any click may when frames are slow.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    let mut events = context.input_mut(|input| std::mem::take(&mut input.events));
    // What has been a shortcut must not be typed as well.
    events.retain(|event| {
        let begins = matches!(event, Event::PointerButton { pressed: true, .. })
            || press_of(event).is_some();
        if begins && state.pointer.drag.is_none() {
            state.stage.history.is_editing = false;
        }
        point(context, state, event);
        !press_of(event).is_some_and(|press| press_key(context, state, press))
    });
    context.input_mut(|input| input.events = events);
    // A second finger ends the tool's drag. Two fingers turn the camera, and pinch.
    if let Some(pinch) =
        context.multi_touch().filter(|pinch| is_on_view(context, state, pinch.start_pos))
    {
        state.end_drag();
        state.stage.camera.orbit(pinch.translation_delta);
        state.stage.camera.zoom(f64::from(pinch.zoom_delta));
    }
    state.stage.pointer = state.pointer.at.filter(|&at| is_on_view(context, state, at));
}

fn press_of(event: &Event) -> Option<Press> {
    match *event {
        Event::Text(ref text) => text.replace('=', "+").parse().ok().map(Press::Typed),
        // AltGr arrives as Ctrl with Alt, and types characters such as [ on many layouts.
        Event::Key { key, pressed: true, modifiers, .. } if modifiers.command && !modifiers.alt => {
            Some(Press::Control(if key == Key::Z && modifiers.shift { Key::Y } else { key }))
        }
        Event::Key { key, pressed: true, .. } => Some(Press::Named(key)),
        _ => None,
    }
}

/// Returns whether the window had a use for it. If not, it is for the field that has the focus.
fn press_key(context: &Context, state: &mut State, press: Press) -> bool {
    use Press::{Control, Named, Typed};
    let known = KEYS.iter().find(|entry| entry.0 == press).map(|entry| entry.1.clone());
    match (press, known) {
        (Named(Key::Escape), _) if state.dialog.is_some() => obey(state, Request::CloseDialog),
        _ if state.dialog.is_some() => return false,
        (Named(Key::Escape), _) if egui::Popup::is_any_open(context) => return false,
        (Control(Key::Z | Key::Y), _) if context.text_edit_focused() => return false,
        (Control(_), Some(request)) => obey(state, request),
        _ if context.egui_wants_keyboard_input() => return false,
        (_, Some(request)) => obey(state, request),
        (Named(Key::Escape), _) if state.study.is_open() => state.study.escape(),
        (Named(Key::Escape), _) => {
            state.mouse[state.tool].cancel();
            if state.pointer.drag == Some(Drag::Tool) {
                state.end_drag();
                state.stage.cancel_edit();
            }
            obey(state, Request::DismissMessage);
        }
        (Named(Key::Enter), _) if state.study.is_open() => state.study.entered = true,
        (Named(Key::Enter), _) if state.pointer.drag.is_some() => state.end_drag(),
        (Named(Key::Enter), _) => {
            nudge(context, state, Vec2::ZERO);
            begin_drag(context, state, Drag::Tool);
            // Tools that work by clicks have nothing to hold on to.
            if !state.mouse[state.tool].is_dragging() {
                state.end_drag();
            }
        }
        (Named(Key::ArrowLeft), _) => nudge(context, state, -Vec2::X),
        (Named(Key::ArrowRight), _) => nudge(context, state, Vec2::X),
        (Named(Key::ArrowUp), _) => nudge(context, state, -Vec2::Y),
        (Named(Key::ArrowDown), _) => nudge(context, state, Vec2::Y),
        (Typed(key), _) => {
            match state.mouse.iter().position(|tool| tool.name().1 == key.to_ascii_lowercase()) {
                Some(tool) => obey(state, Request::Tool(if tool == state.tool { 0 } else { tool })),
                None => state.mouse[state.tool].typed(key),
            }
        }
        _ => return false,
    }
    true
}

fn point(context: &Context, state: &mut State, event: &Event) {
    let hovers = state.pointer.at.is_some_and(|at| is_on_view(context, state, at));
    match *event {
        Event::PointerMoved(to) => move_to(state, to, false),
        Event::PointerButton { pressed: false, .. } | Event::WindowFocused(false) => {
            state.end_drag()
        }
        Event::PointerButton { pos, button, modifiers, .. } if state.pointer.drag.is_none() => {
            move_to(state, pos, false);
            let drag = match button {
                _ if modifiers.shift => Drag::Pan,
                PointerButton::Primary
                    if !(modifiers.ctrl || modifiers.command || modifiers.alt) =>
                {
                    Drag::Tool
                }
                PointerButton::Primary | PointerButton::Secondary => Drag::Orbit,
                _ => Drag::Pan,
            };
            begin_drag(context, state, drag);
        }
        Event::MouseWheel { unit, delta, .. } if hovers => {
            let notches = if unit == MouseWheelUnit::Point { delta.y / 100.0 } else { delta.y };
            state.stage.camera.zoom(f64::from(0.1 * notches.clamp(-3.0, 3.0)).exp());
        }
        Event::Zoom(factor) if hovers => state.stage.camera.zoom(factor.into()),
        _ => {}
    }
}

fn view(state: &State) -> Rect {
    state.pointer.room.map_or(state.stage.camera.area, |[free, _]| free)
}

fn is_on_view(context: &Context, state: &State, at: Pos2) -> bool {
    let covered =
        context.layer_id_at(at).is_some_and(|layer| layer.order != egui::Order::Background);
    view(state).contains(at)
        && !covered
        && state.dialog.is_none()
        && !egui::Popup::is_any_open(context)
}

/// Moves the pointer by an arrow key.
fn nudge(context: &Context, state: &mut State, direction: Vec2) {
    let (area, at) = (view(state), state.pointer.at.filter(|&at| is_on_view(context, state, at)));
    move_to(state, area.clamp(at.unwrap_or(area.center()) + 12.0 * direction), true);
}

fn move_to(state: &mut State, to: Pos2, by_keys: bool) {
    let moved = to - state.pointer.at.replace(to).unwrap_or(to);
    state.pointer.by_keys = by_keys;
    match state.pointer.drag {
        Some(Drag::Tool) if moved != Vec2::ZERO => {
            state.mouse[state.tool].drag(&mut state.stage, to)
        }
        Some(Drag::Orbit) => state.stage.camera.orbit(moved),
        Some(Drag::Pan) => state.stage.camera.pan(moved),
        _ => {}
    }
}

fn begin_drag(context: &Context, state: &mut State, drag: Drag) {
    if let Some(at) = state.pointer.at.filter(|&at| is_on_view(context, state, at)) {
        state.stage.pointer = Some(at);
        let taken = drag != Drag::Tool || state.mouse[state.tool].press(&mut state.stage, at);
        state.pointer.drag = Some(if taken { drag } else { Drag::Orbit });
    }
}
