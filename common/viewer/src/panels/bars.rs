//! The bar along the top, and the lines above and below the view.

use super::widgets::{Asks, button, named};
use crate::Theme;
use crate::dialog::{Next, Purpose};
use crate::requests::Request;
use crate::stage::{Message, Unsaved, Wreck};
use crate::state::{SPEEDS, State};
use egui::{ComboBox, RichText, Ui};
use runner::numbers::{figures, short};
use runner::scene::key;

/// The built-in scene of a lab that can build from nothing.
const EMPTY: &str = "empty";

/// Words that come and go at its end may take a line, which it then keeps, or the view would jump.
pub(super) fn top_bar(ui: &mut Ui, state: &State, asks: &mut Asks) {
    let id = egui::Id::new(("bar", ui.available_width() as u32, state.theme.scale.to_bits()));
    let height = ui.vertical(|ui| buttons(ui, state, asks)).response.rect.height();
    let tallest = ui.data(|data| data.get_temp(id)).unwrap_or(height).max(height);
    ui.data_mut(|data| data.insert_temp(id, tallest));
    ui.add_space(tallest - height);
}

fn buttons(ui: &mut Ui, state: &State, asks: &mut Asks) {
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        ui.menu_button("File", |ui| {
            if state.lab.built_in(EMPTY).is_ok() {
                button(ui, asks, "New, empty scene", Request::Leave(Next::Open(EMPTY.into())));
            }
            button(ui, asks, "Open a scene…", Request::File(Purpose::Open));
            button(ui, asks, "Save the scene…", Request::File(Purpose::Save));
            button(ui, asks, "Export the plots…", Request::File(Purpose::Plot));
            button(ui, asks, "Export the data…", Request::File(Purpose::Data));
            button(ui, asks, "Save a picture of the view…", Request::File(Purpose::Picture));
            button(ui, asks, "Quit", Request::Leave(Next::Quit));
        });
        ui.menu_button("Edit", |ui| {
            button(ui, asks, "Undo", Request::Undo);
            button(ui, asks, "Redo", Request::Redo);
        });
        ui.menu_button("View", |ui| {
            button(ui, asks, "Frame the scene", Request::Frame);
            button(ui, asks, if state.theme.dark { "Light" } else { "Dark" }, Request::Theme);
            button(ui, asks, "Smaller text", Request::Text(-0.125));
            button(ui, asks, "Larger text", Request::Text(0.125));
        });
        named(ui, "scene", |ui| scene_picker(ui, state, asks));
        ui.separator();
        let width = egui::Vec2::new(52.0 * state.theme.scale, ui.spacing().interact_size.y);
        let label = if state.stage.playing { "Pause" } else { "Play" };
        let play = ui.add_sized(width, egui::Button::new(label));
        asks.extend(play.on_hover_text("play or pause (Space)").clicked().then_some(Request::Play));
        button(ui, asks, "Step", Request::Step);
        button(ui, asks, "Reset", Request::Reset);
        button(ui, asks, "Replay", Request::Replay);
        button(ui, asks, "Record…", Request::File(Purpose::Film));
        ui.separator();
        ui.label("speed");
        let mut speed = state.speed;
        let slider = egui::Slider::new(&mut speed, SPEEDS[0]..=SPEEDS[1]).logarithmic(true);
        let slider = slider.custom_formatter(|speed, _| figures(speed, 2)).suffix("×");
        if named(ui, "speed", |ui| ui.add(slider)).changed() {
            asks.push(Request::Speed(speed / state.speed));
        }
        ui.separator();
        button(ui, asks, "Sweep", Request::Sweep);
        button(ui, asks, "Find dt", Request::FindDt);
        button(ui, asks, "?", Request::Help);
        ui.separator();
        let time = RichText::new(format!("t = {:.3} s", state.stage.run().time()));
        ui.label(time.monospace().size(14.0 * state.theme.scale));
        if let Some(export) = &state.export {
            ui.label(format!("exporting: {:.0}%", 100.0 * export.progress()));
        } else if state.stage.seeking && !state.stage.run().has_reached(state.stage.clock - 0.1) {
            ui.label(format!("replaying to {} s", figures(state.stage.clock, 3)));
        } else if state.stage.playing && state.achieved < 0.85 {
            let slowed =
                RichText::new(format!("slowed to {}×", figures(state.achieved * state.speed, 2)));
            ui.label(slowed.color(Theme::VERMILION)).on_hover_text(
                "This machine cannot keep up, so it plays more slowly. The results are the same.",
            );
        }
    });
    ui.add_space(1.0);
}

