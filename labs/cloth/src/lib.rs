//! Cloth to drag, pin and tear.
//!
//! The links are in `common/physics/src/cloth/links.rs`, and the step is `solver/projection.rs` or
//! `solver/xpbd.rs`. The handouts are `docs/cloth.md` and `docs/stiff-cloth.md`.

#[cfg(feature = "gui")]
mod window;

/// The lab and its built-in scenes, which are the files in `scenes/`.
pub const LAB: runner::Lab = runner::Lab::new(
    "cloth",
    "Cloth to drag, pin and tear",
    runner::scenes![
        "curtain",
        "corners",
        "flag",
        "drape",
        "rope",
        "box",
        "too-soft",
        "too-stiff",
        "stiff-xpbd",
        "per-step",
        "four-models",
        "strip",
        "three-resolutions",
        "stiff-implicit",
        "falling-fold"
    ],
);

/// What this lab adds to the window.
#[cfg(feature = "gui")]
pub fn tools() -> Box<dyn viewer::Tools> {
    Box::new(window::ClothTools::default())
}
