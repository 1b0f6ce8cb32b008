//! The order of convergence p: the error of the final positions falls as dtᵖ.

use super::fit::{self, Fit};
use super::trial::{CHECKPOINTS, Outcome, checkpoint};
use crate::causes::has_lossy_joints;
use crate::numbers::{figures, short};
use crate::scene::key;
use crate::{Channel, Result, Scene, Value};
use physics::Vec3;

/// The reference run's step is this many times finer than the finest of the sweep.
pub(super) const FINER: f64 = 8.0;
/// The twin of the finest run differs from it by this share.
const NUDGE: f64 = 1e-9;
/// The checkpoint at a quarter of the duration.
const QUARTER: usize = 8;

/// What a family of runs says of its method.
#[derive(Clone, Debug)]
pub(super) struct Convergence {
    /// "measured", or else why there is no number: "chaotic", "floor", "coarse", "irregular" or
    /// "unmeasured".
    pub verdict: &'static str,
    pub fit: Option<Fit>,
    pub reason: String,
    /// Where the whole run has no order, but its beginning has.
    pub early: Option<Early>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Early {
    pub order: f64,
    /// The time up to which the runs agree well enough to show it, s.
    pub until: f64,
}

impl Convergence {
    pub fn none(verdict: &'static str, reason: impl Into<String>) -> Self {
        Self { verdict, fit: None, reason: reason.into(), early: None }
    }

    pub fn brief(&self) -> String {
        match (self.fit, self.early) {
            (Some(fit), _) => format!("order {:.2}", fit.slope),
            (_, Some(Early { order, until })) => format!("order {order:.2} until {until} s"),
            _ => self.verdict.into(),
        }
    }

    pub fn sentence(&self) -> String {
        let Self { verdict, reason, .. } = self;
        match (self.fit, self.early) {
            (Some(_), _) => format!("{}, {reason}.", self.brief()),
            (_, Some(_)) => format!(
                "{}, while the runs still agree. The whole run has none ({verdict}): {reason}.",
                self.brief()
            ),
            _ => format!("no order ({verdict}): {reason}."),
        }
    }
}

/// `scene` with gravity, and one free particle's mass and velocity, larger by a hair.
pub(super) fn nudged(scene: &Scene) -> Result<Scene> {
    let mut keys = vec![key::world::GRAVITY.path.to_string()];
    if let Some(k) = scene
        .items(key::particle::SECTION)
        .iter()
        .position(|item| !item.read(key::particle::PINNED) && !item.has(key::particle::PATH))
    {
        keys.extend([key::particle::MASS.of(k), key::particle::VELOCITY.of(k)]);
    }
    keys.extend(scene.items(key::cloth::SECTION).first().map(|_| key::cloth::VELOCITY.path.into()));
    let mut twin = scene.clone();
    for key in keys {
        let Some(value) = scene.get(&key) else { continue };
        let number = value.number().map(|number| Value::from(number * (1.0 + NUDGE)));
        let vector = value.vector().map(|vector| Value::from(vector * (1.0 + NUDGE)));
        twin.set(&key, number.or(vector).unwrap_or(value))?;
    }
    Ok(twin)
}

/// The largest distance between a particle in `a` and the same one in `b`, m.
fn distance(a: &[Vec3], b: &[Vec3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).norm()).fold(0.0, f64::max)
}

/// The furthest that two runs are apart, up to checkpoint `last`.
fn separation(a: &Outcome, b: &Outcome, last: usize) -> f64 {
    let both = a.positions.iter().zip(&b.positions).take(last + 1);
    both.map(|(a, b)| distance(a, b)).fold(0.0, f64::max)
}

/// The furthest that a particle gets from its start, up to checkpoint `last`.
fn travel(run: &Outcome, last: usize) -> f64 {
    run.positions.iter().take(last + 1).map(|x| distance(x, &run.positions[0])).fold(0.0, f64::max)
}

