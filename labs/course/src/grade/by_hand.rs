//! Reports: their files are copied out, and the instructor types their points into `marks.csv`. Grading
//! only ever adds rows to that.

use super::marks::Student;
use super::sheet::{Sheet, number};
use crate::assignment::{Assignment, Exercise, Task};
use crate::status::Status;
use crate::support::{fingerprint, save};
use runner::table::inert;
use runner::{Error, Result, files};
use std::path::{Path, PathBuf};

/// A spreadsheet may spoil a name or a long number, so a row goes by its `key`.
const HEADINGS: [&str; 7] =
    ["submission", "exercise", "points", "out of", "comment", "files", "key"];

pub struct Marks {
    path: PathBuf,
    sheet: Sheet,
}

impl Marks {
    /// A mark that cannot be used is refused now, before any work.
    pub fn open(assignment: &Assignment, out: &Path) -> Result<Self> {
        let path = out.join("marks.csv");
        let sheet = match path.exists() {
            true => Sheet::open(&path, &HEADINGS[..3])?.unwrap_or(Sheet::new([""])),
            false => Sheet::new(HEADINGS),
        };
        let fault = |line: usize, cause: String, fix: &str| {
            Error::new(cause, fix).in_file(format!("{}:{line}", path.display()))
        };
        if let Some(lost) = ["points", "key"].iter().find(|heading| sheet.column(heading).is_none())
        {
            return Err(fault(1, format!("there is no column \"{lost}\""), "put its heading back"));
        }
        for (row, line) in sheet.rows.iter().zip(sheet.above.len() + 2..) {
            let points = sheet.cell(row, "points");
            let exercise =
                assignment.exercises.iter().find(|one| one.name == sheet.cell(row, "exercise"));
            if let Some(Exercise { points: most, .. }) = exercise.filter(|_| !points.is_empty())
                && !number(points).is_some_and(|points| (0.0..=*most).contains(&points))
            {
                let cause = format!("{points:?} is not a number of points from 0 to {most}");
                return Err(fault(line, cause, "correct it, or empty the cell"));
            }
        }
        Ok(Self { path, sheet })
    }

    /// Copies out each report, gives it its mark if it has one, and adds a row for it if it has none.
    /// Returns a line on each mark that is nobody's.
    pub fn apply(
        mut self,
        assignment: &Assignment,
        students: &mut [Student],
    ) -> Result<Vec<String>> {
        let (count, mut used) = (self.sheet.rows.len(), Vec::new());
        for (k, exercise) in assignment.exercises.iter().enumerate() {
            for student in students.iter_mut().filter(|_| matches!(exercise.task, Task::Report(_)))
            {
                used.extend(self.mark(exercise, k, student)?);
            }
        }
        if self.sheet.rows.len() > count {
            save(&self.path, self.sheet.to_text())?;
        }
        let rows = self.sheet.rows.iter().enumerate();
        let unused =
            rows.filter(|(k, row)| !used.contains(k) && !self.sheet.cell(row, "points").is_empty());
        let line = |k: usize| self.sheet.above.len() + 2 + k;
        Ok(unused.map(|(k, _)| format!("marks.csv:{}: These points are not counted. The row is a second one, or no report's.", line(k))).collect())
    }

    /// Returns the row that gave the mark.
    fn mark(
        &mut self,
        exercise: &Exercise,
        k: usize,
        student: &mut Student,
    ) -> Result<Option<usize>> {
        let (stem, mut contents) = (student.submission.file_stem(), Vec::new());
        let folder = self.path.with_file_name("reports").join(&exercise.name).join(&stem);
        let mut names: Vec<String> = Vec::new();
        for file in student.submission.report(exercise) {
            let mut name =
                file.name().replace(|c: char| !c.is_alphanumeric() && !" .-()".contains(c), "_");
            name = String::from_iter(name.chars().skip(name.chars().count().saturating_sub(60)));
            while names.iter().any(|other| other.eq_ignore_ascii_case(&name)) {
                name.insert(0, '_');
            }
            match files::read(&file.path) {
                Ok(bytes) => {
                    let stamp = fingerprint(&[&String::from_utf8_lossy(&bytes)]);
                    // A copy that is there may have the marker's notes on it, so a new version goes beside it.
                    let seen = self
                        .path
                        .with_file_name(".course")
                        .join(format!("reports/{}/{stem}/{stamp:016x}", exercise.name));
                    match folder.join(&name) {
                        path if !path.exists() => save(&path, &bytes)?,
                        path if !seen.exists() => drop(crate::support::save_copy(&path, &bytes)?),
                        _ => {}
                    }
                    save(&seen, "")?;
                    contents.push(stamp.to_string());
                }
                Err(error) => {
                    student.notes.push(format!("{name} was not collected: {}.", error.cause))
                }
            }
            names.push(name);
        }
        let stamp = format!(
            "f{:08x}",
            fingerprint(&Vec::from_iter(contents.iter().map(String::as_str))) as u32
        );

        let sheet = &mut self.sheet;
        let key = format!("k{:012x}", fingerprint(&[&stem, &exercise.name]) >> 16);
        let its = (0..sheet.rows.len()).filter(|&k| sheet.cell(&sheet.rows[k], "key") == key);
        let Some(place) = its.min_by_key(|&k| sheet.cell(&sheet.rows[k], "points").is_empty())
        else {
            let mut row = vec![String::new(); sheet.heading.len()];
            let cells = [
                inert(&stem),
                exercise.name.clone(),
                String::new(),
                exercise.points.to_string(),
                String::new(),
                stamp,
                key,
            ];
            for (column, cell) in HEADINGS.iter().map(|heading| sheet.column(heading)).zip(cells) {
                column.into_iter().for_each(|column| row[column].clone_from(&cell));
            }
            sheet.rows.push(row);
            return Ok(None);
        };
        let row = &sheet.rows[place];
        let Some(points) = number(sheet.cell(row, "points")) else { return Ok(None) };
        let verdict = &mut student.marks[k].verdict;
        (verdict.status, verdict.message) = (Status::Marked, sheet.cell(row, "comment").into());
        verdict.credit = if exercise.points > 0.0 { points / exercise.points } else { 0.0 };
        if !["", &stamp].contains(&sheet.cell(row, "files")) {
            let name = &exercise.name;
            student.notes.push(format!("The files of {name} have changed since its row in marks.csv was made. Check the mark, and empty its files cell."));
        }
        Ok(Some(place))
    }
}
