//! Exercises of the kind `lab`: the student's file is a lab's `step.rs`, and the real lab runs it.

pub mod command;
pub mod libraries;

use crate::assignment::{Exercise, Limits, Planted};
use crate::checks::{self, Check, Meter, Seen};
use crate::child::Child;
use crate::entry::{Entry, read_text};
use crate::judge::Judge;
use crate::motion::Recording;
use crate::observe::observe;
use crate::status::Status;
use crate::toolchain::{Build, Program};
use crate::verdict::{Verdict, excerpt};
use crate::work::Work;
use runner::{Error, Result, Scene};
use serde_json::{Value as Json, json};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub const KEYS: &[&str] =
    &["solution", "checks", "also_right", "ghost", "readable_in", "seconds", "memory_mb"];

pub struct Lab {
    pub solution: PathBuf,
    pub checks: Vec<Check>,
    pub planted: Vec<Planted>,
    /// Whether the right motion is the engine's, so that the solution need not be run for it.
    pub is_as_engine: bool,
    pub limits: Limits,
}

/// The lab of this name, with the text of its `step.rs`.
pub fn lab_named(name: &str) -> runner::Lab {
    [bead::LAB, cloth::LAB, linkage::LAB]
        .into_iter()
        .find(|lab| lab.name == name)
        .unwrap_or(springs::LAB)
}

/// A starter that holds only its task is followed by the lab's own step.
pub fn whole_starter(exercise: &Exercise, task: String) -> String {
    let is_heading = |line: &&str| line.starts_with("//!") || line.trim().is_empty();
    let Some((_, step)) =
        lab_named(exercise.lab).own_step().filter(|_| task.lines().all(|line| is_heading(&line)))
    else {
        return task;
    };
    let code = Vec::from_iter(step.lines().skip_while(is_heading));
    format!("{}\n\n{}\n", task.trim_end(), code.join("\n"))
}

/// The files of the modules that `text` declares, as `mod drag;` does drag.rs.
pub fn modules(text: &str) -> Vec<String> {
    let statements = text
        .lines()
        .filter_map(|line| line.split("//").next())
        .flat_map(|line| line.split_inclusive(';'));
    let names = statements.filter_map(|statement| {
        match Vec::from_iter(statement.strip_suffix(';')?.split_whitespace())[..] {
            [.., "mod", name] if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => {
                Some(name)
            }
            _ => None,
        }
    });
    names.map(|name| format!("{name}.rs")).collect()
}

/// The files of a program that runs `work` as its lab's step, with this `main`.
fn sources(work: &Work, main: &str) -> Vec<(String, String)> {
    let Exercise { name, lab, .. } = work.exercise;
    let abilities = lab_named(lab).own_step().map_or(&[][..], |own| own.0.abilities());
    let abilities =
        abilities.iter().map(|(solver, features)| format!("(Solver::{solver:?}, &{features:?}),"));
    let main = include_str!("../../templates/lab.rs.in").to_string() + main;
    let main = main
        .replace("{name}", name)
        .replace("{lab}", lab)
        .replace("{abilities}", &String::from_iter(abilities));
    let own =
        [(work.exercise.file_name(), work.text.clone())].into_iter().chain(work.beside.clone());
    let own = own.map(|(name, text)| (format!("exercises/{name}"), text));
    own.chain([("main.rs".into(), main)]).collect()
}

/// What it takes to build the program that checks talk to.
pub fn checked_build(judge: &Judge, work: &Work) -> Result<Build> {
    let mut files = sources(work, include_str!("../../templates/lab-checked.rs.in"));
    files.push(("observe.rs".into(), include_str!("../observe.rs").into()));
    Ok(Build { files, flags: judge.libraries()?.flags(&[], 0)? })
}

/// Has a student's program run a scene.
fn ask(child: &mut Child, program: &Program, exercise: &Exercise, scene: &Scene) -> Seen {
    // Its faults are the instructor's, and show here with their own lines.
    runner::Run::new(scene)?;
    scene.save(&program.folder().join("scene.toml"))?;
    child.renew();
    let (kind, text) = match child.ask("run scene.toml") {
        Ok(reply) => reply,
        Err(stopped) => return Ok(Err(stopped)),
    };
    let seen: Json = serde_json::from_str(&text).unwrap_or_default();
    if let Some(reason) = seen["results"]["code_reason"].as_str() {
        let cause = format!(
            "a scene of {} does not run the student's code, because {reason}",
            exercise.name
        );
        return Err(Error::new(cause, "take that out of the scene, or choose another lab")
            .in_file(scene.name()));
    }
    Ok(match text.split_once(": ") {
        _ if kind == "seen" => Ok(seen),
        Some((place, said)) if said.contains("panicked: not yet implemented") => {
            Err(Verdict::new(Status::Unfinished, format!("{place} still has a todo!()")))
        }
        _ => {
            let status = if text.contains("panicked: ") { Status::Panicked } else { Status::Wrong };
            Err(Verdict::new(status, excerpt(&text).replace('\n', "\n| ")))
        }
    })
}

