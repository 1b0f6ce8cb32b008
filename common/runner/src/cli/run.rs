//! The `run` command.

use super::SceneArgs;
use super::terminal::{self, Progress, complain, say};
use crate::files::{self, AtomicFile, write_error};
use crate::table::{Columns, MOST_UNASKED, Table};
use crate::{Error, Lab, Result, Run, Scene, Trace, figure, outputs, report};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use web_time::Instant;

#[derive(clap::Args)]
pub(super) struct RunArgs {
    #[command(flatten)]
    scene: SceneArgs,
    /// Write the energies and the probes at every step to this CSV file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write only every Nth step to the CSV file, and the last
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    every: u64,
    /// Whose position, velocity and constraint force it has: names with commas between, or all.
    /// The force leaves out a cloth's own links.
    /// [default: all, in a scene of up to 16]
    #[arg(long, value_name = "NAMES", requires = "csv")]
    particles: Option<String>,
    /// Make its header and settings comments, so that numpy.loadtxt reads it
    #[arg(long, requires = "csv")]
    numbers_only: bool,
    /// Draw the energy and the probes in this .svg or .png file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
    /// Overwrite files that this program did not write
    #[arg(long)]
    force: bool,
}

pub(super) fn command(lab: &Lab, args: &RunArgs) -> Result<ExitCode> {
    let mut run = start(&args.scene.load(lab)?)?;
    // Whatever would stop the results from being saved is found before the run, not after it.
    if let Some(path) = &args.plot {
        figure::check_extension(path)?;
        outputs::claim(path, args.force)?;
        drop(AtomicFile::create(path)?);
        if args.csv.as_ref() == Some(path) {
            return Err(Error::new("--csv and --plot name the same file", "give each its own")
                .in_file(path.display()));
        }
    }
    let mut csv = None;
    if let Some(path) = &args.csv {
        outputs::claim(path, args.force)?;
        let columns = Columns::of(&run, args.particles.as_deref());
        let columns = columns.map_err(|error| error.in_file("--particles"))?;
        if args.particles.is_none() && run.system().particles.len() > MOST_UNASKED {
            complain(format_args!(
                "note: a scene of over {MOST_UNASKED} particles has none of them in its CSV file. Add --particles \"{}\", or --particles all.",
                crate::printable(&run.names().name(0)),
            ));
        }
        csv = Some((
            path.as_path(),
            args.every,
            Columns { numbers_only: args.numbers_only, ..columns },
        ));
    }
    let mut trace = args.plot.as_ref().map(|_| Trace::of(&run));
    complete(lab, &mut run, trace.as_mut(), csv)?;
    if let (Some(path), Some(trace)) = (&args.plot, &trace) {
        const MOST_PROBES: usize = 6;
        let mut panels = report::figures(&run, trace);
        panels.extend((0..run.probes().len().min(MOST_PROBES)).map(|k| trace.probe(&run, k)));
        files::write(path, &figure::encode(path, &panels)?)?;
    }
    if args.json {
        terminal::print(|out| report::write_json(out, &run).and_then(|()| writeln!(out)))?;
        let troubles = run.divergence().map(|divergence| divergence.reason).into_iter();
        troubles
            .chain(run.cautions(None))
            .for_each(|note| complain(format_args!("warning: {note}")));
    } else {
        say(report::summary(&run))?;
    }
    Ok(status(&run))
}

/// What a lab does when it can open no window.
pub(super) fn in_terminal(lab: &Lab, scene: &Scene) -> Result<ExitCode> {
    let mut run = start(scene)?;
    let mut trace = Trace::of(&run);
    complete(lab, &mut run, Some(&mut trace), None)?;
    say(figure::terminal(&report::figures(&run, &trace)[0], 79, 22))?;
    say(report::summary(&run))?;
    Ok(status(&run))
}

fn start(scene: &Scene) -> Result<Run> {
    scene.variants()?;
    let run = Run::new(scene)?;
    run.warnings().iter().for_each(|warning| complain(format_args!("warning: {warning}")));
    terminal::catch_interrupts();
    Ok(run)
}

fn status(run: &Run) -> ExitCode {
    ExitCode::from(if run.diverged() { 3 } else { 0 })
}

/// Runs to the end, streaming every so many steps to a CSV file.
fn complete(
    lab: &Lab,
    run: &mut Run,
    mut trace: Option<&mut Trace>,
    csv: Option<(&Path, u64, Columns)>,
) -> Result<()> {
    let (path, every) = csv.as_ref().map_or((Path::new(""), 1), |csv| (csv.0, csv.1));
    let failed = |fault| write_error(path, &fault);
    let mut table = None;
    if let Some((.., columns)) = csv {
        let table = table.insert(Table::with_columns(AtomicFile::create(path)?, columns));
        table.begin(lab.name, run, "", None).and_then(|()| table.row(run)).map_err(failed)?;
    }
    let mut progress = Progress::new();
    while !run.is_over() {
        let (mut written, mut writing) = (Ok(()), 0.0);
        run.work(0.05, |run| {
            if let Some(trace) = &mut trace {
                trace.record(run);
            }
            if let (Some(table), Ok(())) = (&mut table, &written)
                && (run.simulation().steps().is_multiple_of(every) || run.is_over())
            {
                let start = Instant::now();
                written = table.row(run);
                writing += start.elapsed().as_secs_f64();
            }
        })?;
        written.map_err(failed)?;
        run.discount(writing);
        if terminal::interrupted() {
            let cause = format!("stopped by Ctrl-C at t = {} s", crate::numbers::short(run.time()));
            return Err(Error::new(
                cause,
                "no file was changed; for a shorter run, use --duration",
            ));
        }
        progress.show(run.time() / run.scene().duration());
    }
    table.map_or(Ok(()), |table| table.finish().map_err(failed)?.commit())
}
