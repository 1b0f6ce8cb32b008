//! Where a run's wires are, and how its formulas push. The view is fitted to these, and draws them.

use physics::wire::Wire;
use physics::{System, Vec3};
use runner::Run;
use runner::scene::key;
use std::sync::Arc;

/// A system that was put together in Rust may list its wires only in its beads.
pub(crate) fn wires(system: &System) -> Vec<&Arc<Wire>> {
    let mut wires =
        Vec::from_iter(system.wires.iter().chain(system.beads.iter().map(|bead| bead.wire())));
    wires.sort_by_key(|wire| Arc::as_ptr(wire));
    wires.dedup_by_key(|wire| Arc::as_ptr(wire));
    wires
}

/// The ends of so many pieces, which are evenly spaced in u.
pub(crate) fn outline(wire: &Wire, pieces: usize, time: f64) -> impl Iterator<Item = Vec3> {
    let [low, high] = wire.range();
    (0..=pieces).map(move |k| wire.point_at(low + (high - low) * k as f64 / pieces as f64, time))
}

/// The sum of the scene's forces and potentials on each free particle, for at most a few hundred.
pub(crate) fn pushes(run: &Run) -> Vec<(usize, Vec3)> {
    let (scene, system) = (run.scene(), run.system());
    if scene.items(key::force::SECTION).is_empty()
        && scene.items(key::potential::SECTION).is_empty()
    {
        return Vec::new();
    }
    let mut f = vec![Vec3::zeros(); system.particles.len()];
    for force in &system.forces {
        force.apply(system.state(run.time()), &mut f);
    }
    let mut all = Vec::from_iter(f.into_iter().enumerate());
    all.retain(|&(i, f)| !system.particles.is_pinned(i) && f.norm().is_normal());
    all.iter().copied().step_by(all.len() / 200 * 2 + 1).collect()
}
