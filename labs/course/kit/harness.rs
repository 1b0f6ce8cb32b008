//! The `main` of the program that holds one exercise and its check.
//!
//! `course` sends one request a line on standard input. The first line holds a secret, which is
//! read before any of the exercise runs. Every reply starts with that secret, and whatever lacks
//! it is only something that the exercise printed.

use crate::message::{Stepped, decode, encode};
use crate::{Part, Trial, Vec3, World};
use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};

/// The exit status of a program that has passed its memory limit.
pub const OUT_OF_MEMORY: i32 = 86;
/// Stands for a line break inside a reply.
pub const BREAK: char = '\u{1f}';
/// How many times each part is tried.
const TRIALS: u64 = 40;

static MOST_BYTES: AtomicUsize = AtomicUsize::new(usize::MAX);
static BYTES: AtomicUsize = AtomicUsize::new(0);
static LAST_PANIC: Mutex<String> = Mutex::new(String::new());

/// An allocator that ends the program at its memory limit, in the same way on every system.
pub struct Limited;

// SAFETY: each call is passed on unchanged to the system's allocator.
unsafe impl GlobalAlloc for Limited {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let total = BYTES.fetch_add(layout.size(), Relaxed).saturating_add(layout.size());
        if total > MOST_BYTES.load(Relaxed) {
            // Exiting may itself allocate.
            MOST_BYTES.store(usize::MAX, Relaxed);
            std::process::exit(OUT_OF_MEMORY);
        }
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// What stands in for the functions that a check leaves out.
pub mod defaults {
    use crate::{Vec3, World};

    pub fn step(_: &mut World) {
        panic!("this exercise has a scene, but its check has no `pub fn step`");
    }

    pub fn potential(_: &World) -> f64 {
        0.0
    }

    pub fn lines(_: &World) -> Vec<Vec<Vec3>> {
        Vec::new()
    }
}

/// Answers requests until `course` closes standard input.
pub fn serve(
    parts: &[Part],
    step: fn(&mut World),
    potential: fn(&World) -> f64,
    lines: fn(&World) -> Vec<Vec<Vec3>>,
) {
    answer(parts, |command, rest| match command {
        "part" => try_part(parts, rest),
        "step" => Some(("state", encode(&stepped(decode(rest)?, step, potential)))),
        "potential" => Some(("energy", encode(&potential(&decode(rest)?)))),
        "lines" => Some(("lines", encode(&lines(&decode(rest)?)))),
        _ => None,
    });
}

/// The same, where `respond` turns a request's first word and the rest into a kind of reply and its text.
pub fn answer(parts: &[Part], respond: impl Fn(&str, &str) -> Option<(&'static str, String)>) {
    let (sender, requests) = mpsc::channel();
    // On a thread of its own, this also ends an endless loop whose `course` has been killed.
    std::thread::spawn(move || {
        let _ =
            std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
        std::process::exit(0);
    });
    let first = requests.recv().unwrap_or_default();
    let Some((secret, most_bytes)) = decode::<(String, usize)>(&first) else { return };
    MOST_BYTES.store(most_bytes, Relaxed);
    panic::set_hook(Box::new(|panic| {
        let message: String = panic.payload_as_str().unwrap_or("").chars().take(300).collect();
        let place = panic.location().map(|at| format!("{}:{}", at.file(), at.line()));
        if let Ok(mut last) = LAST_PANIC.lock() {
            *last = format!("{}\n{message}", place.unwrap_or_default());
        }
    }));
    let reply = |kind: &str, text: &str| {
        let line = format!("{secret} {kind} {}\n", text.replace('\n', &BREAK.to_string()));
        let _ = std::io::stdout().write_all(line.as_bytes());
    };
    reply("ready", &parts.iter().map(|part| part.0).collect::<Vec<_>>().join("\n"));
    for request in requests {
        let (command, rest) = request.split_once(' ').unwrap_or_default();
        match panic::catch_unwind(AssertUnwindSafe(|| respond(command, rest))) {
            Ok(Some((kind, text))) => reply(kind, &text),
            Ok(None) => return,
            Err(_) => {
                reply("panic", &LAST_PANIC.lock().map(|last| last.clone()).unwrap_or_default())
            }
        }
    }
}

fn try_part(parts: &[Part], request: &str) -> Option<(&'static str, String)> {
    let ((number, seed), tolerance) = decode::<((usize, usize), f64)>(request)?;
    for round in 0..TRIALS {
        let mut trial =
            Trial::new(((seed as u64) << 16) + ((number as u64) << 8) + round, tolerance);
        if let Err(mut mistake) = parts.get(number)?.1(&mut trial) {
            if !trial.inputs.is_empty() {
                mistake += &format!("\ngiven {}", trial.inputs);
            }
            return Some(("fail", mistake));
        }
    }
    Some(("pass", String::new()))
}

fn stepped(mut world: World, step: fn(&mut World), potential: fn(&World) -> f64) -> Stepped {
    let end = world.time + world.dt;
    step(&mut world);
    world.time = end;
    Stepped {
        potential: potential(&world),
        cut: (0..world.springs.len()).filter(|&k| world.springs[k].cut).collect(),
        lost: world.lost,
        input: world.input,
        x: world.x,
        v: world.v,
    }
}
