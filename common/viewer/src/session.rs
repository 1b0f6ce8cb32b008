//! A scene and its variants, run in lockstep, with a record of all that is done to them by hand.
//!
//! Runs are deterministic. So rewinding is going back to a snapshot and replaying the record, and a
//! variant that joins late catches up in the same way.

use crate::lane::{Lane, name_among};
use crate::probes::Probes;
use crate::setup::{Setup, is_label_outdated};
use runner::scene::key;
use runner::{Action, Error, Event, Result, Run, Scene};
use std::collections::VecDeque;
use std::sync::Arc;
use web_time::Instant;

struct Snapshot {
    lanes: Vec<Lane>,
    probes: Probes,
    recorded: usize,
}

/// A clone shares its snapshots, and carries on by itself.
#[derive(Clone)]
pub(crate) struct Session {
    pub setup: Setup,
    pub lanes: Vec<Lane>,
    pub probes: Probes,
    /// What has been done by hand, and what is still to be done again.
    pub recorded: Vec<Event>,
    pub to_replay: VecDeque<Event>,
    /// Goes up whenever the run's past is changed, or it is touched by hand or by an event.
    pub disturbances: u64,
    /// Actions that wait for a slow variant to catch up.
    waiting: Vec<Action>,
    snapshots: Vec<Arc<Snapshot>>,
    snapshot_interval: f64,
}

impl Session {
    pub fn new(setup: Setup) -> Result<Self> {
        let lanes = setup.lanes()?;
        let probes = Probes::of(&lanes[0].run, setup.with_force);
        let start = Snapshot { lanes: lanes.clone(), probes: probes.clone(), recorded: 0 };
        let (recorded, to_replay, waiting) = (Vec::new(), VecDeque::new(), Vec::new());
        Ok(Self {
            setup,
            lanes,
            probes,
            recorded,
            to_replay,
            disturbances: 0,
            waiting,
            snapshots: vec![Arc::new(start)],
            snapshot_interval: 0.5,
        })
    }

    /// The scene at time zero.
    pub fn scene(&self) -> &Scene {
        &self.setup.scene
    }

    pub fn run(&self) -> &Run {
        &self.lanes[0].run
    }

    /// Whether anything but the engine runs beside the scene. The energy plot then has room only
    /// for each run's total.
    pub fn has_variants(&self) -> bool {
        !self.setup.ghosts.is_empty() || !self.scene().items(key::variant::SECTION).is_empty()
    }

    /// The name of run `k` in legends. The scene's own goes by what sets it apart from the rest.
    pub fn lane_name(&self, k: usize) -> String {
        let lane = &self.lanes[k];
        let is_outdated = k == 0 && is_label_outdated(self.scene(), lane.run.scene());
        name_among(&self.lanes, &lane.run, if is_outdated { "" } else { &lane.name })
    }

    /// The whole record, done and still to replay.
    pub fn record(&self) -> Vec<Event> {
        self.recorded.iter().chain(&self.to_replay).cloned().collect()
    }

    /// The record without its changes of parameters: what the mouse did.
    pub fn by_mouse(&self) -> Vec<Event> {
        let mut record = self.record();
        record.retain(|event| !matches!(event.action, Action::Set(_)));
        record
    }

    /// The changes of parameters that are to be replayed later than `time`.
    pub fn settings_after(&self, time: f64) -> impl Iterator<Item = &Event> {
        let later = self.to_replay.iter().filter(move |event| event.time > time);
        later.filter(|event| matches!(event.action, Action::Set(_)))
    }

    /// The setup with the parameters that it has at `time`, which is now or later.
    pub fn setup_at(&self, time: f64) -> Setup {
        let on_the_way = self.to_replay.iter().filter(|event| event.time <= time);
        self.recorded.iter().chain(on_the_way).fold(self.setup.clone(), |setup, event| match &event
            .action
        {
            // The run took these changes, so the scene takes them.
            Action::Set(changes) => setup.clone().with(changes).unwrap_or(setup),
            _ => setup,
        })
    }

