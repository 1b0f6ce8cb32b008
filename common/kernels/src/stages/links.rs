//! Reading and moving the ends of a batch of links, or the corners of a batch of triangles.

use super::lanes::{Triple, V, inverse_root, only, real};
use super::{F, LANES, Mask, Numbers};
use crate::batch::{Aligned, Batches, Scattered};
use fearless_simd::prelude::*;
use std::ops::Range;

/// The particles at one end or corner of a batch.
#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    /// A pack.
    Whole(usize),
    /// A pack, from its second lane on.
    Turned(usize),
    /// Any slots, and the first pack of the arrays that they point into.
    Scattered(&'a [u32; LANES], usize),
}

#[inline(always)]
fn pack_and_lane(slot: u32, first: usize) -> (usize, usize) {
    (slot as usize / LANES - first, slot as usize % LANES)
}

// A mesh is read and written lane by lane. That needs no copy for each instruction set.
#[inline(never)]
fn gather(slots: &[u32; LANES], first: usize, all: &[Triple], into: &mut Triple) {
    for (to, &slot) in slots.iter().enumerate() {
        let (pack, lane) = pack_and_lane(slot, first);
        (0..3).for_each(|axis| into.0[axis].0[to] = all[pack].0[axis].0[lane]);
    }
}

#[inline(never)]
fn gather_numbers(slots: &[u32; LANES], first: usize, all: &[Numbers]) -> Numbers {
    Numbers(slots.map(|slot| pack_and_lane(slot, first)).map(|(pack, lane)| all[pack].0[lane]))
}

#[inline(never)]
fn scatter(slots: &[u32; LANES], first: usize, all: &mut [Triple], change: &Triple) {
    for (from, &slot) in slots.iter().enumerate() {
        let (pack, lane) = pack_and_lane(slot, first);
        (0..3).for_each(|axis| all[pack].0[axis].0[lane] += change.0[axis].0[from]);
    }
}

#[inline(never)]
fn lanes_with(slots: &[u32; LANES], slot: usize) -> u64 {
    (0..LANES).map(|lane| u64::from(slots[lane] as usize == slot) << lane).sum()
}

impl Place<'_> {
    #[inline(always)]
    pub fn numbers<S: Simd>(self, simd: S, all: &[Numbers]) -> F<S> {
        match self {
            Self::Whole(pack) => all[pack].get(simd),
            Self::Turned(pack) => all[pack].get(simd).slide::<1>(all[pack].get(simd)),
            Self::Scattered(slots, first) => gather_numbers(slots, first, all).get(simd),
        }
    }

    #[inline(always)]
    pub fn vectors<S: Simd>(self, simd: S, all: &[Triple]) -> V<S> {
        match self {
            Self::Whole(pack) => all[pack].get(simd),
            Self::Turned(pack) => all[pack].get(simd).turned::<1>(),
            Self::Scattered(slots, first) => {
                let mut gathered = Triple::default();
                gather(slots, first, all, &mut gathered);
                gathered.get(simd)
            }
        }
    }

    /// Adds k d to the vectors here.
    #[inline(always)]
    pub fn add<S: Simd>(self, all: &mut [Triple], k: F<S>, d: V<S>) {
        match self {
            Self::Whole(pack) => {
                let sum = all[pack].get(k.simd).plus(k, d);
                all[pack].set(sum);
            }
            Self::Turned(pack) => {
                let sum = all[pack].get(k.simd).turned::<1>().plus(k, d);
                all[pack].set(sum.turned::<{ LANES - 1 }>());
            }
            Self::Scattered(slots, first) => {
                let mut change = Triple::default();
                change.set(d * k);
                scatter(slots, first, all, &change);
            }
        }
    }

    /// Which lanes are the particle in `lane` of `pack`.
    #[inline(always)]
    pub fn lanes_at<S: Simd>(self, simd: S, (pack, lane): (usize, usize)) -> Mask<S> {
        let bits = match self {
            Self::Whole(k) => u64::from(k == pack) << lane,
            Self::Turned(k) => u64::from(k == pack) << lane >> 1,
            Self::Scattered(slots, first) => lanes_with(slots, (first + pack) * LANES + lane),
        };
        Mask::from_bitmask(simd, bits)
    }
}

/// A batch of links.
#[derive(Clone, Copy)]
pub(super) struct Links<'a, S: Simd> {
    pub a: Place<'a>,
    pub b: Place<'a>,
    pub rest: F<S>,
    pub whole: Mask<S>,
    /// Whether all their ends are free, and equally heavy.
    pub even: bool,
}

