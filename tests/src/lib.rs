//! What the tests share.

pub mod edited;
pub mod heap;
pub mod manual;

use runner::{Lab, Run, Scene, Value};
use serde_json::Value as Json;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::OnceLock;

/// The four labs.
pub const LABS: [&str; 4] = ["bead", "springs", "cloth", "linkage"];

/// A scene for the window's tests.
pub const PENDULUM: &str =
    "particle = [{ name = 'o', pinned = true }, { name = 'a', position = [1, 0, 0] }]
rod = [{ between = ['o', 'a'] }]
[world]\nzero_height = -1\n[run]\nduration = 0.1\n";

/// How many of the scene's events give `key`.
pub fn events(scene: &Scene, key: &str) -> usize {
    scene.items("event").iter().filter(|event| event.given(key).is_some()).count()
}

/// The top of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the tests package is in the workspace")
}

/// A command that runs the lab called `name`.
///
/// Cargo builds a package's binaries only for that package's own tests, so the first call builds
/// the labs. Set `LAB_BINARIES` to a folder to use the ones in it instead.
pub fn lab(name: &str) -> Command {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    let folder =
        FOLDER.get_or_init(|| std::env::var_os("LAB_BINARIES").map_or_else(build, PathBuf::from));
    let mut command =
        Command::new(folder.join(name).with_extension(std::env::consts::EXE_EXTENSION));
    command.env_remove("RUST_BACKTRACE");
    command
}

fn build() -> PathBuf {
    let executable =
        |message: &Json| Some(Path::new(message["executable"].as_str()?).parent()?.to_path_buf());
    let mut programs = build_messages().iter().filter(|one| one["target"]["kind"][0] == "bin");
    programs.find_map(executable).expect("cargo names the binaries")
}

/// Builds the labs, once, and returns what cargo says that it has made.
fn build_messages() -> &'static [Json] {
    static MESSAGES: OnceLock<Vec<Json>> = OnceLock::new();
    MESSAGES.get_or_init(|| {
        let mut cargo = Command::new(env!("CARGO"));
        // With the examples, the libraries have the same features as in the tests, so are built already.
        cargo
            .current_dir(root())
            .args("build --workspace --bins --examples --message-format=json".split(' '));
        if !cfg!(debug_assertions) {
            cargo.arg("--release");
        }
        let built = cargo.output().expect("cargo runs");
        assert!(built.status.success(), "the labs did not build:\n{}", stderr(&built));
        stdout(&built).lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    })
}

/// What a command printed on standard output.
pub fn stdout(output: &Output) -> String {
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// What a command printed on standard error.
pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

/// The JSON object that a command printed.
pub fn json(output: &Output) -> Json {
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("no JSON:\n{}", stderr(output)))
}

/// The lab called `name`, with its own step.
pub fn library(name: &str) -> Lab {
    let all = [bead::LAB, springs::LAB, cloth::LAB, linkage::LAB];
    all.into_iter().find(|lab| lab.name == name).expect("it is one of the four labs")
}

/// A built-in scene, named as `LAB/NAME`, as that lab opens it.
pub fn scene(path: &str) -> Scene {
    let (lab, name) = path.split_once('/').unwrap();
    library(lab).scene(Some(&root().join(format!("labs/{lab}/scenes/{name}.toml")))).unwrap()
}

/// The scene after `duration` seconds, with some keys changed.
pub fn after(path: &str, duration: f64, changes: &[(&str, &str)]) -> Run {
    let mut scene = scene(path);
    changes.iter().for_each(|(key, value)| scene.set(key, Value::parse(value)).unwrap());
    scene.set("run.duration", duration).unwrap();
    let mut run = Run::new(&scene).unwrap();
    run.finish().unwrap();
    run
}
