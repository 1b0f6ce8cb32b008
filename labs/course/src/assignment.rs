//! An assignment: one TOML file that lists exercises. `docs/instructors.md` describes its keys.

use crate::checks::Check;
use crate::design::{self, Design};
use crate::entry::{Entry, number_of, read_text, suggest};
use crate::experiment::Experiment;
use crate::lab::{self, Lab};
use crate::report::{self, Report};
use runner::{Error, Result, Scene, Value};
use std::path::{Path, PathBuf};

/// The file that the student's commands look for.
pub const USUAL_NAME: &str = "course.toml";

pub const LABS: [&str; 4] = ["bead", "springs", "cloth", "linkage"];

const COMMON_KEYS: &[&str] = &[
    "name",
    "title",
    "kind",
    "lab",
    "points",
    "bonus",
    "tolerance",
    "hints",
    "starter",
    "scene",
    "mistakes",
];
const CODE_KEYS: &[&str] = &[
    "solution",
    "check",
    "also_right",
    "parameters",
    "ghost",
    "motion",
    "readable_in",
    "seconds",
    "memory_mb",
];
const EXPERIMENT_KEYS: &[&str] = &[
    "vary",
    "measure",
    "unit",
    "variation",
    "steps",
    "field",
    "command",
    "prediction_share",
    "prediction_factor",
    "explanation",
];
/// Each kind, with its keys and the ending of the student's file.
const KINDS: [(&str, &[&str], &str); 6] = [
    ("experiment", EXPERIMENT_KEYS, "toml"),
    ("implement", CODE_KEYS, "rs"),
    ("modify", CODE_KEYS, "rs"),
    ("lab", lab::KEYS, "rs"),
    ("design", design::KEYS, "toml"),
    ("report", report::KEYS, "md"),
];

pub struct Assignment {
    pub title: String,
    /// Its own file, then each that it takes exercises from.
    pub files: Vec<PathBuf>,
    pub exercises: Vec<Exercise>,
}

pub struct Exercise {
    pub name: String,
    pub title: String,
    /// One of the `KINDS`.
    pub kind: &'static str,
    ending: &'static str,
    pub lab: &'static str,
    pub points: f64,
    /// Whether its points come on top of the assignment's.
    pub bonus: bool,
    pub tolerance: f64,
    pub hints: Vec<String>,
    pub starter: PathBuf,
    pub scene: Option<PathBuf>,
    pub task: Task,
    pub entry: Entry,
}

pub enum Task {
    Code(Code),
    Experiment(Experiment),
    Lab(Lab),
    Design(Design),
    Report(Report),
}

/// What an exercise that is answered in Rust has besides.
pub struct Code {
    pub check: PathBuf,
    pub solution: PathBuf,
    /// Changes to the solution: mistakes, and other right answers.
    pub planted: Vec<Planted>,
    /// For the check's `step`: numbers, or keys of the scene.
    pub parameters: Vec<(String, Value)>,
    pub ghost: Ghost,
    pub limits: Limits,
}

/// Where the correct motion comes from.
pub enum Ghost {
    /// The lab runs the scene with its own solver.
    Lab,
    /// The solution drives the scene.
    Solution,
    /// A handout holds a recording of that.
    Recorded(PathBuf),
}

pub struct Planted {
    pub replace: String,
    pub with: String,
    /// What the verdict must say. With none, it must be a pass.
    pub says: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub seconds: f64,
    pub memory_mb: f64,
}

impl Limits {
    pub fn read(entry: &Entry) -> Result<Self> {
        Ok(Self {
            seconds: entry.number("seconds", 0.1..=600.0)?.unwrap_or(3.0),
            memory_mb: entry.number("memory_mb", 8.0..=65536.0)?.unwrap_or(256.0),
        })
    }
}

impl Planted {
    pub fn read(entry: &Entry) -> Result<Vec<Self>> {
        let mut planted = Vec::new();
        for (key, keys) in
            [("mistakes", &["replace", "with", "says"][..]), ("also_right", &["replace", "with"])]
        {
            for table in entry.tables(key)? {
                table.allow(keys)?;
                let text = |key| table.need_text(key).map(String::from);
                let says = keys.contains(&"says").then(|| text("says")).transpose()?;
                planted.push(Self { replace: text("replace")?, with: text("with")?, says });
            }
        }
        Ok(planted)
    }
}

