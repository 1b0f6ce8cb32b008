//! The terminal: output that survives a closed pipe, a progress bar, and Ctrl-C.

use crate::{Error, Result};
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

/// Lets `write` write to standard output.
pub(super) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    write(&mut out).and_then(|()| out.flush()).map_err(|fault| match fault.kind() {
        io::ErrorKind::BrokenPipe => Error::new(
            "the pipe was closed before all the output was read",
            "send it to a file to keep all of it",
        ),
        _ => crate::files::write_error("standard output".as_ref(), &fault),
    })
}

/// Prints a line on standard output. Unlike `println!`, a closed pipe is an error and no panic.
pub fn say(line: impl Display) -> Result<()> {
    print(|out| writeln!(out, "{line}"))
}

/// Prints a line on standard error.
pub fn complain(line: impl Display) {
    // If even that is closed, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{line}");
}

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C only asks the work to stop, so that no file is left half written. A second
/// Ctrl-C ends the program at once.
pub(super) fn catch_interrupts() {
    #[cfg(not(target_arch = "wasm32"))]
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            complain("error: stopped at once by a second Ctrl-C");
            crate::files::abandon(130);
        }
    });
}

/// Where an account's file size is capped, the system kills a program that passes the cap. This
/// has the write fail instead, so that it gets a message like any other.
pub(super) fn survive_size_cap() {
    // SAFETY: ignoring a signal installs no handler, so no code of ours runs in one.
    #[cfg(unix)]
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

/// Whether Ctrl-C has been pressed.
pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// A bar on standard error. It appears only on a terminal, once the work has taken a second.
pub struct Progress {
    start: web_time::Instant,
    #[cfg(not(target_arch = "wasm32"))]
    bar: Option<indicatif::ProgressBar>,
}

impl Progress {
    /// The work starts now.
    #[allow(clippy::new_without_default, reason = "it reads the clock")]
    pub fn new() -> Self {
        Self {
            start: web_time::Instant::now(),
            #[cfg(not(target_arch = "wasm32"))]
            bar: None,
        }
    }

    /// Says what the work is, beside the bar.
    pub fn describe(&self, _doing: String) {
        #[cfg(not(target_arch = "wasm32"))]
        if let Some(bar) = &self.bar {
            bar.set_message(format!("({_doing})"));
        }
    }

    /// Shows that `share` of the work, from 0 to 1, is done.
    pub fn show(&mut self, share: f64) {
        let _shown = self.start.elapsed().as_secs_f64() >= 1.0 && share.is_finite();
        #[cfg(not(target_arch = "wasm32"))]
        if _shown {
            let bar = self.bar.get_or_insert_with(|| {
                let style = indicatif::ProgressStyle::with_template(
                    "{wide_bar} {percent}%, {eta} left {msg}",
                );
                let bar = indicatif::ProgressBar::new(10_000)
                    .with_finish(indicatif::ProgressFinish::AndClear);
                bar.with_style(style.unwrap_or_else(|_| indicatif::ProgressStyle::default_bar()))
            });
            bar.set_position((share * 10_000.0) as u64);
        }
    }
}
