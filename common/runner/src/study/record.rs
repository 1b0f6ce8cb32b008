//! What a study keeps of one run, whether it was made here or read from a file.

use super::Options;
use super::history::Row;
use crate::figure::Figure;
use crate::numbers::{percent, short};
use crate::{Channel, Probe, Run, printable};
use physics::Precision;

#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    /// What tells it from the study's other runs.
    pub label: String,
    /// The same without its dt. Runs that differ only in dt share a family.
    pub family: String,
    /// The name of its line in a plot against dt, if that is not its family.
    pub curve: Option<String>,
    /// Its family's order of convergence, in a word or two.
    pub convergence: String,
    pub integrator: String,
    pub solver: String,
    pub dt: f64,
    /// Whose code ran, as in the results of `run`, and all of that in a phrase.
    pub code: String,
    pub code_reason: Option<String>,
    pub code_edited: bool,
    pub precision: Precision,
    pub code_in_words: String,
    /// The other swept keys, and their values as TOML.
    pub set: Vec<(String, String)>,
    pub diverged: bool,
    /// Why it should not be believed, though it has not diverged.
    pub doubt: Option<String>,
    pub steps: u64,
    pub time: f64,
    /// Wall time spent stepping, s.
    pub seconds: Option<f64>,
    pub zero_height: f64,
    pub mean: f64,
    pub most_kinetic: f64,
    pub variation: Option<f64>,
    pub error_variation: Option<f64>,
    /// The largest violation of a hard constraint, m.
    pub drift: f64,
    /// How far its final positions are from those of a much finer run, m.
    pub position_error: Option<f64>,
    pub rows: Vec<Row>,
    pub probes: Vec<Reading>,
    /// A plot of the probe that is shown, and which one that is.
    pub shown_probe: Option<(usize, Figure)>,
}

/// A probe at the end of a run.
#[derive(Clone, Debug, Default)]
pub(super) struct Reading {
    pub name: String,
    pub unit: String,
    /// Such as "angle (rad)".
    pub label: String,
    pub value: f64,
    pub amplitude: Option<f64>,
}

impl Record {
    pub fn of(run: &Run, rows: Vec<Row>) -> Self {
        let (simulation, accounts) = (run.simulation(), run.accounts());
        let method = simulation.method();
        let reading = |probe: &Probe| Reading {
            name: probe.name.clone(),
            unit: probe.unit.clone(),
            label: probe.label(),
            value: probe.value,
            amplitude: probe.amplitude(),
        };
        Self {
            integrator: method.name().into(),
            solver: method.solver.name().into(),
            dt: method.dt,
            code: simulation.code().into(),
            code_reason: simulation.code_reason().map(String::from),
            code_edited: run.runs_edited_step(),
            precision: simulation.precision(),
            code_in_words: crate::report::code(run),
            diverged: run.diverged() || run.has_fault(),
            doubt: run.doubt(),
            steps: simulation.steps(),
            time: run.time(),
            seconds: Some(run.step_seconds()),
            zero_height: run.system().world.zero_height,
            mean: accounts.mean(),
            most_kinetic: accounts.most_kinetic,
            variation: accounts.variation(),
            error_variation: accounts.error_variation(),
            drift: simulation.worst_constraint_error(),
            rows,
            probes: run.probes().iter().map(reading).collect(),
            ..Self::default()
        }
    }

    pub fn curve(&self) -> String {
        self.curve.clone().unwrap_or_else(|| self.family.clone())
    }

    pub fn first(&self, channel: Channel) -> f64 {
        self.rows.first().map_or(0.0, |row| row.get(channel))
    }

    /// The last finite value.
    pub fn last(&self, channel: Channel) -> f64 {
        self.rows.last().map_or(0.0, |row| row.get(channel))
    }

    /// The largest size that `channel` had.
    pub fn largest(&self, channel: Channel) -> f64 {
        self.rows.iter().map(|row| row.get(channel).abs()).fold(0.0, f64::max)
    }

    /// The variation that `options` judge. A run that diverged has none.
    pub fn measure(&self, options: &Options) -> Option<f64> {
        let ratio = if options.numerical { self.error_variation } else { self.variation };
        ratio.filter(|_| !self.diverged)
    }

    pub fn passes(&self, options: &Options) -> bool {
        self.measure(options).is_some_and(|ratio| ratio <= options.tolerance)
    }

    pub fn is_reliable(&self) -> bool {
        !self.diverged && self.doubt.is_none()
    }

    /// Whether physics took or gave more than round-off.
    pub fn has_losses(&self) -> bool {
        let size = self.largest(Channel::Total).max(self.most_kinetic);
        self.largest(Channel::Lost) + self.largest(Channel::Input) > 1e-9 * size
    }

