//! The one error type: where the input is wrong, why, and how to put it right.

use std::fmt;

/// The result of anything that reads a user's input.
pub type Result<T> = std::result::Result<T, Error>;

/// A message about a user's input. Warnings have the same shape.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub fix: String,
    /// The file, or the flag, that holds the fault.
    pub file: Option<String>,
    /// The line's number, from 1, and its text.
    pub line: Option<(usize, String)>,
}

impl Error {
    /// An error with no place yet.
    pub fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { cause: cause.into(), fix: fix.into(), file: None, line: None }
    }

    /// Names the file, unless a deeper call has named one.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Points at line `number` (from 1) of `text`.
    #[must_use]
    pub fn at_line(mut self, text: &str, number: usize) -> Self {
        const SHOWN: usize = 120;
        let whole = text.lines().nth(number.saturating_sub(1)).unwrap_or("").trim_end();
        let mut shown: String = whole.chars().take(SHOWN).collect();
        if shown.len() < whole.len() {
            shown.push('…');
        }
        self.line = Some((number, shown));
        self
    }

    /// Points at the line of `text` that holds byte `offset`.
    #[must_use]
    pub fn at_offset(self, text: &str, offset: usize) -> Self {
        let before = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        self.at_line(text, before + 1)
    }
}

/// A user's text with its control characters replaced, so that it cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let shown = |c: char| match c {
        '\t' => ' ',
        c if c.is_control() => '\u{fffd}',
        c => c,
    };
    text.chars().map(shown).collect()
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, &self.line) {
            (Some(file), Some((number, _))) => write!(out, "{}:{number}: ", printable(file))?,
            (Some(file), None) => write!(out, "{}: ", printable(file))?,
            (None, Some((number, _))) => write!(out, "line {number}: ")?,
            (None, None) => {}
        }
        write!(out, "{}", printable(&self.cause))?;
        if let Some((number, text)) = &self.line {
            write!(out, "\n  {number} | {}", printable(text))?;
        }
        write!(out, "\n  fix: {}", printable(&self.fix))
    }
}

impl std::error::Error for Error {}
