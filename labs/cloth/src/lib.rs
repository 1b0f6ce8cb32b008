//! Cloth to drag, pin and tear.

/// The lab and its built-in scenes.
pub const LAB: runner::Lab = runner::Lab::new("cloth", "Cloth to drag, pin and tear", &[]);