    /// Starts from time zero, with `record` to replay. If the setup is refused, nothing changes.
    pub fn restart(&mut self, setup: Setup, record: Vec<Event>) -> Result<()> {
        let fresh = Self::new(setup)?;
        *self = Self { to_replay: record.into(), disturbances: self.disturbances + 1, ..fresh };
        Ok(())
    }

    /// Does `action` to every run, at the same simulated time. The mouse takes over from what was
    /// still to replay. A parameter takes over only from later changes of itself.
    pub fn act(&mut self, action: Action) -> Result<()> {
        if let Action::Set(new) = &action {
            self.to_replay.retain_mut(|event| {
                let Action::Set(later) = &mut event.action else { return true };
                later.retain(|one| new.iter().all(|other| other.0 != one.0));
                !later.is_empty()
            });
        } else if !std::mem::take(&mut self.to_replay).is_empty()
            && self.run().system().mouse.grab.is_some()
        {
            self.waiting.push(Action::Release);
        }
        self.waiting.push(action);
        if self.in_step() { self.do_what_is_due() } else { Ok(()) }
    }

    fn in_step(&self) -> bool {
        let now = self.run().time();
        self.lanes[1..].iter().all(|lane| lane.run.diverged() || lane.run.has_reached(now))
    }

    fn do_what_is_due(&mut self) -> Result<()> {
        while let Some(event) =
            self.to_replay.pop_front_if(|event| self.lanes[0].run.has_reached(event.time))
        {
            // It keeps its own time, so that replaying at a coarse step does not blur the record.
            self.perform(event.action.clone())?;
            self.recorded.push(event);
        }
        for action in std::mem::take(&mut self.waiting) {
            let mut event = self.perform(action)?;
            event.time = event.time.max(self.recorded.last().map_or(0.0, |last| last.time));
            // Of several moves of the mouse between two steps, only the last has any effect.
            let saved = self.snapshots.last().map_or(0, |snapshot| snapshot.recorded);
            let is_move = |event: &Event| matches!(event.action, Action::Target(_));
            if self.recorded.len() > saved && is_move(&event) {
                self.recorded.pop_if(|last| is_move(last) && last.time == event.time);
            }
            self.recorded.push(event);
        }
        Ok(())
    }

    fn perform(&mut self, action: Action) -> Result<Event> {
        let event = self.lanes[0].run.act(action)?;
        self.disturbances += 1;
        self.probes.notice(&self.lanes[0].run, &event.action);
        let mut refusal = None;
        for lane in self.lanes[1..].iter_mut().filter(|lane| !lane.run.diverged()) {
            // A variant of another resolution may have no particle of that name, which is no fault.
            if let (Err(error), Action::Set(_)) =
                (lane.run.act(event.action.clone()), &event.action)
            {
                refusal = Some(Error::new(
                    format!("variant \"{}\": {}", lane.name, error.cause),
                    error.fix,
                ));
            }
        }
        match refusal {
            Some(error) => {
                self.recorded.push(event);
                Err(error)
            }
            None => Ok(event),
        }
    }

    /// Steps every run to the boundary nearest `target`, but gives up after `seconds` of wall time
    /// or when the scene's own run diverges. Returns whether it got there.
    pub fn advance(&mut self, target: f64, seconds: f64) -> Result<bool> {
        self.advance_watched(target, seconds, |_, _| {})
    }

