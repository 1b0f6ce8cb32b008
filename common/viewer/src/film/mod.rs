//! An animation or a picture of the view, and the file that it goes to. `filming.rs` makes its frames.

mod gif;
mod reel;
#[cfg(not(target_arch = "wasm32"))]
mod video;

pub(crate) use reel::Reel;

use crate::picture::Easel;
use crate::pointer::Pointer;
use crate::{Camera, Stage, Theme};
use runner::cli::Animation;

/// What to film.
#[derive(Clone, Default)]
pub(crate) struct Shoot {
    pub animation: Animation,
    /// In pixels.
    pub size: [u32; 2],
    /// From when to when, s. With none, it is one picture of the present.
    pub span: Option<[f64; 2]>,
}

impl Shoot {
    /// All of the run so far, or the whole scene if it has not begun.
    pub fn of(stage: &Stage) -> Self {
        let end = Some(stage.furthest())
            .filter(|&end| end > 0.0)
            .unwrap_or(stage.run().scene().duration());
        Self { size: [960, 540], span: Some([0.0, end]), ..Self::default() }
    }

    pub fn still() -> Self {
        let mut still = Self { size: [1600, 1000], ..Self::default() };
        still.animation.view_only = true;
        still
    }
}

/// A film that is being made.
pub(crate) struct Film {
    pub shoot: Shoot,
    pub reel: Reel,
    /// How many frames it has, and how many are in the file.
    pub frames: u32,
    pub done: u32,
    /// It needs the device, so it comes with the first frame.
    pub easel: Option<Easel>,
    /// Whether the run has been sent to the next frame's time.
    pub is_on_its_way: bool,
    /// The window's time, camera, pointer and theme, to be put back afterwards.
    pub borrowed: (f64, Camera, Pointer, Theme),
}
