//! Formulas that can be run, but will not do what their writer expects.

use super::{Item, Names, Scene, key};
use crate::Error;
use crate::input::formula::names_in;
use crate::numbers::short;
use physics::System;

/// Whether the formula or formulas at `key` use this name or function.
pub(crate) fn uses(item: &Item, key: &str, word: &str) -> bool {
    let Some(value) = item.given(key) else { return false };
    let mut texts = value.list().iter().chain([value]).filter_map(|value| value.text());
    texts.any(|text| names_in(text).any(|name| name.eq_ignore_ascii_case(word)))
}

impl Scene {
    /// A warning for each.
    pub(super) fn pitfalls(&self, system: &System, names: &Names) -> Vec<Error> {
        let mut all = self.jumps();
        for item in self.items(key::force::SECTION) {
            let on = names.all(item, key::force::ON).unwrap_or_default();
            if item.has(key::force::ON) && on.iter().all(|&i| system.particles.is_pinned(i)) {
                let cause = "this force is on no free particle, so it moves nothing";
                all.push(item.error(key::force::ON.name, cause, "name one that is not pinned"));
            } else if ![key::force::X, key::force::Y, key::force::Z].iter().any(|&f| item.has(f)) {
                all.push(item.error("", "this force is zero", "give it an x, a y or a z"));
            }
        }
        for item in self.items(key::probe::SECTION) {
            if item.read(key::probe::AFTER).is_some_and(|after| after > self.duration()) {
                let cause = "the run ends before this time, so the probe gets no amplitude";
                all.push(item.error(key::probe::AFTER.name, cause, "lengthen run.duration"));
            }
        }
        for (wire, item) in system.wires.iter().zip(self.items(key::wire::SECTION)) {
            let [low, high] = wire.range();
            let is_open = |&t: &f64| {
                let [first, middle, last] =
                    [0.0, 0.4, 1.0 - 1e-12].map(|s| wire.point_at(low + s * (high - low), t));
                (last - first).norm() > 1e-6 * (middle - first).norm()
            };
            let mut times = (1..=37).map(|k| self.duration() * f64::from(k) / 37.0);
            if let Some(t) = times.find(is_open).filter(|_| wire.moves() && wire.is_closed()) {
                let cause = format!("this closed wire has come open by t = {} s", short(t));
                let fix = "make its formulas the same at both ends of the range, at every t";
                all.push(item.error(key::wire::CLOSED.name, cause, fix));
            }
        }
        all
    }

    /// Forces and work come from slopes, and a jump has none. A corner in a motion is a jump in its
    /// velocity. A corner in a potential is only a jump in its force, which does no harm.
    fn jumps(&self) -> Vec<Error> {
        const JUMPS: &[&str] = &["sign", "floor", "ceil"];
        const CORNERS: &[&str] = &["abs", "min", "max"];
        let axes = [key::wire::X.name, key::wire::Y.name, key::wire::Z.name];
        let mut all = Vec::new();
        for (section, keys) in [
            (key::potential::SECTION, &[key::potential::ENERGY.name][..]),
            (key::constraint::SECTION, &[key::constraint::EQUATION.name]),
            (key::particle::SECTION, &[key::particle::PATH.name]),
            (key::wire::SECTION, &axes),
        ] {
            let formulas =
                self.items(section).iter().flat_map(|item| keys.iter().map(move |k| (item, *k)));
            for (item, key) in formulas {
                let moves = uses(item, key, "t");
                let found = |words: &[&'static str]| {
                    words.iter().copied().find(|word| uses(item, key, word))
                };
                let winds =
                    found(&["atan2"]).filter(|_| moves && section == key::constraint::SECTION);
                let (cause, fix) = match (found(JUMPS), found(CORNERS), winds) {
                    _ if section == key::wire::SECTION && !moves => continue,
                    (Some(word), ..) => (
                        format!("`{word}` jumps, and a jump gives no force and books no work"),
                        "smooth it, as tanh(50*t) does for sign(t), or have an event set a parameter",
                    ),
                    (_, Some(word), _) if section != key::potential::SECTION => (
                        format!(
                            "at a corner of `{word}` the velocity jumps, and the energy of that shows as numerical error"
                        ),
                        "round the corner, as sqrt(t^2 + 0.01^2) does for abs(t), or write one constraint for each side",
                    ),
                    (.., Some(_)) => (
                        "`atan2` jumps by 2π after half a turn, which will break this constraint"
                            .into(),
                        "for the angle t, write a.x*sin(t) - a.y*cos(t)",
                    ),
                    _ => continue,
                };
                all.push(item.error(key, cause, fix));
            }
        }
        all
    }
}