    /// The same, and shows `watch` each run and its number after each of its steps.
    pub fn advance_watched(
        &mut self,
        target: f64,
        seconds: f64,
        mut watch: impl FnMut(usize, &Run),
    ) -> Result<bool> {
        let (start, mut effort) = (Instant::now(), 0);
        // Reading the clock costs as much as a small step, so it is read once enough is done.
        let mut out_of_time = |run: &Run| {
            effort += run.system().particles.len() * run.simulation().method().substeps + 1;
            effort > 64 && {
                effort = 0;
                start.elapsed().as_secs_f64() > seconds
            }
        };
        let mut tired = false;
        loop {
            let now = self.run().time();
            for (k, lane) in self.lanes.iter_mut().enumerate().skip(1) {
                while !lane.run.diverged() && !lane.run.has_reached(now) {
                    lane.step().map_err(|mut error| {
                        error.cause = format!("in the variant \"{}\", {}", lane.name, error.cause);
                        error
                    })?;
                    watch(k, &lane.run);
                    tired |= out_of_time(&lane.run);
                    if tired
                        && !lane.run.has_reached(now)
                        && start.elapsed().as_secs_f64() > 3.0 * seconds
                    {
                        return Ok(false);
                    }
                }
            }
            if !(self.waiting.is_empty() && self.to_replay.is_empty()) {
                self.do_what_is_due()?;
            }
            if self.run().has_reached(target) {
                return Ok(true);
            }
            if tired || self.run().diverged() {
                return Ok(false);
            }
            self.snapshot_if_due();
            let to_come = self.run().events_to_come().len();
            self.lanes[0].step()?;
            let run = &self.lanes[0].run;
            if run.events_to_come().len() < to_come {
                self.disturbances += 1;
                self.probes.set_out_from(run);
            }
            self.probes.sample(run);
            watch(0, run);
            tired = out_of_time(run);
        }
    }

    /// Snapshots thin out as the run grows, so that their memory is bounded.
    #[inline]
    fn snapshot_if_due(&mut self) {
        let latest = self.snapshots.last().map_or(0.0, |snapshot| snapshot.lanes[0].run.time());
        if self.run().time() < latest + self.snapshot_interval {
            return;
        }
        let particles: usize =
            self.lanes.iter().map(|lane| lane.run.system().particles.len()).sum();
        if self.snapshots.len() >= (300_000 / particles.max(1)).clamp(2, 32) {
            self.snapshots = std::mem::take(&mut self.snapshots).into_iter().step_by(2).collect();
            self.snapshot_interval *= 2.0;
        }
        self.snapshots.push(Arc::new(Snapshot {
            lanes: self.lanes.clone(),
            probes: self.probes.clone(),
            recorded: self.recorded.len(),
        }));
    }

    /// Takes `record` for its own, and goes back to the last snapshot that is before `time` and
    /// agrees with that record. From there `advance` replays.
    pub fn go_back(&mut self, time: f64, record: Vec<Event>) {
        let same = self.recorded.iter().zip(&record).take_while(|(a, b)| a == b).count();
        let time = record.get(same).map_or(time, |first_other| first_other.time.min(time));
        let serves = |one: &Arc<Snapshot>| one.recorded <= same && one.lanes[0].run.time() <= time;
        self.snapshots.truncate(self.snapshots.partition_point(serves).max(1));
        let snapshot = &self.snapshots[self.snapshots.len() - 1];
        (self.lanes, self.probes) = (snapshot.lanes.clone(), snapshot.probes.clone());
        self.recorded = record;
        self.to_replay = self.recorded.split_off(snapshot.recorded).into();
        self.waiting.clear();
        self.disturbances += 1;
    }

    /// A copy at time zero that replays the scene's own run and run `k`, which is then its last.
    pub fn replay_of(&self, k: usize) -> Self {
        let mut copy = self.replay_from(0.0);
        copy.lanes.truncate(k + 1);
        copy.lanes.drain(1..k.max(1));
        copy
    }

    /// A copy that is at `time` or earlier, and takes no more snapshots.
    pub fn replay_from(&self, time: f64) -> Self {
        let mut copy = Self { snapshot_interval: f64::INFINITY, ..self.clone() };
        copy.go_back(time, self.record());
        copy
    }

