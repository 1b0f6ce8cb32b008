//! `[[probe]]`: a formula that is worked out after every step, to plot, export and report.

use crate::figure::{Figure, Series};
use crate::laws::reader::Reader;
use crate::laws::{Law, undefined};
use crate::scene::{Item, Names, key, suggest};
use crate::{Error, Result, Run, Scene, Thinned};
use physics::State;
use std::collections::VecDeque;
use std::sync::Arc;

/// The most points in a section. Later ones are left out.
const MOST_IN_SECTION: usize = 100_000;
/// A probe against another keeps its last so many points.
const MOST_AGAINST: usize = 8192;

/// A quantity of a run.
#[derive(Clone)]
#[non_exhaustive]
pub struct Probe {
    /// Its name.
    pub name: String,
    /// Its unit, which may be empty.
    pub unit: String,
    /// Its value now. It is not finite where the formula is undefined.
    pub value: f64,
    /// If it has a period: the time and its value, once in each.
    pub section: Vec<[f64; 2]>,
    /// What it is plotted against at each of those times.
    across: Vec<f64>,
    formula: Arc<(Law, Vec<usize>)>,
    /// The probe that it is plotted against, if not the time.
    against: Option<usize>,
    pub(crate) period: Option<f64>,
    /// Its section begins at this time, and its amplitude at the second.
    after: [f64; 2],
    range: [f64; 2],
    /// The time and its value one step ago.
    before: [f64; 2],
    /// Where and when its formula was first undefined.
    pub(crate) undefined: Option<Error>,
}

impl Probe {
    /// Half of the way from its least value to its greatest, once the start has been left out.
    pub fn amplitude(&self) -> Option<f64> {
        Some((self.range[1] - self.range[0]) / 2.0).filter(|amplitude| amplitude.is_finite())
    }

    /// Such as "angle (rad)".
    pub fn label(&self) -> String {
        if self.unit.is_empty() {
            self.name.clone()
        } else {
            format!("{} ({})", self.name, self.unit)
        }
    }

    /// Its value at `time`, between one step ago and `now`.
    fn between(&self, time: f64, now: f64) -> f64 {
        let [then, was] = self.before;
        if now > then {
            was + (self.value - was) * (time - then) / (now - then)
        } else {
            self.value
        }
    }
}

/// The probes of `scene`, before their first sample.
pub(crate) fn of(scene: &Scene, names: &Names) -> Result<Vec<Probe>> {
    use key::probe::*;
    let items = scene.items(SECTION);
    let known: Vec<String> = items.iter().map(|item| item.need(NAME)).collect::<Result<_>>()?;
    let known: Vec<&str> = known.iter().map(String::as_str).collect();
    let find = |item: &Item, key: &str| {
        let Some(name) = item.text(key) else { return Ok(None) };
        let fix =
            || if known.is_empty() { "add a [[probe]]".into() } else { suggest(name, &known) };
        let unknown = || item.error(key, format!("there is no probe called \"{name}\""), fix());
        known.iter().position(|&one| one == name).ok_or_else(unknown).map(Some)
    };
    find(&scene.table(key::view::SECTION), key::view::PROBE.name)?;
    let probe = |(k, item): (usize, &Item)| {
        if find(item, NAME.name)? != Some(k) {
            let cause = format!("the name \"{}\" is used twice", known[k]);
            return Err(item.error(NAME.name, cause, "give each probe a name of its own"));
        }
        let mut reader = Reader::new(scene, Some(names), item);
        let value = reader.read(VALUE.name, &item.need(VALUE)?)?;
        Ok(Probe {
            name: known[k].into(),
            unit: item.read(UNIT).unwrap_or_default(),
            value: f64::NAN,
            section: Vec::new(),
            across: Vec::new(),
            formula: Arc::new((reader.law(&[value])?, reader.particles)),
            against: find(item, AGAINST.name)?,
            period: item.read(PERIOD),
            after: item.read(AFTER).map_or([0.0, scene.duration() / 2.0], |after| [after; 2]),
            range: [f64::INFINITY, f64::NEG_INFINITY],
            before: [0.0, f64::NAN],
            undefined: None,
        })
    };
    items.iter().enumerate().map(probe).collect()
}

