//! Where each particle is kept: in which lane of which pack of which row.
//!
//! A grid is sliced lengthways into strips, one for each lane. A pack holds the particles at
//! the same place in each strip, so the links of one colour join one whole pack to another. Only
//! at the seams between strips is one pack turned by a lane.
//!
//! A mesh has no such order. Its rows are rings, each one link further from a first particle.

use std::ops::Range;

/// A slot is a lane of a pack, numbered pack × lanes + lane. This marks one that holds no particle.
pub(crate) const EMPTY: u32 = u32::MAX;

#[derive(Default)]
pub struct Layout {
    /// A pack has 2 to the power of this many lanes.
    shift: u32,
    /// The size of the grid that is in strips, or zero.
    pub columns: usize,
    pub grid_rows: usize,
    /// The particle in each slot.
    pub particles: Vec<u32>,
    /// The slot of each particle.
    pub slots: Vec<u32>,
    /// The row of each pack.
    rows: Vec<u32>,
    /// The first pack of each row, and then the number of packs.
    starts: Vec<usize>,
}

impl Layout {
    /// For `count` particles, of which the first `in_cloth` are the cloth's, perhaps in a `grid`.
    /// `neighbours` gives those that share an edge with one of them. `lanes` is 8 or 16.
    pub fn new<'a>(
        lanes: usize,
        [in_cloth, count]: [usize; 2],
        grid: Option<[usize; 2]>,
        neighbours: &dyn Fn(usize) -> &'a [u32],
    ) -> Self {
        let mut layout = Self {
            shift: lanes.ilog2(),
            slots: vec![0; count],
            starts: vec![0],
            ..Self::default()
        };
        match grid {
            // A narrower grid would leave most lanes empty.
            Some([columns, rows]) if columns >= lanes * 3 / 4 => {
                (layout.columns, layout.grid_rows) = (columns, rows);
                let width = columns.div_ceil(2 * lanes) * 2; // even, so that colours line up
                for j in 0..rows {
                    let particle = |i| if i < columns { (i + j * columns) as u32 } else { EMPTY };
                    let pack = |k| (0..lanes).map(move |lane| particle(lane * width + k));
                    layout.add_row((0..width).flat_map(pack));
                }
            }
            _ => layout.add_rings(in_cloth, neighbours),
        }
        let loose: Vec<u32> = (in_cloth as u32..count as u32).collect();
        layout.add_list(&loose);
        layout
    }

    /// A breadth-first search. Small rings are put together, so that batches are full.
    fn add_rings<'a>(&mut self, count: usize, neighbours: &dyn Fn(usize) -> &'a [u32]) {
        let (mut seen, mut row) = (vec![false; count], Vec::new());
        let mut unseen = |i: u32| !std::mem::replace(&mut seen[i as usize], true);
        for first in 0..count as u32 {
            let mut ring = Vec::from_iter(unseen(first).then_some(first));
            while !ring.is_empty() {
                row.extend_from_slice(&ring);
                if row.len() >= 16 * self.lanes() {
                    self.add_list(&std::mem::take(&mut row));
                }
                let next = ring.iter().flat_map(|&i| neighbours(i as usize));
                ring = next.copied().filter(|&i| unseen(i)).collect();
            }
        }
        self.add_list(&row);
    }

    fn add_list(&mut self, particles: &[u32]) {
        if !particles.is_empty() {
            self.add_row(particles.iter().copied());
        }
    }

    /// Fills the next slots, and leaves the rest of the last pack empty.
    fn add_row(&mut self, particles: impl Iterator<Item = u32>) {
        for i in particles {
            if i != EMPTY {
                self.slots[i as usize] = self.particles.len() as u32;
            }
            self.particles.push(i);
        }
        let packs = self.particles.len().div_ceil(self.lanes());
        self.particles.resize(packs * self.lanes(), EMPTY);
        self.rows.resize(packs, self.row_count() as u32);
        self.starts.push(packs);
    }

    #[inline(always)]
    pub fn lanes(&self) -> usize {
        1 << self.shift
    }

    #[inline(always)]
    pub fn pack_and_lane(&self, slot: u32) -> (u32, u32) {
        (slot >> self.shift, slot % (1 << self.shift))
    }

    pub fn pack_count(&self) -> usize {
        self.rows.len()
    }

    pub fn row_count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn packs(&self, rows: Range<usize>) -> Range<usize> {
        self.starts[rows.start]..self.starts[rows.end]
    }

    #[inline(always)]
    pub fn row_of(&self, slot: u32) -> usize {
        self.rows[self.pack_and_lane(slot).0 as usize] as usize
    }
}
