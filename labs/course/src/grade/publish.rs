//! What grading writes and says at its end.

use super::import::import;
use super::marks::Student;
use super::roster::Roster;
use super::sheet::Sheet;
use crate::assignment::Assignment;
use crate::entry::FORMAT;
use crate::status::Status;
use crate::support::{save, save_copy};
use runner::cli::say;
use runner::table::inert;
use runner::{Result, files, printable};
use std::path::Path;

/// Saves a result. If the instructor has edited the one that it replaces, that is kept in `edited`.
pub fn publish(out: &Path, name: &str, text: &str) -> Result<()> {
    let (path, last_written) = (out.join(name), out.join(".course/written").join(name));
    if let Ok(present) = files::read(&path)
        && present != text.as_bytes()
        && files::read(&last_written).ok().as_ref() != Some(&present)
    {
        let copy = save_copy(&out.join("edited").join(name), &present)?;
        say(format_args!("Your edits are kept in {}.", printable(&copy.to_string_lossy())))?;
    }
    save(&path, text)?;
    save(&last_written, text)
}

/// Writes the gradebooks, the feedback and the list of what to look into, which begins with `lines`.
pub fn marks(
    assignment: &Assignment,
    students: &[Student],
    roster: Option<&Roster>,
    mut lines: Vec<String>,
    out: &Path,
) -> Result<()> {
    publish(out, "gradebook.csv", &gradebook(assignment, students).to_text())?;
    for student in students {
        let name = format!("feedback/{}.txt", student.submission.file_stem());
        publish(out, &name, &feedback(assignment, student))?;
    }
    for roster in roster.into_iter() {
        let rows = roster.sheet.rows.iter().enumerate();
        let missing = rows.filter(|(k, _)| students.iter().all(|one| one.row != Some(*k)));
        lines.extend(
            missing.map(|(_, row)| format!("{}: Nothing was handed in.", roster.name(row))),
        );
    }
    let noted = students.iter().filter(|one| !one.notes.is_empty());
    lines.extend(noted.map(|one| format!("{}: {}", one.submission.name, one.notes.join(" "))));
    if let Some((name, sheet, left_out)) = import(assignment, students, roster) {
        publish(out, name, &sheet.to_text())?;
        say(format_args!("Import {} into your course system.", out.join(name).display()))?;
        lines.extend(left_out.iter().map(|one| {
            format!("{}: Not in {name}. Enter this mark yourself.", one.submission.name)
        }));
    }
    let text = String::from_iter(lines.iter().map(|line| printable(line) + "\n"));
    publish(out, "attention.txt", &text)?;
    if !lines.is_empty() {
        say(format_args!(
            "Look into these, which are also in attention.txt:\n  {}",
            text.trim_end().replace('\n', "\n  ")
        ))?;
    }
    match students
        .iter()
        .flat_map(|one| &one.marks)
        .filter(|one| one.verdict.status == Status::ToMark)
        .count()
    {
        0 => Ok(()),
        count => say(format_args!(
            "Reports to mark: {count}. They count as 0 until you type their points in {}, and grade again.",
            out.join("marks.csv").display()
        )),
    }
}

fn gradebook(assignment: &Assignment, students: &[Student]) -> Sheet {
    let names = || assignment.exercises.iter().map(|exercise| &exercise.name);
    let mut sheet = Sheet::new(["student", "id", "total", "out_of"]);
    sheet.heading.extend(names().cloned().chain(names().map(|name| format!("{name} status"))));
    sheet.heading.extend(["notes", "constraint_labs_format"].map(String::from));
    for student in students {
        let mut row = vec![inert(&student.submission.name), inert(&student.submission.id)];
        let totals = [student.total(assignment), assignment.points()];
        row.extend(
            totals.into_iter().chain(student.points(assignment)).map(|points| points.to_string()),
        );
        row.extend(student.marks.iter().map(|marked| marked.verdict.status.words().into()));
        row.extend([inert(&student.notes.join(" ")), FORMAT.to_string()]);
        sheet.rows.push(row);
    }
    sheet
}

fn feedback(assignment: &Assignment, student: &Student) -> String {
    let (title, name) = (printable(&assignment.title), printable(&student.submission.name));
    let (earned, most) = (student.total(assignment), assignment.points());
    let mut text = format!("{title}\nStudent: {name}\nTotal: {earned} of {most} points\n");
    student.notes.iter().for_each(|note| text += &format!("Note: {}\n", printable(note)));
    for (marked, exercise) in student.marks.iter().zip(&assignment.exercises) {
        text += &format!("\n{}", marked.verdict.describe(exercise));
    }
    text
}
