//! The stages in single precision. `double` says what each of these is for.

#[path = "stages/mod.rs"]
pub(crate) mod stages;

use fearless_simd::{f32x8, f64x8, mask32x8, prelude::*};

type Real = f32;
pub(crate) const LANES: usize = 8;
type F<S> = f32x8<S>;
type Mask<S> = mask32x8<S>;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Numbers([Real; LANES]);

#[cfg(target_arch = "x86_64")]
const BITS: [usize; 2] = [0, 256];
const TRACE: Real = 1e-30;

#[inline(always)]
fn widen<S: Simd>(value: F<S>) -> f64x8<S> {
    let (low, high) = value.simd.widen_f32x8(value);
    value.simd.combine_f64x4(low, high)
}

#[inline(always)]
fn over_root<S: Simd>(b: F<S>, q: F<S>, c: Real) -> F<S> {
    b / q.sqrt() + c
}
