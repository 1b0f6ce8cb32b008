//! The class list: a course system's own export of its gradebook, or any table of names and ids.

use super::sheet::Sheet;
use super::submission::Submission;
use super::systems::System;
use crate::experiment::plain_id;
use runner::{Error, Result};
use std::path::Path;
use unicode_normalization::UnicodeNormalization;

/// The headings of what a student may have been told to give as their id, the likeliest first.
const IDS: [&str; 10] = [
    "sis user id",
    "student id",
    "id number",
    "student number",
    "id",
    "sis login id",
    "username",
    "email address",
    "email",
    "e mail",
];

pub struct Roster {
    pub sheet: Sheet,
    /// The system that it was exported from.
    pub system: Option<System>,
}

/// The words of a name, in lower case, without signs or accents.
fn words(name: &str) -> Vec<String> {
    let plain =
        |word: &str| String::from_iter(word.to_lowercase().nfd().filter(|c| c.is_alphanumeric()));
    name.split(|c: char| c == ',' || c.is_whitespace())
        .map(plain)
        .filter(|word| !word.is_empty())
        .collect()
}

/// Whether two names are one: "Jane Doe", "Doe, Jane" and Canvas's "doejane" are.
fn is_same_name(a: &str, b: &str) -> bool {
    let (a, b) = (words(a), words(b));
    let is_turned = |a: &[String], b: &[String]| {
        (0..a.len()).any(|k| [&a[k..], &a[..k]].concat().concat() == b.concat())
    };
    is_turned(&a, &b) || is_turned(&b, &a)
}

/// Whether `short` is the name `full` with all but two of its words left out.
fn is_short_for(short: &str, full: &str) -> bool {
    let (short, full) = (words(short).concat(), words(full));
    full.iter().any(|a| full.iter().any(|b| a != b && format!("{a}{b}") == short))
}

/// A spreadsheet drops the zeros that a number begins with.
pub fn is_same_id(a: &str, b: &str) -> bool {
    a.trim_start_matches('0') == b.trim_start_matches('0')
}

impl Roster {
    pub fn open(path: &Path) -> Result<Self> {
        let mut sheet = Sheet::open(path, &[&IDS[..], &["identifier"]].concat())?.ok_or_else(|| {
            let fix = "give it the headings name and id, or use your course system's export, in English";
            Error::new("this roster has no column of ids", fix).in_file(path.display())
        })?;
        let has =
            |headings: &[&str]| headings.iter().all(|heading| sheet.column(heading).is_some());
        let system = [
            (System::Canvas, &["id", "sis user id", "section"][..]),
            (System::Moodle, &["identifier", "grade"]),
            (System::Canvas, &["student", "id", "section"]),
            (System::Blackboard, &["username", "last name", "availability"]),
            (System::Blackboard, &["username", "last name", "last access"]),
        ];
        let system = system.into_iter().find(|one| has(one.1)).map(|one| one.0);
        // Canvas has rows for the points possible and the like, and a test student.
        let has_id = |row: &&Vec<String>| {
            IDS.iter().chain(&["identifier"]).any(|id| !sheet.cell(row, id).is_empty())
        };
        let students = sheet
            .rows
            .iter()
            .filter(has_id)
            .filter(|row| sheet.cell(row, "student") != "Student, Test");
        let mut seen = std::collections::HashSet::new();
        sheet.rows = students.filter(|row| seen.insert(*row)).cloned().collect();
        Ok(Self { sheet, system })
    }

    pub fn name(&self, row: &[String]) -> String {
        let first_of = |headings: &[&str]| {
            headings.iter().map(|one| self.sheet.cell(row, one)).find(|cell| !cell.is_empty())
        };
        let parts =
            [["first name", "firstname", "given name"], ["last name", "lastname", "surname"]]
                .map(|one| first_of(&one));
        let joined = Vec::from_iter(parts.into_iter().flatten()).join(" ");
        let whole = first_of(&["student", "name", "full name"])
            .or(Some(&*joined).filter(|name| !name.is_empty()));
        whole.or(first_of(&IDS)).or(first_of(&["identifier"])).unwrap_or_default().into()
    }

    pub fn ids(&self, row: &[String]) -> Vec<String> {
        IDS.iter()
            .map(|id| plain_id(self.sheet.cell(row, id)))
            .filter(|id| !id.is_empty())
            .collect()
    }

    /// What its own system knows a student by.
    pub fn key<'a>(&self, row: &'a [String]) -> Option<&'a str> {
        Some(match self.system? {
            System::Canvas => self.sheet.cell(row, "id"),
            System::Moodle => self.sheet.cell(row, "identifier").rsplit(' ').next()?,
            System::Blackboard => self.sheet.cell(row, "username"),
        })
    }

    /// The row of whoever made `submission`, and notes on the match or on why there is none.
    pub fn find(&self, submission: &Submission) -> (Option<usize>, Vec<String>) {
        let (owner, rows) = (&submission.delivery.owner, &self.sheet.rows);
        let those = |is: &dyn Fn(&[String]) -> bool| {
            Vec::from_iter((0..rows.len()).filter(|&k| is(&rows[k])))
        };
        let has_id = |row: &[String], id: &str| self.ids(row).iter().any(|own| is_same_id(own, id));
        let by_id = those(&|row| has_id(row, &plain_id(&owner.key)));
        let mut by_name = those(&|row| is_same_name(&self.name(row), &owner.name));
        if by_name.is_empty() {
            by_name = those(&|row| is_short_for(&owner.name, &self.name(row)));
        }
        let mut found = match owner.system {
            Some(_) if owner.system == self.system => those(&|row| {
                self.key(row).is_some_and(|own| is_same_id(&plain_id(own), &plain_id(&owner.key)))
            }),
            // These two number their students for themselves, so an id that is the same may be chance.
            Some(System::Canvas) if by_name.is_empty() => by_id,
            Some(System::Canvas | System::Moodle) => by_name,
            _ if by_id.is_empty() => by_name,
            _ => by_id,
        };
        let has_namesakes = found.len() > 1;
        let declared = submission.declared_id.as_ref();
        found.retain(|&k| !has_namesakes || declared.is_some_and(|id| has_id(&rows[k], id)));
        let [k] = found[..] else {
            let why = if has_namesakes {
                "Several on the roster have this name."
            } else {
                "Not on the roster."
            };
            return (None, vec![why.into()]);
        };
        let (name, mut notes) = (self.name(&rows[k]), Vec::new());
        let is_named = owner.name != owner.key && !["anon", "Participant"].contains(&&*owner.name);
        if is_named && !words(&name).iter().any(|word| words(&owner.name).concat().contains(word)) {
            notes.push(format!(
                "Matched by number, though the download calls them {:?}.",
                owner.name
            ));
        }
        // Moodle's download does not say these, but its worksheet does.
        let status = self.sheet.cell(&rows[k], "status");
        notes.extend(
            (status.contains(" late") || status.starts_with("Draft")).then(|| format!("{status}.")),
        );
        (Some(k), notes)
    }
}
