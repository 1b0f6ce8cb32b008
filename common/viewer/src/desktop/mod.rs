//! What only a desktop has: a window of its own, files that change, screenshots and videos.

pub(crate) mod adapter;
mod event_loop;
mod screenshot;
pub mod stopwatch;
pub(crate) mod unseen;
pub(crate) mod video;
mod watcher;
pub(crate) mod window;
