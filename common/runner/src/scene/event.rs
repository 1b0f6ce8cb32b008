//! Timed events: what a user does in the window, written down so that it replays at any dt.

use super::item::Origin;
use super::set::Held;
use super::{Item, Names, Scene, Value};
use crate::{Error, Result};
use physics::{Simulation, Vec3};

/// An action at a simulated time. It fires at the step boundary nearest to that time.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// s.
    pub time: f64,
    /// What happens.
    pub action: Action,
}

/// Something done to a running scene. Particles go by name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// The mouse, at this point, takes hold of a particle.
    Grab(String, Vec3),
    /// The mouse moves to this point.
    Target(Vec3),
    /// The mouse lets go.
    Release,
    /// A particle is pinned.
    Pin(String),
    /// A particle is freed.
    Unpin(String),
    /// A path is swept both ways along a direction, and cuts what it meets.
    Cut(Vec<Vec3>, Vec3),
    /// A path is swept along the rays from an eye, and cuts what it meets.
    CutFrom(Vec<Vec3>, Vec3),
    /// An obstacle, such as `sphere.0`, glides to a point.
    Move(String, Vec3),
    /// Keys take new values.
    Set(Vec<(String, Value)>),
}

/// The sections that hold obstacles, in the order of the system's list.
const OBSTACLES: [&str; 4] = ["wall", "sphere", "box", "capsule"];

impl Event {
    pub(super) fn fields(&self) -> Vec<(&'static str, Value)> {
        let cut = |path: &[Vec3], key: &str, view: Vec3| {
            let path = ("path".to_string(), path.iter().copied().collect());
            vec![("cut", Value::Table(vec![path, (key.into(), view.into())]))]
        };
        let mut fields = match &self.action {
            Action::Grab(name, to) => {
                vec![("grab", name.as_str().into()), ("target", (*to).into())]
            }
            Action::Target(to) => vec![("target", (*to).into())],
            Action::Release => vec![("release", true.into())],
            Action::Pin(name) => vec![("pin", name.as_str().into())],
            Action::Unpin(name) => vec![("unpin", name.as_str().into())],
            Action::Cut(path, direction) => cut(path, "direction", *direction),
            Action::CutFrom(path, eye) => cut(path, "eye", *eye),
            Action::Move(name, to) => {
                vec![("move", name.as_str().into()), ("target", (*to).into())]
            }
            Action::Set(changes) => vec![("set", Value::Table(changes.clone()))],
        };
        fields.insert(0, ("time", self.time.into()));
        fields
    }
}

impl Scene {
    /// Its events in order of time, each checked against the scene as it will then be.
    pub(crate) fn events(&self, names: &Names, particles: usize) -> Result<Vec<Event>> {
        let time = |item: &Item| item.number("time").unwrap_or_default();
        let mut items: Vec<&Item> = self.items("event").iter().collect();
        items.sort_by(|a, b| time(a).total_cmp(&time(b)));
        let (mut events, mut then) = (Vec::new(), self.clone());
        // Building the system finds the faults that lie between keys. For a long recording of a
        // large scene that would take too long, and they are found when the event fires.
        let entries: usize = self.sections.iter().map(|items| items.len()).sum();
        let segments = self.table("wire").number("segments").unwrap_or_default() as usize;
        let size = particles + 10 * entries + segments + self.wire_points().len();
        let mut builds_left = 1_000_000 / (size + 2000);
        for item in items {
            let action = self.action(item, names)?;
            if let Action::Set(changes) = &action {
                let before = then.method();
                then.change_live(changes, Some(item)).map_err(|error| item.blame("set", error))?;
                then.check_limits(time(item))?;
                if builds_left > 0 {
                    builds_left -= 1;
                    let (system, method) = (then.system()?, then.method());
                    if (method.solver, method.integrator) != (before.solver, before.integrator) {
                        Simulation::new(system, method)
                            .map_err(|refusal| item.error("set", refusal.cause, refusal.fix))?;
                    }
                }
            }
            events.push(Event { time: time(item), action });
        }
        Ok(events)
    }

