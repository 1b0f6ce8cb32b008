//! Arithmetic on a whole pack at once. The processor does it in one, two or four instructions.
//!
//! Everything here must be inlined into the function that `Simd::vectorize` compiles for each
//! instruction set, or it would be compiled for the oldest.

use super::{F, LANES, Mask, Numbers, Real, TRACE, over_root};
use crate::Vec3;
use fearless_simd::prelude::*;
use std::ops::{Add, Mul, Sub};

/// The value of `$work`. The compiler boils it down to a few instructions once, before it copies it
/// to every place of use. Left to do that in each place, it takes three times as long over this crate.
macro_rules! once {
    ($simd:expr, $work:expr) => {
        $simd.vectorize(
            #[inline(always)]
            move || $work,
        )
    };
}

/// A number of the scene, in the precision of the stages.
#[inline(always)]
pub(super) fn real(number: f64) -> Real {
    number as Real
}

/// The way back.
#[inline(always)]
pub(super) fn wide(number: impl Into<f64>) -> f64 {
    number.into()
}

/// The sum over a pack.
#[inline(always)]
pub(super) fn total<S: Simd>(value: F<S>) -> f64 {
    wide(value.reduce_sum())
}

/// One vector for each particle of a pack, in memory.
#[derive(Clone, Copy, Default)]
pub(crate) struct Triple(pub [Numbers; 3]);

/// The same, in registers.
#[derive(Clone, Copy)]
pub(crate) struct V<S: Simd>(pub F<S>, pub F<S>, pub F<S>);

impl Numbers {
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S) -> F<S> {
        F::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, value: F<S>) {
        value.store_array(&mut self.0);
    }
}

impl Triple {
    pub const ZERO: Triple = Triple([Numbers([0.0; LANES]); 3]);

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S) -> V<S> {
        once!(simd, V(self.0[0].get(simd), self.0[1].get(simd), self.0[2].get(simd)))
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, value: V<S>) {
        once!(value.0.simd, {
            self.0[0].set(value.0);
            self.0[1].set(value.1);
            self.0[2].set(value.2);
        })
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(wide(self.0[0].0[lane]), wide(self.0[1].0[lane]), wide(self.0[2].0[lane]))
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, value: Vec3) {
        [self.0[0].0[lane], self.0[1].0[lane], self.0[2].0[lane]] =
            [real(value.x), real(value.y), real(value.z)];
    }
}

impl<S: Simd> V<S> {
    #[inline(always)]
    pub fn all(simd: S, v: Vec3) -> Self {
        once!(
            simd,
            V(F::splat(simd, real(v.x)), F::splat(simd, real(v.y)), F::splat(simd, real(v.z)))
        )
    }

    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self::all(simd, Vec3::zeros())
    }

    #[inline(always)]
    pub fn dot(self, b: Self) -> F<S> {
        once!(self.0.simd, self.2.mul_add(b.2, self.1.mul_add(b.1, self.0 * b.0)))
    }

    #[inline(always)]
    pub fn cross(self, b: Self) -> Self {
        let a = self;
        once!(self.0.simd, V(a.1 * b.2 - a.2 * b.1, a.2 * b.0 - a.0 * b.2, a.0 * b.1 - a.1 * b.0))
    }

    /// self + k d.
    #[inline(always)]
    pub fn plus(self, k: impl SimdInto<F<S>, S>, d: Self) -> Self {
        let k: F<S> = k.simd_into(self.0.simd);
        once!(
            self.0.simd,
            V(d.0.mul_add(k, self.0), d.1.mul_add(k, self.1), d.2.mul_add(k, self.2))
        )
    }

    /// This where `mask` says yes, and `other` elsewhere.
    #[inline(always)]
    pub fn or(self, mask: Mask<S>, other: Self) -> Self {
        once!(
            self.0.simd,
            V(
                mask.select(self.0, other.0),
                mask.select(self.1, other.1),
                mask.select(self.2, other.2)
            )
        )
    }

    /// With lane `BY` brought round to the front.
    #[inline(always)]
    pub fn turned<const BY: usize>(self) -> Self {
        once!(
            self.0.simd,
            V(self.0.slide::<BY>(self.0), self.1.slide::<BY>(self.1), self.2.slide::<BY>(self.2))
        )
    }

    /// The square of the length, and a trace more. So 1/|d| is finite, and d/|d| is zero if d is.
    #[inline(always)]
    pub fn square(self) -> F<S> {
        once!(
            self.0.simd,
            self.2.mul_add(self.2, self.1.mul_add(self.1, self.0.mul_add(self.0, TRACE)))
        )
    }

    /// The length and the direction.
    #[inline(always)]
    pub fn polar(self) -> (F<S>, Self) {
        let inverse = inverse_root(self.square());
        (self.square() * inverse, self * inverse)
    }
}

impl<S: Simd> Add for V<S> {
    type Output = Self;
    #[inline(always)]
    fn add(self, b: Self) -> Self {
        once!(self.0.simd, V(self.0 + b.0, self.1 + b.1, self.2 + b.2))
    }
}

impl<S: Simd> Sub for V<S> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, b: Self) -> Self {
        once!(self.0.simd, V(self.0 - b.0, self.1 - b.1, self.2 - b.2))
    }
}

impl<S: Simd, K: SimdInto<F<S>, S>> Mul<K> for V<S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, k: K) -> Self {
        let k: F<S> = k.simd_into(self.0.simd);
        once!(self.0.simd, V(self.0 * k, self.1 * k, self.2 * k))
    }
}

/// `value` where `mask` says yes, and zero elsewhere.
#[inline(always)]
pub(super) fn only<S: Simd>(mask: Mask<S>, value: F<S>) -> F<S> {
    once!(value.simd, mask.select(value, F::splat(value.simd, 0.0)))
}

/// 1/√q.
#[inline(always)]
pub(super) fn inverse_root<S: Simd>(q: F<S>) -> F<S> {
    once!(q.simd, over_root(F::splat(q.simd, 1.0), q, -0.0)) // adding −0 changes nothing, so the compiler leaves it out
}
