//! Exercises of the kind `report`: files that are collected, and marked by hand.

use crate::assignment::Exercise;
use crate::entry::{Entry, read_text};
use crate::status::Status;
use crate::support::is_named_after;
use crate::verdict::Verdict;
use runner::Result;
use std::path::Path;

pub const KEYS: &[&str] = &["collect"];

pub struct Report {
    /// A file with one of these endings is collected whatever its name.
    endings: Vec<String>,
}

impl Report {
    pub fn read(entry: &Entry) -> Result<Self> {
        let ending = |one: &runner::Value| {
            Some(format!(".{}", one.text()?.trim_start_matches(['*', '.']).to_lowercase()))
        };
        let usual = [".pdf", ".doc", ".docx", ".odt", ".pages", ".png", ".jpg", ".svg"]
            .map(String::from)
            .into();
        let endings = if entry.get("collect").is_some() {
            entry.list("collect", "texts", ending)?
        } else {
            usual
        };
        Ok(Self { endings })
    }

    /// Whether the file called `name`, which is at `path`, is part of the report. The task itself is not.
    pub fn collects(&self, exercise: &Exercise, name: &str, path: &Path) -> bool {
        let has_ending = self.endings.iter().any(|ending| name.to_lowercase().ends_with(ending));
        let is_task = || {
            let [handed_in, task] = [path, &exercise.starter].map(|path| read_text(path).ok());
            handed_in.zip(task).is_some_and(|(a, b)| a.split_whitespace().eq(b.split_whitespace()))
        };
        (has_ending || is_named_after(name, &exercise.name)) && !is_task()
    }

    /// The verdict on having collected files with these `names`.
    pub fn verdict(&self, exercise: &Exercise, names: &[String]) -> Verdict {
        if !names.is_empty() {
            return Verdict::new(
                Status::ToMark,
                format!("This is marked by hand. It has: {}.", names.join(", ")),
            );
        }
        let (file, name) = (exercise.file_name(), &exercise.name);
        let message = format!(
            "Not started. The task is in {file}. Answer there, or beside it in files with names such as {name}.pdf."
        );
        Verdict::new(Status::Unfinished, message)
    }
}
