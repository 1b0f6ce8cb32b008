//! `course init`: the whole course, for someone who has only the installed program.

use crate::assignment::Assignment;
use crate::handout::{Contents, handout};
use crate::support::{save, scratch};
use runner::cli::say;
use runner::{Error, Result};
use std::path::Path;

/// The name and contents of each file, as `build.rs` lists them.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/built_in.rs"));

pub fn init(out: &Path) -> Result<()> {
    let course = scratch()?;
    FILES.iter().try_for_each(|(name, contents)| save(&course.path().join(name), contents))?;
    if !course.path().join(crate::assignment::USUAL_NAME).is_file() {
        let cause = "this program was built from a handout, and holds no course of its own";
        return Err(Error::new(cause, "work in the handout's folder"));
    }
    handout(&Assignment::open(course.path())?, out, Contents::ExercisesOnly)?;
    say("Go into that folder, and start with `course list`.")
}
