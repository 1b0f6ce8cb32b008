//! Undo and redo. Runs are deterministic, so a setup, a record and a time bring any moment back.

use super::Stage;
use crate::Look;
use crate::setup::Setup;
use runner::{Event, Scene};
use std::collections::VecDeque;

/// How many edits can be undone.
const MOST: usize = 200;

/// What would be lost with the scene.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Unsaved {
    Nothing,
    /// Parameters, variants or a title. Another scene opens with no question, as Undo brings them back.
    Settings,
    /// What has been built, reshaped, or typed as a whole scene.
    Edits,
}

pub(super) struct Moment {
    setup: Setup,
    record: Vec<Event>,
    time: f64,
    look: Look,
    unsaved: Unsaved,
    /// The files that the page had for this scene, if it has been given others since.
    #[cfg(target_arch = "wasm32")]
    files: Option<runner::files::Offered>,
}

#[derive(Default)]
pub(crate) struct History {
    undo: VecDeque<Moment>,
    redo: VecDeque<Moment>,
    /// Whether the key, click or drag that is under way has made an edit. It makes only one.
    pub is_editing: bool,
}

impl History {
    /// `before` is the moment before an edit that has been made.
    pub(super) fn remember(&mut self, before: Option<Moment>) {
        self.undo.extend(before);
        self.undo.drain(..self.undo.len().saturating_sub(MOST));
        self.redo.clear();
        self.is_editing = true;
    }

    /// The last edit took these files from the page.
    #[cfg(target_arch = "wasm32")]
    pub fn had_files(&mut self, files: runner::files::Offered) {
        if let Some(moment) = self.undo.back_mut() {
            moment.files = Some(files);
        }
    }

    /// The scene called `name` has been saved. Its other moments differ from that file, and `moved`
    /// takes each of them to its path.
    pub fn saved(&mut self, name: &str, moved: impl Fn(&Scene) -> Scene) {
        let all = self.undo.iter_mut().chain(&mut self.redo);
        for moment in all.filter(|moment| moment.setup.scene.name() == name) {
            moment.setup.scene = moved(&moment.setup.scene);
            moment.unsaved.raise(Unsaved::Settings);
        }
    }
}

impl Unsaved {
    pub fn raise(&mut self, to: Self) {
        *self = if to > *self { to } else { *self };
    }
}

impl Stage {
    /// The time that the run is at, or is hurrying to.
    pub(crate) fn present(&self) -> f64 {
        if self.seeking { self.clock } else { self.run().time() }
    }

    fn moment(&self) -> Moment {
        let (setup, record) = (self.session.setup.clone(), self.session.record());
        Moment {
            setup,
            record,
            time: self.present(),
            look: self.look,
            unsaved: self.unsaved,
            #[cfg(target_arch = "wasm32")]
            files: None,
        }
    }

    /// The moment to come back to, unless the edit under way has one already.
    pub(super) fn before_edit(&self) -> Option<Moment> {
        (!self.history.is_editing).then(|| self.moment())
    }

    /// Goes to the moment before the last edit, or `forwards` to the one that was left by doing so.
    pub(crate) fn undo(&mut self, forwards: bool) {
        let now = self.moment();
        let History { undo, redo, is_editing } = &mut self.history;
        let (from, to, verb) = if forwards { (redo, undo, "redo") } else { (undo, redo, "undo") };
        *is_editing = false;
        let Some(then) = from.pop_back() else {
            return self.say(format!("There is nothing to {verb}."));
        };
        #[cfg(target_arch = "wasm32")]
        let now = Moment { files: then.files.map(runner::files::offer), ..now };
        let Moment { setup, record, time, look, unsaved, .. } = then;
        to.push_back(now);
        let own = &self.session.setup;
        let is_other_scene = setup.scene.name() != own.scene.name();
        // With the same start, the snapshots still hold, and there is little to replay.
        if !is_other_scene
            && setup.engine_beside == own.engine_beside
            && setup.scene.text() == own.scene.text()
        {
            self.session.go_back(time, record);
            self.changed();
        } else {
            let last = self.as_faint();
            self.restart(setup, record);
            self.last_run = last.filter(|_| !is_other_scene);
        }
        if is_other_scene {
            self.look = look;
            self.frame();
        }
        (self.clock, self.seeking, self.ahead, self.unsaved) = (time, true, None, unsaved);
    }

    /// Takes back the edit that is under way, as if it had never begun.
    pub(crate) fn cancel_edit(&mut self) {
        if self.history.is_editing {
            self.undo(false);
            self.history.redo.clear();
        }
    }
}
