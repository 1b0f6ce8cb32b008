//! Exercises that are answered with a number, measured on a scene of the student's own.

use crate::entry::{Entry, number_of};
use crate::measure::Measure;
use runner::{Result, Value};

pub struct Experiment {
    /// Keys of the scene, and what each is drawn from.
    pub vary: Vec<(String, Draw)>,
    pub measure: Measure,
    /// What the student is told to run, with SCENE for their scene.
    pub command: String,
    pub unit: String,
    pub slips: Vec<Slip>,
    /// The share of the points that is for the prediction, and the factor by which that may be off.
    pub prediction: (f64, f64),
    /// How the answer could have been predicted. It is shown once the answer is right.
    pub explanation: String,
}

pub enum Draw {
    Between(f64, f64),
    OneOf(Vec<Value>),
}

/// A likely wrong answer: what is measured on a changed scene, times a factor.
pub struct Slip {
    pub set: Vec<(String, Value)>,
    pub times: f64,
    pub says: String,
}

pub const ANY: std::ops::RangeInclusive<f64> = f64::MIN..=f64::MAX;

/// Spaces around an id and its letter case don't count.
pub fn plain_id(id: &str) -> String {
    id.trim().to_lowercase()
}

/// The number that a student has given for `key`, unless they have left it as "?".
pub fn number_in(answers: &Entry, key: &str) -> Result<Option<f64>> {
    let is_blank =
        answers.get(key).and_then(Value::text).is_some_and(|text| matches!(text.trim(), "" | "?"));
    if is_blank { Ok(None) } else { answers.number(key, ANY) }
}

impl Experiment {
    pub fn read(entry: &Entry) -> Result<Self> {
        let draw = |(key, value): (String, Value)| {
            let numbers: Option<Vec<f64>> = value.list().iter().map(number_of).collect();
            match (numbers.as_deref(), value.list()) {
                (Some(&[low, high]), _) if low < high => Ok((key, Draw::Between(low, high))),
                (Some([_, _, _, ..]), all) | (None, all) => Ok((key, Draw::OneOf(all.into()))),
                _ => {
                    let fix =
                        "write [least, most], or a list of words, or of three or more numbers";
                    Err(entry.error("vary", format!("{key} has no range to be drawn from"), fix))
                }
            }
        };
        let slip = |table: &Entry| {
            table.allow(&["set", "times", "says"])?;
            let times = table.number("times", ANY)?.unwrap_or(1.0);
            Ok(Slip { set: table.pairs("set")?, times, says: table.need_text("says")?.into() })
        };
        let measure = Measure::read(entry)?;
        Ok(Self {
            vary: entry.pairs("vary")?.into_iter().map(draw).collect::<Result<_>>()?,
            command: entry.text("command")?.map_or(measure.command(), String::from),
            measure,
            prediction: (
                entry.number("prediction_share", 0.0..=1.0)?.unwrap_or(0.0),
                entry.number("prediction_factor", 1.0..=1e3)?.unwrap_or(1.5),
            ),
            explanation: entry.text("explanation")?.unwrap_or_default().trim().into(),
            unit: entry.text("unit")?.map_or(String::new(), |unit| format!(" {unit}")),
            slips: entry.tables("mistakes")?.iter().map(slip).collect::<Result<_>>()?,
        })
    }

    pub fn varies(&self) -> bool {
        !self.vary.is_empty()
    }
}
