//! A finished run as JSON, as a summary to read, and as a figure.

use crate::causes::blame;
use crate::figure::{Figure, Series};
use crate::input::text::excerpt;
use crate::numbers::{percent, short};
use crate::scene::{Written, key};
use crate::{Channel, Probe, Run, Trace, mixed, printable};
use physics::{Precision, Vec3};
use serde_json::{Value as Json, json};
use std::io::{self, Write};

/// The version of the JSON results.
pub const FORMAT: u32 = 1;

/// The most rods or constraints in a summary.
const MOST_LISTED: usize = 30;

/// Writes the run's results as one JSON object. The particles stream, as a cloth may have a million.
pub fn write_json(out: &mut dyn Write, run: &Run) -> io::Result<()> {
    let (simulation, accounts, system) = (run.simulation(), run.accounts(), run.system());
    let (method, reactions, troubles) =
        (simulation.method(), simulation.reactions(), simulation.troubles());
    let mut warnings: Vec<String> =
        run.warnings().iter().map(|warning| warning.cause.clone()).collect();
    warnings.extend(run.cautions(reactions.redundant));
    let mut head = json!({
        "format": FORMAT,
        "title": run.scene().title(),
        "status": if run.diverged() || run.has_fault() { "diverged" } else { "ok" },
        "reliable": run.is_reliable(),
        "steps": simulation.steps(),
        "time": run.time(),
        "step_seconds": run.step_seconds(),
        "dt": method.dt,
        "integrator": method.name(),
        "solver": method.solver.name(),
        "mixed": Some(mixed::in_words(run.method_changes())).filter(|words| !words.is_empty()),
        "path": simulation.path(),
        "precision": simulation.precision().name(),
        "code": simulation.code(),
        "code_reason": simulation.code_reason(),
        "code_edited": run.runs_edited_step(),
        "energy": {
            "initial": accounts.initial.total(),
            "final": accounts.now.total(),
            "kinetic": accounts.now.kinetic,
            "gravitational": accounts.now.gravitational,
            "elastic": accounts.now.elastic,
            "mean": accounts.mean(),
            "variation": accounts.variation(),
            "lost": accounts.lost,
            "input": accounts.input,
            "error": accounts.error(),
            "error_by": error_by(|cause| cause.of(run)),
            "zero_height": system.world.zero_height,
        },
        "constraint_error": simulation.worst_constraint_error(),
        "redundant": reactions.redundant,
        "unconverged": troubles.failed_solves(),
        "warnings": warnings,
        "rods": reactions.tension.iter().map(|tension| json!({ "tension": tension })).collect::<Json>(),
        "constraints": constraints(run).map(|one| json!({ "lambda": one.lambda(run.system().state(run.time()), &reactions) })).collect::<Json>(),
        "probes": by_probe(run, |probe| Some(probe.value.into())),
        "amplitudes": by_probe(run, |probe| Some(probe.amplitude().into())),
        "sections": by_probe(run, |probe| probe.period.map(|_| json!(probe.section))),
    });
    if let Some(divergence) = run.divergence() {
        head["reason"] = divergence.reason.into();
        head["suggested_dt"] = divergence.suggested_dt.into();
    }
    if let Some(cloth) = &system.cloth {
        let [mean, max] = cloth.strain(&system.particles.x);
        head["cloth"] = json!({ "links": cloth.link_count(), "pieces": cloth.pieces(), "mean_strain": mean, "max_strain": max });
    }
    let head = head.to_string();
    write!(out, "{},\"particles\":{{", &head[..head.len() - 1])?;
    let named = (0..reactions.force.len()).map(|i| (run.names().name(i), i));
    for (k, (name, i)) in named.chain(run.names().twins()).enumerate() {
        let list = |v: &Vec3| json!([v.x, v.y, v.z]);
        let (x, v) = (list(&system.particles.x[i]), list(&system.particles.v[i]));
        let (comma, name) = (if k == 0 { "" } else { "," }, Json::from(name));
        write!(
            out,
            "{comma}{name}:{{\"position\":{x},\"velocity\":{v},\"constraint_force\":{}}}",
            list(&reactions.force[i])
        )?;
    }
    write!(out, "}}}}")
}

/// Each `[[constraint]]`.
fn constraints(run: &Run) -> impl Iterator<Item = Written<'_>> {
    let all = run.scene().written_constraints(run.system()).into_iter();
    all.filter(|one| one.item.section().name == key::constraint::SECTION)
}

