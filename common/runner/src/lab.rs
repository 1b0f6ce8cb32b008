//! A lab: a name, some built-in scenes, and perhaps physics of its own.

use crate::input::text::nearest;
use crate::own_step::{OwnStep, fingerprint};
use crate::{Error, Result, Scene};
use physics::System;
use physics::lab::LabStep;
use std::path::Path;

/// One of the binaries.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Lab {
    /// The name of its command.
    pub name: &'static str,
    /// One line on what it teaches.
    pub about: &'static str,
    /// The name and text of each built-in scene. The first is the one that it opens on.
    pub scenes: &'static [(&'static str, &'static str)],
    extend: Option<fn(&Scene, &mut System)>,
    step: Option<OwnStep>,
}

/// The list of a lab's built-in scenes, read at compile time from its `scenes` folder.
#[macro_export]
macro_rules! scenes {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/", $name, ".toml")))),+]
    };
}

impl Lab {
    /// A lab with these built-in scenes.
    pub const fn new(
        name: &'static str,
        about: &'static str,
        scenes: &'static [(&'static str, &'static str)],
    ) -> Self {
        Self { name, about, scenes, extend: None, step: None }
    }

    /// Has `step` run every scene that it is written for. `source` is the text of its file, and
    /// `unedited` that text's fingerprint as the lab was handed out. If the two differ, the window
    /// opens with the engine's motion beside the lab's.
    #[must_use]
    pub const fn with_step(mut self, step: LabStep, source: &'static str, unedited: u32) -> Self {
        self.step = Some(OwnStep { step, source, is_edited: fingerprint(source) != unedited });
        self
    }

    /// Its own step, with the text of that file.
    #[doc(hidden)]
    pub fn own_step(&self) -> Option<(LabStep, &'static str)> {
        self.step.map(|own| (own.step, own.source))
    }

    /// Has `extend` add forces or constraints of your own to the system of every scene.
    #[must_use]
    pub const fn extended(mut self, extend: fn(&Scene, &mut System)) -> Self {
        self.extend = Some(extend);
        self
    }

    /// The scene in a file, or else the built-in one of that name, or else the first built-in one.
    pub fn scene(&self, name: Option<&Path>) -> Result<Scene> {
        let Some(path) = name else {
            let (name, text) = self.scenes.first().copied().unwrap_or(("empty", ""));
            return self.parse(name, text);
        };
        let plain_word = path.extension().is_none() && path.components().count() == 1;
        if plain_word && !path.is_file() {
            let (name, text) = self.built_in(&path.to_string_lossy()).map_err(|mut error| {
                let file = path.with_extension("toml");
                if file.is_file() {
                    error.fix = format!("did you mean {}?", file.display());
                }
                error
            })?;
            return self.parse(name, text);
        }
        Ok(self.adopt(Scene::open(path)?))
    }

    /// A scene of this lab from its text.
    pub fn parse(&self, name: &str, text: &str) -> Result<Scene> {
        Ok(self.adopt(Scene::parse(name, text)?))
    }

    /// The name and text of a built-in scene.
    pub fn built_in(&self, name: &str) -> Result<(&'static str, &'static str)> {
        self.scenes.iter().copied().find(|scene| scene.0.eq_ignore_ascii_case(name)).ok_or_else(
            || {
                let names: Vec<&str> = self.scenes.iter().map(|scene| scene.0).collect();
                let guess = nearest(name, &names).map(|near| format!("did you mean {near}? "));
                let fix = format!("{}`{} scenes` lists them", guess.unwrap_or_default(), self.name);
                Error::new(format!("there is no file or built-in scene called \"{name}\""), fix)
            },
        )
    }

    fn adopt(&self, mut scene: Scene) -> Scene {
        scene.own_step = self.step;
        match self.extend {
            Some(extend) => scene.extended(extend),
            None => scene,
        }
    }
}
