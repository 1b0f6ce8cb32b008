//! `course verify`: proves an assignment before it is handed out.

use crate::assignment::{Assignment, Code, Exercise, Ghost, Planted, Task};
use crate::design::{Design, answers_name};
use crate::entry::read_text;
use crate::experiment::Experiment;
use crate::judge::{Judge, try_parts};
use crate::lab::{Lab, checked_build};
use crate::motion::{Driver, Recording, reference};
use crate::status::Status;
use crate::support::{in_parallel, scratch};
use crate::toolchain::{Build, Program};
use crate::verdict::Verdict;
use crate::work::Work;
use runner::Result;
use runner::cli::say;
use runner::numbers::short;
use std::sync::Arc;

/// How many sets of inputs a right answer must pass on, and a mistake be named on.
const SEEDS: [u64; 2] = [12, 4];
/// How many made-up students try each experiment.
const STUDENTS: usize = 40;
/// How far the solution may move a particle from where the lab has it, m.
const GHOST_DISTANCE: f64 = 0.01;

/// Returns whether the exercises with these `names`, or else all, are sound.
pub fn verify(assignment: &Assignment, names: &[String], lint: bool) -> Result<bool> {
    let mut chosen =
        names.iter().map(|name| assignment.exercise(name)).collect::<Result<Vec<_>>>()?;
    if chosen.is_empty() {
        chosen.extend(&assignment.exercises);
    }
    let folder = scratch()?;
    let judge = Judge::new(folder.path(), assignment);
    let sound = in_parallel(&chosen, None, |exercise| {
        let mut proof = Proof { judge: &judge, exercise, faults: Vec::new(), warnings: Vec::new() };
        let proved = match &exercise.task {
            Task::Code(code) => proof.code(code, lint),
            Task::Experiment(experiment) => proof.experiment(experiment),
            Task::Lab(lab) => proof.lab(lab, lint),
            Task::Design(design) => proof.design(design),
            Task::Report(_) => Ok("it is marked by hand".into()),
        };
        let proved =
            proved.map_err(|error| proof.faults.push(error.to_string())).unwrap_or_default();
        if proof.faults.is_empty() {
            say(format_args!("ok     {}: {proved}", exercise.name))?;
        } else {
            let faults = proof.faults.join("\n").replace('\n', "\n       ");
            say(format_args!("FAULT  {}\n       {}", exercise.name, faults.trim_end()))?;
        }
        for warning in &proof.warnings {
            say(format_args!("warning: {}: {warning}", exercise.name))?;
        }
        Ok(proof.faults.is_empty())
    })?;
    let count = sound.iter().filter(|&&sound| sound).count();
    say(format_args!("{count} of {} exercises are sound.", sound.len()))?;
    Ok(count == sound.len())
}

struct Proof<'a> {
    judge: &'a Judge,
    exercise: &'a Exercise,
    faults: Vec<String>,
    warnings: Vec<String>,
}

