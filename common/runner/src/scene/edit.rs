//! Writing a scene back out, with the comments and layout that it came with.

use super::key;
use super::keys::SECTIONS;
use super::{Changes, Event, FORMAT, Scene, Value};
use crate::{Error, Result, files};
use std::path::Path;
use std::sync::Arc;
use toml_edit::{ArrayOfTables, DocumentMut, Item as Entry, Table, TableLike};

impl Scene {
    /// The scene as TOML, with every change made so far.
    pub fn text(&self) -> String {
        self.document().to_string()
    }

    fn document(&self) -> DocumentMut {
        // This text was parsed when the scene was read, so it parses now.
        let mut document: DocumentMut = self.source.parsed.parse().unwrap_or_default();
        if !document.contains_key("format") {
            document["format"] = toml_edit::value(i64::from(FORMAT));
        }
        for edit in self.edits.iter() {
            let (section, k) = (&SECTIONS[edit.section], edit.index);
            let name = match section.name {
                key::parameters::SECTION => &self.parameters[k].name,
                _ => edit.key,
            };
            if let (Some(table), Some(value)) =
                (table_mut(&mut document, section.name, k), self.written(edit))
            {
                put(table, name, value);
            }
        }
        document
    }

    /// The scene after `change` to its text, checked again.
    fn rewritten(&self, change: impl FnOnce(&mut DocumentMut)) -> Result<Self> {
        let mut document = self.document();
        change(&mut document);
        let scene = Self::from_text(self.name(), &document.to_string(), self.path.clone())?;
        // Where a list has lost an entry, the places in it mean something else now.
        let is_whole = |section: usize| {
            scene.sections[section].len() >= self.sections[section].len()
                && scene.parameters.len() >= self.parameters.len()
        };
        let edits = self.edits.iter().copied().filter(|edit| is_whole(edit.section)).collect();
        Ok(Self { held: self.held.clone(), edits: Arc::new(edits), ..scene.in_lab_of(self) })
    }

    /// The scene with one more entry in the list `section`.
    pub fn with_item(&self, section: &str, fields: &[(&str, Value)]) -> Result<Self> {
        self.rewritten(|document| list_mut(document, section).push(table_of(fields)))
    }

    /// The scene without the entries that `doomed(section, index)` picks out of its lists.
    pub fn without_items(&self, doomed: impl Fn(&str, usize) -> bool) -> Result<Self> {
        self.rewritten(|document| {
            for section in SECTIONS.iter().filter(|section| section.list) {
                let count = self.items(section.name).len();
                let stays: Vec<bool> = (0..count).map(|k| !doomed(section.name, k)).collect();
                if stays.contains(&false) {
                    let mut stays = stays.into_iter();
                    list_mut(document, section.name).retain(|_| stays.next() == Some(true));
                }
            }
        })
    }

    /// The scene with some keys of the table `section` left out, and others set.
    pub fn with_keys(&self, section: &str, unset: &[&str], set: &[(&str, Value)]) -> Result<Self> {
        self.rewritten(|document| {
            if let Some(table) = table_mut(document, section, 0) {
                unset.iter().for_each(|key| drop(table.remove(key)));
                set.iter().for_each(|(key, value)| put(table, key, value));
            }
        })
    }

    /// The scene with these events added to its own.
    pub fn with_events(&self, events: &[Event]) -> Result<Self> {
        self.rewritten(|document| {
            events.iter().for_each(|event| {
                list_mut(document, key::event::SECTION).push(table_of(&event.fields()))
            });
        })
    }

    /// Saves the scene. The files that it names are still found from the new folder.
    pub fn save(&self, path: &Path) -> Result<()> {
        files::write(path, self.moved_to(path)?.text().as_bytes())
    }