/// What `field` gives for each probe, by the probe's name.
fn by_probe(run: &Run, field: impl Fn(&Probe) -> Option<Json>) -> Json {
    run.probes().iter().filter_map(|probe| Some((probe.name.clone(), field(probe)?))).collect()
}

/// A probe's value and its amplitude.
pub fn probe(probe: &Probe) -> String {
    let with_unit = |value: f64| format!("{} {}", short(value), probe.unit).trim_end().to_string();
    let value = if probe.value.is_finite() { with_unit(probe.value) } else { "undefined".into() };
    let amplitude = probe.amplitude().map(|size| format!(", amplitude {}", with_unit(size)));
    value + &amplitude.unwrap_or_default()
}

/// Each cause of error by its name, with its `part`.
pub(crate) fn error_by(part: impl Fn(Channel) -> f64) -> Json {
    Channel::CAUSES.iter().map(|&cause| (cause.name(), part(cause))).collect()
}

fn joules(energy: f64) -> String {
    if energy.is_finite() { format!("{} J", short(energy)) } else { "undefined".into() }
}

/// The numerical error, and what has caused it.
pub fn error(run: &Run) -> String {
    let error = run.accounts().error();
    let parts = Channel::CAUSES.iter().map(|cause| cause.of(run).abs());
    // Anything less is rounding.
    match parts.sum::<f64>() > 1e-12 * run.accounts().scale() && !run.diverged() {
        true => format!("{} J: {}", short(error), blame(run.scene(), |c| c.of(run), |_| "")),
        false => joules(error),
    }
}

/// The method in a few words, such as "rk4, multiplier, dt = 0.001 s". A mixed run has all of its own.
pub fn method(run: &Run) -> String {
    let method = &run.first_method;
    let mut words = vec![method.name().to_string()];
    if method.solver.uses_integrator() {
        words.push(method.solver.name().into());
    }
    words.push(format!("dt = {} s", short(method.dt)));
    if method.substeps > 1 {
        words.push(format!("{} substeps", method.substeps));
    }
    if method.iterations > 1 && method.solver.uses_passes() {
        words.push(format!("{} passes", method.iterations));
    }
    if method.precision == Precision::Single && run.simulation().path() != "plain" {
        words.push("single precision".into());
    }
    match run.method_changes() {
        [] => words.join(", "),
        changes => format!("mixed: {}, then {}", words.join(", "), mixed::in_words(changes)),
    }
}

/// Whose code is running and, unless it is the lab's own, why.
pub fn code(run: &Run) -> String {
    let simulation = run.simulation();
    match (simulation.code_reason(), simulation.path()) {
        _ if run.system().stepper.is_some() => "your own step".into(),
        (None, _) if run.runs_edited_step() => format!("{}, edited", simulation.code()),
        (None, _) => simulation.code().into(),
        (Some(reason), "plain") => format!("the engine, because {reason}"),
        (Some(reason), path) => format!("the engine's {path} path, because {reason}"),
    }
}

/// The variation, with the two things that it depends on.
pub fn variation(run: &Run) -> String {
    let (ratio, zero) =
        (percent(run.accounts().variation()), short(run.system().world.zero_height));
    let of = if run.method_changes().is_empty() { "" } else { " of a mixed run" };
    format!("{ratio} over {} s{of}, with zero height at z = {zero} m", short(run.time()))
}

/// Each rod's tension at the end. Of many rods it gives only the extremes.
fn tensions(run: &Run, tension: &[f64]) -> Vec<String> {
    let line = |k: usize| {
        let rod = &run.system().rods[k];
        let [a, b] = rod.distance.between.map(|i| printable(&run.names().name(i)));
        match tension[k] {
            _ if rod.cut => format!("{a}–{b} is cut"),
            force if force < 0.0 => format!("{a}–{b} {} N (squeezed)", short(force)),
            force => format!("{a}–{b} {} N", short(force)),
        }
    };
    let mut rods: Vec<usize> = (0..tension.len()).collect();
    if rods.len() <= MOST_LISTED {
        return rods.into_iter().map(line).collect();
    }
    rods.sort_by(|&a, &b| tension[a].total_cmp(&tension[b]));
    vec![
        format!("{}, the greatest", line(rods[rods.len() - 1])),
        format!("{}, the least; --json lists all {}", line(rods[0]), rods.len()),
    ]
}

