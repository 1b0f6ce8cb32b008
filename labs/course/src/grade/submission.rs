//! Which of a student's files answers which exercise.

use super::download::{Delivery, File, is_plain_file, shown};
use super::systems::{Owner, System};
use crate::assignment::{Assignment, Exercise, Task, Work};
use crate::desk::{FOLDER, read_id};
use crate::experiment::plain_id;
use crate::status::Status;
use crate::support::is_named_after;
use crate::verdict::Verdict;
use std::cmp::Reverse;

pub struct Submission {
    pub delivery: Delivery,
    /// What the gradebook calls them.
    pub name: String,
    /// The id that their experiments are graded by.
    pub id: String,
    /// The id that they gave to `course id`.
    pub declared_id: Option<String>,
    /// The names of the files that the assignment asks for.
    wanted: Vec<String>,
}

/// A file's name without its ending, and the ending. Mail programs and Notepad add a `.txt`.
fn split(name: &str) -> (String, String) {
    let name = name.to_lowercase();
    let (stem, ending) = name.trim_end_matches(".txt").rsplit_once('.').unwrap_or((&name, ""));
    (stem.into(), ending.into())
}

impl Submission {
    pub fn new(assignment: &Assignment, delivery: Delivery) -> Self {
        let names = assignment
            .exercises
            .iter()
            .flat_map(|one| [vec![one.file_name()], one.files_beside("")].concat());
        let wanted = names.chain(["id.toml".into()]).collect();
        let Owner { name, key, .. } = delivery.owner.clone();
        let mut submission = Self { delivery, name, id: plain_id(&key), declared_id: None, wanted };
        let file =
            submission.candidates("id.toml").into_iter().find(|file| is_plain_file(&file.path));
        submission.declared_id = file.and_then(|file| read_id(&file.path).ok().flatten());
        submission
    }

    /// A name for their feedback and their folder of reports, which every system of files allows.
    pub fn file_stem(&self) -> String {
        let label = self
            .delivery
            .owner
            .label
            .replace(|c: char| c.is_control() || "/\\:*?\"<>|".contains(c), "_");
        let label = String::from_iter(label.trim_start_matches('.').chars().take(60));
        // Two students must never share a file.
        match label == self.delivery.owner.label {
            true => label,
            false => format!(
                "{label}-{:08x}",
                crate::support::fingerprint(&[&self.delivery.owner.label]) as u32
            ),
        }
    }

    /// The files that may be the one called `wanted`, best first. Browsers and course systems rename
    /// files: `rk4 (1).rs`, `rk4-1.rs`, `rk4.rs.txt`, `jane_rk4.rs`. A file that is named after two, as
    /// `symplectic-euler.rs` is, counts as the one with the longer name.
    fn candidates(&self, wanted: &str) -> Vec<&File> {
        let fits = |file: &File, wanted: &str| {
            let [(stem, ending), (wanted, wanted_ending)] = [file.name(), wanted].map(split);
            ending == wanted_ending && is_named_after(&stem, &wanted)
        };
        let is_exact = |file: &File| file.name().eq_ignore_ascii_case(wanted);
        let is_anothers = |file: &File| {
            self.wanted.iter().any(|other| other.len() > wanted.len() && fits(file, other))
        };
        let is_in_folder =
            |file: &File| file.parts.iter().rev().nth(1).is_some_and(|folder| folder == FOLDER);
        let mut all = Vec::from_iter(
            self.delivery.files.iter().filter(|file| fits(file, wanted) && !is_anothers(file)),
        );
        all.sort_by_key(|file| {
            let depth = Reverse(file.parts.len());
            Reverse((
                file.when,
                is_exact(file),
                is_in_folder(file),
                depth,
                file.name().len(),
                file.name().to_string(),
            ))
        });
        // Canvas numbers even the files of one attempt, so `notes-on-rk4.rs` must not win by coming last.
        if self.delivery.owner.system == Some(System::Canvas) {
            let is_copy = |file: &File| {
                split(file.name())
                    .0
                    .trim_end_matches(|c: char| c.is_ascii_digit() || "-() ".contains(c))
                    .len()
                    <= split(wanted).0.len()
            };
            all.sort_by_key(|file| !is_copy(file));
        }
        all
    }

