//! Springs from any function C(q), thrown at walls.

/// The lab and its built-in scenes.
pub const LAB: runner::Lab =
    runner::Lab::new("springs", "Springs from any function C(q), thrown at walls", &[]);
