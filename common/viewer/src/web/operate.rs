//! What each of the page's buttons, lists and forms does.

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
use runner::{Action, Error, Result, Value};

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
            "watch" => Request::Watch(particle()),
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
            "pull-form" | "release" | "pin" | "unpin" | "cut-form" => return self.by_hand(id),
            "to-text" => {
                dom::element("ready").scroll_into_view();
                return Ok(drop(dom::element("title").focus()));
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
        let is_text =
            matches!(self.state.stage.run().scene().key(&key)?.kind, Kind::Formula(_) | Kind::Text);
        let value =
            self.taken("value", |text| Ok(if is_text { text.into() } else { Value::parse(text) }))?;
        obey(&mut self.state, Request::Set(vec![(key.clone(), value)]));
        let now = typed(self.state.stage.run().scene(), &key);
        self.state.stage.message.get_or_insert(Message::Note(format!("{key} is {now}.")));
        Ok(())
    }

    /// With no view to see it in, each action gets a reply.
    fn by_hand(&mut self, id: &str) -> Result<()> {
        let (stage, name) = (&mut self.state.stage, particle());
        if stage.is_stuck() {
            return Err(Error::new("this run has stopped for good", "press Reset first"));
        }
        let whole = |system: &physics::System| {
            let springs = system.springs.iter().filter(|spring| !spring.cut).count();
            system.whole_rods().count()
                + springs
                + system.cloth.as_ref().map_or(0, |cloth| cloth.link_count())
        };
        let (before, is_held) = (whole(stage.system()), stage.system().mouse.grab.is_some());
        let is_pinned =
            stage.run().names().find(&name).map(|i| stage.system().particles.is_pinned(i));
        let (action, mut reply) = match id {
            "pull-form" => (
                Action::Grab(name.clone(), point(&dom::value("target"))?),
                format!("Pulling {name}."),
            ),
            "release" if !is_held => return Ok(stage.say("Nothing is being pulled.")),
            "release" => (Action::Release, "Let go.".into()),
            "pin" if is_pinned.clone()? => {
                return Ok(stage.say(format!("{name} is pinned already.")));
            }
            "pin" => (Action::Pin(name.clone()), format!("Pinned {name}.")),
            "unpin" if !is_pinned? => return Ok(stage.say(format!("{name} is not pinned."))),
            "unpin" => (Action::Unpin(name.clone()), format!("Freed {name}.")),
            _ => {
                let path = vec![point(&dom::value("cut-from"))?, point(&dom::value("cut-to"))?];
                (Action::Cut(path, physics::Vec3::y()), "The cut crossed nothing.".into())
            }
        };
        stage.act(action);
        if let count @ 1.. = before.saturating_sub(whole(stage.system())) {
            reply = format!("Cut {count} of {before} links, springs and rods.");
        }
        stage.message.get_or_insert(Message::Note(reply));
        Ok(())
    }

    /// Runs the scene's text, and sets any value that has been typed, so that no file or link misses them.
    fn take_up_typing(&mut self) -> Result<()> {
        let forms = self.controls.typed_in();
        if let Some(text) = self.editor.typed() {
            let mut files = browser::bundle(&self.state.stage.scene(), &self.file_name(".toml"))?;
            files[0].1 = text.into();
            if self.open_own(files) {
                self.editor.let_go();
                self.state.stage.unsaved = Unsaved::Edits;
            }
        }
        forms
            .into_iter()
            .try_for_each(|form| self.fault().and_then(|()| self.try_to_operate(form)))?;
        self.fault()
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

fn particle() -> String {
    dom::value("particle").trim().into()
}

fn point(text: &str) -> Result<physics::Vec3> {
    let parts = text.trim().trim_matches(['[', ']']).split(',').map(formula::constant);
    match parts.collect::<Result<Vec<f64>>>().as_deref() {
        Ok(&[x, y, z]) if [x, y, z].iter().all(|part| part.abs() <= 1e6) => Ok([x, y, z].into()),
        _ => Err(Error::new("this is not a point", "write x, y and z in metres, as in 1, 0, 0.5")),
    }
}
