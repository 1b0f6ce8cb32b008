//! The stages in single precision for AVX-512, whose registers hold sixteen such numbers. Any other
//! processor would run out of registers. `double` says what each of these is for.

#[path = "stages/mod.rs"]
pub(crate) mod stages;

use fearless_simd::{f32x16, f64x8, mask32x16, prelude::*};

type Real = f32;
pub(crate) const LANES: usize = 16;
type F<S> = f32x16<S>;
type Mask<S> = mask32x16<S>;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Numbers([Real; LANES]);

const BITS: [usize; 2] = [512, 512];
const TRACE: Real = 1e-30;

#[inline(always)]
fn widen<S: Simd>(value: F<S>) -> f64x8<S> {
    let (low, high) = value.simd.widen_f32x16(value);
    low + high
}

/// As in `double`, but one term of the series is enough.
#[inline(always)]
fn over_root<S: Simd>(b: F<S>, q: F<S>, c: Real) -> F<S> {
    fearless_simd::kernel!(
        #[inline(always)]
        fn estimate(avx512: Avx512, q: [f32; 16]) -> [f32; 16] {
            let y = std::arch::x86_64::_mm512_rsqrt14_ps(F::load_array(avx512, q).into());
            F::simd_from(avx512, y).to_array()
        }
    );
    let avx512 = q.simd.level().as_avx512().expect("`BITS` allows no other");
    let y = F::load_array(q.simd, estimate(avx512, q.to_array()));
    let half_e = (q * y).mul_add(y * -0.5, 0.5);
    (b * y).mul_add(half_e, b.mul_add(y, c))
}
