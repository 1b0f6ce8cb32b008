//! The "Sweep" and "Find dt" window.

use runner::{Lab, Scene};

/// What the user asks of the rest of the window.
#[allow(dead_code)]
pub(crate) enum Wish {
    /// Start the scene again with this step.
    UseDt(f64),
    /// Save these files, as names and contents, in a folder of the user's choice.
    Save(Vec<(String, Vec<u8>)>),
}

#[derive(Default)]
pub(crate) struct Study;

impl Study {
    pub fn open(&mut self, _scene: Scene, _find_dt: bool) {}

    /// Whether frames must keep coming.
    pub fn is_busy(&self) -> bool {
        false
    }

    pub fn show(&mut self, _context: &egui::Context, _lab: Lab) -> Option<Wish> {
        None
    }
}
