//! Arithmetic on a whole array of vectors, as in NumPy: `add(x, dt, v)` is x += dt v for every particle.

use crate::Vec3;
use kernels::also_for_avx2;

/// The array as one row of numbers, x y z x y z …, so that the processor can take several at once.
#[inline(always)]
fn numbers(array: &[Vec3]) -> &[f64] {
    bytemuck::cast_slice(array)
}

#[inline(always)]
fn numbers_mut(array: &mut [Vec3]) -> &mut [f64] {
    bytemuck::cast_slice_mut(array)
}

also_for_avx2!(
    /// y += h slope.
    pub(crate) fn add(y: &mut [Vec3], h: f64, slope: &[Vec3]) {
        for (y, slope) in numbers_mut(y).iter_mut().zip(numbers(slope)) {
            *y += h * slope;
        }
    }
);

also_for_avx2!(
    /// out = y + h slope.
    pub(crate) fn set_sum(out: &mut [Vec3], y: &[Vec3], h: f64, slope: &[Vec3]) {
        for ((out, y), slope) in numbers_mut(out).iter_mut().zip(numbers(y)).zip(numbers(slope)) {
            *out = y + h * slope;
        }
    }
);
