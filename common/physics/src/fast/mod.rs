//! The fast path for a large cloth. The plain solver is its specification: read that to learn the
//! physics, and this only to learn about speed.
//!
//! It repeats the hot loops on a copy of the particles, eight at a time. Any two links that share
//! a particle are met in the plain order, so the two paths differ only by rounding.
//!
//! | File | Job |
//! |---|---|
//! | `lanes` | Arithmetic on eight numbers |
//! | `layout`, `batch`, `plan` | Particles in packs and rows; links in batches |
//! | `job` | A substep as a list of stages |
//! | `motion`, `forces`, `relax`, `contact` | The stages |
//! | `band`, `crew` | Rows shared among threads |

mod band;
mod batch;
mod contact;
mod crew;
mod forces;
mod job;
mod lanes;
mod layout;
mod motion;
mod plan;
mod relax;

use crate::cloth::{Cloth, Model};
use crate::solver::Workspace;
use crate::{Energy, Flow, Integrator, Method, Reactions, Solver, System, Vec3};
use band::{Band, Tally};
use fearless_simd::Level;
use job::Job;
use layout::Layout;
use plan::Plan;
use std::sync::{Arc, LazyLock};

/// A smaller cloth takes the plain path, which is fast enough for it.
const FEWEST_PARTICLES: usize = 256;
/// A thread is worth waking for this many particles.
const PARTICLES_PER_THREAD: usize = 2048;
/// A job takes as many substeps as fit in this lag, in rows. More means fewer meetings of the
/// threads, but wider margins, and more rows to keep in the cache.
const LAG: usize = 4;
/// Once a solver that works with forces has met an obstacle, the plain path takes this many.
const PLAIN_SUBSTEPS: usize = 500;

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
    /// Whether the bands hold the present state, and Verlet's forces at that state.
    loaded: bool,
    remembers: bool,
    /// How many more substeps the plain path is to take.
    waiting: usize,
}

impl Fast {
    /// The fast path, if the method allows it and it can do all that the system needs.
    pub fn new(system: &System, method: &Method, hardware: Hardware) -> Option<Box<Self>> {
        let cloth = system.cloth.as_ref()?;
        let cloth_alone =
            system.springs.is_empty() && system.rods.is_empty() && system.beads.is_empty();
        let built_in =
            system.forces.is_empty() && system.constraints.is_empty() && system.stepper.is_none();
        let symplectic =
            matches!(method.steps_by(), Integrator::Verlet | Integrator::SymplecticEuler);
        let known = match cloth.model() {
            Model::Fem(_) => false,
            _ if method.relaxes() => symplectic,
            Model::Links => false,
            Model::Springs => method.solver != Solver::Rattle && !method.integrator.is_implicit(),
        };
        let large = cloth.particle_count() >= FEWEST_PARTICLES;
        (method.fast && large && cloth_alone && built_in && known).then(|| {
            Box::new(Self {
                threads: hardware.threads,
                instructions: hardware.instructions(),
                job: Arc::default(),
                bands: Vec::new(),
                substeps_per_job: 1,
                loaded: false,
                remembers: false,
                waiting: 0,
            })
        })
    }