    /// The scene as it would be if it were read from `path`.
    pub fn moved_to(&self, path: &Path) -> Result<Self> {
        let whole = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.into());
        let target = whole(path);
        let renamed = |name: &str| {
            let file = whole(&self.beside(name));
            let beside = target.parent().and_then(|folder| file.strip_prefix(folder).ok());
            let name = beside.unwrap_or(&file).to_str().ok_or_else(|| {
                Error::new("the path of the scene's file is not Unicode", "rename it")
                    .in_file(file.display())
            })?;
            Ok(Value::Text(name.replace('\\', "/")))
        };
        let mut document = self.document();
        let files = [key::wire::FILE, key::cloth::MESH];
        for file in files {
            for (k, item) in self.items(file.section).iter().enumerate() {
                if let Some((name, table)) =
                    item.read(file).zip(table_mut(&mut document, file.section, k))
                {
                    put(table, file.name, &renamed(&name)?);
                }
            }
        }
        let rename_in = |table: &mut dyn TableLike, old: Option<Changes>| {
            let mut new = old.clone().unwrap_or_default();
            for (key, value) in &mut new {
                if let Some(name) = value.text().filter(|_| {
                    self.key(key).is_ok_and(|key| files.iter().any(|file| file.name == key.name))
                }) {
                    *value = renamed(name)?;
                }
            }
            if old.is_some_and(|old| old != new) {
                put(table, key::variant::SET.name, &Value::Table(new));
            }
            Result::Ok(())
        };
        for (k, variant) in self.items(key::variant::SECTION).iter().enumerate() {
            if let Some(table) = list_mut(&mut document, key::variant::SECTION).get_mut(k) {
                rename_in(table, variant.read(key::variant::SET))?;
            }
        }
        if let Some(table) =
            document.get_mut(key::sweep::SECTION).and_then(Entry::as_table_like_mut)
        {
            rename_in(table, self.read(key::sweep::SET))?;
        }
        let name = path.display().to_string();
        let saved = Self::from_text(&name, &document.to_string(), Some(path.into()))?;
        Ok(saved.in_lab_of(self))
    }
}

/// The `[section]`, or entry `k` of the `[[section]]`. It is made if it is missing.
fn table_mut<'a>(
    document: &'a mut DocumentMut,
    section: &str,
    k: usize,
) -> Option<&'a mut dyn TableLike> {
    let is_list = SECTIONS.iter().any(|known| known.name == section && known.list)
        || document.get(section).is_some_and(|entry| !entry.is_table_like());
    if section.is_empty() {
        return Some(document.as_table_mut());
    } else if !is_list {
        return document.entry(section).or_insert_with(toml_edit::table).as_table_like_mut();
    }
    let list = list_mut(document, section);
    list.extend((list.len()..=k).map(|_| Table::new()));
    list.get_mut(k).map(|table| table as _)
}

/// The `[[name]]` list, made if it is missing, and spelt out if it was inline.
fn list_mut<'a>(document: &'a mut DocumentMut, name: &str) -> &'a mut ArrayOfTables {
    let entry = document.entry(name).or_insert(Entry::None);
    let list = std::mem::take(entry).into_array_of_tables();
    *entry =
        Entry::ArrayOfTables(list.unwrap_or_else(|one| one.into_table().into_iter().collect()));
    match entry {
        Entry::ArrayOfTables(list) => list,
        _ => unreachable!("it was made a list on the line above"),
    }
}

fn table_of(fields: &[(&str, Value)]) -> Table {
    let mut table = Table::new();
    fields.iter().for_each(|(key, value)| put(&mut table, key, value));
    table
}

/// Sets a key, which may lead into an inline table, and keeps the comment beside it.
fn put(table: &mut dyn TableLike, key: &str, value: &Value) {
    if let Some((outer, inner)) = key.split_once('.') {
        let entry = table.entry(outer).or_insert(Entry::None);
        if !entry.is_table_like() {
            let on = entry.as_bool().map(|on| ("on", on));
            *entry = toml_edit::value(on.into_iter().collect::<toml_edit::InlineTable>());
        }
        if let Some(table) = entry.as_table_like_mut() {
            put(table, inner, value);
            table.fmt();
        }
        return;
    }
    let (mut new, entry) = (value.to_toml(), table.entry(key).or_insert(Entry::None));
    if let Some(old) = entry.as_value() {
        *new.decor_mut() = old.decor().clone();
    }
    *entry = Entry::Value(new);
}
