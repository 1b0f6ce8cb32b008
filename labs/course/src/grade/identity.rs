//! Which id a student's experiments are graded by.

use super::roster::{Roster, is_same_id};
use super::submission::Submission;
use crate::assignment::{Assignment, Exercise, Task};
use crate::judge::Judge;
use runner::Result;

fn experiments(assignment: &Assignment) -> impl Iterator<Item = &Exercise> {
    assignment
        .exercises
        .iter()
        .filter(|one| matches!(&one.task, Task::Experiment(experiment) if experiment.varies()))
}

/// The ids that are known to be this student's, and their row on the roster. Canvas's and Moodle's own
/// numbers are no id that a student knows, and Blackboard's user name need not be the one they were told.
pub fn known_ids(
    submission: &mut Submission,
    roster: Option<&Roster>,
    notes: &mut Vec<String>,
) -> (Vec<String>, Option<usize>) {
    let own =
        Vec::from_iter(submission.delivery.owner.system.is_none().then(|| submission.id.clone()));
    let Some(roster) = roster else { return (own, None) };
    let (row, remarks) = roster.find(submission);
    notes.extend(remarks);
    let Some(cells) = row.map(|k| &roster.sheet.rows[k]) else { return (own, None) };
    submission.name = roster.name(cells);
    let whole = |id: String| own.iter().find(|own| is_same_id(own, &id)).cloned().unwrap_or(id);
    (roster.ids(cells).into_iter().map(whole).collect(), row)
}

/// Takes the id that they gave, if it is among the `known` ones or there are none. Otherwise it takes
/// whichever known one earns most. Returns a note if that may have cost them points.
pub fn settle(
    judge: &Judge,
    assignment: &Assignment,
    submission: &mut Submission,
    known: &[String],
) -> Result<Option<String>> {
    let declared = submission.declared_id.clone();
    if let Some(id) = declared
        .clone()
        .filter(|id| known.is_empty() || known.iter().any(|own| is_same_id(own, id)))
    {
        submission.id = id;
        return Ok(None);
    }
    let mut best = (usize::MAX, submission.id.clone());
    for id in if known.is_empty() { vec![submission.id.clone()] } else { known.to_vec() } {
        submission.id = id;
        let mut wrong = 0;
        for work in experiments(assignment).filter_map(|one| submission.work(one).ok()) {
            wrong += usize::from(judge.judge(&work)?.0.status == crate::status::Status::Wrong);
        }
        if wrong < best.0 {
            best = (wrong, submission.id.clone());
        }
    }
    let (wrong, id) = best;
    submission.id.clone_from(&id);
    Ok(match declared {
        Some(other) if experiments(assignment).next().is_some() => {
            let other = String::from_iter(other.chars().take(100));
            Some(format!("Experiments are graded by the id {id:?}, but id.toml holds {other:?}."))
        }
        _ => (wrong > 0).then(|| format!("There is no id.toml, so experiments are graded by the id {id:?}, and {wrong} came out wrong.")),
    })
}
