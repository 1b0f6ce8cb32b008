//! The ways in which an exercise can come out.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Passed,
    Wrong,
    Unfinished,
    Missing,
    Unreadable,
    CompileError,
    Panicked,
    TimedOut,
    TooMuchOutput,
    OutOfMemory,
    Crashed,
    ToMark,
    Marked,
}

/// Each status, with its name in JSON and its words for people.
const STATUSES: [(Status, &str, &str); 13] = [
    (Status::Passed, "passed", "passed"),
    (Status::Wrong, "wrong", "not right yet"),
    (Status::Unfinished, "unfinished", "unfinished"),
    (Status::Missing, "missing", "not handed in"),
    (Status::Unreadable, "unreadable", "cannot be read"),
    (Status::CompileError, "compile-error", "does not compile"),
    (Status::Panicked, "panicked", "panicked"),
    (Status::TimedOut, "timed-out", "ran out of time"),
    (Status::TooMuchOutput, "too-much-output", "printed too much"),
    (Status::OutOfMemory, "out-of-memory", "ran out of memory"),
    (Status::Crashed, "crashed", "crashed"),
    (Status::ToMark, "to-mark", "to be marked by hand"),
    (Status::Marked, "marked", "marked by hand"),
];

impl Status {
    fn row(self) -> &'static (Status, &'static str, &'static str) {
        STATUSES.iter().find(|row| row.0 == self).expect("every status is listed")
    }

    pub fn named(name: &str) -> Option<Self> {
        STATUSES.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        self.row().1
    }

    pub fn words(self) -> &'static str {
        self.row().2
    }

    /// Whether the same file is sure to get it again. A busy machine or Ctrl-C can cause the
    /// others, so they are never reused.
    pub fn is_repeatable(self) -> bool {
        !matches!(self, Self::TimedOut | Self::Crashed)
    }
}
