//! A full disk, a read-only folder, a closed pipe or Ctrl-C gets a plain message, and leaves
//! earlier files whole.

use crate::{Desk, after, assert_refused};
use constraint_labs_tests::stderr;
use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

const SAVES: [&str; 3] = [
    "springs run a.toml --csv out/run.csv",
    "springs run a.toml --plot out/run.svg",
    "springs sweep a.toml --dt 0.01 --no-order --out out",
];

/// Every file in `folder`, hidden ones too.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter_map(|path| Some((path.clone(), fs::read(path).ok()?))).collect()
}

/// A scene, and the folder `out` with the results of an earlier, shorter run.
fn with_results() -> (Desk, PathBuf) {
    let desk = Desk::new();
    let spring = "[[anchor]]\nparticle = 'a'\nstiffness = 100";
    desk.save("a.toml", format!("[run]\nduration = 2\n[[particle]]\nname = 'a'\n{spring}"));
    desk.save("out/notes.txt", "mine");
    let earlier = "springs run a.toml --duration 0.01 --csv out/run.csv --plot out/run.svg";
    assert!(desk.run(earlier).status.success());
    let out = desk.path().join("out");
    (desk, out)
}

#[test]
fn a_write_that_fails_part_way() {
    let (desk, out) = with_results();
    let before = contents(&out);
    for line in SAVES {
        let output = after("ulimit -f 2", &desk.command(line)).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{line}");
        assert!(stderr(&output).contains("too large for this disk"), "{}", stderr(&output));
        assert!(contents(&out) == before, "{line}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk() {
    let (desk, _) = with_results();
    assert_refused(&desk.run("springs run a.toml --csv /dev/full"), &["the disk is full"]);
    for line in ["springs run a.toml --json", "springs scenes", "springs completions bash"] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        let output = desk.command(line).stdout(full).output().unwrap();
        assert_refused(&output, &["standard output: the disk is full"]);
    }
}

#[test]
fn a_read_only_folder() {
    let (desk, out) = with_results();
    let before = contents(&out);
    // Root may write anywhere, so it runs the lab as nobody, from a folder that anyone can reach.
    let (is_root, copy) = (out.metadata().unwrap().uid() == 0, desk.path().join("springs"));
    let original = PathBuf::from(desk.command("springs").get_program());
    if fs::hard_link(&original, &copy).is_err() {
        assert!(Command::new("cp").args([&original, &copy]).status().unwrap().success());
    }
    fs::set_permissions(desk.path(), Permissions::from_mode(0o755)).unwrap();
    fs::set_permissions(&out, Permissions::from_mode(0o555)).unwrap();
    for line in SAVES {
        let mut command = Command::new(&copy);
        command.current_dir(desk.path()).args(desk.command(line).get_args());
        if is_root {
            command.uid(65534).gid(65534);
        }
        assert_refused(&command.output().unwrap(), &["out/", "read-only"]);
        assert!(contents(&out) == before, "{line}");
    }
    fs::set_permissions(&out, Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_closed_pipe() {
    let (desk, _) = with_results();
    // Each prints more than a pipe holds, so it fails however late the other end is closed.
    let cloth = "--set cloth.particles=[40,40] --solver xpbd --duration 0.001";
    for line in [
        format!("springs run a.toml --json --csv out/run.csv {cloth}"),
        format!("springs sweep a.toml --json --no-order {cloth}"),
        "springs run a.toml --csv /dev/stdout".into(),
    ] {
        let mut child = start(&desk, &line);
        drop(child.stdout.take());
        assert_refused(&child.wait_with_output().unwrap(), &["closed"]);
    }
    assert_eq!(desk.read("out/run.csv").lines().count(), 3, "files are saved before printing");
}

fn start(desk: &Desk, line: &str) -> Child {
    desk.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn ctrl_c(child: &Child) {
    let kill = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// Starts a run that would take hours, and waits until it has begun its file.
fn start_saving(desk: &Desk, flags: &str) -> Child {
    let count = || fs::read_dir(desk.path().join("out")).unwrap().count();
    let before = count();
    let mut child = start(desk, &format!("springs run a.toml --csv out/run.csv {flags}"));
    while count() == before {
        assert!(child.try_wait().unwrap().is_none(), "the run has ended");
        std::thread::sleep(Duration::from_millis(5));
    }
    child
}

#[test]
fn ctrl_c_during_a_run() {
    let (desk, out) = with_results();
    let before = contents(&out);
    let child = start_saving(&desk, "--duration 1e6");
    ctrl_c(&child);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(stderr(&output).contains("stopped by Ctrl-C at t = "));
    assert!(contents(&out) == before);
}

#[test]
fn a_second_ctrl_c_during_one_endless_step() {
    let (desk, out) = with_results();
    let before = contents(&out);
    let endless = "--solver xpbd --set run.substeps=100000 --set run.iterations=100000";
    let mut child = start_saving(&desk, endless);
    while child.try_wait().unwrap().is_none() {
        ctrl_c(&child);
        std::thread::sleep(Duration::from_millis(50));
    }
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(contents(&out) == before);
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_during_a_sweep_keeps_the_runs_that_finished() {
    let (desk, _) = with_results();
    let line = "springs sweep a.toml --dt 0.01,2e-9 --no-order --jobs 2 --json --out out";
    let child = start(&desk, line);
    // Half a second of processor time is a thousand times what the short run needs.
    let ticks = || {
        let status = fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        assert!(!status.contains(") Z "), "the sweep has ended");
        status.split(' ').nth(13).unwrap().parse::<u32>().unwrap()
    };
    while ticks() < 50 {
        std::thread::sleep(Duration::from_millis(20));
    }
    ctrl_c(&child);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    let found = constraint_labs_tests::json(&output);
    assert_eq!((&found["complete"], &found["runs"][0]["steps"]), (&false.into(), &200.into()));
    assert_eq!(desk.read("out/runs.csv").lines().count(), 2);
}
