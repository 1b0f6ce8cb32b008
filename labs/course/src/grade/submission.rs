//! Which of a student's files answers which exercise.

use super::download::{Delivery, File, is_plain_file, shown};
use super::systems::{Owner, System};
use crate::assignment::{Assignment, Exercise, Task};
use crate::desk::read_id;
use crate::experiment::plain_id;
use crate::status::Status;
use crate::support::is_named_after;
use crate::verdict::Verdict;
use crate::work::{Work, read_work};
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
        let mut all = Vec::from_iter(
            self.delivery.files.iter().filter(|file| fits(file, wanted) && !is_anothers(file)),
        );
        // `rk4 (2).rs` is a copy. `rk4-notes.rs` may be anything, and counts only where there is no copy.
        let is_copy = |file: &File| {
            let [stem, wanted] =
                [file.name(), wanted].map(|name| split(name).0.replace(['_', ' '], "-"));
            let rest = stem.strip_prefix(&wanted).map(|rest| rest.replace("copy", ""));
            rest.is_some_and(|rest| rest.chars().all(|c| c.is_ascii_digit() || "-()".contains(c)))
        };
        all.sort_by_key(|file| {
            let place = (file.is_in_exercises(), Reverse(file.parts.len()));
            let name = (file.name().len(), file.name().to_string());
            Reverse((is_copy(file), file.when, is_exact(file), place, name))
        });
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
        let (mut notes, mut is_whole) = (self.delivery.notes.clone(), true);
        let mut used = self.candidates("id.toml");
        for exercise in &assignment.exercises {
            let mut names = vec![exercise.file_name()];
            if let Task::Report(_) = exercise.task {
                used.extend(self.report(exercise));
                is_whole &= exercise.bonus || !self.report(exercise).is_empty();
                used.extend(self.candidates(&names[0]));
                continue;
            }
            names.extend(
                self.work(exercise).map_or(Vec::new(), |work| exercise.files_beside(&work.text)),
            );
            for name in names {
                let all = self.candidates(&name);
                is_whole &= exercise.bonus || !all.is_empty();
                notes.extend(self.doubts(&name, &all));
                used.extend(all);
            }
        }
        // Whoever hands in their `exercises` folder may hand in a whole handout around it.
        let files = &self.delivery.files;
        let has_folder = files.iter().any(File::is_in_exercises);
        let is_unused = |file: &&File| {
            let is_ours = ["Cargo.toml", "Cargo.lock"].contains(&file.name());
            !is_ours
                && used.iter().all(|one| one.path != file.path)
                && (!has_folder || file.is_in_exercises() || file.parts.len() == 1)
        };
        let mut unused =
            Vec::from_iter(files.iter().filter(is_unused).map(|file| shown(&file.parts)));
        unused.extend(
            self.delivery
                .left_out
                .iter()
                .filter(|_| !has_folder)
                .map(|name| format!("the folder {name:?}")),
        );
        unused.truncate(4);
        if !is_whole && !unused.is_empty() {
            notes.push(format!(
                "Something is missing, and these were not used: {}.",
                unused.join(", ")
            ));
        } else if used.is_empty() && notes.is_empty() {
            notes.push("No exercise's file is here.".into());
        }
        notes
    }

    /// Why the first of `all` may not be the file that they meant as `name`.
    fn doubts(&self, name: &str, all: &[&File]) -> Vec<String> {
        let [file, others @ ..] = all else { return Vec::new() };
        let has_attempts = self.delivery.owner.system == Some(System::Blackboard);
        let begins_alike = |file: &File| {
            split(file.name())
                .0
                .replace(['_', ' '], "-")
                .starts_with(&split(name).0.replace('_', "-"))
        };
        let text = |file: &File| is_plain_file(&file.path).then(|| read_work(&file.path).ok());
        // Beside `euler.rs` in their own folder, `symplectic-euler.rs` is no rival.
        let is_sure = file.is_in_exercises() && file.name() == name;
        let is_rival = |other: &&&File| {
            (!has_attempts || other.when >= file.when)
                && (!is_sure || begins_alike(other))
                && text(other) != text(file)
        };
        let mut notes = Vec::new();
        if let Some(other) = others.iter().find(is_rival) {
            notes.push(format!(
                "{} is graded as {name}, and not {}.",
                shown(&file.parts),
                shown(&other.parts)
            ));
        } else if !begins_alike(file) || split(file.name()).0.len() > split(name).0.len() + 4 {
            notes.push(format!("{} is graded as {name}.", shown(&file.parts)));
        }
        if has_attempts && self.delivery.files.iter().any(|other| other.when > file.when) {
            notes.push(format!("{name} is taken from an earlier attempt, as the last has none."));
        }
        notes
    }
}