/// How far apart two runs end, if both got there.
pub(super) fn final_error(run: &Outcome, reference: &Outcome) -> Option<f64> {
    let ends = (run.positions.get(CHECKPOINTS)?, reference.positions.get(CHECKPOINTS)?);
    (!run.record.diverged && !reference.record.diverged).then(|| distance(ends.0, ends.1))
}

/// How many times the nudge has grown, if it grew faster than in regular motion. There twins part
/// in proportion to the time, which is 4-fold over the last three quarters of a run.
fn sensitivity(run: &Outcome, twin: &Outcome) -> Option<f64> {
    let growth = |last| separation(run, twin, last) / (NUDGE * travel(run, CHECKPOINTS).max(1e-3));
    let (early, late) = (growth(QUARTER), growth(CHECKPOINTS));
    (late > 1e6 || (late > 1e3 && late > 50.0 * early)).then_some(late)
}

/// Whether that is chaos. A twin also parts from its run, for a while, where it meets a joint or a
/// wall one step later. In such a scene it only counts once the two have nothing in common.
fn is_chaos(scene: &Scene, run: &Outcome, twin: &Outcome) -> bool {
    let is_jerky = has_lossy_joints(scene) || run.record.largest(Channel::Contact) > 0.0;
    !is_jerky || separation(run, twin, CHECKPOINTS) > 0.25 * travel(run, CHECKPOINTS)
}

/// The fit to errors that were measured against a run at the step `h`. That run has an error of
/// its own, so they are c (dtᵖ − hᵖ). Left so, a first-order method would seem to have p = 1.1.
fn fit_against(h: f64, errors: &[[f64; 2]]) -> Option<Fit> {
    let mut fit = Fit::new(errors)?;
    for _ in 0..8 {
        let p = fit.slope.max(0.5);
        let whole: Vec<_> =
            errors.iter().map(|&[dt, e]| [dt, e / (1.0 - (h / dt).powf(p))]).collect();
        fit = Fit::new(&whole)?;
    }
    Some(fit)
}

