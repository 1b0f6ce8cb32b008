//! What each of the page's buttons, lists and forms does.

use super::by_hand;
use super::controls::typed;
use super::page::Page;
use crate::Plot;
use crate::browser::{self, dom};
use crate::dialog::{Chooser, Purpose};
use crate::export;
use crate::obey::{obey, use_file};
use crate::requests::Request;
use crate::stage::{Message, Unsaved};
use runner::input::formula;
use runner::scene::key;
use runner::scene::keys::Kind;
use runner::{Error, Result, Run, Value};

impl Page {
    /// Does what the button, list or form called `id` is for.
    pub(super) fn operate(&mut self, id: &str) {
        crate::filming::stop(&mut self.state);
        (self.state.stage.message, self.state.stage.history.is_editing) = (None, false);
        self.summary.hurry();
        let done = self.try_to_operate(id);
        self.state.stage.report(done);
    }

    fn try_to_operate(&mut self, id: &str) -> Result<()> {
        let state = &mut self.state;
        let request = match id {
            "play" if state.stage.seeking => Request::Pause,
            "play" => Request::Play,
            "step" => Request::Step,
            "reset" => Request::Reset,
            "undo" => Request::Undo,
            "redo" => Request::Redo,
            "halves" => Request::Halves,
            "engine" => Request::Engine,
            "alone" => Request::ClearVariants,
            "to-end" => Request::ToEnd,
            "in-flight" => Request::InFlight(dom::is_checked(id)),
            "watch" => Request::Watch(by_hand::particle()),
            "integrator" | "solver" => Request::set(&format!("run.{id}"), &*dom::value(id)),
            "speed-form" => {
                Request::Speed(self.taken("speed", formula::constant)? / self.state.speed)
            }
            "dt-form" => Request::set(key::run::DT.path, self.taken("dt", formula::constant)?),
            "third" => {
                let plot = Plot::ALL.into_iter().find(|one| one.1 == dom::value(id));
                Request::Show(crate::Look {
                    plot: plot.map_or(Plot::None, |one| one.0),
                    ..state.stage.look
                })
            }
            "key" => return self.taken("value", |_| Ok(())),
            "key-form" => return self.set_parameter(),
            "pull-form" | "release" | "pin" | "unpin" | "cut-form" => {
                let reply = by_hand::act(&mut state.stage, id)?;
                state.stage.message.get_or_insert(Message::Note(reply));
                return Ok(());
            }
            "to-text" => {
                dom::element("ready").scroll_into_view();
                let _ = dom::element("title").focus();
                return Ok(());
            }
            _ => return self.operate_on_files(id),
        };
        obey(&mut self.state, request);
        Ok(())
    }

    /// What `read` makes of a field, which from then on follows the scene again.
    fn taken<T>(&mut self, field: &str, read: impl Fn(&str) -> Result<T>) -> Result<T> {
        read(&dom::value(field)).inspect(|_| drop(self.controls.given.remove(field)))
    }

    fn set_parameter(&mut self) -> Result<()> {
        let key = dom::value("key");
        let is_text = matches!(
            self.state.stage.run().scene().key(&key)?.kind,
            Kind::Formula(_) | Kind::Law | Kind::Text
        );
        let value =
            self.taken("value", |text| Ok(if is_text { text.into() } else { Value::parse(text) }))?;
        obey(&mut self.state, Request::Set(vec![(key.clone(), value)]));
        let now = typed(self.state.stage.run().scene(), &key);
        self.state.stage.message.get_or_insert(Message::Note(format!("{key} is {now}.")));
        Ok(())
    }

    /// Runs the scene's text, and sets any value that has been typed, so that no file or link misses them.
    fn take_up_typing(&mut self) -> Result<()> {
        let forms = self.controls.typed_in();
        if let Some(text) = self.editor.typed() {
            self.run_text(text)?;
        }
        forms
            .into_iter()
            .try_for_each(|form| self.fault().and_then(|()| self.try_to_operate(form)))?;
        self.fault()
    }

    /// Makes `text` the scene. What was done by hand is replayed, if the new scene can take it.
    fn run_text(&mut self, text: String) -> Result<()> {
        let question = "The scene has changed since you began to type. Run your text in its place?";
        if self.editor.is_behind(&self.state.stage)
            && dom::window().confirm_with_message(question) != Ok(true)
        {
            let fix = "press \"Run this text\" or \"Discard what I have typed\"";
            return Err(Error::new("the typed text and the scene differ", fix));
        }
        let by_mouse = self.state.stage.session.by_mouse();
        let mut files = browser::bundle(&self.state.stage.scene(), &self.file_name(".toml"))?;
        files[0].1 = text.into();
        if self.open_own(files) {
            self.editor.let_go();
            let stage = &mut self.state.stage;
            if stage.scene().with_events(&by_mouse).and_then(|all| Run::new(&all)).is_ok() {
                stage.replay(by_mouse);
            }
            stage.unsaved = Unsaved::Edits;
        }
        Ok(())
    }

    fn fault(&self) -> Result<()> {
        match &self.state.stage.message {
            Some(Message::Fault(error)) => Err(error.clone()),
            _ => Ok(()),
        }
    }

    fn operate_on_files(&mut self, id: &str) -> Result<()> {
        match id {
            "scene" if !dom::value(id).is_empty() && self.may_leave() => {
                self.open_built_in(&dom::value(id));
                self.editor.let_go();
                self.addressed.clear();
            }
            "show-text" => self.editor.let_go(),
            "text-form" if self.editor.typed().is_none() => obey(&mut self.state, Request::Reset),
            "text-form" => self.take_up_typing()?,
            "copy-link" => self.take_up_typing().and_then(|()| self.copy_link())?,
            "get-scene" => {
                let (taken, name) = (self.take_up_typing(), self.file_name(".toml"));
                match self.editor.typed() {
                    // Text with a mistake in it is work too.
                    Some(text) => export::deliver(&mut self.state.stage, &name, text.as_bytes())?,
                    None => export::scene(&mut self.state.stage, &name)?,
                }
                taken?
            }
            "get-csv" => self.download(Purpose::Data, ".csv")?,
            "get-svg" => self.download(Purpose::Plot, ".svg")?,
            "get-png" => self.download(Purpose::Plot, ".png")?,
            "get-picture" => self.download(Purpose::Picture, "-view.png")?,
            "get-gif" => self.download(Purpose::Film, ".gif")?,
            "get-frames" => self.download(Purpose::Film, "-frames.zip")?,
            "sweep-form" | "find-form" => {
                self.take_up_typing()?;
                self.study.start(&self.state, id == "find-form")?
            }
            "stop" => self.study.stop(),
            "get-report" => {
                let (name, files) = self.study.files()?;
                export::report(&mut self.state.stage, format!("{name}.zip").as_ref(), &files)?
            }
            _ => {}
        }
        Ok(())
    }

    /// As the window's dialog would, with the page's own fields for its choices.
    fn download(&mut self, purpose: Purpose, ending: &str) -> Result<()> {
        let (mut chooser, path) =
            (Chooser::new(purpose, &self.state.stage), self.file_name(ending));
        chooser.numbers_only = dom::is_checked("numbers-only");
        if !dom::value("particles").trim().is_empty() {
            chooser.particles = dom::value("particles");
        }
        chooser.shoot.animation.view_only |= dom::is_checked("view-only");
        use_file(&mut self.state, &chooser, &path)
    }
}
