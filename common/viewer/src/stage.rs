//! All that a lab's tools can see and do: the run, the camera, and the clock.
//! Changes to the scene are in `stage/editing.rs`.

mod editing;
mod history;
mod wreck;

pub(crate) use history::Unsaved;
pub(crate) use wreck::Wreck;

use crate::framing::Room;
use crate::session::Session;
use crate::setup::Setup;
use crate::surfaces::Surfaces;
use crate::{Camera, Look, Plot};
use egui::Pos2;
use history::History;
use physics::{Method, Reactions, System, Vec3};
use runner::scene::key;
use runner::{Error, Event, Result, Run, Scene, Trace};
use std::cell::{OnceCell, RefCell};

/// A line for the user, at the foot of the view.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Message {
    Fault(Error),
    Note(String),
}

/// A run that is remembered as a faint curve.
#[derive(Clone)]
pub(crate) struct Faint {
    pub end: f64,
    pub trace: Trace,
    /// A mixed run has none.
    pub method: Option<Method>,
}

/// The running scene, as the window holds it.
pub struct Stage {
    /// Where it is seen from.
    pub camera: Camera,
    /// What is shown.
    pub look: Look,
    /// The lab's third plot, for scenes that don't choose one.
    usual_plot: Plot,
    pub(crate) session: Session,
    pub(crate) room: Room,
    pub(crate) surfaces: RefCell<Surfaces>,
    pub(crate) pointer: Option<Pos2>,
    pub(crate) playing: bool,
    /// The simulated time that the runs should be at.
    pub(crate) clock: f64,
    /// Whether they are hurrying there, after a rewind or a new variant.
    pub(crate) seeking: bool,
    pub(crate) needs_framing: bool,
    pub(crate) last_run: Option<Faint>,
    /// After a rewind: the run as far as it had got.
    pub(crate) ahead: Option<Faint>,
    pub(crate) wreck: Option<Wreck>,
    /// Whether a change of method carries on from where the run is.
    pub(crate) in_flight: bool,
    pub(crate) message: Option<Message>,
    pub(crate) unsaved: Unsaved,
    pub(crate) history: History,
    reactions: OnceCell<Reactions>,
}

impl Stage {
    pub(crate) fn new(setup: Setup, usual_plot: Plot) -> Result<Self> {
        let mut stage = Self {
            camera: Camera::default(),
            look: Look::of(&setup.scene, usual_plot),
            usual_plot,
            session: Session::new(setup)?,
            room: Room::default(),
            surfaces: RefCell::default(),
            pointer: None,
            playing: true,
            clock: 0.0,
            seeking: false,
            needs_framing: true,
            last_run: None,
            ahead: None,
            wreck: None,
            in_flight: false,
            message: None,
            unsaved: Unsaved::Nothing,
            history: History::default(),
            reactions: OnceCell::new(),
        };
        stage.changed();
        stage.measure_room();
        Ok(stage)
    }

    /// The scene's own run.
    pub fn run(&self) -> &Run {
        self.session.run()
    }

    /// Every run with its name: the scene's own, and then its variants.
    pub fn runs(&self) -> impl Iterator<Item = (String, &Run)> {
        let lanes = self.session.lanes.iter().enumerate();
        lanes.map(|(k, lane)| (self.session.lane_name(k), &lane.run))
    }

    /// The system of its own run.
    pub fn system(&self) -> &System {
        self.run().system()
    }

    /// The scene at time zero, with the parameters that it has now.
    pub fn scene(&self) -> Scene {
        self.today().scene
    }

    fn today(&self) -> Setup {
        self.session.setup_at(self.present())
    }

    /// What gets saved: the scene with the parameters and the look that it has now, from its start.
    /// `by_mouse` adds what the mouse did as its events, and makes it last at least until now. After
    /// a rewind, the changes of parameters that are still to come are events too.
    pub(crate) fn as_shown(&self, by_mouse: bool) -> Result<Scene> {
        let (mut scene, mut record) = (self.scene(), self.session.by_mouse());
        record.extend(self.session.settings_after(self.present()).cloned());
        record.sort_by(|a, b| a.time.total_cmp(&b.time));
        self.look.write(&mut scene, self.usual_plot)?;
        if let Some(last) = record.last().filter(|_| by_mouse) {
            scene = scene.with_events(&record)?;
            let end = last.time.max(self.furthest());
            if end > scene.duration() {
                scene.set(key::run::DURATION.path, end)?;
            }
        }
        Ok(scene)
    }

    /// Run `k` as the view shows it.
    pub(crate) fn shown(&self, k: usize) -> &Run {
        self.wreck.as_ref().map_or(&self.session.lanes[k].run, |wreck| &wreck.steps[wreck.shown][k])
    }

    /// The latest time that the run has reached.
    pub(crate) fn furthest(&self) -> f64 {
        self.ahead.as_ref().map_or(self.run().time(), |ahead| ahead.end)
    }