/// The finest runs, as far as they keep near `reference` up to checkpoint `last`. A run that has
/// lost track of the motion is as wrong as it can be, whatever its order.
fn on_track<'a>(runs: &'a [&'a Outcome], reference: &Outcome, last: usize) -> &'a [&'a Outcome] {
    let limit = (0.25 * travel(reference, last)).max(1e-9);
    &runs[..runs.iter().take_while(|run| separation(run, reference, last) <= limit).count()]
}

/// The order up to the latest checkpoint at which there is one. Three points can lie on a line by
/// chance, so the checkpoint before must show the same order.
fn early(runs: &[&Outcome], reference: &Outcome) -> Option<Early> {
    let order_until = |last: usize| {
        let point = |run: &&Outcome| [run.record.dt, separation(run, reference, last)];
        let points = fit::tidy(on_track(runs, reference, last).iter().map(point));
        // The finest runs may differ from the reference by round-off alone.
        let stretches = (0..points.len().saturating_sub(2)).map(|skip| &points[skip..]);
        let fit = |points: &[[f64; 2]]| fit_against(reference.record.dt, points);
        let mut fits = stretches.filter_map(|points| fit::straight(points, fit));
        // No method has an order below 1. A flatter line is of runs that have already parted.
        fits.find(|fit| fit.slope > 0.75).map(|fit| fit.slope)
    };
    (2..CHECKPOINTS).rev().find_map(|last| {
        let (order, before) = (order_until(last)?, order_until(last - 1)?);
        let until = figures(checkpoint(last) * reference.record.time, 3).parse().ok()?;
        ((order - before).abs() <= 0.1).then_some(Early { order, until })
    })
}

/// Judges `runs`, which did not diverge and are in order of rising dt. `twin` is the first, nudged.
pub(super) fn measure(
    scene: &Scene,
    runs: &[&Outcome],
    reference: &Outcome,
    twin: &Outcome,
) -> Convergence {
    if reference.record.diverged {
        let reason = format!("the finer run, at dt = {} s, diverged", short(reference.record.dt));
        return Convergence::none("unmeasured", reason);
    }
    let point = |run: &&Outcome| Some([run.record.dt, final_error(run, reference)?]);
    let all = fit::tidy(runs.iter().filter_map(point));
    let close = on_track(runs, reference, CHECKPOINTS).len();
    let tracking = fit::tidy(runs[..close].iter().filter_map(point));

    // Round-off adds up as √steps if it is random, and as steps at worst.
    let size = reference.positions.iter().flatten().map(Vec3::amax).fold(0.0, f64::max);
    let (ulp, steps) = (f64::EPSILON * size, reference.record.steps as f64);
    let (likely, worst) = (4.0 * ulp * steps.sqrt(), 4.0 * ulp * steps);
    let below = |limit| tracking.iter().take_while(|point| point[1] <= limit).count();
    let (lost, doubtful) = (below(likely), below(worst));

    let sensitivity = sensitivity(runs[0], twin);
    let fit = |points: &[[f64; 2]]| fit_against(reference.record.dt, points);
    // Two points always lie on a line. They are believed only if nothing else casts doubt.
    let believable = |points: &&[[f64; 2]]| {
        points.len() >= 3 || (points.len() == 2 && sensitivity.is_none() && points[0][1] > worst)
    };
    let stretches = (lost..=doubtful).map(|skip| &tracking[skip..]).filter(believable);
    let mut fits = stretches.filter_map(|points| fit::straight(points, fit));
    let finest = (3..=all.len()).rev().filter_map(|count| fit(&all[..count]));
    let mut exact =
        finest.filter(|fit| fit.wobble <= 0.05 && fit.shrinks() && sensitivity.is_none());
    let best = match tracking.len() {
        0..=2 => exact.next().or_else(|| fits.find(Fit::shrinks)),
        _ => fits.find(Fit::shrinks).or_else(|| exact.next()),
    };
    if let Some(fit) = best {
        let [from, to] = fit.range.map(short);
        let mut reason = format!("from dt = {to} down to {from} s");
        if all.iter().filter(|point| (fit.range[0]..=fit.range[1]).contains(&point[0])).count() < 3
        {
            reason += " (two steps only, so it is rough: add a third)";
        }
        if fit.range[0] > runs[0].record.dt {
            reason += "; finer steps reach the floor of round-off";
        }
        return Convergence { verdict: "measured", fit: Some(fit), reason, early: None };
    }

    let least = figures(all.iter().map(|point| point[1]).reduce(f64::min).unwrap_or(0.0), 2);
    if close > 0 && (doubtful > 0 || final_error(runs[0], reference) == Some(0.0)) {
        let reason = format!("the error is down to round-off ({least} m); try larger steps");
        return Convergence::none("floor", reason);
    }
    // Chaos is only blamed where finer steps bring the runs no closer.
    let (overall, finest_keeps_up) = (Fit::new(&tracking), close > 0);
    let shrinking = overall.or(Fit::new(&all)).filter(|fit| fit.shrinks() && finest_keeps_up);
    let (verdict, reason) = if let Some(fit) = shrinking.filter(|_| close > 1) {
        let reason = format!(
            "the error shrinks unevenly, with a slope of about {:.1}; impacts, corners and events \
             between steps do this, as do steps that are still too large",
            fit.slope
        );
        ("irregular", reason)
    } else if let Some(growth) =
        sensitivity.filter(|_| shrinking.is_none() && is_chaos(scene, runs[0], twin))
    {
        let reason = format!(
            "a change of one part in 1e9 at the start grows {}-fold, and the finer runs agree no \
             better than the coarser",
            figures(growth, 1)
        );
        ("chaotic", reason)
    } else if overall.is_some() {
        ("floor", format!("the error does not shrink below about {least} m"))
    } else {
        let reason = "the runs stray too far from the finer one to follow a power law; \
                      try smaller steps or a shorter duration";
        ("coarse", reason.into())
    };
    Convergence { early: early(runs, reference), ..Convergence::none(verdict, reason) }
}
