//! Links and triangles, in batches as wide as a pack. A cut one is a lane that is masked off.

use crate::Layout;
use std::ops::Range;

/// A batch in a layout of strips. Bit k of `turned` says that pack k is.
#[derive(Clone, Copy)]
pub(crate) struct Aligned<const N: usize> {
    pub packs: [u32; N],
    pub turned: u8,
    pub even: bool,
    /// A bit for each lane that is in use.
    pub lanes: u16,
}

/// A batch of a mesh.
#[derive(Clone, Copy)]
pub(crate) struct Scattered<'a, const N: usize, const LANES: usize> {
    pub slots: &'a [[u32; LANES]; N],
    pub rest: &'a [f64; LANES],
    pub lanes: u16,
}

/// Links (N = 2) of one colour, or triangles (N = 3), sorted by the first row that they touch.
#[derive(Default)]
pub(crate) struct Batches<const N: usize> {
    pub aligned: Vec<Aligned<N>>,
    /// The parts of the `Scattered` batches, one batch after another.
    slots: Vec<u32>,
    rests: Vec<f64>,
    lanes: Vec<u16>,
    /// The rest length of all the aligned links.
    pub rest: f64,
    /// The first batch of each row, and then the number of batches.
    pub starts: Vec<usize>,
    /// The packs of the batches of links that are even, full and not turned, and their own `starts`.
    /// `weigh` takes them out of `aligned`.
    pub simple: Vec<[u32; N]>,
    pub simple_starts: Vec<usize>,
    /// A batch of row j touches no row past j + reach.
    pub reach: usize,
}

impl<const N: usize> Batches<N> {
    /// From each item's particles and rest length. On a grid they come row by row.
    pub fn new(layout: &Layout, items: impl Iterator<Item = ([u32; N], f64)>) -> Self {
        let (mut all, mut reach) = (Self::default(), 0);
        let items = items.map(|(particles, rest)| {
            let slots = particles.map(|i| layout.slots[i as usize]);
            let rows = slots.map(|slot| layout.row_of(slot));
            let row = rows.into_iter().fold(usize::MAX, usize::min);
            reach = rows.into_iter().fold(reach, |reach, other| reach.max(other - row));
            (row, slots, rest)
        });
        if layout.grid_rows > 0 {
            let mut next = 0;
            items.for_each(|(row, slots, rest)| {
                next = all.align(layout, row, slots, rest, next) + 1
            });
        } else {
            let mut items: Vec<_> = items.collect();
            items.sort_by_key(|item| item.0);
            let lanes = layout.lanes();
            for some in items.chunk_by(|a, b| a.0 == b.0).flat_map(|row| row.chunks(lanes)) {
                all.open(some[0].0);
                // The spare lanes repeat the last item.
                let padded = || (0..lanes).map(|lane| some[lane.min(some.len() - 1)]);
                (0..N).for_each(|k| all.slots.extend(padded().map(|item| item.1[k])));
                all.rests.extend(padded().map(|item| item.2));
                all.lanes.push(u16::MAX >> (16 - some.len()));
            }
        }
        all.open(layout.row_count());
        Self { reach, ..all }
    }

    /// The batches of a mesh that have these numbers. A grid has none.
    #[inline(always)]
    pub fn scattered<const LANES: usize>(
        &self,
        run: Range<usize>,
    ) -> impl Iterator<Item = Scattered<'_, N, LANES>> {
        let (slots, rests) = (self.slots.as_chunks().0.as_chunks().0, self.rests.as_chunks().0);
        let run = if self.lanes.is_empty() { 0..0 } else { run };
        run.map(|k| Scattered { slots: &slots[k], rest: &rests[k], lanes: self.lanes[k] })
    }

    #[inline]
    fn open(&mut self, row: usize) {
        while self.starts.len() <= row {
            self.starts.push(self.aligned.len() + self.lanes.len());
        }
    }

    /// Puts an item in the batch that has its packs, which is most often number `likely`.
    #[inline]
    fn align(
        &mut self,
        layout: &Layout,
        row: usize,
        mut slots: [u32; N],
        rest: f64,
        likely: usize,
    ) -> usize {
        self.open(row);
        self.rest = rest;
        let lane_of = |slot: u32| layout.pack_and_lane(slot).1;
        if N == 2 && lane_of(slots[0]) > lane_of(slots[1]) {
            slots.reverse(); // so that only a link's second end is ever turned
        }
        let lane = slots.into_iter().map(lane_of).fold(u32::MAX, u32::min);
        let turned = (0..N).map(|k| u8::from(lane_of(slots[k]) > lane) << k).sum();
        let packs = slots.map(|slot| layout.pack_and_lane(slot).0);
        let count = self.aligned.len();
        let fits = |&k: &usize| self.aligned[k].packs == packs && self.aligned[k].turned == turned;
        let found = Some(likely).filter(|k| *k < count && fits(k));
        let k = found.or_else(|| (self.starts[row]..count).find(fits)).unwrap_or(count);
        if k == count {
            self.aligned.push(Aligned { packs, turned, even: false, lanes: 0 });
        }
        self.aligned[k].lanes |= 1 << lane;
        k
    }
}

impl Batches<2> {
    /// Notes which batches join two packs of the `usual` inverse mass.
    pub fn weigh(&mut self, lanes: usize, usual: impl Fn(usize) -> bool) {
        let all = std::mem::take(&mut self.aligned);
        self.simple_starts = vec![0; self.starts.len()];
        if all.is_empty() {
            return;
        }
        for (row, ends) in self.starts.clone().windows(2).enumerate() {
            for batch in &all[ends[0]..ends[1]] {
                let even = batch.packs.iter().all(|&pack| usual(pack as usize));
                if even && batch.turned == 0 && batch.lanes.count_ones() as usize == lanes {
                    self.simple.push(batch.packs);
                } else {
                    self.aligned.push(Aligned { even, ..*batch });
                }
            }
            self.starts[row + 1] = self.aligned.len();
            self.simple_starts[row + 1] = self.simple.len();
        }
    }

    /// How many batches these `rows` have.
    #[inline(always)]
    pub fn count(&self, rows: Range<usize>) -> usize {
        let before = |row: usize| self.starts[row] + self.simple_starts[row];
        before(rows.end) - before(rows.start)
    }
}
