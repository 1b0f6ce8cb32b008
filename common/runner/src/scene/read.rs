//! From the text of a scene file to checked tables.

use super::item::{Item, Origin, Source};
use super::keys::{SECTIONS, Section};
use super::parameters::{Parameter, work_out};
use super::{FORMAT, Value, key};
use crate::input::text::parse_toml;
use crate::{Error, Result};
use std::ops::Range;
use std::sync::Arc;
use toml_edit::TableLike;

/// The items of each section, in the order of `SECTIONS`.
type Sections = Vec<Vec<Item>>;

pub(super) fn read(name: &str, text: &str) -> Result<(Arc<Source>, Vec<Parameter>, Sections)> {
    let document = parse_toml(text).map_err(|error| error.in_file(name))?;
    let source =
        Arc::new(Source { name: name.into(), text: text.into(), parsed: document.raw().into() });
    let at = |span: Option<Range<usize>>| {
        Origin::File(source.clone(), span.map_or(0, |span| span.start))
    };
    let key_span = |key: &str| document.key(key).and_then(toml_edit::Key::span);

    // A newer format may have keys that we don't know, so its version is the first thing to check.
    let version = document.get("format").map(Value::of_item).and_then(|value| value.number());
    if let Some(version) = version.filter(|&version| version > f64::from(FORMAT)) {
        let cause =
            format!("this scene has format {version}, and this release reads up to {FORMAT}");
        return Err(at(key_span("format")).blame(Error::new(cause, "update Constraint Labs")));
    }

    // Any other value may use the parameters, wherever in the file they stand.
    let mut parameters = Vec::new();
    if let Some(table) =
        document.get(key::parameters::SECTION).and_then(toml_edit::Item::as_table_like)
    {
        for (name, entry) in table.iter() {
            let span = table.key(name).and_then(toml_edit::Key::span);
            parameters.push(Parameter::new(name, Value::of_item(entry), at(span))?);
        }
    }
    work_out(&mut parameters)?;

    let mut sections: Sections = vec![Vec::new(); SECTIONS.len()];
    let mut top = Item::new(&SECTIONS[0], at(None));
    for (key, entry) in document.iter() {
        let here = at(key_span(key));
        let Some(index) =
            SECTIONS.iter().position(|section| section.name == key && !key.is_empty())
        else {
            top.put(key, &Value::of_item(entry), &here, &[])?;
            continue;
        };
        let section = &SECTIONS[index];
        let Some(tables) = tables_of(section, entry) else {
            let how = if section.list {
                "may repeat, and takes double"
            } else {
                "comes once, and takes single"
            };
            let fix =
                format!("write {} on a line of its own, with its keys below", section.heading());
            return Err(
                here.blame(Error::new(format!("{key} is a table that {how} brackets"), fix))
            );
        };
        for (table, span) in tables {
            let mut item = Item::new(section, at(span.or_else(|| key_span(key))));
            if key != key::parameters::SECTION {
                fill(&mut item, "", table, &at, &parameters)?;
            }
            sections[index].push(item);
        }
    }
    sections[0].push(top);
    Ok((source.clone(), parameters, sections))
}

type Located<'a> = (&'a dyn TableLike, Option<Range<usize>>);

/// The tables of a section, unless it has the wrong shape.
fn tables_of<'a>(section: &Section, entry: &'a toml_edit::Item) -> Option<Vec<Located<'a>>> {
    let repeats = section.name == key::wire::SECTION && !entry.is_table_like();
    if !(section.list || repeats) {
        return Some(vec![(entry.as_table_like()?, entry.span())]);
    }
    if let Some(all) = entry.as_array_of_tables() {
        return Some(all.iter().map(|table| (table as _, table.span())).collect());
    }
    entry
        .as_array()?
        .iter()
        .map(|value| Some((value.as_inline_table()? as _, value.span())))
        .collect()
}

fn fill(
    item: &mut Item,
    prefix: &str,
    table: &dyn TableLike,
    at: &impl Fn(Option<Range<usize>>) -> Origin,
    parameters: &[Parameter],
) -> Result<()> {
    for (key, entry) in table.iter() {
        let name = format!("{prefix}{key}");
        let whole = item.section.keys.iter().any(|key| key.name == name);
        match entry.as_table_like().filter(|inner| !whole && !inner.is_empty()) {
            Some(inner) => fill(item, &format!("{name}."), inner, at, parameters)?,
            None => {
                let span = table.key(key).and_then(toml_edit::Key::span);
                item.put(
                    &name,
                    &Value::of_item(entry),
                    &at(span.or_else(|| entry.span())),
                    parameters,
                )?;
            }
        }
    }
    Ok(())
}
