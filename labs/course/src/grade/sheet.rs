//! Tables that pass through a spreadsheet: rosters, marks and gradebooks.

use crate::entry::read_text;
use runner::{Error, Result};
use std::path::Path;

pub struct Sheet {
    pub heading: Vec<String>,
    /// Each has a cell for every heading.
    pub rows: Vec<Vec<String>>,
    separator: u8,
}

impl Sheet {
    pub fn new(heading: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            heading: heading.into_iter().map(Into::into).collect(),
            rows: Vec::new(),
            separator: b',',
        }
    }

    /// Its cells may be parted by commas, semicolons or tabs.
    pub fn open(path: &Path) -> Result<Self> {
        let text = read_text(path)?;
        let count = |separator: &u8| {
            text.lines().next().unwrap_or("").bytes().filter(|byte| byte == separator).count()
        };
        let separator = [b'\t', b';', b','].into_iter().max_by_key(count).unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(separator).flexible(true).has_headers(false).trim(csv::Trim::All);
        let rows = reader
            .from_reader(text.as_bytes())
            .into_deserialize()
            .collect::<csv::Result<Vec<Vec<String>>>>();
        let mut rows = rows.ok().filter(|rows| !rows.is_empty()).ok_or_else(|| {
            Error::new("this is not a table with a line of headings", "save it as CSV")
                .in_file(path.display())
        })?;
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        Ok(Self { heading: rows.remove(0), rows, separator })
    }

    /// The column with this heading, in any letter case.
    pub fn column(&self, heading: &str) -> Option<usize> {
        self.heading
            .iter()
            .position(|one| one.replace(['_', '-'], " ").eq_ignore_ascii_case(heading))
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
        for row in std::iter::once(&self.heading).chain(&self.rows) {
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
