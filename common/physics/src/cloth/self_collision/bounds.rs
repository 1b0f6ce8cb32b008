//! Cheap tests that two things stayed apart for a whole substep. They never rule out a real touch.

use crate::Vec3;

/// As `f64::max`, without the cost of its rule for NaN.
#[inline(always)]
pub(super) fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Whether two particles, now `apart` after a relative move, may have been within √`square`.
#[inline(always)]
pub(super) fn come_within(square: f64, apart: Vec3, moved: Vec3) -> bool {
    // |apart − s moved|² ≥ |apart|² − 2 max(0, apart·moved) for s from 0 to 1.
    apart.norm_squared() - 2.0 * larger(apart.dot(&moved), 0.0) < square
}

/// A disc that holds a triangle.
#[derive(Clone, Copy, Default)]
pub(super) struct Disc {
    center: Vec3,
    pub normal: Vec3,
    radius: f64,
    /// The centre's move in this substep, and the most that a corner's differs from it, m.
    moved: Vec3,
    wobble: f64,
}

impl Disc {
    /// Round the corners `p`, which have just made `moves`.
    #[inline(always)]
    pub fn round(p: [Vec3; 3], moves: [Vec3; 3]) -> Self {
        let ((center, radius), (moved, wobble)) = (ball_round(p), ball_round(moves));
        let normal = (p[1] - p[0]).cross(&(p[2] - p[0]));
        Self { center, normal: normal * (1.0 / (normal.norm() + 1e-100)), radius, moved, wobble }
    }

    /// Whether a `point` that has just `moved` may have been within `reach` of the triangle.
    #[inline(always)]
    pub fn may_meet(&self, point: Vec3, moved: Vec3, reach: f64) -> bool {
        let (d, moved, reach) = (point - self.center, moved - self.moved, reach + self.wobble);
        // Take the middle of the point's path, and allow for half of it, up and sideways.
        let d = d - 0.5 * moved;
        let (height, rise) = (d.dot(&self.normal), moved.dot(&self.normal));
        let flat = |v: Vec3, up: f64| larger(v.norm_squared() - up * up, 0.0).sqrt();
        let above = larger(height.abs() - 0.5 * rise.abs(), 0.0);
        let beside = larger(flat(d, height) - 0.5 * flat(moved, rise) - self.radius, 0.0);
        above * above + beside * beside < reach * reach
    }
}

/// The mean of three points, and the distance from it to the furthest.
#[inline(always)]
fn ball_round([a, b, c]: [Vec3; 3]) -> (Vec3, f64) {
    let mean = (a + b + c) * (1.0 / 3.0);
    let [a, b, c] =
        [(a - mean).norm_squared(), (b - mean).norm_squared(), (c - mean).norm_squared()];
    (mean, larger(larger(a, b), c).sqrt())
}

/// Whether the edges `e` and `f`, whose starts are `between` apart, may be within `reach`.
///
/// They are at least as far apart as their shadows on any line. This tries the line square to both,
/// and the one through their middles.
#[inline(always)]
pub(super) fn edges_may_meet(e: Vec3, f: Vec3, between: Vec3, reach: f64) -> bool {
    let (normal, middles) = (e.cross(&f), between + (f - e) * 0.5);
    let square = middles.norm_squared();
    let gap = square - 0.5 * (middles.dot(&e).abs() + middles.dot(&f).abs());
    (normal.dot(&between).powi(2) <= reach * reach * normal.norm_squared())
        & (gap * gap.abs() <= reach * reach * square)
}

/// Those of at most 32 `items` that pass `test`. Testing them all first, with no branch between,
/// lets the processor work on several at once.
#[inline(always)]
pub(super) fn chosen(items: &[u32], test: impl Fn(u32) -> bool) -> Chosen<'_> {
    let mut bits = 0_u32;
    for (k, &item) in items.iter().enumerate() {
        bits |= u32::from(test(item)) << k;
    }
    Chosen { items, bits }
}

pub(super) struct Chosen<'a> {
    items: &'a [u32],
    bits: u32,
}

impl Iterator for Chosen<'_> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        let item = self.items.get(self.bits.trailing_zeros() as usize);
        self.bits &= self.bits.wrapping_sub(1);
        item.copied()
    }
}
