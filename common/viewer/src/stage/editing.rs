//! Every change that the user makes to the scene or its run. Each can be undone.

use super::{Message, Stage, Unsaved};
use crate::Look;
use crate::setup::Setup;
use runner::mixed::is_of_method;
use runner::scene::key;
use runner::{Action, Event, Result, Scene, Value};

/// Whether a key leaves the motion as it is, so that the run can be brought back to the present.
fn leaves_the_motion(path: &str) -> bool {
    [key::top::TITLE.path, key::top::NOTICE.path, key::world::ZERO_HEIGHT.path].contains(&path)
        || path.starts_with("view.")
        || path.starts_with("probe.")
}

impl Stage {
    /// Does `action` now, and records it.
    pub fn act(&mut self, action: Action) {
        if self.is_stuck() {
            // Without this, a replay at a smaller step would hold on to the particle for ever.
            if action == Action::Release {
                self.session.to_replay.push_back(Event { time: self.run().time(), action });
            }
            return;
        }
        let is_setting = matches!(action, Action::Set(_));
        let goes_on = matches!(action, Action::Target(_) | Action::Release);
        let replaces = !is_setting && !self.session.to_replay.is_empty();
        let before = if goes_on { None } else { self.before_edit() };
        let done = self.session.act(action);
        self.reactions.take();
        if self.report(done).is_none() {
            return;
        }
        self.history.remember(before);
        self.ahead = None;
        if is_setting {
            self.unsaved.raise(Unsaved::Settings);
            self.changed();
        } else if replaces {
            self.say("Your later drags, pins and cuts are dropped. Edit, Undo brings them back.");
        } else if !goes_on {
            self.message.take_if(|message| matches!(message, Message::Note(_)));
        }
    }

