//! A lab's window with no screen. egui_kittest finds its controls by their labels.

use constraint_labs_tests::{json, lab};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use std::path::PathBuf;
use std::time::{Duration, Instant};
use viewer::egui::accesskit::Role;
use viewer::egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Shape};
use viewer::{Stage, Unseen};

pub struct Window {
    pub harness: Harness<'static, Unseen>,
    name: &'static str,
    folder: tempfile::TempDir,
}

impl Window {
    /// Opens the lab `name`, paused, on `scene` if one is given.
    pub fn open(name: &'static str, scene: Option<&str>) -> Self {
        let (lab, tools) = match name {
            "bead" => (bead::LAB, bead::tools()),
            "springs" => (springs::LAB, springs::tools()),
            "cloth" => (cloth::LAB, cloth::tools()),
            _ => (linkage::LAB, linkage::tools()),
        };
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.toml");
        let file = scene.map(|text| std::fs::write(&path, text).map(|()| path.as_path()).unwrap());
        let unseen = Unseen::new(lab, tools, lab.scene(file).unwrap()).unwrap();
        let builder = Harness::builder().with_size([1280.0, 720.0]);
        let mut harness =
            builder.build_ui_state(|ui, unseen: &mut Unseen| unseen.frame(ui), unseen);
        harness.run_steps(4);
        Self { harness, name, folder }
    }

    pub fn stage(&self) -> &Stage {
        self.harness.state().stage()
    }

    /// Presses each of these: a character, or a key's name as in `Enter` and `ctrl+Z`.
    pub fn keys(&mut self, keys: &str) {
        for word in keys.split(' ') {
            let key = || Key::from_name(word.trim_start_matches("ctrl+")).expect("a key's name");
            match word {
                "Space" => self.write_text(" "),
                _ if word.chars().count() == 1 => self.write_text(word),
                _ if word.starts_with("ctrl+") => {
                    self.harness.key_press_modifiers(Modifiers::COMMAND, key())
                }
                _ => self.harness.key_press(key()),
            }
            self.harness.run_steps(3);
        }
    }

    pub fn write_text(&mut self, text: &str) {
        self.harness.event(Event::Text(text.into()));
    }

    /// Replaces the text of the field that has the focus, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.keys("ctrl+A");
        self.write_text(text);
        self.keys("Enter");
    }

    /// Whether these words are anywhere in the window.
    pub fn shows(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    /// Waits for the button whose label has these words, and clicks it.
    pub fn press(&mut self, words: &str) {
        self.wait_for(words, |window| window.shows(words));
        self.harness.run_steps(3);
        self.harness.get_by_label_contains(words).click();
        self.harness.run_steps(3);
    }

    /// Clicks the control with exactly this label.
    pub fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.harness.run_steps(3);
    }

    /// Types into the field with this label, and presses Enter.
    pub fn fill(&mut self, label: &str, text: &str) {
        let mut named = self.harness.get_all_by_label(label);
        let is_field =
            |role| matches!(role, Role::SpinButton | Role::TextInput | Role::MultilineTextInput);
        named.find(|node| is_field(node.accesskit_node().role())).expect(label).focus();
        drop(named);
        self.harness.run_steps(3);
        self.enter(text);
    }

    /// Where particle `name` is on the screen.
    pub fn place_of(&self, name: &str) -> [f32; 2] {
        let i = self.stage().run().names().find(name).unwrap();
        self.stage().camera.project(self.stage().system().particles.x[i]).unwrap().into()
    }

    /// Pulls particle `name` aside for a moment, and lets the run go on a little.
    pub fn throw(&mut self, name: &str) {
        self.harness.hover_at(self.place_of(name).into());
        self.keys("Enter Up Up Up");
        self.play(0.05);
        self.keys("Enter");
        self.play(0.05);
    }

    /// Every piece of text that was painted in the last frame, with its place.
    pub fn painted(&self) -> Vec<(String, Rect)> {
        let shapes = self.harness.output().shapes.iter();
        let text = |shape: &Shape| match shape {
            Shape::Text(text) => Some((text.galley.text().into(), text.visual_bounding_rect())),
            _ => None,
        };
        shapes.filter_map(|clipped| text(&clipped.shape)).collect()
    }

    pub fn paints(&self, words: &str) -> bool {
        self.painted().iter().any(|text| text.0.contains(words))
    }

    /// Presses at the first point, moves through the rest and lets go. One point is a click.
    pub fn drag(&mut self, points: &[[f32; 2]]) {
        let button = |&at: &[f32; 2], pressed| Event::PointerButton {
            pos: at.into(),
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.harness.hover_at(points[0].into());
        self.harness.event(button(&points[0], true));
        points.iter().for_each(|&at| self.harness.hover_at(Pos2::from(at)));
        self.harness.event(button(&points[points.len() - 1], false));
        self.harness.run_steps(3);
    }

    /// The limit only keeps a failure from hanging.
    pub fn wait_for(&mut self, what: &str, done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !done(self) {
            assert!(start.elapsed().as_secs() < 120, "gave up waiting for {what}");
            std::thread::sleep(Duration::from_millis(10));
            self.harness.step();
        }
    }

    /// Plays until the run is `seconds` further on, and pauses.
    pub fn play(&mut self, seconds: f64) {
        let end = self.stage().run().time() + seconds;
        self.keys("Space");
        self.wait_for("time to pass", |window| window.stage().run().time() >= end);
        self.keys("Space");
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes the file `name` through the dialog that `key` opens, and returns its text.
    pub fn write(&mut self, key: &str, name: &str) -> String {
        let path = self.path(name);
        self.keys(key);
        self.enter(path.to_str().unwrap());
        self.wait_for(name, |_| path.exists());
        std::fs::read_to_string(path).unwrap()
    }

    /// Saves the scene, and returns it.
    pub fn save(&mut self, name: &str) -> runner::Scene {
        self.write("ctrl+S", name);
        runner::Scene::open(&self.path(name)).unwrap()
    }

    /// What the lab's `command` prints for a saved scene.
    pub fn ask(&self, command: &str, name: &str, flags: &[&str]) -> serde_json::Value {
        let mut lab = lab(self.name);
        json(&lab.args([command, "--json"]).arg(self.path(name)).args(flags).output().unwrap())
    }
}