    pub fn path(&self) -> &'static str {
        if self.waiting > 0 { "plain" } else { self.instructions.1 }
    }

    /// Call this when anything else has changed the state or the forces.
    pub fn forget(&mut self) {
        (self.loaded, self.remembers) = (false, false);
    }

    /// Call this before the first step, and after pins or links have changed.
    pub fn rewire(&mut self, system: &System, cloth: &Cloth, method: &Method, work: &Workspace) {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        let job = Arc::make_mut(&mut self.job);
        let layout = match self.bands.is_empty() {
            true => Arc::new(Layout::new(cloth, system.particles.len())),
            false => job.plan.layout.clone(),
        };
        job.plan = Arc::new(Plan::new(cloth, &system.particles.w, layout.clone()));
        job.tethered = !work.relax.tethers.0.is_empty();
        job.stretch_limit = cloth.spring_limit().filter(|_| cloth.self_collision.is_none());
        job.update(system, method);

        job.write(0.0, 0..1, true);
        self.substeps_per_job = (LAG / job.lag().max(1)).clamp(1, method.substeps);
        job.write(0.0, 0..self.substeps_per_job, false);
        let (margin, rows) = (job.lag().max(job.plan.reach), layout.row_count());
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
        self.forget();
    }

    /// Takes `count` substeps from time `t`, or returns `None` to leave the next to the plain path.
    pub fn substeps(
        &mut self,
        system: &mut System,
        method: &Method,
        work: &mut Workspace,
        t: f64,
        count: usize,
    ) -> Option<Flow> {
        self.waiting = self.waiting.saturating_sub(count);
        if self.waiting > 0 {
            return None;
        }
        work.forget();
        let flow = self.attempt(system, method, work, t, count);
        if flow.is_none() {
            self.waiting = PLAIN_SUBSTEPS;
            self.forget();
        }
        flow
    }

    /// Returns `None`, and leaves the system as it was, if contact forces would have been needed.
    fn attempt(
        &mut self,
        system: &mut System,
        method: &Method,
        work: &mut Workspace,
        t: f64,
        count: usize,
    ) -> Option<Flow> {
        Arc::make_mut(&mut self.job).update(system, method);
        self.load(system, work);
        for first in (0..count).step_by(self.substeps_per_job) {
            let substeps = first..count.min(first + self.substeps_per_job);
            Arc::make_mut(&mut self.job).write(t, substeps, self.remembers);
            crew::run(&mut self.bands, &self.job, self.instructions.0);
            self.remembers = true;
            for k in 1..self.bands.len() {
                let (earlier, [band, ..]) = self.bands.split_at_mut(k) else { continue };
                for other in earlier {
                    other.catch_up_with(band, &self.job);
                    band.catch_up_with(other, &self.job);
                }
            }
        }
        let (mut flow, mut near_obstacle) = (Flow::NONE, false);
        for tally in self.tallies() {
            flow += std::mem::take(&mut tally.flow);
            near_obstacle |= std::mem::take(&mut tally.near_obstacle);
        }
        if near_obstacle {
            return None;
        }
        for band in &self.bands {
            band.store(
                &self.job.plan.layout,
                &mut system.particles,
                &mut work.integrators.verlet.projected,
            );
        }
        system.catch_up(count as f64 * method.substep());
        work.pushes.contacts.clear();
        // The tethers' copies of a dragged pin are now behind.
        self.loaded = self.job.dragging.is_none();
        Some(flow)
    }

    fn load(&mut self, system: &System, work: &mut Workspace) {
        if std::mem::replace(&mut self.loaded, true) {
            return;
        }
        let projected = &mut work.integrators.verlet.projected;
        if self.job.method.remembers_projection() {
            projected.resize(system.particles.len(), Vec3::zeros());
        }
        for band in &mut self.bands {
            band.load(&self.job, &system.particles, projected, &work.relax.tethers);
        }
    }

    fn tallies(&mut self) -> impl Iterator<Item = &mut Tally> {
        self.bands.iter_mut().flat_map(Band::own_tallies)
    }

    /// `None` while the plain path is running.
    pub fn survey(&mut self, system: &System, work: &mut Workspace) -> Option<Survey> {
        if self.waiting > 0 {
            return None;
        }
        self.load(system, work);
        Arc::make_mut(&mut self.job).write_survey();
        crew::run(&mut self.bands, &self.job, self.instructions.0);
        let limit = system.cloth.as_ref().and_then(|cloth| cloth.snap_strain);
        let mut all = Survey::default();
        for row in self.tallies() {
            all.energy.kinetic += row.energy.kinetic;
            all.energy.gravitational += row.energy.gravitational;
            all.energy.elastic += row.energy.elastic;
            all.constraint_error = all.constraint_error.max(row.error);
            all.must_snap |= limit.is_some_and(|limit| row.strain > limit);
        }
        Some(all)
    }

    /// Adds the mean force of the contacts over the last substep.
    pub fn add_contacts(&self, reactions: &mut Reactions) {
        for band in self.bands.iter().filter(|band| !band.pushed.is_empty()) {
            Band::each(&self.job.plan.layout, band.own.clone(), band.first, |i, k, lane| {
                let impulse = band.mass[k].0[lane] * band.pushed[k].lane(lane);
                if impulse != Vec3::zeros() {
                    reactions.force[i] += impulse / self.job.method.substep();
                    reactions.touching.push(i);
                }
            });
        }
        reactions.touching.sort_unstable();
    }
}