impl Assignment {
    /// The assignment at `path`, or else the one in this folder or the nearest above it.
    pub fn find(path: Option<&Path>) -> Result<Self> {
        if let Some(path) = path {
            return Self::open(path);
        }
        let depth = std::env::current_dir().map_or(1, |here| here.ancestors().count());
        let folders = (0..depth).map(|up| std::iter::repeat_n("..", up).collect::<PathBuf>());
        let mut places = folders.flat_map(|up| [up.clone(), up.join("labs").join("course")]);
        let found = places.find(|folder| folder.join(USUAL_NAME).is_file()).ok_or_else(|| {
            let cause = format!("there is no {USUAL_NAME} in this folder or above it");
            Error::new(
                cause,
                "go to your handout, or give --assignment FILE, or start a folder with `course init DIR`",
            )
        })?;
        Self::open(&found.join(USUAL_NAME))
    }

    pub fn open(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { path.join(USUAL_NAME) } else { path.into() };
        let mut files = Vec::new();
        let (title, entries) = entries(&path, &mut files)?;
        let exercises = entries.into_iter().map(Exercise::read).collect::<Result<_>>()?;
        Ok(Self { title, files, exercises })
    }

    /// The exercise of this name. A path to its file will do too.
    pub fn exercise(&self, name: &str) -> Result<&Exercise> {
        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        let plain = stem.to_lowercase().replace('_', "-");
        self.exercises.iter().find(|exercise| exercise.name == plain).ok_or_else(|| {
            let names: Vec<&str> = self.exercises.iter().map(|one| one.name.as_str()).collect();
            Error::new(format!("there is no exercise \"{name}\""), suggest(name, &names))
        })
    }

    /// What it is out of, which leaves out the bonus exercises.
    pub fn points(&self) -> f64 {
        crate::support::total(self.exercises.iter().filter(|one| !one.bonus).map(|one| one.points))
    }
}

