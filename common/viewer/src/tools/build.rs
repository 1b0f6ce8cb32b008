//! The build mode: it edits the scene's start, and every edit can be undone.

use super::{Tool, tidy};
use crate::{Canvas, Stage, Theme};
use egui::Pos2;
use physics::Vec3;
use runner::scene::Item;
use runner::scene::key;
use runner::{Error, Result, Scene, Value};

#[derive(Clone, Copy, PartialEq)]
enum Job {
    Add,
    Move,
    Pin,
    Delete,
    /// Makes an entry of this section from this many particles.
    Join(&'static str, usize),
    Wall,
}

const JOBS: [(Job, &str, &str); 9] = [
    (Job::Add, "particle", "click to add one, or drag from one to join it"),
    (Job::Move, "move", "drag a particle"),
    (Job::Pin, "pin", "click a particle to pin or free it"),
    (Job::Delete, "delete", "click a particle, spring, rod, area, angle or wall"),
    (Job::Join("spring", 2), "spring", "drag from one particle to another"),
    (Job::Join("area", 3), "area", "click three particles"),
    (Job::Join("angle", 3), "angle", "click three particles, the corner second"),
    (Job::Wall, "wall", "drag along the new wall"),
    (Job::Join("rod", 2), "rod", "drag from one particle to another"),
];

/// How near a click must be, in points.
const REACH: f32 = 16.0;

/// Adds, moves, pins, joins and deletes particles, and adds walls.
#[derive(Default)]
pub struct Build {
    job: usize,
    rods: bool,
    chosen: Vec<String>,
    /// The `[[particle]]` being moved.
    moving: Option<usize>,
    wall: Option<[Vec3; 2]>,
    /// The particle from which a joint is being drawn, and where the pointer is.
    band: Option<(String, Pos2)>,
}

impl Build {
    /// A build mode that can also join particles by rods.
    pub fn with_rods() -> Self {
        Self { rods: true, ..Self::default() }
    }

    fn jobs(&self) -> &'static [(Job, &'static str, &'static str)] {
        &JOBS[..JOBS.len() - usize::from(!self.rods)]
    }

    /// Adds `name` to the chosen particles, or takes it out again. With enough, it joins them.
    fn choose(&mut self, stage: &mut Stage, name: String) {
        let Job::Join(section, count) = JOBS[self.job].0 else { return };
        match self.chosen.iter().position(|chosen| *chosen == name) {
            Some(k) => drop(self.chosen.remove(k)),
            None => self.chosen.push(name),
        }
        if self.chosen.len() == count {
            stage.edit(joined(stage, stage.scene(), section, &std::mem::take(&mut self.chosen)));
        }
    }

    /// A drag from the particle `from` has ended `at`.
    fn end_band(&mut self, stage: &mut Stage, from: String, at: Pos2) {
        let usual = if self.rods { key::rod::SECTION } else { key::spring::SECTION };
        match (JOBS[self.job].0, particle_at(stage, at).map(|to| to.1)) {
            (_, Some(to)) if to == from => self.choose(stage, from),
            (Job::Add, Some(to)) => {
                _ = stage.edit(joined(stage, stage.scene(), usual, &[from, to]))
            }
            (Job::Add, None) => {
                let added = with_particle(stage, at);
                stage.edit(added.and_then(|(scene, to)| joined(stage, scene, usual, &[from, to])));
            }
            (Job::Join(_, count), Some(to)) => {
                // An area or an angle takes two drags, and the second starts where the first ended.
                if count == 2 || self.chosen.last() != Some(&from) {
                    self.chosen = vec![from];
                }
                self.choose(stage, to);
            }
            _ => {}
        }
    }
}

/// A particle under the pointer: its index, its name, and which `[[particle]]` it is, if any.
fn particle_at(stage: &Stage, at: Pos2) -> Option<(usize, String, Option<usize>)> {
    let (i, _) =
        stage.camera.nearest(&stage.system().particles.x, at).filter(|near| near.1 < REACH)?;
    let entry = i
        .checked_sub(stage.run().names().first_listed())
        .filter(|&k| k < stage.run().scene().items(key::particle::SECTION).len());
    Some((i, stage.run().names().name(i), entry))
}

/// The point under the pointer, among the particles that are there.
fn place(stage: &Stage, at: Pos2) -> Vec3 {
    let on_plane = stage.room.plane.and(stage.system().particles.x.first().copied());
    tidy(stage, stage.point_at(at, on_plane.unwrap_or((stage.room.low + stage.room.high) / 2.0)))
}

fn with(mut scene: Scene, key: String, value: impl Into<Value>) -> Result<Scene> {
    scene.set(&key, value).map(|()| scene)
}

