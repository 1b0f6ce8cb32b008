//! The lab in its page, with the text that follows it.

use super::controls::Controls;
use super::editor::Editor;
use super::link;
use super::study::TextStudy;
use super::summary::Summary;
use crate::browser::dom;
use crate::state::State;

pub struct Page {
    pub state: State,
    pub controls: Controls,
    pub editor: Editor,
    pub summary: Summary,
    pub study: TextStudy,
    /// The name of the scene that the address leads to.
    pub addressed: String,
}

impl Page {
    pub fn new(state: State) -> Self {
        let (addressed, controls) =
            (state.stage.session.scene().name().into(), Controls::new(state.lab));
        Self {
            state,
            controls,
            addressed,
            editor: Editor::default(),
            summary: Summary::default(),
            study: TextStudy::default(),
        }
    }

    /// Keeps everything outside the canvas up to date. With no canvas, that includes a plot.
    pub fn tend(&mut self, with_plot: bool) {
        self.study.work();
        let scene = self.state.stage.session.scene();
        if scene.name() != self.addressed {
            self.addressed = scene.name().into();
            let built_in = scene.path().is_none().then(|| link::to_built_in(scene.name()));
            dom::set_fragment(&built_in.unwrap_or_default());
        }
        if self.summary.refresh(&self.state, with_plot) {
            self.controls.refresh(&self.state);
            self.editor.refresh(&self.state.stage);
        }
    }
}
