//! All that the window knows, and how it changes by itself as time passes.

use crate::dialog::Dialog;
use crate::export::DataExport;
use crate::film::Film;
use crate::pointer::{Drag, Pointer};
use crate::setup::Setup;
use crate::study::Study;
use crate::{Plot, Stage, Theme, Tool, Tools};
use runner::{Lab, Result, Scene};
use web_time::Instant;

/// The slowest and the fastest that a run can be played.
pub(crate) const SPEEDS: [f64; 2] = [1.0 / 64.0, 64.0];

pub(crate) struct State {
    pub lab: Lab,
    pub tools: Box<dyn Tools>,
    pub mouse: Vec<Box<dyn Tool>>,
    pub tool: usize,
    pub stage: Stage,
    pub pointer: Pointer,
    pub theme: Theme,
    /// The user's choice of size. The theme's scale also follows the window's.
    pub text_size: f32,
    /// Simulated seconds for each second: as asked, and as lately achieved.
    pub speed: f64,
    pub achieved: f64,
    pub dialog: Option<Dialog>,
    pub study: Study,
    pub export: Option<DataExport>,
    pub film: Option<Film>,
    pub cautions: Vec<String>,
    /// When they were worked out, and the stage's counts of disturbances and steps then.
    cautioned: Option<(Instant, [u64; 2])>,
    pub quit: bool,
    /// A lab in a frame of another page waits while it is scrolled away.
    pub is_out_of_sight: bool,
    /// Whether the page's editor holds text that has not been run.
    #[cfg(target_arch = "wasm32")]
    pub has_typed_text: bool,
    /// The window has just written the scene's file itself, so that is no reason to reload it.
    pub just_saved: bool,
    last_frame: Option<Instant>,
}

impl State {
    pub fn new(
        lab: Lab,
        mut tools: Box<dyn Tools>,
        scene: Scene,
        ghosts: Vec<(String, Scene)>,
        dark: bool,
    ) -> Result<Self> {
        let stage = Stage::new(Setup::of(scene, ghosts), tools.plot())?;
        tools.follow(&stage);
        let mut mouse = tools.mouse();
        if mouse.is_empty() {
            mouse = ().mouse();
        }
        mouse.push(Box::new(crate::tools::Watch));
        let mut state = Self {
            lab,
            tools,
            mouse,
            tool: 0,
            stage,
            pointer: Pointer::default(),
            theme: Theme { dark, scale: 1.0 },
            text_size: 1.0,
            speed: 1.0,
            achieved: 1.0,
            dialog: None,
            study: Study::default(),
            export: None,
            film: None,
            cautions: Vec::new(),
            cautioned: None,
            quit: false,
            is_out_of_sight: false,
            #[cfg(target_arch = "wasm32")]
            has_typed_text: false,
            just_saved: false,
            last_frame: None,
        };
        state.choose_first_tool();
        Ok(state)
    }

    /// Shows another scene. If it is refused, the window says why and the old one keeps running.
    pub fn show(&mut self, scene: Result<Scene>) {
        self.end_drag();
        if self.stage.open(scene) {
            self.choose_first_tool();
        }
    }

    /// An empty scene is there to be built in.
    fn choose_first_tool(&mut self) {
        self.tool = 0;
        let builder = self.mouse.iter().position(|tool| tool.needs_pause());
        if let Some(tool) = builder.filter(|_| self.stage.system().particles.is_empty()) {
            self.choose_tool(tool);
        }
    }

    /// Whether anything moves without being touched.
    pub fn is_busy(&self) -> bool {
        self.stage.playing && !self.is_out_of_sight
            || self.stage.seeking
            || self.export.is_some()
            || self.film.is_some()
            || self.study.is_busy()
            || self.tools.is_busy()
    }

    pub fn choose_tool(&mut self, tool: usize) {
        self.end_drag();
        self.stage.playing |=
            self.mouse[self.tool].needs_pause() && !self.mouse[tool].needs_pause();
        self.tool = tool;
        self.mouse[tool].begin(&mut self.stage);
    }

    pub fn end_drag(&mut self) {
        if self.pointer.drag.take() == Some(Drag::Tool) {
            self.mouse[self.tool].release(&mut self.stage);
        }
    }

    /// Moves the clock on by the time since the last frame, but never by more than 0.25 s.
    pub fn advance(&mut self) {
        let stage = &mut self.stage;
        if (stage.playing || stage.run().time() > 0.0) && self.mouse[self.tool].needs_pause() {
            self.tool = 0;
        }
        let (before, running) =
            (stage.clock, stage.playing && !stage.seeking && !self.is_out_of_sight);
        // A window at rest draws no frames, and that time must not be made up.
        let last =
            std::mem::replace(&mut self.last_frame, (running || stage.seeking).then(Instant::now));
        let elapsed = last.map_or(0.0, |then| then.elapsed().as_secs_f64());
        if running {
            stage.clock += self.speed * elapsed.min(0.25);
        }
        if running || stage.seeking {
            stage.advance((0.4 * elapsed).clamp(0.012, 0.04));
        }
        if running && elapsed > 0.0 {
            let weight = (2.0 * elapsed).min(0.3);
            self.achieved +=
                weight * ((stage.clock - before).max(0.0) / elapsed / self.speed - self.achieved);
        }
        if let Some(export) = self.export.take() {
            let unfinished = export.work(stage);
            self.export = stage.report(unfinished).flatten();
        }
    }

    /// Brings all that is worked out from the run up to date.
    pub fn follow(&mut self) {
        self.tools.follow(&self.stage);
        if self.stage.look.plot == Plot::Force && !self.stage.session.probes.has_force {
            self.stage.catch_up(Setup { with_force: true, ..self.stage.session.setup.clone() });
        }
        let (stage, run) = (&self.stage, self.stage.run());
        let counts = [stage.disturbances(), run.simulation().steps()];
        let is_due = |(then, known): (Instant, [u64; 2])| {
            known != counts
                && (!stage.playing || known[1] > counts[1] || then.elapsed().as_millis() > 500)
        };
        if self.cautioned.is_none_or(is_due) {
            let has_rows = run.system().cloth.is_none() && !run.diverged();
            self.cautions = run.cautions(has_rows.then(|| stage.reactions().redundant).flatten());
            self.cautioned = Some((Instant::now(), counts));
        }
    }

    /// The lab's own figures, and the probe. Those of a run that has diverged would not be numbers.
    pub fn readouts(&self) -> Vec<(String, String)> {
        let run = self.stage.run();
        if run.diverged() {
            return Vec::new();
        }
        let mut lines = self.tools.readouts(&self.stage);
        let shown = run.shown_probe().map(|k| &run.probes()[k]);
        lines.extend(shown.map(|probe| (probe.name.clone(), runner::report::probe(probe))));
        lines
    }
}