impl Proof<'_> {
    /// Notes a fault unless the verdict is as it `should` be. Returns whether it is.
    fn expect(&mut self, holds: bool, should: &str, verdict: &Verdict) -> bool {
        if !holds {
            self.faults.push(format!(
                "{should}, but its verdict is\n{}",
                verdict.describe(self.exercise).trim_end()
            ));
        }
        holds
    }

    /// Notes a fault unless the verdict is a pass or, if a mistake `says` something, names it first.
    fn expect_named(&mut self, what: &str, says: Option<&str>, verdict: &Verdict) -> bool {
        let Some(says) = says else {
            return self.expect(verdict.passed(), &format!("{what} should pass"), verdict);
        };
        let named = !verdict.passed() && verdict.message.contains(says);
        self.expect(named, &format!("{what} should be told \"{says}\""), verdict)
    }

    /// Compiles `text` and holds it to what it should be told. Returns the program if it is so.
    fn try_code(
        &mut self,
        code: &Code,
        what: &str,
        text: &str,
        says: Option<&str>,
    ) -> Result<Option<Arc<Program>>> {
        let program = match self.judge.build(&self.exercise.name, code, text)? {
            Ok(program) => program,
            Err(verdict) => {
                self.expect_named(what, says, &verdict);
                return Ok(None);
            }
        };
        for seed in 0..SEEDS[usize::from(says.is_some())] {
            if !self.expect_named(what, says, &try_parts(self.exercise, code, &program, seed)?) {
                return Ok(None);
            }
        }
        Ok(Some(program))
    }

    /// Gives `try_it` a description, the text and the wanted words for each change to the `solution`.
    fn plant(
        &mut self,
        all: &[Planted],
        solution: &str,
        try_it: impl Fn(&mut Self, &str, String, Option<&str>) -> Result<()>,
    ) -> Result<String> {
        for Planted { replace, with, says } in all {
            if replace.is_empty() || !solution.contains(replace) {
                self.faults.push(format!("the solution has no `{replace}` to replace"));
                continue;
            }
            let what = format!("the solution with `{with}` for `{replace}`");
            try_it(self, &what, solution.replace(replace, with), says.as_deref())?;
        }
        let mistakes = all.iter().filter(|planted| planted.says.is_some()).count();
        Ok(format!("the starter fails, the solution passes, mistakes named: {mistakes}"))
    }

    /// The starter is given a comment, so that it is tried as work that has been begun.
    fn starter(&mut self, comment: &str) -> Result<()> {
        let verdict =
            self.judge.judge(&Work::of(self.exercise, self.exercise.starter_text()? + comment))?.0;
        let fails =
            matches!(verdict.status, Status::Unfinished | Status::Wrong) && verdict.credit == 0.0;
        self.expect(fails, "the starter should run, and earn nothing", &verdict);
        Ok(())
    }

    fn lab(&mut self, lab: &Lab, lint: bool) -> Result<String> {
        let (exercise, solution) = (self.exercise, lab.solution(self.exercise)?);
        self.starter("\n// Begun.")?;
        let try_it = |proof: &mut Self, what: &str, text: String, says: Option<&str>| {
            let work = Work { beside: solution.beside.clone(), ..Work::of(exercise, text) };
            proof.expect_named(what, says, &proof.judge.judge(&work)?.0);
            Ok(())
        };
        try_it(self, "the solution", solution.text.clone(), None)?;
        let starter = Work::of(exercise, exercise.starter_text()?);
        for (work, is_solution) in
            [(&starter, false), (&solution, true)].into_iter().filter(|_| lint)
        {
            self.faults.extend(
                self.judge.toolchain()?.lint(&checked_build(self.judge, work)?, is_solution)?,
            );
        }
        self.plant(&lab.planted, &solution.text, try_it)
    }

    fn design(&mut self, design: &Design) -> Result<String> {
        let (exercise, solution) = (self.exercise, read_text(&design.solution)?);
        self.starter("\n# Begun.")?;
        let try_it = |proof: &mut Self, what: &str, text: String, says: Option<&str>| {
            let (mut work, mut answers) = (Work::of(exercise, text), String::new());
            for question in design.questions.iter().filter(|_| says.is_none()) {
                let right = question.measure.on(&design.scene(&work)?, None)?;
                answers.extend(right.map(|right| format!("{} = {right:e}\n", question.name)));
            }
            work.beside.push((answers_name(exercise), answers));
            proof.expect_named(what, says, &design.judge(&work)?);
            Ok(())
        };
        try_it(self, "the solution", solution.clone(), None)?;
        self.plant(&design.planted, &solution, try_it)
    }

    fn code(&mut self, code: &Code, lint: bool) -> Result<String> {
        let exercise = self.exercise;
        let (starter, solution) = (read_text(&exercise.starter)?, read_text(&code.solution)?);
        let verdict = match self.judge.build(&exercise.name, code, &starter)? {
            Ok(program) => try_parts(exercise, code, &program, 0)?,
            Err(verdict) => verdict,
        };
        let fails =
            matches!(verdict.status, Status::Unfinished | Status::Wrong) && verdict.credit == 0.0;
        self.expect(fails, "the starter should compile, and pass no part", &verdict);

        let program = self.try_code(code, "the solution", &solution, None)?;
        let mut proved = self.plant(&code.planted, &solution, |proof, what, text, says| {
            proof.try_code(code, what, &text, says).map(drop)
        })?;
        if let Some(program) = program.filter(|_| exercise.scene.is_some()) {
            proved += &self.motion(code, program)?;
            let ignored = crate::world::ignored(&exercise.open_scene()?)?.join(", ");
            let warning = format!(
                "its scene has what a check's `World` leaves out: {ignored}. Make it a `lab`, or take that out."
            );
            self.warnings.extend((!ignored.is_empty()).then_some(warning));
        }
        for (text, is_solution) in
            [(&starter, false), (&solution, true)].into_iter().filter(|_| lint)
        {
            let build = Build::of_kit(&exercise.name, text, &read_text(&code.check)?);
            self.faults.extend(self.judge.toolchain()?.lint(&build, is_solution)?);
        }
        Ok(proved)
    }

    /// The solution must drive the scene to its end and, if the lab is the ghost, as the lab does.
    fn motion(&mut self, code: &Code, program: Arc<Program>) -> Result<String> {
        let driver = Driver::start(program, code)?;
        let motion = Recording::of(&driver.scene(self.exercise, code)?, f64::INFINITY)?;
        if !motion.complete {
            let why = driver.take_fault().map_or("it diverges".into(), |fault| fault.message);
            self.faults.push(format!("the solution does not get to the end of its scene: {why}"));
        }
        let Ghost::Lab = code.ghost else {
            return Ok(format!(", energy error {} J", short(motion.error)));
        };
        let distance = motion.distance(&reference(self.judge, self.exercise, code)?);
        if distance > GHOST_DISTANCE {
            let fix = "mend the check's step, or write ghost = \"solution\"";
            self.faults.push(format!(
                "the solution strays {} m from the lab's motion: {fix}",
                short(distance)
            ));
        }
        Ok(format!(", within {distance:.0e} m of the lab"))
    }

    fn experiment(&mut self, experiment: &Experiment) -> Result<String> {
        let exercise = self.exercise;
        let judge = |id: &str, text: String| {
            experiment.judge(&Work { id: Some(id), ..Work::of(exercise, text) })
        };
        let verdict = judge("student", read_text(&exercise.starter)?)?;
        self.expect(
            verdict.status == Status::Unfinished,
            "the starter should be unfinished",
            &verdict,
        );
        let ids: Vec<String> = (1..=STUDENTS).map(|number| format!("student-{number}")).collect();
        let answers = ids
            .iter()
            .map(|id| experiment.right_answer(exercise, id))
            .collect::<Result<Vec<_>>>()?;
        let (id, right) = (&ids[0], answers[0]);
        self.expect_named("the right answer", None, &judge(id, format!("answer = {right:e}"))?);
        for slip in &experiment.slips {
            let Some(wrong) =
                experiment.answer(exercise, &experiment.scene(exercise, id)?, Some(slip))?
            else {
                self.faults.push(format!("the mistake \"{}\" leads to no number", slip.says));
                continue;
            };
            let what = format!("the answer {} from {id}", short(wrong));
            self.expect_named(&what, Some(&slip.says), &judge(id, format!("answer = {wrong:e}"))?);
        }
        let (least, most) = answers.iter().fold((right, right), |(a, b), &x| (a.min(x), b.max(x)));
        // The most ids that one number passes for.
        let band = |x: f64| [x - exercise.tolerance * x.abs(), x + exercise.tolerance * x.abs()];
        let passes = |guess: f64| {
            answers.iter().filter(|&&x| (band(x)[0]..=band(x)[1]).contains(&guess)).count()
        };
        let shared = answers.iter().map(|&x| passes(band(x)[1])).max().unwrap_or(0);
        if !experiment.varies() {
            self.warnings.push(
                "everyone has the same answer. Draw some keys from their ids with vary.".into(),
            );
        } else if 2 * shared > STUDENTS {
            self.warnings.push(format!(
                "one number passes for {shared} of {STUDENTS} ids. Widen the ranges in vary."
            ));
        }
        if experiment.varies() && most - least <= 2.0 * exercise.tolerance * right.abs() {
            self.faults
                .push("one answer passes for every student: widen the ranges in vary".into());
        }
        let (least, most, mistakes) = (short(least), short(most), experiment.slips.len());
        Ok(format!(
            "the starter fails, answers run from {least} to {most}, one number passes for {shared} of {STUDENTS} ids, mistakes named: {mistakes}"
        ))
    }
}
