//! `course grade`: a class's download becomes a gradebook, feedback and a page of curves.

mod archive;
mod by_hand;
mod download;
pub mod gradescope;
mod identity;
mod import;
mod marks;
mod page;
mod publish;
mod roster;
mod sheet;
mod submission;
mod systems;

use crate::assignment::{Assignment, Exercise, Task};
use crate::judge::Judge;
use crate::motion::{Driver, Recording};
use crate::support::{children, in_parallel, make_folder, total};
use crate::work::Work;
use marks::{Marked, Student};
use roster::Roster;
use runner::cli::{complain, say};
use runner::numbers::short;
use runner::{Error, Result, printable};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use submission::Submission;

#[derive(clap::Args)]
pub struct Options {
    /// The class list: your course system's export of its gradebook, or a CSV file of names and ids
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// How many students to grade at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Grade experiments by the id that each student gave, whatever their folder or the roster says
    #[arg(long)]
    declared_ids: bool,
}

pub fn grade(
    assignment: &Assignment,
    download: &Path,
    out: &Path,
    options: &Options,
) -> Result<()> {
    let roster = options.roster.as_deref().map(Roster::open).transpose()?;
    let (deliveries, strays) = download::read(download, out)?;
    // Each result is kept here as soon as it is known. That is how grading resumes.
    let kept = out.join(".course");
    if out.exists() && !kept.is_dir() && !children(out).is_ok_and(|entries| entries.is_empty()) {
        let error =
            Error::new("this is already there, and holds no earlier grading", "name a new folder");
        return Err(error.in_file(out.display()));
    }
    make_folder(&kept)?;
    by_hand::Marks::open(assignment, out)?;
    let _ = ctrlc::set_handler(|| {
        complain("Interrupted. The results so far are kept: the same command carries on.");
        std::process::exit(130);
    });
    let judge = Judge::new(&kept, assignment);
    rehearse(&judge, assignment, options.jobs)?;
    let references = page::references(&judge, assignment)?;

    let (mut students, mut unconfirmed) = (Vec::new(), 0);
    for delivery in deliveries {
        let mut notes = Vec::from_iter(delivery.is_late.then(|| "Late.".into()));
        let mut submission = Submission::new(assignment, delivery);
        let (mut known, row) = identity::known_ids(&mut submission, roster.as_ref(), &mut notes);
        unconfirmed += usize::from(known.is_empty() && submission.declared_id.is_some());
        known.extend(submission.declared_id.clone().filter(|_| options.declared_ids));
        notes.extend(identity::settle(&judge, assignment, &mut submission, &known)?);
        notes.extend(submission.notes(assignment));
        students.push(Student { submission, row, notes, marks: Vec::new() });
    }
    let (done, reused) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let marks = in_parallel(&students, options.jobs, |Student { submission, .. }| {
        let each =
            assignment.exercises.iter().map(|exercise| mark(&judge, submission, exercise, &reused));
        let marks = each.collect::<Result<Vec<_>>>()?;
        let done = done.fetch_add(1, Relaxed) + 1;
        complain(format_args!("[{done}/{}] {}", students.len(), printable(&submission.name)));
        Ok(marks)
    })?;
    let ids = Vec::from_iter(students.iter().map(|student| student.submission.id.clone()));
    for (student, marks) in students.iter_mut().zip(marks) {
        student.marks = marks;
        if ids.iter().filter(|&id| *id == student.submission.id).count() > 1 {
            student.notes.push("Another submission has the same id.".into());
        }
    }
    // It is read again, as the instructor may have been marking meanwhile.
    let mut loose_ends = by_hand::Marks::open(assignment, out)?.apply(assignment, &mut students)?;
    loose_ends.extend(
        strays.iter().map(|name| format!("{name}: This is no student's, and is not graded.")),
    );

    let mean =
        total(students.iter().map(|student| student.total(assignment))) / students.len() as f64;
    say(format_args!(
        "Graded {} submissions: mean {} of {} points. Results reused: {}.",
        students.len(),
        short(mean),
        short(assignment.points()),
        reused.into_inner(),
    ))?;
    if unconfirmed > 0 && roster.is_none() {
        say("Each id is as its student gave it. Add --roster FILE to have them confirmed.")?;
    }
    publish::marks(assignment, &students, roster.as_ref(), loose_ends, out)?;
    publish::publish(out, "energy.html", &page::page(assignment, &references, &students)?)?;
    say(format_args!("Wrote gradebook.csv, feedback and energy.html in {}.", out.display()))
}

/// Compiles each starter, so that a fault of the machine or of a check shows now, and not as a
/// class of zeros.
fn rehearse(judge: &Judge, assignment: &Assignment, jobs: Option<NonZero<usize>>) -> Result<()> {
    let each = in_parallel(&assignment.exercises, jobs, |exercise| {
        let starter = Work::of(exercise, exercise.starter_text()?);
        let built = match &exercise.task {
            Task::Code(code) => judge.build(&exercise.name, code, &starter.text)?,
            Task::Lab(lab) => lab.build(judge, &starter)?,
            _ => return Ok(()),
        };
        built.map(|_| ()).map_err(|_| {
            let cause = format!("the check of {} does not compile with its starter", exercise.name);
            exercise.entry.error("check", cause, "`course verify` shows why")
        })
    });
    each.map(|_| ())
}

fn mark(
    judge: &Judge,
    submission: &Submission,
    exercise: &Exercise,
    reused: &AtomicUsize,
) -> Result<Marked> {
    let work = match submission.work(exercise) {
        Ok(work) => work,
        Err(verdict) => return Ok(Marked { verdict, energy: Vec::new(), complete: false }),
    };
    if let Some(marked) = Marked::from_json(&judge.recall(&work)?) {
        reused.fetch_add(1, Relaxed);
        return Ok(marked);
    }
    let (verdict, program) = judge.judge(&work)?;
    let (mut motion, mut fault) = (Recording::default(), None);
    match (
        program.filter(|_| verdict.status.is_repeatable() && exercise.scene.is_some()),
        &exercise.task,
    ) {
        (Some(program), Task::Code(code)) => {
            let driver = Driver::start(program, code)?;
            motion = Recording::of(&driver.scene(exercise, code)?, 10.0 * code.limits.seconds)?;
            fault = driver.take_fault();
        }
        (Some(program), Task::Lab(lab)) => match lab.energy(exercise, &program)? {
            Ok(recording) => motion = recording,
            Err(stopped) => fault = Some(stopped),
        },
        _ => {}
    }
    let marked = Marked { verdict, energy: motion.energy, complete: motion.complete };
    if fault.iter().chain([&marked.verdict]).all(|one| one.status.is_repeatable()) {
        judge.keep(&work, &marked.to_json())?;
    }
    Ok(marked)
}
