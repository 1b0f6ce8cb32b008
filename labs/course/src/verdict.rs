//! What a check has found.

use crate::assignment::Exercise;
use crate::status::Status;
use runner::numbers::short;
use runner::{Error, printable};
use serde_json::{Value as Json, json};

#[derive(Clone, Debug)]
pub struct Verdict {
    pub status: Status,
    /// The share of the points that is earned, from 0 to 1.
    pub credit: f64,
    /// The first thing to mend, or a remark on a pass.
    pub message: String,
    pub parts: Vec<Part>,
    /// The start of what the compiler or the student's code printed.
    pub output: String,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    pub passed: bool,
    pub message: String,
}

impl Verdict {
    /// A verdict with no parts, which earns all of the points or none.
    pub fn new(status: Status, message: impl Into<String>) -> Self {
        let credit = f64::from(status == Status::Passed);
        Self { status, credit, message: message.into(), parts: Vec::new(), output: String::new() }
    }

    pub fn unreadable(error: &Error) -> Self {
        Self::new(Status::Unreadable, error.to_string())
    }

    pub fn to_json(&self) -> Json {
        let part = |Part { name, passed, message }: &Part| json!({ "name": name, "passed": passed, "message": message });
        json!({
            "status": self.status.name(),
            "credit": self.credit,
            "message": self.message,
            "parts": self.parts.iter().map(part).collect::<Json>(),
            "output": self.output,
        })
    }

    pub fn from_json(json: &Json) -> Option<Self> {
        let text = |json: &Json| json.as_str().map(String::from);
        let part = |json: &Json| {
            let (name, message) = (text(&json["name"])?, text(&json["message"])?);
            Some(Part { name, passed: json["passed"].as_bool()?, message })
        };
        Some(Self {
            status: Status::named(json["status"].as_str()?)?,
            credit: json["credit"].as_f64()?,
            message: text(&json["message"])?,
            parts: json["parts"].as_array()?.iter().map(part).collect::<Option<_>>()?,
            output: text(&json["output"])?,
        })
    }

    pub fn passed(&self) -> bool {
        self.status == Status::Passed
    }

    /// Whether nothing is left for the student to do.
    pub fn is_done(&self) -> bool {
        matches!(self.status, Status::Passed | Status::ToMark)
    }

    /// The first failure of all gives the status, and the first of each part its message.
    pub fn fail_last_part(&mut self, failure: Verdict) {
        if let Some(part) = self.parts.last_mut().filter(|part| part.passed) {
            (part.passed, part.message) = (false, failure.message.clone());
        }
        if self.passed() {
            (self.status, self.message) = (failure.status, failure.message);
        }
    }

    /// Gives each part that has passed an equal share of the credit.
    pub fn share_equally(&mut self) {
        self.credit =
            self.parts.iter().filter(|part| part.passed).count() as f64 / self.parts.len() as f64;
    }

    /// The points that it earns, to two decimals unless it earns all.
    pub fn points(&self, exercise: &Exercise) -> f64 {
        let share = (100.0 * self.credit * exercise.points).round() / 100.0;
        if self.credit >= 1.0 { exercise.points } else { share.min(exercise.points) }
    }

    /// As text. Only the first line starts at the margin, and all that a student's code can have
    /// written is behind a bar, so none of it can pass for a result.
    pub fn describe(&self, exercise: &Exercise) -> String {
        let (points, most) = (short(self.points(exercise)), short(exercise.points));
        let bonus = if exercise.bonus { "bonus " } else { "" };
        let mut text = format!(
            "{}: {} ({points} of {most} {bonus}points)\n",
            exercise.name,
            self.status.words()
        );
        let mut add = |margin: &str, lines: &str| {
            lines.lines().for_each(|line| text += &format!("{margin}{}\n", printable(line)));
        };
        let mut said = Vec::new();
        for part in &self.parts {
            add(if part.passed { "  [x] " } else { "  [ ] " }, &part.name);
            let gist = part.message.lines().next();
            if !said.contains(&gist) {
                add("      ", &part.message);
                said.push(gist);
            }
        }
        if self.parts.is_empty() {
            add("  ", &self.message);
        }
        if !self.output.trim().is_empty() {
            let by_compiler = self.status == Status::CompileError;
            add("  ", if by_compiler { "The compiler says:" } else { "The code printed:" });
            add("  | ", &self.output);
        }
        text
    }
}

/// The start of `text`, short enough to read.
pub fn excerpt(text: &str) -> String {
    const LINES: usize = 40;
    let cut = |line: &str| line.chars().take(200).collect::<String>();
    let mut lines: Vec<String> = text.trim_end().lines().take(LINES + 1).map(cut).collect();
    if let Some(last) = lines.get_mut(LINES) {
        *last = "…".into();
    }
    lines.join("\n")
}
