//! The left panel. Its controls are made from the table of scene keys, so every live key has one.

use super::compare::compare;
use super::fields::{choose, control, number_field, row};
use super::relevance::{applies, worked_out};
use super::widgets::{Asks, named, text_field};
use super::{about, formulas};
use crate::requests::Request;
use crate::state::State;
use crate::{ClothView, Plot, Stage};
use egui::{CollapsingHeader, Slider, Ui};
use physics::Precision;
use physics::cloth::Model;
use runner::scene::keys::{Kind, SECTIONS, Section};
use runner::scene::{Item, key};

pub(super) fn controls(ui: &mut Ui, state: &mut State, asks: &mut Asks) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let group = |title: &str, open| CollapsingHeader::new(title).default_open(open);
        group("Method", true).show(ui, |ui| method(ui, &state.stage, asks));
        let scene = state.stage.run().scene().clone();
        if !scene.parameters().is_empty() {
            group("Parameters", true).show(ui, |ui| formulas::parameters(ui, &state.stage, asks));
        }
        group("Compare", true).show(ui, |ui| compare(ui, state, asks));
        state.tools.controls(ui, &mut state.stage);
        let has_formulas = formulas::LISTS.iter().any(|list| !scene.items(list).is_empty());
        let has_formulas = has_formulas || !state.stage.system().paths.is_empty();
        let show_formulas = |ui: &mut Ui, state: &State, asks: &mut Asks| {
            let header = group("Formulas", has_formulas).id_salt(("formulas", has_formulas));
            header.show(ui, |ui| formulas::formulas(ui, &state.stage, asks));
        };
        if has_formulas {
            show_formulas(ui, state, asks);
        }
        for section in SECTIONS {
            let shown = match section.name {
                "" | "run" | "view" | "sweep" | "variant" | "event" | "surface" | "parameters" => {
                    false
                }
                name if formulas::LISTS.contains(&name) => false,
                "world" | "mouse" => true,
                "contact" => {
                    let system = state.stage.system();
                    !system.obstacles.is_empty() || system.collisions.is_some()
                }
                name => !scene.items(name).is_empty(),
            };
            if shown {
                let open = matches!(
                    section.name,
                    "world"
                        | "wire"
                        | "cloth"
                        | "lattice"
                        | "spring"
                        | "wall"
                        | "contact"
                        | "collisions"
                );
                let title = format!("{}{}", section.name[..1].to_uppercase(), &section.name[1..]);
                group(&title, open).show(ui, |ui| {
                    keys_of(ui, state, asks, section);
                    if section.name == key::world::SECTION {
                        about::zero_height(ui, &state.stage, asks);
                    }
                });
            }
        }
        group("Show", true).show(ui, |ui| look(ui, &state.stage, asks));
        if !has_formulas {
            show_formulas(ui, state, asks);
        }
        group("Title and notice", false).show(ui, |ui| about::about(ui, &state.stage, asks));
    });
}

fn keys_of(ui: &mut Ui, state: &State, asks: &mut Asks, section: &'static Section) {
    let (scene, name) = (state.stage.run().scene().clone(), section.name);
    let items = scene.items(name);
    // The entry that is being edited, or none for all of them.
    let id = egui::Id::new((scene.name(), name));
    let mut chosen = ui.data(|data| data.get_temp::<usize>(id)).filter(|&k| k < items.len());
    if items.len() > 1 {
        let describe =
            |k: Option<usize>| k.map_or(format!("all {}", items.len()), |k| describe(&items[k], k));
        let all = [None].into_iter().chain((0..items.len().min(500)).map(Some));
        choose(ui, ("which", &describe(chosen)), &mut chosen, all.map(|k| (k, describe(k))));
        ui.data_mut(|data| data.insert_temp(id, chosen.unwrap_or(usize::MAX)));
    }
    let item = chosen.map_or_else(|| scene.table(name), |k| items[k].clone());
    let which = chosen.map_or("all".into(), |k| k.to_string());
    let prefix =
        if section.list || items.len() > 1 { format!("{name}.{which}") } else { name.into() };
    for key in section.keys.iter().filter(|key| key.live) {
        let path = format!("{name}.{}", key.name);
        // One direction or length for all would collapse the scene.
        let own = [
            key::wall::NORMAL.name,
            key::anchor::POINT.name,
            key::rod::LENGTH.name,
            key::capsule::AXIS.name,
            key::r#box::SIZE.name,
            key::r#box::TURN_DEGREES.name,
        ]
        .contains(&key.name)
            || key.name.starts_with("rest_");
        // The bead lab has an editor for a single wire. Of several, each is typed in here.
        if let (Kind::Formula(_), Some(_)) = (key.kind, chosen)
            && !(item.has(key::wire::POINTS) || item.has(key::wire::FILE))
        {
            let typed = row(ui, key.name, |ui| {
                text_field(ui, key.name, item.text(key.name).unwrap_or(""), 1)
            });
            asks.extend(typed.map(|text| Request::set(&format!("{prefix}.{}", key.name), &*text)));
        }
        if !(own && chosen.is_none() && items.len() > 1) && applies(&state.stage, &item, &path) {
            let value = item
                .get(key.name)
                .cloned()
                .or_else(|| worked_out(&state.stage, &item, chosen, &path));
            if let Some(value) = value.and_then(|value| control(ui, key, &value)) {
                asks.push(Request::set(&format!("{prefix}.{}", key.name), value));
            }
            if chosen.is_none() && items.iter().any(|one| one.get(key.name) != item.get(key.name)) {
                ui.weak("They differ. This is the first one's.");
            }
        }
    }
}

