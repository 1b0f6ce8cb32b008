//! The figures of a study.

use super::fit::{self, Trend};
use super::record::Record;
use super::{Chart, Options, Report};
use crate::Channel;
use crate::figure::{COLOURS, DASH_PATTERNS as DASHES, Figure, Series};
use crate::numbers::{percent, short};
use crate::report::style_of;

/// The name of every chart that a study may have.
pub(super) const NAMES: [&str; 9] =
    ["energy", "error", "causes", "variation", "order", "cost", "drift", "probe", "amplitude"];

/// The charts of a sweep, or of saved runs. `simulated` runs also have a cost.
pub(super) fn of_runs(runs: &[Record], report: &Report, simulated: bool) -> Vec<Chart> {
    let all: Vec<&Record> = runs.iter().collect();
    let mut charts = Vec::from_iter(amplitude(&all, report).into_iter().chain(probe(&all)));
    charts.extend([energy(&all), error(&all)]);
    // Of each family's finest run, the one with most to explain.
    let finest = families(&all, Record::curve).into_iter().filter_map(|(_, family)| {
        family.into_iter().filter(|run| !run.diverged).min_by(|a, b| a.dt.total_cmp(&b.dt))
    });
    let explained = finest.filter_map(|run| Some((run.gross_error(), causes(run)?)));
    charts.extend(explained.max_by(|a, b| a.0.total_cmp(&b.0)).map(|most| most.1));
    charts.push(variation(&all, report));
    charts.extend(order(&all));
    charts.extend(simulated.then(|| cost(&all)));
    charts.extend(drift(&all));
    titled(charts, report)
}

/// The charts of a search. Against time, only a few of its runs are shown.
pub(super) fn of_search(runs: &[Record], report: &Report) -> Vec<Chart> {
    let all: Vec<&Record> = runs.iter().collect();
    let finest = runs.last().map_or(1.0, |run| run.dt);
    let answer = report.dt.or(report.numerical_dt);
    let around = answer.unwrap_or(16.0 * finest);
    let mut shown: Vec<&Record> = Vec::new();
    for wanted in [16.0, 4.0, 1.0, 0.25, 0.0625].map(|factor| factor * around) {
        let gap = |run: &Record| (run.dt / wanted).ln().abs();
        shown.extend(runs.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))));
    }
    shown.dedup_by_key(|run| run.dt);
    let mut charts = vec![variation(&all, report), energy(&shown), error(&shown)];
    let judged = runs.iter().rfind(|run| !run.diverged && answer.is_none_or(|dt| dt == run.dt));
    charts.extend(judged.and_then(causes));
    titled(charts, report)
}

fn titled(mut charts: Vec<Chart>, report: &Report) -> Vec<Chart> {
    charts.iter_mut().for_each(|chart| chart.figure.subtitle.clone_from(&report.subtitle));
    charts
}

fn log_log(title: &str, x: &str, y: &str) -> Figure {
    Figure { x_log: true, y_log: true, ..Figure::new(title, x, y) }
}

/// The runs of each family, in the order in which the families first appear.
fn families<'a>(
    runs: &[&'a Record],
    name: impl Fn(&Record) -> String,
) -> Vec<(String, Vec<&'a Record>)> {
    let mut all: Vec<(String, Vec<&Record>)> = Vec::new();
    for &run in runs {
        let name = name(run);
        match all.iter_mut().find(|family| family.0 == name) {
            Some(family) => family.1.push(run),
            None => all.push((name, vec![run])),
        }
    }
    all
}

/// A curve for each run. One whose error is ten times all the energy that the best run ever has
/// is drawn as blown up even if it has not diverged, so that it does not flatten the others.
fn against_time(runs: &[&Record], points: impl Fn(&Record) -> Vec<[f64; 2]>) -> Vec<Series> {
    let limit = best(runs).map_or(f64::INFINITY, |run| {
        10.0 * (run.largest(Channel::Total) + run.most_kinetic + run.largest(Channel::Error))
    });
    let curve = |(style, run): (usize, &&Record)| Series {
        exploded: run.diverged || run.largest(Channel::Error) > limit,
        ..Series::new(run.marked_label(), points(run), style)
    };
    styles(runs).into_iter().zip(runs).map(curve).collect()
}

