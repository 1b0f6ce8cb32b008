//! The source of the labs and of `course`, as a handout holds it.

use crate::assignment::{Assignment, LABS};
use crate::entry::read_text;
use crate::support::{children, name_of, save};
use runner::input::text::parse_toml;
use runner::{Error, Result, files};
use std::path::{Path, PathBuf};
use std::process::Command;
use toml_edit::{Array, DocumentMut};

/// The copy of Constraint Labs that holds the assignment, or else the present folder.
pub fn sources(assignment: &Assignment) -> Option<PathBuf> {
    let starts = assignment.files.iter().map(PathBuf::as_path).chain([Path::new(".")]);
    let starts: Vec<PathBuf> = starts.filter_map(|path| path.canonicalize().ok()).collect();
    let is_top = |folder: &&Path| {
        ["common/physics", "labs/course"].iter().all(|part| folder.join(part).is_dir())
    };
    starts.iter().flat_map(|start| start.ancestors()).find(is_top).map(PathBuf::from)
}

/// Copies the crates and the manual from `sources` to `root`.
pub fn copy_sources(assignment: &Assignment, sources: &Path, root: &Path) -> Result<()> {
    let list = |folder: &Path| children(folder).map_err(|fault| files::write_error(folder, &fault));
    let mut paths =
        Vec::from([".rustfmt.toml", "Cargo.lock", "common", "docs"].map(|name| sources.join(name)));
    paths.extend(list(sources)?.into_iter().filter(|path| name_of(path).starts_with("LICEN")));
    paths.extend(LABS.map(|lab| sources.join("labs").join(lab)));
    // Of this crate only the tool, never the course that is kept beside it.
    let tool = ["build.rs", "src", "kit", "templates"];
    paths.extend(tool.map(|name| sources.join("labs").join("course").join(name)));

    // An instructor may keep solutions and assignments anywhere.
    let mut withheld = assignment.files.clone();
    for (exercise, path) in
        assignment.exercises.iter().filter_map(|one| Some((one, one.solution()?)))
    {
        let modules = exercise.files_beside(&read_text(path).unwrap_or_default());
        withheld.extend(modules.iter().map(|name| path.with_file_name(name)).chain([path.clone()]));
    }
    let mut withheld = Vec::from_iter(withheld.iter().filter_map(|path| path.canonicalize().ok()));
    // A lab's own step may be a solution, but the lab cannot do without it.
    withheld.retain(|path| {
        LABS.iter().all(|lab| *path != sources.join("labs").join(lab).join("src").join("step.rs"))
    });
    withheld.push(sources.join("docs").join("instructors.md"));
    while let Some(path) = paths.pop() {
        if path.is_symlink() || withheld.contains(&path) {
            continue;
        }
        if path.is_file() {
            save(&root.join(path.strip_prefix(sources).unwrap_or(&path)), files::read(&path)?)?;
        } else if path.is_dir() && !["target", "solutions", "exercises"].contains(&&*name_of(&path))
        {
            paths.extend(list(&path)?);
        }
    }

    // The other crates and the benchmark are left behind, so nothing may name them.
    let edit = |name: &str, change: &dyn Fn(&mut DocumentMut)| {
        let path = sources.join(name);
        let parsed = parse_toml(&read_text(&path)?).map_err(|error| error.in_file(path.display()));
        let mut document = parsed?.into_mut();
        change(&mut document);
        save(&root.join(name), document.to_string())
    };
    edit("Cargo.toml", &|manifest| {
        let workspace = &mut manifest["workspace"];
        workspace["members"] = toml_edit::value(Array::from_iter(["common/*", "labs/*"]));
        workspace["default-members"] = toml_edit::Item::None;
    })?;
    edit("labs/course/Cargo.toml", &|manifest| drop(manifest.remove("bench")))?;
    trim_lock_file(root)
}

/// Has cargo drop what only the missing crates needed, so that `--locked` holds for students.
/// Every version that remains stays as it is.
fn trim_lock_file(root: &Path) -> Result<()> {
    let update = |flags: &[&str]| {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        let output = cargo.args(["update", "--workspace"]).args(flags).current_dir(root).output();
        match output.map_err(|fault| fault.to_string())? {
            output if output.status.success() => Ok(()),
            output => Err(String::from_utf8_lossy(&output.stderr).trim().replace('\n', " ")),
        }
    };
    update(&["--offline"]).or_else(|_| update(&[])).map_err(|said: String| {
        let fix =
            "see that `cargo fetch` works in your copy of Constraint Labs, or add --exercises-only";
        Error::new(format!("cargo cannot write the handout's Cargo.lock: {said}"), fix)
    })
}
