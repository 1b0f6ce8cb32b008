//! The `course` command: exercises that check themselves, handouts and grading.

mod advice;
mod answer;
mod assignment;
mod built_in;
mod checks;
mod child;
mod design;
mod desk;
mod doctor;
mod entry;
mod experiment;
mod grade;
mod handout;
mod judge;
mod lab;
mod measure;
mod motion;
mod observe;
mod report;
mod sources;
mod status;
mod student;
mod support;
mod toolchain;
mod verdict;
mod verify;
mod view;
mod watch;
#[cfg(feature = "gui")]
mod window;
mod work;
mod world;

use assignment::{Assignment, Task};
use clap::{Args, CommandFactory, Parser, Subcommand};
use desk::Desk;
use handout::Contents;
use runner::Result;
use runner::cli::{complain, say};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

/// Exercises that check themselves, and assignments to hand out and grade
#[derive(Parser)]
#[command(version)]
#[command(
    after_help = "Examples:\n  course list\n  course watch\n\nExit status: 0 done, 1 a check did not pass, 2 bad input."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Args)]
struct Which {
    /// The assignment [default: the course.toml in this folder or above it]
    #[arg(long, value_name = "FILE")]
    assignment: Option<PathBuf>,
}

impl Which {
    fn open(&self) -> Result<Assignment> {
        Assignment::find(self.assignment.as_deref())
    }

    fn desk(&self) -> Result<Desk> {
        Desk::open(self.open()?)
    }
}

/// An exercise of the kind `lab`, and what to pass on to its lab.
#[derive(Args)]
struct InLab {
    /// Its name
    exercise: String,
    /// The lab's own flags, such as --dt 0.01; begin with a scene to run another than the exercise's
    #[arg(trailing_var_arg = true, allow_hyphen_values = true, value_name = "FLAGS")]
    flags: Vec<OsString>,
    #[command(flatten)]
    which: Which,
}

impl InLab {
    /// With no `command`, this opens the window, which other kinds of exercise have too.
    fn run(mut self, command: Option<&str>) -> Result<ExitCode> {
        if let Some(k) = self.flags.iter().position(|flag| flag == "--assignment") {
            self.which.assignment =
                self.flags.drain(k..self.flags.len().min(k + 2)).nth(1).map(PathBuf::from);
        }
        let desk = self.which.desk()?;
        let exercise = desk.assignment.exercise(&self.exercise)?;
        if command.is_none() && self.flags.is_empty() && !matches!(exercise.task, Task::Lab(_)) {
            return view::view(&desk, exercise).map(status);
        }
        lab::command::run(&desk, exercise, command, &self.flags)
    }
}

