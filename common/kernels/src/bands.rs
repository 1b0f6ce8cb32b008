//! The rows of a cloth, in one band for each thread.

#[cfg(target_arch = "x86_64")]
use crate::single_512;
use crate::thread_pool::{CORES, side_by_side};
use crate::{Books, Job, Particles, Plain, Survey, Vec3, double, single};
use fearless_simd::Level;

/// A thread is worth waking for this many particles.
const PARTICLES_PER_THREAD: usize = 2048;
/// A job takes as many substeps as fit in this lag, in rows. More means fewer meetings of the
/// threads, but wider margins, and more rows to keep in the cache.
const LAG: usize = 4;

/// The bands, and the edges that they wrote in the last job.
#[derive(Clone)]
enum List {
    Single(Vec<single::stages::Band>, Vec<single::stages::Edge>),
    #[cfg(target_arch = "x86_64")]
    Single512(Vec<single_512::stages::Band>, Vec<single_512::stages::Edge>),
    Double(Vec<double::stages::Band>, Vec<double::stages::Edge>),
}

/// Does `$work` with the `$bands` and `$edges` of a list, whichever their precision.
macro_rules! with {
    (($bands:pat, $edges:pat) = $list:expr => $work:expr) => {
        match $list {
            List::Single($bands, $edges) => $work,
            #[cfg(target_arch = "x86_64")]
            List::Single512($bands, $edges) => $work,
            List::Double($bands, $edges) => $work,
        }
    };
}

/// A copy of the particles, and the job that is done on it.
#[derive(Clone)]
pub struct Bands {
    pub job: Job,
    list: List,
    threads: Option<usize>,
    instructions: (Level, &'static str),
    substeps_per_job: usize,
}

/// The widest instruction set of up to `bits` that the processor has, and the path's name with it.
fn instructions(bits: usize) -> (Level, &'static str) {
    let best = Level::new();
    match bits {
        #[cfg(target_arch = "x86_64")]
        512.. if best.as_avx512().is_some() => (best, "fast (AVX-512)"),
        #[cfg(target_arch = "x86_64")]
        256.. if let Some(avx2) = best.as_avx2() => (Level::Avx2(avx2), "fast (AVX2)"),
        _ if cfg!(target_arch = "aarch64") => (best, "fast (NEON)"),
        _ => (Level::baseline(), "fast (portable)"),
    }
}

impl Bands {
    /// With no number of `threads`, it goes by the cores and the size of the cloth.
    pub fn new(is_single: bool, threads: Option<usize>, vector_bits: Option<usize>) -> Self {
        let instructions = instructions(vector_bits.unwrap_or(usize::MAX));
        let list = match is_single {
            #[cfg(target_arch = "x86_64")]
            true if instructions.0.as_avx512().is_some() => List::Single512(vec![], vec![]),
            true => List::Single(vec![], vec![]),
            false => List::Double(vec![], vec![]),
        };
        Self { job: Job::default(), list, threads, instructions, substeps_per_job: 1 }
    }

    /// How many particles go in a pack.
    pub fn lanes(&self) -> usize {
        match self.list {
            List::Single(..) => single::LANES,
            #[cfg(target_arch = "x86_64")]
            List::Single512(..) => single_512::LANES,
            List::Double(..) => double::LANES,
        }
    }

    pub fn name(&self) -> &'static str {
        self.instructions.1
    }

    /// Call this when the job has a new schedule. A step will take up to `substeps` at a time.
    pub fn fit(&mut self, substeps: usize, plain: &dyn Plain) {
        let (job, still) = (&mut self.job, |_| Vec3::zeros());
        job.write(0.0, (0..1, 1), true, &still);
        self.substeps_per_job = (LAG / job.lag().max(1)).clamp(1, substeps);
        job.write(0.0, (0..self.substeps_per_job, substeps), false, &still);
        let layout = &*job.schedule.layout;
        let (margin, rows) = (job.lag().max(job.schedule.reach), layout.row_count());
        // A band repeats half of each margin's work, so it should be wider than they are.
        let worthwhile =
            (layout.slots.len() / PARTICLES_PER_THREAD).min(rows / (2 * margin).max(1));
        let count = self.threads.unwrap_or(worthwhile.min(*CORES)).clamp(1, rows);
        with!((bands, edges) = &mut self.list => {
            bands.resize_with(count, || plain.copy().into());
            edges.resize_with(2 * count, Default::default);
            let mut start = 0;
            for (k, band) in bands.iter_mut().enumerate() {
                let (share, last) = (layout.pack_count() * (k + 1) / count, rows + k + 1 - count);
                let end = (start + 1..last).find(|&end| layout.packs(0..end).len() >= share);
                band.fit(job, start..end.unwrap_or(last), margin);
                start = band.own.end;
            }
        });
    }

