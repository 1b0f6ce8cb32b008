//! The one place where requests are carried out.

use crate::dialog::{Chooser, Dialog, Next, Purpose};
use crate::export::{self, DataExport};
use crate::filming;
use crate::requests::Request::{self, *};
use crate::setup::Setup;
use crate::state::{SPEEDS, State};
use crate::{ClothView, Plot, Stage};
use egui::Vec2;
use physics::{Integrator, Solver};
use runner::numbers::short;
use runner::scene::{MOST_VARIANTS, key};
use runner::{Error, Result, Value};
use std::path::Path;

pub(crate) fn obey(state: &mut State, request: Request) {
    filming::stop(state);
    // A drag cannot go on into another time or another run.
    let jumps = matches!(request, Reset | Replay | Back | Seek(_) | Undo | Redo)
        || matches!(request, Dt(_) | NextIntegrator | NextSolver) && !state.stage.in_flight;
    if jumps {
        state.end_drag();
    }
    let stage = &mut state.stage;
    let method = *stage.run().simulation().method();
    match request {
        Play if stage.run().diverged() => {}
        Play if stage.playing => obey(state, Pause),
        Play => stage.playing = true,
        Pause => (stage.playing, stage.seeking, stage.clock) = (false, false, stage.run().time()),
        Step => {
            stage.seek(stage.run().time() + method.dt);
            stage.playing = false;
        }
        Reset => {
            stage.playing |= stage.is_stuck();
            stage.reset();
        }
        Replay => {
            stage.replay(stage.session.by_mouse());
            stage.playing = false;
            stage.say("Press Play to replay your drags, pins and cuts.");
        }
        #[cfg(target_arch = "wasm32")]
        ToEnd => {
            let end = stage.as_shown(true).map_or(stage.scene().duration(), |all| all.duration());
            stage.replay(stage.session.by_mouse());
            obey(state, Seek(end));
        }
        Back => obey(state, Seek(state.stage.run().time() - 1.0)),
        Seek(time) => {
            stage.seek(time);
            stage.playing = false;
        }
        Speed(factor) => state.speed = (state.speed * factor).clamp(SPEEDS[0], SPEEDS[1]),
        Dt(factor) => stage.set(key::run::DT.path, method.dt * factor),
        NextIntegrator => {
            stage.set(key::run::INTEGRATOR.path, after(Integrator::ALL, method.integrator).name())
        }
        NextSolver => stage.set(key::run::SOLVER.path, after(Solver::ALL, method.solver).name()),
        Scene(step) => {
            let (scenes, name) = (state.lab.scenes, stage.session.scene().name());
            let now = scenes
                .iter()
                .position(|scene| scene.0 == name)
                .map_or(-step.max(0), |k| k as isize);
            if let Some(scene) =
                scenes.get((now + step).rem_euclid(scenes.len().max(1) as isize) as usize)
            {
                obey(state, Leave(Next::Open(scene.0.into())));
            }
        }
        Halves => {
            let halves = [2.0, 4.0, 8.0].map(|divisor| Value::from(method.dt / divisor));
            vary(stage, |_| true, key::run::DT.path, &halves);
        }
        AddVariants(key, values) => vary(stage, |_| false, &key, &values),
        RemoveVariant(k) => vary(stage, |other| other == k, "", &[]),
        ClearVariants => vary(stage, |_| true, "", &[]),
        Engine => toggle_engine(stage),
        AskForVariants => {
            state.dialog = Some(Dialog::Variant {
                key: key::run::INTEGRATOR.path.into(),
                values: String::new(),
            })
        }
        Sweep | FindDt => {
            if let Some(scene) = stage.report(scene_to_study(stage)) {
                state.study.open(scene, request == FindDt);
            }
        }
        #[cfg(target_arch = "wasm32")]
        File(Purpose::Open) => crate::browser::ask_for_scene(),
        #[cfg(target_arch = "wasm32")]
        File(Purpose::Save) if state.has_typed_text => {
            crate::browser::dom::element("get-scene").click()
        }
        File(purpose) => choose_file(state, purpose, |_| {}),
        SaveThen(next) => choose_file(state, Purpose::Save, |chooser| {
            chooser.then = Some(next).filter(|next| *next != Next::Reload)
        }),
        SaveReport(scene, files) => choose_file(state, Purpose::Report, |chooser| {
            (chooser.name, chooser.report) = (Purpose::Report.name_for(&scene), files);
            chooser.end_with(0);
        }),
        UseFile(path) => {
            if let Some(Dialog::File(mut chooser)) = state.dialog.take()
                && let Err(fault) = use_file(state, &chooser, &path)
            {
                chooser.fault = Some(crate::words::plain_error(fault));
                state.dialog = Some(Dialog::File(chooser));
            }
        }
        Undo | Redo => stage.undo(request == Redo),
        Frame => stage.frame(),
        Orbit(x, y) => stage.camera.orbit(Vec2::new(x, y)),
        Pan(x, y) => stage.camera.pan(Vec2::new(x, y)),
        Zoom(factor) => stage.camera.zoom(factor),
        NextPlot => stage.look.plot = after(&Plot::ALL.map(|one| one.0), stage.look.plot),
        NextClothView => {
            stage.look.cloth = after(&ClothView::ALL.map(|one| one.0), stage.look.cloth)
        }
        Arrows => stage.look.arrows ^= true,
        Trails => stage.look.trails ^= true,
        Exact => stage.look.exact ^= true,
        Theme => state.theme.dark ^= true,
        Text(change) => state.text_size = (state.text_size + change).clamp(0.75, 2.0),
        Help => state.dialog = Some(Dialog::Help),
        Leave(next) if stage.unsaved >= next.asks_from() => {
            state.dialog = Some(Dialog::Unsaved(next))
        }
        Leave(next) | Discard(next) => match next {
            Next::Open(name) => state.show(state.lab.scene(Some(&name))),
            Next::Reload => stage.reload(),
            Next::Quit => state.quit = true,
        },
        Set(changes) => stage.set_all(changes),
        StartWith(changes) => stage.start_with(&changes),
        Watch(name) => {
            if stage.report(stage.run().names().find(&name)).is_some() {
                stage.set(key::view::PARTICLE.path, &*name);
            }
        }
        Add(section, fields) => {
            edit_list(stage, section, |scene| {
                let mut scene = scene.with_item(section, &fields)?;
                if let (key::probe::SECTION, [(_, name), ..]) = (section, &fields[..]) {
                    scene.set(key::view::PROBE.path, name.clone())?;
                }
                Ok(scene)
            });
            if section == key::probe::SECTION {
                stage.look.plot = Plot::Probe;
            }
        }
        Remove(section, k) => edit_list(stage, section, |scene| {
            let rest = scene.without_items(|list, other| (list, other) == (section, k))?;
            let is_shown = section == key::probe::SECTION && scene.read(key::view::PROBE).is_some();
            if is_shown {
                rest.with_keys(key::view::SECTION, &[key::view::PROBE.name], &[])
            } else {
                Ok(rest)
            }
        }),
        AddParameter(text) => edit_list(stage, key::parameters::SECTION, |scene| {
            let (name, value) = text.split_once('=').unwrap_or((&text, "1"));
            if scene.parameters().iter().any(|one| one.name == name.trim()) {
                return Err(Error::new(
                    "there is a parameter of that name already",
                    "choose another",
                ));
            }
            scene.with_keys(key::parameters::SECTION, &[], &[(name.trim(), Value::parse(value))])
        }),
        InFlight(on) => stage.in_flight = on,
        HeldStep(k) => {
            stage.wreck.iter_mut().for_each(|wreck| wreck.shown = k.min(wreck.steps.len() - 1))
        }
        Show(look) => stage.look = look,
        Tool(tool) => state.choose_tool(tool),
        CloseDialog => state.dialog = None,
        DismissMessage => stage.message = None,
    }
}

