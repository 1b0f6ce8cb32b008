//! Results may replace earlier results. They never replace anything else unless the user says so.
//!
//! Every result carries a mark at a fixed place, so a file that merely mentions one is not ours.

use crate::table::{CHANNELS, FIRST_CHANNELS};
use crate::{Error, Result};
use std::io::Read;
use std::path::Path;

/// A column of every CSV file, the keyword of the first text chunk of every PNG file, and a comment
/// in every GIF and video.
pub const MARK: &str = "constraint_labs_format";
/// How every SVG file begins, up to its version.
pub(crate) const SVG_START: &str = "<svg data-constraint-labs-format=";
/// The figures in a study's folder have this as well, right after the mark.
pub(crate) const IN_REPORT: &str = "data-constraint-labs-report";
/// How every HTML file begins, up to its version.
pub(crate) const HTML_START: &str = "<!DOCTYPE html>\n<html data-constraint-labs-format=";

/// How many bytes of a file are searched for a mark.
const READ: usize = 1 << 16;

fn is_marked(start: &[u8]) -> bool {
    // A PNG's signature, its header and the length of the next chunk take 37 bytes.
    let chunk = start.get(37..).filter(|_| start.starts_with(b"\x89PNG"));
    let png = chunk.is_some_and(|chunk| chunk.starts_with(format!("tEXt{MARK}\0").as_bytes()));
    let text = String::from_utf8_lossy(start);
    let headings: Vec<&str> = text.lines().next().unwrap_or("").split(',').collect();
    let csv = matches!(headings[0], "time_s" | "run") && headings.contains(&MARK);
    let numbers = headings[0] == "# time_s"
        && text.lines().nth(1).is_some_and(|line| line.starts_with(&format!("# {MARK} = ")));
    // With thousands of particles, the mark is further on than what has been read.
    let wide = start.len() == READ
        && !text.contains('\n')
        && headings.get(1..=FIRST_CHANNELS) == Some(&CHANNELS[..FIRST_CHANNELS]);
    let is_film = start.starts_with(b"GIF89a") || start.get(4..8) == Some(b"ftyp");
    png || csv
        || numbers
        || wide
        || (is_film && text.contains(MARK))
        || text.starts_with(SVG_START)
        || text.starts_with(HTML_START)
}

/// The beginning of a file, where its marks are.
fn start_of(path: &Path) -> Option<Vec<u8>> {
    let mut start = Vec::new();
    std::fs::File::open(path).ok()?.take(READ as u64).read_to_end(&mut start).ok()?;
    Some(start)
}

/// Whether writing to `path` would destroy nothing but an earlier result.
pub fn is_ours(path: &Path) -> bool {
    !path.is_file() || start_of(path).is_some_and(|start| start.is_empty() || is_marked(&start))
}

/// Whether `path` is a figure that a study wrote into its folder.
pub(crate) fn is_from_a_report(path: &Path) -> bool {
    let is_report = |start: Vec<u8>| {
        is_marked(&start)
            && String::from_utf8_lossy(&start[..start.len().min(128)]).contains(IN_REPORT)
    };
    path.is_file() && start_of(path).is_some_and(is_report)
}

/// Refuses to overwrite a file that is not ours, unless `force`d.
pub(crate) fn claim(path: &Path, force: bool) -> Result<()> {
    if force || is_ours(path) {
        return Ok(());
    }
    let fix = "choose another name, or add --force to overwrite it";
    Err(Error::new("this file is already there, and no lab wrote it", fix).in_file(path.display()))
}

#[cfg(test)]
mod tests {
    use super::is_marked;
    use crate::figure::{self, Figure};
    use crate::{Run, Scene, table::Table};

    #[test]
    fn our_files_are_marked_and_notes_about_them_are_not() {
        let panels = [Figure::new("title", "x", "y")];
        let run = Run::new(&Scene::parse("drop", "[[particle]]\nname = 'a'").unwrap()).unwrap();
        let csv = Table::new(Vec::new(), "lab", &run).unwrap().finish().unwrap();
        let svg = figure::svg(&panels).unwrap();
        assert!(is_marked(&csv) && is_marked(svg.as_bytes()));
        assert!(is_marked(&figure::encode_png(1, 1, &[0; 3]).unwrap()));

        assert!(!is_marked(b"My notes on Constraint Labs"));
        assert!(!is_marked(b"table.drop(columns=[\n'a',constraint_labs_format,\n])"));
        assert!(!is_marked(format!("<?xml version='1.0'?><!-- edited -->{svg}").as_bytes()));
    }
}
