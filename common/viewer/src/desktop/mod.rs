//! What only a desktop has: a window of its own, files that change, screenshots and animations.

pub(crate) mod adapter;
mod event_loop;
mod screenshot;
pub mod stopwatch;
pub(crate) mod unseen;
mod watcher;
pub(crate) mod window;