/// The title and exercises of one file, each filled in from its namesake in the `from` file.
fn entries(path: &Path, files: &mut Vec<PathBuf>) -> Result<(String, Vec<Entry>)> {
    let top = Entry::open(path)?;
    top.allow(&["format", "title", "from", "exercise"])?;
    files.push(path.into());
    let inherited = match top.path("from")? {
        Some(_) if files.len() > 8 => {
            let cause = "the files named by `from` go round in a circle, or more than 8 deep";
            return Err(top.error("from", cause, "remove one of them"));
        }
        Some(base) if !base.is_file() => {
            let cause = format!("there is no file {}", base.display());
            return Err(top.error("from", cause, "give the path from this file's own folder"));
        }
        Some(base) => entries(&base, files)?.1,
        None => Vec::new(),
    };
    let known =
        inherited.iter().map(|entry| entry.need_text("name")).collect::<Result<Vec<_>>>()?;
    let (mut all, mut names) = (Vec::new(), Vec::new());
    for entry in top.tables("exercise")? {
        let name = entry.need_text("name")?;
        if names.iter().any(|other: &&str| other.eq_ignore_ascii_case(name)) {
            return Err(entry.error(
                "name",
                format!("{name} is listed twice"),
                "remove or rename one",
            ));
        }
        names.push(name);
        all.push(match known.iter().position(|other| other.eq_ignore_ascii_case(name)) {
            Some(k) => inherited[k].changed_by(entry),
            None if entry.get("kind").is_none() && !known.is_empty() => {
                let cause =
                    format!("the `from` file has no exercise {name}, and this one has no kind");
                return Err(entry.error("name", cause, suggest(name, &known)));
            }
            None => entry.clone(),
        });
    }
    if all.is_empty() {
        return Err(top.error(
            "",
            "this assignment has no exercises",
            "add an [[exercise]] with a name",
        ));
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    Ok((top.text("title")?.unwrap_or(&stem).into(), all))
}

impl Exercise {
    fn read(entry: Entry) -> Result<Self> {
        let name = entry.need_text("name")?.to_lowercase();
        let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let taken = ["id", "cargo", "kit"].contains(&name.as_str());
        if !plain || taken || name.len() > 60 || !name.starts_with(char::is_alphabetic) {
            let fix =
                "start with a letter, use a to z, digits and hyphens, and avoid id, cargo and kit";
            return Err(entry.error(
                "name",
                "this name cannot be given to an exercise's file",
                fix,
            ));
        }
        let kind = entry.need("kind", entry.choice("kind", &KINDS.map(|kind| kind.0))?)?;
        let (_, keys, ending) = KINDS.into_iter().find(|one| one.0 == kind).unwrap_or(KINDS[0]);
        entry.allow(&[COMMON_KEYS, keys].concat())?;
        let existing = |key: &str, usual: String| {
            let path = entry.path_or(key, &usual)?;
            let cause =
                format!("the {key} of {name} is missing: there is no file {}", path.display());
            let fix = format!("write that file, or name another with {key} = \"…\"");
            if path.is_file() { Ok(path) } else { Err(entry.error(key, cause, fix)) }
        };
        let scene = match (kind, existing("scene", format!("scenes/{name}.toml"))) {
            ("design" | "report", _) if entry.get("scene").is_some() => {
                return Err(entry.error(
                    "scene",
                    format!("a {kind} has no scene but its starter"),
                    "remove this",
                ));
            }
            ("design" | "report", _) => None,
            ("implement" | "modify", Err(_)) if entry.get("scene").is_none() => None,
            (_, scene) => Some(scene?),
        };
        let task = match kind {
            "experiment" => Task::Experiment(Experiment::read(&entry)?),
            "lab" => Task::Lab(Lab::read(&entry, &name)?),
            "design" => Task::Design(Design::read(&entry, &name)?),
            "report" => Task::Report(Report::read(&entry)?),
            _ => Task::Code(Code::read(
                &entry,
                &name,
                existing("check", format!("checks/{name}.rs"))?,
            )?),
        };
        let tolerance = if ending == "rs" { 1e-5 } else { 0.05 };
        Ok(Self {
            title: entry.text("title")?.unwrap_or(&name).into(),
            lab: entry.choice("lab", &LABS)?.unwrap_or("springs"),
            points: entry.number("points", 0.0..=1e6)?.unwrap_or(1.0),
            bonus: entry.switch("bonus")?,
            tolerance: entry.number("tolerance", 1e-12..=1.0)?.unwrap_or(tolerance),
            hints: entry.list("hints", "texts", |hint| hint.text().map(String::from))?,
            starter: existing("starter", format!("starters/{name}.{ending}"))?,
            name,
            kind,
            ending,
            scene,
            task,
            entry,
        })
    }

    /// The name of the student's file.
    pub fn file_name(&self) -> String {
        format!("{}.{}", self.name, self.ending)
    }

    /// The names of the files that go with a student's file that holds `text`.
    pub fn files_beside(&self, text: &str) -> Vec<String> {
        match &self.task {
            Task::Lab(_) => lab::modules(text),
            Task::Design(design) if !design.questions.is_empty() => {
                vec![design::answers_name(self)]
            }
            _ => Vec::new(),
        }
    }

    /// What the student's file holds at first.
    pub fn starter_text(&self) -> Result<String> {
        let text = read_text(&self.starter)?;
        Ok(if let Task::Lab(_) = self.task { lab::whole_starter(self, text) } else { text })
    }

    /// Its checks that are written in TOML.
    pub fn checks(&self) -> &[Check] {
        match &self.task {
            Task::Lab(Lab { checks, .. }) | Task::Design(Design { checks, .. }) => checks,
            _ => &[],
        }
    }

    /// The instructor's answer, where that is a file.
    pub fn solution(&self) -> Option<&PathBuf> {
        match &self.task {
            Task::Code(Code { solution, .. })
            | Task::Lab(Lab { solution, .. })
            | Task::Design(Design { solution, .. }) => Some(solution),
            _ => None,
        }
    }

    pub fn code(&self) -> Option<&Code> {
        if let Task::Code(code) = &self.task { Some(code) } else { None }
    }

    pub fn open_scene(&self) -> Result<Scene> {
        Scene::open(self.scene.as_ref().ok_or_else(|| {
            Error::new(format!("{} has no scene to show", self.name), "use `course check`")
        })?)
    }
}

impl Code {
    fn read(entry: &Entry, name: &str, check: PathBuf) -> Result<Self> {
        let parameters = entry.pairs("parameters")?;
        for (key, value) in &parameters {
            let word = !key.is_empty() && !key.contains(char::is_whitespace);
            if !word || (number_of(value).is_none() && value.text().is_none()) {
                let fix = "name it by one word, and give a number or a key of the scene";
                return Err(entry.error(
                    "parameters",
                    format!("the parameter \"{key}\" is not usable"),
                    fix,
                ));
            }
        }
        let ghost = match (entry.choice("ghost", &["lab", "solution"])?, entry.path("motion")?) {
            (Some("lab"), _) => Ghost::Lab,
            (_, Some(motion)) => Ghost::Recorded(motion),
            _ => Ghost::Solution,
        };
        Ok(Self {
            solution: entry.path_or("solution", &format!("solutions/{name}.rs"))?,
            limits: Limits::read(entry)?,
            check,
            planted: Planted::read(entry)?,
            parameters,
            ghost,
        })
    }
}