/// Runs a scene on the engine, in this process.
pub fn on_engine(scene: &Scene, seconds: f64) -> Seen {
    let seen = observe(scene, Instant::now() + Duration::from_secs_f64(seconds))?;
    let late =
        || Verdict::new(Status::TimedOut, format!("the scene was still running after {seconds} s"));
    Ok(seen.and_then(|text| serde_json::from_str(&text).ok()).ok_or_else(late))
}

/// The energy of a run that was `seen`.
pub fn recording(seen: &Json) -> Recording {
    let numbers = |key: &str| seen[key].as_array().into_iter().flatten().filter_map(Json::as_f64);
    let mut recording = Recording::default();
    recording.energy = numbers("time").zip(numbers("energy")).map(Into::into).collect();
    recording.complete = seen["results"]["status"] == "ok";
    recording.scale = numbers("scale").sum();
    recording
}

impl Lab {
    pub fn read(entry: &Entry, name: &str) -> Result<Self> {
        Ok(Self {
            solution: entry.path_or("solution", &format!("solutions/{name}.rs"))?,
            checks: checks::read(entry)?,
            planted: Planted::read(entry)?,
            is_as_engine: entry.choice("ghost", &["lab", "solution"])? == Some("lab"),
            limits: Limits::read(entry)?,
        })
    }

    pub fn build(&self, judge: &Judge, work: &Work) -> Seen<Arc<Program>> {
        Ok(judge.toolchain()?.compile(&checked_build(judge, work)?)?.map(Arc::new))
    }

    /// The solution, with its modules.
    pub fn solution<'a>(&self, exercise: &'a Exercise) -> Result<Work<'a>> {
        let text = read_text(&self.solution)?;
        let read =
            |name: String| Ok((name.clone(), read_text(&self.solution.with_file_name(name))?));
        let beside = modules(&text).into_iter().map(read).collect::<Result<_>>()?;
        Ok(Work { exercise, text, id: None, beside })
    }

    /// Tries each check on a student's program.
    pub fn try_checks(
        &self,
        judge: &Judge,
        exercise: &Exercise,
        program: &Arc<Program>,
    ) -> Result<Verdict> {
        let right = self.right_numbers(judge, exercise)?;
        let mut child = Child::start(program.clone(), self.limits)?;
        let mut observe = |scene: &Scene| ask(&mut child, program, exercise, scene);
        let mut meter = Meter::new(&self.checks, exercise.open_scene()?, &mut observe);
        let mut verdict = meter.verdict(&right, exercise.tolerance)?;
        verdict.output = child.printed();
        Ok(verdict)
    }

    /// The energy in the exercise's own scene, under a student's program.
    pub fn energy(&self, exercise: &Exercise, program: &Arc<Program>) -> Seen<Recording> {
        let mut child = Child::start(program.clone(), self.limits)?;
        Ok(ask(&mut child, program, exercise, &exercise.open_scene()?)?
            .map(|seen| recording(&seen)))
    }

    /// The solution's numbers for each check that asks for them.
    pub fn right_numbers(&self, judge: &Judge, exercise: &Exercise) -> Result<Vec<Vec<f64>>> {
        if !self.checks.iter().any(Check::needs_solution) {
            return Ok(Vec::new());
        }
        Ok(serde_json::from_value(self.reference(judge, exercise)?["numbers"].take())
            .unwrap_or_default())
    }

    /// Those `numbers`, and the `motion` that is seen of the exercise's own scene. They are kept, so
    /// that a student waits for only one build.
    pub fn reference(&self, judge: &Judge, exercise: &Exercise) -> Result<Json> {
        let key = Work { exercise, text: "the reference".into(), id: None, beside: Vec::new() };
        let kept = judge.recall(&key)?;
        if kept["numbers"].is_array() {
            return Ok(kept);
        }
        let broken = |verdict: Verdict| {
            let cause =
                format!("the solution fails: {}", verdict.message.lines().next().unwrap_or(""));
            Error::new(cause, "`course verify` shows more").in_file(self.solution.display())
        };
        let mut running = None;
        if !self.is_as_engine {
            let program = self.build(judge, &self.solution(exercise)?)?.map_err(broken)?;
            running = Some((
                Child::start(program.clone(), Limits { seconds: 60.0, ..self.limits })?,
                program,
            ));
        }
        let mut observe = |scene: &Scene| match &mut running {
            Some((child, program)) => ask(child, program, exercise, scene),
            None => on_engine(scene, 60.0),
        };
        let motion = observe(&exercise.open_scene()?)?.map_err(broken)?;
        let (mut meter, mut numbers) =
            (Meter::new(&self.checks, exercise.open_scene()?, &mut observe), Vec::new());
        for (k, check) in self.checks.iter().enumerate() {
            let found =
                if check.needs_solution() { meter.numbers(k)?.map_err(broken)? } else { vec![0.0] };
            if found.is_empty() || found.iter().any(|x| !x.is_finite()) {
                let fix = "name a field of `run --json` that holds numbers, as in energy.lost";
                return Err(check.entry.error("", "the solution has no such number", fix));
            }
            numbers.push(found);
        }
        let reference = json!({ "numbers": numbers, "motion": motion });
        judge.keep(&key, &reference).map(|()| reference)
    }
}
