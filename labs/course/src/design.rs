//! Exercises of the kind `design`: a scene of the student's own that meets some conditions, and
//! numbers that they have measured on it.

use crate::assignment::{Exercise, Planted};
use crate::checks::{self, Check, Meter};
use crate::entry::{Entry, FORMAT, suggest};
use crate::experiment::number_in;
use crate::lab::on_engine;
use crate::measure::Measure;
use crate::status::Status;
use crate::verdict::{Part, Verdict};
use crate::work::Work;
use runner::numbers::{percent, short};
use runner::scene::keys::SECTIONS;
use runner::scene::{Item, key};
use runner::{Error, Result, Scene, Value};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub const KEYS: &[&str] = &["solution", "also_right", "free", "checks", "measures", "seconds"];

/// The tables that do not change the motion, and so are always the student's own.
const LOOKS: [&str; 6] = [
    "",
    key::view::SECTION,
    key::mouse::SECTION,
    key::sweep::SECTION,
    key::variant::SECTION,
    key::probe::SECTION,
];

pub struct Design {
    /// A scene that meets the conditions, for `verify`.
    pub solution: PathBuf,
    pub planted: Vec<Planted>,
    /// The tables that the student may change. The rest stay as the starter has them.
    free: Vec<String>,
    pub checks: Vec<Check>,
    pub questions: Vec<Question>,
    seconds: f64,
}

/// A number to be measured.
pub struct Question {
    pub name: String,
    asks: String,
    pub measure: Measure,
    tolerance: Option<f64>,
}

/// The file beside the scene that holds the measured numbers.
pub fn answers_name(exercise: &Exercise) -> String {
    format!("{}-answers.toml", exercise.name)
}

/// Whether a wire or a cloth is taken from another file, which could be any on the grader's machine.
fn names_a_file(value: &Value) -> bool {
    match value {
        Value::Table(pairs) => pairs.iter().any(|(name, _)| {
            [key::wire::FILE.name, key::cloth::MESH.name].contains(&&*name.to_lowercase())
        }),
        other => matches!(other, Value::List(all) if all.iter().any(names_a_file)),
    }
}

impl Design {
    pub fn read(entry: &Entry, name: &str) -> Result<Self> {
        let question = |table: &Entry| {
            table.allow(&[
                "name",
                "asks",
                "tolerance",
                "measure",
                "variation",
                "steps",
                "field",
            ])?;
            let name = table.need_text("name")?.to_lowercase();
            if name == "format"
                || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
            {
                return Err(table.error(
                    "name",
                    "this name cannot be a key of the answers",
                    "use one plain word",
                ));
            }
            Ok(Question {
                asks: table.text("asks")?.unwrap_or(&name).into(),
                measure: Measure::read(table)?,
                tolerance: table.number("tolerance", 1e-12..=1.0)?,
                name,
            })
        };
        let free = entry.list("free", "texts", |one| one.text().map(String::from))?;
        let known = Vec::from_iter(SECTIONS.iter().skip(1).map(|section| section.name));
        if let Some(unknown) = free.iter().find(|name| !known.contains(&name.as_str())) {
            return Err(entry.error(
                "free",
                format!("a scene has no table \"{unknown}\""),
                suggest(unknown, &known),
            ));
        }
        let checks = checks::read(entry)?;
        if let Some(check) =
            checks.iter().find(|check| check.needs_solution() || check.scene.is_some())
        {
            let fix = "give it a value, at_least or at_most, and no scene";
            return Err(check.entry.error(
                "",
                "a design is held to numbers, on the student's own scene",
                fix,
            ));
        }
        Ok(Self {
            solution: entry.path_or("solution", &format!("solutions/{name}.toml"))?,
            planted: Planted::read(entry)?,
            free: entry.need("free", Some(free).filter(|free| !free.is_empty()))?,
            questions: entry.tables("measures")?.iter().map(question).collect::<Result<_>>()?,
            seconds: entry.number("seconds", 0.1..=600.0)?.unwrap_or(20.0),
            checks,
        })
    }

    /// The answers' file as it is handed out.
    pub fn blank_answers(&self, exercise: &Exercise) -> String {
        let line = |one: &Question| {
            format!("\n# {}\n{} = \"?\"\n", runner::printable(&one.asks), one.name)
        };
        let lines = String::from_iter(self.questions.iter().map(line));
        let scene = exercise.file_name();
        format!(
            "# Measure these on your scene, {scene}. Replace each \"?\" with a number.\n\nformat = {FORMAT}\n{lines}"
        )
    }

