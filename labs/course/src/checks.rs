//! Checks that are written in TOML: a number from a run, and what it should be. Exercises of the kinds
//! `lab` and `design` have them.

use crate::entry::{Entry, number_of};
use crate::experiment::ANY;
use crate::status::Status;
use crate::verdict::{Part, Verdict};
use runner::numbers::short;
use runner::scene::key;
use runner::{Result, Scene, Value};
use serde_json::Value as Json;
use std::collections::HashMap;
use std::path::PathBuf;

const QUANTITIES: [&str; 6] = ["field", "formula", "order", "accounts", "key", "count"];

pub struct Check {
    /// Checks in a row that have one name make one part of the verdict.
    pub name: String,
    /// The scene to run, if not the exercise's own.
    pub scene: Option<PathBuf>,
    set: Vec<(String, Value)>,
    quantity: Quantity,
    wanted: Wanted,
    within: Option<f64>,
    /// What to say first if it fails.
    says: Option<String>,
    pub entry: Entry,
}

enum Quantity {
    /// A field of `run --json`. A `*` in its path stands for every entry.
    Field(String),
    /// A formula's value at the "end", or its "least" or "greatest".
    Formula(String, &'static str),
    /// p in error ∝ dtᵖ, from the positions at dt, dt/2 and dt/4.
    Order,
    /// The greatest size of the numerical error, J.
    Accounts,
    /// A key of the scene.
    Key(String),
    /// How many entries a section of the scene has, or how many "pins" hold or drive its particles.
    Count(String),
}

enum Wanted {
    /// What the solution gives.
    Solution,
    Near(Vec<f64>),
    Between(f64, f64),
}

/// What [`observe`](crate::observe) says of a scene, or else the verdict on why it has nothing to say.
/// The outer error is not the student's fault.
pub type Seen<T = Json> = Result<std::result::Result<T, Verdict>>;

/// The checks of an exercise.
pub fn read(exercise: &Entry) -> Result<Vec<Check>> {
    let mut all: Vec<Check> = Vec::new();
    for entry in exercise.tables("checks")? {
        let others =
            ["name", "scene", "set", "says", "take", "value", "within", "at_least", "at_most"];
        entry.allow(&[&QUANTITIES[..], &others].concat())?;
        let given = Vec::from_iter(QUANTITIES.into_iter().filter(|key| entry.get(key).is_some()));
        let [asked] = given[..] else {
            let fix = format!("give just one of {}", QUANTITIES.join(", "));
            return Err(entry.error("", "this check does not say what to look at", fix));
        };
        let text = || entry.need_text(asked).map(String::from);
        let number = |key| entry.number(key, ANY);
        let mut wanted = match (entry.get("value"), number("at_least")?, number("at_most")?) {
            (None, None, None) => Wanted::Solution,
            (None, low, high) => Wanted::Between(low.unwrap_or(f64::MIN), high.unwrap_or(f64::MAX)),
            (Some(Value::List(_)), None, None) => {
                Wanted::Near(entry.list("value", "numbers", number_of)?)
            }
            (Some(_), None, None) => Wanted::Near(Vec::from_iter(number("value")?)),
            _ => {
                return Err(entry.error(
                    "value",
                    "this check has both a value and a bound",
                    "keep one",
                ));
            }
        };
        let mut within = entry.number("within", 0.0..=1e15)?;
        let quantity = match asked {
            "field" => Quantity::Field(text()?),
            "formula" => Quantity::Formula(
                text()?,
                entry.choice("take", &["end", "least", "greatest"])?.unwrap_or("end"),
            ),
            "key" => Quantity::Key(text()?),
            "count" => Quantity::Count(text()?),
            "order" => {
                (wanted, within) =
                    (Wanted::Near(Vec::from_iter(number(asked)?)), within.or(Some(0.3)));
                Quantity::Order
            }
            _ => {
                wanted = Wanted::Between(f64::MIN, number(asked)?.unwrap_or_default());
                Quantity::Accounts
            }
        };
        let name =
            entry.text("name")?.map(String::from).or(all.last().map(|last| last.name.clone()));
        all.push(Check {
            name: entry.need("name", name)?,
            scene: entry.path("scene")?,
            set: entry.pairs("set")?,
            says: entry.text("says")?.map(String::from),
            entry: entry.clone(),
            quantity,
            wanted,
            within,
        });
    }
    exercise.need("checks", Some(all).filter(|all| !all.is_empty()))
}

/// Every number in `json` that `path` leads to. Whatever is not a number counts as NaN.
fn numbers_at(json: &Json, path: &[&str]) -> Vec<f64> {
    let each = |rest: &[&str]| match json {
        Json::Array(all) => all.iter().flat_map(|one| numbers_at(one, rest)).collect(),
        Json::Object(all) => all.values().flat_map(|one| numbers_at(one, rest)).collect(),
        Json::Bool(is) => vec![f64::from(*is)],
        _ => vec![json.as_f64().unwrap_or(f64::NAN)],
    };
    match path {
        [] => each(&[]),
        ["*", rest @ ..] => each(rest),
        [first, rest @ ..] => {
            let inner = json.get(first).or_else(|| json.get(first.parse::<usize>().ok()?));
            inner.map_or(Vec::new(), |inner| numbers_at(inner, rest))
        }
    }
}

/// Finds the checks' numbers, with one run for all of those that share a scene.
pub struct Meter<'a> {
    checks: &'a [Check],
    scene: Scene,
    observe: &'a mut dyn FnMut(&Scene) -> Seen,
    seen: HashMap<String, std::result::Result<Json, Verdict>>,
}

