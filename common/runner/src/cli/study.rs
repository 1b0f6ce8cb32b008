//! The `sweep`, `find-dt` and `compare` commands.

use super::SceneArgs;
use super::terminal::{self, Progress, complain, say};
use crate::files::{self, AtomicFile, write_error};
use crate::scene::key;
use crate::study::{Comparison, Job, Options, Report};
use crate::{Error, Lab, Result, Run, Scene, figure, outputs};
use std::path::PathBuf;
use std::process::ExitCode;
use web_time::Instant;

#[derive(clap::Args)]
#[command(mut_arg("dt", |arg| arg.value_name("A,B,…").help("The steps, in seconds; 1/60 works too [default, if there is no other list: the scene's [sweep] table, or its dt and three halvings]")))]
#[command(mut_arg("integrator", |arg| arg.value_name("A,B,…")))]
#[command(mut_arg("solver", |arg| arg.value_name("A,B,…")))]
pub(super) struct SweepArgs {
    #[command(flatten)]
    scene: SceneArgs,
    /// Sweep any key, as in spring.0.stiffness=100,200,400; may be repeated
    #[arg(long, value_name = "KEY=A,B,…")]
    vary: Vec<String>,
    /// Leave out the runs that measure the order and try cures, which take most of the time
    #[arg(long)]
    no_order: bool,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    results: ResultArgs,
}

#[derive(clap::Args)]
#[command(mut_arg("dt", |arg| arg.help("A step of your own to try as well, in seconds")))]
pub(super) struct FindArgs {
    #[command(flatten)]
    scene: SceneArgs,
    /// The most steps to take in all [default: 4e8 divided by the number of particles]
    #[arg(long, value_name = "N", value_parser = positive, allow_hyphen_values = true)]
    max_steps: Option<f64>,
    /// The most wall time to take, in seconds
    #[arg(long, value_name = "S", value_parser = positive, default_value = "100", allow_hyphen_values = true)]
    max_seconds: f64,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    results: ResultArgs,
}

#[derive(clap::Args)]
pub(super) struct CompareArgs {
    /// Files that `run --csv` wrote
    #[arg(required = true, value_name = "FILE.csv")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    results: ResultArgs,
}

