//! The totals, as the course system takes them back.
//!
//! Canvas reads them in `lib/gradebook_importer.rb`, and Moodle in
//! `mod/assign/feedback/offline/importgradeslib.php`. Blackboard goes by the column `Username`.

use super::marks::Student;
use super::roster::Roster;
use super::sheet::{Sheet, number};
use super::systems::System;
use crate::assignment::Assignment;
use runner::table::inert;

/// The file's name and its table, and the students whom that has no place for.
pub fn import<'a>(
    assignment: &Assignment,
    students: &'a [Student],
    roster: Option<&Roster>,
) -> Option<(&'static str, Sheet, Vec<&'a Student>)> {
    let from_download = students.iter().find_map(|one| one.submission.delivery.owner.system);
    let system = from_download.or(roster.and_then(|roster| roster.system))?;
    let exported = roster.filter(|roster| roster.system == Some(system));
    // An export names the assignment's column with its number: "Week 1 (567)", "Week 1 [Total Pts: 30] |567".
    // Where none or several fit, the system asks which is meant.
    let is_its = |heading: &&String| {
        let rest = heading.strip_prefix(&assignment.title).unwrap_or_default();
        let number = rest.strip_prefix(" (").and_then(|rest| rest.strip_suffix(')'));
        rest.starts_with(" [Total Pts")
            || number.is_some_and(|number| number.parse::<u64>().is_ok())
    };
    let headings = roster.into_iter().flat_map(|roster| &roster.sheet.heading);
    let title = match Vec::from_iter(headings.filter(is_its))[..] {
        [heading] => heading.clone(),
        _ => inert(&assignment.title),
    };
    let (name, mut sheet) = match system {
        System::Canvas => (
            "canvas.csv",
            Sheet::new(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", &title]),
        ),
        System::Moodle => (
            "moodle.csv",
            Sheet::new(["Identifier", "Full name", "Grade", "Last modified (grade)"]),
        ),
        System::Blackboard => {
            ("blackboard.csv", Sheet::new(["Last Name", "First Name", "Username", &title]))
        }
    };
    if system == System::Canvas {
        sheet.rows.push(
            ["Points Possible", "", "", "", "", &assignment.points().to_string()]
                .map(String::from)
                .into(),
        );
    }
    let mut left_out = Vec::new();
    for student in students {
        let owner = &student.submission.delivery.owner;
        let row = exported.zip(student.row).map(|(roster, k)| (roster, &roster.sheet.rows[k]));
        let cell = |heading: &str| row.map_or("", |(roster, row)| roster.sheet.cell(row, heading));
        let own_key = Some(owner.key.as_str()).filter(|_| owner.system == Some(system));
        let is_shared = student.row.is_some()
            && students.iter().filter(|other| other.row == student.row).count() > 1;
        let Some(key) =
            row.and_then(|(roster, row)| roster.key(row)).or(own_key).filter(|_| !is_shared)
        else {
            left_out.push(student);
            continue;
        };
        let (name, mut total) = (&*student.submission.name, student.total(assignment));
        let cells = match system {
            System::Canvas => {
                vec![name, key, cell("sis user id"), cell("sis login id"), cell("section")]
            }
            System::Blackboard => vec![cell("last name"), cell("first name"), key],
            System::Moodle => {
                // Moodle skips a grade above its maximum, which is 100 unless that was changed.
                let most = number(cell("maximum grade")).unwrap_or(assignment.points());
                total = ((total / assignment.points()).min(1.0) * most * 100.0).round() / 100.0;
                let modified = Some(cell("last modified (grade)"))
                    .filter(|cell| !cell.is_empty())
                    .unwrap_or("-");
                sheet.rows.push(vec![
                    format!("Participant {key}"),
                    inert(name),
                    total.to_string(),
                    modified.into(),
                ]);
                continue;
            }
        };
        sheet.rows.push(cells.into_iter().map(inert).chain([total.to_string()]).collect());
    }
    Some((name, sheet, left_out))
}
