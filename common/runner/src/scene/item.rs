//! One table of a checked scene, which remembers where each of its values came from.

use super::check::{check, suggest};
use super::field::{Field, Typed};
use super::keys::{Key, Kind, SECTIONS, Section};
use super::{Parameter, Value};
use crate::{Error, Result};
use physics::Vec3;
use std::sync::{Arc, LazyLock};

/// Where a value was written.
#[derive(Clone, Debug)]
pub(super) enum Origin {
    /// At this byte of the scene's text.
    File(Arc<Source>, usize),
    /// In a flag or control, described like this.
    Outside(Arc<str>),
}

#[derive(Debug)]
pub(super) struct Source {
    pub name: String,
    /// As the user wrote it.
    pub text: String,
    /// As the TOML parser saw it: the same lines, with fractions put in quotes.
    pub parsed: String,
}

impl Origin {
    /// A change made by a program or a control, which messages then quote.
    pub fn of_change(key: &str, value: &Value) -> Self {
        let shown: String = value.to_string().chars().take(60).collect();
        Self::Outside(format!("{key} = {shown}").into())
    }

    pub fn blame(&self, error: Error) -> Error {
        match self {
            _ if error.file.is_some() => error,
            Self::File(source, offset) => {
                let line = 1 + source.parsed.bytes().take(*offset).filter(|&b| b == b'\n').count();
                error.at_line(&source.text, line).in_file(&source.name)
            }
            Self::Outside(what) => error.in_file(what),
        }
    }
}

/// One key of one item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub section: usize,
    pub key: &'static str,
    pub index: usize,
}

/// A `[table]`, or one entry of a `[[list]]`.
#[derive(Clone, Debug)]
pub struct Item {
    pub(super) section: &'static Section,
    pub(super) origin: Origin,
    entries: Vec<Entry>,
}

/// A key that the scene gives.
#[derive(Clone, Debug)]
struct Entry {
    key: &'static Key,
    value: Value,
    /// The value as it was written, if that uses parameters.
    written: Option<Value>,
    origin: Origin,
}

impl Item {
    pub(super) fn new(section: &'static Section, origin: Origin) -> Self {
        Self { section, origin, entries: Vec::new() }
    }

