//! A sweep: every combination of some lists of values, and finer runs to judge them by.

use super::lists::{self, DT, INTEGRATOR, List, SOLVER};
use super::record::Record;
use super::trial::{Done, Outcome, Round, Task, steps};
use super::{Options, cure, default_changes, default_lists, losses, order};
use crate::numbers::figures;
use crate::scene::{Changes, key};
use crate::{Error, Result, Run, Scene, Value};

const MOST_RUNS: usize = 500;
/// Cures are sought for only so many families.
const MOST_CURED: usize = 4;
const MOST_STEPS: f64 = 2e9;
/// Steps times particles.
const MOST_WORK: f64 = 1e11;
/// Runs times particles, where every final state is kept.
const MOST_STATES: f64 = 4e6;

/// Runs that differ only in dt.
#[derive(Clone)]
pub(super) struct Family {
    pub scene: Scene,
    pub name: String,
    /// The swept keys besides the method, and their values.
    pub set: Changes,
}

pub(super) struct Sweep {
    /// As it was given, with the value of each list that has only one.
    pub scene: Scene,
    /// The keys that differ between runs.
    pub swept: Vec<String>,
    pub options: Options,
    pub command: String,
    pub notes: Vec<String>,
    pub families: Vec<Family>,
    /// Empty if every family keeps the scene's own dt.
    dts: Vec<f64>,
}

/// A run's part in its family.
#[derive(Clone, Copy)]
pub(super) enum Role {
    /// The run at this place in the list of dt.
    Asked(usize),
    Reference,
    Twin,
    /// The first of the runs that try cures.
    Cure,
}

pub(super) fn id(family: usize, role: Role) -> u64 {
    let place = match role {
        Role::Asked(k) => k,
        Role::Reference => MOST_RUNS,
        Role::Twin => MOST_RUNS + 1,
        Role::Cure => MOST_RUNS + 2,
    };
    (family * 2 * MOST_RUNS + place) as u64
}

impl Sweep {
    pub fn new(given: &Scene, typed: &[(&str, &str)], options: &Options) -> Result<Self> {
        if typed.is_empty() {
            let (scene, lists) = (given.for_sweep()?, default_lists(given));
            let lists: Vec<_> = lists.iter().map(|(key, list)| (*key, list.as_str())).collect();
            let mut sweep = Self::new(&scene, &lists, options)?;
            let set = default_changes(given, &scene);
            sweep.notes.extend(set.map(|set| format!("The scene's [sweep] table sets {set}.")));
            return Ok(sweep);
        }
        let count: f64 = typed.iter().map(|list| lists::split(list.1).len() as f64).product();
        if count > MOST_RUNS as f64 {
            let cause = format!("this sweep has {count} runs, past the limit of {MOST_RUNS}");
            return Err(Error::new(cause, "shorten the lists, or split it into several sweeps"));
        }
        let (scene, note) = losses::prepare(given, options)?;
        let mut lists: Vec<List> = Vec::new();
        for (key, text) in typed {
            let list = List::parse(&scene, key, text)?;
            if lists.iter().any(|other| other.key == list.key) {
                let cause = format!("{} has two lists", list.key);
                return Err(Error::new(cause, "put all of its values in one"));
            }
            lists.push(list);
        }
        let mut flags: Vec<String> = lists.iter().flat_map(|list| list.flag.clone()).collect();
        flags.extend((!options.order).then(|| "--no-order".into()));
        let dts = lists.iter().filter(|list| list.key == DT).flat_map(|list| &list.values);
        let (mut shared, mut swept) = (given.clone(), Vec::new());
        for list in &lists {
            match &list.values[..] {
                [only] => shared.set(&list.key, only.clone())?,
                _ => swept.push(list.key.clone()),
            }
        }
        if swept.iter().any(|key| key == SOLVER) {
            // What these mean depends on the solver.
            swept.extend([INTEGRATOR, key::run::ITERATIONS.path, "run.feedback"].map(String::from));
        }
        let sweep = Self {
            scene: shared,
            swept,
            options: options.clone(),
            command: lists::command("sweep", given, &flags, options),
            notes: note.into_iter().collect(),
            dts: dts.filter_map(Value::number).collect(),
            families: families(&scene, &lists)?,
        };
        sweep.check_steps()?;
        sweep.check_size()?;
        Ok(sweep)
    }

    /// How many runs each family has.
    pub fn width(&self) -> usize {
        self.dts.len().max(1)
    }

