//! Finding the line of a lab's step that has panicked, or has made something not a number.

use std::backtrace::Backtrace;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe, Location};
use std::sync::Once;

/// What went wrong in a lab's step, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The source file.
    pub file: String,
    /// The line in it, counted from 1.
    pub line: usize,
    /// What the line did.
    pub cause: String,
    /// What to look for.
    pub fix: &'static str,
    /// The particle that it was working on, if that is known.
    pub particle: Option<usize>,
}

/// A line of source code.
pub(super) type Line = &'static Location<'static>;

/// A line that has made `what` infinite or not a number.
#[derive(Clone, Copy)]
pub(super) struct NotFinite {
    pub line: Line,
    pub what: &'static str,
    pub particle: Option<usize>,
}

impl NotFinite {
    /// Of several that came to light together, the one highest in the file spoilt the others.
    pub fn first(all: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        all.into_iter().flatten().min_by_key(|one| one.line.line())
    }
}

impl From<NotFinite> for Fault {
    fn from(NotFinite { line, what, particle }: NotFinite) -> Self {
        Self {
            file: line.file().replace('\\', "/"),
            line: line.line() as usize,
            cause: format!("this line made {what} infinite or not a number"),
            fix: "look at what goes into it for a division by zero, the square root of a negative \
                  number, or normalize() of a zero vector",
            particle,
        }
    }
}

thread_local! {
    /// The lab's file, while its code is running.
    static RUNNING: Cell<Option<&'static str>> = const { Cell::new(None) };
    static CAUGHT: Cell<Option<Box<Fault>>> = const { Cell::new(None) };
}

/// Runs `work`, which calls the code in `file`, and turns a panic into a fault.
///
/// In a browser a panic cannot be caught. It is left to the page, which reports its line.
#[inline(always)]
pub(super) fn catch<T>(file: &'static str, work: impl FnOnce() -> T) -> Result<T, Box<Fault>> {
    RUNNING.set(Some(file));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    RUNNING.set(None);
    result.map_err(|payload| CAUGHT.take().unwrap_or_else(|| panic::resume_unwind(payload)))
}

/// Call this before `catch`. Panics outside a lab's code are reported as they were.
pub(super) fn listen_for_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(set_hook);
}

fn set_hook() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let (Some(file), Some(at), true) =
            (RUNNING.get(), panic.location(), cfg!(panic = "unwind"))
        else {
            return usual(panic);
        };
        // A panic inside nalgebra, say, is put down to the line of the lab that called it.
        let place = (at.file().replace('\\', "/"), at.line() as usize);
        let caller = || line_in_backtrace(file).map(|line| (file.to_string(), line));
        let (file, line) = if place.0.ends_with(file) { place } else { caller().unwrap_or(place) };
        let cause =
            format!("this line panicked: {}", panic.payload_as_str().unwrap_or("no message"));
        let fix = "check its indices, the sizes of its matrices, and whatever it unwraps";
        CAUGHT.set(Some(Box::new(Fault { file, line, cause, fix, particle: None })));
    }));
}

/// The innermost line of a lab's `step.rs` on the stack. A release build does not know its lines.
fn line_in_backtrace(file: &str) -> Option<usize> {
    // A backtrace leaves out the present folder, which may be the lab's own.
    let folder_and_name = file.rmatch_indices('/').nth(1).map_or(file, |(at, _)| &file[at + 1..]);
    let text = Backtrace::force_capture().to_string().replace('\\', "/");
    let (_, after) = text.split_once(&format!("{folder_and_name}:"))?;
    after.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
