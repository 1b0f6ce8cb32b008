//! Where a run's particles have lately been.

use physics::Vec3;
use runner::Run;
use std::collections::VecDeque;

/// Simulated seconds between samples, and how many are kept.
const INTERVAL: f64 = 1.0 / 120.0;
const LENGTH: usize = 360;
/// More trails than this would only be a tangle, so there are then none.
const MOST: usize = 24;

#[derive(Clone)]
pub(crate) struct Trails {
    next: f64,
    /// Each particle that has one, and its places.
    pub all: Vec<(usize, VecDeque<Vec3>)>,
}

impl Trails {
    /// They follow the loose ends of a linkage, or else every free particle.
    pub fn of(run: &Run) -> Self {
        let (system, mut rods_on) = (run.system(), vec![0; run.system().particles.len()]);
        system.rods.iter().flat_map(|rod| rod.distance.between).for_each(|i| rods_on[i] += 1);
        let mut followed =
            Vec::from_iter((0..rods_on.len()).filter(|&i| !system.particles.is_pinned(i)));
        if followed.iter().any(|&i| rods_on[i] == 1) {
            followed.retain(|&i| rods_on[i] == 1);
        }
        let count = if followed.len() <= MOST { followed.len() } else { 0 };
        let all = followed[..count].iter().map(|&i| (i, VecDeque::from([system.particles.x[i]])));
        Self { next: INTERVAL, all: all.collect() }
    }

    /// Takes a sample, if one is due.
    #[inline]
    pub fn sample(&mut self, run: &Run) {
        if run.time() >= self.next {
            self.next = run.time() + 0.999 * INTERVAL;
            for (i, trail) in &mut self.all {
                trail.drain(..(trail.len() + 1).saturating_sub(LENGTH));
                trail.push_back(run.system().particles.x[*i]);
            }
        }
    }
}
