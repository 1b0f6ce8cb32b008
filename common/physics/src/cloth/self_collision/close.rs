//! From particles that are neighbours to those so close that their faces or edges may touch.
//!
//! Every point of a triangle is within (longest side)/√3 of a corner. Where two edges touch,
//! some end of one is within √(l₁² + l₂²)/2 of some end of the other.

use super::bounds::{Point, come_within, larger, point, square};
use super::surface::{Lists, Surface};
use crate::Vec3;
use crate::halves::{half, on_both, on_each};
use crate::neighbours::{Neighbours, set_bits};
use wide::f32x4;

#[derive(Clone, Default)]
pub(super) struct Close {
    pub neighbours: Neighbours,
    pub corners: Vec<Corner>,
    /// For each particle, those that it is close to.
    pub to: Lists,
    /// How far faces and edges reach, rounding included, in thicknesses.
    pub reach: [f32; 2],
    halves: [Half; 2],
}

/// The close pairs that one thread has found.
#[derive(Clone, Default)]
#[repr(align(128))]
struct Half(Vec<[u32; 2]>);

/// A particle. Its lengths are in thicknesses, from the cloth's first particle.
#[derive(Clone, Copy, Default)]
pub(super) struct Corner {
    /// Where it was before this substep, and where it is.
    pub from: Point,
    pub x: Point,
    /// The square of its longest edge.
    pub span: f32,
    /// Whether it, or a particle that shares an edge with it, has strayed.
    disturbed: bool,
    /// Whether it is close to another.
    pub close: bool,
}

impl Close {
    /// Looks round the particles that have `strayed`, for faces and edges with this `reach`. Returns
    /// whether any are close.
    pub fn find(
        &mut self,
        surface: &Surface,
        [before, x]: [&[Vec3]; 2],
        strayed: &[bool],
        reach: [f64; 2],
    ) -> bool {
        let Self { neighbours, corners, halves, .. } = self;
        let (origin, per_metre) = (x[0], 1.0 / surface.thickness);
        // An exploding cloth has edges and speeds of any size. They must not stall the search.
        let longest = (surface.longest * per_metre) as f32;
        let [most_span, most_move] = [3.0, 1e3].map(|times| (times * longest).powi(2));
        corners.resize(x.len(), Corner::default());
        on_each(corners, |i, corner| {
            let (mut span, mut disturbed) = (0.0, strayed[i]);
            for &other in surface.joined.of(i as u32) {
                span = larger(span, (x[other as usize] - x[i]).norm_squared());
                disturbed |= strayed[other as usize];
            }
            *corner = Corner {
                from: point((before[i] - origin) * per_metre),
                x: point((x[i] - origin) * per_metre),
                span: most_span.min((span * per_metre * per_metre) as f32),
                disturbed,
                close: false,
            };
        });
        let (mut widest, mut farthest, mut is_sane) = (0.0, 0.0, true);
        for corner in &*corners {
            (widest, farthest) = (larger(widest, corner.span), larger(farthest, square(corner.x)));
            is_sane &= square(corner.x - corner.from) < most_move;
        }
        if !is_sane {
            return false;
        }
        let rounding = (8.0 * f32::EPSILON * farthest.sqrt()).min(longest);
        self.reach = reach.map(|reach| reach as f32 + rounding);
        let most = close_squares(self.reach, widest.into()).to_array()[0].sqrt();
        neighbours.cover(before, x, f64::from(most) * surface.thickness, |a, b| {
            surface.familiar.has(a, b)
        });
        on_both(halves, x.len(), |k, Half(found)| {
            let pairs = &neighbours.pairs[half(neighbours.pairs.len(), k)];
            keep_close(pairs, corners, self.reach, found);
        });
        let found = halves.iter().flat_map(|half| &half.0);
        found.clone().flatten().for_each(|&i| corners[i as usize].close = true);
        self.to.both_ways(x.len(), found.clone().copied());
        found.count() > 0
    }
}

/// The squares of the distances within which particles are close, from the squares of their longest edges.
#[inline(always)]
fn close_squares([face, edge]: [f32; 2], spans: f32x4) -> f32x4 {
    (face * face + spans * (1.0 / 3.0)).fast_max(edge * edge + spans * 0.5)
}

/// Sets `found` to those of the `pairs` that are close, and have been disturbed.
#[inline(never)]
fn keep_close(pairs: &[[u32; 2]], corners: &[Corner], reach: [f32; 2], found: &mut Vec<[u32; 2]>) {
    let (fours, rest) = pairs.as_chunks::<4>();
    // The last four are made up with a particle and itself, which is taken out again below.
    let last = [std::array::from_fn(|k| rest.get(k).copied().unwrap_or_default())];
    found.clear();
    for four in fours.iter().chain(&last) {
        let (mut spans, mut was, mut is) = ([0.0; 4], [Point::ZERO; 4], [Point::ZERO; 4]);
        for (k, &[i, j]) in four.iter().enumerate() {
            let (a, b) = (&corners[i as usize], &corners[j as usize]);
            (spans[k], was[k], is[k]) = (larger(a.span, b.span), a.from - b.from, a.x - b.x);
        }
        let bits = come_within(close_squares(reach, spans.into()), was, is);
        set_bits(bits.into()).for_each(|k| found.push(four[k % 4]));
    }
    found.retain(|&[i, j]| i != j && corners[i as usize].disturbed | corners[j as usize].disturbed);
}
