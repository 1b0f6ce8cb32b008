//! The lab's window for `course view`, which follows the student's file as it is saved.

use crate::assignment::{Exercise, Ghost};
use crate::desk::Desk;
use crate::motion::Driver;
use crate::support::locked;
use crate::verdict::Verdict;
use crate::view::build;
use crate::watch::contents;
use runner::cli::{WindowError, complain};
use runner::scene::key;
use runner::{Lab, Result, Scene, printable};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use viewer::{Canvas, Plot, Stage, Tools, egui};

/// Opens `scene`. For an exercise in Rust, `code` holds the correct motion, the driver of `scene`
/// and the verdict on it.
pub fn open(
    desk: &Desk,
    exercise: &Exercise,
    mut scene: Scene,
    code: Option<(Scene, Arc<Driver>, Verdict)>,
) -> std::result::Result<(), WindowError> {
    let lab = crate::lab::lab_named(exercise.lab);
    let tools = match exercise.lab {
        "bead" => bead::tools(),
        "cloth" => cloth::tools(),
        "linkage" => linkage::tools(),
        _ => springs::tools(),
    };
    let Some((ghost, driver, verdict)) = code else {
        return viewer::open(lab, tools, scene, Vec::new());
    };
    scene.set(key::view::LABEL.path, "your code").map_err(WindowError::Failed)?;
    let (news, (window_is_open, closed)) = (Arc::new(Mutex::new(None)), mpsc::channel());
    let about_method = match exercise.code().map(|code| &code.ghost) {
        Some(Ghost::Lab) => {
            "Your code takes every step. The solver and integrator above move only the ghost."
        }
        Some(Ghost::Recorded(_)) => {
            "Your code takes every step. The ghost is a recording, which no control changes."
        }
        _ => "Your code takes every step, so the solver and integrator above are not used.",
    };
    let recorded = matches!(exercise.code().map(|code| &code.ghost), Some(Ghost::Recorded(_)));
    // A frame or so early, while the ghost still moves.
    let ghost_ends = if recorded { ghost.duration() - 0.2 } else { f64::INFINITY };
    let line = summary(&verdict);
    let tools = Exercising {
        lab: tools,
        line,
        passed: verdict.passed(),
        about_method,
        ghost_ends,
        ghost_has_ended: false,
        news: news.clone(),
        driver: driver.clone(),
    };
    std::thread::scope(|scope| {
        scope.spawn(move || {
            if let Err(error) = follow(desk, exercise, &driver, &news, &closed) {
                complain(format_args!("error: {error}"));
            }
        });
        // The lab's own scenes are left out: the student's code would not be driving them.
        let lab = Lab::new(lab.name, lab.about, &[]);
        let shown = viewer::open(lab, Box::new(tools), scene, vec![("correct".into(), ghost)]);
        drop::<Sender<()>>(window_is_open);
        shown
    })
}

/// Builds the exercise again whenever it is saved, until the window is `closed`.
fn follow(
    desk: &Desk,
    exercise: &Exercise,
    driver: &Driver,
    news: &Mutex<Option<Verdict>>,
    closed: &Receiver<()>,
) -> Result<()> {
    let mut seen = contents(desk, exercise);
    while closed.recv_timeout(Duration::from_millis(200)) == Err(RecvTimeoutError::Timeout) {
        let now = contents(desk, exercise);
        if now.is_some() && now != seen {
            seen = now;
            let (verdict, program) = build(desk, exercise)?;
            if let Some((program, code)) = program.zip(exercise.code()) {
                driver.replace(program, code)?;
            }
            *locked(news) = Some(verdict);
        }
    }
    Ok(())
}

/// One line for beneath the view. The window's font has no dots to put over a letter.
fn summary(verdict: &Verdict) -> String {
    let gist = verdict.message.lines().next().unwrap_or("save the file to run it again");
    let gist = printable(gist).replace('ṅ', "n\u{307}");
    let gist = gist.replace('\u{307}', "-dot ").replace('\u{308}', "-dot-dot ").replace("  ", " ");
    format!("Your code ({}): {gist}", verdict.status.words())
}

/// A lab's drawings, with the verdict. Its read-outs are left out: they would give the forces of
/// the lab's own solver, not the student's.
struct Exercising {
    lab: Box<dyn Tools>,
    line: String,
    passed: bool,
    /// When a recorded ghost stops, s. The window pauses there, or right code would seem to stray.
    ghost_ends: f64,
    ghost_has_ended: bool,
    about_method: &'static str,
    /// The verdict on a save that the window has not yet shown.
    news: Arc<Mutex<Option<Verdict>>>,
    driver: Arc<Driver>,
}

impl Tools for Exercising {
    fn plot(&self) -> Plot {
        self.lab.plot()
    }

    fn is_busy(&self) -> bool {
        locked(&self.news).is_some()
    }

    fn follow(&mut self, stage: &Stage) {
        if let Some(fault) = self.driver.take_fault() {
            self.line = summary(&fault);
        }
        self.lab.follow(stage);
    }

    fn draw(&self, stage: &Stage, canvas: &mut Canvas) {
        self.lab.draw(stage, canvas);
        for line in self.driver.lines(stage.system(), stage.run().time()) {
            canvas.path(&line, 2.5, canvas.theme.steel());
        }
    }

    fn controls(&mut self, ui: &mut egui::Ui, stage: &mut Stage) {
        ui.label(self.about_method);
        let has_ended = stage.run().time() >= self.ghost_ends;
        if has_ended && !self.ghost_has_ended {
            stage.play(false);
        }
        self.ghost_has_ended = has_ended;
        if let Some(verdict) = locked(&self.news).take() {
            (self.line, self.passed) = (summary(&verdict), verdict.passed());
            stage.reset();
            stage.play(true);
        }
    }

    fn footer(&mut self, ui: &mut egui::Ui, stage: &Stage) {
        ui.add(egui::Label::new(viewer::maths(ui, &self.line)).wrap());
        if self.ghost_has_ended {
            ui.label("The ghost's recording has ended. Reset starts it again.");
        }
        if stage.run().diverged() && !self.passed {
            ui.label("Mend your code before you blame the step.");
        }
    }
}
