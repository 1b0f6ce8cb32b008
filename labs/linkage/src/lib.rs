//! Many hard constraints at once, under five solvers.
//!
//! Read `common/physics/src/solver/dense.rs` first, then the solvers beside it. The handout is
//! `docs/linkage.md`.

#[cfg(feature = "gui")]
mod window;

/// The lab and its built-in scenes, which are the files in `scenes/`.
pub const LAB: runner::Lab = runner::Lab::new(
    "linkage",
    "Many hard constraints at once, under five solvers",
    runner::scenes![
        "double",
        "simple",
        "five-solvers",
        "spherical",
        "hair-apart",
        "chain",
        "four-bar",
        "bridge",
        "bead-pendulum",
        "bowl",
        "heavy-swing",
        "braced"
    ],
);

/// What this lab adds to the window.
#[cfg(feature = "gui")]
pub fn tools() -> Box<dyn viewer::Tools> {
    Box::new(window::LinkageTools)
}