    /// Makes the changes of a `set` event. After an error the scene may be half changed.
    pub(crate) fn change_live(
        &mut self,
        changes: &[(String, Value)],
        event: Option<&Item>,
    ) -> Result<()> {
        for (key, value) in changes {
            if !self.key(key)?.live {
                let fix = "set it in the scene itself, or with --set";
                return Err(Error::new(
                    format!("{key} describes the start, so no event can change it"),
                    fix,
                ));
            }
            let origin = event.map(|event| event.origin_of("set").clone());
            let origin = origin.unwrap_or_else(|| Origin::of_change(key, value));
            self.set_from(key, value, &origin, Held::Keep)?;
        }
        Ok(())
    }

    fn action(&self, item: &Item, names: &Names) -> Result<Action> {
        let given = |key: &&str| item.given(key).is_some();
        let mut verbs: Vec<&str> =
            ["grab", "move", "release", "pin", "unpin", "set"].into_iter().filter(given).collect();
        if ["cut.path", "cut.direction", "cut.eye"].iter().any(given) {
            verbs.push("cut");
        }
        if given(&"target") && !verbs.iter().any(|verb| matches!(*verb, "grab" | "move")) {
            verbs.push("target");
        }
        let particle = |key| names.one(item, key).map(|i| names.name(i));
        let target = || item.need("target", Item::vector);
        Ok(match verbs[..] {
            ["grab"] => Action::Grab(particle("grab")?, target()?),
            ["target"] => Action::Target(target()?),
            ["release"] if item.is("release") => Action::Release,
            ["pin"] => Action::Pin(particle("pin")?),
            ["unpin"] => Action::Unpin(particle("unpin")?),
            ["set"] => Action::Set(item.changes("set")?.to_vec()),
            ["move"] => {
                let name = item.need("move", Item::text)?;
                self.obstacle(name).map_err(|error| item.blame("move", error))?;
                Action::Move(name.into(), target()?)
            }
            ["cut"] => match (
                item.points("cut.path"),
                item.vector("cut.direction"),
                item.vector("cut.eye"),
            ) {
                (path, Some(direction), None) if !path.is_empty() => Action::Cut(path, direction),
                (path, None, Some(eye)) if !path.is_empty() => Action::CutFrom(path, eye),
                _ => {
                    let fix =
                        "write cut = { path = [[0, 0, 1], [0, 0, 0]], direction = [0, 1, 0] }";
                    return Err(item.error(
                        "cut.path",
                        "a cut needs a path, and a direction or an eye",
                        fix,
                    ));
                }
            },
            [] | [_] => {
                let fix = "add one of grab, target, release = true, pin, unpin, cut, move or set";
                return Err(item.error("", "this event does nothing", fix));
            }
            [first, second, ..] => {
                let cause = format!("this event has two actions, {first} and {second}");
                return Err(item.error(
                    second,
                    cause,
                    "give each its own [[event]], at the same time",
                ));
            }
        })
    }

    /// The names of its obstacles, such as `sphere.0`, in the order of the system's list.
    pub fn obstacle_names(&self) -> Vec<String> {
        let of = |section| (0..self.items(section).len()).map(move |k| format!("{section}.{k}"));
        OBSTACLES.into_iter().flat_map(of).collect()
    }

    pub(crate) fn obstacle(&self, name: &str) -> Result<usize> {
        let index = name.split_once('.').and_then(|(section, k)| {
            let before = &OBSTACLES[..OBSTACLES.iter().position(|&known| known == section)?];
            let k = k.parse::<usize>().ok().filter(|&k| k < self.items(section).len())?;
            Some(k + before.iter().map(|section| self.items(section).len()).sum::<usize>())
        });
        index.ok_or_else(|| {
            Error::new(
                format!("there is no obstacle \"{name}\""),
                "name it by table and number, as in \"sphere.0\"",
            )
        })
    }
}
