//! The `course` command, used as a student and an instructor use it.

mod files;
mod frozen;
mod instructor;
mod kinds;
mod student;
mod systems;
mod whole_way;
#[cfg(feature = "gui")]
mod window;

use serde_json::Value as Json;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tempfile::TempDir;

const COURSE: &str = env!("CARGO_MANIFEST_DIR");

/// A folder to work in, whose name has a space and another script in it.
struct Room(TempDir);

impl Room {
    fn empty() -> Self {
        Self(TempDir::with_prefix("курс 1 ").unwrap())
    }

    /// With a `course.toml` that takes these exercises from the whole course.
    fn with(names: &[&str]) -> Self {
        let room = Self::empty();
        let entries: String =
            names.iter().map(|name| format!("[[exercise]]\nname = '{name}'\n")).collect();
        room.write("course.toml", format!("from = '{COURSE}/course.toml'\n{entries}"));
        room
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|fault| panic!("{name}: {fault}"))
    }

    fn command(&self, folder: &str, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_course"));
        command.args(line.split_whitespace()).current_dir(self.path(folder));
        command
    }

    /// All that the command prints, once it has ended with this `status`.
    #[track_caller]
    fn run(&self, line: &str, status: i32) -> String {
        self.run_in("", line, status)
    }

    #[track_caller]
    fn run_in(&self, folder: &str, line: &str, status: i32) -> String {
        ended(self.command(folder, line).output().unwrap(), status)
    }

    /// The verdict on one exercise whose file is `name` and holds `contents`.
    fn verdict(&self, name: &str, contents: impl AsRef<[u8]>) -> Json {
        self.write(&format!("exercises/{name}"), contents);
        let output = self.command("", &format!("check {name} --json")).output().unwrap();
        let json: Json =
            serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        json["exercises"][0].clone()
    }
}

#[track_caller]
fn ended(output: Output, status: i32) -> String {
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{text}");
    text
}

#[track_caller]
fn has(text: &str, part: &str) {
    assert!(text.contains(part), "no \"{part}\" in:\n{text}");
}

/// A CSV file, by each row's cell under `key` and then by heading.
fn table(room: &Room, name: &str, key: &str) -> HashMap<String, HashMap<String, String>> {
    let mut reader = csv::Reader::from_path(room.path(name)).unwrap();
    let rows = reader.deserialize::<HashMap<String, String>>().map(Result::unwrap);
    rows.map(|row| (row[key].clone(), row)).collect()
}

fn solution(name: &str) -> String {
    fs::read_to_string(format!("{COURSE}/solutions/{name}.rs")).unwrap().replace("\r\n", "\n")
}

/// The solution to `lambda`, which first does `deed`.
fn lambda_that(deed: &str) -> String {
    solution("lambda").replacen("-> f64 {", &format!("-> f64 {{ {deed};"), 1)
}

/// The tension of the bracket's strut in a student's scene, from the triangle of forces.
fn strut_tension(scene: &Path) -> f64 {
    let particles = runner::Scene::open(scene).unwrap().system().unwrap().particles;
    let [low, high, load] = particles.x[..] else { panic!("the bracket has three particles") };
    -particles.mass[2] * 9.81 * (load - low).norm() / (high - low).norm()
}

fn every_file(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { every_file(&path) } else { vec![path] }).collect()
}