    /// Visits the plain code of each band.
    pub fn each_plain(&mut self, visit: &mut dyn FnMut(&mut dyn Plain)) {
        with!((bands, _) = &mut self.list => bands.iter_mut().for_each(|band| visit(&mut *band.plain)));
    }

    /// Copies the state in.
    pub fn load(&mut self, particles: &Particles) {
        with!((bands, edges) = &mut self.list => {
            side_by_side(bands.iter_mut(), true, |band| band.load(&self.job, particles));
            edges.iter_mut().for_each(|edge| edge.packs = 0..0);
        });
    }

    /// Copies out the positions, the velocities and Verlet's last projection.
    pub fn store(&self, x: &mut [Vec3], v: &mut [Vec3], projected: &mut [Vec3]) {
        let (layout, mut rest) = (&*self.job.schedule.layout, [x, v, projected]);
        with!((bands, _) = &self.list => {
            if layout.grid_rows == 0 {
                let [x, v, projected] = rest;
                return bands.iter().for_each(|band| band.store(layout, 0, [x, v, projected]));
            }
            // The particles of a grid are numbered row by row, so each band has a slice of its own.
            let first = |row: usize| row * layout.columns;
            let parts = bands.iter().map(|band| {
                let start = first(band.own.start);
                let is_last = band.own.end == layout.row_count();
                let count = if is_last { layout.slots.len() } else { first(band.own.end) } - start;
                (band, start, rest.each_mut().map(|all| all.split_off_mut(..count).unwrap_or_default()))
            });
            side_by_side(parts, true, |(band, start, out)| band.store(layout, start, out));
        });
    }

    /// Has each band do the job, and then hands their edges round.
    fn run(&mut self) {
        let (job, level) = (&self.job, self.instructions.0);
        with!((bands, edges) = &mut self.list => {
            side_by_side(bands.iter_mut(), true, |band| {
                band.read_edges(edges, job);
                band.run(job, level);
                band.write_edges(job);
            });
            let written = bands.iter_mut().flat_map(|band| &mut band.edges);
            written.zip(edges).for_each(|(new, old)| std::mem::swap(new, old));
        });
    }

    /// Takes `count` substeps from the time `t`, in a `wind` that has a velocity at each time.
    /// Unless it `remembers`, the forces of the last substep no longer hold.
    pub fn substeps(
        &mut self,
        t: f64,
        count: usize,
        remembers: bool,
        wind: &dyn Fn(f64) -> Vec3,
    ) -> Books {
        for first in (0..count).step_by(self.substeps_per_job) {
            let substeps = first..count.min(first + self.substeps_per_job);
            self.job.write(t, (substeps, count), remembers || first > 0, wind);
            self.run();
        }
        let mut all = Books::default();
        with!((bands, _) = &mut self.list => {
            for row in bands.iter_mut().flat_map(|band| band.own_tallies()) {
                all.add(std::mem::take(&mut row.flow), 1.0);
            }
        });
        all
    }

    pub fn survey(&mut self) -> Survey {
        self.job.write_survey();
        self.run();
        let mut all = Survey::default();
        with!((bands, _) = &mut self.list => {
            for row in bands.iter_mut().flat_map(|band| band.own_tallies()) {
                all.kinetic += row.survey.kinetic;
                all.gravitational += row.survey.gravitational;
                all.elastic += row.survey.elastic;
                all.error = all.error.max(row.survey.error);
                all.strain = all.strain.max(row.survey.strain);
            }
        });
        all
    }

    /// Visits each particle that contact has pushed in the last substep, with the mean force.
    pub fn each_contact(&self, visit: &mut dyn FnMut(usize, Vec3)) {
        with!((bands, _) = &self.list => bands.iter().for_each(|band| band.each_contact(&self.job, visit)));
    }
}
