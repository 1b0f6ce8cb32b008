//! The tables of an assignment or an answer, with the line that each key stands on.

use runner::input::text::{decode, diagnose, nearest, parse_toml};
use runner::{Error, Result, Value, files};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use toml_edit::{Item, TableLike};

/// The version of the formats of assignments, answers, ids and results.
pub const FORMAT: u32 = 1;

/// A line of a file.
#[derive(Clone, Debug)]
struct Place {
    path: Arc<Path>,
    text: Arc<str>,
    line: usize,
}

#[derive(Clone, Debug)]
struct Field {
    key: String,
    value: Value,
    /// The value again, if it is a list of tables.
    tables: Vec<Entry>,
    place: Place,
}

/// One table. Its keys may come from several files.
#[derive(Clone, Debug)]
pub struct Entry {
    fields: Vec<Field>,
    place: Place,
}

/// The text of a file, however it was saved.
pub fn read_text(path: &Path) -> Result<String> {
    decode(&files::read(path)?).map_err(|error| error.in_file(path.display()))
}

fn value_of(item: &Item) -> Value {
    let of_table = |table: &dyn TableLike| {
        Value::Table(table.iter().map(|(key, item)| (key.into(), value_of(item))).collect())
    };
    if let Some(table) = item.as_table_like() {
        of_table(table)
    } else if let Some(tables) = item.as_array_of_tables() {
        tables.iter().map(|table| of_table(table)).collect()
    } else if let Some(list) = item.as_array() {
        list.iter().map(|value| value_of(&value.clone().into())).collect()
    } else {
        let number = item.as_float().or(item.as_integer().map(|whole| whole as f64));
        let other = item.as_bool().map(Value::from).or(item.as_str().map(Value::from));
        number.map(Value::from).or(other).unwrap_or(Value::List(Vec::new()))
    }
}

/// The finite number that `value` stands for. `1/60`, `.5` and quoted numbers arrive as text.
pub fn number_of(value: &Value) -> Option<f64> {
    let plain = |text: &str| text.trim().parse::<f64>().ok();
    let written = |text: &str| match text.split_once('/') {
        Some((above, below)) => Some(plain(above)? / plain(below)?),
        None => plain(text),
    };
    value.number().or_else(|| written(value.text()?)).filter(|number| number.is_finite())
}

