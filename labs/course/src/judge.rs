//! From a student's file to a verdict. `check`, `verify` and `grade` all come through here.

use crate::assignment::{Assignment, Code, Exercise, Task};
use crate::child::Child;
use crate::entry::{FORMAT, read_text};
use crate::lab::libraries::Libraries;
use crate::status::Status;
use crate::support::{fingerprint, save};
use crate::toolchain::{Build, KIT, Program, Toolchain};
use crate::verdict::{Part, Verdict};
use crate::work::Work;
use runner::{Result, files};
use serde_json::Value as Json;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub struct Judge {
    /// For builds, and for verdicts that can be reused.
    folder: PathBuf,
    toolchain: OnceLock<Result<Toolchain>>,
    /// The labs' source, and the crates that are built from it.
    sources: Option<PathBuf>,
    libraries: OnceLock<Result<Libraries>>,
    gives_up_root: bool,
}

impl Judge {
    pub fn new(folder: &Path, assignment: &Assignment) -> Self {
        let (toolchain, libraries) = Default::default();
        let sources = crate::sources::sources(assignment);
        Self { folder: folder.into(), toolchain, sources, libraries, gives_up_root: false }
    }

    /// If this program is root, students' code is run as the user `nobody`.
    pub fn without_root(self) -> Self {
        Self { gives_up_root: true, ..self }
    }

    pub fn libraries(&self) -> Result<&Libraries> {
        self.libraries
            .get_or_init(|| Libraries::of(self.sources.as_deref()))
            .as_ref()
            .map_err(Clone::clone)
    }

    /// Experiments need no compiler, so it is looked for only when it is first wanted.
    pub fn toolchain(&self) -> Result<&Toolchain> {
        let new = || Toolchain::new(&self.folder, self.gives_up_root);
        self.toolchain.get_or_init(new).as_ref().map_err(Clone::clone)
    }

    pub fn build(
        &self,
        name: &str,
        code: &Code,
        text: &str,
    ) -> Result<std::result::Result<Arc<Program>, Verdict>> {
        Ok(self
            .toolchain()?
            .compile(&Build::of_kit(name, text, &read_text(&code.check)?))?
            .map(Arc::new))
    }

    /// The verdict, and the program if there is one. An error is never the student's fault.
    pub fn judge(&self, work: &Work) -> Result<(Verdict, Option<Arc<Program>>)> {
        let exercise = work.exercise;
        match &exercise.task {
            Task::Experiment(experiment) => Ok((experiment.judge(work)?, None)),
            Task::Report(report) => Ok((report.verdict(exercise, &[]), None)),
            _ if work.text == exercise.starter_text()? => {
                let how = match (&exercise.task, work.text.contains("todo!()")) {
                    (Task::Code(_), _) | (_, true) => ": replace each todo!() with your code",
                    _ => "",
                };
                let message = format!("Not started. The task is at the top of the file{how}.");
                Ok((Verdict::new(Status::Unfinished, message), None))
            }
            Task::Design(design) => Ok((design.judge(work)?, None)),
            Task::Lab(lab) => match lab.build(self, work)? {
                Ok(program) => Ok((lab.try_checks(self, exercise, &program)?, Some(program))),
                Err(verdict) => Ok((verdict, None)),
            },
            Task::Code(code) => match self.build(&exercise.name, code, &work.text)? {
                // The inputs change with the file, so no table of answers passes. One file gets
                // the same inputs from `check` as from `grade`.
                Ok(program) => Ok((
                    try_parts(exercise, code, &program, fingerprint(&[&work.text]))?,
                    Some(program),
                )),
                Err(verdict) => Ok((verdict, None)),
            },
        }
    }

    /// Where a result for `work` is kept. The name changes with all that the result depends on.
    fn record(&self, work: &Work) -> Result<PathBuf> {
        let exercise = work.exercise;
        let scene = exercise.scene.is_some().then(|| exercise.open_scene()).transpose()?;
        let mut paths = scene.map(|scene| scene.files()).unwrap_or_default();
        paths.push(exercise.starter.clone());
        paths.extend(exercise.code().map(|code| code.check.clone()));
        if let Task::Lab(lab) = &exercise.task {
            for scene in lab.checks.iter().filter_map(|check| check.scene.as_ref()) {
                paths.extend(runner::Scene::open(scene)?.files());
            }
            let solution = lab.solution(exercise).ok().filter(|_| !lab.is_as_engine);
            let modules = solution.iter().flat_map(|solution| &solution.beside);
            paths.extend(modules.map(|module| lab.solution.with_file_name(&module.0)));
            paths.extend(solution.map(|_| lab.solution.clone()));
        }
        let mut texts = paths.iter().map(|path| read_text(path)).collect::<Result<Vec<_>>>()?;
        let settings = exercise
            .entry
            .iter()
            .filter(|(key, _)| !["points", "bonus", "hints", "title"].contains(key));
        texts.extend(settings.map(|(key, value)| format!("{key} {value}")));
        texts.extend(work.beside.iter().map(|(name, text)| format!("{name}\n{text}")));
        // A student may change the physics that their lab is built on.
        if matches!(exercise.task, Task::Lab(_)) && work.text != exercise.starter_text()? {
            texts.push(self.libraries()?.stamp());
        }
        let id = work.id.filter(|_| matches!(exercise.task, Task::Experiment(_))).unwrap_or("");
        let mut pieces = vec![env!("CARGO_PKG_VERSION"), &work.text, id];
        pieces.extend(texts.iter().map(String::as_str).chain(KIT.iter().map(|file| file.1)));
        let name = format!("{}-{:016x}.v{FORMAT}.json", exercise.name, fingerprint(&pieces));
        Ok(self.folder.join("results").join(name))
    }

    /// The result that was kept for this same work, or else null.
    pub fn recall(&self, work: &Work) -> Result<Json> {
        let bytes = files::read(&self.record(work)?).unwrap_or_default();
        Ok(serde_json::from_slice(&bytes).unwrap_or_default())
    }

    pub fn keep(&self, work: &Work, result: &Json) -> Result<()> {
        save(&self.record(work)?, result.to_string())
    }
}

/// Tries each part of the check, on inputs that follow from `seed`.
pub fn try_parts(
    exercise: &Exercise,
    code: &Code,
    program: &Arc<Program>,
    seed: u64,
) -> Result<Verdict> {
    let mut child = Child::start(program.clone(), code.limits)?;
    if child.parts.is_empty() {
        let fix = format!("list at least one in PARTS, in {}", code.check.display());
        return Err(exercise.entry.error("check", "this exercise's check has no parts", fix));
    }
    let mut verdict = Verdict::new(Status::Passed, "");
    for (number, name) in child.parts.clone().into_iter().enumerate() {
        let found =
            match child.ask(&format!("part {number} {} {:e}", seed as u32, exercise.tolerance)) {
                Ok((kind, _)) if kind == "pass" => Verdict::new(Status::Passed, ""),
                Ok((_, mistake)) => Verdict::new(Status::Wrong, mistake),
                Err(stopped) => stopped,
            };
        verdict.parts.push(Part { name, passed: true, message: String::new() });
        if !found.passed() {
            verdict.fail_last_part(found);
        }
    }
    verdict.share_equally();
    verdict.output = child.printed();
    Ok(verdict)
}
