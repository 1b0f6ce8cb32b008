//! `course watch`: a verdict on each file as it is saved.

use crate::assignment::Exercise;
use crate::desk::Desk;
use crate::student::{hint, list, say_progress, say_verdict, verdicts};
use runner::cli::{complain, say};
use runner::{Error, Result, files};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const KEYS: &str =
    "Save a file to check it, or type a letter and Enter: h hint, v view, l list, q quit.";

/// What the student's files hold. Some editors save by emptying or removing it first, and that
/// moment counts as `None`.
pub fn contents(desk: &Desk, exercise: &Exercise) -> Option<Vec<u8>> {
    let own = files::read(&desk.file(exercise)).ok().filter(|bytes| !bytes.is_empty())?;
    let beside = exercise.files_beside(&String::from_utf8_lossy(&own)).into_iter();
    let beside = beside.flat_map(|name| {
        files::read(&desk.file(exercise).with_file_name(name)).unwrap_or_default()
    });
    Some(
        own.into_iter()
            .chain(beside)
            .chain(desk.collected(exercise).concat().into_bytes())
            .collect(),
    )
}

pub fn watch(desk: &Desk) -> Result<()> {
    let exercises = &desk.assignment.exercises;
    let mut seen: Vec<_> = exercises.iter().map(|exercise| contents(desk, exercise)).collect();
    let mut checked = verdicts(desk, None)?;
    // The exercise that was last reported on, which `h` and `v` are about.
    let mut current = checked.iter().position(|one| !one.1.is_done()).unwrap_or(0);
    say_verdict(desk, checked[current].0, &checked[current].1)?;
    say(format_args!("\nWatching. {KEYS}"))?;
    let (sender, typed) = mpsc::channel();
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(|line| line.ok()).try_for_each(|line| sender.send(line))
    });
    loop {
        std::thread::sleep(Duration::from_millis(100));
        let name = &exercises[current].name;
        match typed.try_recv().map(|line| line.trim().to_lowercase()).as_deref() {
            Ok("h" | "hint") => hint(desk, Some(name))?,
            Ok("v" | "view") => view_beside(desk, name)?,
            Ok("l" | "list") => list(desk, false)?,
            Ok("q" | "quit") => return Ok(()),
            Ok(_) => say(KEYS)?,
            Err(_) => {}
        }
        for (k, exercise) in exercises.iter().enumerate() {
            let now = contents(desk, exercise);
            if now.is_none() || now == seen[k] {
                continue;
            }
            (seen[k], current) = (now, k);
            say(format_args!("\n{}", "-".repeat(72)))?;
            match desk.verdict(exercise) {
                Ok(verdict) => checked[k].1 = verdict,
                Err(error) => {
                    complain(format_args!("error: {error}"));
                    continue;
                }
            }
            say_verdict(desk, exercise, &checked[k].1)?;
            if checked[k].1.is_done() {
                say_progress(desk, &checked)?;
            }
        }
    }
}

/// Starts `course view` in a process of its own, since a process can open a window only once.
fn view_beside(desk: &Desk, name: &str) -> Result<()> {
    let start = || {
        let mut view = Command::new(std::env::current_exe()?);
        view.args(["view", name, "--assignment"]).arg(&desk.assignment.files[0]);
        view.stdin(Stdio::null()).spawn()
    };
    let mut view = start().map_err(|fault| {
        Error::new(
            format!("the window does not start: {fault}"),
            format!("run `course view {name}`"),
        )
    })?;
    std::thread::spawn(move || view.wait());
    say(format_args!("Opening {name}."))
}