    /// The section that it belongs to.
    pub fn section(&self) -> &'static Section {
        self.section
    }

    /// The key called `name`, or a message that gives the nearest.
    pub(super) fn key(section: &'static Section, name: &str) -> Result<&'static Key> {
        // `self_collision = true` is short for `self_collision.on = true`.
        let is_it = |key: &&Key| key.name == name || key.name.strip_suffix(".on") == Some(name);
        section.keys.iter().find(is_it).ok_or_else(|| {
            let mut known: Vec<&str> = section.keys.iter().map(|key| key.name).collect();
            let inner: Vec<_> =
                known.iter().filter_map(|k| k.strip_prefix(name)?.strip_prefix('.')).collect();
            if !inner.is_empty() {
                let fix = format!("write {name} = {{ {} = … }}", inner.join(" = …, "));
                return Error::new(format!("{name} must be a table"), fix);
            }
            let home = SECTIONS.iter().find(|other| other.keys.iter().any(|key| key.name == name));
            if section.name.is_empty() {
                known.extend(SECTIONS.iter().skip(1).map(|section| section.name));
            }
            let fix = match home.filter(|_| crate::input::text::nearest(name, &known).is_none()) {
                Some(home) if home.name.is_empty() => "move it to the top of the file".into(),
                Some(home) => {
                    format!("it belongs under {}; here, {}", home.heading(), suggest(name, &known))
                }
                None => suggest(name, &known),
            };
            Error::new(format!("unknown key \"{name}\" in {}", section.heading()), fix)
        })
    }

    /// Checks `value` and stores it.
    pub(super) fn put(
        &mut self,
        name: &str,
        value: &Value,
        origin: &Origin,
        parameters: &[Parameter],
    ) -> Result<()> {
        let key = Self::key(self.section, name).map_err(|error| origin.blame(error))?;
        let is_words = matches!(
            key.kind,
            Kind::Text | Kind::Choice(_) | Kind::Choices(_) | Kind::Names(_) | Kind::SomeNames
        );
        let written =
            (!is_words && parameters.iter().any(|one| one.is_in(value))).then(|| value.clone());
        let value = check(key, value, parameters).map_err(|error| origin.blame(error))?;
        self.entries.retain(|entry| entry.key.name != key.name);
        self.entries.push(Entry { key, value, written, origin: origin.clone() });
        Ok(())
    }

    fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key.name == name)
    }

    /// The value that the scene gives for `name`, with any parameters still in it by name.
    pub(super) fn written(&self, name: &str) -> Option<&Value> {
        self.entry(name).map(|entry| entry.written.as_ref().unwrap_or(&entry.value))
    }

    /// The keys whose values use parameters, and those values as they were written.
    pub(super) fn with_parameters(&self) -> impl Iterator<Item = (&'static Key, &Value)> {
        self.entries.iter().filter_map(|entry| Some((entry.key, entry.written.as_ref()?)))
    }

    pub(super) fn uses_parameters(&self) -> bool {
        self.with_parameters().next().is_some()
    }

    /// Works those out again. In `mid_run`, the ones that describe the start stay as they are.
    pub(super) fn work_out(&mut self, parameters: &[Parameter], mid_run: bool) -> Result<()> {
        for Entry { key, value, written, origin } in &mut self.entries {
            if let Some(written) = written.as_ref().filter(|_| key.live || !mid_run) {
                *value = check(key, written, parameters).map_err(|error| origin.blame(error))?;
            }
        }
        Ok(())
    }

    /// The value that the scene gives for `name`.
    pub fn given(&self, name: &str) -> Option<&Value> {
        self.entry(name).map(|entry| &entry.value)
    }

    /// The value that the scene gives for `name`, or else its fixed default.
    pub fn get(&self, name: &str) -> Option<&Value> {
        static DEFAULTS: LazyLock<Vec<Vec<Option<Value>>>> = LazyLock::new(|| {
            let default = |key: &Key| (!key.default.is_empty()).then(|| Value::parse(key.default));
            SECTIONS.iter().map(|section| section.keys.iter().map(default).collect()).collect()
        });
        self.given(name).or_else(|| {
            let section = SECTIONS.iter().position(|section| section.name == self.section.name)?;
            DEFAULTS[section][self.section.keys.iter().position(|key| key.name == name)?].as_ref()
        })
    }

    /// The number at `name`.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.number()
    }

    /// The vector at `name`.
    pub fn vector(&self, name: &str) -> Option<Vec3> {
        self.get(name)?.vector()
    }

    /// The text at `name`.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.text()
    }

    /// Whether the switch `name` is on.
    pub fn is(&self, name: &str) -> bool {
        self.get(name) == Some(&Value::Switch(true))
    }

    /// The items of the list at `name`.
    pub fn list(&self, name: &str) -> &[Value] {
        self.get(name).map_or(&[], Value::list)
    }

    /// The points at `name`.
    pub fn points(&self, name: &str) -> Vec<Vec3> {
        self.list(name).iter().filter_map(Value::vector).collect()
    }

    /// The value of `field`. Sections that share a key, as the obstacles do, share its constant.
    #[doc(hidden)]
    pub fn read<T: Typed>(&self, field: Field<T>) -> T {
        T::from_value(self.get(field.name))
            .expect("the section has this key, and it has been checked")
    }

    /// Whether the scene gives `field`, rather than leaving it out.
    #[doc(hidden)]
    pub fn has<T>(&self, field: Field<T>) -> bool {
        self.given(field.name).is_some()
    }

    /// The value of `field`, or a message that it is missing.
    pub(crate) fn need<T: Typed>(&self, field: Field<Option<T>>) -> Result<T> {
        let (name, heading) = (field.name, || self.section.heading());
        self.read(field).ok_or_else(|| {
            self.error(
                name,
                format!("this {} has no {name}", heading()),
                format!("add a line {name} = …"),
            )
        })
    }

    /// A message that points at `name` or, if that is left out, at the table.
    pub(crate) fn error(
        &self,
        name: &str,
        cause: impl Into<String>,
        fix: impl Into<String>,
    ) -> Error {
        self.blame(name, Error::new(cause, fix))
    }

    pub(crate) fn blame(&self, name: &str, error: Error) -> Error {
        self.origin_of(name).blame(error)
    }

    pub(super) fn origin_of(&self, name: &str) -> &Origin {
        self.entry(name).map_or(&self.origin, |entry| &entry.origin)
    }
}

impl Section {
    pub(super) fn heading(&self) -> String {
        match (self.name, self.list) {
            ("", _) => "the top of the file".into(),
            (name, true) => format!("[[{name}]]"),
            (name, false) => format!("[{name}]"),
        }
    }
}
