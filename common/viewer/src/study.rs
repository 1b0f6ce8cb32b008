//! The "Sweep" and "Find dt" window. The work goes on beside the frames, never in place of them.

mod form;
mod later;
mod results;

use crate::Theme;
use crate::words::plain;
use egui::Ui;
use form::Form;
use later::Later;
use results::Choice;
use runner::scene::key;
use runner::study::{Job, Report};
use runner::{Error, Lab, Result, Scene, Value};
use std::sync::Arc;

type Files = Vec<(String, Vec<u8>)>;

/// What the user asks of the rest of the window.
pub(crate) enum Wish {
    /// Start the scene again with these keys set.
    Use(Vec<(String, Value)>),
    /// Save the files of a study of the scene of this name, in a folder of the user's choice.
    Save(String, Files),
}

#[derive(Default)]
enum Stage {
    #[default]
    Idle,
    /// Checking the lists, which builds the scene.
    Planning(Later<Result<Job>>),
    Working(Working),
    Finished(Arc<Report>),
    Failed(Error),
}

/// A job that ends when nobody is waiting for it any more.
struct Working(Job);

impl Drop for Working {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

#[derive(Default)]
pub(crate) struct Study {
    /// The scene and the settings, while the window is open.
    form: Option<Form>,
    stage: Stage,
    /// The name of the chart that is shown.
    chart: Option<&'static str>,
    /// The report's files, while they are being drawn.
    files: Option<Later<Result<Files>>>,
    /// Enter has been pressed, which starts it.
    pub entered: bool,
}

impl Study {
    /// Opens on `scene`. A study that is under way is left to finish.
    pub fn open(&mut self, scene: Scene, find_dt: bool) {
        if !self.is_busy() {
            *self =
                Self { form: Some(Form::new(scene, find_dt, self.form.take())), ..Self::default() };
        }
    }

    pub fn is_open(&self) -> bool {
        self.form.is_some()
    }

    /// Cancels the work if there is any, and otherwise closes.
    pub fn escape(&mut self) {
        match &self.stage {
            Stage::Working(Working(job)) => job.cancel(),
            _ => *self = Self::default(),
        }
    }

    /// Whether frames must keep coming.
    pub fn is_busy(&self) -> bool {
        matches!(self.stage, Stage::Planning(_) | Stage::Working(_)) || self.files.is_some()
    }

    /// `running` is the name of the scene behind the window, which may be another by now.
    pub fn show(&mut self, context: &egui::Context, lab: Lab, running: &str) -> Option<Wish> {
        let is_current = self.form.as_ref()?.scene.name() == running;
        let (mut wish, mut open) = (self.advance(), true);
        let style = context.global_style();
        let scale = egui::TextStyle::Body.resolve(&style).size / 13.5;
        let (theme, room) =
            (Theme { dark: style.visuals.dark_mode, scale }, context.content_rect());
        let width = (900.0 * scale).min(room.width() - 40.0);
        egui::Window::new("Compare timesteps")
            .open(&mut open)
            .resizable(false)
            .default_pos(room.center_top() + egui::vec2(-width / 2.0, 44.0 * scale))
            .show(context, |ui| {
                ui.set_width(width);
                let height = room.height() - 110.0 * scale;
                let area =
                    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
                area.show(ui, |ui| {
                    wish = self.contents(ui, lab, theme, is_current).or(wish.take())
                });
            });
        if !open {
            *self = Self::default();
        }
        wish
    }

    /// Takes up whatever has become ready since the last frame.
    fn advance(&mut self) -> Option<Wish> {
        match &mut self.stage {
            Stage::Planning(plan) => match plan.take() {
                Some(Ok(job)) => {
                    // One core is left for the window.
                    #[cfg(not(target_arch = "wasm32"))]
                    job.spawn(
                        std::thread::available_parallelism().ok().map(|n| (n.get() - 1).max(1)),
                    );
                    self.stage = Stage::Working(Working(job));
                }
                Some(Err(error)) => self.stage = Stage::Failed(error),
                None => {}
            },
            Stage::Working(Working(job)) if job.is_done() => {
                let finished = |report| Stage::Finished(Arc::new(report));
                self.stage = job.report().map_or_else(Stage::Failed, finished);
            }
            // A web page has no threads, so each frame gives the job a slice.
            Stage::Working(Working(job)) if cfg!(target_arch = "wasm32") => drop(job.work(0.012)),
            _ => {}
        }
        let files = self.files.as_mut()?.take()?;
        self.files = None;
        let scene = self.form.as_ref()?.scene.name().into();
        files
            .map(|files| Wish::Save(scene, files))
            .map_err(|error| self.stage = Stage::Failed(error))
            .ok()
    }

    fn contents(&mut self, ui: &mut Ui, lab: Lab, theme: Theme, is_current: bool) -> Option<Wish> {
        let (busy, form) = (self.is_busy(), self.form.as_mut()?);
        let was_search = form.find_dt;
        ui.add_enabled_ui(!busy, |ui| form.show(ui, theme));
        if form.find_dt != was_search {
            self.stage = Stage::Idle;
        }
        let (mut start, mut wish) = (std::mem::take(&mut self.entered) && !busy, None);
        ui.horizontal(|ui| match &self.stage {
            Stage::Working(Working(job)) => {
                if ui.button("Cancel (Esc)").clicked() {
                    job.cancel();
                }
                let progress = job.progress();
                ui.add(egui::ProgressBar::new(progress.share as f32).text(progress.doing));
            }
            Stage::Planning(_) => drop(ui.spinner()),
            stage => {
                start |= ui.add_enabled(!busy, egui::Button::new("Start (Enter)")).clicked();
                let Stage::Finished(report) = stage else { return };
                if let Some(dt) = report.dt.or(report.numerical_dt).filter(|_| is_current)
                    && ui.button(format!("Use this dt: {} s", runner::numbers::short(dt))).clicked()
                {
                    wish = Some(Wish::Use(vec![(key::run::DT.path.into(), dt.into())]));
                }
                let can_save = !busy && report.table().len() > 1;
                if ui.add_enabled(can_save, egui::Button::new("Save the report…")).clicked() {
                    let report = Arc::clone(report);
                    self.files = Some(Later::new(move || report.files()));
                }
                if busy {
                    ui.spinner();
                }
            }
        });
        match &self.stage {
            Stage::Failed(error) => {
                ui.colored_label(Theme::RED, plain(&error.cause));
                ui.label(plain(&error.fix));
            }
            Stage::Finished(report) => {
                ui.separator();
                match results::show(ui, report, &mut self.chart, theme, is_current) {
                    Some(Choice::Lossless) => (form.lossless, start) = (true, !busy),
                    Some(Choice::Cure(cure)) => wish = Some(Wish::Use(cure.changes.clone())),
                    None => {}
                }
            }
            _ => {}
        }
        if start {
            let form = form.clone();
            self.stage = Stage::Planning(Later::new(move || form.job(lab)));
        }
        if wish.is_some() {
            // The scene starts again with the new settings, and should be seen.
            *self = Self::default();
        }
        wish
    }
}
