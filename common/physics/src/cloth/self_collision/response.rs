//! Pushing pairs apart, as projection does: the least mass-weighted move that restores the gap.
//! Friction then undoes up to μ times as much sliding. Layers do not bounce off each other.

use super::bounds::larger;
use super::candidates::Half;
use super::pair::{Nearest, Outcome, Pair, blend};
use crate::contact::Obstacle;
use crate::contact::law::friction;
use crate::halves::on_both;
use crate::neighbours::set_bits;
use crate::{Flow, Particles, Vec3};

/// How many passes are made over the pairs that have been found.
pub(super) const PASSES: usize = 4;

/// A pair is looked at again once pushes may have closed this share of its gap. Until then its
/// nearest points are taken to be the same, and its parts cannot have crossed.
const TRUSTED: f64 = 0.25;

/// Layers that are already too near part at this speed, m/s. All at once would be an explosion.
pub(super) const PARTING: f64 = 0.2;

#[derive(Clone, Default)]
pub(super) struct Response {
    pub friction: f64,
    pub h: f64,
    /// Where the substep left the particles.
    arrived: Vec<Vec3>,
    /// How far each has been pushed in this substep, m.
    pushed: Vec<f64>,
    /// A bit for each that has been pushed since it was last kept out of the obstacles.
    unchecked: Vec<u64>,
    /// The work of moving obstacles, J.
    input: f64,
}

impl Response {
    pub fn start(&mut self, x: &[Vec3], friction: f64, h: f64) {
        (self.friction, self.h, self.input) = (friction, h, 0.0);
        x.clone_into(&mut self.arrived);
        self.pushed.clear();
        self.pushed.resize(x.len(), 0.0);
        self.unchecked.resize(x.len().div_ceil(64), 0);
    }

    /// Moves particle `i` by `shift`, which is at most `length` long.
    #[inline(always)]
    pub fn shift(&mut self, x: &mut [Vec3], i: usize, shift: Vec3, length: f64) {
        x[i] += shift;
        self.pushed[i] += length;
    }

    /// Moves particle `i` by its `share` of a pair's `change`, and notes that it may now be inside
    /// an obstacle.
    #[inline(always)]
    pub fn push_one(&mut self, x: &mut [Vec3], i: usize, share: f64, change: Vec3, length: f64) {
        self.shift(x, i, share * change, share.abs() * length);
        self.unchecked[i / 64] |= u64::from(share != 0.0) << (i % 64);
    }

    #[inline(always)]
    fn pushed_in(&self, pair: &Pair) -> f64 {
        let [a, b, c, d] = pair.pick(&self.pushed);
        (a + b) + (c + d)
    }

    /// Whether its particles have been pushed enough since the last look to have made a difference.
    #[inline(always)]
    pub fn is_due(&self, pair: &Pair) -> bool {
        self.pushed_in(pair) > pair.due
    }

    /// Follows `pair` through the substep.
    #[inline(never)]
    pub fn look_at(&self, pair: &mut Pair, before: &[Vec3], x: &[Vec3]) -> Option<Outcome> {
        let pushed = self.pushed_in(pair);
        let (from, to) = (pair.pick(before), pair.pick(x));
        if let Some(gap) =
            pair.gap_across(pair.axis, &from, &to).filter(|&gap| gap >= pair.thickness)
        {
            pair.squeezed = false;
            pair.due = pushed + larger(gap - pair.thickness, TRUSTED * gap);
            return None;
        }
        let Some(outcome) = pair.follow(&from, &to) else {
            pair.due = f64::INFINITY;
            return None;
        };
        pair.axis = outcome.nearest.normal;
        pair.squeezed = outcome.crossed || outcome.nearest.distance < 0.5 * pair.thickness;
        let spare = larger(outcome.clearance - pair.thickness, 0.0);
        pair.due = if outcome.crossed {
            -1.0
        } else {
            pushed + larger(spare, TRUSTED * outcome.clearance)
        };
        Some(outcome)
    }