#[derive(Subcommand)]
enum Command {
    /// Start a folder with the whole course, if you have no handout
    #[command(after_help = "Example:\n  course init my-course")]
    Init {
        /// The new folder to write
        #[arg(value_name = "DIR")]
        out: PathBuf,
    },
    /// List the exercises, with your progress
    #[command(after_help = "Example:\n  course list")]
    List {
        /// Print one JSON object and nothing else
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        which: Which,
    },
    /// Check one exercise, or all
    #[command(after_help = "Example:\n  course check euler")]
    Check {
        /// Its name, or its file [default: all]
        exercise: Option<String>,
        /// Print one JSON object and nothing else
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        which: Which,
    },
    /// Check each exercise whenever you save it
    #[command(after_help = "Example:\n  course watch")]
    Watch(Which),
    /// Show one more hint
    #[command(after_help = "Example:\n  course hint lambda")]
    Hint {
        /// Its name [default: the first that has not passed]
        exercise: Option<String>,
        #[command(flatten)]
        which: Which,
    },
    /// Open the lab with your code moving the scene, and the correct motion as a ghost
    #[command(after_help = "Example:\n  course view centripetal")]
    View(InLab),
    /// The lab's `run`, with your step.rs
    #[command(after_help = "Example:\n  course run bead-friction --dt 0.001 --plot energy.svg")]
    Run(InLab),
    /// The lab's `sweep`, with your step.rs
    #[command(
        after_help = "Example:\n  course sweep bead-friction --dt 0.004,0.002,0.001 --out report"
    )]
    Sweep(InLab),
    /// The lab's `find-dt`, with your step.rs
    #[command(after_help = "Example:\n  course find-dt bead-loop --integrator euler")]
    FindDt(InLab),
    /// The lab's `animate`, with your step.rs
    #[command(after_help = "Example:\n  course animate tearing --out tearing.gif")]
    Animate(InLab),
    /// Start an exercise again, keeping a copy of your work
    #[command(after_help = "Example:\n  course reset rk4")]
    Reset {
        /// Its name
        exercise: String,
        #[command(flatten)]
        which: Which,
    },
    /// Give your student id, from which your scenes for the experiments are made
    #[command(after_help = "Example:\n  course id s1234567")]
    Id {
        /// Your id [default: show the saved one]
        id: Option<String>,
        #[command(flatten)]
        which: Which,
    },
    /// Try the toolchain, the linker, the display and the graphics adapter
    #[command(after_help = "Example:\n  course doctor")]
    Doctor(Which),
    /// Prove that starters fail, solutions pass and planted mistakes are named
    #[command(
        after_help = "Example:\n  course verify --assignment labs/course/assignments/week-1.toml"
    )]
    Verify {
        /// Their names [default: all]
        exercises: Vec<String>,
        /// Also hold starters, solutions and checks to rustfmt, and the last two to clippy
        #[arg(long)]
        lint: bool,
        #[command(flatten)]
        which: Which,
    },
    /// Make a copy of an assignment for students, with no solutions
    #[command(
        after_help = "Example:\n  course handout labs/course/assignments/week-1.toml --out ../week-1"
    )]
    Handout {
        /// The assignment's TOML file
        assignment: PathBuf,
        /// The new folder to write
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// Hold back the labs' source, and so the answers in it; students use installed programs
        #[arg(long)]
        exercises_only: bool,
        /// Add the scripts that make the folder, once zipped, a Gradescope autograder
        #[arg(long, conflicts_with = "exercises_only")]
        gradescope: bool,
    },
    /// Grade a class's work. This runs students' code, and is not a sandbox
    #[command(
        after_help = "Example:\n  course grade labs/course/assignments/week-1.toml ../submissions --out ../grades"
    )]
    Grade {
        /// The assignment's TOML file
        assignment: PathBuf,
        /// The download of Canvas, Moodle or Blackboard, zipped or not, or one folder for each student, named by their id
        download: PathBuf,
        /// The folder for the results; give the same one again to resume
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        #[command(flatten)]
        options: grade::Options,
    },
    /// Grade one submission into a Gradescope results file
    #[command(
        after_help = "Example:\n  course gradescope course.toml submission --out results.json"
    )]
    Gradescope {
        /// The assignment's TOML file
        assignment: PathBuf,
        /// The student's folder
        submission: PathBuf,
        /// The results file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// Gradescope's submission_metadata.json; the student's id is then their e-mail address
        #[arg(long, value_name = "FILE")]
        metadata: Option<PathBuf>,
    },
    /// Print a script that completes these commands in your shell
    #[command(after_help = "Example:\n  course completions powershell >> $PROFILE")]
    Completions {
        /// Your shell
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    match run(Cli::parse().command) {
        Ok(code) => code,
        Err(error) => {
            complain(format_args!("error: {error}"));
            ExitCode::from(2)
        }
    }
}

/// The exit status, from whether all that a command has checked is in order.
fn status(passed: bool) -> ExitCode {
    ExitCode::from(u8::from(!passed))
}

fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Check { exercise, json, which } => {
            return student::check(&which.desk()?, exercise.as_deref(), json).map(status);
        }
        Command::Doctor(which) => return doctor::doctor(which.assignment.as_deref()).map(status),
        Command::Verify { exercises, lint, which } => {
            return verify::verify(&which.open()?, &exercises, lint).map(status);
        }
        Command::View(lab) => return lab.run(None),
        Command::Run(lab) => return lab.run(Some("run")),
        Command::Sweep(lab) => return lab.run(Some("sweep")),
        Command::FindDt(lab) => return lab.run(Some("find-dt")),
        Command::Animate(lab) => return lab.run(Some("animate")),
        Command::Init { out } => built_in::init(&out)?,
        Command::List { json, which } => student::list(&which.desk()?, json)?,
        Command::Watch(which) => watch::watch(&which.desk()?)?,
        Command::Hint { exercise, which } => student::hint(&which.desk()?, exercise.as_deref())?,
        Command::Reset { exercise, which } => student::reset(&which.desk()?, &exercise)?,
        Command::Id { id, which } => student::id(&which.desk()?, id.as_deref())?,
        Command::Handout { assignment, out, exercises_only, gradescope } => {
            let contents = match (exercises_only, gradescope) {
                (true, _) => Contents::ExercisesOnly,
                (_, true) => Contents::Autograder,
                _ => Contents::WithSources,
            };
            handout::handout(&Assignment::open(&assignment)?, &out, contents)?;
        }
        Command::Grade { assignment, download, out, options } => {
            grade::grade(&Assignment::open(&assignment)?, &download, &out, &options)?;
        }
        Command::Gradescope { assignment, submission, out, metadata } => {
            grade::gradescope::gradescope(&assignment, &submission, metadata.as_deref(), &out)?;
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "course", &mut script);
            say(String::from_utf8_lossy(&script))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
