//! Readers for files as people really save them: text, formulas, wires and meshes.
//!
//! They take bytes or text and never touch the disk, so they also run in a browser.

pub mod formula;
pub mod limits;
pub mod mesh;
mod obj;
pub mod text;
pub mod wire;
