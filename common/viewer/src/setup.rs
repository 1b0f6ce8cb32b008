//! All that a session starts from: a scene, and what is to run beside it.

use crate::lane::Lane;
use physics::Vec3;
use runner::scene::key;
use runner::{Result, Scene, Value};

#[derive(Clone)]
pub(crate) struct Setup {
    /// The scene at time zero.
    pub scene: Scene,
    /// Other scenes that run beside it, such as an exercise's correct motion.
    pub ghosts: Vec<(String, Scene)>,
    /// Whether the engine runs beside it too, wherever the lab's own step runs it.
    pub engine_beside: bool,
    /// Whether to sample the constraint force even where that costs as much as a step.
    pub with_force: bool,
}

impl Setup {
    /// A student who has changed the lab's step gets the engine beside it, as the unmodified motion.
    pub fn of(scene: Scene, ghosts: Vec<(String, Scene)>) -> Self {
        let with_force = scene.read(key::view::PLOT).as_deref() == Some("force");
        Self { engine_beside: scene.step_is_edited(), scene, ghosts, with_force }
    }

    /// Sets keys from the start, in the ghosts too wherever they have them.
    pub fn with(mut self, changes: &[(String, Value)]) -> Result<Self> {
        let before = self.scene.clone();
        for (path, value) in changes {
            self.scene.set(path, value.clone())?;
        }
        if is_label_outdated(&before, &self.scene) {
            self.scene.set(key::view::LABEL.path, "")?;
        }
        for (_, ghost) in &mut self.ghosts {
            *ghost = ghost.with_live_changes(changes).unwrap_or_else(|_| ghost.clone());
        }
        Ok(self)
    }

    /// Its runs at time zero. The first is the scene's own.
    pub fn lanes(&self) -> Result<Vec<Lane>> {
        let scene = &self.scene;
        let label = scene.read(key::view::LABEL).unwrap_or_default();
        let mut lanes = vec![Lane::new(label, scene, Vec3::zeros())?];
        for ((name, variant), item) in
            scene.variants()?.into_iter().zip(scene.items(key::variant::SECTION))
        {
            lanes.push(Lane::new(name, &variant, item.read(key::variant::BESIDE))?);
        }
        for (name, ghost) in &self.ghosts {
            lanes.push(Lane::new(name.clone(), ghost, Vec3::zeros())?);
        }
        if self.engine_beside && lanes[0].run.simulation().code_reason().is_none() {
            let name = if scene.step_is_edited() { "unmodified" } else { "engine" };
            let mut on_engine = scene.clone();
            on_engine.hold(key::run::CODE.path, "engine")?;
            on_engine.hold(key::run::FAST.path, true)?; // so that a cloth's ghost costs little
            lanes.push(Lane::new(name.into(), &on_engine, Vec3::zeros())?);
        }
        Ok(lanes)
    }
}

/// A label such as "μ = 0.6" tells a scene from its variants. It is false once a key that they set
/// has changed.
pub(crate) fn is_label_outdated(before: &Scene, now: &Scene) -> bool {
    let variants = now.items(key::variant::SECTION).iter();
    let mut varied = variants.flat_map(|variant| variant.read(key::variant::SET)).flatten();
    now.read(key::view::LABEL).is_some()
        && varied.any(|(path, _)| before.get(&path) != now.get(&path))
}
