//! Times a student's wait for a verdict, and the grading of 100 submissions of four exercises.
//!
//! `cargo bench -p course --profile dev --no-default-features`

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;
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
fn submission(student: usize, k: usize) -> Outcome<String> {
    let (name, right, wrong) = EXERCISES[k];
    let text = fs::read_to_string(format!("{COURSE}/solutions/{name}.rs"))?;
    let first_doing = |deed: &str| text.replacen(" {", &format!(" {{ {deed};"), 1);
    let text = match (student + 5 * k) % 20 {
        0 => first_doing("let"),
        1 => first_doing("panic!()"),
        2 => first_doing("loop {}"),
        3..=5 => text.replace(right, wrong),
        _ => text,
    };
    Ok(format!("{text}// Student {student}\n"))
}

fn main() -> Outcome<()> {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let room = tempfile::tempdir()?;
    let room = room.path();
    let entries: String =
        EXERCISES.iter().map(|one| format!("[[exercise]]\nname = '{}'\n", one.0)).collect();
    fs::write(room.join("course.toml"), format!("from = '{COURSE}/course.toml'\n{entries}"))?;
    timed(room, "list")?;
    for (k, (name, ..)) in EXERCISES.iter().enumerate() {
        fs::copy(
            format!("{COURSE}/solutions/{name}.rs"),
            room.join(format!("exercises/{name}.rs")),
        )?;
        let kit = if k == 0 { ", which also builds the kit" } else { "" };
        println!("check {name}{kit}: {:.2} s", timed(room, &format!("check {name}"))?.0);
        for student in 0..STUDENTS {
            let folder = room.join(format!("in/student-{student}"));
            fs::create_dir_all(&folder)?;
            fs::write(folder.join(format!("{name}.rs")), submission(student, k)?)?;
        }
    }
    let (seconds, printed) = timed(room, "grade course.toml in --out grades --jobs 2")?;
    let passed =
        fs::read_to_string(room.join("grades/gradebook.csv"))?.matches("\"passed\"").count();
    if passed != 14 * STUDENTS * EXERCISES.len() / 20 || !printed.contains("reused: 0.") {
        return Err(format!(
            "{passed} files passed, which is not 14 in 20, or some were reused: {printed}"
        )
        .into());
    }
    println!(
        "grade {STUDENTS} submissions of {} exercises, two at a time: {seconds:.0} s",
        EXERCISES.len()
    );
    Ok(())
}
