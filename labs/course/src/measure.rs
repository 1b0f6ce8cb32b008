//! The numbers that an experiment can ask for. Each is found as the labs' own commands find it.

use crate::entry::{Entry, number_of};
use runner::scene::key;
use runner::study::{Job, Options};
use runner::{Error, Result, Run, Scene};
use serde_json::Value as Json;
use std::time::Instant;

pub enum Measure {
    /// What `find-dt` finds for this variation.
    LargestStep(f64),
    /// The largest step at which the run does not diverge.
    StabilityLimit,
    /// The order that `sweep` measures over these steps.
    Order(Vec<f64>),
    /// This field of `run --json`.
    Field(String),
}

impl Measure {
    pub fn read(entry: &Entry) -> Result<Self> {
        let measure = entry.choice("measure", &["find-dt", "stability-limit", "order", "run"])?;
        Ok(match entry.need("measure", measure)? {
            "find-dt" => Self::LargestStep(entry.number("variation", 1e-12..=1.0)?.unwrap_or(0.01)),
            "stability-limit" => Self::StabilityLimit,
            "order" => match entry.list("steps", "numbers", number_of)? {
                steps if steps.len() >= 3 => Self::Order(steps),
                _ => {
                    return Err(entry.error(
                        "steps",
                        "an order needs three steps or more",
                        "write steps = [0.004, 0.002, 0.001]",
                    ));
                }
            },
            _ => Self::Field(entry.need_text("field")?.into()),
        })
    }

    /// The lab's command that measures it, with SCENE for the scene's file.
    pub fn command(&self) -> String {
        match self {
            Self::LargestStep(variation) => format!("find-dt SCENE --tolerance {variation}"),
            Self::StabilityLimit => "run SCENE --dt STEP".into(),
            Self::Order(steps) => format!("sweep SCENE --dt {}", listed(steps)),
            Self::Field(_) => "run SCENE --json".into(),
        }
    }

    /// The number, if `scene` has one and it is found before any `deadline`.
    pub fn on(&self, scene: &Scene, deadline: Option<Instant>) -> Result<Option<f64>> {
        let mut options = Options::new("course");
        match self {
            Self::LargestStep(variation) => {
                options.tolerance = *variation;
                Ok(results_of(&Job::find_dt(scene, &options)?, deadline)?["dt"].as_f64())
            }
            Self::StabilityLimit => stability_limit(scene, deadline),
            Self::Order(steps) => {
                let job = Job::sweep(scene, &[(key::run::DT.path, &listed(steps))], &options)?;
                Ok(results_of(&job, deadline)?["order"][scene.method().name()].as_f64())
            }
            Self::Field(field) => {
                let run = run_at(scene, scene.method().dt, deadline)?;
                let results = json(|out| runner::report::write_json(out, &run));
                let found =
                    results.pointer(&format!("/{}", field.replace('.', "/"))).ok_or_else(|| {
                        let fix = "name a field of `run --json`, as in rods.0.tension";
                        Error::new(format!("this scene's results have no field {field}"), fix)
                            .in_file(scene.name())
                    })?;
                Ok(found.as_f64().filter(|_| run.is_over() && !run.diverged()))
            }
        }
    }
}

fn listed(steps: &[f64]) -> String {
    steps.iter().map(f64::to_string).collect::<Vec<_>>().join(",")
}

fn json(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> Json {
    let mut text = Vec::new();
    write(&mut text).ok().and_then(|()| serde_json::from_slice(&text).ok()).unwrap_or_default()
}

fn seconds_left(deadline: Option<Instant>) -> f64 {
    deadline
        .map_or(f64::INFINITY, |end| end.saturating_duration_since(Instant::now()).as_secs_f64())
}

fn results_of(job: &Job, deadline: Option<Instant>) -> Result<Json> {
    while !job.is_done() {
        if seconds_left(deadline) == 0.0 {
            return Ok(Json::Null);
        }
        job.work(1.0);
    }
    let report = job.report()?;
    Ok(json(|out| report.write_json(out)))
}

fn run_at(scene: &Scene, dt: f64, deadline: Option<Instant>) -> Result<Run> {
    let mut scene = scene.clone();
    scene.set(key::run::DT.path, dt)?;
    let mut run = Run::new(&scene)?;
    run.work(seconds_left(deadline), |_| {})?;
    Ok(run)
}

/// Doubles the scene's own step, which must be stable, until the run diverges, and then bisects.
fn stability_limit(scene: &Scene, deadline: Option<Instant>) -> Result<Option<f64>> {
    let run_at = |scene, dt| run_at(scene, dt, deadline);
    let mut good = scene.method().dt;
    if run_at(scene, good)?.diverged() {
        return Ok(None);
    }
    while !run_at(scene, 2.0 * good)?.diverged() {
        good *= 2.0;
        if good > scene.duration() {
            return Ok(None);
        }
    }
    let mut bad = 2.0 * good;
    while bad > 1.001 * good {
        let middle = (good + bad) / 2.0;
        *if run_at(scene, middle)?.diverged() { &mut bad } else { &mut good } = middle;
    }
    Ok(Some(good).filter(|_| seconds_left(deadline) > 0.0))
}