/// Where there are enough of both, a family keeps its colour and the dashes tell its runs apart.
fn styles(runs: &[&Record]) -> Vec<usize> {
    let families = families(runs, Record::curve);
    let fits = families.len() <= COLOURS.len() && families.iter().all(|one| one.1.len() <= DASHES);
    let style = |run: &&Record| {
        let (colour, dashes) = families.iter().enumerate().find_map(|(colour, family)| {
            Some((colour, family.1.iter().position(|other| std::ptr::eq(*other, *run))?))
        })?;
        (0..DASHES).map(|k| colour + k * COLOURS.len()).find(|style| style % DASHES == dashes)
    };
    match fits && (2..runs.len()).contains(&families.len()) {
        true => runs.iter().filter_map(style).collect(),
        false => (0..runs.len()).collect(),
    }
}

/// The run with the least error, of those that reached the end.
fn best<'a>(runs: &[&'a Record]) -> Option<&'a Record> {
    let error = |run: &Record| run.largest(Channel::Error);
    runs.iter().copied().filter(|run| !run.diverged).min_by(|a, b| error(a).total_cmp(&error(b)))
}

fn energy(runs: &[&Record]) -> Chart {
    let mut figure = Figure::new("Energy against time", "time (s)", "total energy (J)");
    figure.series = against_time(runs, |run| {
        run.rows.iter().map(|row| [row.time, row.get(Channel::Total)]).collect()
    });
    let caption =
        "Kinetic plus potential energy. With no losses or input, the true curve is level.";
    Chart { name: "energy", caption, figure }
}

/// The energy that errors are measured against, in J, and its name. It is one for all the runs,
/// so that their curves can be compared.
fn yardstick(runs: &[&Record]) -> (f64, String) {
    let start = runs.first().map_or(0.0, |run| run.first(Channel::Total).abs());
    let kinetic = best(runs).map_or(0.0, |run| run.most_kinetic);
    let size = if start >= 0.25 * kinetic { start } else { kinetic };
    let size = if size > 0.0 { size } else { 1.0 };
    (size, format!("{} J", short(size)))
}

fn error(runs: &[&Record]) -> Chart {
    let (size, name) = yardstick(runs);
    let y = format!("largest |error| so far / {name}");
    // Against a linear time, the logarithm of a steady drift would flatten out as if it were bounded.
    let mut figure = log_log("Relative energy error against time", "time (s)", &y);
    figure.series = against_time(runs, |run| {
        let mut largest = 0.0_f64;
        let so_far = |row: &super::history::Row| {
            largest = largest.max(row.get(Channel::Error).abs());
            [row.time, largest / size]
        };
        // The first few steps lie decades below the rest, and would take up most of the plot.
        let points: Vec<_> = run.rows.iter().map(so_far).collect();
        points.into_iter().filter(|point| point[0] >= run.time / 200.0).collect()
    });
    let caption = "The error is E − E₀ − put in + lost: the energy that the method made up or threw \
                   away. A level curve is bounded. A steady drift is a straight line of slope 1, and \
                   a curve that bends upwards is blowing up.";
    Chart { name: "error", caption, figure }
}

/// One run's error and its parts, unless it is all the integrator's.
fn causes(run: &Record) -> Option<Chart> {
    let points = |channel| run.rows.iter().map(|row| [row.time, row.get(channel)]).collect();
    let parts = crate::causes::visible(points);
    parts.first()?;
    let title = format!("The error by its cause: {}", run.marked_label());
    let mut figure = Figure::new(title, "time (s)", "error (J)");
    figure.series.push(Series::new("whole error", points(Channel::Error), 0));
    let curve = |(cause, points): (Channel, _)| Series::new(cause.label(), points, style_of(cause));
    figure.series.extend(parts.into_iter().map(curve));
    let caption = "Feedback is the work of the forces of wires and rods, projection that of moving \
                   back onto them, and contact that of lifting out of obstacles. The integrator has \
                   the rest. Parts of opposite sign hide each other in the whole.";
    Some(Chart { name: "causes", caption, figure })
}

fn variations(runs: &[&Record], options: &Options) -> Vec<[f64; 2]> {
    fit::tidy(runs.iter().filter_map(|run| Some([run.dt, run.measure(options)?])))
}

pub(super) fn trend(runs: &[&Record], options: &Options) -> Trend {
    // Steps that are close together say little about a slope.
    let mut points = variations(runs, options);
    let spread = points.len() > 8;
    points.dedup_by(|next, kept| spread && next[0] < 1.3 * kept[0]);
    Trend::of(&points)
}

fn dots(name: String, points: Vec<[f64; 2]>, style: usize) -> Series {
    Series { markers: true, ..Series::new(name, points, style) }
}