    pub fn scene(&self, work: &Work) -> Result<Scene> {
        let name = work.exercise.file_name();
        let top = Entry::parse(Path::new(&name), &work.text)?;
        match top.iter().find(|(_, value)| names_a_file(value)) {
            Some((table, _)) => Err(top.error(
                table,
                "a design is one file, and this names another",
                "write its points in the scene",
            )),
            None => Scene::parse(&name, &work.text),
        }
    }

    /// The conditions together earn half of the points, and the numbers share the other half.
    pub fn judge(&self, work: &Work) -> Result<Verdict> {
        let exercise = work.exercise;
        let starter = Scene::open(&exercise.starter)?;
        let verdict = self.scene(work).and_then(|scene| {
            let mut verdict = self.conditions(&scene, &starter)?;
            verdict.credit = f64::from(verdict.passed());
            if verdict.passed() && !self.questions.is_empty() {
                verdict.credit = 0.5;
                self.measurements(work, &scene, &mut verdict);
            }
            Ok(verdict)
        });
        Ok(verdict.unwrap_or_else(|error| Verdict::unreadable(&error)))
    }

    fn conditions(&self, scene: &Scene, starter: &Scene) -> Result<Verdict> {
        let fixed = SECTIONS.iter().filter(|one| {
            !LOOKS.contains(&one.name) && !self.free.iter().any(|free| free == one.name)
        });
        for section in fixed {
            let values = |scene: &Scene| match section.name {
                key::parameters::SECTION => {
                    Vec::from_iter(scene.parameters().iter().map(|one| Some(one.value.into())))
                }
                name => {
                    let is_always_there = [key::run::SECTION, key::world::SECTION].contains(&name);
                    let items = if is_always_there {
                        vec![scene.table(name)]
                    } else {
                        scene.items(name).to_vec()
                    };
                    let of = |item: &Item| {
                        Vec::from_iter(section.keys.iter().map(|key| item.get(key.name).cloned()))
                    };
                    items.iter().flat_map(of).collect()
                }
            };
            if values(scene) != values(starter) {
                let (name, free) = (section.name, self.free.join("], ["));
                let message =
                    format!("[{name}] must stay as the starter has it. Yours to change: [{free}].");
                return Ok(Verdict::new(Status::Wrong, message));
            }
        }
        let mut observe = |scene: &Scene| on_engine(scene, self.seconds);
        Meter::new(&self.checks, scene.clone(), &mut observe).verdict(&[], 1e-6)
    }

    fn measurements(&self, work: &Work, scene: &Scene, verdict: &mut Verdict) {
        let file = answers_name(work.exercise);
        let answers =
            Entry::parse(Path::new(&file), work.beside.first().map_or("", |file| &file.1));
        for question in &self.questions {
            let Question { name, asks, measure, .. } = question;
            let tolerance = question.tolerance.unwrap_or(work.exercise.tolerance);
            let judged = || -> std::result::Result<Verdict, Error> {
                let Some(answer) = number_in(answers.as_ref().map_err(Clone::clone)?, name)? else {
                    let message = format!("Measure it, and write it in {file}.");
                    return Ok(Verdict::new(Status::Unfinished, message));
                };
                let deadline = Instant::now() + Duration::from_secs_f64(self.seconds);
                Ok(match measure.on(scene, Some(deadline))? {
                    Some(right) if (answer - right).abs() <= tolerance * right.abs() + 1e-9 => {
                        Verdict::new(Status::Passed, "")
                    }
                    Some(_) => {
                        let (answer, within) = (short(answer), percent(Some(tolerance)));
                        Verdict::new(
                            Status::Wrong,
                            format!(
                                "{answer} is not within {within} of what your scene gives. Have you changed the scene since you measured it?"
                            ),
                        )
                    }
                    None if Instant::now() > deadline => Verdict::new(
                        Status::TimedOut,
                        format!("measuring it took over {} s", self.seconds),
                    ),
                    None => Verdict::new(
                        Status::Wrong,
                        "Your scene has no such number. The lab's own command says why.",
                    ),
                })
            };
            verdict.parts.push(Part { name: asks.clone(), passed: true, message: String::new() });
            match judged().unwrap_or_else(|error| Verdict::unreadable(&error)) {
                right if right.passed() => verdict.credit += 0.5 / self.questions.len() as f64,
                wrong => verdict.fail_last_part(wrong),
            }
        }
        verdict.credit = verdict.credit.max(f64::from(verdict.passed()));
    }
}
