//! An experiment's right answer for one student, and the verdict on theirs.

use crate::assignment::Exercise;
use crate::entry::{Entry, number_of};
use crate::experiment::{Draw, Experiment, Slip, number_in, plain_id};
use crate::status::Status;
use crate::support::fingerprint;
use crate::verdict::Verdict;
use crate::work::Work;
use kit::Random;
use runner::numbers::{figures, percent, short};
use runner::{Result, Scene, Value};
use std::path::Path;

impl Experiment {
    /// The scene of the student with this id.
    pub fn scene(&self, exercise: &Exercise, id: &str) -> Result<Scene> {
        let drawn = self.vary.iter().map(|(key, draw)| {
            let mut random = Random::new(fingerprint(&[&plain_id(id), &exercise.name, key]));
            let value = match draw {
                Draw::Between(low, high) => {
                    let number = random.between(*low, *high);
                    figures(number, 4).parse().unwrap_or(number).into()
                }
                Draw::OneOf(all) => {
                    all[random.between(0.0, all.len() as f64) as usize % all.len()].clone()
                }
            };
            (key.clone(), value)
        });
        changed(exercise.open_scene()?, &drawn.collect::<Vec<_>>(), exercise, "vary")
    }

    /// The right answer on `scene`, or the one that a `slip` leads to.
    pub fn answer(
        &self,
        exercise: &Exercise,
        scene: &Scene,
        slip: Option<&Slip>,
    ) -> Result<Option<f64>> {
        let Some(slip) = slip else { return self.measure.on(scene, None) };
        let scene = changed(scene.clone(), &slip.set, exercise, "mistakes")?;
        Ok(self.measure.on(&scene, None)?.map(|answer| slip.times * answer))
    }

    pub fn right_answer(&self, exercise: &Exercise, id: &str) -> Result<f64> {
        self.answer(exercise, &self.scene(exercise, id)?, None)?.ok_or_else(|| {
            let cause = format!("{} has no answer for the id \"{id}\"", exercise.name);
            exercise.entry.error("measure", cause, "narrow the ranges in vary, or mend the measure")
        })
    }

    pub fn judge(&self, work: &Work) -> Result<Verdict> {
        let exercise = work.exercise;
        let (prediction, answer) = match read_answer(work) {
            Ok(numbers) => numbers,
            Err(error) => return Ok(Verdict::unreadable(&error)),
        };
        let Some(id) = work.id.or((!self.varies()).then_some("")) else {
            let message =
                "Your scene is made from your student id. Give that first: course id YOUR-ID";
            return Ok(Verdict::new(Status::Unfinished, message));
        };
        let Some(answer) = answer else {
            let message = "No answer yet. The question is at the top of the file: predict, run, then replace the \"?\".";
            return Ok(Verdict::new(Status::Unfinished, message));
        };
        let right = self.right_answer(exercise, id)?;
        let near = |target: f64| (answer - target).abs() <= exercise.tolerance * target.abs();
        let shown = format!("{}{}", short(answer), self.unit);
        if near(right) {
            let (share, factor) = self.prediction;
            let ratio = prediction.filter(|_| right != 0.0).map(|guess| guess / right);
            let is_close = prediction == Some(right)
                || ratio.is_some_and(|ratio| (1.0 / factor..=factor).contains(&ratio));
            let mut remark = match ratio {
                Some(_) => format!("Your prediction was {} of it.", percent(ratio)),
                None => "Next time, write down a prediction first.".into(),
            };
            if share > 0.0 && !is_close {
                let share = percent(Some(share));
                remark += &format!(
                    "\nA prediction within a factor of {factor} earns the last {share} of the points. Work one out as follows."
                );
            }
            let message = format!("{shown} is right. {remark}\n{}", self.explanation);
            let mut verdict = Verdict::new(Status::Passed, message.trim_end());
            verdict.credit -= if is_close { 0.0 } else { share };
            return Ok(verdict);
        }
        let mut message = format!(
            "{shown} is not within {} of what the scene gives",
            percent(Some(exercise.tolerance))
        );
        message += &if self.varies() { format!(" for the id \"{id}\".") } else { ".".into() };
        let scene = self.scene(exercise, id)?;
        for slip in &self.slips {
            let wrong = if slip.set.is_empty() {
                Some(slip.times * right)
            } else {
                self.answer(exercise, &scene, Some(slip))?
            };
            if wrong.is_some_and(near) {
                return Ok(Verdict::new(Status::Wrong, format!("{}\n{message}", slip.says)));
            }
        }
        Ok(Verdict::new(Status::Wrong, message))
    }
}

fn changed(
    mut scene: Scene,
    changes: &[(String, Value)],
    exercise: &Exercise,
    key: &str,
) -> Result<Scene> {
    for (name, value) in changes {
        scene
            .set(name, value.clone())
            .map_err(|error| exercise.entry.error(key, error.cause, error.fix))?;
    }
    Ok(scene)
}

/// The prediction and the answer, where the student has given them.
fn read_answer(work: &Work) -> Result<(Option<f64>, Option<f64>)> {
    let entry = Entry::parse(Path::new(&work.exercise.file_name()), &work.text)?;
    entry.allow(&["format", "prediction", "answer"])?;
    // A prediction in words is no mistake, though it earns nothing.
    let prediction = entry.get("prediction").and_then(number_of);
    Ok((prediction, number_in(&entry, "answer")?))
}
