//! The scene as text. It follows the scene, but never writes over what has been typed and not yet run.

use crate::Stage;
use crate::browser::dom;
use crate::stage::Unsaved;

#[derive(Default)]
pub struct Editor {
    /// What the field was last given.
    given: String,
    /// The name of the scene that this came from, and the stage's count of disturbances then.
    source: Option<(String, u64)>,
}

impl Editor {
    /// The text, if the user has changed it.
    pub fn typed(&self) -> Option<String> {
        Some(dom::value("text")).filter(|text| *text != self.given)
    }

    /// What has been typed is now the scene, or is given up.
    pub fn let_go(&mut self) {
        (self.given, self.source) = (dom::value("text"), None);
    }

    pub fn refresh(&mut self, stage: &mut Stage) {
        let now = Some((stage.session.scene().name().into(), stage.disturbances()));
        // Nobody gets to another scene without being asked about what they have typed.
        if self.source.as_ref().zip(now.as_ref()).is_some_and(|(then, now)| then.0 != now.0) {
            self.let_go();
        }
        if self.typed().is_some() {
            stage.unsaved = Unsaved::Edits;
        } else if self.source != now && dom::element("editor").has_attribute("open") {
            dom::set_value("text", &stage.scene().text());
            (self.given, self.source) = (dom::value("text"), now);
        }
        let numbers = (1..=dom::value("text").split('\n').count()).map(|k| format!("{k}\n"));
        dom::set_text("lines", &numbers.collect::<String>());
    }
}
