//! The window with no screen, for tests and benchmarks. It is no part of the crate's interface.

use crate::state::State;
use crate::{Stage, Tools};
use runner::{Lab, Result, Scene};

/// It starts paused, and draws all but the 3D picture.
pub struct Unseen(pub(super) State);

#[allow(missing_docs)]
impl Unseen {
    pub fn new(lab: Lab, tools: Box<dyn Tools>, scene: Scene) -> Result<Self> {
        let mut state = State::new(lab, tools, scene, Vec::new(), false)?;
        state.stage.playing = false;
        Ok(Self(state))
    }

    pub fn frame(&mut self, ui: &mut egui::Ui) {
        crate::app::frame(ui, &mut self.0, None);
    }

    pub fn stage(&self) -> &Stage {
        &self.0.stage
    }

    /// The text that saving the scene would write.
    pub fn as_saved(&self) -> Result<String> {
        Ok(self.0.stage.as_shown(true)?.text())
    }

    pub fn is_seeking(&self) -> bool {
        self.0.stage.seeking
    }

    pub fn has_quit(&self) -> bool {
        self.0.quit
    }
}
