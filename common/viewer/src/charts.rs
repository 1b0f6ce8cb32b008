//! What the plots of a running scene hold. The window draws these figures, and exports the same ones.

use crate::chart::TIME;
use crate::lane::set_apart;
use crate::{Plot, Stage};
use runner::figure::{Figure, Series};
use runner::numbers::percent;
use runner::{Channel, Thinned, Trace, report};

/// The energy, the numerical error, and the third plot if there is one.
pub(crate) fn charts(stage: &Stage) -> Vec<Figure> {
    let mut all = vec![energy(stage), error(stage)];
    all.extend(third(stage));
    for chart in all.iter_mut().filter(|chart| chart.x_label == TIME) {
        chart.moments = report::moments(stage.run());
    }
    all
}

/// The same, with the headings that a file needs.
pub(crate) fn figures(stage: &Stage) -> Vec<Figure> {
    let (mut all, session, run) = (charts(stage), &stage.session, stage.run());
    let heading = report::figures(run, &Trace::default());
    for (chart, heading) in all.iter_mut().zip(heading) {
        (chart.title, chart.subtitle) = (heading.title, heading.subtitle);
    }
    for (k, lane) in session.lanes.iter().enumerate().skip(1) {
        let variation = if lane.run.diverged() {
            "diverged".into()
        } else {
            percent(lane.run.accounts().variation())
        };
        let stop = if all[0].subtitle.ends_with('.') { "" } else { "." };
        all[0].subtitle += &format!("{stop} {}: {variation}", session.lane_name(k));
    }
    all
}

fn chart_of(x_label: &str, y_label: &str, series: Vec<Series>) -> Figure {
    let mut figure = Figure::new("", x_label, y_label);
    figure.series = series;
    figure
}

/// Adds a part of the scene's own run, which ends where the whole of it does.
fn add_part(stage: &Stage, chart: &mut Figure, mut part: Series) {
    let whole = chart.series.iter().find(|series| !series.faint);
    let end = whole.and_then(|whole| whole.points.last()).map_or(0.0, |point| point[0]);
    part.points.retain(|point| !stage.run().diverged() || point[0] < end);
    part.style += stage.session.lanes.len() - 1;
    chart.series.push(part);
}

/// With variants there is room only for each run's total.
fn energy(stage: &Stage) -> Figure {
    if stage.session.has_variants() {
        return across_lanes(stage, Channel::Total, "total energy (J)");
    }
    let (mut chart, lane) =
        (across_lanes(stage, Channel::Total, "energy (J)"), &stage.session.lanes[0]);
    let parts = [Channel::Kinetic, Channel::Potential, Channel::Lost, Channel::Input];
    for (style, part) in (1..).zip(parts) {
        if style < 3 || part.of(&lane.run) != 0.0 {
            add_part(stage, &mut chart, Series::new(part.name(), lane.trace.points(part), style));
        }
    }
    chart
}

/// The numerical error of every run. Where there is only one, also its causes.
fn error(stage: &Stage) -> Figure {
    let mut chart = across_lanes(stage, Channel::Error, "numerical error (J)");
    if !stage.session.has_variants() {
        for (cause, points) in stage.session.lanes[0].trace.causes() {
            add_part(
                stage,
                &mut chart,
                Series::new(cause.label(), points, report::style_of(cause)),
            );
        }
    }
    chart
}

/// One channel of every run, after the faint curves. A run that explodes is cut off at a few times
/// the sane range, so that it does not flatten the rest.
fn across_lanes(stage: &Stage, channel: Channel, y_label: &str) -> Figure {
    let (session, own) = (&stage.session, stage.run().accounts());
    let sane =
        own.initial.total().abs() + own.scale().min(1e3 * own.initial.total().abs().max(1.0));
    let curve = |name: String, trace: &Trace, style: usize, is_cut: bool| {
        let mut curve = Series::new(name, trace.points(channel), style);
        let is_wild = |point: &[f64; 2]| point[1].abs() > 5.0 * sane;
        if let Some([time, _]) =
            is_cut.then(|| trace.points(Channel::Error).into_iter().find(is_wild)).flatten()
        {
            let points = &mut curve.points;
            let leaves =
                points.iter().position(|point| point[0] >= time).unwrap_or(points.len() - 1);
            points.truncate(leaves + 1);
            let most = if channel == Channel::Drift { stage.room.size() } else { 6.0 * sane };
            points[leaves][1] = points[leaves][1].clamp(-most, most);
            curve.exploded = true;
        }
        curve
    };
    let mut curves = Vec::new();
    // The errors of variants are to be read against each other, and an earlier run's may dwarf them.
    if let Some(last) =
        stage.last_run.as_ref().filter(|_| channel == Channel::Total || !session.has_variants())
    {
        let now = [stage.run().simulation().method()];
        let name = match last.method.map(|method| set_apart(&method, now.into_iter())).as_deref() {
            None => "last run: mixed".into(),
            Some("") => "last run".into(),
            Some(method) => format!("last run: {method}"),
        };
        curves.push(curve(name, &last.trace, LAST_RUN, true));
    }
    if let Some(ahead) = &stage.ahead {
        let name = if ahead.method.is_some() { "still to come" } else { "still to come: mixed" };
        curves.push(curve(name.into(), &ahead.trace, 0, true));
    }
    curves.iter_mut().for_each(|curve| curve.faint = true);
    for (k, lane) in session.lanes.iter().enumerate() {
        let mut name = match (session.lanes.len(), lane.run.method_changes()) {
            (1, []) => channel.name().into(),
            (1, _) => format!("{}, mixed run", channel.name()),
            _ => session.lane_name(k),
        };
        if session.lanes.len() > 1 && lane.run.doubt().is_some() {
            name += " (unreliable)";
        }
        let mut curve = curve(name, &lane.trace, k, session.lanes.len() > 1 || lane.run.diverged());
        curve.exploded |= lane.run.diverged();
        curves.push(curve);
    }
    chart_of(TIME, y_label, curves)
}