/// The scene with today's parameters, and what the mouse did as its events.
pub(crate) fn scene_to_study(stage: &Stage) -> Result<runner::Scene> {
    match &stage.session.by_mouse()[..] {
        [] => Ok(stage.scene()),
        by_mouse => stage.scene().with_events(by_mouse),
    }
}

/// Makes a `change` to a list of the scene. A probe or a new parameter leaves the motion as it is.
fn edit_list(
    stage: &mut Stage,
    section: &str,
    change: impl Fn(&runner::Scene) -> Result<runner::Scene>,
) {
    if matches!(section, key::probe::SECTION | key::parameters::SECTION) {
        let setup = stage.session.setup.clone();
        stage.vary(change(&setup.scene).map(|scene| Setup { scene, ..setup }));
    } else {
        stage.edit(change(&stage.scene()));
    }
}

fn after<T: Copy + PartialEq>(all: &[T], now: T) -> T {
    all[all.iter().position(|&one| one == now).map_or(0, |k| (k + 1) % all.len())]
}

fn choose_file(state: &mut State, purpose: Purpose, prepare: impl FnOnce(&mut Chooser)) {
    state.end_drag();
    let mut chooser = Chooser::new(purpose, &state.stage);
    prepare(&mut chooser);
    state.dialog = Some(Dialog::File(chooser));
}

