//! The class list: a course system's own export of its gradebook, or any table of names and ids.

use super::sheet::Sheet;
use super::submission::Submission;
use super::systems::System;
use crate::experiment::plain_id;
use runner::{Error, Result};
use std::path::Path;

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

/// The words of a name, in lower case and without signs.
fn words(name: &str) -> Vec<String> {
    let plain = |word: &str| word.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    name.split([' ', ',']).map(plain).filter(|word| !word.is_empty()).collect()
}

/// Whether two names are one: "Jane Doe", "Doe, Jane" and Canvas's "doejane" are.
fn is_same_name(a: &str, b: &str) -> bool {
    let (a, b) = (words(a), words(b));
    let is_turned = |a: &[String], b: &[String]| {
        (0..a.len()).any(|k| [&a[k..], &a[..k]].concat().concat() == b.concat())
    };
    is_turned(&a, &b) || is_turned(&b, &a)
}

impl Roster {
    pub fn open(path: &Path) -> Result<Self> {
        let mut sheet = Sheet::open(path)?;
        let has =
            |headings: &[&str]| headings.iter().all(|heading| sheet.column(heading).is_some());
        let system = [
            (System::Canvas, &["id", "section"][..]),
            (System::Moodle, &["identifier", "grade"]),
            (System::Blackboard, &["username", "last name"]),
        ];
        let system = system.into_iter().find(|one| has(one.1)).map(|one| one.0);
        if system.is_none() && !IDS.iter().any(|id| has(&[id])) {
            let fix =
                "give it the headings name and id, or use your course system's export, in English";
            return Err(Error::new("this roster has no column of ids", fix)
                .in_file(format!("{}:1", path.display())));
        }
        // Canvas has rows for the points possible and the like, and a test student.
        let has_id = |row: &&Vec<String>| {
            IDS.iter().chain(&["identifier"]).any(|id| !sheet.cell(row, id).is_empty())
        };
        let students = sheet
            .rows
            .iter()
            .filter(has_id)
            .filter(|row| sheet.cell(row, "student") != "Student, Test");
        sheet.rows = students.cloned().collect();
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

    /// The row of whoever made `submission`, or else a note on why there is none.
    pub fn find(&self, submission: &Submission) -> std::result::Result<usize, &'static str> {
        let (owner, rows) = (&submission.delivery.owner, &self.sheet.rows);
        let key = plain_id(&owner.key);
        let those = |is: &dyn Fn(&[String]) -> bool| {
            Vec::from_iter((0..rows.len()).filter(|&k| is(&rows[k])))
        };
        let by_id = those(&|row| self.ids(row).contains(&key));
        let by_name = those(&|row| is_same_name(&self.name(row), &owner.name));
        let mut found = match owner.system {
            Some(_) if owner.system == self.system => {
                those(&|row| self.key(row).is_some_and(|own| plain_id(own) == key))
            }
            // These two number their students for themselves, so an id that is the same may be chance.
            Some(System::Canvas) if by_name.len() != 1 && !by_id.is_empty() => by_id,
            Some(System::Canvas | System::Moodle) => by_name,
            _ if by_id.is_empty() => by_name,
            _ => by_id,
        };
        let has_namesakes = found.len() > 1;
        found.retain(|&k| {
            !has_namesakes
                || submission.declared_id.as_ref().is_some_and(|id| self.ids(&rows[k]).contains(id))
        });
        match found[..] {
            [row] => Ok(row),
            _ if has_namesakes => Err("Several on the roster have this name."),
            _ => Err("Not on the roster."),
        }
    }
}