    /// Their answer to `exercise`, or the verdict on its absence.
    pub fn work<'a>(&'a self, exercise: &'a Exercise) -> Result<Work<'a>, Verdict> {
        if let Task::Report(report) = &exercise.task {
            let names =
                Vec::from_iter(self.report(exercise).iter().map(|file| file.name().to_string()));
            return Err(match names.is_empty() {
                true => Verdict::new(Status::Missing, "No file of this report was handed in."),
                false => report.verdict(exercise, &names),
            });
        }
        Work::read(exercise, Some(&self.id), |name| match self.candidates(name).first() {
            Some(file) if is_plain_file(&file.path) => Ok(file.path.clone()),
            Some(_) => {
                Err(Verdict::new(Status::Unreadable, format!("{name} is a link, not a file.")))
            }
            None => Err(Verdict::new(Status::Missing, format!("There is no file called {name}."))),
        })
    }

    /// The files to mark by hand for `exercise`. Of several attempts with one name, it has the last.
    pub fn report(&self, exercise: &Exercise) -> Vec<&File> {
        let Task::Report(report) = &exercise.task else { return Vec::new() };
        let files = self.delivery.files.iter().filter(|file| is_plain_file(&file.path));
        let mut all =
            Vec::from_iter(files.filter(|file| report.collects(exercise, file.name(), &file.path)));
        all.sort_by_key(|file| (&file.parts, Reverse(file.when)));
        all.dedup_by_key(|file| &file.parts);
        all
    }

    /// What a person should look into about their files before the marks are final.
    pub fn notes(&self, assignment: &Assignment) -> Vec<String> {
        let mut notes = self.delivery.notes.clone();
        let files = &self.delivery.files;
        let has_attempts = self.delivery.owner.system == Some(System::Blackboard);
        let last = files.iter().map(|file| file.when).max().filter(|_| has_attempts);
        let mut has_work = assignment.exercises.iter().any(|one| !self.report(one).is_empty());
        for name in assignment
            .exercises
            .iter()
            .filter(|one| !matches!(one.task, Task::Report(_)))
            .map(Exercise::file_name)
        {
            let all = self.candidates(&name);
            let Some(file) = all.first() else { continue };
            let rivals = all[1..].iter().filter(|other| !has_attempts || other.when == file.when);
            let differs = |other: &&&File| {
                let [a, b] = [file, *other].map(|one| {
                    Some(&one.path)
                        .filter(|path| is_plain_file(path))
                        .map(|path| crate::judge::read_work(path).ok())
                });
                a != b
            };
            let shown = |file: &File| shown(&file.parts);
            if let Some(other) = rivals.into_iter().find(differs) {
                notes.push(format!(
                    "{} is graded as {name}, and not {}.",
                    shown(file),
                    shown(other)
                ));
            } else if !split(file.name()).0.starts_with(&split(&name).0) {
                notes.push(format!("{} is graded as {name}.", shown(file)));
            }
            if last.is_some_and(|last| file.when < last) {
                notes.push(format!(
                    "{name} is taken from an earlier attempt, as the last has none."
                ));
            }
            has_work = true;
        }
        let missing =
            Vec::from_iter(self.wanted.iter().filter(|name| self.candidates(name).is_empty()));
        let is_used = |file: &File| {
            self.wanted
                .iter()
                .any(|name| self.candidates(name).iter().any(|one| one.path == file.path))
        };
        let is_loose = |file: &&File| {
            file.parts
                .iter()
                .rev()
                .nth(1)
                .is_none_or(|folder| folder == FOLDER || folder.ends_with(".zip"))
        };
        let may_be_missing = |file: &&File| {
            let ending = split(file.name()).1;
            file.name() != "Cargo.toml"
                && missing.iter().any(|name| *name != "id.toml" && split(name).1 == ending)
                && !is_used(file)
        };
        let unused = Vec::from_iter(
            files
                .iter()
                .filter(is_loose)
                .filter(may_be_missing)
                .take(3)
                .map(|file| format!("{:?}", file.name())),
        );
        if !unused.is_empty() {
            notes.push(format!(
                "An exercise is missing, and none is named like {}.",
                unused.join(" or ")
            ));
        } else if !has_work && notes.is_empty() {
            notes.push("No exercise's file is here.".into());
        }
        notes
    }
}