    /// The scene's own run at each snapshot.
    pub fn past(&self) -> impl DoubleEndedIterator<Item = &Run> {
        self.snapshots.iter().map(|snapshot| &snapshot.lanes[0].run)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use physics::Vec3;

    const SCENE: &str = r#"
        particle = [{ name = "o", pinned = true }, { name = "a", position = [1, 0, 0] }, { name = "b", position = [1, 0, 1] }]
        rod = [{ between = ["o", "a"] }]
        spring = [{ between = ["a", "b"], stiffness = 40, damping = 0.1 }]
        wall = [{ point = [0, 0, -1.2], normal = [0, 0, 1], restitution = 0.5, friction = 0.2 }]
        variant = [{ set = { "run.dt" = 0.0007 } }, { set = { "run.dt" = 0.009, "run.solver" = "xpbd" } }]
        run = { dt = 0.003, duration = 1, integrator = "verlet" }
    "#;

    fn played() -> Session {
        let mut session =
            Session::new(Setup::of(Scene::parse("test", SCENE).unwrap(), Vec::new())).unwrap();
        let actions = [
            Action::Grab("b".into(), Vec3::new(0.1, 0.0, 1.0 / 3.0)),
            Action::Target(Vec3::new(0.7, 0.0, 0.3)),
            Action::Set(vec![
                ("run.dt".into(), 0.002.into()),
                ("spring.all.stiffness".into(), 55.5.into()),
            ]),
            Action::Release,
            Action::Pin("a".into()),
            Action::Unpin("a".into()),
            Action::CutFrom(
                vec![Vec3::new(-2.0, 0.0, -0.1), Vec3::new(2.0, 0.0, -0.1)],
                Vec3::new(0.0, -5.0, 0.0),
            ),
        ];
        for (k, action) in actions.into_iter().enumerate() {
            assert!(session.advance(0.31 * (k + 1) as f64, f64::INFINITY).unwrap());
            session.act(action).unwrap();
        }
        session.advance(3.0, f64::INFINITY).unwrap();
        session
    }

    fn bits(run: &Run) -> (u64, Vec<Vec3>, Vec<Vec3>, f64) {
        let particles = &run.system().particles;
        (run.simulation().steps(), particles.x.clone(), particles.v.clone(), run.accounts().error())
    }

    #[test]
    fn a_saved_recording_replays_to_the_same_bits_in_every_variant() {
        let session = played();
        let mut saved = session.scene().with_events(&session.record()).unwrap();
        saved.set(key::run::DURATION.path, session.run().time()).unwrap();
        let saved = Scene::parse("saved", &saved.text()).unwrap();
        let variants = saved.variants().unwrap().into_iter().map(|variant| variant.1);
        for (scene, lane) in [saved.clone()].into_iter().chain(variants).zip(&session.lanes) {
            let mut run = Run::new(&scene).unwrap();
            run.finish().unwrap();
            assert_eq!(bits(&run), bits(&lane.run), "{}", lane.name);
        }
        assert_eq!(
            session.lanes[1].run.simulation().method().dt,
            0.0007,
            "a variant holds its own dt"
        );
    }

    #[test]
    fn replaying_and_rewinding_give_the_same_bits() {
        let mut session = played();
        let end = bits(session.run());
        session.restart(session.setup.clone(), session.record()).unwrap();
        session.advance(1.3, f64::INFINITY).unwrap();
        let middle = bits(session.run());
        while !session.advance(3.0, 1e-5).unwrap() {}
        assert_eq!(bits(session.run()), end);

        session.go_back(1.3, session.record());
        session.advance(1.3, f64::INFINITY).unwrap();
        assert_eq!(bits(session.run()), middle);
        session.advance(3.0, f64::INFINITY).unwrap();
        assert_eq!(bits(session.run()), end, "what came later is done again");
    }

    #[test]
    fn snapshots_do_not_pile_up() {
        let scene = Scene::parse("test", "particle = [{}]\nrun = { dt = 0.1 }").unwrap();
        let mut session = Session::new(Setup::of(scene, Vec::new())).unwrap();
        session.advance(3600.0, f64::INFINITY).unwrap();
        assert!((8..=32).contains(&session.snapshots.len()));
    }
}
