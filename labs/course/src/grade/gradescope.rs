//! `course gradescope`: one submission, graded into the results file that Gradescope reads.
//!
//! The fields are those of <https://gradescope-autograders.readthedocs.io/en/latest/specs/>.

use super::download::Delivery;
use super::identity::settle;
use super::submission::Submission;
use crate::assignment::{Assignment, Task};
use crate::entry::{FORMAT, read_text};
use crate::experiment::plain_id;
use crate::judge::Judge;
use crate::support::{save, scratch, total};
use runner::{Error, Result};
use serde_json::{Value as Json, json};
use std::path::Path;
use std::time::Instant;

/// The e-mail address and student id of each who made the submission.
fn members(metadata: &Path) -> Result<Vec<String>> {
    let details: Json = serde_json::from_str(&read_text(metadata)?).map_err(|fault| {
        Error::new(
            format!("this is not JSON: {fault}"),
            "name Gradescope's submission_metadata.json",
        )
        .in_file(metadata.display())
    })?;
    let users = details["users"].as_array().into_iter().flatten();
    Ok(users
        .flat_map(|user| [user["email"].as_str(), user["sid"].as_str()])
        .flatten()
        .map(plain_id)
        .collect())
}

/// Gradescope shows nothing without a results file. So one is written first, in case this is stopped
/// for its time or memory, and an error is written there too.
pub fn gradescope(
    assignment: &Path,
    folder: &Path,
    metadata: Option<&Path>,
    out: &Path,
) -> Result<()> {
    let failed = |why: &str| {
        let output =
            format!("This is not your mark: the autograder failed. Tell your instructor.\n{why}");
        save(
            out,
            format!("{:#}\n", json!({ "score": 0, "output": output, "output_format": "text" })),
        )
    };
    failed("It was stopped, most likely for its time or its memory.")?;
    match Assignment::open(assignment).and_then(|assignment| results(&assignment, folder, metadata))
    {
        Ok(results) => save(out, format!("{results:#}\n")),
        Err(error) => failed(&error.to_string()).and(Err(error)),
    }
}

fn results(assignment: &Assignment, folder: &Path, metadata: Option<&Path>) -> Result<Json> {
    if !folder.is_dir() {
        let error = Error::new("there is no such folder", "name the one that holds the submission");
        return Err(error.in_file(folder.display()));
    }
    let (start, builds) = (Instant::now(), scratch()?);
    let judge = Judge::new(builds.path(), assignment).without_root();
    let mut submission = Submission::new(assignment, Delivery::of_folder(folder)?);
    // A group may use the id of any member. An instructor's trial run has no members.
    let members = metadata.map(members).transpose()?.unwrap_or_default();
    let doubt = settle(&judge, assignment, &mut submission, &members)?;

    // One at a time: the container sees all of its host's cores, but has memory for one compiler.
    super::rehearse(&judge, assignment, std::num::NonZero::new(1))?;
    let mut tests = Vec::new();
    for (exercise, number) in assignment.exercises.iter().zip(1..) {
        let verdict = match submission.work(exercise) {
            Ok(work) => judge.judge(&work)?.0,
            Err(verdict) => verdict,
        };
        // Reports get their points in Gradescope's own manual grading.
        let is_counted = !exercise.bonus && !matches!(exercise.task, Task::Report(_));
        tests.push(json!({
            "number": format!("{number}"),
            "name": format!("{}: {}", exercise.name, exercise.title),
            "score": verdict.points(exercise),
            "max_score": if is_counted { exercise.points } else { 0.0 },
            "status": if verdict.is_done() { "passed" } else { "failed" },
            "output": verdict.describe(exercise),
            "visibility": "visible",
            "extra_data": { "status": verdict.status.name() },
        }));
    }
    let mut output = format!("Graded for the id {:?}.", submission.id);
    doubt
        .iter()
        .chain(&submission.notes(assignment))
        .for_each(|note| output += &format!("\n{note}"));
    Ok(json!({
        "score": total(tests.iter().filter_map(|test| test["score"].as_f64())),
        "execution_time": start.elapsed().as_secs(),
        "output": output,
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": { "constraint_labs_format": FORMAT },
        "tests": tests,
    }))
}
