//! The notices that the libraries and fonts inside the programs ask to be passed on.

use crate::{Json, PROGRAMS, Result, at, name_of};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

fn list(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn text(json: &Json) -> &str {
    json.as_str().unwrap_or("")
}

/// Every library that the programs use, then each licence text once. `metadata` is cargo's.
pub fn notices(metadata: &Json) -> Result<String> {
    let mut notices = String::from("Constraint Labs is built with these libraries.\n\n");
    let mut users: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for package in libraries(metadata) {
        let [name, version, licence, home] =
            ["name", "version", "license", "repository"].map(|key| text(&package[key]));
        writeln!(notices, "{}", format!("{name} {version} ({licence}) {home}").trim_end())?;
        for path in licence_files(&Path::new(text(&package["manifest_path"])).with_file_name("")) {
            let words = fs::read(&path).map_err(at(&path))?;
            users.entry(String::from_utf8_lossy(&words).trim().into()).or_default().insert(name);
        }
    }
    for (words, names) in users {
        write!(notices, "\n======== {}\n\n{words}\n", Vec::from_iter(names).join(", "))?;
    }
    Ok(notices)
}

/// The packages from outside this repository that the programs depend on, however indirectly.
fn libraries(metadata: &Json) -> impl Iterator<Item = &Json> {
    let (packages, nodes) = (list(&metadata["packages"]), list(&metadata["resolve"]["nodes"]));
    let programs = packages.iter().filter(|package| PROGRAMS.contains(&text(&package["name"])));
    let mut to_visit: Vec<&Json> = programs.map(|package| &package["id"]).collect();
    let mut used = BTreeSet::new();
    while let Some(id) = to_visit.pop() {
        if let Some(node) = nodes.iter().find(|node| node["id"] == *id)
            && used.insert(text(id))
        {
            // Those of another kind serve only tests and build scripts.
            let is_linked = |to: &&Json| list(&to["dep_kinds"]).iter().any(|k| k["kind"].is_null());
            to_visit.extend(list(&node["deps"]).iter().filter(is_linked).map(|to| &to["pkg"]));
        }
    }
    packages.iter().filter(move |one| used.contains(text(&one["id"])) && !one["source"].is_null())
}

/// Those at the top of a package, and those beside its fonts.
fn licence_files(package: &Path) -> Vec<PathBuf> {
    let inside = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    let is_licence = |path: &PathBuf| {
        let name = name_of(path).to_lowercase();
        ["licen", "copying", "copyright", "notice"].iter().any(|start| name.starts_with(start))
    };
    let fonts = inside(&package.join("fonts")).map(|entry| entry.path());
    let top = inside(package).map(|entry| entry.path()).filter(is_licence);
    let both = top.chain(fonts.filter(|path| name_of(path).ends_with(".txt")));
    both.filter(|path| path.is_file()).collect()
}
