//! The scene as text. It follows the scene, but never writes over what has been typed and not yet run.

use crate::Stage;
use crate::browser::dom;

#[derive(Default)]
pub struct Editor {
    /// What the field was last given.
    given: String,
    /// The scene's own text then. A field gives its text back with other line endings.
    original: String,
    /// The stage's count of disturbances then.
    filled_at: Option<u64>,
}

impl Editor {
    /// The text, if the user has changed it.
    pub fn typed(&self) -> Option<String> {
        Some(dom::value("text")).filter(|text| *text != self.given)
    }

    /// What has been typed is now the scene, or is given up.
    pub fn let_go(&mut self) {
        (self.given, self.filled_at) = (dom::value("text"), None);
    }

    /// Whether the scene has been changed in some other way since the field was filled.
    pub fn is_behind(&self, stage: &Stage) -> bool {
        self.filled_at.is_some() && stage.scene().text() != self.original
    }

    pub fn refresh(&mut self, stage: &Stage) {
        let now = Some(stage.disturbances());
        let is_open = dom::element("editor").has_attribute("open");
        if is_open && self.filled_at != now && self.typed().is_none() {
            self.original = stage.scene().text();
            dom::set_value("text", &self.original);
            (self.given, self.filled_at) = (dom::value("text"), now);
        }
        let numbers = (1..=dom::value("text").split('\n').count()).map(|k| format!("{k}\n"));
        dom::set_text("lines", &numbers.collect::<String>());
    }
}