/// The results as a few lines of text.
pub fn summary(run: &Run) -> String {
    let (simulation, accounts, system) = (run.simulation(), run.accounts(), run.system());
    let (steps, seconds) = (simulation.steps(), crate::numbers::figures(run.step_seconds(), 2));
    let mut rows = vec![
        ("method", method(run)),
        ("code", code(run)),
        ("steps", format!("{steps}, to t = {} s, in {seconds} s", short(run.time()))),
        (
            "energy",
            format!(
                "{} at the start, {} at the end",
                joules(accounts.initial.total()),
                joules(accounts.now.total())
            ),
        ),
        ("lost", joules(accounts.lost)),
        ("put in", joules(accounts.input)),
        ("numerical error", error(run)),
        ("variation", variation(run)),
        ("constraint error", format!("{} m at most", short(simulation.worst_constraint_error()))),
    ];
    if let Some(cloth) = &system.cloth {
        let [mean, max] = cloth.strain(&system.particles.x).map(|strain| percent(Some(strain)));
        let mut row = format!("{} links in {} piece(s)", cloth.link_count(), cloth.pieces());
        row.extend((!run.diverged()).then(|| format!("; strain {mean} mean, {max} at most")));
        rows.push(("cloth", row));
    }
    let reactions = simulation.reactions();
    if !run.diverged() {
        let names = std::iter::once("tension at end").chain(std::iter::repeat(""));
        rows.extend(names.zip(tensions(run, &reactions.tension)));
        let lambda = |one: Written| {
            format!(
                "{} N for {}",
                short(one.lambda(run.system().state(run.time()), &reactions)),
                printable(&excerpt(&one.name()))
            )
        };
        let names = std::iter::once("λ at end").chain(std::iter::repeat(""));
        rows.extend(names.zip(constraints(run).take(MOST_LISTED).map(lambda)));
        let reading = |one: &Probe| printable(&format!("{} = {}", one.name, probe(one)));
        let names = std::iter::once("probe at end").chain(std::iter::repeat(""));
        rows.extend(names.zip(run.probes().iter().map(reading)));
    }
    let mut text = printable(run.scene().title());
    text.extend(rows.iter().map(|(name, value)| format!("\n  {name:<18}{value}")));
    let notes = run.divergence().map(|divergence| divergence.reason).into_iter();
    text.extend(notes.chain(run.cautions(reactions.redundant)).map(|note| format!("\n{note}")));
    text
}

/// Two panels against time: the energies, and beneath them the numerical error and its causes.
pub fn figures(run: &Run, trace: &Trace) -> Vec<Figure> {
    let series = |channel: Channel, style| {
        let mut series = Series::new(channel.label(), trace.points(channel), style);
        series.exploded = run.diverged();
        series
    };
    let mut energy = Figure::new(run.scene().title(), "time (s)", "energy (J)");
    energy.subtitle = format!("{}; variation {}", method(run), variation(run));
    energy.subtitle.extend(run.doubt().map(|doubt| format!(". {doubt}")));
    let channels =
        [Channel::Total, Channel::Kinetic, Channel::Potential, Channel::Lost, Channel::Input];
    for (style, channel) in channels.into_iter().enumerate() {
        if style < 3 || channel.of(run) != 0.0 {
            energy.series.push(series(channel, style));
        }
    }
    let mut error = Figure::new("Numerical error: E − E₀ − put in + lost", "time (s)", "error (J)");
    error.series.push(series(Channel::Error, 0));
    error.series.extend(trace.causes().iter().map(|curve| series(curve.0, style_of(curve.0))));
    (energy.moments, error.moments) = (moments(run), moments(run));
    vec![energy, error]
}

/// Where a plot of `run` marks its changes of method. A dragged slider makes many, and gets one name.
pub fn moments(run: &Run) -> Vec<(f64, String)> {
    let changes = run.method_changes();
    let named = |(k, change): (usize, &mixed::MethodChange)| {
        let is_crowded = |next: &mixed::MethodChange| next.time - change.time < 0.05 * run.time();
        let name = if changes.get(k + 1).is_some_and(is_crowded) { "" } else { &change.keys };
        (change.time, name.to_string())
    };
    changes.iter().enumerate().map(named).collect()
}

/// A cause has the same style in every plot. Style 0 is left for the whole error.
pub fn style_of(cause: Channel) -> usize {
    1 + Channel::CAUSES.iter().position(|&other| other == cause).unwrap_or(0)
}
