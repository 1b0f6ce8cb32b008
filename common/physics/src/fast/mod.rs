//! The fast path for a large cloth. The plain solver is its specification: read that to learn the
//! physics, and this only to learn about speed.
//!
//! It repeats the hot loops on a copy of the particles, eight at a time. Any two links that share
//! a particle are met in the plain order, so the two paths differ only by rounding.
//!
//! | File | Job |
//! |---|---|
//! | `lanes` | Arithmetic on eight numbers |
//! | `layout`, `batch`, `schedule` | Particles in packs and rows; links in batches |
//! | `job` | A substep as a list of stages |
//! | `motion`, `forces`, `relax`, `contact` | The stages |
//! | `band`, `thread_pool` | Rows shared among threads |

mod band;
mod batch;
mod contact;
mod forces;
mod job;
mod lanes;
mod layout;
mod motion;
mod relax;
mod schedule;
mod thread_pool;

use crate::cloth::Cloth;
use crate::plan::Plan;
use crate::solver::Workspace;
use crate::{Books, Energy, Reactions, System, Vec3};
use band::{Band, Tally};
use fearless_simd::Level;
use job::Job;
use layout::Layout;
use schedule::Schedule;
use std::sync::{Arc, LazyLock};

/// A thread is worth waking for this many particles.
const PARTICLES_PER_THREAD: usize = 2048;
/// A job takes as many substeps as fit in this lag, in rows. More means fewer meetings of the
/// threads, but wider margins, and more rows to keep in the cache.
const LAG: usize = 4;

/// What the fast path may use of the machine. Neither setting changes the physics.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hardware {
    /// How many threads. By default it goes by the cores and the size of the cloth. The result has
    /// the same bits with any number.
    pub threads: Option<usize>,
    /// The widest vector instructions, in bits. By default, the widest that the processor has.
    pub vector_bits: Option<usize>,
}

impl Hardware {
    /// The instruction set, and the name of the path that uses it.
    fn instructions(self) -> (Level, &'static str) {
        #[cfg(target_arch = "x86_64")]
        {
            let (best, bits) = (Level::new(), self.vector_bits.unwrap_or(usize::MAX));
            if best.as_avx512().is_some() && bits >= 512 {
                return (best, "fast (AVX-512)");
            }
            if let Some(avx2) = best.as_avx2().filter(|_| bits >= 256) {
                return (Level::Avx2(avx2), "fast (AVX2)");
            }
        }
        let neon = cfg!(target_arch = "aarch64");
        (Level::baseline(), if neon { "fast (NEON)" } else { "fast (portable)" })
    }
}

/// What is measured at the end of a step.
#[derive(Default)]
pub(crate) struct Survey {
    pub energy: Energy,
    pub constraint_error: f64,
    /// Whether some link is past the strain at which it snaps.
    pub must_snap: bool,
}

/// The fast path. Between steps the system and the workspace hold the whole state, as they do on
/// the plain path, and this is only a copy.
#[derive(Clone)]
pub(crate) struct Fast {
    threads: Option<usize>,
    instructions: (Level, &'static str),
    job: Arc<Job>,
    bands: Vec<Band>,
    substeps_per_job: usize,
}

impl Fast {
    pub fn new(hardware: Hardware) -> Box<Self> {
        let (threads, instructions) = (hardware.threads, hardware.instructions());
        Box::new(Self {
            threads,
            instructions,
            job: Arc::default(),
            bands: Vec::new(),
            substeps_per_job: 1,
        })
    }

    pub fn name(&self) -> &'static str {
        self.instructions.1
    }

    /// Call this before the first step, and after pins or links have changed.
    pub fn rewire(&mut self, system: &System, cloth: &Cloth, plan: &Plan, work: &Workspace) {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        let job = Arc::make_mut(&mut self.job);
        let layout = match self.bands.is_empty() {
            true => Arc::new(Layout::new(cloth, system.particles.len())),
            false => job.schedule.layout.clone(),
        };
        job.schedule = Arc::new(Schedule::new(cloth, &system.particles.w, layout.clone()));
        job.tethered = !work.relax.tethers.0.is_empty();
        job.stretch_limit = cloth.spring_limit().filter(|_| cloth.self_collision.is_none());
        job.update(system, plan);

        job.write(0.0, 0..1, true);
        self.substeps_per_job = (LAG / job.lag().max(1)).clamp(1, plan.substeps_at_once);
        job.write(0.0, 0..self.substeps_per_job, false);
        let (margin, rows) = (job.lag().max(job.schedule.reach), layout.row_count());
        // A band repeats half of each margin's work, so it should be wider than they are.
        let worthwhile =
            (system.particles.len() / PARTICLES_PER_THREAD).min(rows / (2 * margin).max(1));
        let count = self.threads.unwrap_or(worthwhile.min(*CORES)).clamp(1, rows);
        self.bands.resize_with(count, Band::default);
        let mut start = 0;
        for (k, band) in self.bands.iter_mut().enumerate() {
            let (share, last) = (layout.particles.len() * (k + 1) / count, rows + k + 1 - count);
            let end =
                (start + 1..last).find(|&end| layout.packs(0..end).len() >= share).unwrap_or(last);
            band.fit(job, start..end, margin);
            start = end;
        }
    }

