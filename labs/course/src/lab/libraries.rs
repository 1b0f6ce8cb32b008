//! The compiled crates that a student's lab is linked with. Cargo is asked once where they are. After
//! that each file takes one call of rustc, and many can be built at the same time.

use runner::cli::complain;
use runner::{Error, Result};
use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

pub struct Libraries {
    /// Each crate's file, by its name.
    crates: BTreeMap<String, PathBuf>,
    /// Where rustc and the linker find what those need in turn.
    search: BTreeSet<OsString>,
    /// The first thing that went wrong, as it does when a student has broken one of the labs.
    complaint: String,
}

impl Libraries {
    /// They are the ones that `course` itself is built from, so installing it has built them already.
    pub fn of(sources: Option<&Path>) -> Result<Self> {
        let sources = sources.ok_or_else(|| {
            let fix = "work in a handout that holds it, or in a copy of Constraint Labs";
            Error::new(
                "an exercise of the kind `lab` needs the labs' source, and that was not found",
                fix,
            )
        })?;
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args("build -p course --lib --keep-going --quiet --message-format=json".split(' '));
        cargo
            .args((!cfg!(feature = "gui")).then_some("--no-default-features"))
            .current_dir(sources);
        let (done, waiting) = mpsc::channel::<()>();
        std::thread::spawn(move || {
            if waiting.recv_timeout(Duration::from_secs(5)) == Err(mpsc::RecvTimeoutError::Timeout)
            {
                complain("Building the labs' libraries. The first time, that takes some minutes.");
            }
        });
        let output = cargo.output().map_err(|fault| {
            let fix = "install Rust from https://rustup.rs, then open a new terminal";
            Error::new(format!("cargo does not start: {fault}"), fix)
        })?;
        drop(done);
        let complaint = String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("").into();
        let mut all = Self { crates: BTreeMap::new(), search: BTreeSet::new(), complaint };
        for message in
            serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Json>().flatten()
        {
            let texts =
                |key: &str| message[key].as_array().into_iter().flatten().filter_map(Json::as_str);
            all.search.extend(texts("linked_paths").map(OsString::from));
            let is_program = texts("filenames").any(|file| file.contains("build-script"));
            for file in texts("filenames").map(Path::new).filter(|_| !is_program) {
                all.search.insert(joined("dependency=", &file.with_file_name("")));
                if let (Some(name), true) =
                    (message["target"]["name"].as_str(), file.extension() == Some("rlib".as_ref()))
                {
                    all.crates.insert(name.into(), file.into());
                }
            }
        }
        Ok(all)
    }

    /// What rustc needs to build with the physics, nalgebra and `more` crates, at this `opt_level`.
    pub fn flags(&self, more: &[&str], opt_level: u8) -> Result<Vec<OsString>> {
        let mut flags =
            vec![format!("-Copt-level={opt_level}").into(), "-Cdebug-assertions=off".into()];
        // A panic inside nalgebra is traced back to the student's line.
        flags.push("-Cdebuginfo=line-tables-only".into());
        flags.extend(self.search.iter().flat_map(|folder| ["-L".into(), folder.clone()]));
        for name in ["physics", "nalgebra", "runner"].iter().chain(more) {
            let file = self.crates.get(*name).ok_or_else(|| {
                let fix = "undo your changes to it, or mend what `cargo build -p course` finds";
                Error::new(format!("cargo cannot build `{name}`: {}", self.complaint), fix)
            })?;
            flags.push(joined(&format!("--extern={name}="), file));
        }
        Ok(flags)
    }

    /// Text that changes whenever one of them is built again.
    pub fn stamp(&self) -> String {
        let changed = |file: &PathBuf| file.metadata().and_then(|details| details.modified()).ok();
        format!("{:?}", self.crates.values().filter_map(changed).max())
    }
}

fn joined(start: &str, path: &Path) -> OsString {
    let mut text = OsString::from(start);
    text.push(path);
    text
}
