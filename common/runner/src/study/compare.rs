//! Saved runs side by side.

use super::record::Record;
use super::saved::{self, Saved};
use super::{Options, Report, figures, lists, summary};
use crate::numbers::{percent, short};
use crate::table::VARIANT;
use crate::{Channel, Error, Result};
use serde_json::json;
use std::io::Read;

const MOST_FILES: usize = 500;

/// Runs that were saved as CSV, at any mix of dt.
#[derive(Default)]
pub struct Comparison {
    runs: Vec<(String, Saved)>,
}

impl Comparison {
    /// Reads the file called `name` from `source`, in bounded memory, until `stop` says otherwise.
    pub fn add(&mut self, name: &str, source: impl Read, stop: impl FnMut() -> bool) -> Result<()> {
        if self.runs.len() >= MOST_FILES {
            let cause = format!("at most {MOST_FILES} files can be compared");
            return Err(Error::new(cause, "compare them in groups"));
        }
        let runs = saved::read(source, stop).map_err(|error| error.in_file(name))?;
        self.runs.extend(runs.into_iter().map(|run| (name.into(), run)));
        Ok(())
    }

    /// The different values that the runs have under `heading`.
    fn values(&self, heading: &str) -> Vec<&str> {
        let all = self.runs.iter().filter_map(|run| run.1.settings.get(heading));
        let mut all: Vec<&str> = all.map(String::as_str).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// The runs, overlaid.
    pub fn report(&self, options: &Options) -> Report {
        // Each file is named once, by its first run.
        let files = self.runs.iter().filter(|run| matches!(run.1.text(VARIANT), "" | "0"));
        let names = files.map(|run| lists::path_argument(&run.0));
        let words = [options.lab.clone(), "compare".into()].into_iter().chain(names).collect();
        let command = lists::with_options(words, options);
        let mut report = Report::new("Saved runs compared".into(), &command, options);

        let distinct = |value: fn(&Saved) -> f64| {
            let mut all: Vec<f64> = self.runs.iter().map(|run| value(&run.1)).collect();
            all.sort_by(f64::total_cmp);
            let mut all: Vec<String> = all.into_iter().map(short).collect();
            all.dedup();
            all
        };
        let (durations, zeros) =
            (distinct(|run| run.duration), distinct(|run| run.record.zero_height));
        let titles = self.values("title");
        report.subtitle = format!(
            "{}: over {} s, zero height at z = {} m",
            titles.join("; "),
            durations.join(" or "),
            zeros.join(" or ")
        );
        let differences = [
            (titles.len(), "The runs are of different scenes."),
            (durations.len(), "The runs differ in length, and the variation depends on that."),
            (
                zeros.len(),
                "The runs differ in their zero of height, and the variation depends on that.",
            ),
        ];
        report
            .notes
            .extend(differences.iter().filter(|one| one.0 > 1).map(|one| one.1.to_string()));

        let (mut records, mut runs) = (Vec::new(), Vec::new());
        for (file, saved) in &self.runs {
            let name = match saved.text("variant_name") {
                "" => file.clone(),
                variant => format!("{file} ({variant})"),
            };
            report.notes.extend(cautions(saved).into_iter().map(|note| format!("{name}: {note}")));
            let Record { integrator, solver, dt, .. } = &saved.record;
            let mut method = integrator.clone();
            if self.values("solver").len() > 1 && solver != integrator {
                method += &format!("/{solver}");
            }
            if saved.record.code_edited {
                method += ", edited step.rs";
            }
            if !saved.text("mixed").is_empty() {
                method = format!("mixed, at first {method}");
            }
            let mut curve = method.clone();
            // Only runs with the same settings belong on one line against dt.
            let text = |heading: &str| saved.text(heading);
            let others =
                ["title", "substeps", "iterations", "feedback_stiffness", "feedback_damping"];
            for heading in others.into_iter().filter(|heading| self.values(heading).len() > 1) {
                curve += &format!(", {heading} {}", text(heading));
            }
            if durations.len() > 1 {
                curve += &format!(", over {} s", short(saved.duration));
            }
            let changes = text("changes");
            curve.extend(
                changes
                    .split("; ")
                    .filter(|c| c.contains('=') && !c.starts_with("run."))
                    .map(|c| format!(", {c}")),
            );
            let record = Record {
                label: format!("{name}: {method}, dt = {} s", short(*dt)),
                family: format!("{name}: {method}"),
                curve: Some(curve),
                ..saved.record.clone()
            };
            let mut json = report.summary_json(&record);
            (json["file"], json["title"], json["rows"]) =
                (json!(file), json!(text("title")), json!(saved.rows));
            runs.push(json.to_string().into_bytes());
            records.push(record);
        }
        report.has_losses = !options.numerical && records.iter().any(Record::has_losses);
        if report.has_losses {
            let note = "The runs have physical losses or input, so what is judged is the numerical \
                        error alone (--numerical).";
            report.notes.push(note.into());
        }
        let judge = report.judge();
        let passed = records.iter().filter(|run| run.passes(&judge)).count();
        let count = format!(
            "{passed} of {} runs keep the {} within {}.",
            records.len(),
            judge.judged(),
            percent(Some(options.tolerance))
        );
        report.summary = summary::of_comparison(&records, &count);
        report.findings.push(count);
        report.charts = figures::of_runs(&records, &report, false);
        report.with_runs(records, json!({}), runs)
    }
}

/// What limits the figures that a file gives.
fn cautions(saved: &Saved) -> Vec<String> {
    let (run, mut all) = (&saved.record, Vec::new());
    if !saved.text("mixed").is_empty() {
        all.push(format!("the run is mixed, with {}.", saved.text("mixed")));
    } else if (saved.rows as f64) < 0.9 * run.steps as f64 {
        all.push(format!(
            "{} rows stand for {} steps, so the variation may be larger.",
            saved.rows, run.steps
        ));
    }
    if !run.diverged && run.time < saved.duration - 0.75 * run.dt {
        all.push(format!(
            "it ends at {} s, before its duration of {} s.",
            short(run.time),
            short(saved.duration)
        ));
    }
    let resolution = 10_f64.powi(1 - saved.digits as i32);
    let is_constant = run.largest(Channel::Error) == 0.0;
    if saved.digits < 15 && !is_constant && run.variation.is_some_and(|v| v < 100.0 * resolution) {
        all.push(format!(
            "the energies are rounded to {} figures, too few for so small a variation.",
            saved.digits
        ));
    }
    all
}
