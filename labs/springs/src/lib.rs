//! Springs from any function C(q), and walls to throw them at.
//!
//! The force is in `common/physics/src/spring.rs`, and the walls are in `contact/` beside it. The
//! handout is `docs/springs.md`.

#[cfg(feature = "gui")]
mod oscillator;
#[cfg(feature = "gui")]
mod window;

/// The lab and its built-in scenes, which are the files in `scenes/`.
pub const LAB: runner::Lab = runner::Lab::new(
    "springs",
    "Springs from any function C(q), and walls to throw them at",
    runner::scenes![
        "triangle",
        "oscillator",
        "elastic",
        "unequal",
        "blob",
        "strand",
        "slope",
        "hexagon",
        "jelly"
    ],
);

/// What this lab adds to the window.
#[cfg(feature = "gui")]
pub fn tools() -> Box<dyn viewer::Tools> {
    Box::new(window::SpringTools::default())
}
