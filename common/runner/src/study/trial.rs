//! One run of a study, taken a slice at a time.

use super::history::{History, Row};
use super::record::Record;
use crate::probe::Curves;
use crate::{Error, Result, Run, Scene, report};
use physics::Vec3;
use std::collections::BTreeMap;

/// Positions are noted at the start, and at this many times after it.
pub(super) const CHECKPOINTS: usize = 20;
/// Of a larger scene, this many particles are followed.
const MOST_FOLLOWED: usize = 1024;

/// The share of the duration at which checkpoint `k` stands: 0, 1/256, 1/128, 1/64, 1/32, and then
/// each sixteenth.
pub(super) fn checkpoint(k: usize) -> f64 {
    match k {
        0 => 0.0,
        1..5 => f64::from(1 << k) / 512.0,
        _ => (k - 4) as f64 / 16.0,
    }
}

/// A run that a study asks for.
pub(super) struct Task {
    /// The study's own name for it.
    pub id: u64,
    pub scene: Scene,
    /// Whether to keep its results as JSON.
    pub json: bool,
}

/// The runs that have ended, by the id of their task. An error is a run that was refused.
pub(super) type Done = BTreeMap<u64, Result<Outcome>>;

/// Runs that can be made in any order.
#[derive(Default)]
pub(super) struct Round {
    pub tasks: Vec<Task>,
    /// What they are for.
    pub purpose: String,
    /// About how many steps will be wanted after them.
    pub later: f64,
}

/// How many substeps a run of `scene` takes.
pub(super) fn steps(scene: &Scene) -> f64 {
    (scene.duration() / scene.method().substep()).round()
}

/// A finished run.
pub(super) struct Outcome {
    pub record: Record,
    /// The followed particles' positions at the start and at each checkpoint that it reached.
    pub positions: Vec<Vec<Vec3>>,
    /// Why it diverged, or that its solves failed.
    pub trouble: Option<String>,
    /// What went wrong in the lab's step, or in a formula. The run then counts as diverged.
    pub fault: Option<Error>,
    pub json: Vec<u8>,
}

pub(super) struct Trial {
    run: Run,
    history: History,
    probes: Curves,
    track: Track,
}

impl Trial {
    pub fn start(scene: &Scene) -> Result<Self> {
        let (run, mut history) = (Run::new(scene)?, History::default());
        history.push(Row::of(&run));
        let mut probes = Curves::default();
        probes.record(&run);
        Ok(Self { history, probes, track: Track::new(&run), run })
    }

    /// Works for about `seconds`. Returns whether the run is over.
    pub fn work(&mut self, seconds: f64) -> Result<bool> {
        let Self { run, history, probes, track } = self;
        let worked = run.work(seconds, |run| {
            history.push(Row::of(run));
            probes.record(run);
            track.watch(run);
        });
        if run.fault().is_some() { Ok(true) } else { worked.map(|()| run.is_over()) }
    }

    pub fn time(&self) -> f64 {
        self.run.time()
    }

    pub fn finish(self, with_json: bool) -> Outcome {
        let Self { mut run, history, probes, mut track } = self;
        let mut json = Vec::new();
        if with_json {
            report::write_json(&mut json, &run).expect("writing to memory cannot fail");
        }
        let shown_probe = run.shown_probe().map(|k| (k, probes.figure(&run, k)));
        let record = Record { shown_probe, ..Record::of(&run, history.finish()) };
        let failed = run.simulation().troubles().failed_solves();
        let unconverged = (failed > 0)
            .then(|| format!("Newton's method failed {}.", crate::numbers::times(failed)));
        let fault = run.fault();
        let stopped = fault
            .as_ref()
            .and_then(|fault| Some(format!("{}.", fault.to_string().lines().next()?)));
        let trouble =
            stopped.or(run.divergence().map(|divergence| divergence.reason)).or(unconverged);
        // A run may end up to half a step short of its duration. One more step brackets it.
        if !run.diverged() && track.positions.len() <= CHECKPOINTS && run.step().is_ok() {
            track.watch(&run);
        }
        Outcome { record, positions: track.positions, trouble, fault, json }
    }
}

/// Positions at times that are the same for every dt, so that runs can be compared.
struct Track {
    followed: Vec<usize>,
    duration: f64,
    /// The time of the next checkpoint.
    next: f64,
    /// The time, positions and velocities of the last step before it.
    before: (f64, Vec<[Vec3; 2]>),
    positions: Vec<Vec<Vec3>>,
}

impl Track {
    fn new(run: &Run) -> Self {
        // Striding by a large prime scatters the sample over a cloth, and takes no particle twice.
        let count = run.system().particles.len() as u64;
        let scatter = |k: u64| (k * 2_654_435_761 % count) as usize;
        let followed = (0..count).take(MOST_FOLLOWED).map(scatter).collect();
        let (duration, before) = (run.scene().duration(), (0.0, Vec::new()));
        let mut track = Self { followed, duration, next: 0.0, before, positions: Vec::new() };
        track.watch(run);
        track
    }

    #[inline]
    fn watch(&mut self, run: &Run) {
        if run.time() + 1.5 * run.simulation().method().dt >= self.next {
            self.note(run);
        }
    }

    fn note(&mut self, run: &Run) {
        let (time, particles) = (run.time(), &run.system().particles);
        let now: Vec<_> = self.followed.iter().map(|&i| [particles.x[i], particles.v[i]]).collect();
        while self.next <= time {
            let (then, before) = &self.before;
            let (h, before) = (time - then, if before.is_empty() { &now } else { before });
            let s = if h > 0.0 { (self.next - then) / h } else { 1.0 };
            self.positions
                .push(before.iter().zip(&now).map(|(a, b)| hermite(a, b, h, s)).collect());
            self.next = match self.positions.len() {
                count if count > CHECKPOINTS => f64::INFINITY,
                count => self.duration * checkpoint(count),
            };
        }
        self.before = (time, now);
    }
}

/// The position at the share `s` of a step of length `h`, on the cubic that has the position and
/// velocity of both its ends. It errs by O(h⁴) once, so it does not hide the order of RK4.
fn hermite([x0, v0]: &[Vec3; 2], [x1, v1]: &[Vec3; 2], h: f64, s: f64) -> Vec3 {
    let r = 1.0 - s;
    x1 + (x0 - x1) * (r * r * (1.0 + 2.0 * s)) + (v0 * r - v1 * s) * (h * s * r)
}
