//! `[parameters]`: numbers with names, which any formula of the scene may use.

use super::check::{check, suggest};
use super::item::Origin;
use super::keys::{Key, Kind};
use super::{Scene, Value, key};
use crate::input::formula::{self, names_in};
use crate::laws::reader::PARTS;
use crate::{Error, Result};
use std::sync::Arc;

const MOST_PARAMETERS: usize = 200;

/// What every parameter is, as a key.
pub(super) const KEY: Key =
    Key { name: "a parameter", kind: Kind::Number, unit: "", default: "", live: true };

/// A number with a name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Its value.
    pub value: f64,
    /// A number, or a formula in the others.
    pub(super) written: Value,
    pub(super) origin: Origin,
}

impl Parameter {
    /// `work_out` gives it its value.
    pub(super) fn new(name: &str, written: Value, origin: Origin) -> Result<Self> {
        let taken = match name {
            "t" => Some("the time"),
            "u" => Some("the place along a wire"),
            "m" => Some("a particle's mass"),
            _ if PARTS.contains(&name) => Some("a particle's position or velocity"),
            _ => formula::meaning_of(name),
        };
        let (cause, fix) = match taken {
            Some(what) => (
                format!("a parameter called \"{name}\" would hide the {name} that is {what}"),
                format!("give it another name, such as {name}_0"),
            ),
            None if names_in(name).ne([name]) || name.contains('.') => (
                format!("a formula cannot use the name \"{name}\""),
                "use only letters, digits and _, and begin with a letter".into(),
            ),
            None => return Ok(Self { name: name.into(), value: f64::NAN, written, origin }),
        };
        Err(origin.blame(Error::new(cause, fix)))
    }

    pub(super) fn is_in(&self, value: &Value) -> bool {
        match value {
            Value::Text(text) => names_in(text).any(|name| name == self.name),
            _ => value.list().iter().any(|part| self.is_in(part)),
        }
    }
}

/// Finds the value of each, after those of the others that it uses.
pub(super) fn work_out(all: &mut [Parameter]) -> Result<()> {
    if let Some(extra) = all.get(MOST_PARAMETERS) {
        let cause = format!("a scene can have at most {MOST_PARAMETERS} parameters");
        return Err(extra.origin.blame(Error::new(cause, "write some of them as numbers")));
    }
    let uses =
        |one: &Parameter| Vec::from_iter((0..all.len()).filter(|&k| all[k].is_in(&one.written)));
    let uses: Vec<Vec<usize>> = all.iter().map(uses).collect();
    let mut is_done = vec![false; all.len()];
    while let Some(mut k) = is_done.iter().position(|done| !done) {
        // Follow what it is waiting for, to one that waits for nothing.
        let mut chain = vec![k];
        while let Some(&next) = uses[k].iter().find(|&&other| !is_done[other]) {
            if let Some(start) = chain.iter().position(|&seen| seen == next) {
                let circle = chain[start..].iter().chain([&next]).map(|&k| all[k].name.as_str());
                let circle = circle.collect::<Vec<_>>().join(" → ");
                let cause = format!("the parameter {} refers to itself: {circle}", all[next].name);
                return Err(all[k].origin.blame(Error::new(cause, "give one of them as a number")));
            }
            chain.push(next);
            k = next;
        }
        let named = |mut error: Error| {
            for text in [&mut error.cause, &mut error.fix] {
                *text = text.replace(KEY.name, &all[k].name);
            }
            all[k].origin.blame(error)
        };
        let value = check(&KEY, &all[k].written, all).map_err(named)?;
        (all[k].value, is_done[k]) = (value.number().unwrap_or(f64::NAN), true);
    }
    Ok(())
}

impl Scene {
    /// Its `[parameters]`, in the order of the file.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// Which parameter is called `name`.
    pub(super) fn parameter(&self, name: &str) -> Result<usize> {
        let known: Vec<&str> = self.parameters.iter().map(|one| one.name.as_str()).collect();
        known.iter().position(|&one| one == name).ok_or_else(|| {
            let fix = if known.is_empty() {
                "add it under [parameters]".into()
            } else {
                suggest(name, &known)
            };
            Error::new(format!("the scene has no parameter \"{name}\""), fix)
        })
    }

    /// Sets parameter `k`, and works out again each value that uses parameters. In `mid_run`, those
    /// that describe the start stay as they are.
    pub(super) fn set_parameter(
        &mut self,
        k: usize,
        written: Value,
        origin: &Origin,
        mid_run: bool,
    ) -> Result<()> {
        let all = Arc::make_mut(&mut self.parameters);
        (all[k].written, all[k].origin) = (written, origin.clone());
        work_out(all)?;
        for items in &mut self.sections {
            if items.iter().any(|item| item.uses_parameters()) {
                let mut each = Arc::make_mut(items).iter_mut();
                each.try_for_each(|item| item.work_out(&self.parameters, mid_run))?;
            }
        }
        Ok(())
    }

    /// The keys that depend on the parameter at `path`, each with its section. Any other path has none.
    pub(super) fn dependants(&self, path: &str) -> Vec<(&'static str, &'static Key)> {
        let name = path.strip_prefix(key::parameters::PREFIX);
        let mut changed =
            Vec::from_iter(self.parameters.iter().filter(|one| Some(&*one.name) == name));
        let mut followed = 0;
        while let Some(&one) = changed.get(followed) {
            let is_new = |other: &&Parameter| changed.iter().all(|seen| seen.name != other.name);
            let users = self.parameters.iter().filter(|other| one.is_in(&other.written));
            changed.extend(users.filter(is_new).collect::<Vec<_>>());
            followed += 1;
        }
        let mut keys = Vec::new();
        for item in self.sections.iter().flat_map(|items| items.iter()).filter(|_| followed > 0) {
            let used = item
                .with_parameters()
                .filter(|(_, written)| changed.iter().any(|one| one.is_in(written)));
            keys.extend(used.map(|(key, _)| (item.section.name, key)));
        }
        keys
    }

    /// Whether a run can take a new value at `path` in its stride. For a parameter, all that uses it must.
    pub fn is_live(&self, path: &str) -> bool {
        self.key(path).is_ok_and(|key| key.live)
            && self
                .dependants(path)
                .iter()
                .all(|&(section, key)| section != key::run::SECTION && key.follows_in_mid_run())
    }
}

impl Key {
    /// Whether it follows a parameter that changes while the scene runs.
    pub(super) fn follows_in_mid_run(&self) -> bool {
        self.live || matches!(self.kind, Kind::Formula(_) | Kind::Law | Kind::Path)
    }
}
