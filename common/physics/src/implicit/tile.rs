//! Dense 12×12 blocks, each for four particles. Nearly all the time of a factorisation is spent
//! here, in loops of fixed length that the compiler turns into vector instructions.

/// The particles in a tile.
pub(super) const GROUP: usize = 4;
const N: usize = 3 * GROUP;

pub(super) type Column = [f64; N];

/// Stored by columns.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Tile(pub [Column; N]);

impl Tile {
    pub const ZERO: Tile = Tile([[0.0; N]; N]);

    /// self −= a bᵀ, three columns at a time, which is as many as fit in the registers.
    #[inline(always)]
    pub fn subtract_product(&mut self, a: &Tile, b: &Tile) {
        for j in (0..N).step_by(3) {
            let mut sums = [self.0[j], self.0[j + 1], self.0[j + 2]];
            for (a, b) in a.0.iter().zip(&b.0) {
                subtract_scaled(&mut sums[0], a, b[j]);
                subtract_scaled(&mut sums[1], a, b[j + 1]);
                subtract_scaled(&mut sums[2], a, b[j + 2]);
            }
            self.0[j..j + 3].copy_from_slice(&sums);
        }
    }

    /// y −= self x.
    #[inline(always)]
    pub fn subtract_times(&self, x: &Column, y: &mut Column) {
        let mut sum = *y;
        for (column, &x) in self.0.iter().zip(x) {
            subtract_scaled(&mut sum, column, x);
        }
        *y = sum;
    }

    /// y −= selfᵀ x.
    #[inline(always)]
    pub fn subtract_transpose_times(&self, x: &Column, y: &mut Column) {
        for (c, y) in self.0.iter().zip(y) {
            let part = |k: usize| c[k] * x[k] + c[k + 4] * x[k + 4] + c[k + 8] * x[k + 8];
            *y -= (part(0) + part(2)) + (part(1) + part(3));
        }
    }

    /// −L⁻¹, where L Lᵀ is this tile, of which only the lower half is read. `None` unless it is
    /// positive definite. The sign lets the subtractions above do all the multiplying.
    #[inline(always)]
    pub fn negated_inverse_root(&self) -> Option<Tile> {
        // Elimination, with the same column operations turning −I into −L⁻ᵀ.
        let (mut l, mut inverse) = (self.0, Tile::ZERO.0);
        for j in 0..N {
            let (mut column, mut partner) = (l[j], [0.0; N]);
            partner[j] = -1.0;
            for k in 0..j {
                subtract_scaled(&mut column, &l[k], l[k][j]);
                subtract_scaled(&mut partner, &inverse[k], l[k][j]);
            }
            if !(column[j] > 0.0 && column[j].is_finite()) {
                return None;
            }
            let scale = 1.0 / column[j].sqrt();
            (l[j], inverse[j]) = (column.map(|c| c * scale), partner.map(|c| c * scale));
        }
        Some(Tile(std::array::from_fn(|j| std::array::from_fn(|i| inverse[i][j]))))
    }
}

#[inline(always)]
fn subtract_scaled(y: &mut Column, x: &Column, scale: f64) {
    for i in 0..N {
        y[i] -= x[i] * scale;
    }
}
