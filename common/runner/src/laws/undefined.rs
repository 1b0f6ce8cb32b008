//! Noticing a formula that is not a finite number, such as `sqrt(a.x)` once a.x is negative.
//!
//! The physics has no way to report that from inside a step. So the first such formula is noted
//! here, and the run asks afterwards.

use super::{Law, TIME};
use crate::numbers::short;
use crate::scene::Item;
use crate::{Error, Result};
use physics::{Row, State, System, Vec3};
use std::cell::Cell;
use std::sync::Arc;

pub(crate) struct Undefined {
    source: Arc<(Item, Vec<&'static str>)>,
    output: usize,
    pub time: f64,
}

thread_local! {
    static FIRST: Cell<Option<Undefined>> = const { Cell::new(None) };
}

/// No formula is to blame for what it makes of a run that has blown up.
#[cold]
pub(super) fn note(law: &Law, variables: &[f64], outputs: &[f64]) {
    if let Some(output) = outputs.iter().position(|output| !output.is_finite())
        && variables.iter().all(|variable| variable.abs() < 1e30)
    {
        let this = Undefined { source: law.source.clone(), output, time: variables[TIME] };
        FIRST.set(FIRST.take().or(Some(this)));
    }
}

/// Does `job`. Also returns the first formula that was undefined meanwhile.
#[inline]
pub(crate) fn watch<T>(job: impl FnOnce() -> T) -> (T, Option<Undefined>) {
    FIRST.take();
    (job(), FIRST.take())
}

/// Refuses a `state` at which a force or a constraint of `system` is undefined.
pub(crate) fn check(system: &System, state: State) -> Result<()> {
    let ((), undefined) = watch(|| {
        let mut f = vec![Vec3::zeros(); if system.forces.is_empty() { 0 } else { state.x.len() }];
        for force in &system.forces {
            force.apply(state, &mut f);
            force.potential(state);
        }
        let one_sided = system.one_sided.iter().map(|one| &one.constraint);
        for constraint in system.constraints.iter().chain(one_sided) {
            Row::all_at(&**constraint, state.x, state.time).for_each(drop);
        }
    });
    undefined.map_or(Ok(()), |undefined| Err(undefined.error()))
}

impl Undefined {
    pub fn error(&self) -> Error {
        let (item, keys) = &*self.source;
        let key = keys[self.output % keys.len()];
        item.error(
            key,
            format!("this formula, or its slope, is undefined at t = {} s", short(self.time)),
            "look for a division by zero, or the root or logarithm of a negative number",
        )
    }
}
