//! The two or three plain sentences with which a report on several runs opens.

use super::order::Convergence;
use super::record::Record;
use crate::causes::listed;
use crate::numbers::{figures, percent, short};

/// Past so many families, they are counted and not named.
const MOST_NAMED: usize = 5;

/// `orders` has each family's name and convergence. `chief` names the main cause of a run's error.
pub(super) fn of_sweep(
    runs: &[Record],
    orders: &[(&str, Convergence)],
    chief: impl Fn(&Record) -> Option<String>,
) -> String {
    let sentences = [what_was_run(runs, orders), errors(runs, chief), halving(orders)];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// `count` says how many of the saved runs pass.
pub(super) fn of_comparison(runs: &[Record], count: &str) -> String {
    let best = runs.iter().min_by(|a, b| error(a).total_cmp(&error(b)));
    let worst = runs.iter().max_by(|a, b| error(a).total_cmp(&error(b)));
    let (Some(best), Some(worst)) = (best, worst) else { return count.into() };
    let both =
        contrast([(worst, format!("in {}", worst.label)), (best, format!("in {}", best.label))]);
    if runs.len() > 1 { format!("{count} The energy {both}.") } else { count.into() }
}

/// The variation of the numerical error.
fn error(run: &Record) -> f64 {
    run.error_variation.filter(|_| !run.diverged).unwrap_or(f64::INFINITY)
}

fn how_wrong(run: &Record) -> String {
    match run.diverged {
        true => "blows up".into(),
        false => format!("is wrong by {} of its mean", percent(run.error_variation)),
    }
}

/// Two runs, each with the words that tell it from the other:
/// "is wrong by 5% of its mean here, and by 1% there".
fn contrast([(first, here), (second, there)]: [(&Record, String); 2]) -> String {
    let other = match first.diverged || second.diverged {
        true => how_wrong(second),
        false => format!("by {}", percent(second.error_variation)),
    };
    format!("{} {here}, and {other} {there}", how_wrong(first))
}

fn what_was_run(runs: &[Record], orders: &[(&str, Convergence)]) -> Option<String> {
    let dts = || runs.iter().map(|run| run.dt);
    let (finest, coarsest) = (dts().reduce(f64::min)?, dts().reduce(f64::max)?);
    let steps = match finest == coarsest {
        true => format!("a step of {} s", short(finest)),
        false => format!("steps from {} down to {} s", short(coarsest), short(finest)),
    };
    let names: Vec<String> = orders.iter().map(|family| family.0.into()).collect();
    let methods = match names.len() > MOST_NAMED || names.iter().any(|name| name.contains(',')) {
        true => format!("{} different settings", names.len()),
        false => listed(&names, "and"),
    };
    Some(format!("The same scene was run with {methods}, at {steps}."))
}

/// With one family, how its error changes with dt. With more, which is best and which is worst.
fn errors(runs: &[Record], chief: impl Fn(&Record) -> Option<String>) -> Option<String> {
    let finest = runs.iter().min_by(|a, b| a.dt.total_cmp(&b.dt))?;
    let coarsest = runs.iter().max_by(|a, b| a.dt.total_cmp(&b.dt))?;
    let rivals = || runs.iter().filter(|run| run.dt == finest.dt);
    let best = rivals().min_by(|a, b| error(a).total_cmp(&error(b)))?;
    let worst = rivals().max_by(|a, b| error(a).total_cmp(&error(b)))?;
    let why = chief(worst).map(|cause| format!(" (mostly through {cause})")).unwrap_or_default();
    Some(if best.family != worst.family {
        let with = |run: &Record| format!("with {}", run.family);
        let both = contrast([(worst, with(worst) + &why), (best, with(best))]);
        format!("At {} s the energy {both}.", short(finest.dt))
    } else if coarsest.dt != finest.dt {
        let at = |run: &Record| format!("at {} s", short(run.dt));
        format!("The energy {}.", contrast([(coarsest, at(coarsest)), (finest, at(finest) + &why)]))
    } else {
        format!("The energy {}{why}.", how_wrong(finest))
    })
}

/// The orders, as what halving the step does.
fn halving(orders: &[(&str, Convergence)]) -> Option<String> {
    let factor = |(name, found): &(&str, Convergence)| {
        let until = found.early.map(|early| format!(" (until t = {} s)", early.until));
        let order = found.fit.map(|fit| fit.slope).or(found.early.map(|early| early.order))?;
        let name = if orders.len() > 1 { format!(" for {name}") } else { String::new() };
        Some(format!("{}{name}{}", figures(order.exp2(), 2), until.unwrap_or_default()))
    };
    let factors: Vec<String> = orders.iter().filter_map(factor).collect();
    (1..=MOST_NAMED).contains(&factors.len()).then(|| {
        format!(
            "Halving the step divides the error of the positions by {}.",
            listed(&factors, "and")
        )
    })
}
