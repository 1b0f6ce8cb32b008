//! What a student has earned.

use super::submission::Submission;
use crate::assignment::Assignment;
use crate::verdict::Verdict;
use serde_json::{Value as Json, json};

/// The result of one exercise of one student.
pub struct Marked {
    pub verdict: Verdict,
    /// The total energy against time, with their code driving the scene.
    pub energy: Vec<[f64; 2]>,
    /// Whether that run got to the end.
    pub complete: bool,
}

impl Marked {
    pub fn to_json(&self) -> Json {
        json!({ "verdict": self.verdict.to_json(), "energy": self.energy, "complete": self.complete })
    }

    pub fn from_json(json: &Json) -> Option<Self> {
        Some(Self {
            verdict: Verdict::from_json(&json["verdict"])?,
            energy: serde_json::from_value(json["energy"].clone()).ok()?,
            complete: json["complete"].as_bool()?,
        })
    }
}

pub struct Student {
    pub submission: Submission,
    /// Their row of the roster.
    pub row: Option<usize>,
    /// In the order of the assignment.
    pub marks: Vec<Marked>,
    pub notes: Vec<String>,
}

impl Student {
    pub fn total(&self, assignment: &Assignment) -> f64 {
        crate::support::total(self.points(assignment))
    }

    pub fn points<'a>(&'a self, assignment: &'a Assignment) -> impl Iterator<Item = f64> {
        self.marks
            .iter()
            .zip(&assignment.exercises)
            .map(|(marked, exercise)| marked.verdict.points(exercise))
    }
}
