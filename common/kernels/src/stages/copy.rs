//! Copying particles into a band, out of it, and from one band to the next.

use super::band::Band;
use super::lanes::{Triple, real, wide};
use super::{LANES, Numbers};
use crate::layout::EMPTY;
use crate::{Job, Layout, Particles, Scheme, TIES, Vec3};
use std::ops::Range;

/// Some packs as their own band left them, for the bands that have them in a margin.
#[derive(Clone, Default)]
pub(crate) struct Edge {
    pub packs: Range<usize>,
    arrays: [Vec<Triple>; 4],
}

impl Band {
    /// Visits each particle of `rows` with its pack and lane.
    #[inline(always)]
    pub fn each(
        layout: &Layout,
        rows: Range<usize>,
        first: usize,
        mut visit: impl FnMut(usize, usize, usize),
    ) {
        for pack in layout.packs(rows) {
            for (lane, &i) in layout.particles[pack * LANES..][..LANES].iter().enumerate() {
                if i != EMPTY {
                    visit(i as usize, pack - first, lane);
                }
            }
        }
    }

    /// Copies the state in.
    pub fn load(&mut self, job: &Job, particles: &Particles) {
        // An empty lane is a pin with no mass.
        self.v.fill(Triple::default());
        self.w.fill(Numbers::default());
        self.mass.fill(Numbers::default());
        self.dragged_ties.fill([0; TIES]);
        let dragged = job.grab.filter(|_| job.dragging.is_some()).map(|grab| grab.particle);
        Self::each(&job.schedule.layout, self.rows.clone(), self.first, |i, k, lane| {
            self.x[k].set_lane(lane, particles.x[i]);
            self.v[k].set_lane(lane, particles.v[i]);
            (self.w[k].0[lane], self.mass[k].0[lane]) =
                (real(particles.w[i]), real(particles.mass[i]));
            if let Some(radius) = self.radius.get_mut(k) {
                radius.0[lane] = real(particles.radius[i]);
            }
            if let Some(pack) = self.projected.get_mut(k) {
                pack.set_lane(lane, particles.projected[i]);
            }
            let Some(ties) = self.ties.get_mut(k) else { return };
            for (n, (pin, length)) in (particles.tethers)(i).into_iter().enumerate() {
                ties[n].anchor.set_lane(lane, particles.x[pin]);
                ties[n].length.0[lane] = real(length);
                self.dragged_ties[k][n] |= u16::from(Some(pin) == dragged) << lane;
            }
        });
    }

    /// Copies out x, v and `projected`, into arrays that begin at particle `start`.
    pub fn store(&self, layout: &Layout, start: usize, out: [&mut [Vec3]; 3]) {
        let arrays = [&self.x, &self.v, &self.projected].into_iter().zip(out);
        for (from, to) in arrays.filter(|(from, _)| !from.is_empty()) {
            for row in self.own.clone() {
                let packs = layout.packs(row..row + 1);
                let from = &from[packs.start - self.first..packs.end - self.first];
                if row >= layout.grid_rows {
                    Self::each(layout, row..row + 1, packs.start, |i, k, lane| {
                        to[i - start] = from[k].lane(lane)
                    });
                    continue;
                }
                let to = &mut to[row * layout.columns - start..][..layout.columns];
                for (lane, strip) in (0..LANES).zip(to.chunks_mut(from.len())) {
                    strip.iter_mut().zip(from).for_each(|(to, pack)| *to = pack.lane(lane));
                }
            }
        }
    }

    /// Visits each of its own particles that contact has pushed, with the mean force.
    pub fn each_contact(&self, job: &Job, visit: &mut dyn FnMut(usize, Vec3)) {
        let rows = if self.pushed.is_empty() { 0..0 } else { self.own.clone() };
        Self::each(&job.schedule.layout, rows, self.first, |i, k, lane| {
            let impulse = wide(self.mass[k].0[lane]) * self.pushed[k].lane(lane);
            if impulse != Vec3::zeros() {
                visit(i, impulse / job.plan.h);
            }
        });
    }

    /// The arrays that one job hands on to the next.
    fn handed_on(&mut self, job: &Job) -> impl Iterator<Item = &mut Vec<Triple>> {
        let verlet = job.plan.scheme == Scheme::Verlet;
        let third =
            if verlet { Some(&mut self.f) } else { job.coasts().then_some(&mut self.start_x) };
        let projected = job.plan.remembers_projection().then_some(&mut self.projected);
        [&mut self.x, &mut self.v].into_iter().chain(third).chain(projected)
    }

    /// Fills its `edges`, at the end of a job.
    pub fn write_edges(&mut self, job: &Job) {
        let (mut edges, first) = (std::mem::take(&mut self.edges), self.first);
        for (edge, rows) in edges.iter_mut().zip(self.edge_rows.clone()) {
            edge.packs = job.schedule.layout.packs(rows);
            for (to, from) in edge.arrays.iter_mut().zip(self.handed_on(job)) {
                from[edge.packs.start - first..edge.packs.end - first].clone_into(to);
            }
        }
        self.edges = edges;
    }

    /// Brings its margins up to date with the `edges` of all the bands.
    pub fn read_edges(&mut self, edges: &[Edge], job: &Job) {
        let (layout, first) = (&job.schedule.layout, self.first);
        for margin in [self.rows.start..self.own.start, self.own.end..self.rows.end] {
            let margin = layout.packs(margin);
            for Edge { packs, arrays } in edges {
                let (start, end) = (margin.start.max(packs.start), margin.end.min(packs.end));
                for (to, from) in self.handed_on(job).zip(arrays).filter(|_| start < end) {
                    let from = &from[start - packs.start..end - packs.start];
                    to[start - first..end - first].copy_from_slice(from);
                }
            }
        }
    }
}
