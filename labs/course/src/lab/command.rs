//! `course view`, `run`, `sweep`, `find-dt` and `animate`: the lab's own command, built with the
//! student's file as its `step.rs`.

use super::sources;
use crate::assignment::{Exercise, Task};
use crate::desk::Desk;
use crate::support::{children, fingerprint, make_folder};
use crate::toolchain::Build;
use runner::cli::complain;
use runner::{Error, Result, files};
use std::ffi::OsString;
use std::process::{Command, ExitCode};

/// Gives the student's lab a `command`, or opens its window. The `arguments` may begin with a scene.
pub fn run(
    desk: &Desk,
    exercise: &Exercise,
    command: Option<&str>,
    arguments: &[OsString],
) -> Result<ExitCode> {
    let Exercise { name, kind, lab, .. } = exercise;
    let (Task::Lab(_), Some(scene)) = (&exercise.task, &exercise.scene) else {
        let fix = match (&exercise.task, desk.write_scene(exercise)?) {
            (_, Some(scene)) => {
                format!("use `{lab} {} {}`", command.unwrap_or_default(), scene.display())
            }
            (Task::Code(_), _) => format!("use `course view {name}`"),
            _ => format!("use `course check {name}`"),
        };
        return Err(Error::new(
            format!("{name} is of the kind {kind}, and has no step.rs to run"),
            fix,
        ));
    };
    let refused = |verdict: crate::verdict::Verdict| {
        complain(verdict.describe(exercise).trim_end());
        Ok(ExitCode::from(2))
    };
    let work = match desk.work(exercise, None) {
        Ok(work) => work,
        Err(verdict) => return refused(verdict),
    };
    let (main, more) = match cfg!(feature = "gui") {
        true => (
            "viewer::main({lab}::LAB.with_step(STEP, SOURCE, 0), {lab}::tools())",
            &[*lab, "viewer"][..],
        ),
        false => ("runner::cli::main({lab}::LAB.with_step(STEP, SOURCE, 0))", &[*lab][..]),
    };
    let libraries = desk.judge.libraries()?;
    let files = sources(&work, &format!("fn main() -> std::process::ExitCode {{ {main} }}"));

    // The last program of each exercise is kept, for a student who runs one command after another.
    let stamp = libraries.stamp();
    let pieces = Vec::from_iter(files.iter().map(|file| file.1.as_str()).chain([stamp.as_str()]));
    let folder = desk.private("labs").join(name);
    let program =
        folder.join(format!("{:016x}{}", fingerprint(&pieces), std::env::consts::EXE_SUFFIX));
    if !program.is_file() {
        let built = match desk
            .judge
            .toolchain()?
            .compile(&Build { files, flags: libraries.flags(more, 2)? })?
        {
            Ok(built) => built,
            Err(verdict) => return refused(verdict),
        };
        // Windows keeps one that is still running.
        children(&folder)
            .unwrap_or_default()
            .iter()
            .for_each(|old| drop(std::fs::remove_file(old)));
        make_folder(&folder)?;
        std::fs::rename(built.command().get_program(), &program)
            .map_err(|fault| files::write_error(&program, &fault))?;
    }

    let mut lab = Command::new(&program);
    lab.args(command);
    if arguments.first().is_none_or(|first| first.as_encoded_bytes().starts_with(b"-")) {
        lab.arg(scene);
    }
    lab.args(arguments).args(["--set", "view.label=your code"]);
    // Ctrl-C is for the lab, which saves what it has.
    let _ = ctrlc::set_handler(|| {});
    let status = lab.status().map_err(|fault| {
        Error::new(format!("your lab does not start: {fault}"), "`course doctor` shows what works")
    })?;
    Ok(ExitCode::from(status.code().map_or(2, |code| code as u8)))
}
