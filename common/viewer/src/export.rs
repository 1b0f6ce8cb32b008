//! The files that the window makes: its plots, its data, its scene and a study's report.

use crate::Stage;
use crate::dialog::Chooser;
use crate::saving::{Folder, Saving};
use crate::session::Session;
use crate::stage::Unsaved;
use runner::files::write_error;
use runner::mixed::is_of_method;
use runner::numbers::short;
use runner::table::{Columns, Table};
use runner::{Action, Event, Result, figure};
use std::io::Write;
use std::path::{Path, PathBuf};

/// The most rows of one run in an exported file. A longer run gives every so many steps.
const MOST_ROWS: u64 = 200_000;

/// The window keeps only a thinned history, so the data come from replaying each run in turn.
pub(crate) struct DataExport {
    lab: &'static str,
    /// The runs at their `end`. After a rewind they must first be taken there.
    original: Session,
    end: f64,
    /// The number of the run that is being written, and a replay whose last run is that one.
    k: usize,
    replay: Option<Session>,
    table: Table<Saving>,
    path: PathBuf,
}

/// Each change of a parameter in the `record`, in words.
fn changes_in(record: &[Event]) -> Vec<String> {
    let mut all: Vec<(&String, String)> = Vec::new();
    for Event { time, action } in record {
        let Action::Set(changes) = action else { continue };
        for (path, value) in changes.iter().filter(|one| !is_of_method(&one.0)) {
            // A dragged slider makes many, and the last stands for them all.
            all.pop_if(|last| last.0 == path);
            all.push((path, format!("{path}={value} from t = {} s", short(*time))));
        }
    }
    all.into_iter().map(|one| one.1).collect()
}

impl DataExport {
    pub fn new(lab: &'static str, stage: &Stage, chooser: &Chooser, path: &Path) -> Result<Self> {
        let (original, end) = (stage.session.clone(), stage.furthest().max(stage.present()));
        let columns = Columns {
            numbers_only: chooser.numbers_only,
            variants: original.lanes.len() > 1,
            changed_later: changes_in(&original.record()),
            ..Columns::of(stage.run(), Some(&chooser.particles))?
        };
        let table = Table::with_columns(Saving::create(path)?, columns);
        Ok(Self { lab, original, end, k: 0, replay: None, table, path: path.into() })
    }

    fn begin(&mut self) -> Result<Session> {
        let (name, changes) =
            (self.original.lane_name(self.k), self.original.lanes[self.k].run.method_changes());
        let replay = self.original.replay_of(self.k);
        let start = &replay.lanes[replay.lanes.len() - 1].run;
        let begun = self.table.begin(self.lab, start, &name, Some(changes));
        begun
            .and_then(|()| self.table.row(start))
            .map_err(|fault| write_error(&self.path, &fault))?;
        Ok(replay)
    }

    pub fn progress(&self) -> f64 {
        let share = self.replay.as_ref().map_or(0.0, |replay| replay.run().time() / self.end);
        (self.k as f64 + share.min(1.0)) / self.original.lanes.len() as f64
    }

    /// Replays for a moment, and returns itself unless it is done.
    pub fn work(mut self, stage: &mut Stage) -> Result<Option<Self>> {
        const MOMENT: f64 = 0.03; // s
        let is_behind = !self.original.run().has_reached(self.end);
        if is_behind && !self.original.advance(self.end, MOMENT)? && !self.original.run().diverged()
        {
            return Ok(Some(self));
        }
        let mut replay = self.replay.take().map_or_else(|| self.begin(), Ok)?;
        let last = self.original.lanes[self.k].run.simulation().steps();
        let (every, lane, mut written) =
            (last.div_ceil(MOST_ROWS).max(1), replay.lanes.len() - 1, Ok(()));
        let is_there = replay.advance_watched(self.original.run().time(), MOMENT, |k, run| {
            let steps = run.simulation().steps();
            if k == lane && written.is_ok() && (steps.is_multiple_of(every) || steps == last) {
                written = self.table.row(run);
            }
        })?;
        written.map_err(|fault| write_error(&self.path, &fault))?;
        if is_there || replay.run().diverged() {
            self.k += 1;
        } else {
            self.replay = Some(replay);
        }
        if self.k < self.original.lanes.len() {
            return Ok(Some(self));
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
