//! Everything between a scene file and its results that needs no window.

mod error;
pub mod figure;
pub mod files;
pub mod input;

pub use error::{Error, Result, printable};