/// Goes on with the formulas of the `fresh` probes, as after a change of a parameter.
pub(crate) fn retune(all: &mut [Probe], fresh: Vec<Probe>) {
    for (probe, fresh) in all.iter_mut().zip(fresh) {
        probe.formula = fresh.formula;
        // Dots at two periods would be no section of either.
        if probe.period != fresh.period {
            (probe.period, probe.section, probe.across) = (fresh.period, Vec::new(), Vec::new());
            probe.after[0] = probe.after[0].max(probe.before[0]);
        }
    }
}

/// Works out each probe at `state`.
pub(crate) fn sample(all: &mut [Probe], state: State) {
    let now = state.time;
    for probe in all.iter_mut() {
        let (law, named) = &*probe.formula;
        let particle = |k: usize| [state.x[named[k]], state.v[named[k]]];
        let (value, undefined) = undefined::watch(|| law.at([now, 0.0], particle, |all| all[0]));
        probe.value = value;
        if let (Some(undefined), None) = (undefined, &probe.undefined) {
            probe.undefined = Some(undefined.error());
        }
        if now >= probe.after[1] && value.is_finite() {
            probe.range = [probe.range[0].min(value), probe.range[1].max(value)];
        }
    }
    for k in 0..all.len() {
        while let Some(period) = all[k].period.filter(|_| all[k].section.len() < MOST_IN_SECTION) {
            let first = (all[k].after[0] / period - 1e-9).ceil().max(0.0);
            let time = (first + all[k].section.len() as f64) * period;
            if time > now * (1.0 + 1e-12) {
                break;
            }
            let across = all[k].against.map_or(time, |other| all[other].between(time, now));
            let value = all[k].between(time, now);
            all[k].section.push([time, value]);
            all[k].across.push(across);
        }
    }
    all.iter_mut().for_each(|probe| probe.before = [now, probe.value]);
}

/// The probes' curves, in bounded memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Curves {
    against_time: Vec<Thinned>,
    against_other: Vec<VecDeque<[f64; 2]>>,
    /// When the next point of those is due.
    next: f64,
}

impl Curves {
    #[inline]
    pub fn record(&mut self, run: &Run) {
        if !run.probes().is_empty() {
            self.record_each(run);
        }
    }

    fn record_each(&mut self, run: &Run) {
        let (all, time) = (run.probes(), run.time());
        self.against_time.resize_with(all.len(), Default::default);
        self.against_other.resize_with(all.len(), Default::default);
        let is_due = time >= self.next;
        if is_due {
            self.next = time + 0.999 * (run.scene().duration() / 4000.0).clamp(1e-9, 0.005);
        }
        for (k, probe) in all.iter().enumerate().filter(|(_, probe)| probe.period.is_none()) {
            match probe.against {
                None => self.against_time[k].push(time, probe.value),
                Some(other) if is_due => {
                    let points = &mut self.against_other[k];
                    points.drain(..(points.len() + 1).saturating_sub(MOST_AGAINST));
                    points.push_back([all[other].value, probe.value]);
                }
                Some(_) => {}
            }
        }
    }

    /// A plot of probe `k` of `run`, with one curve.
    pub fn figure(&self, run: &Run, k: usize) -> Figure {
        let (all, probe) = (run.probes(), &run.probes()[k]);
        let mut points = match (probe.period, probe.against) {
            (Some(_), _) => {
                probe.across.iter().zip(&probe.section).map(|(&x, at)| [x, at[1]]).collect()
            }
            (None, Some(_)) => self.against_other.get(k).into_iter().flatten().copied().collect(),
            (None, None) => self.against_time.get(k).map(Thinned::points).unwrap_or_default(),
        };
        points.retain(|[x, y]: &[f64; 2]| x.abs() + y.abs() < 1e100);
        let (across, x_label) = probe
            .against
            .map_or(("time", "time (s)".into()), |other| (&all[other].name, all[other].label()));
        let once =
            probe.period.map(|period| format!(", once every {} s", crate::numbers::short(period)));
        let title = format!("{} against {across}{}", probe.name, once.unwrap_or_default());
        let mut figure = Figure::new(title, x_label, probe.label());
        let (scattered, exploded) = (probe.period.is_some(), run.diverged());
        figure.series.push(Series { scattered, exploded, ..Series::new("", points, 0) });
        figure
    }
}

impl Run {
    /// Which probe is plotted: the one that `view.probe` names, or else the last.
    pub fn shown_probe(&self) -> Option<usize> {
        let name = self.scene().read(key::view::PROBE);
        self.probes().iter().rposition(|probe| name.as_ref().is_none_or(|name| probe.name == *name))
    }
}