fn scene_picker(ui: &mut Ui, state: &State, asks: &mut Asks) {
    let scene = state.stage.session.scene().clone();
    let title = format!(
        "{}{}",
        if state.stage.unsaved > Unsaved::Nothing { "* " } else { "" },
        scene.title()
    );
    let width = 190.0 * state.theme.scale;
    ui.allocate_ui(egui::Vec2::new(width, ui.spacing().interact_size.y), |ui| {
        let list = ComboBox::from_id_salt("scene").width(width).height(600.0).truncate();
        list.selected_text(title).show_ui(ui, |ui| {
            for &(name, text) in state.lab.scenes {
                // Reading the title off its line spares parsing every scene in every frame.
                let title = text.lines().find_map(|line| line.strip_prefix("title = "));
                let title = title.unwrap_or(name).trim_matches('"');
                if ui.selectable_label(name == scene.name(), format!("{name}: {title}")).clicked() {
                    asks.push(Request::Leave(Next::Open(name.into())));
                }
            }
        });
    });
}

/// The tools, with the one in use marked, and what the mouse does now.
pub(super) fn mode_line(ui: &mut Ui, state: &mut State, asks: &mut Asks) {
    ui.horizontal_wrapped(|ui| {
        for k in 0..state.mouse.len() {
            let (name, key) = state.mouse[k].name();
            let button = ui.selectable_label(k == state.tool, name);
            let clicked = button.on_hover_text(key.to_uppercase().to_string()).clicked();
            asks.extend(clicked.then_some(Request::Tool(k)));
        }
        ui.weak(state.mouse[state.tool].hint())
            .on_hover_text("Right-drag orbits, Shift-drag pans and the wheel zooms.");
    });
    state.mouse[state.tool].controls(ui, &mut state.stage);
}

/// What to notice, and whatever has gone wrong.
pub(super) fn notes(ui: &mut Ui, state: &mut State, asks: &mut Asks) {
    ui.add_space(4.0);
    // It would grow over what is being built.
    if !state.mouse[state.tool].needs_pause() {
        state.tools.footer(ui, &state.stage);
    }
    let run = state.stage.run();
    let warn = |ui: &mut Ui, text: &str| ui.colored_label(Theme::VERMILION, text);
    let notice = run.scene().notice();
    let lead = if !notice.is_empty() && state.stage.notice_is_old() {
        "Before your changes: "
    } else {
        ""
    };
    ui.label(crate::maths(ui, &format!("{lead}{notice}")));
    ui.weak(format!("Running {}.", runner::report::code(run)));
    let count = run.scene().items(key::variant::SECTION).len();
    let variants = state.stage.session.lanes.iter().skip(1).take(count);
    let others = variants.filter(|lane| lane.run.simulation().code() != run.simulation().code());
    let others: Vec<_> =
        others.map(|lane| (lane.name.as_str(), runner::report::code(&lane.run))).collect();
    if let [(_, code), ..] = &others[..] {
        let names: Vec<&str> = others.iter().map(|other| other.0).collect();
        let code = if others.iter().all(|other| other.1 == *code) { code } else { "the engine" };
        let reasons: Vec<_> = others.iter().map(|(name, code)| format!("{name}: {code}")).collect();
        ui.weak(format!("For {}: {code}.", names.join(", "))).on_hover_text(reasons.join("\n"));
    }
    for warning in run.warnings().iter().take(2) {
        warn(ui, &format!("Warning: {}.", warning.cause));
    }
    state.cautions.iter().for_each(|caution| drop(warn(ui, caution)));
    if let Some(Wreck { steps, shown, why: divergence }) = &state.stage.wreck {
        if !run.has_fault() {
            ui.colored_label(Theme::RED, &divergence.reason);
            let label = format!("Start again with dt = {} s", short(divergence.suggested_dt));
            let helps = divergence.suggested_dt != run.simulation().method().dt;
            if helps && ui.button(label).clicked() {
                asks.push(Request::set(key::run::DT.path, divergence.suggested_dt));
            }
        }
        ui.horizontal_wrapped(|ui| {
            let mut k = *shown;
            ui.spacing_mut().slider_width *= 2.0;
            let slider = egui::Slider::new(&mut k, 0..=steps.len() - 1).show_value(false);
            asks.extend(
                named(ui, "last steps", |ui| ui.add(slider))
                    .changed()
                    .then_some(Request::HeldStep(k)),
            );
            ui.label(format!(
                "Slide through its last steps. This one is at t = {} s.",
                short(steps[*shown][0].time())
            ));
        });
    }
    match &state.stage.message {
        Some(Message::Note(note)) => drop(ui.colored_label(Theme::GREEN, note)),
        Some(Message::Fault(error)) => {
            ui.colored_label(Theme::RED, error.to_string());
            button(ui, asks, "Dismiss", Request::DismissMessage);
        }
        None => {}
    }
    ui.add_space(4.0);
}
