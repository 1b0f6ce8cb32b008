//! The rows, cells and numbers of a table.

use crate::input::limits::TABLE_COLUMNS;
use crate::input::text::is_dash;

/// The separators that are tried, best first. A space stands for any run of spaces. The comma
/// comes last, because beside any other separator it is a decimal comma.
pub const SEPARATORS: [char; 5] = ['\t', ';', '|', ' ', ','];

/// A row that is not blank.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// Without the mark of a comment.
    pub text: &'a str,
    pub line: usize,
    pub comment: bool,
}

/// The rows of `text`. A quoted cell may hold a few line breaks, as in a wrapped heading.
pub fn rows(text: &str) -> impl Iterator<Item = Row<'_>> + Clone {
    let (mut rest, mut next_line) = (text, 1);
    let all = std::iter::from_fn(move || {
        let first = rest.split_inclusive('\n').next()?;
        let start = first.trim_start().trim_start_matches('"');
        let marked = ["#", "%", "//", "```"].iter().any(|mark| start.starts_with(mark));
        let comment = marked && !starts_with_failed_cell(start);
        let (mut length, mut lines) = (first.len(), 1);
        if !comment && first.contains('"') && ends_in_quotes(first) {
            let ends = rest.match_indices('\n').map(|(at, _)| at + 1).chain([rest.len()]);
            let whole = ends.zip(1..=8).find(|&(end, _)| !ends_in_quotes(&rest[..end]));
            (length, lines) = whole.unwrap_or((length, lines));
        }
        let text =
            if comment { start.trim_start_matches(['#', '%', '/']) } else { &rest[..length] };
        let row = Row { text, line: next_line, comment };
        (rest, next_line) = (&rest[length..], next_line + lines);
        Some(row)
    });
    let blank = |c: char| c.is_whitespace() || SEPARATORS.contains(&c) || c == '"';
    all.filter(move |row| !row.text.chars().all(blank))
}

/// A spreadsheet's `#N/A` or `#DIV/0!`, in any language, is a missing value and not a comment.
fn starts_with_failed_cell(row: &str) -> bool {
    let cell = row.split(SEPARATORS).next().unwrap_or("").trim_end().trim_end_matches('"');
    let shouted = cell.starts_with('#') && !cell.contains(char::is_lowercase);
    shouted && (cell.ends_with(['!', '?']) || ["#N/A", "#N/D", "#N/B", "#NV"].contains(&cell))
}

/// A quote opens a cell only at the cell's start, so the inch mark in `12" track` does not.
fn ends_in_quotes(text: &str) -> bool {
    let (mut quoted, mut previous) = (false, ',');
    for c in text.chars() {
        if c == '"' && (quoted || previous == '"' || SEPARATORS.contains(&previous)) {
            quoted = !quoted;
        }
        previous = c;
    }
    quoted
}

/// The cells of a row, unquoted, without the empty ones at its end. Stops one past the limit.
pub fn split(row: &str, separator: char) -> Vec<&str> {
    let mut quoted = false;
    let cells = row.split(|c: char| {
        quoted ^= c == '"';
        !quoted && (c == separator || (separator == ' ' && c.is_ascii_whitespace()))
    });
    let cells = cells.filter(|cell| separator != ' ' || !cell.is_empty()).take(TABLE_COLUMNS + 1);
    let mut cells: Vec<_> =
        cells.map(|cell| cell.trim().trim_matches(['"', '\'']).trim()).collect();
    while cells.last() == Some(&"") {
        cells.pop();
    }
    cells
}

/// The value of a cell, with a decimal point or a decimal comma.
pub fn number(cell: &str) -> Option<f64> {
    let value = cell.parse().ok().or_else(|| {
        let plain = cell.replace(is_dash, "-").replace(',', ".");
        plain.parse().ok().filter(|_| !cell.ends_with(','))
    });
    value.filter(|value: &f64| value.is_finite())
}

/// Whether a cell is meant as a number, even one that cannot be read such as `1.234,5` or `nan`.
pub fn looks_numeric(cell: &str) -> bool {
    let allowed = |c: char| c.is_ascii_digit() || ".,+-eE".contains(c) || is_dash(c);
    cell.parse::<f64>().is_ok()
        || (cell.ends_with(|c: char| c.is_ascii_digit())
            && !cell.starts_with([',', 'e', 'E'])
            && cell.chars().all(allowed))
}

/// Whether the mark in a cell could separate thousands, as in `1,250` but not `0,250` or `1,25`.
pub fn could_be_thousands(cell: &str) -> bool {
    let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    cell.trim_start_matches(['-', '+']).split_once([',', '.']).is_some_and(|(high, low)| {
        let shaped = (1..=3).contains(&high.len()) && low.len() == 3 && !high.starts_with('0');
        shaped && digits(high) && digits(low)
    })
}