    /// The forces of constraints and contacts now.
    pub fn reactions(&self) -> &Reactions {
        self.reactions.get_or_init(|| self.run().simulation().reactions())
    }

    /// A count that goes up whenever the run starts again, is rewound, or is touched by hand.
    pub fn disturbances(&self) -> u64 {
        self.session.disturbances
    }

    /// When the run started or was last touched by hand, and the system then. An exact solution sets
    /// out from there. A cloth, or a scene of over 1000 particles, has none.
    pub fn set_out(&self) -> Option<&(f64, System)> {
        self.session.probes.set_out.as_deref()
    }

    /// The particle that was chosen to be plotted, or else the last grabbed, or the first free one.
    pub fn watched(&self) -> usize {
        self.session.probes.watched
    }

    /// Where the pointer is, while it is over the view.
    pub fn pointer(&self) -> Option<Pos2> {
        self.pointer
    }

    /// The point under `at`, level with `through`: in the scene's plane if it has one, and
    /// otherwise in the plane that faces the camera.
    pub fn point_at(&self, at: Pos2, through: Vec3) -> Vec3 {
        self.camera.on_plane(at, through, self.room.plane.unwrap_or(self.camera.forward()))
    }

    /// Whether the run can go no further: it has diverged, or a formula or the lab's step has failed.
    pub(crate) fn is_stuck(&self) -> bool {
        self.run().diverged() || self.run().has_fault()
    }

    /// Plays or pauses.
    pub fn play(&mut self, playing: bool) {
        self.playing = playing;
    }

    /// Fits the camera, the grid and the walls to the scene again.
    pub fn frame(&mut self) {
        self.measure_room();
        self.needs_framing = true;
    }

    /// The run as far as it has got, unless it has not begun.
    fn as_faint(&self) -> Option<Faint> {
        let (run, trace) = (self.run(), &self.session.lanes[0].trace);
        let method = run.method_changes().is_empty().then(|| *run.simulation().method());
        let so_far =
            || (run.time() > 0.0).then(|| Faint { end: run.time(), trace: trace.clone(), method });
        self.ahead.clone().or_else(so_far)
    }

    /// Starts from time zero, with `record` to replay. Returns whether the setup was taken.
    fn restart(&mut self, setup: Setup, record: Vec<Event>) -> bool {
        let started = self.session.restart(setup, record);
        let taken = self.report(started).is_some();
        if taken {
            (self.clock, self.seeking) = (0.0, false);
            self.changed();
        }
        taken
    }

    /// Hurries to `time`, before or after now. It only looks: the record stays whole.
    pub(crate) fn seek(&mut self, time: f64) {
        let (time, run) = (time.max(0.0), self.run());
        if time < run.time() - 0.5 * run.simulation().method().dt {
            self.ahead = self.as_faint();
            self.session.go_back(time, self.session.record());
            self.changed();
        }
        (self.clock, self.seeking) = (time, true);
    }

    /// Steps towards the clock for at most `seconds` of wall time. Time that the machine could not
    /// keep up with is dropped, never made up.
    pub(crate) fn advance(&mut self, seconds: f64) {
        let steps = self.run().simulation().steps();
        match self.session.advance(self.clock, seconds) {
            Ok(false) if self.seeking && !self.run().diverged() => {}
            Ok(true) if !self.seeking => {}
            Ok(_) => (self.clock, self.seeking) = (self.run().time(), false),
            Err(error) => {
                (self.message, self.playing, self.seeking) =
                    (Some(Message::Fault(error)), false, false)
            }
        }
        self.playing &= !self.run().diverged();
        self.ahead = self.ahead.take().filter(|ahead| !self.run().has_reached(ahead.end));
        if self.wreck.is_none() {
            self.wreck =
                self.run().divergence().map(|why| Wreck::of(&self.session, &self.room, why));
        }
        if self.run().simulation().steps() != steps {
            self.reactions.take();
        }
    }

    /// Shows the error, if there is one.
    pub(crate) fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result
            .map_err(|error| self.message = Some(Message::Fault(crate::words::plain_error(error))))
            .ok()
    }

    pub(crate) fn say(&mut self, note: impl Into<String>) {
        self.message = Some(Message::Note(note.into()));
    }

    fn changed(&mut self) {
        self.reactions.take();
        (self.message, self.wreck) = (None, None);
    }

    fn measure_room(&mut self) {
        let places = self.session.lanes.iter().map(|lane| lane.beside);
        let beside: Vec<Vec3> = places.filter(|at| *at != Vec3::zeros()).collect();
        if !self.run().diverged() {
            let count = self.run().scene().items(key::variant::SECTION).len().min(4);
            let variants = self.session.lanes[1..].iter().take(count).map(|lane| &lane.run);
            self.room = Room::of(self.run(), &Vec::from_iter(variants), &beside);
        }
    }
}
