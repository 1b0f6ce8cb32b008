//! Times a student's wait for a verdict, and the grading of 100 submissions: of four exercises
//! against the kit, and of two labs.
//!
//! `cargo bench -p course --bench grading --profile dev`

use std::error::Error;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const COURSE: &str = env!("CARGO_MANIFEST_DIR");
const STUDENTS: usize = 100;
/// Each exercise, and a mistake to plant in its solution. All four have a scene to run.
const EXERCISES: [(&str, &str, &str); 4] = [
    ("rk4", "/ 6.0", "/ 4.0"),
    ("centripetal", "* across", "* r2"),
    ("wire-friction", " * speed.signum()", ""),
    ("pulley", "j_dot_v +=", "j_dot_v -="),
];
const LABS: [(&str, &str, &str); 2] =
    [("wind", "air - now.v[i]", "air"), ("bead-friction", "-0.1 *", "-0.2 *")];

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Runs `course` in `folder`. Returns the seconds that it took, and what it printed.
fn timed(folder: &Path, line: &str) -> Outcome<(f64, String)> {
    let start = Instant::now();
    let output = Command::new(env!("CARGO_BIN_EXE_course"))
        .args(line.split(' '))
        .current_dir(folder)
        .output()?;
    if !output.status.success() {
        return Err(format!("course {line} failed: {output:?}").into());
    }
    Ok((start.elapsed().as_secs_f64(), String::from_utf8(output.stdout)?))
}

/// Of every 20 files, 14 are right, 3 are wrong, and one each does not compile, panics and hangs.
/// No two are alike, so no result is reused.
fn submission(
    student: usize,
    k: usize,
    (name, right, wrong): (&str, &str, &str),
) -> Outcome<String> {
    let text = fs::read_to_string(format!("{COURSE}/solutions/{name}.rs"))?;
    let opening = if text.contains("&mut Forces) {") { "&mut Forces) {" } else { " {" };
    let first_doing = |deed: &str| text.replacen(opening, &format!("{opening} {deed};"), 1);
    let text = match (student + 5 * k) % 20 {
        0 => first_doing("let"),
        1 => first_doing("panic!()"),
        2 => first_doing("loop {}"),
        3..=5 => text.replace(right, wrong),
        _ => text,
    };
    Ok(format!("{text}// Student {student}\n"))
}

/// Writes an assignment that takes these exercises from the whole course.
fn assign<'a>(folder: &Path, names: impl Iterator<Item = &'a str>) -> Outcome<()> {
    let entries: String = names.map(|name| format!("[[exercise]]\nname = '{name}'\n")).collect();
    Ok(fs::write(folder.join("course.toml"), format!("from = '{COURSE}/course.toml'\n{entries}"))?)
}

/// Saves each exercise of the course in turn under `course watch`, and waits for its verdict.
fn verdicts(room: &Path) -> Outcome<()> {
    let course = fs::read_to_string(format!("{COURSE}/course.toml"))?;
    let entries = course.split("[[exercise]]\nname = \"").skip(1);
    let checked = entries.filter(|entry| !entry.contains("kind = \"report\""));
    let names = checked.filter_map(|entry| entry.split('"').next());
    assign(room, names.clone())?;
    timed(room, "id s1")?;
    let mut watch = Command::new(env!("CARGO_BIN_EXE_course"));
    watch.arg("watch").current_dir(room).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut watch = watch.spawn()?;
    let mut lines = BufReader::new(watch.stdout.take().ok_or("no pipe")?).lines();
    let mut wait_for = |start: &str| {
        let found = lines.by_ref().map_while(Result::ok).find(|line| line.starts_with(start));
        found.ok_or(format!("`course watch` ended before it said {start}"))
    };
    wait_for("Watching")?;
    let mut save = |name: &str, extension: &str, text: &str| -> Outcome<f64> {
        let start = Instant::now();
        fs::write(room.join(format!("exercises/{name}.{extension}")), text)?;
        wait_for(&format!("{name}: "))?;
        Ok(start.elapsed().as_secs_f64())
    };
    let mut times = Vec::new();
    for name in names {
        let in_lab = name.strip_suffix("-loop").map(|lab| format!("../{lab}/src/step.rs"));
        let read = |path: String| fs::read_to_string(format!("{COURSE}/{path}"));
        let seconds = match read(in_lab.unwrap_or(format!("solutions/{name}.rs"))) {
            Ok(solution) => save(name, "rs", &solution)?,
            Err(_) => save(
                name,
                "toml",
                &read(format!("solutions/{name}.toml")).unwrap_or("answer = 1".into()),
            )?,
        };
        times.push((seconds, name));
    }
    println!("first verdict, which also builds the kit: {:.2} s", times.remove(0).0);
    times.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (median, (slowest, name)) = (times[times.len() / 2].0, times[times.len() - 1]);
    println!("later verdicts: median {median:.2} s, slowest {slowest:.2} s ({name})");
    println!(
        "verdict on an endless loop: {:.2} s",
        save("rk4", "rs", &submission(2, 0, EXERCISES[0])?)?
    );
    watch.stdin.take().ok_or("no pipe")?.write_all(b"q\n")?;
    watch.wait()?;
    Ok(())
}

fn main() -> Outcome<()> {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    verdicts(tempfile::tempdir()?.path())?;
    grade(&LABS)?;
    grade(&EXERCISES)
}

fn grade(exercises: &[(&str, &str, &str)]) -> Outcome<()> {
    let room = tempfile::tempdir()?;
    let room = room.path();
    assign(room, exercises.iter().map(|exercise| exercise.0))?;
    for student in 0..STUDENTS {
        let folder = room.join(format!("in/student-{student}"));
        fs::create_dir_all(&folder)?;
        for (k, &one) in exercises.iter().enumerate() {
            fs::write(folder.join(format!("{}.rs", one.0)), submission(student, k, one)?)?;
        }
    }
    let (seconds, printed) = timed(room, "grade course.toml in --out grades --jobs 2")?;
    let passed =
        fs::read_to_string(room.join("grades/gradebook.csv"))?.matches("\"passed\"").count();
    if passed != 14 * STUDENTS * exercises.len() / 20 || !printed.contains("reused: 0.") {
        return Err(format!(
            "{passed} files passed, which is not 14 in 20, or some were reused: {printed}"
        )
        .into());
    }
    println!(
        "grade {STUDENTS} submissions of {} exercises, two at a time: {seconds:.0} s",
        exercises.len()
    );
    if seconds < 600.0 { Ok(()) } else { Err("that is over the target of 10 minutes".into()) }
}
