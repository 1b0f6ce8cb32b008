//! The pointer, and the part of the window in which it works on the scene.

use egui::{Pos2, Rect};

/// What a drag is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Drag {
    Tool,
    Orbit,
    Pan,
}

#[derive(Default)]
pub(crate) struct Pointer {
    pub at: Option<Pos2>,
    pub drag: Option<Drag>,
    /// Whether the arrow keys moved it last, so that it has to be drawn.
    pub by_keys: bool,
    /// The part of the window that the panels left free in the last frame, and the whole of it.
    pub room: Option<[Rect; 2]>,
    /// The height of the legend at the foot of that part.
    pub legend: f32,
}