#[derive(clap::Args)]
struct WorkArgs {
    /// Switch off drag, damping, friction, inelastic impacts, wind and events
    #[arg(long)]
    lossless: bool,
    /// How many runs to make at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

#[derive(clap::Args)]
struct ResultArgs {
    /// The largest variation that passes, as 0.01 or as 1%
    #[arg(long, default_value = "0.01", allow_hyphen_values = true)]
    tolerance: String,
    /// Judge the numerical error alone, leaving out physical losses and input
    #[arg(long)]
    numerical: bool,
    /// Write report.html, CSV tables and every figure to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Draw the energy, its variation and any probe in this .svg or .png file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
    /// Overwrite files that this program did not write
    #[arg(long)]
    force: bool,
}

fn positive(text: &str) -> std::result::Result<f64, String> {
    let number = text.trim().parse().ok().filter(|&number: &f64| number > 0.0);
    number.ok_or_else(|| "give a number above zero, such as 500 or 1e9".into())
}

pub(super) fn sweep(lab: &Lab, mut args: SweepArgs) -> Result<ExitCode> {
    let SceneArgs { dt, integrator, solver, .. } = &mut args.scene;
    let own = [
        (key::run::DT.path, dt.take()),
        (key::run::INTEGRATOR.path, integrator.take()),
        (key::run::SOLVER.path, solver.take()),
    ];
    let mut lists: Vec<_> =
        own.iter().filter_map(|(key, list)| Some((*key, list.as_deref()?))).collect();
    for list in &args.vary {
        lists.push(list.split_once('=').ok_or_else(|| {
            let fix = "write --vary KEY=A,B,…, as in --vary world.drag=0,0.1";
            Error::new("there is no = in it", fix).in_file(format!("--vary {list}"))
        })?);
    }
    let mut options = args.results.options(lab)?;
    (options.lossless, options.order) = (args.work.lossless, !args.no_order);
    options.states = args.results.json;
    let scene = args.scene.load(lab)?;
    let job = Job::sweep(&scene, &lists, &options)?;
    args.results.claim()?;
    args.work.complete(&job, &scene, f64::INFINITY);
    args.results.deliver(&job.report()?)
}

pub(super) fn find_dt(lab: &Lab, args: &FindArgs) -> Result<ExitCode> {
    let mut options = args.results.options(lab)?;
    (options.lossless, options.max_steps) = (args.work.lossless, args.max_steps);
    let scene = args.scene.load(lab)?;
    let job = Job::find_dt(&scene, &options)?;
    args.results.claim()?;
    args.work.complete(&job, &scene, args.max_seconds);
    let mut report = job.report()?;
    if !report.complete && !terminal::interrupted() {
        report
            .notes
            .push(format!("It ran for its limit of {} s (--max-seconds).", args.max_seconds));
    }
    args.results.deliver(&report)
}

pub(super) fn compare(lab: &Lab, args: &CompareArgs) -> Result<ExitCode> {
    let options = args.results.options(lab)?;
    terminal::catch_interrupts();
    let (mut comparison, mut progress) = (Comparison::default(), Progress::new());
    for (k, path) in args.files.iter().enumerate() {
        let Some(file) = std::fs::File::open(path).ok().filter(|_| !path.is_dir()) else {
            let changed =
                Error::new("the file cannot be opened", "try again").in_file(path.display());
            return Err(files::read(path).err().unwrap_or(changed));
        };
        comparison.add(&path.display().to_string(), file, || {
            progress.show(k as f64 / args.files.len() as f64);
            terminal::interrupted()
        })?;
    }
    drop(progress);
    let same = |a: &PathBuf, b: &PathBuf| {
        a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
    };
    if let Some(path) =
        args.results.paths().iter().find(|out| args.files.iter().any(|file| same(out, file)))
    {
        let cause = "the results would replace a file that is being compared";
        return Err(Error::new(cause, "choose another --out").in_file(path.display()));
    }
    args.results.claim()?;
    args.results.deliver(&comparison.report(&options))
}

impl WorkArgs {
    /// Works until the job is done, Ctrl-C is pressed, or `limit` seconds have passed.
    fn complete(&self, job: &Job, scene: &Scene, limit: f64) {
        for warning in Run::new(scene).iter().flat_map(Run::warnings) {
            complain(format_args!("warning: {warning}"));
        }
        terminal::catch_interrupts();
        let (start, mut progress) = (Instant::now(), Progress::new());
        #[cfg(not(target_arch = "wasm32"))]
        job.spawn(self.jobs.map(usize::from));
        while !job.is_done() {
            if cfg!(target_arch = "wasm32") {
                job.work(0.05);
            } else {
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
            let now = job.progress();
            progress.show(now.share);
            progress.describe(now.doing);
            if terminal::interrupted() || start.elapsed().as_secs_f64() > limit {
                job.cancel();
            }
        }
    }
}

impl ResultArgs {
    fn options(&self, lab: &Lab) -> Result<Options> {
        let mut options = Options::new(lab.name);
        options.numerical = self.numerical;
        options.set_tolerance(&self.tolerance)?;
        Ok(options)
    }

    /// Every file that may be written.
    fn paths(&self) -> Vec<PathBuf> {
        let in_folder = self
            .out
            .iter()
            .flat_map(|out| Report::file_names().into_iter().map(|name| out.join(name)));
        in_folder.chain(self.plot.clone()).collect()
    }

    /// Finds whatever would stop the results from being saved before the work, not after it.
    fn claim(&self) -> Result<()> {
        self.plot.iter().try_for_each(|path| figure::check_extension(path))?;
        self.paths().iter().try_for_each(|path| outputs::claim(path, self.force))?;
        if let Some(out) = &self.out {
            if out.is_file() {
                return Err(Error::new(
                    "this is a file, and --out takes a folder",
                    "choose another name",
                )
                .in_file(out.display()));
            }
            std::fs::create_dir_all(out).map_err(|fault| write_error(out, &fault))?;
        }
        self.paths().iter().try_for_each(|path| AtomicFile::create(path).map(drop))
    }

    /// Saves the report and prints it. If the saving fails, the results are still printed.
    fn deliver(&self, report: &Report) -> Result<ExitCode> {
        // With no run to show, earlier results are worth more than these.
        let saved = if report.table().len() > 1 { self.save(report) } else { Ok(()) };
        if self.json {
            terminal::print(|out| report.write_json(out).and_then(|()| writeln!(out)))?;
            let notes = report.notes.iter().map(|note| crate::printable(note));
            notes.for_each(|note| complain(format_args!("warning: {note}")));
        } else {
            say(report.text())?;
        }
        saved.map(|()| ExitCode::from(if terminal::interrupted() { 130 } else { 0 }))
    }

    fn save(&self, report: &Report) -> Result<()> {
        if let Some(out) = &self.out {
            report.save(out, self.force)?;
        }
        let Some(path) = &self.plot else { return Ok(()) };
        let charts = report
            .charts
            .iter()
            .filter(|chart| matches!(chart.name, "energy" | "variation" | "probe" | "amplitude"));
        let panels: Vec<_> = charts.map(|chart| chart.figure.clone()).collect();
        files::write(path, &figure::encode(path, &panels)?)
    }
}
