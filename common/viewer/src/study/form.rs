//! The settings of a sweep or a search.

use crate::Theme;
use egui::{RichText, TextEdit, Ui};
use physics::{Integrator, Solver};
use runner::numbers::short;
use runner::scene::key;
use runner::study::{Job, Options, default_changes, default_lists};
use runner::{Error, Lab, Result, Scene, Value};

#[derive(Clone)]
pub struct Form {
    pub scene: Scene,
    pub find_dt: bool,
    pub lossless: bool,
    /// That of a sweep, and that of a search.
    durations: [String; 2],
    tolerance: String,
    dts: String,
    /// Each name, and whether it is ticked.
    integrators: Vec<(&'static str, bool)>,
    solvers: Vec<(&'static str, bool)>,
    /// Another key to sweep, as KEY=A,B,….
    vary: String,
    order: bool,
    /// What the scene's `[sweep]` table sets, in words, and whether that is ticked.
    set: (Option<String>, bool),
}

impl Form {
    /// The settings that suit `scene`. How to judge it carries over from an `earlier` form.
    pub fn new(scene: Scene, find_dt: bool, earlier: Option<Form>) -> Self {
        let method = scene.method();
        let (lossless, tolerance) =
            earlier.map_or((false, "1%".into()), |form| (form.lossless, form.tolerance));
        // A fault in the table is shown when the sweep starts.
        let swept = scene.for_sweep().unwrap_or_else(|_| scene.clone());
        let lists = default_lists(&scene);
        let list = |key: &str| lists.iter().find(|list| list.0 == key).map(|list| list.1.as_str());
        let tick = |key: &str, own: &str, name: &'static str| {
            (name, list(key).unwrap_or(own).split(", ").any(|listed| listed == name))
        };
        Self {
            find_dt,
            lossless,
            tolerance,
            durations: [swept.duration(), scene.duration()].map(short),
            dts: list(key::run::DT.path).unwrap_or_default().into(),
            integrators: Integrator::ALL
                .iter()
                .map(|one| tick(key::run::INTEGRATOR.path, method.integrator.name(), one.name()))
                .collect(),
            solvers: Solver::ALL
                .iter()
                .map(|one| tick(key::run::SOLVER.path, method.solver.name(), one.name()))
                .collect(),
            vary: String::new(),
            order: true,
            set: (default_changes(&scene, &swept), true),
            scene,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, theme: Theme) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.find_dt, false, "Sweep");
            ui.selectable_value(&mut self.find_dt, true, "Find dt");
            let title = runner::printable(self.scene.title());
            let about =
                format!("{title}, {}, as it was when this opened", self.scene.method().name());
            ui.add(egui::Label::new(RichText::new(about).weak()).truncate());
        });
        let field = |ui: &mut Ui, name: &str, text: &mut String, hint: &str, width: f32| {
            let field =
                TextEdit::singleline(text).hint_text(hint).desired_width(width * theme.scale);
            let label = ui.label(name).id;
            ui.add(field).labelled_by(label);
        };
        ui.horizontal_wrapped(|ui| {
            field(ui, "duration (s)", &mut self.durations[usize::from(self.find_dt)], "", 50.0);
            field(ui, "tolerance", &mut self.tolerance, "", 50.0);
            ui.checkbox(&mut self.lossless, "switch off physical losses and input");
        });
        if self.find_dt {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            field(ui, "steps (s)", &mut self.dts, "0.01, 1/60", 250.0);
            field(ui, "also vary", &mut self.vary, "world.drag = 0, 0.1", 220.0);
            ui.checkbox(&mut self.order, "measure the order and try cures");
        });
        if let (Some(words), ticked) = &mut self.set {
            ui.checkbox(ticked, format!("with {}", runner::printable(words)));
        }
        for (name, all) in [("integrators", &mut self.integrators), ("solvers", &mut self.solvers)]
        {
            ui.horizontal_wrapped(|ui| {
                ui.label(name);
                for (name, ticked) in all {
                    ui.checkbox(ticked, *name);
                }
            });
        }
    }

    pub fn job(&self, lab: Lab) -> Result<Job> {
        let is_prepared = self.set.1 && !self.find_dt;
        let mut scene = if is_prepared { self.scene.for_sweep()? } else { self.scene.clone() };
        let mut options = Options::new(lab.name);
        let duration = &self.durations[usize::from(self.find_dt)];
        if *duration != short(scene.duration()) {
            scene.set(key::run::DURATION.path, Value::parse(duration))?;
        }
        options.set_tolerance(&self.tolerance)?;
        (options.by_name, options.order, options.lossless) = (false, self.order, self.lossless);
        if self.find_dt {
            return Job::find_dt(&scene, &options);
        }
        let ticked = |all: &[(&str, bool)]| {
            all.iter().filter(|one| one.1).map(|one| one.0).collect::<Vec<_>>().join(",")
        };
        let (integrators, solvers) = (ticked(&self.integrators), ticked(&self.solvers));
        if integrators.is_empty() || solvers.is_empty() {
            return Err(Error::new("no method is chosen", "tick an integrator and a solver"));
        }
        let mut lists = vec![
            (key::run::DT.path, &*self.dts),
            (key::run::INTEGRATOR.path, &integrators),
            (key::run::SOLVER.path, &solvers),
        ];
        if !self.vary.trim().is_empty() {
            lists.push(self.vary.split_once('=').ok_or_else(|| {
                Error::new("\"also vary\" has no = in it", "write it as world.drag = 0, 0.1")
            })?);
        }
        Job::sweep(&scene, &lists, &options)
    }
}