    fn asked(&self, family: usize, k: usize) -> Scene {
        let scene = &self.families[family].scene;
        self.dts.get(k).map_or_else(|| scene.clone(), |&dt| at_dt(scene, dt))
    }

    /// Whether it is to measure orders of convergence.
    pub fn measures_order(&self) -> bool {
        self.options.order && self.dts.iter().any(|&dt| dt != self.dts[0])
    }

    /// The steps of the runs that were asked for, and of the finer runs and twins.
    fn size(&self, family: usize) -> [f64; 2] {
        let each: Vec<f64> = (0..self.width()).map(|k| steps(&self.asked(family, k))).collect();
        let finest = each.iter().copied().fold(0.0, f64::max);
        [each.iter().sum(), if self.measures_order() { (order::FINER + 1.0) * finest } else { 0.0 }]
    }

    /// Refuses a run of no steps, which would seem to keep its energy perfectly.
    fn check_steps(&self) -> Result<()> {
        for Family { scene, .. } in &self.families {
            let dt = self.dts.iter().copied().reduce(f64::max).unwrap_or(scene.method().dt);
            if dt > scene.duration() {
                let [dt, duration] = [dt, scene.duration()].map(crate::numbers::short);
                let cause =
                    format!("a step of {dt} s is longer than the run, which lasts {duration} s");
                return Err(Error::new(cause, "use smaller steps, or a longer --duration"));
            }
        }
        Ok(())
    }

    /// Refuses a sweep that would not end in any reasonable time, and says how long it would take.
    fn check_size(&self) -> Result<()> {
        let (mut asked, mut total, mut work, mut states) = (0.0, 0.0, 0.0, 0.0);
        for (f, family) in self.families.iter().enumerate() {
            let ([own, finer], particles) = (self.size(f), particles(&family.scene)?);
            (asked, total) = (asked + own, total + own + finer);
            work += (own + finer) * particles;
            states += self.width() as f64 * particles;
        }
        if self.options.states && states > MOST_STATES {
            let cause = format!("the JSON would list {states} particles, past {MOST_STATES:e}");
            return Err(Error::new(cause, "leave out --json, or make fewer runs"));
        }
        let excess = (total / MOST_STEPS).max(work / MOST_WORK);
        if excess <= 1.0 {
            return Ok(());
        }
        let time = seconds_a_step(&self.families[0].scene)
            .map(|each| format!(", about {} on one core", span(each * total)));
        let cause = format!(
            "this sweep would take {} steps{}; the limit for this scene is {} steps",
            figures(total, 2),
            time.unwrap_or_default(),
            figures(total / excess, 2)
        );
        Err(Error::new(
            cause,
            match asked * excess <= total {
                true => {
                    "do not measure the order (--no-order), which takes finer runs, or use larger steps"
                }
                false => "use larger steps, fewer runs or a shorter --duration",
            },
        ))
    }

    /// A family's runs that reached the end, by rising dt, with one for each dt.
    pub fn healthy<'a>(&self, family: usize, done: &'a Done) -> Vec<&'a Outcome> {
        let all = (0..self.width()).filter_map(|k| done.get(&id(family, Role::Asked(k))));
        let mut runs: Vec<_> = all.flatten().filter(|run| !run.record.diverged).collect();
        runs.sort_by(|a, b| a.record.dt.total_cmp(&b.record.dt));
        runs.dedup_by_key(|run| run.record.dt);
        runs
    }

    /// The search for a cure of each family whose finest run is not sound.
    pub fn cures<'a>(&self, done: &'a Done) -> Vec<(usize, cure::Trials<'a>)> {
        let finest = |f: usize| Some((f, &self.healthy(f, done).first()?.record));
        let is_ill = |&(_, run): &(usize, &Record)| !cure::is_sound(run, &self.options);
        let ill = (0..self.families.len()).filter_map(finest).filter(is_ill);
        let search = |(f, run): (usize, &Record)| {
            let scene = &self.families[f].scene;
            (f, cure::follow(scene, run, &self.options, (done, id(f, Role::Cure))))
        };
        ill.take(if self.options.order { MOST_CURED } else { 0 }).map(search).collect()
    }

    /// The next round, which is empty at the end.
    pub fn next(&self, done: &Done) -> Round {
        let (mut tasks, families) = (Vec::new(), 0..self.families.len());
        for (f, k) in families.clone().flat_map(|f| (0..self.width()).map(move |k| (f, k))) {
            if !done.contains_key(&id(f, Role::Asked(k))) {
                let (id, json) = (id(f, Role::Asked(k)), self.options.states);
                tasks.push(Task { id, scene: self.asked(f, k), json });
            }
        }
        if !tasks.is_empty() {
            // The short ones go first, so that a sweep that is stopped has the most to show.
            tasks.sort_by_cached_key(|task| steps(&task.scene) as u64);
            let later = families.map(|f| self.size(f)[1]).sum();
            return Round { purpose: format!("making {} runs", tasks.len()), tasks, later };
        }
        for f in families.filter(|_| self.measures_order()) {
            let ([finest, _, ..], scene) = (&self.healthy(f, done)[..], &self.families[f].scene)
            else {
                continue;
            };
            let twin = order::nudged(scene).unwrap_or_else(|_| scene.clone());
            let both = [
                (Role::Reference, at_dt(scene, finest.record.dt / order::FINER)),
                (Role::Twin, at_dt(&twin, finest.record.dt)),
            ];
            tasks.extend(both.map(|(role, scene)| Task { id: id(f, role), scene, json: false }));
        }
        tasks.retain(|task| !done.contains_key(&task.id));
        let purpose = if tasks.is_empty() {
            "trying cures"
        } else {
            "making finer runs, to measure the order"
        };
        tasks.extend(self.cures(done).into_iter().flat_map(|family| family.1.tasks));
        // The long ones go first, so that the cores finish together.
        tasks.sort_by_cached_key(|task| std::cmp::Reverse(steps(&task.scene) as u64));
        Round { tasks, purpose: purpose.into(), later: 0.0 }
    }
}

