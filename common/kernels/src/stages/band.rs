//! A band of rows, with its own copy of their particles. One thread steps one band.
//!
//! It also holds a margin of its neighbours' rows and repeats their work on them. Errors creep in
//! from the margin's far edge by each stage's reach, and the job ends before they arrive. So bands
//! never wait for one another within a job, and the result is the same however many there are.

#[cfg(target_arch = "x86_64")]
use super::super::BITS;
use super::copy::Edge;
use super::lanes::{Triple, real};
use super::{LANES, Numbers, Real};
use crate::job::{Op, Stage};
use crate::{Books, Job, Plain, Scheme, Survey, TIES, Vec3};
use fearless_simd::{Level, Simd};
use std::ops::Range;

/// The sums over one row. Rows are added up in order, so the bands leave no trace in the rounding.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    /// Since it was last collected, J.
    pub flow: Books,
    /// Of the forces that were last found, W.
    pub power: Books,
    pub survey: Survey,
}

/// One tether for each particle of a pack.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ties {
    pub anchor: Triple,
    pub length: Numbers,
}

/// The arrays have an entry for each pack, or none if the job has no use for them.
#[derive(Clone)]
pub(crate) struct Band {
    /// The rows that it answers for, and those with their margins.
    pub own: Range<usize>,
    pub rows: Range<usize>,
    /// The pack that its arrays begin with.
    pub first: usize,
    pub x: Vec<Triple>,
    pub v: Vec<Triple>,
    pub f: Vec<Triple>,
    pub w: Vec<Numbers>,
    pub mass: Vec<Numbers>,
    pub radius: Vec<Numbers>,
    pub start_x: Vec<Triple>,
    pub start_v: Vec<Triple>,
    /// Verlet's mean velocity over the substep, while `v` holds its guess at the next.
    pub mean_v: Vec<Triple>,
    /// As `Verlet::projected`.
    pub projected: Vec<Triple>,
    /// The weighted sums of the slopes: velocity and acceleration.
    pub means: Vec<[Triple; 2]>,
    /// What contact has added in this substep: to x until it settles, and then to v.
    pub pushed: Vec<Triple>,
    pub ties: Vec<[Ties; TIES]>,
    /// The lanes of each tether that lead to the dragged pin.
    pub dragged_ties: Vec<[u16; TIES]>,
    /// λ so far, for each batch of each colour.
    pub lambda: Vec<Vec<Numbers>>,
    pub mouse_lambda: Vec3,
    pub tallies: Vec<Tally>,
    pub plain: Box<dyn Plain>,
    /// Its first and last rows, which are in its neighbours' margins, and its news of them.
    pub edge_rows: [Range<usize>; 2],
    pub edges: [Edge; 2],
}

/// What a stage needs to know of the row that it is at.
#[derive(Clone, Copy)]
pub(crate) struct At<'a> {
    pub job: &'a Job,
    pub h: Real,
    pub elapsed: f64,
    pub row: usize,
    /// The row after it, unless the stage takes several at once.
    pub end: usize,
    /// Its packs, in the band's arrays.
    pub packs: (usize, usize),
    /// The row, pack and lane of the particle that the mouse holds, if the band has it.
    pub held: Option<(usize, (usize, usize))>,
}

impl At<'_> {
    #[inline(always)]
    pub fn rows(&self) -> Range<usize> {
        self.row..self.end
    }

    #[inline(always)]
    pub fn packs(&self) -> Range<usize> {
        self.packs.0..self.packs.1
    }

    /// The pack and lane of the held particle, if it is in this row or the next `reach`.
    #[inline(always)]
    pub fn held_within(&self, reach: usize) -> Option<(usize, usize)> {
        self.held.filter(|(row, _)| (self.row..=self.row + reach).contains(row)).map(|held| held.1)
    }
}

