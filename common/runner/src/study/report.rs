//! The results of a study, as text, as JSON and as files.

use super::Cure;
use super::options::{FORMAT, Options};
use super::record::{self, Record};
use crate::figure::Figure;
use crate::numbers::short;
use crate::scene::key;
use crate::{Channel, Scene, printable};
use serde_json::{Value as Json, json};
use std::io::{self, Write};

/// One figure of a report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Chart {
    /// The name of its files: energy, error, causes, variation, order, cost, drift, probe or amplitude.
    pub name: &'static str,
    /// How to read it.
    pub caption: &'static str,
    /// The figure.
    pub figure: Figure,
}

/// What a sweep, a search or a comparison found.
#[derive(Clone)]
pub struct Report {
    /// The heading.
    pub title: String,
    /// What it shows, in two or three plain sentences.
    pub summary: String,
    /// What it found, in a sentence or two each.
    pub findings: Vec<String>,
    /// What a reader should know besides.
    pub notes: Vec<String>,
    /// The figures.
    pub charts: Vec<Chart>,
    /// The step that a search found.
    pub dt: Option<f64>,
    /// Where physical losses or input rule out a `dt`: the step that keeps the numerical error alone
    /// within the tolerance.
    pub numerical_dt: Option<f64>,
    /// The changes that were tried and found to help.
    pub cures: Vec<Cure>,
    /// Whether physical losses or input count towards the variation that was asked for.
    pub has_losses: bool,
    /// Whether it ran to its end.
    pub complete: bool,
    /// The settings that the runs share, in a line.
    pub(super) subtitle: String,
    pub(super) command: String,
    pub(super) scene: Option<Scene>,
    pub(super) options: Options,
    pub(super) records: Vec<Record>,
    /// The JSON fields that are this kind of study's own, and the JSON of each run.
    fields: Json,
    runs: Vec<Vec<u8>>,
}

impl Report {
    pub(super) fn new(title: String, command: &str, options: &Options) -> Self {
        Self {
            title,
            summary: String::new(),
            findings: Vec::new(),
            notes: Vec::new(),
            charts: Vec::new(),
            dt: None,
            numerical_dt: None,
            cures: Vec::new(),
            has_losses: false,
            complete: true,
            subtitle: String::new(),
            command: command.into(),
            scene: None,
            options: options.clone(),
            records: Vec::new(),
            fields: json!({}),
            runs: Vec::new(),
        }
    }

    /// A report on runs of `scene`, in which the keys that are `swept` differ.
    pub(super) fn of_scene(
        (kind, command): (&str, &str),
        scene: &Scene,
        swept: &[&str],
        options: &Options,
    ) -> Self {
        let (method, zero) = (scene.method(), scene.read(key::world::ZERO_HEIGHT));
        let (ks, kd) = (short(method.feedback.stiffness), short(method.feedback.damping));
        let held = [
            key::wire::SECTION,
            key::rod::SECTION,
            key::surface::SECTION,
            key::constraint::SECTION,
        ]
        .iter()
        .any(|list| !scene.items(list).is_empty());
        let fed_back = held && method.solver.uses_feedback();
        let relaxed = method.solver.uses_passes();
        let settings = [
            (key::run::INTEGRATOR.path, method.name().into(), true),
            (key::run::SOLVER.path, method.solver.name().into(), method.solver.uses_integrator()),
            (key::run::DT.path, format!("dt = {} s", short(method.dt)), true),
            (key::run::SUBSTEPS.path, format!("{} substeps", method.substeps), method.substeps > 1),
            (key::run::ITERATIONS.path, format!("{} pass(es)", method.iterations), relaxed),
            ("run.feedback", format!("feedback {ks} /s² and {kd} /s"), fed_back),
            (key::run::DURATION.path, format!("over {} s", short(scene.duration())), true),
            (key::world::ZERO_HEIGHT.path, format!("zero height at z = {} m", short(zero)), true),
        ];
        let fixed = |key: &str| !swept.iter().any(|swept| swept.starts_with(key));
        let shown = settings.into_iter().filter(|setting| setting.2 && fixed(setting.0));
        let mut words: Vec<String> = shown.map(|setting| setting.1).collect();
        words.extend(scene.changes().into_iter().filter(|change| !change.starts_with("run.")));
        words.extend(options.lossless.then(|| "losses off".into()));
        Self {
            subtitle: format!("{}: {}", scene.title(), words.join(", ")),
            scene: Some(scene.clone()),
            ..Self::new(format!("{kind}: {}", scene.title()), command, options)
        }
    }

