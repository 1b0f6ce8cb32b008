//! Links and triangles, eight at a time. A cut one is a lane that is masked off.

use super::lanes::{Eight, F, LANES, Mask, Triple, V, inverse_root, only};
use super::layout::Layout;
use fearless_simd::prelude::*;

/// The eight particles at one end or corner of a batch.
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
        into.set_lane(to, all[pack].lane(lane));
    }
}

#[inline(never)]
fn gather_numbers(slots: &[u32; LANES], first: usize, all: &[Eight]) -> Eight {
    Eight(slots.map(|slot| pack_and_lane(slot, first)).map(|(pack, lane)| all[pack].0[lane]))
}

#[inline(never)]
fn scatter(slots: &[u32; LANES], first: usize, all: &mut [Triple], change: &Triple) {
    for (from, &slot) in slots.iter().enumerate() {
        let (pack, lane) = pack_and_lane(slot, first);
        let sum = all[pack].lane(lane) + change.lane(from);
        all[pack].set_lane(lane, sum);
    }
}

#[inline(never)]
fn lanes_with(slots: &[u32; LANES], slot: usize) -> u64 {
    (0..LANES).map(|lane| u64::from(slots[lane] as usize == slot) << lane).sum()
}

impl Place<'_> {
    #[inline(always)]
    pub fn numbers<S: Simd>(self, simd: S, all: &[Eight]) -> F<S> {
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
                all[pack].set(sum.turned::<7>());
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

/// A batch in a layout of strips. Bit k of `turned` says that pack k is.
#[derive(Clone, Copy)]
struct Aligned<const N: usize> {
    packs: [u32; N],
    turned: u8,
    even: bool,
    lanes: u8,
}

/// A batch of a mesh.
#[derive(Clone, Copy)]
struct Scattered<const N: usize> {
    slots: [[u32; LANES]; N],
    rest: [f64; LANES],
    lanes: u8,
}

/// Links (N = 2) of one colour, or triangles (N = 3), sorted by the first row that they touch.
#[derive(Default)]
pub(super) struct Batches<const N: usize> {
    aligned: Vec<Aligned<N>>,
    scattered: Vec<Scattered<N>>,
    /// The rest length of all the aligned links.
    rest: f64,
    /// The first batch of each row, and then the number of batches.
    pub starts: Vec<usize>,
    /// How many batches at the start of each row are even, full and not turned.
    simple: Vec<usize>,
    /// A batch of row j touches no row past j + reach.
    pub reach: usize,
}

impl<const N: usize> Batches<N> {
    /// From each item's particles and rest length. On a grid they come row by row.
    pub fn new(layout: &Layout, items: impl Iterator<Item = ([u32; N], f64)>) -> Self {
        let (mut all, mut reach) = (Self::default(), 0);
        let items = items.map(|(particles, rest)| {
            let slots = particles.map(|i| layout.slots[i as usize]);
            let rows = slots.map(|slot| layout.row_of(slot));
            let row = rows.into_iter().fold(usize::MAX, usize::min);
            reach = rows.into_iter().fold(reach, |reach, other| reach.max(other - row));
            (row, slots, rest)
        });
        if layout.grid_rows > 0 {
            let mut next = 0;
            items.for_each(|(row, slots, rest)| next = all.align(row, slots, rest, next) + 1);
        } else {
            let mut items: Vec<_> = items.collect();
            items.sort_by_key(|item| item.0);
            items.chunk_by(|a, b| a.0 == b.0).flat_map(|row| row.chunks(LANES)).for_each(|some| {
                all.open(some[0].0);
                let item = |lane: usize| some[lane.min(some.len() - 1)];
                all.scattered.push(Scattered {
                    slots: std::array::from_fn(|k| std::array::from_fn(|lane| item(lane).1[k])),
                    rest: std::array::from_fn(|lane| item(lane).2),
                    lanes: u8::MAX >> (LANES - some.len()),
                });
            });
        }
        all.open(layout.row_count());
        Self { reach, ..all }
    }

    #[inline]
    fn open(&mut self, row: usize) {
        while self.starts.len() <= row {
            self.starts.push(self.aligned.len() + self.scattered.len());
        }
    }

    /// Puts an item in the batch that has its packs, which is most often number `likely`.
    #[inline]
    fn align(&mut self, row: usize, mut slots: [u32; N], rest: f64, likely: usize) -> usize {
        self.open(row);
        self.rest = rest;
        let lane_of = |slot: u32| slot % LANES as u32;
        if N == 2 && lane_of(slots[0]) > lane_of(slots[1]) {
            slots.reverse(); // so that only a link's second end is ever turned
        }
        let lane = slots.into_iter().map(lane_of).fold(u32::MAX, u32::min);
        let turned = (0..N).map(|k| u8::from(lane_of(slots[k]) > lane) << k).sum();
        let packs = slots.map(|slot| slot / LANES as u32);
        let count = self.aligned.len();
        let fits = |&k: &usize| self.aligned[k].packs == packs && self.aligned[k].turned == turned;
        let found = Some(likely).filter(|k| *k < count && fits(k));
        let k = found.or_else(|| (self.starts[row]..count).find(fits)).unwrap_or(count);
        if k == count {
            self.aligned.push(Aligned { packs, turned, even: false, lanes: 0 });
        }
        self.aligned[k].lanes |= 1 << lane;
        k
    }

    pub fn has_row(&self, row: usize) -> bool {
        self.starts[row] < self.starts[row + 1]
    }
}

/// Eight links.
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

impl Batches<2> {
    /// Notes which batches join two packs of the `usual` inverse mass.
    pub fn weigh(&mut self, usual: impl Fn(usize) -> bool) {
        for batch in &mut self.aligned {
            batch.even = batch.packs.iter().all(|&pack| usual(pack as usize));
        }
        let is_simple =
            |batch: &Aligned<2>| batch.even && batch.turned == 0 && batch.lanes == u8::MAX;
        for ends in self.starts.windows(2) {
            let row = self.aligned.get_mut(ends[0]..ends[1]).unwrap_or_default();
            row.sort_by_key(|batch| !is_simple(batch));
            self.simple.push(row.partition_point(is_simple));
        }
    }

    /// Visits the links of `row`, in arrays that begin at pack `first`. Each call of `visit` here
    /// is compiled apart, for its own kinds of place.
    #[inline(always)]
    pub fn each<S: Simd>(
        &self,
        simd: S,
        row: usize,
        first: usize,
        mut visit: impl FnMut(Links<S>),
    ) {
        let run = self.starts[row]..self.starts[row + 1];
        if let Some(aligned) = self.aligned.get(run.clone()) {
            let rest = F::splat(simd, self.rest);
            // Most batches are of the simplest kind, and come first. Their loop is kept short.
            let (simple, others) = aligned.split_at(self.simple[row]);
            for batch in simple {
                let full = Aligned { lanes: u8::MAX, ..*batch };
                visit(full.links(simd, first, rest, false, true));
            }
            for batch in others {
                if batch.turned == 0 {
                    visit(batch.links(simd, first, rest, false, batch.even));
                } else {
                    visit(batch.links(simd, first, rest, true, batch.even));
                }
            }
            return;
        }
        for Scattered { slots: [a, b], rest, lanes } in &self.scattered[run] {
            let (a, b) = (Place::Scattered(a, first), Place::Scattered(b, first));
            let (rest, whole) =
                (F::load_array_ref(simd, rest), Mask::from_bitmask(simd, (*lanes).into()));
            visit(Links { a, b, rest, whole, even: false });
        }
    }
}

impl Aligned<2> {
    /// `turned` and `even` are constants at most calls, so that the choice costs nothing there.
    #[inline(always)]
    fn links<S: Simd>(
        &self,
        simd: S,
        first: usize,
        rest: F<S>,
        turned: bool,
        even: bool,
    ) -> Links<'static, S> {
        let [a, b] = [self.packs[0] as usize - first, self.packs[1] as usize - first];
        let b = if turned { Place::Turned(b) } else { Place::Whole(b) };
        let whole = Mask::from_bitmask(simd, self.lanes.into());
        Links { a: Place::Whole(a), b, rest, whole, even }
    }
}

impl Batches<3> {
    /// Visits the corners of the triangles of `row`, and says which triangles are whole.
    #[inline(always)]
    pub fn each(&self, row: usize, first: usize, mut visit: impl FnMut([Place; 3], u8)) {
        let run = self.starts[row]..self.starts[row + 1];
        for batch in self.aligned.get(run.clone()).unwrap_or_default() {
            let corner = |k: usize| match batch.turned >> k & 1 {
                0 => Place::Whole(batch.packs[k] as usize - first),
                _ => Place::Turned(batch.packs[k] as usize - first),
            };
            visit([corner(0), corner(1), corner(2)], batch.lanes);
        }
        for batch in self.scattered.get(run).unwrap_or_default() {
            let corner = |k: usize| Place::Scattered(&batch.slots[k], first);
            visit([corner(0), corner(1), corner(2)], batch.lanes);
        }
    }
}
