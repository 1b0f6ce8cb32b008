//! A sparse Cholesky factorisation A = L Lᵀ, for a matrix with a 3×3 block for each two particles
//! that interact. Neighbouring particles are taken in fours, so that it works on dense tiles.

use super::pattern::Pattern;
use super::tile::{Column, GROUP, Tile};
use crate::{Mat3, Vec3};
use kernels::also_for_avx2;

#[derive(Clone, Default)]
pub(super) struct Cholesky {
    pattern: Pattern,
    /// The lower half of A, and after `factor`, of L. A diagonal tile then holds −L⁻¹.
    tiles: Vec<Tile>,
    /// The pairs of particles that the pattern was planned for, then those that it has turned away.
    pairs: Vec<[u32; 2]>,
    planned: usize,
    y: Vec<Column>,
}

impl Cholesky {
    /// Makes room for every block that `add` has turned away, in a matrix for `count` particles.
    /// Returns whether there was anything to do; if so, the matrix must be filled again.
    pub fn plan(&mut self, count: usize, grid: Option<[usize; 2]>) -> bool {
        if self.pattern.place.len() == count && self.pairs.len() == self.planned {
            return false;
        }
        self.pattern = Pattern::new(count, grid, &self.pairs);
        self.planned = self.pairs.len();
        self.tiles.resize(self.pattern.row.len(), Tile::ZERO);
        self.y.resize(self.pattern.columns(), Column::default());
        true
    }

    /// Sets A to zero, but for ones on the diagonal where a tile has room to spare.
    pub fn clear(&mut self) {
        self.tiles.fill(Tile::ZERO);
        for &place in &self.pattern.spare {
            let tile = &mut self.tiles[self.pattern.start[place / GROUP]];
            (3 * (place % GROUP)..).take(3).for_each(|k| tile.0[k][k] = 1.0);
        }
    }

    /// Adds `block` at (i, j), and its transpose at (j, i) if that is another place.
    #[inline(always)]
    pub fn add(&mut self, i: usize, j: usize, block: &Mat3) {
        let Some((slot, a, b)) = self.pattern.find(i, j) else {
            if !self.pattern.only_diagonal {
                self.pairs.push([i as u32, j as u32]);
            }
            return;
        };
        let block = if a < b { block.transpose() } else { *block };
        let (top, left) = (3 * (a.max(b) % GROUP), 3 * (a.min(b) % GROUP));
        for (column, values) in self.tiles[slot].0[left..left + 3].iter_mut().zip(&block.data.0) {
            column[top..top + 3].iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
        }
    }

    /// Factors in place. Returns false, and leaves nothing of use, unless A is positive definite.
    pub fn factor(&mut self) -> bool {
        let Self { pattern: Pattern { start, row, .. }, tiles, .. } = self;
        eliminate(row, start, tiles)
    }

    /// Replaces b by A⁻¹ b: down through L, then back up through Lᵀ.
    pub fn solve(&mut self, b: &mut [Vec3]) {
        let Self { pattern: Pattern { start, row, place, .. }, tiles, y, .. } = self;
        y.fill(Column::default());
        for (b, &at) in b.iter().zip(&*place) {
            y[at / GROUP][3 * (at % GROUP)..][..3].copy_from_slice(b.as_slice());
        }
        substitute(row, start, tiles, y);
        for (b, &at) in b.iter_mut().zip(&*place) {
            b.copy_from_slice(&y[at / GROUP][3 * (at % GROUP)..][..3]);
        }
    }
}

also_for_avx2!(
    fn eliminate(row: &[u32], start: &[usize], tiles: &mut [Tile]) -> bool {
        for span in start.windows(2) {
            // Finish this column: divide it by the root of its diagonal.
            let (done, later) = tiles.split_at_mut(span[1]);
            let (diagonal, below) = done[span[0]..].split_at_mut(1);
            let Some(root) = diagonal[0].negated_inverse_root() else { return false };
            diagonal[0] = root;
            for tile in below.iter_mut() {
                let a = std::mem::replace(tile, Tile::ZERO);
                tile.subtract_product(&a, &root);
            }
            // Take it out of the later columns: A[i][k] −= L[i][j] L[k][j]ᵀ.
            let rows = &row[span[0] + 1..span[1]];
            for (first, &k) in rows.iter().enumerate() {
                let mut slot = start[k as usize];
                for (tile, &i) in below[first..].iter().zip(&rows[first..]) {
                    while row[slot] != i {
                        slot += 1;
                    }
                    later[slot - span[1]].subtract_product(tile, &below[first]);
                }
            }
        }
        true
    }
);

also_for_avx2!(
    fn substitute(row: &[u32], start: &[usize], tiles: &[Tile], y: &mut [Column]) {
        for (j, span) in start.windows(2).enumerate() {
            let mut solved = Column::default();
            tiles[span[0]].subtract_times(&y[j], &mut solved);
            y[j] = solved;
            for slot in span[0] + 1..span[1] {
                tiles[slot].subtract_times(&solved, &mut y[row[slot] as usize]);
            }
        }
        for (j, span) in start.windows(2).enumerate().rev() {
            let mut left = std::mem::take(&mut y[j]);
            for slot in (span[0] + 1..span[1]).rev() {
                tiles[slot].subtract_transpose_times(&y[row[slot] as usize], &mut left);
            }
            tiles[span[0]].subtract_transpose_times(&left, &mut y[j]);
        }
    }
);
