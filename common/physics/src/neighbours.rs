//! The pairs of particles that are near each other, from a spatial hash.
//!
//! Space is divided into cubes as wide as the search radius, so a particle's neighbours are in its
//! own cube or the next. Each cube is hashed to a bucket, which makes the cost proportional to the
//! number of particles, whatever space they are spread over. The radius has a margin, and the list
//! serves until the particles have drifted by that much.

use crate::Vec3;
use crate::halves::{half, on_both};
use std::ops::Range;
use wide::f32x4;

/// The margin, as a share of the reach.
const MARGIN: f64 = 0.4;

#[derive(Clone, Default)]
pub(crate) struct Neighbours {
    pub pairs: Vec<[u32; 2]>,
    /// Every pair was within this distance at the positions `anchor`. Zero means no list.
    radius: f64,
    anchor: Vec<Vec3>,
    /// The particles, sorted by bucket: bucket k is `sorted[start[k]..start[k + 1]]`.
    start: Vec<u32>,
    sorted: Vec<Entry>,
    halves: [Half; 2],
}

/// What one thread has found: round the latest cube, and in all.
#[derive(Clone, Default)]
#[repr(align(128))]
struct Half {
    around: Around,
    pairs: Vec<[u32; 2]>,
}

/// The particles in and round a cube. Their x, y and z are in radii from one of them, so single
/// precision is enough, and four are tried at once.
#[derive(Clone, Default)]
struct Around {
    particles: Vec<u32>,
    places: Vec<[[f32; 4]; 3]>,
}

impl Around {
    #[inline(always)]
    fn add(&mut self, particle: u32, place: Vec3) {
        let k = self.particles.len();
        if k / 4 == self.places.len() {
            self.places.push(Default::default());
        }
        (0..3).for_each(|axis| self.places[k / 4][axis][k % 4] = place[axis] as f32);
        self.particles.push(particle);
    }

