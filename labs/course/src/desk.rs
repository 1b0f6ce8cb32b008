//! The student's folder, `exercises`, which stands beside the assignment.

use crate::assignment::{Assignment, Exercise, Task};
use crate::entry::{Entry, FORMAT, read_text};
use crate::experiment::plain_id;
use crate::judge::Judge;
use crate::status::Status;
use crate::support::{children, make_folder, name_of, save, save_copy};
use crate::toolchain::write_kit;
use crate::verdict::Verdict;
use crate::work::Work;
use runner::{Error, Result, Value};
use std::path::{Path, PathBuf};

pub const FOLDER: &str = "exercises";

pub struct Desk {
    pub assignment: Assignment,
    pub judge: Judge,
    folder: PathBuf,
}

/// The id that a student has saved at `path`.
pub fn read_id(path: &Path) -> Result<Option<String>> {
    if !path.is_file() {
        return Ok(None);
    }
    let entry = Entry::open(path)?;
    match entry.get("id") {
        Some(number @ Value::Number(_)) => Ok(Some(number.to_string())),
        _ => Ok(Some(plain_id(entry.need_text("id")?)).filter(|id| !id.is_empty())),
    }
}

/// The entry of Cargo.toml by which an editor checks the exercise called `name` by itself.
fn example(name: &str) -> String {
    format!("\n[[example]]\nname = \"{name}\"\npath = \"{name}.rs\"\ncrate-type = [\"lib\"]\n")
}

impl Desk {
    /// Opens the folder, and copies in the starter of each exercise that has no file yet.
    pub fn open(assignment: Assignment) -> Result<Self> {
        let folder = assignment.files[0].with_file_name(FOLDER);
        let desk =
            Self { judge: Judge::new(&folder.join(".course"), &assignment), assignment, folder };
        // Lets an editor check each file by itself, and complete the names in the kit.
        let mut manifest = include_str!("../templates/exercises.toml").to_string();
        for exercise in &desk.assignment.exercises {
            if desk.file(exercise).symlink_metadata().is_err() {
                save(&desk.file(exercise), exercise.starter_text()?)?;
            }
            if let Task::Design(design) = &exercise.task {
                let answers =
                    exercise.files_beside("").into_iter().map(|name| desk.folder.join(name));
                for path in answers.filter(|path| path.symlink_metadata().is_err()) {
                    save(&path, design.blank_answers(exercise))?;
                }
            }
            if exercise.code().is_some() {
                let name = &exercise.name;
                manifest += &example(name);
            }
        }
        let labs = Vec::from_iter(
            desk.assignment.exercises.iter().filter(|one| matches!(one.task, Task::Lab(_))),
        );
        if let Some(up) = desk.way_to_sources().filter(|_| !labs.is_empty()) {
            for Exercise { name, .. } in labs {
                manifest += &example(name);
            }
            manifest += &format!(
                "\n[dev-dependencies]\nnalgebra = \"0.35\"\n\
                 physics = {{ package = \"constraint-labs-physics\", path = \"{up}common/physics\" }}\n"
            );
        }
        if desk.folder.join("Cargo.toml").exists() && !desk.folder.join(".course").exists() {
            let ours = read_text(&desk.folder.join("Cargo.toml"))?.lines().next()
                == manifest.lines().next();
            let error = Error::new(
                "this folder already holds another crate",
                "move the assignment to a folder of its own",
            );
            ours.then_some(()).ok_or(error.in_file(desk.folder.display()))?;
        }
        save(&desk.folder.join("Cargo.toml"), manifest)?;
        save(&desk.private(".gitignore"), "*\n")?;
        write_kit(&desk.private("kit"))?;
        Ok(desk)
    }

    /// Such as "../", if this folder is inside a copy of the labs' source.
    fn way_to_sources(&self) -> Option<String> {
        let (sources, folder) =
            (crate::sources::sources(&self.assignment)?, self.folder.canonicalize().ok()?);
        Some("../".repeat(folder.strip_prefix(sources).ok()?.components().count()))
    }

    /// A file that only `course` reads.
    pub fn private(&self, name: &str) -> PathBuf {
        self.folder.join(".course").join(name)
    }

    /// The file that the student edits.
    pub fn file(&self, exercise: &Exercise) -> PathBuf {
        self.folder.join(exercise.file_name())
    }

    pub fn id(&self) -> Result<Option<String>> {
        read_id(&self.folder.join("id.toml"))
    }