/// The style of the last run: grey, and with no dashes.
const LAST_RUN: usize = 6;

/// The probe that is shown, in every run. The energy's legend says which is which.
fn probe(stage: &Stage, end: f64) -> Option<Figure> {
    let (k, lanes) = (stage.run().shown_probe()?, &stage.session.lanes);
    let mut chart = lanes[0].trace.probe(stage.run(), k);
    let having = lanes.iter().enumerate().skip(1).filter(|(_, lane)| k < lane.run.probes().len());
    for (style, lane) in having.filter(|(_, lane)| !lane.run.diverged()) {
        let mut series = lane.trace.probe(&lane.run, k).series;
        series.iter_mut().for_each(|series| series.style = style);
        chart.series.extend(series);
    }
    if chart.x_label == TIME {
        chart.series[0].points.retain(|point| point[0] <= end);
    }
    Some(chart)
}

fn third(stage: &Stage) -> Option<Figure> {
    const XYZ: [&str; 3] = ["x", "y", "z"];
    let (probes, system) = (&stage.session.probes, stage.system());
    let who = stage.run().names().name(probes.watched);
    // What follows the last step in view would flatten all that came before it.
    let end = stage
        .wreck
        .as_ref()
        .map_or(f64::INFINITY, |wreck| wreck.steps[wreck.steps.len() - 1][0].time());
    let several = |label: &str, all: &[Thinned], names: &[String]| {
        let mut curves = Vec::from_iter(
            (0..names.len()).map(|k| Series::new(&names[k], all[k].points(), k + 1)),
        );
        curves.iter_mut().for_each(|curve| curve.points.retain(|point| point[0] <= end));
        curves.retain(|curve| !curve.points.is_empty());
        chart_of(TIME, label, curves)
    };
    let axes = XYZ.map(String::from);
    let of_one = |letter: &str| XYZ.map(|axis| format!("{letter}{axis} of {who}"));
    Some(match stage.look.plot {
        Plot::None => return None,
        Plot::Drift if system.rods.is_empty() && !system.beads.is_empty() => {
            across_lanes(stage, Channel::Drift, "off the wire (m)")
        }
        Plot::Drift => across_lanes(stage, Channel::Drift, "drift (m)"),
        Plot::Momentum => several("momentum (kg m/s)", &probes.momentum, &axes),
        Plot::AngularMomentum => several("angular mom. (kg m²/s)", &probes.angular_momentum, &axes),
        Plot::Lambda => several("λ (N)", &probes.lambda, &[1, 2].map(|k| format!("λ{k} on {who}"))),
        Plot::Strain if stage.session.has_variants() => {
            let lanes = &stage.session.lanes;
            let greatest = lanes.iter().map(|lane| lane.strain.mean_and_greatest[1].clone());
            let names = Vec::from_iter((0..lanes.len()).map(|k| stage.session.lane_name(k)));
            let mut chart = several("greatest strain (%)", &Vec::from_iter(greatest), &names);
            chart.series.iter_mut().for_each(|series| series.style -= 1); // as in the other plots
            chart
        }
        Plot::Strain => {
            let strain = &stage.session.lanes[0].strain.mean_and_greatest;
            several("strain (%)", strain, &["mean".into(), "greatest".into()])
        }
        Plot::Position => several("position (m)", &probes.position, &of_one("")),
        Plot::Velocity => several("velocity (m/s)", &probes.velocity, &of_one("v")),
        // A cloth's links are not among the constraints whose force is known.
        Plot::Force if system.cloth.is_some() => {
            several("contacts and rods (N)", &probes.force, &of_one("f"))
        }
        Plot::Force => several("constraint force (N)", &probes.force, &of_one("f")),
        Plot::Probe => probe(stage, end)?,
        Plot::Phase => {
            // Along the axis on which the particle moves most.
            let k = probes.phase.iter().map(|[_, v]| v.abs()).sum::<physics::Vec3>().imax();
            let points = probes.phase.iter().map(|[x, v]| [x[k], v[k]]);
            let curve =
                Series::new("", points.filter(|p| p[0].abs() + p[1].abs() < 1e15).collect(), 2);
            chart_of(
                &format!("{} of {who} (m)", XYZ[k]),
                &format!("v{} (m/s)", XYZ[k]),
                vec![curve],
            )
        }
    })
}
