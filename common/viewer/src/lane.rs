//! One of the runs that the window shows side by side, and its name in legends.

use crate::probes::Strain;
use crate::trails::Trails;
use physics::{Method, Vec3};
use runner::numbers::short;
use runner::{Result, Run, Scene, Trace};

/// A run, and what is plotted and drawn of its past.
#[derive(Clone)]
pub(crate) struct Lane {
    pub name: String,
    /// How far aside it is drawn.
    pub beside: Vec3,
    pub run: Run,
    pub trace: Trace,
    pub trails: Trails,
    pub strain: Strain,
}

impl Lane {
    pub fn new(name: String, scene: &Scene, beside: Vec3) -> Result<Self> {
        let run = Run::new(scene)?;
        let (trace, trails, strain) = (Trace::of(&run), Trails::of(&run), Strain::of(&run));
        Ok(Self { name, beside, run, trace, trails, strain })
    }

    #[inline]
    pub fn step(&mut self) -> Result<()> {
        self.run.step()?;
        self.trace.record(&self.run);
        self.trails.sample(&self.run);
        self.strain.sample(&self.run);
        Ok(())
    }
}

/// The name of `run` in legends: its `label`, or else what sets it apart from the other `lanes`.
pub(crate) fn name_among(lanes: &[Lane], run: &Run, label: &str) -> String {
    let others = lanes.iter().map(|lane| lane.run.simulation().method());
    let (mut name, code) = (label.to_string(), run.simulation().code());
    let is_mixed = !run.method_changes().is_empty();
    if name.is_empty() && !is_mixed {
        name = set_apart(run.simulation().method(), others);
    }
    if name.is_empty() && lanes.iter().any(|lane| lane.run.simulation().code() != code) {
        name.extend(code.rsplit('/').next());
    }
    let name = if name.is_empty() { "this scene".into() } else { name };
    if is_mixed { format!("mixed: {name}") } else { name }
}

/// What tells the method `own` from the `others`, in a word or two.
pub(crate) fn set_apart<'a>(
    own: &Method,
    others: impl Iterator<Item = &'a Method> + Clone,
) -> String {
    let differs = |test: &dyn Fn(&Method) -> bool| others.clone().any(test);
    let mut words = Vec::new();
    if differs(&|other| other.solver != own.solver) {
        words.push(own.solver.name().to_string());
    } else if differs(&|other| other.name() != own.name()) {
        words.push(own.name().to_string());
    }
    words.extend(differs(&|other| other.dt != own.dt).then(|| format!("dt {} s", short(own.dt))));
    words.join(", ")
}