    /// The sum of the sizes of the error's parts, which cannot cancel. A file that was saved without
    /// the parts has zero.
    pub fn gross_error(&self) -> f64 {
        Channel::CAUSES.iter().map(|&cause| self.largest(cause)).sum()
    }

    /// Whether the parts of the error are known.
    pub fn has_causes(&self) -> bool {
        self.gross_error() > 0.0 || self.largest(Channel::Error) == 0.0
    }

    /// Its name in a legend.
    pub fn marked_label(&self) -> String {
        format!("{}{}", self.label, if self.doubt.is_some() { " (unreliable)" } else { "" })
    }

    pub fn status(&self) -> &'static str {
        if self.diverged { "diverged" } else { "ok" }
    }

    /// Whether the mean is so near zero that no variation is small beside it.
    pub fn has_zero_mean(&self) -> bool {
        self.mean.abs() <= 1e-3 * self.most_kinetic
    }

    /// Whether the mean is so small beside the kinetic energy that the variation says little.
    pub fn has_small_mean(&self) -> bool {
        !self.diverged && self.mean.abs() < 0.25 * self.most_kinetic
    }
}

/// A variation as a percentage, with enough figures to tell it from the tolerance.
fn shown(ratio: Option<f64>, tolerance: f64) -> String {
    let text = |ratio: f64, count| crate::numbers::figures(100.0 * ratio, count);
    let Some(ratio) = ratio.filter(|&ratio| ratio > tolerance) else { return percent(ratio) };
    let count = (3..12).find(|&count| text(ratio, count) != text(tolerance, count));
    format!("{}%", text(ratio, count.unwrap_or(3)))
}

/// The table that is shown: a row of headings, then a row for each run. A column with nothing
/// to say is left out.
pub(super) fn table(records: &[Record], options: &Options) -> Vec<Vec<String>> {
    let number = |value: f64| crate::numbers::figures(value, 3);
    let unless_zero = |value: f64| if value == 0.0 { String::new() } else { number(value) };
    let within = format!("within {}", percent(Some(options.tolerance)));
    let judged = if options.numerical { "error variation" } else { "variation" };
    // A cause has a column if it shares some run's error with another.
    let plays_a_part = |run: &Record, cause| run.largest(cause) > 1e-4 * run.gross_error() + 1e-13;
    let mut causes = Channel::CAUSES.to_vec();
    causes.retain(|&cause| records.iter().any(|run| !run.diverged && plays_a_part(run, cause)));
    if causes == [Channel::Integrator] {
        causes.clear();
    }
    let mut headings: Vec<_> =
        ["run", "dt (s)", "steps", judged, &within, "error (J)"].map(String::from).into();
    headings.extend(causes.iter().map(|cause| format!("by {}", cause.label())));
    let others =
        ["variation", "lost (J)", "put in (J)", "drift (m)", "position error (m)", "cost (s)"];
    headings.extend(others.map(String::from));
    for probe in records.iter().take(1).flat_map(|run| &run.probes) {
        headings.extend([printable(&probe.label), "its amplitude".into()]);
    }
    let mut rows = vec![headings];
    for run in records {
        let mut row = vec![printable(&run.family), short(run.dt), run.steps.to_string()];
        if run.diverged {
            row.extend([format!("diverged at {} s", number(run.time)), "no".into()]);
        } else {
            let passes = if run.passes(options) { "yes" } else { "no" };
            row.extend([
                shown(run.measure(options), options.tolerance),
                format!("{passes}{}", if run.doubt.is_some() { ", unreliable" } else { "" }),
                number(run.last(Channel::Error)),
            ]);
            row.extend(causes.iter().map(|&cause| match plays_a_part(run, cause) {
                true => number(run.last(cause)),
                false => String::new(),
            }));
            row.extend([
                if options.numerical && run.has_losses() {
                    percent(run.variation)
                } else {
                    String::new()
                },
                unless_zero(run.last(Channel::Lost)),
                unless_zero(run.last(Channel::Input)),
                unless_zero(run.drift),
                run.position_error.map(number).unwrap_or_default(),
                run.seconds.map(|time| crate::numbers::figures(time, 2)).unwrap_or_default(),
            ]);
            let readings = run.probes.iter().flat_map(|probe| [Some(probe.value), probe.amplitude]);
            row.extend(readings.map(|value| value.map(short).unwrap_or_default()));
        }
        row.resize(rows[0].len(), String::new());
        rows.push(row);
    }
    let used: Vec<usize> =
        (0..rows[0].len()).filter(|&k| rows[1..].iter().any(|row| !row[k].is_empty())).collect();
    rows.iter().map(|row| used.iter().map(|&k| row[k].clone()).collect()).collect()
}
