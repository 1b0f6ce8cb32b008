//! What the window samples from a run besides its energy: trails, and the third plot's curves.

use physics::Vec3;
use runner::{Run, Thinned};
use std::collections::VecDeque;

/// Simulated seconds between samples.
const INTERVAL: f64 = 1.0 / 120.0;
/// Samples kept in a trail, and in the phase plot.
const TRAIL: usize = 360;
const PHASE: usize = 1200;
/// Only scenes this small have trails.
const MOST_TRAILS: usize = 24;

#[derive(Clone, Default)]
pub(crate) struct Probes {
    next: f64,
    /// The particle that the phase plot and the plot of λ follow.
    pub watched: usize,
    pub momentum: [Thinned; 3],
    pub angular_momentum: [Thinned; 3],
    pub lambda: [Thinned; 2],
    /// Mean and greatest, in percent.
    pub strain: [Thinned; 2],
    /// The watched particle's position and velocity.
    pub phase: VecDeque<[Vec3; 2]>,
    pub trails: Vec<VecDeque<Vec3>>,
}

fn push<T>(recent: &mut VecDeque<T>, most: usize, value: T) {
    if recent.len() == most {
        recent.pop_front();
    }
    recent.push_back(value);
}

impl Probes {
    pub fn of(run: &Run) -> Self {
        let particles = &run.system().particles;
        let watched = (0..particles.len()).find(|&i| !particles.is_pinned(i)).unwrap_or(0);
        let trails =
            vec![VecDeque::new(); if particles.len() <= MOST_TRAILS { particles.len() } else { 0 }];
        let mut probes = Self { watched, trails, ..Self::default() };
        probes.sample(run);
        probes
    }

    pub fn watch(&mut self, particle: usize) {
        if particle != self.watched {
            (self.watched, self.lambda, self.phase) =
                (particle, Default::default(), VecDeque::new());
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
        if let Some(cloth) = &system.cloth {
            record(&mut self.strain, &cloth.strain(&particles.x).map(|strain| 100.0 * strain));
        } else if !system.rods.is_empty() || !system.beads.is_empty() {
            // The watched bead's two multipliers, or those of the first rods that hold the particle.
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
            let lambda = run.simulation().reactions().lambda;
            record(
                &mut self.lambda,
                &rows.iter().filter_map(|&row| lambda.get(row).copied()).collect::<Vec<_>>(),
            );
        }
        push(&mut self.phase, PHASE, [particles.x[self.watched], particles.v[self.watched]]);
        self.trails.iter_mut().zip(&particles.x).for_each(|(trail, &x)| push(trail, TRAIL, x));
    }
}
