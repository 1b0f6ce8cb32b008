//! The student's commands.

use crate::assignment::{Exercise, Task};
use crate::desk::Desk;
use crate::entry::{FORMAT, read_text};
use crate::sources::sources;
use crate::status::Status;
use crate::support::total;
use crate::support::{in_parallel, save};
use crate::verdict::Verdict;
use runner::cli::say;
use runner::numbers::short;
use runner::{Result, files, printable};
use serde_json::json;
use std::path::Path;

pub type Checked<'a> = Vec<(&'a Exercise, Verdict)>;

/// The verdicts on the exercise of this `name`, or on all.
pub fn verdicts<'a>(desk: &'a Desk, name: Option<&str>) -> Result<Checked<'a>> {
    let chosen = match name {
        Some(name) => vec![desk.assignment.exercise(name)?],
        None => desk.assignment.exercises.iter().collect(),
    };
    in_parallel(&chosen, None, |&exercise| Ok((exercise, desk.verdict(exercise)?)))
}

fn points(checked: &Checked) -> (f64, f64) {
    let earned = total(checked.iter().map(|(exercise, verdict)| verdict.points(exercise)));
    (earned, total(checked.iter().filter(|one| !one.0.bonus).map(|one| one.0.points)))
}

fn say_json(desk: &Desk, checked: &Checked) -> Result<()> {
    let one = |(exercise, verdict): &(&Exercise, Verdict)| {
        let mut json = json!({
            "name": exercise.name,
            "title": exercise.title,
            "kind": exercise.kind,
            "lab": exercise.lab,
            "file": desk.file(exercise).to_string_lossy(),
            "points": verdict.points(exercise),
            "max_points": exercise.points,
            "bonus": exercise.bonus,
        });
        let found = verdict.to_json();
        for key in ["status", "message", "parts", "output"] {
            json[key] = found[key].clone();
        }
        json
    };
    let (earned, most) = points(checked);
    say(json!({
        "format": FORMAT,
        "title": desk.assignment.title,
        "passed": checked.iter().filter(|one| one.1.passed()).count(),
        "points": earned,
        "max_points": most,
        "exercises": checked.iter().map(one).collect::<Vec<_>>(),
    }))
}

pub fn say_progress(desk: &Desk, checked: &Checked) -> Result<()> {
    let (passed, (earned, most)) =
        (checked.iter().filter(|one| one.1.passed()).count(), points(checked));
    say(format_args!(
        "\n{passed} of {} passed, {} of {} points.",
        checked.len(),
        short(earned),
        short(most)
    ))?;
    match checked.iter().find(|one| !one.1.is_done()) {
        Some((next, _)) => say(format_args!(
            "Next: edit {}, then `course check {}`.",
            desk.file(next).display(),
            next.name
        )),
        None => say("That is all of them. Well done."),
    }
}

/// A path as one word, for any of the usual shells.
fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    let plain = text.chars().all(|c| c.is_alphanumeric() || "/\\.-_:".contains(c));
    if plain { text } else { format!("\"{text}\"") }
}

/// What runs a lab from the present folder: its name if it is installed, and otherwise cargo.
fn lab_command(desk: &Desk, lab: &str) -> String {
    let program = format!("{lab}{}", std::env::consts::EXE_SUFFIX);
    let path = std::env::var_os("PATH").unwrap_or_default();
    if std::env::split_paths(&path).any(|folder| folder.join(&program).is_file()) {
        return lab.into();
    }
    let Some(sources) = sources(&desk.assignment) else {
        // A release archive holds all the programs in one folder.
        let beside = std::env::current_exe().unwrap_or_default().with_file_name(program);
        return if beside.is_file() { quoted(&beside) } else { lab.into() };
    };
    let here = Path::new(".").canonicalize().unwrap_or_default();
    let manifest = match here.ancestors().position(|folder| folder == sources) {
        Some(0) => return format!("cargo run -p {lab} --"),
        Some(depth) => std::iter::repeat_n("..", depth).collect(),
        None => sources,
    };
    format!("cargo run --manifest-path {} -p {lab} --", quoted(&manifest.join("Cargo.toml")))
}

/// The verdict, and what the student can do next.
pub fn say_verdict(desk: &Desk, exercise: &Exercise, verdict: &Verdict) -> Result<()> {
    let (mut text, name) = (verdict.describe(exercise), &exercise.name);
    if !verdict.is_done() {
        text += &format!("  Your file:  {}\n", desk.file(exercise).display());
        if let (Ok(Some(scene)), Task::Experiment(experiment)) =
            (desk.write_scene(exercise), &exercise.task)
        {
            text += &format!("  Your scene: {}\n", scene.display());
            let (lab, scene) = (lab_command(desk, exercise.lab), quoted(&scene));
            text += &format!(
                "  Measure it: {lab} {}\n",
                printable(&experiment.command.replace("SCENE", &scene))
            );
        }
        if let (Task::Design(design), true) = (&exercise.task, verdict.credit > 0.0) {
            let (lab, scene) = (lab_command(desk, exercise.lab), quoted(&desk.file(exercise)));
            for question in &design.questions {
                text += &format!(
                    "  Measure it: {lab} {}\n",
                    question.measure.command().replace("SCENE", &scene)
                );
            }
        }
        if !exercise.hints.is_empty() {
            text += &format!("  For a hint: course hint {name}\n");
        }
    }
    let runs = matches!(verdict.status, Status::Passed | Status::Wrong);
    let can_be_seen = match exercise.task {
        Task::Code(_) | Task::Lab(_) => exercise.scene.is_some() && runs,
        Task::Design(_) => verdict.status != Status::Unreadable,
        _ => false,
    };
    if can_be_seen {
        text += &format!("  To see it:  course view {name}\n");
    }
    say(text.trim_end())
}