    pub fn set_id(&self, id: &str) -> Result<()> {
        let id = plain_id(id);
        if id.is_empty() {
            return Err(Error::new(
                "the id is empty",
                "give the one that your instructor knows you by",
            ));
        }
        save(
            &self.folder.join("id.toml"),
            format!("format = {FORMAT}\nid = {}\n", Value::from(&*id)),
        )
    }

    /// The student's own scene: a design, or an experiment's, which is written once their id is known.
    pub fn write_scene(&self, exercise: &Exercise) -> Result<Option<PathBuf>> {
        let Task::Experiment(experiment) = &exercise.task else {
            return Ok(matches!(exercise.task, Task::Design(_)).then(|| self.file(exercise)));
        };
        let Some(id) = self.id()?.or((!experiment.varies()).then(String::new)) else {
            return Ok(None);
        };
        let scene = experiment.scene(exercise, &id)?;
        let path = self.folder.join("scenes").join(exercise.file_name());
        // A scene that the student has changed is theirs until their id or the exercise changes.
        let made = self.private("scenes").join(exercise.file_name());
        if !path.is_file() || read_text(&made).ok() != Some(scene.text()) {
            save(&made, scene.text())?;
            let earlier = read_text(&path).ok();
            make_folder(&self.folder.join("scenes"))?;
            if let Some(earlier) = earlier.filter(|earlier| *earlier != scene.text()) {
                self.keep_copy(&format!("{}-scene.toml", exercise.name), earlier.as_bytes())?;
            }
            scene.save(&path)?;
        }
        Ok(Some(path))
    }

    /// Saves `contents` in `saved`, under a name that is not yet taken.
    pub fn keep_copy(&self, name: &str, contents: &[u8]) -> Result<PathBuf> {
        save_copy(&self.folder.join("saved").join(name), contents)
    }

    /// Whether they have changed an experiment's scene in a way that could change its answer.
    pub fn has_changed_scene(&self, exercise: &Exercise) -> bool {
        let folders = [self.folder.join("scenes"), self.private("scenes")];
        let [theirs, made] =
            folders.map(|folder| read_text(&folder.join(exercise.file_name())).ok());
        theirs.zip(made).is_some_and(|(a, b)| !a.split_whitespace().eq(b.split_whitespace()))
    }

    /// Their files for `exercise`, as they are now.
    pub fn work<'a>(
        &self,
        exercise: &'a Exercise,
        id: Option<&'a str>,
    ) -> std::result::Result<Work<'a>, Verdict> {
        Work::read(exercise, id, |name| match self.folder.join(name) {
            path if path.exists() || name == exercise.file_name() => Ok(path),
            _ => Err(Verdict::new(Status::Missing, "")),
        })
    }

    /// The files of a report.
    pub fn collected(&self, exercise: &Exercise) -> Vec<String> {
        let Task::Report(report) = &exercise.task else { return Vec::new() };
        let files =
            children(&self.folder).unwrap_or_default().into_iter().filter(|path| path.is_file());
        files
            .filter(|path| report.collects(exercise, &name_of(path), path))
            .map(|path| name_of(&path))
            .collect()
    }

    /// The verdict on the file as it is now. An earlier one is reused if nothing has changed.
    pub fn verdict(&self, exercise: &Exercise) -> Result<Verdict> {
        let id = match (self.id(), &exercise.task) {
            (_, Task::Report(report)) => {
                return Ok(report.verdict(exercise, &self.collected(exercise)));
            }
            (Err(error), Task::Experiment(_)) => return Ok(Verdict::unreadable(&error)),
            (id, _) => id.unwrap_or_default(),
        };
        let work = match self.work(exercise, id.as_deref()) {
            Ok(work) => work,
            Err(verdict) => return Ok(verdict),
        };
        self.write_scene(exercise)?;
        let mut verdict = self.judged(&work)?;
        if verdict.status == Status::Wrong && self.has_changed_scene(exercise) {
            verdict.message += "\nYou have changed your scene, and the check used the original. Delete your scene's file to get that back.";
        }
        Ok(verdict)
    }

    fn judged(&self, work: &Work) -> Result<Verdict> {
        if let Some(verdict) = Verdict::from_json(&self.judge.recall(work)?) {
            return Ok(verdict);
        }
        let verdict = self.judge.judge(work)?.0;
        if verdict.status.is_repeatable() {
            self.judge.keep(work, &verdict.to_json())?;
        }
        Ok(verdict)
    }
}
