//! Scenes that come in as files or links, and links that go out.

use super::link::{self, Target};
use super::page::Page;
use crate::browser::{Files, bundle, dom, name_of};
use crate::dialog::{Next, Purpose};
use crate::obey::obey;
use crate::requests::Request;
use crate::stage::{Message, Unsaved};
use crate::state::State;
use runner::{Error, Result};
use std::path::{Path, PathBuf};
use wasm_bindgen::JsCast;

impl Page {
    /// The scene's name with this ending.
    pub(super) fn file_name(&self, ending: &str) -> PathBuf {
        format!("{}{ending}", Purpose::Save.name_for(self.state.stage.session.scene().name()))
            .into()
    }

    /// Whether the scene may be replaced, after asking if that would lose work.
    pub(super) fn may_leave(&self) -> bool {
        let question = "This scene has edits that are not saved. Discard them?";
        self.state.stage.unsaved < Unsaved::Edits && self.editor.typed().is_none()
            || dom::window().confirm_with_message(question) == Ok(true)
    }

    pub(super) fn open_files(&mut self, files: Result<Files>) {
        if let Some(files) = self.state.stage.report(files).filter(|_| self.may_leave())
            && self.open_own(files)
        {
            self.editor.let_go();
        }
    }

    /// Shows the user's own scene. If it is the one on show, edited, the camera stays where it is.
    pub(super) fn open_own(&mut self, files: Files) -> bool {
        let taken = self.open(files, |state, path| {
            match state.stage.session.scene().path() == Some(path) {
                true => obey(state, Request::Discard(Next::Reload)),
                false => obey(state, Request::Discard(Next::Open(path.into()))),
            }
        });
        if taken {
            dom::set_fragment("");
        }
        taken
    }

    fn open_linked(&mut self, files: Files) {
        self.open(files, |state, path| {
            let scene = state.lab.scene(Some(path));
            state.show(scene.and_then(|scene| link::check_weight(&scene).map(|()| scene)));
        });
    }

    /// Has `show` open the first of `files`, and returns whether it did. If the scene is refused,
    /// the old one keeps running with its own files.
    fn open(&mut self, mut files: Files, show: fn(&mut State, &Path)) -> bool {
        let path = PathBuf::from(format!("{}.toml", Purpose::Save.name_for(&files[0].0)));
        files[0].0 = name_of(&path);
        let before = runner::files::offer(files.into());
        crate::filming::stop(&mut self.state);
        (self.state.stage.message, self.state.stage.history.is_editing) = (None, false);
        show(&mut self.state, &path);
        let refused = matches!(self.state.stage.message, Some(Message::Fault(_)));
        if refused {
            runner::files::offer(before);
        } else {
            self.state.stage.history.had_files(before);
        }
        !refused
    }

    pub(super) fn follow_address(&mut self) {
        let target = self.state.stage.report(link::decode(&dom::fragment())).flatten();
        if let Some(target) = target.filter(|_| self.may_leave()) {
            match target {
                Target::BuiltIn(name) => self.open_built_in(&name),
                Target::Files(files) => self.open_linked(files),
            }
            self.editor.let_go();
        }
        self.addressed = self.state.stage.session.scene().name().into();
    }

    pub(super) fn open_built_in(&mut self, name: &str) {
        crate::filming::stop(&mut self.state);
        let lab = self.state.lab;
        let found = lab.built_in(name).map_err(|_| {
            let cause = format!("this lab has no scene called \"{name}\"");
            Error::new(cause, "choose one from the list of scenes")
        });
        self.state.show(found.and_then(|(name, text)| lab.parse(name, text)));
    }

    pub(super) fn copy_link(&mut self) -> Result<()> {
        let scene = self.state.stage.as_shown(dom::is_checked("by-hand"))?;
        link::check_weight(&scene)?;
        // What was to be said before must not be written over what is said below.
        self.summary.announce(&self.state);
        let address = dom::set_fragment(&link::encode(&bundle(&scene, &self.file_name(".toml"))?)?);
        // The address now holds the scene, so leaving the page no longer loses it.
        self.state.stage.unsaved = Unsaved::Nothing;
        self.addressed = scene.name().into();
        dom::set_value("link", &address);
        dom::show("last-link", true);
        dom::set_text("status", "Copying the link.");
        dom::copy(&address, |copied| {
            let otherwise =
                "The browser would not copy it. The link is selected: copy it yourself.";
            dom::set_text("status", if copied { "Copied the link." } else { otherwise });
            if !copied {
                let field: web_sys::HtmlInputElement = dom::element("link").unchecked_into();
                let _ = field.focus();
                field.select();
            }
        });
        Ok(())
    }
}