    /// Sets a key of the scene. A parameter changes as the run goes on. A key of the method, or any
    /// key before the first step or after divergence, starts the run again and replays the mouse.
    /// A key that describes the start begins afresh.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.set_all(vec![(key.into(), value.into())]);
    }

    /// Sets several keys at once.
    pub fn set_all(&mut self, changes: Vec<(String, Value)>) {
        let any = |test: &dyn Fn(&str) -> bool| changes.iter().any(|one| test(&one.0));
        // A new cloth model needs a new start: folds that cost links nothing hold joules in springs.
        let needs_start = any(&|path| path == key::cloth::MODEL.path || !self.is_live(path))
            || any(&is_of_method) && !self.in_flight;
        if changes.iter().all(|one| leaves_the_motion(&one.0)) {
            let is_taken = self.vary(self.session.setup.clone().with(&changes));
            if is_taken && any(&|path| path == key::world::ZERO_HEIGHT.path) {
                (self.last_run, self.ahead) = (None, None);
            }
        } else if needs_start || self.is_stuck() || self.run().simulation().steps() == 0 {
            self.start_with(&changes);
        } else {
            self.act(Action::Set(changes));
        }
    }

    fn is_live(&self, path: &str) -> bool {
        self.run().scene().is_live(path)
    }

    /// Starts again with today's parameters and these changes.
    pub(crate) fn start_with(&mut self, changes: &[(String, Value)]) {
        // After a change of resolution, say, the mouse's particles may be gone.
        let is_live =
            changes.iter().all(|one| self.run().scene().key(&one.0).is_ok_and(|key| key.live));
        let record = if is_live { self.session.by_mouse() } else { Vec::new() };
        let was_stuck = self.is_stuck();
        if self.start_again(self.today().with(changes), record, Unsaved::Settings) {
            self.playing |= was_stuck;
        }
    }

    /// Starts again on an edited scene, as one step that can be undone. If the scene is refused,
    /// the window says why and keeps the one that it has. Returns whether it was taken.
    pub fn edit(&mut self, edited: Result<Scene>) -> bool {
        let setup = edited.map(|scene| Setup { scene, ..self.today() });
        self.start_again(setup, Vec::new(), Unsaved::Edits)
    }

    /// The same, as part of the last step: for each move of a drag after its first.
    pub fn amend(&mut self, edited: Result<Scene>) -> bool {
        self.history.is_editing = true;
        self.edit(edited)
    }

    /// Starts again with today's parameters, and forgets what was done by hand.
    pub fn reset(&mut self) {
        self.replay(Vec::new());
    }

    /// Starts again with today's parameters, and this record.
    pub(crate) fn replay(&mut self, record: Vec<Event>) {
        if record != self.session.record() {
            self.start_again(Ok(self.today()), record, Unsaved::Nothing);
        } else {
            // Nothing is lost, so there is nothing to undo.
            let last = self.as_faint();
            self.restart(self.session.setup.clone(), record);
            (self.last_run, self.ahead) = (last.or(self.last_run.take()), None);
        }
    }

    fn start_again(&mut self, setup: Result<Setup>, record: Vec<Event>, unsaved: Unsaved) -> bool {
        let before = self.before_edit();
        // A dragged slider starts many runs. The faint curve is the one from before the drag.
        let last = before.as_ref().and_then(|_| self.as_faint());
        let drops_mouse = record.is_empty() && !self.session.by_mouse().is_empty();
        let had_diverged = self.wreck.is_some();
        let taken = self.report(setup).is_some_and(|setup| self.restart(setup, record));
        if taken {
            // The run that diverged could not tell where the motion goes.
            if had_diverged {
                self.frame();
            }
            if drops_mouse {
                self.say("This run starts without your drags, pins and cuts. Edit, Undo brings them back.");
            }
            self.history.remember(before);
            self.unsaved.raise(unsaved);
            (self.last_run, self.ahead) = (last.or(self.last_run.take()), None);
        }
        taken
    }

    /// Takes a setup in which the scene's own run moves as it did, and replays to the present.
    pub(crate) fn catch_up(&mut self, setup: Setup) -> bool {
        let now = self.present();
        let taken = self.restart(setup, self.session.record());
        if taken {
            self.seek(now);
        }
        taken
    }

    /// The same, as an edit.
    pub(crate) fn vary(&mut self, setup: Result<Setup>) -> bool {
        let before = self.before_edit();
        let taken = self.report(setup).is_some_and(|setup| self.catch_up(setup));
        if taken {
            self.history.remember(before);
            self.unsaved.raise(Unsaved::Settings);
        }
        taken
    }

    /// Shows another scene. If it is refused, the window says why and the old one keeps running.
    pub(crate) fn open(&mut self, scene: Result<Scene>) -> bool {
        let had_changes = self.has_changes();
        let setup = scene.map(|scene| Setup::of(scene, Vec::new()));
        let taken = self.start_again(setup, Vec::new(), Unsaved::Nothing);
        if taken {
            self.look = Look::of(self.session.scene(), self.usual_plot);
            (self.playing, self.last_run, self.unsaved) = (true, None, Unsaved::Nothing);
            self.frame();
            if had_changes {
                self.say("Undo brings back the last scene, with your changes to it.");
            }
        }
        taken
    }

    /// Whether the physics has changed since the notice was written, which may have made it false.
    pub(crate) fn notice_is_old(&self) -> bool {
        let changes = self.run().scene().changes();
        let paths = || changes.iter().filter_map(|change| change.split('=').next());
        let matters = |path: &str| !leaves_the_motion(path) && path != key::run::DURATION.path;
        (self.unsaved == Unsaved::Edits || paths().any(matters))
            && !paths().any(|path| path == key::top::NOTICE.path)
    }

    fn has_changes(&self) -> bool {
        self.unsaved == Unsaved::Settings || !self.session.by_mouse().is_empty()
    }

    /// Takes up the scene's file again after an edit, and keeps the camera where it is.
    pub(crate) fn reload(&mut self) {
        let (old, was_stuck) = (self.session.setup.clone(), self.is_stuck());
        let undo = if self.has_changes() { " Undo brings back your changes here." } else { "" };
        let setup = old.scene.reopened().map(|scene| Setup { scene, ..old.clone() });
        if self.start_again(setup, Vec::new(), Unsaved::Nothing) {
            let look = Look::of(self.session.scene(), self.usual_plot);
            if look != Look::of(&old.scene, self.usual_plot) {
                self.look = look;
            }
            let size = self.room.size();
            self.frame();
            self.needs_framing = !(0.7..1.4).contains(&(self.room.size() / size));
            (self.unsaved, self.playing) = (Unsaved::Nothing, self.playing || was_stuck);
            self.say(format!("Reloaded {}.{undo}", old.scene.name()));
        }
    }
}
