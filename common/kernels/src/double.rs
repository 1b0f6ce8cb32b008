//! The stages in double precision.

#[path = "stages/mod.rs"]
pub(crate) mod stages;

use fearless_simd::{f64x8, mask64x8, prelude::*};

type Real = f64;
/// How many particles are in a pack.
pub(crate) const LANES: usize = 8;
/// A number for each, in registers.
type F<S> = f64x8<S>;
/// An answer for each: yes or no.
type Mask<S> = mask64x8<S>;

/// A number for each, in memory.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Numbers([Real; LANES]);

/// The narrowest and the widest instructions of x86 that the stages are compiled for.
#[cfg(target_arch = "x86_64")]
const BITS: [usize; 2] = [0, 512];
/// A square that counts for nothing, though one over it is finite.
const TRACE: Real = 1e-60;

/// In double precision, and with the same sum.
#[inline(always)]
fn widen<S: Simd>(value: F<S>) -> f64x8<S> {
    value
}

/// b/√q + c.
///
/// AVX-512 estimates y ≈ 1/√q to 14 bits. With e = 1 − q y², the series for y/√(1 − e) then gives
/// the full 53, sooner than a root and a division would.
#[inline(always)]
fn over_root<S: Simd>(b: F<S>, q: F<S>, c: Real) -> F<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = q.simd.level().as_avx512() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn estimate(avx512: Avx512, q: [f64; 8]) -> [f64; 8] {
                let y = std::arch::x86_64::_mm512_rsqrt14_pd(F::load_array(avx512, q).into());
                F::simd_from(avx512, y).to_array()
            }
        );
        let y = F::load_array(q.simd, estimate(avx512, q.to_array()));
        let e = (q * y).mul_add(-y, 1.0);
        return (b * y * e)
            .mul_add(e.mul_add(5.0 / 16.0, 3.0 / 8.0).mul_add(e, 0.5), b.mul_add(y, c));
    }
    b / q.sqrt() + c
}