pub fn list(desk: &Desk, as_json: bool) -> Result<()> {
    let checked = verdicts(desk, None)?;
    if as_json {
        return say_json(desk, &checked);
    }
    say(format_args!("{}\n", printable(&desk.assignment.title)))?;
    let width = checked.iter().map(|one| one.0.name.len()).max().unwrap_or(0);
    for (exercise, verdict) in &checked {
        let Exercise { name, kind, lab, title, .. } = exercise;
        let mark = if verdict.is_done() { 'x' } else { ' ' };
        let score = format!("{}/{}", short(verdict.points(exercise)), short(exercise.points));
        let mut state = match verdict.status {
            Status::Passed | Status::Unfinished => String::new(),
            status => format!(" ({})", status.words()),
        };
        state.extend(exercise.bonus.then_some(" (bonus)"));
        say(format_args!(
            "[{mark}] {name:width$}  {lab:7}  {kind:10} {score:>6}  {}{state}",
            printable(title)
        ))?;
    }
    say_progress(desk, &checked)
}

/// Returns whether all that was checked has passed.
pub fn check(desk: &Desk, name: Option<&str>, as_json: bool) -> Result<bool> {
    let checked = verdicts(desk, name)?;
    if as_json {
        say_json(desk, &checked)?;
    } else if let [(exercise, verdict)] = &checked[..] {
        say_verdict(desk, exercise, verdict)?;
    } else {
        for (exercise, verdict) in &checked {
            if verdict.credit >= 1.0
                || (verdict.status == Status::Unfinished && verdict.parts.is_empty())
            {
                say(format_args!("{}: {}", exercise.name, verdict.status.words()))?;
            } else {
                say_verdict(desk, exercise, verdict)?;
            }
        }
        say_progress(desk, &checked)?;
    }
    Ok(checked.iter().all(|one| one.1.is_done() || one.0.bonus && name.is_none()))
}

/// Shows the hints that were shown before, and one more.
pub fn hint(desk: &Desk, name: Option<&str>) -> Result<()> {
    let exercise = match name {
        Some(name) => desk.assignment.exercise(name)?,
        None => match verdicts(desk, None)?.into_iter().find(|one| !one.1.is_done()) {
            Some((exercise, _)) => exercise,
            None => return say("Every exercise has passed."),
        },
    };
    let (name, count) = (&exercise.name, exercise.hints.len());
    if count == 0 {
        return say(format_args!("{name} has no hints."));
    }
    let record = desk.private("hints").join(name);
    let before: usize =
        read_text(&record).ok().and_then(|text| text.trim().parse().ok()).unwrap_or(0);
    let shown = before.min(count - 1) + 1;
    save(&record, shown.to_string())?;
    for (k, hint) in exercise.hints[..shown].iter().enumerate() {
        let lines: Vec<String> = hint.trim().lines().map(printable).collect();
        say(format_args!("Hint {} of {count} for {name}:\n  {}", k + 1, lines.join("\n  ")))?;
    }
    if shown < count { say("Ask again for the next one.") } else { Ok(()) }
}

/// Puts the starter back, once a copy of the student's work is safe.
pub fn reset(desk: &Desk, name: &str) -> Result<()> {
    let exercise = desk.assignment.exercise(name)?;
    let (file, starter) = (desk.file(exercise), exercise.starter_text()?);
    let work = files::read(&file)?;
    if work != starter.as_bytes() {
        let copy = desk.keep_copy(&exercise.file_name(), &work)?;
        say(format_args!("Your work is kept in {}.", copy.display()))?;
        save(&file, starter)?;
    }
    say(format_args!("{} is the starter again.", file.display()))
}

/// Saves or shows the student's id, and writes their scenes.
pub fn id(desk: &Desk, id: Option<&str>) -> Result<()> {
    if let Some(id) = id {
        desk.set_id(id)?;
    }
    let Some(id) = desk.id()? else { return say("You have given no id yet: course id YOUR-ID") };
    say(format_args!("Your id is {}.", printable(&id)))?;
    for exercise in desk.assignment.exercises.iter().filter(|one| one.scene.is_some()) {
        if let Some(scene) = desk.write_scene(exercise)? {
            say(format_args!("Your scene for {} is {}.", exercise.name, scene.display()))?;
        }
    }
    Ok(())
}
