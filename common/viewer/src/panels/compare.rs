//! Variants of the scene, run beside it.

use super::widgets::{Asks, button};
use crate::requests::Request;
use crate::state::State;
use egui::Ui;
use physics::{Integrator, Solver};
use runner::Value;
use runner::scene::key;

pub(super) fn compare(ui: &mut Ui, state: &State, asks: &mut Asks) {
    let session = &state.stage.session;
    let count = session.scene().items(key::variant::SECTION).len();
    ui.horizontal_wrapped(|ui| {
        button(ui, asks, "dt/2, /4, /8", Request::Halves);
        button(
            ui,
            asks,
            if session.setup.engine_beside { "No engine" } else { "Engine" },
            Request::Engine,
        );
        button(ui, asks, "Other…", Request::AskForVariants);
        if count > 0 {
            button(ui, asks, "Clear", Request::ClearVariants);
        }
    });
    for k in 0..count {
        ui.horizontal(|ui| {
            let removed = ui.small_button("×").on_hover_text("remove this variant").clicked();
            asks.extend(removed.then_some(Request::RemoveVariant(k)));
            let name = egui::RichText::new(session.lane_name(k + 1));
            ui.add(egui::Label::new(name.color(crate::Theme::series(k + 1))).truncate());
        });
    }
}

pub(super) fn variant_dialog(
    ui: &mut Ui,
    state: &State,
    asks: &mut Asks,
    key: &mut String,
    values: &mut String,
) {
    ui.heading("Compare with variants");
    let method = *state.stage.run().simulation().method();
    ui.horizontal(|ui| {
        let solvers = Solver::ALL.iter().filter(|&&one| one != method.solver).map(|one| one.name());
        let explicit =
            Integrator::ALL.iter().filter(|&&one| one != method.integrator && !one.is_implicit());
        let mut offer = |label: &str, path: &str, names: Vec<&str>| {
            if ui.button(label).clicked() {
                (*key, *values) = (path.into(), names.join(", "));
            }
        };
        offer("every solver", key::run::SOLVER.path, solvers.collect());
        let names = explicit.map(|one| one.name()).collect();
        offer("every explicit integrator", key::run::INTEGRATOR.path, names);
    });
    ui.label("Any key of the scene, such as run.dt, world.drag or spring.all.stiffness:");
    ui.text_edit_singleline(key);
    ui.label("Its values, with commas between:");
    let field = ui.text_edit_singleline(values);
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if !entered && ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    let buttons = ui.horizontal(|ui| (ui.button("Add").clicked(), ui.button("Cancel").clicked()));
    if buttons.inner.0 || entered {
        let list = match Value::parse(&format!("[{values}]")) {
            Value::List(all) => all,
            _ => values.split(',').map(Value::parse).collect(),
        };
        asks.push(Request::AddVariants(key.trim().into(), list));
    }
    asks.extend((buttons.inner.0 || entered || buttons.inner.1).then_some(Request::CloseDialog));
}