    /// Visits each that comes after number `own` in the list, and is within a radius of it.
    #[inline(always)]
    fn each_near(&self, own: usize, mut visit: impl FnMut(u32)) {
        let centre = self.places[own / 4].map(|axis| f32x4::splat(axis[own % 4]));
        let count = self.particles.len();
        for (first, fours) in (0..).step_by(64).zip(self.places[..count.div_ceil(4)].chunks(16)) {
            // A bit for each of the next 64.
            let mut near = 0;
            for four in fours.iter().rev() {
                let [x, y, z] = [0, 1, 2].map(|axis| f32x4::from_array(four[axis]) - centre[axis]);
                near = near << 4
                    | u64::from(
                        (x * x + y * y + z * z).simd_lt(f32x4::splat(1.00001)).to_bitmask(),
                    );
            }
            near &= u64::MAX.unbounded_shl((own + 1).saturating_sub(first) as u32);
            near &= !u64::MAX.unbounded_shl((count - first) as u32);
            set_bits(near).for_each(|k| visit(self.particles[first + k]));
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    x: Vec3,
    cube: [i32; 3],
    particle: u32,
}

/// The most by which two particles can have neared each other between `from` and `to`. A move that
/// all of them share counts for nothing.
pub(crate) fn drift(from: &[Vec3], to: &[Vec3]) -> f64 {
    let (mut low, mut high) = (Vec3::repeat(f64::MAX), Vec3::repeat(f64::MIN));
    for moved in from.iter().zip(to).map(|(from, to)| to - from) {
        low = low.zip_map(&moved, |low, c| if c < low { c } else { low });
        high = high.zip_map(&moved, |high, c| if c > high { c } else { high });
    }
    (high - low).norm()
}

impl Neighbours {
    pub fn forget(&mut self) {
        self.radius = 0.0;
    }

    /// Makes sure of every pair, but the `familiar`, that comes within `reach` on the way from
    /// `before` to `x`. Parts that close by more than four times the reach may be missed.
    pub fn cover(
        &mut self,
        before: &[Vec3],
        x: &[Vec3],
        reach: f64,
        familiar: impl Fn(u32, u32) -> bool + Sync,
    ) {
        if [x, before]
            .iter()
            .all(|x| self.radius > 0.0 && reach + drift(&self.anchor, x) <= self.radius)
        {
            return;
        }
        self.radius = reach * (1.0 + MARGIN) + drift(before, x).min(4.0 * reach);
        x.clone_into(&mut self.anchor);
        self.sort();
        let mut halves = std::mem::take(&mut self.halves);
        on_both(&mut halves, x.len(), |k, Half { around, pairs }| {
            pairs.clear();
            let mut end = half(x.len(), k).start;
            for cube in self.sorted[half(x.len(), k)].chunk_by(|a, b| a.cube == b.cube) {
                end += cube.len();
                self.gather(end - cube.len()..end, around);
                for (number, &Entry { particle, .. }) in cube.iter().enumerate() {
                    around.each_near(number, |other| {
                        if !familiar(particle, other) {
                            pairs.push([particle, other]);
                        }
                    });
                }
            }
        });
        self.pairs.clear();
        halves.iter().for_each(|own| self.pairs.extend_from_slice(&own.pairs));
        self.halves = halves;
    }

    /// Lists the particles `sorted[own]`, which are in one cube, and then those in half of the 26
    /// cubes around, in rows of three. The other half will find these.
    #[inline(always)]
    fn gather(&self, own: Range<usize>, around: &mut Around) {
        let (Entry { x, cube, .. }, buckets) = (self.sorted[own.start], self.start.len() - 4);
        let per_metre = 1.0 / self.radius;
        around.particles.clear();
        let mut add = |entry: &Entry| around.add(entry.particle, (entry.x - x) * per_metre);
        self.sorted[own.clone()].iter().for_each(&mut add);
        for (dj, dk) in [(0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
            let [i, j, k] = [cube[0] - 1, cube[1] + dj, cube[2] + dk];
            let first = bucket([i, j, k], buckets);
            // The row may wrap round the end of the table.
            for [from, to] in [[first, first + 3], [0, (first + 3).saturating_sub(buckets)]] {
                let (from, to) = (self.start[from] as usize, self.start[to] as usize);
                let from = if (dj, dk) == (0, 0) { from.max(own.end).min(to) } else { from };
                for other in &self.sorted[from..to] {
                    if (other.cube[1] == j) & (other.cube[2] == k) {
                        add(other);
                    }
                }
            }
        }
    }

    /// A counting sort: count each bucket, add up the counts, then deal the particles out.
    fn sort(&mut self) {
        let (buckets, per_metre) = ((2 * self.anchor.len()).next_power_of_two(), 1.0 / self.radius);
        // Adding 2²⁹ makes the conversion round down on both sides of zero.
        let cube = |x: &Vec3| {
            [x.x, x.y, x.z].map(|c| ((c * per_metre + 536_870_912.0) as i32).clamp(1, 1 << 30))
        };
        self.start.clear();
        self.start.resize(buckets + 4, 0);
        self.anchor.iter().for_each(|x| self.start[bucket(cube(x), buckets)] += 1);
        for k in 1..self.start.len() {
            self.start[k] += self.start[k - 1];
        }
        self.sorted.resize(self.anchor.len(), Entry::default());
        for (particle, x) in self.anchor.iter().enumerate().rev() {
            let next = &mut self.start[bucket(cube(x), buckets)];
            *next -= 1;
            self.sorted[*next as usize] = Entry { x: *x, cube: cube(x), particle: particle as u32 };
        }
    }
}

/// Cubes in a row along x get buckets in a row, so that they can be searched in one go.
#[inline(always)]
fn bucket([i, j, k]: [i32; 3], buckets: usize) -> usize {
    let row = ((j as u64) << 32 | k as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let row = (row ^ row >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
    (row + i as u64) as usize & (buckets - 1)
}

/// The places of the ones in `bits`, from the right: 0b1010 gives 1 and 3.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::linear::jumble;

    /// From one crowded cube to a cube each, and far from the origin, where single precision would fail.
    #[test]
    fn it_lists_each_near_pair_once_and_no_other() {
        for (count, size, offset) in
            [(2, 0.1, 0.0), (150, 0.3, 0.0), (700, 3.0, 1e7), (2500, 20.0, -5.0)]
        {
            let x: Vec<Vec3> = (0..count).map(|i| (size * jumble(i)).add_scalar(offset)).collect();
            let (mut neighbours, familiar) =
                (Neighbours::default(), |a: u32, b: u32| (a + b) % 5 == 4);
            neighbours.cover(&x, &x, 1.0, familiar);
            let mut found: Vec<_> =
                neighbours.pairs.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
            found.sort_unstable();
            let all = (0..count as u32).flat_map(|a| (a + 1..count as u32).map(move |b| [a, b]));
            let is_near = |&[a, b]: &[u32; 2]| {
                (x[a as usize] - x[b as usize]).norm() < 1.0 + MARGIN && !familiar(a, b)
            };
            assert_eq!(found, all.filter(is_near).collect::<Vec<_>>(), "{count} particles");
            assert!(!found.is_empty());
        }
    }
}
