//! `course view`: the student's code drives a scene, beside the correct motion.

use crate::assignment::{Exercise, Task};
use crate::desk::Desk;
use crate::motion::{Driver, Recording, ghost};
use crate::toolchain::Program;
use crate::verdict::Verdict;
use crate::work::{Work, read_work};
use runner::cli::{WindowError, complain, say};
use runner::figure::{Figure, Series, terminal};
use runner::{Error, Result, Run, Scene};
use std::sync::Arc;

#[cfg(feature = "gui")]
pub use {crate::window::open, viewer::probe};

#[cfg(not(feature = "gui"))]
fn no_window() -> Error {
    Error::new("this build has no window", "build it again without --no-default-features")
}

#[cfg(not(feature = "gui"))]
pub fn probe() -> Result<String> {
    Err(no_window())
}

#[cfg(not(feature = "gui"))]
fn open(
    _: &Desk,
    _: &Exercise,
    _: Scene,
    _: Option<(Scene, Arc<Driver>, Verdict)>,
) -> std::result::Result<(), WindowError> {
    Err(WindowError::Unavailable(no_window()))
}

/// Compiles and checks the student's file as it is now, and prints the verdict.
pub fn build(desk: &Desk, exercise: &Exercise) -> Result<(Verdict, Option<Arc<Program>>)> {
    let (verdict, program) = match read_work(&desk.file(exercise)) {
        Ok(text) => desk.judge.judge(&Work::of(exercise, text))?,
        Err(verdict) => (verdict, None),
    };
    say(verdict.describe(exercise).trim_end())?;
    let usable = verdict.status.is_repeatable();
    Ok((verdict, program.filter(|_| usable)))
}

/// Returns whether there was anything to show.
pub fn view(desk: &Desk, exercise: &Exercise) -> Result<bool> {
    if let Task::Report(_) = exercise.task {
        let fix = format!("open {} in an editor", desk.file(exercise).display());
        return Err(Error::new("a report has no scene to show", fix));
    }
    let Task::Code(code) = &exercise.task else {
        let no_id = || {
            Error::new(
                "your scene is made from your student id",
                "give that first: course id YOUR-ID",
            )
        };
        let scene = Scene::open(&desk.write_scene(exercise)?.ok_or_else(no_id)?)?;
        return show(open(desk, exercise, scene.clone(), None), &[("your scene", scene)]);
    };
    let correct = ghost(&desk.judge, exercise, code)?;
    let (verdict, Some(program)) = build(desk, exercise)? else {
        return say("There is no motion to show until your code runs.").map(|()| false);
    };
    let driver = Driver::start(program, code)?;
    let scene = driver.scene(exercise, code)?;
    Run::new(&scene)?.step()?;
    if let Some(fault) = driver.take_fault() {
        return say(format_args!(
            "There is no motion to show: {}",
            runner::printable(&fault.message)
        ))
        .map(|()| false);
    }
    let opened = open(desk, exercise, scene.clone(), Some((correct.clone(), driver, verdict)));
    show(opened, &[("your code", scene), ("correct", correct)])
}

/// Where no window could be opened, plots the energy of `scenes` in the terminal.
fn show(opened: std::result::Result<(), WindowError>, scenes: &[(&str, Scene)]) -> Result<bool> {
    match opened {
        Ok(()) => return Ok(true),
        Err(WindowError::Failed(error)) => return Err(error),
        Err(WindowError::Unavailable(error)) => {
            complain(format_args!("No window: {error}\nHere is the energy instead."))
        }
    }
    let mut figure = Figure::new(scenes[0].1.title(), "time (s)", "total energy (J)");
    for (style, (name, scene)) in scenes.iter().enumerate() {
        let recording = Recording::of(scene, 30.0)?;
        let mut series = Series::new(*name, recording.energy, style);
        series.exploded = !recording.complete;
        figure.series.push(series);
    }
    say(terminal(&figure, 78, 18)).map(|()| true)
}