impl From<Box<dyn Plain>> for Band {
    fn from(plain: Box<dyn Plain>) -> Self {
        let (own, rows, first, mouse_lambda, lambda, tallies) = Default::default();
        let (x, v, f, w, mass, radius, start_x, start_v) = Default::default();
        let (mean_v, projected, means, pushed, ties, dragged_ties) = Default::default();
        Self {
            own,
            rows,
            first,
            x,
            v,
            f,
            w,
            mass,
            radius,
            start_x,
            start_v,
            mean_v,
            projected,
            means,
            pushed,
            ties,
            dragged_ties,
            lambda,
            mouse_lambda,
            tallies,
            plain,
            edge_rows: Default::default(),
            edges: Default::default(),
        }
    }
}

impl Band {
    /// Makes room for the rows `own` and a `margin` of rows on each side.
    pub fn fit(&mut self, job: &Job, own: Range<usize>, margin: usize) {
        fn resize<T: Clone + Default>(array: &mut Vec<T>, count: usize, needed: bool) {
            array.resize(if needed { count } else { 0 }, T::default());
        }
        let (layout, plan) = (&job.schedule.layout, &job.plan);
        self.rows = own.start.saturating_sub(margin)..layout.row_count().min(own.end + margin);
        let packs = layout.packs(self.rows.clone());
        let (start, end) = (own.start, own.end);
        let width = |has_neighbour| if has_neighbour { margin.min(own.len()) } else { 0 };
        self.edge_rows =
            [start..start + width(start > 0), end - width(end < layout.row_count())..end];
        (self.own, self.first) = (own, packs.start);
        let (count, touching) = (packs.len(), !job.obstacles.is_empty());
        for array in [&mut self.x, &mut self.v, &mut self.f, &mut self.start_x] {
            resize(array, count, true);
        }
        resize(&mut self.w, count, true);
        resize(&mut self.mass, count, true);
        resize(&mut self.radius, count, touching);
        resize(&mut self.pushed, count, touching && plan.relaxes);
        let looks_back = touching || job.stretch_limit.is_some() || !plan.slopes().is_empty();
        resize(&mut self.start_v, count, looks_back);
        resize(&mut self.mean_v, count, plan.scheme == Scheme::Verlet);
        resize(&mut self.projected, count, plan.remembers_projection());
        resize(&mut self.means, count, plan.slopes().len() > 1);
        resize(&mut self.ties, count, job.tethered);
        resize(&mut self.dragged_ties, count, job.tethered);
        self.tallies.clear();
        resize(&mut self.tallies, self.rows.len(), true);
        resize(&mut self.lambda, job.schedule.colours.len(), true);
        for (lambda, colour) in self.lambda.iter_mut().zip(&job.schedule.colours) {
            resize(
                lambda,
                colour.links.count(self.rows.clone()),
                job.compliant() && plan.passes > 1,
            );
        }
    }

    pub fn own_tallies(&mut self) -> &mut [Tally] {
        &mut self.tallies[self.own.start - self.rows.start..][..self.own.len()]
    }

    #[inline(always)]
    pub fn tally(&mut self, at: &At) -> &mut Tally {
        &mut self.tallies[at.row - self.rows.start]
    }