impl Entry {
    /// The top table of a file.
    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(path, &read_text(path)?)
    }

    /// The top table of `text`, which messages call `path`.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let document = parse_toml(text).map_err(|error| error.in_file(path.display()))?;
        let breaks: Vec<usize> = document.raw().match_indices('\n').map(|(at, _)| at).collect();
        let top = Place { path: path.into(), text: text.into(), line: 1 };
        let entry = Self::of_table(document.as_table(), top, &breaks);
        match entry.number("format", 1.0..=1e6)? {
            Some(format) if format > f64::from(FORMAT) => {
                let cause =
                    format!("this file has format {format}, and this release reads up to {FORMAT}");
                Err(entry.error("format", cause, "update Constraint Labs"))
            }
            _ => Ok(entry),
        }
    }

    fn of_table(table: &dyn TableLike, place: Place, breaks: &[usize]) -> Self {
        let at = |span: Option<std::ops::Range<usize>>| {
            let line = span.map(|span| 1 + breaks.partition_point(|&end| end < span.start));
            Place { line: line.unwrap_or(place.line), ..place.clone() }
        };
        let field = |(key, item): (&str, &Item)| {
            let long = item.as_array_of_tables().into_iter().flatten();
            let inline =
                item.as_array().into_iter().flatten().filter_map(|one| one.as_inline_table());
            let tables = long
                .map(|table| Self::of_table(table, at(table.span()), breaks))
                .chain(inline.map(|table| Self::of_table(table, at(table.span()), breaks)));
            let place = at(table.key(key).and_then(toml_edit::Key::span));
            Field {
                key: key.to_lowercase(),
                value: value_of(item),
                tables: tables.collect(),
                place,
            }
        };
        Self { fields: table.iter().map(field).collect(), place: place.clone() }
    }

    /// This table, with the keys of `changes` in place of its own.
    pub fn changed_by(&self, changes: &Entry) -> Self {
        let mut entry = self.clone();
        entry.fields.retain(|field| changes.field(&field.key).is_none());
        entry.fields.extend(changes.fields.iter().cloned());
        entry
    }

    fn field(&self, key: &str) -> Option<&Field> {
        self.fields.iter().rfind(|field| field.key == key)
    }

    /// Its keys and values.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.fields.iter().map(|field| (field.key.as_str(), &field.value))
    }

    /// An error at the line of `key`, or else at the top of the table.
    pub fn error(&self, key: &str, cause: impl Into<String>, fix: impl Into<String>) -> Error {
        let place = self.field(key).map_or(&self.place, |field| &field.place);
        Error::new(cause, fix).in_file(place.path.display()).at_line(&place.text, place.line)
    }

    /// Refuses any key that is not `known`.
    pub fn allow(&self, known: &[&str]) -> Result<()> {
        let Some((key, _)) = self.iter().find(|(key, _)| !known.contains(key)) else {
            return Ok(());
        };
        Err(self.error(key, format!("the key \"{key}\" means nothing here"), suggest(key, known)))
    }

    /// What `key` is set to.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.field(key).map(|field| &field.value)
    }

    /// The value that one of the readers below has `found`, which must be there.
    pub fn need<T>(&self, key: &str, found: Option<T>) -> Result<T> {
        found.ok_or_else(|| {
            self.error("", format!("this table has no {key}"), format!("add {key} = …"))
        })
    }

    fn read<'a, T>(
        &'a self,
        key: &str,
        wanted: &str,
        read: impl Fn(&'a Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let wrong = |value: &Value| {
            let slip = value.text().and_then(|text| diagnose(&format!("x = {text}")));
            match slip.filter(|_| wanted.starts_with("a number")) {
                Some(slip) => self.error(key, slip.cause, slip.fix),
                None => {
                    self.error(key, format!("{key} must be {wanted}"), format!("write {wanted}"))
                }
            }
        };
        self.get(key).map(|value| read(value).ok_or_else(|| wrong(value))).transpose()
    }

    /// Text.
    pub fn text(&self, key: &str) -> Result<Option<&str>> {
        self.read(key, "text in double quotes", Value::text)
    }

    /// Text that must be there.
    pub fn need_text(&self, key: &str) -> Result<&str> {
        self.need(key, self.text(key)?)
    }

    /// A number in `range`.
    pub fn number(&self, key: &str, range: std::ops::RangeInclusive<f64>) -> Result<Option<f64>> {
        let wanted = match (range.start(), range.end()) {
            (_, &f64::MAX) => "a number with no unit, such as 0.25, 2.5e-4 or 1/60".into(),
            (low, high) => format!("a number from {low} to {high}"),
        };
        self.read(key, &wanted, |value| number_of(value).filter(|number| range.contains(number)))
    }

    /// True or false. Left out, it is false.
    pub fn switch(&self, key: &str) -> Result<bool> {
        let read = |value: &Value| [true, false].into_iter().find(|&is| *value == is.into());
        Ok(self.read(key, "true or false", read)?.unwrap_or(false))
    }

    /// One of the `known` words, in any letter case.
    pub fn choice(&self, key: &str, known: &[&'static str]) -> Result<Option<&'static str>> {
        let pick = |word: &str| {
            let plain = word.trim().to_lowercase().replace(['_', ' '], "-");
            let unknown =
                || self.error(key, format!("there is no {key} \"{word}\""), suggest(word, known));
            known.iter().copied().find(|&one| one == plain).ok_or_else(unknown)
        };
        self.text(key)?.map(pick).transpose()
    }

    /// A list, each of whose items `read` accepts. Left out, it is empty.
    pub fn list<T>(&self, key: &str, of: &str, read: fn(&Value) -> Option<T>) -> Result<Vec<T>> {
        let items = |value: &Value| match value {
            Value::List(items) => items.iter().map(read).collect(),
            _ => None,
        };
        Ok(self
            .read(key, &format!("a list of {of} in square brackets"), items)?
            .unwrap_or_default())
    }

    /// A list of tables. Left out, it is empty.
    pub fn tables(&self, key: &str) -> Result<&[Entry]> {
        let is_table = |item: &Value| matches!(item, Value::Table(_));
        let all_tables =
            |value: &Value| matches!(value, Value::List(items) if items.iter().all(is_table));
        let wanted = format!("a list of tables, such as [[{key}]] with its keys below");
        self.read(key, &wanted, |value| all_tables(value).then_some(()))?;
        Ok(self.field(key).map_or(&[], |field| &field.tables))
    }

    /// A table as pairs, with the keys of inner tables joined by dots. Left out, it is empty.
    pub fn pairs(&self, key: &str) -> Result<Vec<(String, Value)>> {
        fn flatten(value: &Value) -> Option<Vec<(String, Value)>> {
            let Value::Table(pairs) = value else { return None };
            let flat = pairs.iter().flat_map(|(key, value)| match flatten(value) {
                Some(inner) => inner.into_iter().map(|(k, v)| (format!("{key}.{k}"), v)).collect(),
                None => vec![(key.clone(), value.clone())],
            });
            Some(flat.collect())
        }
        Ok(self.read(key, "a table such as { name = 1 }", flatten)?.unwrap_or_default())
    }

    /// A path, from the folder of the file that gives it.
    pub fn path(&self, key: &str) -> Result<Option<PathBuf>> {
        let beside = |(name, field): (&str, &Field)| {
            field.place.path.with_file_name(name.replace('\\', "/"))
        };
        Ok(self.text(key)?.zip(self.field(key)).map(beside))
    }

    /// The path at `key`, or else the `usual` one, from the file in which the table begins.
    pub fn path_or(&self, key: &str, usual: &str) -> Result<PathBuf> {
        Ok(self.path(key)?.unwrap_or_else(|| self.place.path.with_file_name(usual)))
    }
}

/// What to write in place of an unknown `word`.
pub fn suggest(word: &str, known: &[&str]) -> String {
    match nearest(word, known) {
        Some(near) => format!("did you mean {near}?"),
        None => format!("use one of: {}", known.join(", ")),
    }
}
