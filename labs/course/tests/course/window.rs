//! `course view` in a real window. This needs Linux with `xvfb` and a Vulkan driver.

use crate::*;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// How many pixels of the 3D view have the orange of the student's particles, and how many the
/// dull red of a ghost that has come out from inside one.
fn census(room: &Room) -> [usize; 2] {
    // An XWD file: its header gives its own length and the count of colours. Pixels are BGRX.
    let screen = fs::read(room.path("Xvfb_screen0")).unwrap();
    let field = |at: usize| u32::from_be_bytes(screen[at..at + 4].try_into().unwrap()) as usize;
    let rows = screen[field(0) + 12 * field(76)..].chunks(4 * 1280).take(560).skip(130);
    let mut counts = [0, 0];
    for pixel in rows.flat_map(|row| row[4 * 260..4 * 800].chunks(4)) {
        let [b, g, r] = [0, 1, 2].map(|k| i32::from(pixel[k]));
        counts[0] += usize::from(r > 150 && (95..200).contains(&g) && b < 70);
        counts[1] += usize::from(b >= 70 && r > g + 50 && g >= b);
    }
    counts
}

/// Waits until `done` has held ten times: `in_a_row`, or else in all.
#[track_caller]
fn wait_for(room: &Room, what: &str, in_a_row: bool, done: impl Fn([usize; 2]) -> bool) {
    let (start, mut streak) = (Instant::now(), 0);
    while streak < 10 {
        if done(census(room)) {
            streak += 1;
        } else if in_a_row {
            streak = 0;
        }
        assert!(start.elapsed().as_secs() < 90, "no {what}: {:?}", census(room));
        std::thread::sleep(Duration::from_millis(100));
    }
}

#[test]
#[ignore = "needs Xvfb and a Vulkan driver"]
fn the_students_code_moves_the_bead_and_follows_each_save() {
    let room = Room::with(&["centripetal"]);
    let right = solution("centripetal");
    room.write("exercises/centripetal.rs", right.replace("mass * u_dot", "0.9 * mass * u_dot"));
    let mut server = Command::new("Xvfb");
    // Otherwise it restarts when the search for an adapter lets go, and may refuse the window.
    server.arg("-noreset");
    server.args("-displayfd 1 -nolisten tcp -screen 0 1280x720x24 -fbdir".split(' '));
    server.arg(room.path("")).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = Running(server.spawn().expect("Xvfb is installed"));
    let display = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let mut view = room.command("", "view centripetal");
    view.env("DISPLAY", format!(":{display}")).env("XDG_RUNTIME_DIR", room.path(""));
    let mut view =
        Running(view.env_remove("WAYLAND_DISPLAY").stdout(Stdio::piped()).spawn().unwrap());
    let mut printed = BufReader::new(view.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut verdict = || printed.find(|line| line.starts_with("centripetal:")).unwrap();

    has(&verdict(), "not right yet");
    // The stray bead leaves the picture on every turn.
    wait_for(&room, "ghost beside a stray bead", false, |[bead, ghost]| bead > 30 && ghost > 60);
    room.write("exercises/centripetal.rs", "Half typed");
    has(&verdict(), "does not compile");
    // A run that has diverged draws no frames, and must still notice the next save.
    room.write("exercises/centripetal.rs", right.replace("mass * u_dot", "f64::NAN * u_dot"));
    has(&verdict(), "not right yet");
    std::thread::sleep(Duration::from_secs(2));
    room.write("exercises/centripetal.rs", &right);
    has(&verdict(), "passed");
    wait_for(&room, "bead that hides the ghost", true, |[bead, ghost]| bead > 30 && ghost < 40);
    let screen = || fs::read(room.path("Xvfb_screen0")).unwrap();
    for _ in 0..5 {
        let before = screen();
        wait_for(&room, "motion", true, |_| screen() != before);
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_students_lab_is_animated() {
    let room = Room::with(&["tearing"]);
    room.write("exercises/tearing.rs", solution("tearing"));
    room.run("animate tearing --duration 0.2 --fps 10 --size 320x200 --out torn.gif", 0);
    assert!(fs::read(room.path("torn.gif")).unwrap().starts_with(b"GIF89a"));
}
