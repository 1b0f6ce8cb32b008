//! Changing a scene by key: `--set`, `set` events, variants and the window's controls.
//!
//! A key is `table.name`, or `list.which.name` where `which` is a number from 0, a name, or `all`.
//! One component of a vector is `….x`, `.y` or `.z`.

use super::check::{flatten, suggest};
use super::item::{Item, Origin};
use super::keys::{Key, Kind, SECTIONS};
use super::{Scene, Value};
use crate::{Error, Result};
use std::sync::Arc;

/// A value that differs from the scene's text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Edit {
    pub section: usize,
    pub index: Option<usize>,
    pub key: &'static str,
}

/// What a key leads to.
struct Target {
    section: usize,
    /// One item, or all.
    index: Option<usize>,
    key: &'static Key,
    component: Option<usize>,
}

impl Scene {
    /// Sets `key`, as in `scene.set("spring.0.stiffness", 200.0)`.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<()> {
        let value = value.into();
        let shown: String = value.to_string().chars().take(60).collect();
        self.set_from(key, &value, &Origin::Outside(format!("{key} = {shown}").into()))
    }

    /// Sets `key` and keeps events from changing it, as a comparison needs.
    pub fn hold(&mut self, key: &str, value: impl Into<Value>) -> Result<()> {
        self.set(key, value)?;
        self.held.push(key.into());
        Ok(())
    }

    pub(crate) fn is_held(&self, key: &str) -> bool {
        self.held.iter().any(|held| held == key)
    }

    /// Sets `key` from the text of a command-line `flag`, which messages then name.
    pub(crate) fn set_by_flag(&mut self, flag: &str, key: &str, text: &str) -> Result<()> {
        let origin = Origin::Outside(flag.into());
        let wants_text = self.resolve(key).is_ok_and(|target| target.key.kind == Kind::Text);
        let value = match Value::parse(text) {
            value if wants_text && value.text().is_none() => text.into(),
            value => value,
        };
        self.set_from(key, &value, &origin)
    }

    pub(super) fn set_from(&mut self, key: &str, value: &Value, origin: &Origin) -> Result<()> {
        let mut changed = self.clone();
        for (key, value) in flatten(key, value) {
            changed.set_one(&key, value, origin).map_err(|error| origin.blame(error))?;
        }
        *self = changed;
        Ok(())
    }

    fn set_one(&mut self, path: &str, value: Value, origin: &Origin) -> Result<()> {
        let Target { section, index, key, component } = self.resolve(path)?;
        let items = Arc::make_mut(&mut self.sections[section]);
        if items.is_empty() && !SECTIONS[section].list {
            items.push(Item::new(&SECTIONS[section], origin.clone()));
        }
        for k in index.map_or(0..items.len(), |k| k..k + 1) {
            let mut value = value.clone();
            if let Some(axis) = component {
                let mut parts = items[k].list(key.name).to_vec();
                parts.resize(if key.kind == Kind::Pair { 2 } else { 3 }, 0.0.into());
                parts[axis] = value;
                value = Value::List(parts);
            }
            items[k].put(key.name, &value, origin)?;
        }
        let edit = Edit { section, index, key: key.name };
        if !self.edits.contains(&edit) {
            self.edits.push(edit);
        }
        if matches!(key.name, "file" | "mesh") { self.load_files() } else { Ok(()) }
    }

    /// The value at `key`, given or by default. For `all`, the first item's.
    pub fn get(&self, key: &str) -> Option<Value> {
        let target = self.resolve(key).ok()?;
        let absent = self.table(SECTIONS[target.section].name);
        let item = self.sections[target.section].get(target.index.unwrap_or(0)).unwrap_or(&absent);
        let value = item.get(target.key.name)?;
        target.component.map_or(Some(value), |axis| value.list().get(axis)).cloned()
    }

    /// The description of the key that `path` leads to.
    pub fn key(&self, path: &str) -> Result<&'static Key> {
        Ok(self.resolve(path)?.key)
    }

    fn resolve(&self, path: &str) -> Result<Target> {
        let (head, rest) = path.split_once('.').unwrap_or(("", path));
        let Some(section) = SECTIONS.iter().position(|section| section.name == head) else {
            let known: Vec<&str> = SECTIONS.iter().skip(1).map(|section| section.name).collect();
            return Err(Error::new(
                format!("a scene has no table \"{head}\""),
                suggest(head, &known),
            ));
        };
        let (mut index, mut name) = (Some(0), rest);
        if SECTIONS[section].list {
            let example = format!("write {head}.0.{rest} for the first, or {head}.all.{rest}");
            let split = rest
                .split_once('.')
                .ok_or_else(|| Error::new(format!("{path} does not say which {head}"), example));
            let (which, items) = (split.clone()?.0, &self.sections[section]);
            name = split?.1;
            let named = items
                .iter()
                .position(|item| item.given("name").and_then(Value::text) == Some(which));
            index = named.or(which.parse().ok().filter(|&k| k < items.len()));
            if items.is_empty() || (index.is_none() && !matches!(which, "all" | "*")) {
                let fix = match items.len() {
                    0 => format!("add a [[{head}]] to the scene"),
                    count => format!("give its name, a number from 0 to {}, or all", count - 1),
                };
                return Err(Error::new(format!("the scene has no {head} \"{which}\""), fix));
            }
        }
        let key_of = |name| Item::key(&SECTIONS[section], name);
        let component = name.rsplit_once('.').and_then(|(vector, axis)| {
            let axis = ["x", "y", "z", "0", "1", "2"].iter().position(|&one| one == axis)? % 3;
            let key = key_of(vector).ok()?;
            let fits = matches!(key.kind, Kind::Vector | Kind::Direction)
                || (key.kind == Kind::Pair && axis < 2);
            fits.then_some((key, Some(axis)))
        });
        let (key, component) = component.map_or_else(|| key_of(name).map(|key| (key, None)), Ok)?;
        Ok(Target { section, index, key, component })
    }
}

impl Scene {
    /// Each change made by `set` since the text was read, as `key=value` for `--set`.
    pub fn changes(&self) -> Vec<String> {
        let describe = |edit: &Edit| {
            let section = &SECTIONS[edit.section];
            let which = edit.index.map_or("all".into(), |k| k.to_string());
            let key = match (section.name, section.list) {
                ("", _) => edit.key.into(),
                (name, true) => format!("{name}.{which}.{}", edit.key),
                (name, false) => format!("{name}.{}", edit.key),
            };
            Some(format!(
                "{key}={}",
                self.sections[edit.section][edit.index.unwrap_or(0)].given(edit.key)?
            ))
        };
        self.edits.iter().filter_map(describe).collect()
    }
}