/// `scene` with its step held at `dt`, or as near to it as a scene allows.
pub(super) fn at_dt(scene: &Scene, dt: f64) -> Scene {
    let (mut scene, largest) = (scene.clone(), crate::scene::keys::LARGEST);
    scene.hold(DT, dt.clamp(1.0 / largest, largest)).expect("every step in this range is allowed");
    scene
}

pub(super) fn particles(scene: &Scene) -> Result<f64> {
    Ok(scene.system()?.particles.len().max(1) as f64)
}

/// Every combination of the lists but dt's. The last list changes fastest.
fn families(scene: &Scene, lists: &[List]) -> Result<Vec<Family>> {
    let mut lists: Vec<&List> = lists.iter().filter(|list| list.key != DT).collect();
    lists.sort_by_key(|list| [SOLVER, INTEGRATOR].iter().position(|key| *key == list.key));
    let mut all = vec![Family { scene: scene.clone(), name: String::new(), set: Vec::new() }];
    for list in &lists {
        let mut longer = Vec::new();
        for family in &all {
            // A solver with an integrator of its own would make the same run each time.
            let once = list.key == INTEGRATOR && !family.scene.method().solver.uses_integrator();
            for value in list.values.iter().take(if once { 1 } else { usize::MAX }) {
                let mut next = family.clone();
                next.scene.hold(&list.key, value.clone())?;
                if ![SOLVER, INTEGRATOR].contains(&list.key.as_str()) {
                    next.set.push((list.key.clone(), value.clone()));
                }
                longer.push(next);
            }
        }
        all = longer;
    }
    let several_solvers = lists.iter().any(|list| list.key == SOLVER && list.values.len() > 1);
    for Family { scene, name, set, .. } in &mut all {
        scene.hold(key::run::DURATION.path, scene.duration())?;
        let method = scene.method();
        *name = method.name().into();
        if several_solvers && method.solver.uses_integrator() {
            *name += &format!("/{}", method.solver.name());
        }
        name.extend(set.iter().map(|(key, value)| format!(", {key} = {value}")));
    }
    Ok(all)
}

/// The wall time of a substep, from a moment's trial.
fn seconds_a_step(scene: &Scene) -> Option<f64> {
    let mut scene = at_dt(scene, 1e-6);
    scene.set(key::run::DURATION.path, 0.1).ok()?;
    let mut run = Run::new(&scene).ok()?;
    run.work(0.02, |_| {}).ok()?;
    let steps = run.simulation().steps() as f64 * scene.method().substeps as f64;
    Some(run.step_seconds() / steps).filter(|seconds| seconds.is_finite())
}

/// A length of time in the unit that suits it.
fn span(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let unit = units.into_iter().find(|unit| seconds >= 2.0 * unit.0).unwrap_or((1.0, "seconds"));
    format!("{} {}", figures(seconds / unit.0, 2), unit.1)
}
