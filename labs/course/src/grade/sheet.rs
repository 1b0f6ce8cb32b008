//! Tables that pass through a spreadsheet: rosters, marks and gradebooks.

use crate::entry::read_text;
use runner::Result;
use std::path::Path;

pub struct Sheet {
    pub above: Vec<Vec<String>>,
    pub heading: Vec<String>,
    /// Each has a cell for every heading.
    pub rows: Vec<Vec<String>>,
    separator: u8,
}

fn is_heading(cell: &str, heading: &str) -> bool {
    cell.replace(['_', '-'], " ").eq_ignore_ascii_case(heading)
}

impl Sheet {
    pub fn new(heading: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            heading: heading.into_iter().map(Into::into).collect(),
            above: Vec::new(),
            rows: Vec::new(),
            separator: b',',
        }
    }

    /// Its cells may be parted by commas, semicolons or tabs. Its headings are the first row that has one of
    /// those that are `wanted`, since a title may stand above them.
    pub fn open(path: &Path, wanted: &[&str]) -> Result<Option<Self>> {
        let text = read_text(path)?;
        Ok([b',', b';', b'\t'].into_iter().find_map(|separator| {
            let mut reader = csv::ReaderBuilder::new();
            reader.delimiter(separator).flexible(true).has_headers(false).trim(csv::Trim::All);
            let rows = reader.from_reader(text.as_bytes()).into_deserialize();
            let mut above: Vec<Vec<String>> = rows.collect::<csv::Result<_>>().ok()?;
            let width = above.iter().map(Vec::len).max()?;
            above.iter_mut().for_each(|row| row.resize(width, String::new()));
            let is_wanted = |cell: &String| wanted.iter().any(|heading| is_heading(cell, heading));
            let mut rows = above.split_off(above.iter().position(|row| row.iter().any(is_wanted))?);
            Some(Self { above, heading: rows.remove(0), rows, separator })
        }))
    }

    /// The column with this heading, in any letter case.
    pub fn column(&self, heading: &str) -> Option<usize> {
        self.heading.iter().position(|cell| is_heading(cell, heading))
    }

    /// The cell of `row` under this heading. It is empty if there is no such column.
    pub fn cell<'a>(&self, row: &'a [String], heading: &str) -> &'a str {
        self.column(heading).map_or("", |k| &row[k])
    }

    /// The byte-order mark tells Excel that names are in UTF-8. With every text in quotes, no
    /// semicolon in a name can start a cell of its own.
    pub fn to_text(&self) -> String {
        let mut bytes = Vec::from("\u{feff}");
        let mut writer = csv::WriterBuilder::new();
        let mut writer = writer
            .delimiter(self.separator)
            .quote_style(csv::QuoteStyle::NonNumeric)
            .from_writer(&mut bytes);
        for row in self.above.iter().chain([&self.heading]).chain(&self.rows) {
            writer.write_record(row).expect("the rows are of one length, and go to memory");
        }
        drop(writer);
        String::from_utf8_lossy(&bytes).into()
    }
}

/// A number as a spreadsheet saves it, which may be with a decimal comma.
pub fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}
