//! Results may replace earlier results. They never replace anything else unless the user says so.

use crate::{Error, Result};
use std::io::Read;
use std::path::Path;

/// What every file that the labs write has near its start.
const MARKS: [&[u8]; 2] = [b"constraint_labs_format", b"Constraint Labs"];

/// Whether writing to `path` would destroy nothing but an earlier result.
pub(crate) fn is_ours(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = path.is_file()
        && std::fs::File::open(path)
            .and_then(|file| file.take(8192).read_to_end(&mut start))
            .is_ok();
    let marked = MARKS.iter().any(|mark| start.windows(mark.len()).any(|window| window == *mark));
    !path.is_file() || (read && (start.is_empty() || marked))
}

/// Refuses to overwrite a file that is not ours, unless `force`d.
pub(crate) fn claim(path: &Path, force: bool) -> Result<()> {
    if force || is_ours(path) {
        return Ok(());
    }
    let fix = "choose another name, or add --force to overwrite it";
    Err(Error::new("this file is already there, and no lab wrote it", fix).in_file(path.display()))
}