impl<'a> Meter<'a> {
    pub fn new(
        checks: &'a [Check],
        scene: Scene,
        observe: &'a mut dyn FnMut(&Scene) -> Seen,
    ) -> Self {
        Self { checks, scene, observe, seen: HashMap::new() }
    }

    /// The scene of `check`, with a probe called `checkK` for each check number K that needs one.
    fn scene_of(&self, check: &Check) -> Result<Scene> {
        let mut scene = check.scene.as_deref().map_or(Ok(self.scene.clone()), Scene::open)?;
        for (key, value) in &check.set {
            scene.set(key, value.clone())?;
        }
        for (k, other) in self.checks.iter().enumerate() {
            if let Quantity::Formula(formula, _) = &other.quantity
                && (&other.scene, &other.set) == (&check.scene, &check.set)
            {
                let fields = [
                    ("name", format!("check{k}").as_str().into()),
                    ("value", formula.as_str().into()),
                ];
                // Any line that an error would quote is the check's own, which is in no file.
                let name = scene.name().to_string();
                let plain = |error: runner::Error| {
                    runner::Error::new(error.cause, "keep the names that the task uses")
                        .in_file(name)
                };
                let tried = scene.with_item(key::probe::SECTION, &fields)?;
                if let Err(error) = runner::Run::new(&tried) {
                    return Err(runner::Run::new(&scene).err().unwrap_or_else(|| plain(error)));
                }
                scene = tried;
            }
        }
        Ok(scene)
    }

    fn see(&mut self, scene: &Scene) -> Seen {
        let text = scene.text();
        if !self.seen.contains_key(&text) {
            let seen = (self.observe)(scene)?.and_then(|seen| {
                let time = short(seen["results"]["time"].as_f64().unwrap_or(0.0));
                let diverged =
                    Verdict::new(Status::Wrong, format!("the run diverged at t = {time} s"));
                if seen["results"]["status"] == "diverged" { Err(diverged) } else { Ok(seen) }
            });
            self.seen.insert(text.clone(), seen);
        }
        Ok(self.seen[&text].clone())
    }

    /// The numbers of check number `k`.
    pub fn numbers(&mut self, k: usize) -> Seen<Vec<f64>> {
        let check = &self.checks[k];
        let mut scene = self.scene_of(check)?;
        let path = match &check.quantity {
            Quantity::Key(path) => {
                let value = scene.get(path).unwrap_or(Value::List(Vec::new()));
                let as_number =
                    |value: &Value| value.number().or((*value == true.into()).then_some(1.0));
                return Ok(Ok(match &value {
                    Value::List(all) => all.iter().filter_map(as_number).collect(),
                    one => vec![as_number(one).unwrap_or(0.0)],
                }));
            }
            Quantity::Count(what) if what == "pins" => {
                let particles = scene.system()?.particles;
                return Ok(Ok(vec![
                    (0..particles.len()).filter(|&i| particles.is_pinned(i)).count() as f64,
                ]));
            }
            Quantity::Count(section) => return Ok(Ok(vec![scene.items(section).len() as f64])),
            Quantity::Field(field) => format!("results.{field}"),
            Quantity::Formula(_, "end") => format!("results.probes.check{k}"),
            Quantity::Formula(_, take) => {
                let name = format!("check{k}");
                let mut probes = scene.items(key::probe::SECTION).iter();
                format!(
                    "{take}.{}",
                    probes.position(|probe| probe.text("name") == Some(&name)).unwrap_or(0)
                )
            }
            Quantity::Accounts => "worst".into(),
            Quantity::Order => "results.particles.*.position".into(),
        };
        let (path, mut runs) = (Vec::from_iter(path.split('.')), Vec::new());
        for _ in 0..if matches!(check.quantity, Quantity::Order) { 3 } else { 1 } {
            match self.see(&scene)? {
                Ok(seen) => runs.push(numbers_at(&seen, &path)),
                Err(verdict) => return Ok(Err(verdict)),
            }
            scene.set(key::run::DT.path, scene.method().dt / 2.0)?;
        }
        let apart = |a: &[f64], b: &[f64]| {
            a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
        };
        Ok(Ok(match &runs[..] {
            [coarse, middle, fine] => vec![(apart(coarse, middle) / apart(middle, fine)).log2()],
            _ => runs.concat(),
        }))
    }

