//! A bead on a wire: one constraint, and the force that keeps it.
//!
//! The equation for λ is in `common/physics/src/wire/bead.rs`. The handout is `docs/bead.md`.

#[cfg(feature = "gui")]
mod shape;
#[cfg(feature = "gui")]
mod window;

/// The lab and its built-in scenes, which are the files in `scenes/`.
pub const LAB: runner::Lab = runner::Lab::new(
    "bead",
    "A bead on a wire: one constraint, and the force that keeps it",
    runner::scenes![
        "hills",
        "hoop",
        "four-steps",
        "loop",
        "helix",
        "trefoil",
        "cycloid",
        "coarse",
        "drift",
        "no-centripetal"
    ],
);

/// What this lab adds to the window.
#[cfg(feature = "gui")]
pub fn tools() -> Box<dyn viewer::Tools> {
    Box::new(window::BeadTools::default())
}
