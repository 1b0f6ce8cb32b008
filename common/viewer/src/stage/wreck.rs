//! A run that has diverged is out of sight, or not a number. The view holds its last steps in sight.

use crate::framing::Room;
use crate::session::Session;
use physics::Vec3;
use runner::scene::key;
use runner::{Action, Divergence, Run};
use std::collections::VecDeque;

pub(crate) struct Wreck {
    /// Every run, at each of those steps.
    pub steps: VecDeque<Vec<Run>>,
    pub shown: usize,
    pub why: Divergence,
}

impl Wreck {
    /// It finds those steps by replaying from the last snapshot that was in sight.
    pub(super) fn of(session: &Session, room: &Room, why: Divergence) -> Self {
        let (centre, reach) = ((room.low + room.high) / 2.0, 0.8 * room.size());
        // While the energy is sound, whatever is out of sight has only fallen or been thrown there.
        let is_in_sight = |run: &Run| {
            let is_sound = run.accounts().error() < run.accounts().scale();
            let is_near = |x: &Vec3| (x - centre).amax() < reach;
            !run.diverged() && (is_sound || run.system().particles.x.iter().all(is_near))
        };
        let particles: usize =
            session.lanes.iter().map(|lane| lane.run.system().particles.len()).sum();
        let (most, mut steps) = ((100_000 / particles.max(1)).clamp(1, 12), VecDeque::new());
        let mut keep = |runs: Vec<Run>| {
            steps.push_back(runs);
            steps.drain(..steps.len().saturating_sub(most));
        };
        let dt = |session: &Session| session.run().simulation().method().dt;
        let runs =
            |session: &Session| Vec::from_iter(session.lanes.iter().map(|lane| lane.run.clone()));
        let goes_on = |replay: &mut Session| {
            replay.run().time() < session.run().time()
                && replay.advance(replay.run().time() + dt(replay), f64::INFINITY).is_ok()
                && is_in_sight(replay.run())
        };
        // Copying every step would be slow, so a first replay only finds when it leaves.
        let seen = session.past().rfind(|run| is_in_sight(run)).map_or(0.0, Run::time);
        let mut replay = session.replay_from(seen);
        while goes_on(&mut replay) {}
        let from = replay.run().time() - (most + 1) as f64 * dt(&replay);
        replay = session.replay_from(from);
        let _ = replay.advance(from, f64::INFINITY);
        let mut last = runs(&replay);
        while goes_on(&mut replay) {
            keep(std::mem::replace(&mut last, runs(&replay)));
        }
        keep(last.clone());

        // A cloth may go from calm to gone within one step. So that step is taken a substep at a time.
        let method = *last[0].simulation().method();
        let finer = [(key::run::DT.path, method.substep()), (key::run::SUBSTEPS.path, 1.0)];
        let finer = Action::Set(finer.map(|(path, value)| (path.into(), value.into())).into());
        if last[0].act(finer).is_ok() {
            for _ in 1..method.substeps {
                if last[0].step().is_err() || !is_in_sight(&last[0]) {
                    break;
                }
                keep(last.clone());
            }
        }
        Self { shown: steps.len() - 1, steps, why }
    }
}
