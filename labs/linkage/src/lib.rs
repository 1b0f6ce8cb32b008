//! Many hard constraints at once, under five solvers.

/// The lab and its built-in scenes.
pub const LAB: runner::Lab =
    runner::Lab::new("linkage", "Many hard constraints at once, under five solvers", &[]);