/// Does what `chooser` is for, with the file at `path`.
pub(crate) fn use_file(state: &mut State, chooser: &Chooser, path: &Path) -> Result<()> {
    match chooser.purpose {
        Purpose::Open => obey(state, Leave(Next::Open(path.into()))),
        Purpose::Plot => export::plot(&mut state.stage, path)?,
        Purpose::Data => {
            state.export = Some(DataExport::new(state.lab.name, &state.stage, chooser, path)?)
        }
        Purpose::Report => export::report(&mut state.stage, path, &chooser.report)?,
        Purpose::Picture | Purpose::Film => {
            let mut shoot = chooser.shoot.clone();
            shoot.animation.path = path.into();
            filming::start(state, shoot)?;
        }
        Purpose::Save => {
            export::scene(&mut state.stage, path)?;
            state.just_saved = true;
            chooser.then.clone().into_iter().for_each(|next| obey(state, Discard(next)));
        }
    }
    Ok(())
}

/// Runs the engine beside the lab's own step, or takes it away again.
fn toggle_engine(stage: &mut Stage) {
    let mut setup = stage.session.setup.clone();
    match stage.run().simulation().code_reason().filter(|_| !setup.engine_beside) {
        Some(reason) => {
            stage.say(format!("The engine is running this scene already, because {reason}."))
        }
        None => {
            setup.engine_beside ^= true;
            stage.catch_up(setup);
        }
    }
}

/// Removes the variants that are `doomed`, and adds one for each of the `values` of `key`.
fn vary(stage: &mut Stage, doomed: impl Fn(usize) -> bool, key: &str, values: &[Value]) {
    let setup = stage.session.setup.clone();
    let count = setup.scene.items(key::variant::SECTION).len();
    if (0..count).any(&doomed) || !values.is_empty() {
        let rest =
            setup.scene.without_items(|section, k| section == key::variant::SECTION && doomed(k));
        let scene = rest.and_then(|scene| with_variants(scene, key, values));
        stage.vary(scene.map(|scene| Setup { scene, ..setup }));
    }
}

fn with_variants(mut scene: runner::Scene, key: &str, values: &[Value]) -> Result<runner::Scene> {
    if scene.items(key::variant::SECTION).len() + values.len() > MOST_VARIANTS {
        return Err(Error::new(
            format!("at most {} runs fit side by side", MOST_VARIANTS + 1),
            "remove some, or use Sweep",
        ));
    }
    for value in values {
        let mut changed = scene.clone();
        changed.set(key, value.clone())?;
        let value = changed.get(key).unwrap_or_else(|| value.clone());
        let shown = value
            .number()
            .map_or_else(|| value.text().map_or_else(|| value.to_string(), String::from), short);
        let name = match key.strip_prefix("run.").unwrap_or(key) {
            "solver" | "integrator" => shown,
            short_key => format!("{short_key} {shown} {}", scene.key(key)?.unit).trim_end().into(),
        };
        scene = scene.with_item(
            "variant",
            &[("name", name.as_str().into()), ("set", Value::Table(vec![(key.into(), value)]))],
        )?;
    }
    Ok(scene)
}
