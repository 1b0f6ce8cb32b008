//! What a student has written for one exercise, read from their files.

use crate::assignment::Exercise;
use crate::entry::read_text;
use crate::status::Status;
use crate::verdict::Verdict;
use std::path::{Path, PathBuf};

/// No exercise needs a larger file, and the compiler is slow on one.
const MOST_BYTES: u64 = 256 << 10;

/// One student's answer to one exercise.
pub struct Work<'a> {
    pub exercise: &'a Exercise,
    /// The contents of their file.
    pub text: String,
    pub id: Option<&'a str>,
    /// The name and contents of each file that goes with it: a lab's modules, or a design's numbers.
    pub beside: Vec<(String, String)>,
}

impl<'a> Work<'a> {
    pub fn of(exercise: &'a Exercise, text: String) -> Self {
        Self { exercise, text, id: None, beside: Vec::new() }
    }

    /// Reads a student's files, which `find` looks for by name.
    pub fn read(
        exercise: &'a Exercise,
        id: Option<&'a str>,
        find: impl Fn(&str) -> std::result::Result<PathBuf, Verdict>,
    ) -> std::result::Result<Self, Verdict> {
        let text = read_work(&find(&exercise.file_name())?)?;
        let mut beside = Vec::new();
        // Whatever needs a file that is missing will say so.
        for name in exercise.files_beside(&text).into_iter().take(20) {
            match find(&name) {
                Err(verdict) if verdict.status == Status::Missing => {}
                path => beside.push((name, read_work(&path?)?)),
            }
        }
        Ok(Self { exercise, text, id, beside })
    }
}

/// The text of a student's file, or the verdict on one that has none.
pub fn read_work(path: &Path) -> std::result::Result<String, Verdict> {
    if path.metadata().is_ok_and(|file| file.len() > MOST_BYTES) {
        return Err(Verdict::new(
            Status::Unreadable,
            "The file is larger than the limit of 256 KiB.",
        ));
    }
    read_text(path).map_err(|mut error| {
        error.file = Some(crate::support::name_of(path));
        Verdict::unreadable(&error)
    })
}