    /// One pass over the pairs. Returns whether it pushed any.
    ///
    /// Few need a push, so two threads look for those. They are then pushed one after another.
    pub fn pass(
        &mut self,
        halves: &mut [Half; 2],
        before: &[Vec3],
        particles: &mut Particles,
        obstacles: &[Obstacle],
    ) -> bool {
        let too_near = |response: &Self, pair: &mut Pair, x: &[Vec3]| {
            let nearest = response.look_at(pair, before, x)?.nearest;
            (nearest.distance < pair.thickness).then_some(nearest)
        };
        on_both(halves, 2 * halves[0].pairs.len(), |_, half| {
            half.too_near.clear();
            for (k, pair) in half.pairs.iter_mut().enumerate() {
                if self.is_due(pair)
                    && let Some(nearest) = too_near(self, pair, &particles.x)
                {
                    half.too_near.push((k, nearest));
                }
            }
        });
        let mut any = false;
        for half in halves {
            for &(k, nearest) in &half.too_near {
                // An earlier push may have moved it far since.
                let pair = &mut half.pairs[k];
                let nearest = if self.is_due(pair) {
                    too_near(self, pair, &particles.x)
                } else {
                    Some(nearest)
                };
                if let Some(nearest) = nearest {
                    any |= self.push(pair, nearest, before, particles);
                }
            }
        }
        if any {
            self.keep_out(before, particles, obstacles);
        }
        any
    }

    #[inline(always)]
    fn push(
        &mut self,
        pair: &mut Pair,
        at: Nearest,
        before: &[Vec3],
        particles: &mut Particles,
    ) -> bool {
        let (Nearest { weights, normal, .. }, from) = (at, pair.pick(before));
        let (was, is) = (blend(&weights, &from), blend(&weights, &pair.pick(&particles.x)));
        let mut wanted = pair.thickness;
        if normal.dot(&was) + PARTING * self.h < wanted {
            // A face that is off to one side only stops the approach. Its push would be sideways.
            let parting = PARTING * self.h * pair.facing(normal, &from);
            wanted = wanted.min(pair.nearest(&from).distance + parting);
        }
        let (depth, w) = (wanted - normal.dot(&is), pair.pick(&particles.w));
        let inverse_mass: f64 = (0..4).map(|k| w[k] * weights[k] * weights[k]).sum();
        // Next to a pin, only a wild swing of the far corners could move the nearest point.
        if depth <= 0.0 || inverse_mass <= 1e-3 * w.iter().sum::<f64>() {
            return false;
        }
        pair.pressed += depth;
        let friction_move =
            friction(pair.friction_move - (is - was), normal, self.friction * pair.pressed);
        let change = (depth * normal + friction_move - pair.friction_move) * (1.0 / inverse_mass);
        pair.friction_move = friction_move;
        let length = change.norm();
        for (k, &i) in pair.particles.iter().enumerate() {
            self.push_one(&mut particles.x, i as usize, w[k] * weights[k], change, length);
        }
        true
    }

    /// The floor bears the layers above, and its friction grows with their weight.
    pub fn keep_out(&mut self, before: &[Vec3], particles: &mut Particles, obstacles: &[Obstacle]) {
        for word in 0..self.unchecked.len() {
            for bit in set_bits(std::mem::take(&mut self.unchecked[word])) {
                let i = 64 * word + bit;
                for obstacle in obstacles {
                    let (distance, normal) = obstacle.distance(particles.x[i]);
                    let depth = particles.radius[i] - distance;
                    if depth > 0.0 {
                        let back = before[i] + self.h * obstacle.velocity - particles.x[i];
                        let limit = obstacle.material.friction * depth;
                        let shift = depth * normal + friction(back, normal, limit);
                        self.shift(&mut particles.x, i, shift, shift.norm());
                        self.input += particles.mass[i] * shift.dot(&obstacle.velocity) / self.h;
                    }
                }
            }
        }
    }

    /// Gives each particle the velocity of its push. The loss is each impulse times the mean of the
    /// velocities before and after the substep: ½ m v² for an impact, μ N × distance for a slide,
    /// and nothing at rest. Parting layers gain energy for free, which is left as numerical error.
    pub fn finish(&self, particles: &mut Particles, v_before: &[Vec3]) -> Option<Flow> {
        let mut work = None;
        for i in (0..self.pushed.len()).filter(|&i| self.pushed[i] > 0.0) {
            let change = (particles.x[i] - self.arrived[i]) * (1.0 / self.h);
            particles.v[i] += change;
            *work.get_or_insert(0.0) +=
                particles.mass[i] * change.dot(&(v_before[i] + particles.v[i])) / 2.0;
        }
        work.map(|work| Flow { lost: larger(self.input - work, 0.0), input: self.input })
    }
}