impl<S: Simd> Links<'_, S> {
    /// The vectors at b less those at a.
    #[inline(always)]
    pub fn span(self, all: &[Triple]) -> V<S> {
        self.b.vectors(self.rest.simd, all) - self.a.vectors(self.rest.simd, all)
    }

    /// Adds k d to the vectors at a, and takes it from those at b.
    #[inline(always)]
    pub fn share(self, all: &mut [Triple], k: F<S>, d: V<S>) {
        if let (Place::Whole(a), Place::Whole(b)) = (self.a, self.b) {
            // These are two different packs, so both can be read before either is written.
            let (at_a, at_b) = (all[a].get(k.simd), all[b].get(k.simd));
            all[a].set(at_a.plus(k, d));
            all[b].set(at_b.plus(-k, d));
        } else {
            self.a.add(all, k, d);
            self.b.add(all, -k, d);
        }
    }

    /// C, which is zero for a link that is cut, then d = b − a and 1/|d|.
    #[inline(always)]
    pub fn measure(self, x: &[Triple]) -> (F<S>, V<S>, F<S>) {
        let d = self.span(x);
        let square = d.square();
        let inverse = inverse_root(square);
        (only(self.whole, square.mul_sub(inverse, self.rest)), d, inverse)
    }
}

/// Visits the links of `rows`, in arrays that begin at pack `first`. Each call of `visit` here
/// is compiled apart, for its own kinds of place.
#[inline(always)]
pub(super) fn each_link<S: Simd>(
    batches: &Batches<2>,
    simd: S,
    rows: Range<usize>,
    first: usize,
    mut visit: impl FnMut(Links<S>),
) {
    let rest = F::splat(simd, real(batches.rest));
    // Most batches are of the simplest kind. Their loop is kept short.
    let simple = batches.simple_starts[rows.start]..batches.simple_starts[rows.end];
    for &packs in &batches.simple[simple] {
        let batch = Aligned { packs, turned: 0, even: true, lanes: u16::MAX };
        visit(links(&batch, simd, first, rest, false, true));
    }
    let run = batches.starts[rows.start]..batches.starts[rows.end];
    if let Some(aligned) = batches.aligned.get(run.clone()) {
        for batch in aligned {
            if batch.turned == 0 {
                visit(links(batch, simd, first, rest, false, batch.even));
            } else {
                visit(links(batch, simd, first, rest, true, batch.even));
            }
        }
        return;
    }
    for Scattered { slots: [a, b], rest, lanes } in batches.scattered::<LANES>(run) {
        let (a, b) = (Place::Scattered(a, first), Place::Scattered(b, first));
        let (rest, whole) =
            (F::load_array(simd, rest.map(real)), Mask::from_bitmask(simd, lanes.into()));
        visit(Links { a, b, rest, whole, even: false });
    }
}

/// `turned` and `even` are constants at most calls, so that the choice costs nothing there.
#[inline(always)]
fn links<S: Simd>(
    batch: &Aligned<2>,
    simd: S,
    first: usize,
    rest: F<S>,
    turned: bool,
    even: bool,
) -> Links<'static, S> {
    let [a, b] = [batch.packs[0] as usize - first, batch.packs[1] as usize - first];
    let b = if turned { Place::Turned(b) } else { Place::Whole(b) };
    let whole = Mask::from_bitmask(simd, batch.lanes.into());
    Links { a: Place::Whole(a), b, rest, whole, even }
}

/// Visits the corners of the triangles of `row`, and says which triangles are whole.
#[inline(always)]
pub(super) fn each_triangle(
    batches: &Batches<3>,
    row: usize,
    first: usize,
    mut visit: impl FnMut([Place; 3], u16),
) {
    let run = batches.starts[row]..batches.starts[row + 1];
    for batch in batches.aligned.get(run.clone()).unwrap_or_default() {
        let corner = |k: usize| match batch.turned >> k & 1 {
            0 => Place::Whole(batch.packs[k] as usize - first),
            _ => Place::Turned(batch.packs[k] as usize - first),
        };
        visit([corner(0), corner(1), corner(2)], batch.lanes);
    }
    for batch in batches.scattered::<LANES>(run) {
        let corner = |k: usize| Place::Scattered(&batch.slots[k], first);
        visit([corner(0), corner(1), corner(2)], batch.lanes);
    }
}