/// Crosses above all the curves, at the x of each run that diverged.
fn mark_diverged(figure: &mut Figure, crosses: &[(f64, usize)]) {
    let heights = figure.series.iter().flat_map(|series| &series.points).map(|point| point[1]);
    let top = heights.chain(figure.levels.iter().map(|level| level.0)).reduce(f64::max);
    let (top, heights) =
        (top.unwrap_or(1.0), figure.series.iter().flat_map(|series| &series.points));
    let bottom = heights.map(|point| point[1]).filter(|&y| y > 0.0).fold(top / 10.0, f64::min);
    let rung = (top / bottom).powf(0.07);
    for (k, &(x, style)) in crosses.iter().enumerate() {
        // Crosses at the same x stand one above another.
        let beneath = crosses[..k].iter().filter(|cross| cross.0 == x).count().min(6);
        let points = vec![[x, top * rung.powi(2 + beneath as i32)]];
        figure.series.push(Series { exploded: true, ..dots(String::new(), points, style) });
    }
}

/// The swept key to plot against, if dt is the same in every run and that key's values are numbers.
fn parameter(runs: &[&Record]) -> Option<usize> {
    let first = runs.first().filter(|first| runs.iter().all(|run| run.dt == first.dt))?;
    let numeric = |k: &usize| runs.iter().all(|run| run.set[*k].1.parse::<f64>().is_ok());
    (0..first.set.len())
        .filter(numeric)
        .find(|&k| runs.iter().any(|run| run.set[k] != first.set[k]))
}

/// Plots `y` of each run against the swept key number `k`. Returns the places of the runs that diverged.
fn against_parameter(
    figure: &mut Figure,
    (runs, k): (&[&Record], usize),
    report: &Report,
    y: impl Fn(&Record) -> Option<f64>,
) -> Vec<(f64, usize)> {
    let (key, x) = (&runs[0].set[k].0, |run: &Record| run.set[k].1.parse::<f64>().unwrap_or(0.0));
    let unit = report.scene.as_ref().and_then(|scene| scene.key(key).ok()).map_or("", |k| k.unit);
    figure.title += &format!(" against {key}");
    figure.x_label = if unit.is_empty() { key.clone() } else { format!("{key} ({unit})") };
    figure.x_log &= runs.iter().all(|run| x(run) > 0.0);
    let others = |run: &Record| run.family.replace(&format!(", {key} = {}", run.set[k].1), "");
    let mut crosses = Vec::new();
    for (style, (name, mut family)) in families(runs, others).into_iter().enumerate() {
        family.sort_by(|a, b| x(a).total_cmp(&x(b)));
        let points = family.iter().filter_map(|run| Some([x(run), y(run)?]));
        figure.series.push(dots(name, points.collect(), style));
        crosses.extend(family.iter().filter(|run| run.diverged).map(|run| (x(run), style)));
    }
    crosses
}

/// The probe that is shown, in every run. Past a few runs that would be a tangle.
fn probe(runs: &[&Record]) -> Option<Chart> {
    const MOST: usize = 12;
    let mut figure = runs.first().filter(|_| runs.len() <= MOST)?.shown_probe.clone()?.1;
    let curve = |(style, run): (usize, &&Record)| {
        let own = run.shown_probe.as_ref()?.1.series.first()?.clone();
        Some(Series { name: run.marked_label(), style, ..own })
    };
    figure.series = styles(runs).into_iter().zip(runs).filter_map(curve).collect();
    Some(Chart { name: "probe", caption: "The scene's probe, in each run.", figure })
}

/// The amplitude of that probe against a swept number: a resonance curve.
fn amplitude(runs: &[&Record], report: &Report) -> Option<Chart> {
    let (swept, k) = (parameter(runs)?, runs.first()?.shown_probe.as_ref()?.0);
    let probe = &runs[0].probes[k];
    let y = format!("amplitude of {}", probe.label);
    let mut figure = Figure::new(format!("Amplitude of {}", probe.name), "", y);
    let amplitude = |run: &Record| run.probes.get(k)?.amplitude.filter(|_| !run.diverged);
    let crosses = against_parameter(&mut figure, (runs, swept), report, amplitude);
    mark_diverged(&mut figure, &crosses);
    let caption = "Half of the way from the probe's least value to its greatest. It is taken over the \
                   second half of each run, unless the probe's own `after` gives another start.";
    Some(Chart { name: "amplitude", caption, figure })
}