    /// Each part earns an equal share. `solution` has the solution's numbers, check by check.
    pub fn verdict(&mut self, solution: &[Vec<f64>], tolerance: f64) -> Result<Verdict> {
        let mut verdict = Verdict::new(Status::Passed, "");
        for (k, check) in self.checks.iter().enumerate() {
            if verdict.parts.last().is_none_or(|last| last.name != check.name) {
                verdict.parts.push(Part {
                    name: check.name.clone(),
                    passed: true,
                    message: String::new(),
                });
            }
            let right = solution.get(k).map_or(&[][..], Vec::as_slice);
            let failure = match self.numbers(k)? {
                Ok(found) => check
                    .miss(&found, right, tolerance)
                    .map(|miss| Verdict::new(Status::Wrong, miss)),
                Err(stopped) => Some(stopped),
            };
            if let Some(mut failure) = failure {
                if let (Some(says), Status::Wrong) = (&check.says, failure.status) {
                    failure.message = format!("{says}\n{}", failure.message);
                }
                verdict.fail_last_part(failure);
            }
        }
        verdict.share_equally();
        Ok(verdict)
    }
}

impl Check {
    pub fn needs_solution(&self) -> bool {
        matches!(self.wanted, Wanted::Solution)
    }

    /// How the numbers that were `found` miss, if they do.
    fn miss(&self, found: &[f64], solution: &[f64], tolerance: f64) -> Option<String> {
        let mut what = match &self.quantity {
            Quantity::Field(text) | Quantity::Key(text) => text.clone(),
            Quantity::Formula(formula, "end") => format!("at the end, {formula}"),
            Quantity::Formula(formula, take) => format!("at its {take}, {formula}"),
            Quantity::Order => "the order of convergence".into(),
            Quantity::Accounts => "the numerical error, in J at its worst,".into(),
            Quantity::Count(what) if what == "pins" => "the number of pins".into(),
            Quantity::Count(section) => format!("the number of [[{section}]] tables"),
        };
        let changes = self.set.iter().map(|(key, value)| format!("{key} = {value}"));
        if !self.set.is_empty() {
            what = format!("with {}: {what}", Vec::from_iter(changes).join(", "));
        }
        let wanted = match &self.wanted {
            _ if found.is_empty() => return Some(format!("{what} is missing")),
            Wanted::Solution => solution,
            Wanted::Near(wanted) => wanted,
            Wanted::Between(low, high) => {
                let &outside = found.iter().find(|&x| !(low..=high).contains(&x))?;
                let (side, bound) = if outside < *low || *high == f64::MAX {
                    ("least", low)
                } else {
                    ("most", high)
                };
                return Some(format!(
                    "{what} is {}, and must be at {side} {}",
                    short(outside),
                    short(*bound)
                ));
            }
        };
        if wanted.len() != found.len() && wanted.len() != 1 {
            return Some(format!("{what} has {} numbers, not {}", found.len(), wanted.len()));
        }
        let within = |wanted: f64| self.within.unwrap_or(tolerance * wanted.abs().max(1.0));
        let mut pairs = found.iter().zip(wanted.iter().cycle()).enumerate();
        let (k, (&x, &right)) = pairs
            .find(|(_, (x, right))| (*x - *right).abs().total_cmp(&within(**right)).is_gt())?;
        let which = match (&self.quantity, found.len()) {
            (Quantity::Field(field), _)
                if field.starts_with("particles.*") && field.matches('.').count() == 2 =>
            {
                format!(" ({} of particle number {})", ["x", "y", "z"][k % 3], k / 3)
            }
            (_, 1) => String::new(),
            (_, count) => format!(" (number {} of {count})", k + 1),
        };
        let [x, right, within] = [x, right, within(right)].map(|x| runner::numbers::figures(x, 7));
        Some(format!("{what}{which} is {x}, and should be within {within} of {right}"))
    }
}