    /// Does the job.
    pub fn run(&mut self, job: &Job, level: Level) {
        // `dispatch!` would also compile every stage for SSE4.2, and lengthen the build for nothing.
        #[cfg(target_arch = "x86_64")]
        match (level.as_avx512(), level.as_avx2(), level.as_sse2()) {
            (Some(simd), ..) if const { BITS[1] >= 512 } => self.sweep(simd, job),
            (_, Some(simd), _) if const { BITS[0] <= 256 } => self.sweep(simd, job),
            (.., Some(simd)) if const { BITS[0] <= 128 } => self.sweep(simd, job),
            _ => unreachable!("`Bands::new` goes by the same instructions"),
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!(level, simd => self.sweep(simd, job));
    }

    /// All the stages go down the band together, each as close behind the one before as its reach
    /// allows. A row has then been through them all while it is still in the cache.
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, job: &Job) {
        let (layout, total, h) = (&*job.schedule.layout, job.lag(), real(job.plan.h));
        let held = job.grab.map(|grab| layout.slots[grab.particle]);
        let held = held.filter(|&slot| self.rows.contains(&layout.row_of(slot))).map(|slot| {
            (layout.row_of(slot), (slot as usize / LANES - self.first, slot as usize % LANES))
        });
        // Short rows go several at a time, as starting a stage costs as much as a few packs. But
        // the work of dragging a pin is tallied row by row.
        let packs = if job.dragging.is_some() { 0 } else { 128 };
        let stride = (packs * layout.row_count() / layout.pack_count()).max(1);
        for front in (self.rows.start..self.rows.end + total).step_by(stride) {
            let mut lag = 0;
            for &Stage { op, reach, elapsed } in &job.stages {
                lag += reach;
                // The margin that is still needed narrows from stage to stage.
                let start = self.own.start.saturating_sub(total - lag + reach).max(self.rows.start);
                let end = self.rows.end.min(self.own.end + total - lag);
                let rows = start.max(front.saturating_sub(lag))
                    ..end.min((front + stride).saturating_sub(lag));
                if !rows.is_empty() {
                    let (row, end) = (rows.start, rows.end);
                    self.apply(simd, op, At { job, h, elapsed, row, end, packs: (0, 0), held });
                }
            }
        }
    }

    #[inline(always)]
    fn apply<S: Simd>(&mut self, simd: S, op: Op, mut at: At) {
        let (layout, first) = (&*at.job.schedule.layout, self.first);
        // Each stage is compiled as a function of its own, with all the registers to itself.
        #[inline(never)]
        fn apart<S: Simd>(simd: S, stage: impl FnOnce()) {
            simd.vectorize(stage);
        }
        macro_rules! stage {
            ($call:expr) => {
                apart(
                    simd,
                    #[inline(always)]
                    move || {
                        for row in at.rows() {
                            let packs = layout.packs(row..row + 1);
                            (at.row, at.end) = (row, row + 1);
                            at.packs = (packs.start - first, packs.end - first);
                            $call
                        }
                    },
                )
            };
        }
        match op {
            Op::Field { guess } => stage!(self.field(simd, &at, guess)),
            Op::Forces { air } => stage!(self.forces(simd, &at, air)),
            Op::Predict { field } => stage!(self.predict(simd, &at, field)),
            Op::Coast => stage!(self.coast(simd, &at)),
            Op::Advance => stage!(self.advance(simd, &at)),
            Op::Finish => stage!(self.finish(simd, &at)),
            Op::Slope { first, weight, ahead } => {
                stage!(self.slope(simd, &at, first, weight, ahead))
            }
            Op::Hold { first_pass } => stage!(self.hold(simd, &at, first_pass)),
            Op::Relax { sweep, first_pass } if at.job.schedule.springs => {
                stage!(self.relax_springs(simd, &at, sweep, first_pass))
            }
            Op::Relax { sweep, .. } => apart(
                simd,
                #[inline(always)]
                move || self.relax_links(simd, &at, sweep),
            ),
            Op::PushOut => stage!(self.push_out(simd, &at)),
            Op::Settle => stage!({
                self.settle(simd, &at);
                self.book_mouse(&at);
            }),
            Op::Dampers => stage!(self.dampers(simd, &at)),
            Op::BeforeLimit => stage!(self.f[at.packs()].copy_from_slice(&self.v[at.packs()])),
            Op::AfterLimit => stage!(self.book_limit(simd, &at)),
            Op::Limit { sweep } => stage!(self.limit(simd, &at, sweep)),
            Op::LiftOut => stage!(self.lift_out(simd, &at)),
            Op::Survey => stage!(self.survey(simd, &at)),
        }
    }
}
