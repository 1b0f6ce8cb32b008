//! A report as files: a page, two tables and the figures.

use super::history::Row;
use super::options::FORMAT;
use super::record::{Reading, Record};
use super::{Chart, Report, figures, html};
use crate::outputs::MARK;
use crate::table::{CHANNELS, FIRST_CHANNELS, heading, inert};
use crate::{Channel, Result, figure};

impl Report {
    /// The whole report as one page that needs no other file.
    pub fn html(&self) -> Result<String> {
        html::page(self)
    }

    /// The name of every file that [`files`](Self::files) may give.
    pub fn file_names() -> Vec<String> {
        let pictures =
            figures::NAMES.iter().flat_map(|name| [format!("{name}.svg"), format!("{name}.png")]);
        ["report.html", "runs.csv", "energy.csv"]
            .map(String::from)
            .into_iter()
            .chain(pictures)
            .collect()
    }

    /// The name and contents of each file: the page, two tables, and each figure as SVG and PNG.
    pub fn files(&self) -> Result<Vec<(String, Vec<u8>)>> {
        let mut files = vec![
            ("report.html".into(), self.html()?.into_bytes()),
            ("runs.csv".into(), self.runs_csv()),
            ("energy.csv".into(), self.energy_csv()),
        ];
        for Chart { name, figure, .. } in &self.charts {
            let [svg, png] = figure::for_report(figure)?;
            files.extend([(format!("{name}.svg"), svg), (format!("{name}.png"), png)]);
        }
        Ok(files)
    }

    /// Tidy CSV. Each row begins with the columns that identify its run; `rows` gives the rest.
    fn csv(&self, headings: &[&str], rows: impl Fn(&Record) -> Vec<Vec<String>>) -> Vec<u8> {
        let swept = self.records.iter().take(1).flat_map(|run| &run.set).map(|set| set.0.as_str());
        let header = ["run", "label", "dt_s", "integrator", "solver"].into_iter().chain(swept);
        let header = header.chain(headings.iter().copied()).chain([MARK]);
        let mut out = csv::Writer::from_writer(Vec::new());
        let mut write =
            |row: Vec<String>| out.write_record(row).expect("the rows are equally long");
        write(header.map(inert).collect());
        for (k, run) in self.records.iter().enumerate() {
            let mut start = vec![k.to_string(), inert(&run.label), cell(Some(run.dt))];
            start.extend([inert(&run.integrator), inert(&run.solver)]);
            let value = |text: &str| text.parse().map_or_else(|_| inert(text), |x| cell(Some(x)));
            start.extend(run.set.iter().map(|set| value(&set.1)));
            for row in rows(run) {
                write([&start[..], &row, &[FORMAT.to_string()]].concat());
            }
        }
        out.into_inner().expect("writing to memory cannot fail")
    }

    fn runs_csv(&self) -> Vec<u8> {
        let headings = "status steps time_s step_seconds zero_height_m initial_J final_J mean_J \
                        variation error_variation lost_J input_J error_J constraint_error_m \
                        position_error_m code code_edited reliable";
        let headings = headings.split(' ').chain(CHANNELS[FIRST_CHANNELS..].iter().copied());
        let probes = self.records.first().map_or(&[][..], |run| &run.probes);
        let both = |probe: &Reading| {
            [
                heading(&probe.name, &probe.unit),
                heading(&format!("{}_amplitude", probe.name), &probe.unit),
            ]
        };
        let of_probes: Vec<String> = probes.iter().flat_map(both).collect();
        let headings = Vec::from_iter(
            headings.map(|name| -> &str { name }).chain(of_probes.iter().map(String::as_str)),
        );
        self.csv(&headings, |run| {
            let last = |channel| Some(run.last(channel));
            let numbers = [
                Some(run.time),
                run.seconds,
                Some(run.zero_height),
                Some(run.first(Channel::Total)),
                last(Channel::Total),
                Some(run.mean),
                run.variation,
                run.error_variation,
                last(Channel::Lost),
                last(Channel::Input),
                last(Channel::Error),
                Some(run.drift),
                run.position_error,
            ];
            let code =
                [inert(&run.code), run.code_edited.to_string(), run.is_reliable().to_string()];
            let causes =
                Channel::CAUSES.iter().map(|&cause| cell(last(cause).filter(|_| run.has_causes())));
            let words = [run.status().into(), run.steps.to_string()];
            let readings = (0..probes.len()).map(|k| run.probes.get(k).filter(|_| !run.diverged));
            let readings = readings
                .flat_map(|one| [one.map(|one| one.value), one.and_then(|one| one.amplitude)]);
            let cells = words.into_iter().chain(numbers.map(cell)).chain(code).chain(causes);
            vec![cells.chain(readings.map(cell)).collect()]
        })
    }

    fn energy_csv(&self) -> Vec<u8> {
        self.csv(&[&["time_s"], &CHANNELS[..]].concat(), |run| {
            let known = if run.has_causes() { CHANNELS.len() } else { FIRST_CHANNELS };
            let cells = |row: &Row| {
                let values = (0..CHANNELS.len()).map(|k| row.values[..known].get(k).copied());
                [Some(row.time)].into_iter().chain(values).map(cell).collect()
            };
            run.rows.iter().map(cells).collect()
        })
    }
}

/// A number that reads back to the same bits, or an empty cell.
fn cell(number: Option<f64>) -> String {
    number.filter(|x| x.is_finite()).map(|x| format!("{x:?}")).unwrap_or_default()
}