fn describe(item: &Item, k: usize) -> String {
    let names = item.particles();
    if names.is_empty() { k.to_string() } else { names.join("–") }
}

fn method(ui: &mut Ui, stage: &Stage, asks: &mut Asks) {
    let method = *stage.run().simulation().method();
    let mut dt = method.dt;
    let changed = ui.horizontal(|ui| {
        ui.label("dt");
        ui.spacing_mut().slider_width = (0.52 * ui.available_width()).max(10.0);
        let slider = Slider::new(&mut dt, 1e-6..=0.1).logarithmic(true).show_value(false);
        let slider = named(ui, "dt", |ui| ui.add(slider.clamping(egui::SliderClamping::Never)));
        slider.changed() | named(ui, "dt", |ui| number_field(ui, &mut dt, "s")).changed()
    });
    if changed.inner && dt != method.dt {
        asks.push(Request::set(key::run::DT.path, dt));
    }
    let (system, run) = (stage.system(), stage.run().scene().table(key::run::SECTION));
    let is_fast = stage.run().simulation().path() != "plain";
    let rigid = system.cloth.as_ref().is_some_and(|cloth| cloth.model() == Model::Links);
    let jointed =
        !(system.rods.is_empty() && system.beads.is_empty() && system.constraints.is_empty());
    let limited = system.cloth.as_ref().is_some_and(|cloth| cloth.stretch_limit.is_some());
    for key in SECTIONS.iter().filter(|one| one.name == key::run::SECTION).flat_map(|one| one.keys)
    {
        // What another solver would use is greyed out, and not hidden, so that nothing beneath moves.
        let (is_shown, is_used) = match key.name {
            "dt" | "duration" => (false, false),
            "integrator" => (true, method.solver.uses_integrator()),
            "iterations" => (true, limited || method.solver.uses_passes()),
            "feedback.stiffness" | "feedback.damping" => (
                jointed || system.cloth.is_some(),
                (jointed || rigid) && method.solver.uses_feedback(),
            ),
            "fast" => (system.cloth.is_some(), true),
            "precision" => {
                let is_single = method.precision == Precision::Single;
                (is_single || system.cloth.is_some(), is_single || is_fast)
            }
            "code" => (method.code.is_some(), true),
            _ => (true, true),
        };
        let value = run.get(key.name).cloned().unwrap_or_else(|| match key.name {
            "fast" => is_fast.into(),
            _ => method.integrator.name().into(),
        });
        let changed =
            is_shown.then(|| ui.add_enabled_ui(is_used, |ui| control(ui, key, &value)).inner);
        asks.extend(
            changed.flatten().map(|value| Request::set(&format!("run.{}", key.name), value)),
        );
    }
    let mut in_flight = stage.in_flight;
    let tip = "A change of method starts the run again. With this ticked it carries on instead.";
    let ticked = ui.checkbox(&mut in_flight, "change it in flight").on_hover_text(tip).changed();
    asks.extend(ticked.then_some(Request::InFlight(in_flight)));
}

fn look(ui: &mut Ui, stage: &Stage, asks: &mut Asks) {
    let mut look = stage.look;
    choose(ui, ("third plot", Plot::ALL[look.plot as usize].1), &mut look.plot, Plot::ALL);
    if look.plot.is_of_one_particle() {
        about::watched(ui, stage, asks);
    }
    if let (Plot::Probe, Some(k)) = (look.plot, stage.run().shown_probe()) {
        let names = stage.run().probes().iter().map(|probe| (&*probe.name, &*probe.name));
        let (now, mut chosen) = (&*stage.run().probes()[k].name, &*stage.run().probes()[k].name);
        choose(ui, ("probe", now), &mut chosen, names);
        asks.extend((chosen != now).then(|| Request::set(key::view::PROBE.path, chosen)));
    }
    if stage.system().cloth.is_some() {
        choose(
            ui,
            ("cloth", ClothView::ALL[look.cloth as usize].1),
            &mut look.cloth,
            ClothView::ALL,
        );
    } else {
        ui.horizontal_wrapped(|ui| {
            ui.checkbox(&mut look.arrows, "arrows");
            ui.checkbox(&mut look.trails, "trails");
            ui.checkbox(&mut look.exact, "exact");
        });
    }
    asks.extend((look != stage.look).then_some(Request::Show(look)));
}
