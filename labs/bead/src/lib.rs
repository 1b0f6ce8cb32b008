//! A bead on a wire: one constraint, and the force that keeps it.

/// The lab and its built-in scenes.
pub const LAB: runner::Lab =
    runner::Lab::new("bead", "A bead on a wire: one constraint, and the force that keeps it", &[]);
