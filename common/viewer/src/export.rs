//! The files that the window makes: its plots, its data, its scene and a study's report.

use crate::Stage;
use crate::dialog::Chooser;
use crate::saving::{Folder, Saving};
use crate::session::Session;
use crate::stage::Unsaved;
use runner::files::write_error;
use runner::table::{Columns, Table};
use runner::{Result, figure};
use std::io::Write;
use std::path::{Path, PathBuf};

/// The most rows of one run in an exported file. A longer run gives every so many steps.
const MOST_ROWS: u64 = 200_000;

/// The window keeps only a thinned history, so the data come from replaying each run in turn.
pub(crate) struct DataExport {
    lab: &'static str,
    /// The runs as they were when the export began.
    original: Session,
    /// The number of the run that is being written, and its replay.
    k: usize,
    replay: Session,
    table: Table<Saving>,
    path: PathBuf,
}

impl DataExport {
    pub fn new(lab: &'static str, stage: &Stage, chooser: &Chooser, path: &Path) -> Result<Self> {
        let original = stage.session.clone();
        let columns = Columns {
            numbers_only: chooser.numbers_only,
            variants: original.lanes.len() > 1,
            ..Columns::of(stage.run(), Some(&chooser.particles))?
        };
        let (table, replay) =
            (Table::with_columns(Saving::create(path)?, columns), original.replay_of(0));
        let mut export = Self { lab, original, k: 0, replay, table, path: path.into() };
        export.begin().map(|()| export)
    }

    fn begin(&mut self) -> Result<()> {
        let (name, changes) =
            (self.original.lane_name(self.k), self.original.lanes[self.k].run.method_changes());
        let start = &self.replay.lanes[self.k.min(1)].run;
        let begun = self.table.begin(self.lab, start, &name, Some(changes));
        begun.and_then(|()| self.table.row(start)).map_err(|fault| write_error(&self.path, &fault))
    }

    pub fn progress(&self) -> f64 {
        let share = self.replay.run().time() / self.original.run().time().max(f64::MIN_POSITIVE);
        (self.k as f64 + share) / self.original.lanes.len() as f64
    }

    /// Replays for a moment, and returns itself unless it is done.
    pub fn work(mut self, stage: &mut Stage) -> Result<Option<Self>> {
        let last = self.original.lanes[self.k].run.simulation().steps();
        let (every, mut written) = (last.div_ceil(MOST_ROWS).max(1), Ok(()));
        let is_there =
            self.replay.advance_watched(self.original.run().time(), 0.03, |k, run| {
                let steps = run.simulation().steps();
                if k == self.k.min(1)
                    && written.is_ok()
                    && (steps.is_multiple_of(every) || steps == last)
                {
                    written = self.table.row(run);
                }
            })?;
        written.map_err(|fault| write_error(&self.path, &fault))?;
        if !is_there && !self.replay.run().diverged() {
            return Ok(Some(self));
        }
        self.k += 1;
        if self.k < self.original.lanes.len() {
            self.replay = self.original.replay_of(self.k);
            return self.begin().map(|()| Some(self));
        }
        self.table.finish().map_err(|fault| write_error(&self.path, &fault))?.commit()?;
        let is_thinned =
            self.original.lanes.iter().any(|lane| lane.run.simulation().steps() > MOST_ROWS);
        let thinned =
            format!(" A run of over {MOST_ROWS} steps has only that many rows, evenly spaced.");
        stage.say(format!(
            "Saved {}.{}",
            self.path.display(),
            if is_thinned { &thinned } else { "" }
        ));
        Ok(None)
    }
}

pub(crate) fn plot(stage: &mut Stage, path: &Path) -> Result<()> {
    deliver(stage, path, &figure::encode(path, &crate::charts::figures(stage))?)
}

/// Writes a file for the user, and says so.
pub(crate) fn deliver(stage: &mut Stage, path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = Saving::create(path)?;
    file.write_all(bytes).map_err(|fault| write_error(path, &fault))?;
    file.commit()?;
    stage.say(format!("Saved {}.", path.display()));
    Ok(())
}

pub(crate) fn report(stage: &mut Stage, path: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    let mut folder = Folder::create(path)?;
    files.iter().try_for_each(|(name, bytes)| folder.add(name, bytes))?;
    folder.commit()?;
    stage.say(format!("Saved {}.", path.display()));
    Ok(())
}

#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn scene(stage: &mut Stage, path: &Path) -> Result<()> {
    deliver(stage, path, stage.as_shown(true)?.moved_to(path)?.text().as_bytes())?;
    // The record stays apart from the scene, so that Reset can still drop it.
    let moved = |scene: &runner::Scene| scene.moved_to(path).unwrap_or_else(|_| scene.clone());
    stage.history.saved(stage.session.scene().name(), moved);
    (stage.session.setup.scene, stage.unsaved) = (moved(stage.session.scene()), Unsaved::Nothing);
    Ok(())
}

/// A scene that names other files comes with them, as its user may have had only a link.
#[cfg(target_arch = "wasm32")]
pub(crate) fn scene(stage: &mut Stage, path: &Path) -> Result<()> {
    match &crate::browser::bundle(&stage.as_shown(true)?, path)?[..] {
        [(_, text)] => deliver(stage, path, text)?,
        files => report(stage, &path.with_extension("zip"), files)?,
    }
    stage.history.saved(stage.session.scene().name(), Clone::clone);
    stage.unsaved = Unsaved::Nothing;
    Ok(())
}
