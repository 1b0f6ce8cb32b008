//! What the window samples from a run besides its energy: the third plot's curves.

use physics::{System, Vec3};
use runner::scene::key;
use runner::{Action, Run, Thinned};
use std::collections::VecDeque;
use std::sync::Arc;

/// Simulated seconds between samples.
const INTERVAL: f64 = 1.0 / 120.0;
/// Samples kept in the phase plot.
const PHASE: usize = 1200;
/// Only scenes this small can have an exact solution.
const MOST_EXACT: usize = 1000;

#[derive(Clone, Default)]
pub(crate) struct Probes {
    next: f64,
    /// The particle that the plots of one particle follow.
    pub watched: usize,
    /// Whether the scene names it. If not, it is the one that was last grabbed.
    is_chosen: bool,
    pub has_force: bool,
    pub position: [Thinned; 3],
    pub velocity: [Thinned; 3],
    pub force: [Thinned; 3],
    pub momentum: [Thinned; 3],
    pub angular_momentum: [Thinned; 3],
    pub lambda: [Thinned; 2],
    /// The watched particle's position and velocity.
    pub phase: VecDeque<[Vec3; 2]>,
    /// When the run started or was last touched, and the system then.
    pub set_out: Option<Arc<(f64, System)>>,
}

/// A cloth's strain in percent. Each variant has its own.
#[derive(Clone, Default)]
pub(crate) struct Strain {
    next: f64,
    pub mean_and_greatest: [Thinned; 2],
}

impl Strain {
    pub fn of(run: &Run) -> Self {
        let mut strain = Self::default();
        strain.sample(run);
        strain
    }

    /// Takes a sample, if one is due.
    #[inline]
    pub fn sample(&mut self, run: &Run) {
        if let Some(cloth) = run.system().cloth.as_ref().filter(|_| run.time() >= self.next) {
            self.next = run.time() + 0.999 * INTERVAL;
            let now = cloth.strain(&run.system().particles.x);
            (0..2).for_each(|k| self.mean_and_greatest[k].push(run.time(), 100.0 * now[k]));
        }
    }
}

fn has_multipliers(system: &System) -> bool {
    let joints =
        system.rods.len() + system.beads.len() + system.constraints.len() + system.one_sided.len();
    system.cloth.is_none() && joints > 0
}

impl Probes {
    pub fn of(run: &Run, with_force: bool) -> Self {
        let (system, named) = (run.system(), run.scene().read(key::view::PARTICLE));
        let particles = &system.particles;
        let chosen = named.and_then(|name| run.names().find(&name).ok());
        let first_free = (0..particles.len()).find(|&i| !particles.is_pinned(i));
        let mut probes = Self {
            watched: chosen.or(first_free).unwrap_or(0),
            is_chosen: chosen.is_some(),
            has_force: with_force || has_multipliers(system),
            ..Self::default()
        };
        probes.set_out_from(run);
        probes.sample(run);
        probes
    }

    pub fn set_out_from(&mut self, run: &Run) {
        let is_small = run.system().cloth.is_none() && run.system().particles.len() <= MOST_EXACT;
        self.set_out = is_small.then(|| Arc::new((run.time(), run.system().clone())));
    }

    /// `action` has just been done to `run`.
    pub fn notice(&mut self, run: &Run, action: &Action) {
        self.set_out_from(run);
        if let (Action::Grab(name, _), false) = (action, self.is_chosen)
            && let Some(particle) = run.names().find(name).ok().filter(|&i| i != self.watched)
        {
            self.watched = particle;
            (self.position, self.velocity, self.force, self.lambda, self.phase) =
                Default::default();
        }
    }

    /// Takes a sample, if one is due.
    #[inline]
    pub fn sample(&mut self, run: &Run) {
        if run.time() >= self.next && self.watched < run.system().particles.len() {
            self.take_sample(run);
        }
    }

    fn take_sample(&mut self, run: &Run) {
        let (time, system) = (run.time(), run.system());
        let particles = &system.particles;
        self.next = time + 0.999 * INTERVAL;
        let record = |curves: &mut [Thinned], values: &[f64]| {
            curves.iter_mut().zip(values).for_each(|(curve, &value)| curve.push(time, value));
        };
        record(&mut self.momentum, particles.momentum().as_slice());
        record(&mut self.angular_momentum, particles.angular_momentum().as_slice());
        record(&mut self.position, particles.x[self.watched].as_slice());
        record(&mut self.velocity, particles.v[self.watched].as_slice());
        let reactions =
            if self.has_force { run.simulation().reactions() } else { Default::default() };
        if let Some(force) = reactions.force.get(self.watched) {
            record(&mut self.force, force.as_slice());
        }
        if has_multipliers(system) {
            // The watched bead's two multipliers, or those of the first rods and formulas that hold the particle.
            let whole = || system.rods.iter().filter(|rod| !rod.cut);
            let rows: Vec<usize> =
                match system.beads.iter().position(|bead| bead.particle() == self.watched) {
                    Some(k) => vec![whole().count() + 2 * k, whole().count() + 2 * k + 1],
                    None => whole()
                        .enumerate()
                        .filter(|(_, rod)| rod.distance.between.contains(&self.watched))
                        .map(|(k, _)| k)
                        .collect(),
                };
            let mut lambda =
                Vec::from_iter(rows.iter().filter_map(|&row| reactions.lambda.get(row).copied()));
            let written = run.scene().written_constraints(system);
            let its =
                written.iter().filter(|one| one.constraint.particles().contains(&self.watched));
            lambda.extend(its.map(|one| one.lambda(system.state(time), &reactions)));
            record(&mut self.lambda, &lambda);
        }
        self.phase.drain(..(self.phase.len() + 1).saturating_sub(PHASE));
        self.phase.push_back([particles.x[self.watched], particles.v[self.watched]]);
    }
}