/// The scene with one more particle, and that particle's name.
fn with_particle(stage: &Stage, at: Pos2) -> Result<(Scene, String)> {
    let mut names = ('a'..='z').map(String::from).chain((27..).map(|k| format!("p{k}")));
    let is_parameter =
        |name: &str| stage.run().scene().parameters().iter().any(|one| one.name == name);
    let is_free = |name: &String| stage.run().names().find(name).is_err() && !is_parameter(name);
    let name = names.find(is_free).unwrap_or_default();
    let fields = [("name", name.as_str().into()), ("position", place(stage, at).into())];
    Ok((stage.scene().with_item(key::particle::SECTION, &fields)?, name))
}

/// `scene` with a spring, a rod, an area or an angle `between` these particles.
fn joined(stage: &Stage, scene: Scene, section: &str, between: &[String]) -> Result<Scene> {
    let is_twin = |item: &Item| {
        let its = item.particles();
        its.iter().all(|name| between.contains(name))
            && (section != "angle" || its[1] == between[1])
    };
    if scene.items(section).iter().any(is_twin) {
        let cause = format!(
            "there is already a{} {section} on {}",
            if section.starts_with('a') { "n" } else { "" },
            between.join("–")
        );
        return Err(Error::new(cause, "change that one in the left panel, or delete it first"));
    }
    let mut fields = vec![("between", between.iter().map(String::as_str).collect())];
    match section {
        "rod" => {}
        "angle" => fields.extend([("stiffness", 10.0.into()), ("damping", 0.1.into())]),
        _ => fields.extend([("stiffness", 200.0.into()), ("damping", 0.5.into())]),
    }
    let normal = stage.room.plane.filter(|_| section == "angle");
    fields.extend(normal.map(|n| ("normal", n.map(|c| c + 0.0).into())));
    scene.with_item(section, &fields)
}

/// Entries are about to be renumbered, so what goes by number is given a name first or dropped.
fn delete(stage: &Stage, at: Pos2) -> Option<Result<Scene>> {
    let mut scene = stage.scene();
    let names = stage.run().names();
    let (section, index, name) = match particle_at(stage, at) {
        Some((_, name, Some(k))) => ("particle", k, name),
        Some(_) => return None,
        None => joint_at(stage, &scene, at).map(|(section, k)| (section, k, String::new()))?,
    };
    for k in 0..scene.items(key::particle::SECTION).len() {
        if section == key::particle::SECTION
            && !scene.items(key::particle::SECTION)[k].has(key::particle::NAME)
        {
            scene
                .set(&key::particle::NAME.of(k), names.name(names.first_listed() + k).as_str())
                .ok()?;
        }
    }
    let mentions = |item: &Item| {
        let particles =
            [key::anchor::PARTICLE, key::event::GRAB, key::event::PIN, key::event::UNPIN];
        let changes = item
            .read(key::event::SET)
            .is_some_and(|set| Value::Table(set).to_string().contains(&format!("{section}.")));
        let moved =
            item.read(key::event::MOVE).is_some_and(|obstacle| obstacle.starts_with(section));
        changes
            || moved
            || item.read(key::spring::BETWEEN).is_some_and(|between| between.contains(&name))
            || particles.into_iter().any(|field| item.read(field).as_ref() == Some(&name))
    };
    Some(
        scene.without_items(|list, k| {
            (list, k) == (section, index) || mentions(&scene.items(list)[k])
        }),
    )
}

/// The spring, rod, area, angle or wall under the pointer.
fn joint_at(stage: &Stage, scene: &Scene, at: Pos2) -> Option<(&'static str, usize)> {
    let mut candidates = Vec::new();
    for section in
        [key::spring::SECTION, key::rod::SECTION, key::area::SECTION, key::angle::SECTION]
    {
        for (k, item) in scene.items(section).iter().enumerate() {
            let place = |name: &String| {
                Some(stage.system().particles.x[stage.run().names().find(name).ok()?])
            };
            let ends =
                match (section, &item.particles().iter().filter_map(place).collect::<Vec<_>>()[..])
                {
                    (_, &[a, b]) => [a, b],
                    (key::area::SECTION, &[a, b, c]) => [(a + b + c) / 3.0; 2],
                    (_, &[a, b, c]) => [b.lerp(&a, 0.3), b.lerp(&c, 0.3)],
                    _ => continue,
                };
            candidates.push((section, k, ends));
        }
    }
    let obstacles = &stage.system().obstacles;
    for (k, wall) in obstacles.iter().enumerate().take(scene.items(key::wall::SECTION).len()) {
        let corners = stage.room.face(wall, obstacles);
        candidates.extend(
            (0..corners.len()).map(|c| ("wall", k, [corners[c], corners[(c + 1) % corners.len()]])),
        );
    }
    let near = candidates.into_iter().filter_map(|(section, k, [a, b])| {
        Some((stage.camera.distance_to_line(at, a, b)?, section, k))
    });
    near.filter(|near| near.0 < REACH)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, section, k)| (section, k))
}