    pub(super) fn with_runs(
        mut self,
        records: Vec<Record>,
        fields: Json,
        runs: Vec<Vec<u8>>,
    ) -> Self {
        let healthy = records.iter().filter(|run| !run.diverged);
        if healthy.min_by(|a, b| a.dt.total_cmp(&b.dt)).is_some_and(Record::has_small_mean) {
            self.notes.push(crate::advice::SMALL_MEAN.into());
        }
        let fails_below = |run: &Record, options: &Options| {
            let finer = records.iter().filter(|other| other.dt < run.dt && !other.passes(options));
            finer.into_iter().any(|other| other.curve() == run.curve())
        };
        for options in [self.judge(), self.options.clone()] {
            let is_lucky = |run: &&Record| run.passes(&options) && fails_below(run, &options);
            let lucky: Vec<&Record> = records.iter().filter(is_lucky).collect();
            // The finest of each curve stands for the rest.
            let curves = lucky.chunk_by(|a, b| a.curve() == b.curve()).filter_map(<[_]>::last);
            let (before, judged) = (self.notes.len(), options.judged());
            self.notes.extend(curves.take(4).map(|Record { label, .. }| {
                format!("{label} keeps the {judged} small, but only by luck: a finer step fails.")
            }));
            if self.notes.len() > before {
                break;
            }
        }
        // The finest of each curve says the most.
        let mut doubted: Vec<&Record> = records.iter().filter(|run| run.doubt.is_some()).collect();
        doubted.retain(|run| {
            let is_finer = |other: &Record| other.dt < run.dt && other.family == run.family;
            !records.iter().any(|other| other.doubt.is_some() && is_finer(other))
        });
        let doubts = doubted
            .iter()
            .filter_map(|run| Some(format!("{}: {}", run.label, run.doubt.as_ref()?)));
        self.notes.extend(doubts);
        Self { records, fields, runs, ..self }
    }

    /// What its table, figures and findings lead with. Physical losses and input are no fault of a
    /// step, so where they rule one out, that is the numerical error.
    pub(super) fn judge(&self) -> Options {
        self.options.allowing_for(self.has_losses && self.dt.is_none())
    }

    /// Whose code made the runs: a line for each different answer.
    pub fn code(&self) -> Vec<String> {
        let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
        for run in self.records.iter().filter(|run| !run.code_in_words.is_empty()) {
            match groups.iter_mut().find(|group| group.0 == run.code_in_words) {
                Some(group) => group.1.push(&run.family),
                None => groups.push((&run.code_in_words, vec![&run.family])),
            }
        }
        if let [(only, _)] = groups[..] {
            return vec![format!("Code: {only}.")];
        }
        let line = |(code, mut names): (&str, Vec<&str>)| {
            names.dedup();
            format!("Code for {}: {code}.", names.join("; "))
        };
        groups.into_iter().map(line).collect()
    }

    /// A row of headings, then a row for each run.
    pub fn table(&self) -> Vec<Vec<String>> {
        record::table(&self.records, &self.judge())
    }

    /// The summary, the table and the findings, for a terminal.
    pub fn text(&self) -> String {
        let table = self.table();
        let width = |k: usize| table.iter().map(|row| row[k].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..table[0].len()).map(width).collect();
        let mut lines = vec![printable(&self.summary), String::new(), printable(&self.subtitle)];
        lines.extend(self.code().iter().map(|line| printable(line)).chain([String::new()]));
        for row in &table {
            let cells = row.iter().zip(&widths).enumerate().map(|(k, (cell, &width))| match k {
                0 => format!("{cell:<width$}"),
                _ => format!("  {cell:>width$}"),
            });
            lines.push(cells.collect::<String>().trim_end().into());
        }
        for part in [&self.notes, &self.findings].into_iter().filter(|part| !part.is_empty()) {
            lines.push(String::new());
            lines.extend(part.iter().map(|line| printable(line)));
        }
        lines.join("\n")
    }

    /// A run's figures without its particles.
    pub(super) fn summary_json(&self, run: &Record) -> Json {
        json!({
            "label": run.label,
            "status": run.status(),
            "reliable": run.is_reliable(),
            "dt": run.dt,
            "integrator": run.integrator,
            "solver": run.solver,
            "code": run.code,
            "code_reason": run.code_reason,
            "code_edited": run.code_edited,
            "precision": run.precision.name(),
            "steps": run.steps,
            "time": run.time,
            "passes": run.passes(&self.options),
            "energy": {
                "initial": run.first(Channel::Total),
                "final": run.last(Channel::Total),
                "mean": run.mean,
                "variation": run.variation,
                "lost": run.last(Channel::Lost),
                "input": run.last(Channel::Input),
                "error": run.last(Channel::Error),
                "error_by": run.has_causes().then(|| crate::report::error_by(|cause| run.last(cause))),
                "zero_height": run.zero_height,
            },
            "error_variation": run.error_variation,
            "constraint_error": run.drift,
        })
    }

    /// Writes the results as one JSON object.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        // Where the runs differ in their code, only each run's own field says.
        let same = |one: &&Record| self.records.iter().all(|run| run.code == one.code);
        let all = self.records.first().filter(same);
        let mut head = json!({
            "format": FORMAT,
            "title": self.title,
            "summary": self.summary,
            "findings": self.findings,
            "cures": self.cures.iter().map(Cure::json).collect::<Json>(),
            "command": self.command,
            "complete": self.complete,
            "code": all.map(|run| &run.code),
            "code_reason": all.map(|run| &run.code_reason),
            "tolerance": self.options.tolerance,
            "numerical": self.options.numerical,
            "lossless": self.options.lossless,
            "has_losses": self.has_losses,
            "warnings": self.notes,
        });
        for (key, value) in self.fields.as_object().into_iter().flatten() {
            head[key] = value.clone();
        }
        let head = head.to_string();
        write!(out, "{},\"runs\":[", &head[..head.len() - 1])?;
        for (k, run) in self.runs.iter().enumerate() {
            out.write_all(if k == 0 { b"" } else { b"," })?;
            out.write_all(run)?;
        }
        out.write_all(b"]}")
    }
}