    /// Takes the plan's `substeps_at_once` from time `t`.
    pub fn substeps(
        &mut self,
        work: &mut Workspace,
        system: &mut System,
        plan: &Plan,
        t: f64,
    ) -> Books {
        let count = plan.substeps_at_once;
        Arc::make_mut(&mut self.job).update(system, plan);
        self.load(system, work);
        if plan.corrects_cloth {
            work.save_start(system);
        }
        for first in (0..count).step_by(self.substeps_per_job) {
            let substeps = first..count.min(first + self.substeps_per_job);
            Arc::make_mut(&mut self.job).write(t, substeps, work.remembers);
            thread_pool::run(&mut self.bands, &self.job, self.instructions.0);
            work.remembers = true;
            for k in 1..self.bands.len() {
                let (earlier, [band, ..]) = self.bands.split_at_mut(k) else { continue };
                for other in earlier {
                    other.catch_up_with(band, &self.job);
                    band.catch_up_with(other, &self.job);
                }
            }
        }
        let mut flow = Books::NONE;
        self.tallies().for_each(|tally| flow += std::mem::take(&mut tally.flow));
        for band in &mut self.bands {
            let (own, all) = (std::mem::take(&mut band.alarms), &mut work.pushes.alarms);
            (all.unsolved, all.squeezed) =
                (all.unsolved || own.unsolved, all.squeezed.or(own.squeezed));
            band.store(
                &self.job.schedule.layout,
                &mut system.particles,
                &mut work.verlet.projected,
            );
        }
        system.move_on(count as f64 * plan.h, t + count as f64 * plan.h);
        work.pushes.contacts.clear();
        flow
    }

    /// Copies the particles into the bands, unless those are as the last substep left them.
    fn load(&mut self, system: &System, work: &mut Workspace) {
        if work.remembers {
            return;
        }
        let projected = &mut work.verlet.projected;
        if self.job.plan.remembers_projection() {
            projected.resize(system.particles.len(), Vec3::zeros());
        }
        for band in &mut self.bands {
            band.load(&self.job, &system.particles, projected, &work.relax.tethers);
        }
    }

    fn tallies(&mut self) -> impl Iterator<Item = &mut Tally> {
        self.bands.iter_mut().flat_map(Band::own_tallies)
    }

    pub fn survey(&mut self, system: &System, work: &mut Workspace) -> Survey {
        self.load(system, work);
        Arc::make_mut(&mut self.job).write_survey();
        thread_pool::run(&mut self.bands, &self.job, self.instructions.0);
        let limit = system.cloth.as_ref().and_then(|cloth| cloth.snap_strain);
        let mut all = Survey::default();
        for row in self.tallies() {
            all.energy.kinetic += row.energy.kinetic;
            all.energy.gravitational += row.energy.gravitational;
            all.energy.elastic += row.energy.elastic;
            all.constraint_error = all.constraint_error.max(row.error);
            all.must_snap |= limit.is_some_and(|limit| row.strain > limit);
        }
        all
    }

    /// Adds the mean force of the contacts over the last substep.
    pub fn with_contacts(&self, mut reactions: Reactions) -> Reactions {
        for band in self.bands.iter().filter(|band| !band.pushed.is_empty()) {
            Band::each(&self.job.schedule.layout, band.own.clone(), band.first, |i, k, lane| {
                let impulse = band.mass[k].0[lane] * band.pushed[k].lane(lane);
                if impulse != Vec3::zeros() {
                    reactions.force[i] += impulse / self.job.plan.h;
                    reactions.touching.push(i);
                }
            });
        }
        reactions.touching.sort_unstable();
        reactions
    }
}