impl Tool for Build {
    fn name(&self) -> (&'static str, char) {
        ("Build", 'b')
    }

    fn hint(&self) -> String {
        format!("{}: {}", JOBS[self.job].1, JOBS[self.job].2)
    }

    fn begin(&mut self, stage: &mut Stage) {
        self.cancel();
        stage.reset();
        stage.play(false);
    }

    fn needs_pause(&self) -> bool {
        true
    }

    fn typed(&mut self, key: char) {
        let job = key.to_digit(10).and_then(|digit| (digit as usize).checked_sub(1));
        if let Some(job) = job.filter(|&job| job < self.jobs().len()) {
            (self.job, self.chosen) = (job, Vec::new());
        }
    }

    fn press(&mut self, stage: &mut Stage, at: Pos2) -> bool {
        let scene = stage.scene();
        match (JOBS[self.job].0, particle_at(stage, at)) {
            (Job::Add, None) => _ = stage.edit(with_particle(stage, at).map(|added| added.0)),
            (Job::Add | Job::Join(..), Some((_, name, _))) => self.band = Some((name, at)),
            (Job::Move, Some((_, _, Some(k)))) => self.moving = Some(k),
            (Job::Pin, Some((i, _, Some(k)))) => {
                let pinned = stage.system().particles.is_pinned(i);
                stage.edit(with(scene, key::particle::PINNED.of(k), !pinned));
            }
            (Job::Delete, _) => {
                return delete(stage, at).map(|edited| stage.edit(edited)).is_some();
            }
            (Job::Wall, _) => self.wall = Some([place(stage, at); 2]),
            _ => return false,
        }
        true
    }

    fn is_dragging(&self) -> bool {
        self.moving.is_some() || self.wall.is_some() || self.band.is_some()
    }

    fn cancel(&mut self) {
        *self = Self { job: self.job, rods: self.rods, ..Self::default() };
    }

    fn drag(&mut self, stage: &mut Stage, at: Pos2) {
        if let Some(ends) = &mut self.wall {
            ends[1] = place(stage, at);
        }
        self.band.iter_mut().for_each(|band| band.1 = at);
        let Some(k) = self.moving else { return };
        let Some(item) = stage.run().scene().items(key::particle::SECTION).get(k) else { return };
        let to = tidy(stage, stage.point_at(at, item.read(key::particle::POSITION)));
        stage.edit(with(stage.scene(), key::particle::POSITION.of(k), to));
    }

    fn release(&mut self, stage: &mut Stage) {
        self.moving = None;
        if let Some((from, at)) = self.band.take() {
            self.end_band(stage, from, at);
        }
        let Some([a, b]) = self.wall.take() else { return };
        let facing = stage.room.plane.unwrap_or(stage.camera.forward());
        let Some(normal) = (b - a).cross(&facing).try_normalize(0.01 * stage.room.size()) else {
            return;
        };
        // Free space is on the side where most of the particles are.
        let x = &stage.system().particles.x;
        let side: f64 =
            x.iter().map(|x| normal.dot(&(x - a)).signum()).sum::<f64>() + 0.1 * normal.z;
        let normal = (normal * side.signum()).map(|c| (c * 1e4).round() / 1e4 + 0.0);
        stage.edit(stage.scene().with_item(
            "wall",
            &[("point", a.into()), ("normal", normal.into()), ("restitution", 0.5.into())],
        ));
    }

    fn draw(&self, stage: &Stage, canvas: &mut Canvas) {
        let (x, names) = (&stage.system().particles.x, stage.run().names());
        for (i, &x) in x.iter().enumerate().filter(|_| x.len() <= 40) {
            canvas.label(x, &names.name(i), canvas.theme.ink());
        }
        for i in self.chosen.iter().filter_map(|name| names.find(name).ok()) {
            canvas.ring(x[i], 14.0, Theme::GREEN);
        }
        let band = self.band.as_ref().and_then(|(from, at)| {
            let from = x[names.find(from).ok()?];
            Some([from, stage.point_at(*at, from)])
        });
        if let Some([a, b]) = self.wall.or(band) {
            canvas.line(a, b, 3.0, Theme::GREEN);
        }
    }

    fn controls(&mut self, ui: &mut egui::Ui, _stage: &mut Stage) {
        ui.horizontal_wrapped(|ui| {
            for (k, (_, name, _)) in self.jobs().iter().enumerate() {
                if ui.selectable_label(self.job == k, format!("{} {name}", k + 1)).clicked() {
                    (self.job, self.chosen) = (k, Vec::new());
                }
            }
        });
    }
}
