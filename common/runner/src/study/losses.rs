//! Physical losses and inputs: they are no error, so a study points them out and looks past them.

use super::record::Record;
use super::{Options, verdict};
use crate::numbers::{figures, percent, short};
use crate::scene::key;
use crate::scene::pitfalls::uses;
use crate::{Channel, Result, Scene, Value};
use physics::Vec3;

/// The keys of `scene` that take energy or give it, each with the value that stops it.
fn switches(scene: &Scene) -> Vec<(String, Value)> {
    let (zero, one) = (Value::from(0.0), Value::from(1.0));
    let mut all = vec![
        (key::world::SECTION, key::world::DRAG.name, zero.clone()),
        (key::world::SECTION, key::world::DAMPING.name, zero.clone()),
        (key::world::SECTION, key::world::KEEP_PER_STEP.name, one.clone()),
        (key::cloth::SECTION, key::cloth::DAMPING.name, zero.clone()),
        (key::cloth::SECTION, key::cloth::SNAP_STRAIN.name, zero.clone()),
        (key::cloth::SECTION, key::cloth::WIND.name, Vec3::zeros().into()),
        (key::cloth::SECTION, key::cloth::SELF_COLLISION_FRICTION.name, zero.clone()),
    ];
    if scene.items(key::wire::SECTION).iter().any(|wire| !wire.read(key::wire::CLOSED)) {
        all.push((key::wire::SECTION, key::wire::RESTITUTION.name, one.clone()));
    }
    for list in
        [key::spring::SECTION, key::anchor::SECTION, key::area::SECTION, key::angle::SECTION]
    {
        all.push((list, key::spring::DAMPING.name, zero.clone()));
    }
    for list in
        [key::wall::SECTION, key::sphere::SECTION, key::r#box::SECTION, key::capsule::SECTION]
    {
        all.push((list, key::wall::RESTITUTION.name, one.clone()));
        all.extend([
            (list, key::wall::FRICTION.name, zero.clone()),
            (list, key::wall::STICKY.name, false.into()),
        ]);
    }
    all.push((key::lattice::SECTION, key::lattice::DAMPING.name, zero));
    all.retain(|(section, key, off)| {
        scene.items(section).iter().any(|item| item.get(key).is_some_and(|value| value != off))
    });
    let path = |section, key| match section {
        key::world::SECTION | key::cloth::SECTION | key::lattice::SECTION | key::wire::SECTION => {
            format!("{section}.{key}")
        }
        _ => format!("{section}.all.{key}"),
    };
    let mut all =
        Vec::from_iter(all.into_iter().map(|(section, key, off)| (path(section, key), off)));
    // A force of the positions alone may be what holds an orbit, so it stays.
    for (k, item) in scene.items(key::force::SECTION).iter().enumerate() {
        let axes = [key::force::X, key::force::Y, key::force::Z];
        if item.read(key::force::DISSIPATES) || axes.iter().any(|axis| uses(item, axis.name, "t")) {
            let given = axes.into_iter().filter(|&axis| item.read(axis) != "0");
            all.extend(given.map(|axis| (axis.of(k), "0".into())));
        }
    }
    for (k, item) in scene.items(key::constraint::SECTION).iter().enumerate() {
        let is_lossy =
            item.read(key::constraint::ONE_SIDED) && item.read(key::constraint::RESTITUTION) < 1.0;
        all.extend(is_lossy.then(|| (key::constraint::RESTITUTION.of(k), one.clone())));
    }
    all
}

/// Whether event `k` can change the energy. Only letting a pin go cannot.
fn acts(scene: &Scene, k: usize) -> bool {
    !scene.items(key::event::SECTION)[k].has(key::event::UNPIN)
}

fn acting_events(scene: &Scene) -> usize {
    (0..scene.items(key::event::SECTION).len()).filter(|&k| acts(scene, k)).count()
}

/// The scene that `options` ask for, and a line on what was changed to make it.
pub(super) fn prepare(scene: &Scene, options: &Options) -> Result<(Scene, Option<String>)> {
    if !options.lossless {
        return Ok((scene.clone(), None));
    }
    let (mut quiet, mut changes) = (scene.clone(), Vec::new());
    if let count @ 1.. = acting_events(scene) {
        quiet = scene.without_items(|section, k| section == "event" && acts(scene, k))?;
        changes.push(format!("{count} event(s) left out"));
    }
    for (key, off) in switches(scene) {
        changes.push(format!("{key} = {off}"));
        quiet.set(&key, off)?;
    }
    let mut note: String = match changes.is_empty() {
        true => "The scene has no losses or inputs to switch off.".into(),
        false => format!("Losses and inputs are switched off: {}.", changes.join(", ")),
    };
    if scene.has_formulas() {
        note += " Paths, whatever else moves by a formula, and forces with no t that do not dissipate stay as they are.";
    }
    Ok((quiet, Some(note)))
}

/// What physics took and gave in the first of `runs`, which are in order of rising dt.
pub(super) fn describe(scene: &Scene, runs: &[&Record]) -> String {
    let mut sources: Vec<String> = switches(scene).into_iter().map(|switch| switch.0).collect();
    sources.extend((acting_events(scene) > 0).then(|| "events".into()));
    let (named, remedy) = match sources.is_empty() {
        true => (String::new(), ""),
        false => (format!(" ({})", sources.join(", ")), " They can be switched off (--lossless)."),
    };
    let amount = |(channel, verb): (Channel, &str)| {
        let joules = |run: &Record| figures(run.last(channel), 3);
        let coarser = verdict::coarser(runs).filter(|_| !verdict::is_steady(runs, channel));
        let changes = coarser.map(|run| {
            format!(" (which still depends on dt: {} J at {} s)", joules(run), short(run.dt))
        });
        (runs[0].last(channel) != 0.0)
            .then(|| format!("{} J is {verb}{}", joules(runs[0]), changes.unwrap_or_default()))
    };
    let amounts = [(Channel::Lost, "lost"), (Channel::Input, "put in")].map(amount);
    format!(
        "This scene has physical losses or input{named}. At dt = {} s, {}, and the energy varies by \
         {}. So what is judged is the numerical error alone (--numerical).{remedy}",
        short(runs[0].dt),
        amounts.into_iter().flatten().collect::<Vec<_>>().join(" and "),
        percent(runs[0].variation),
    )
}