fn variation(runs: &[&Record], report: &Report) -> Chart {
    let options = &report.judge();
    let title =
        if options.numerical { "Variation of the numerical error" } else { "Energy variation" };
    let y = format!("{} (%)", options.judged());
    let mut figure = log_log(&format!("{title} against dt"), "dt (s)", &y);
    let level = format!("tolerance {}", percent(Some(options.tolerance)));
    figure.levels.push((100.0 * options.tolerance, level));
    let in_percent = |[x, y]: [f64; 2]| [x, 100.0 * y];
    let mut crosses = Vec::new();
    if let Some(k) = parameter(runs) {
        figure.title = title.into();
        let share = |run: &Record| Some(100.0 * run.measure(options)?);
        crosses = against_parameter(&mut figure, (runs, k), report, share);
    } else {
        for (style, (name, family)) in families(runs, Record::curve).into_iter().enumerate() {
            let name = match trend(&family, options) {
                Trend::Slope(fit) => {
                    let [from, to] = fit.range;
                    let line = [from / 1.3, to * 1.3].map(|dt| in_percent([dt, fit.at(dt)]));
                    figure
                        .series
                        .push(Series { faint: true, ..Series::new("", line.into(), style) });
                    format!("{name}: slope {:.2}", fit.slope)
                }
                Trend::Floor => format!("{name}: floor"),
                Trend::Unclear => name,
            };
            let points = variations(&family, options).into_iter().map(in_percent).collect();
            figure.series.push(dots(name, points, style));
            crosses.extend(family.iter().filter(|run| run.diverged).map(|run| (run.dt, style)));
        }
    }
    if let Some(dt) = report.dt.or(report.numerical_dt) {
        let heights = figure.series.iter().flat_map(|series| &series.points).map(|point| point[1]);
        let (top, name) = (100.0 * options.tolerance, format!("the answer: dt = {} s", short(dt)));
        let line = vec![[dt, heights.fold(top / 10.0, f64::min)], [dt, top]];
        figure.series.push(Series::new(name, line, 1));
    }
    mark_diverged(&mut figure, &crosses);
    let caption = "A variation is (max − min) / |mean E| over every step. A pale line is a fitted \
                   power law: with slope p, halving dt divides the variation by 2 to the power p.";
    Chart { name: "variation", caption, figure }
}

/// A curve of dots for each family, through the points that its runs give.
fn by_family(runs: &[&Record], point: impl Fn(&Record) -> Option<[f64; 2]>) -> Vec<Series> {
    let curve = |(style, (name, mut family)): (usize, (String, Vec<&Record>))| {
        family.sort_by(|a, b| a.dt.total_cmp(&b.dt));
        dots(name, family.into_iter().filter_map(&point).collect(), style)
    };
    families(runs, Record::curve).into_iter().enumerate().map(curve).collect()
}

const POSITION_ERROR: &str = "error of the final positions (m)";

fn order(runs: &[&Record]) -> Option<Chart> {
    runs.iter().find(|run| run.position_error.is_some())?;
    let mut figure = log_log("Convergence of the final positions", "dt (s)", POSITION_ERROR);
    figure.series = by_family(runs, |run| Some([run.dt, run.position_error?]));
    for series in &mut figure.series {
        let run = runs.iter().find(|run| run.family == series.name);
        series.name.extend(run.map(|run| format!(": {}", run.convergence)));
    }
    let caption = "The distance from a run of the same method with a step 8 times finer than the \
                   finest. Its slope is the order of convergence.";
    Some(Chart { name: "order", caption, figure })
}

fn cost(runs: &[&Record]) -> Chart {
    let (size, name) = yardstick(runs);
    let y = format!("largest |energy error| / {name}");
    let mut figure = log_log("Error against computing cost", "time spent stepping (s)", &y);
    figure.series = by_family(runs, |run| {
        Some([run.seconds.filter(|_| !run.diverged)?, run.largest(Channel::Error) / size])
    });
    let caption = "Lower and further left is better. The times are those of the machine that made \
                   the runs, and very short ones are noisy.";
    Chart { name: "cost", caption, figure }
}

fn drift(runs: &[&Record]) -> Option<Chart> {
    runs.iter().find(|run| run.drift > 0.0)?;
    let y = "largest violation of a constraint (m)";
    let mut figure = Figure::new("Constraint drift against time", "time (s)", y);
    figure.y_log = true;
    figure.series = against_time(runs, |run| {
        let slot = |time: f64| (100.0 * time / run.time) as u64;
        let peak = |rows: &[super::history::Row]| {
            let points = rows.iter().map(|row| [row.time, row.get(Channel::Drift)]);
            points.max_by(|a, b| a[1].total_cmp(&b[1]))
        };
        run.rows.chunk_by(|a, b| slot(a.time) == slot(b.time)).filter_map(peak).collect()
    });
    let caption = "How far wires, rods and links are from being satisfied: the worst in each \
                   hundredth of the run.";
    Some(Chart { name: "drift", caption, figure })
}
