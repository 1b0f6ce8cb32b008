//! Reshaping the wire in the window, by typing formulas or by dragging control points.

use physics::Vec3;
use physics::wire::Wire;
use runner::numbers::figures;
use runner::scene::key;
use runner::{Error, Result, Scene, Value};
use viewer::egui::{self, Pos2};
use viewer::{Canvas, Stage, Theme, Tool};

/// A wire of formulas, or of more points than can be handled, gets this many control points.
const HANDLES: usize = 16;
const MOST_HANDLES: usize = 64;

/// `scene` with another wire, and each bead the same share of the way along it.
fn with_wire(scene: &Scene, unset: &[&str], set: &[(&str, Value)]) -> Result<Scene> {
    let mut new = scene.with_keys(key::wire::SECTION, unset, set)?;
    let (Some(before), Some(after)) = (scene.wire()?, new.wire()?) else { return Ok(new) };
    let ([low, high], [new_low, new_high]) = (before.range(), after.range());
    for (k, bead) in scene
        .items(key::bead::SECTION)
        .iter()
        .enumerate()
        .filter(|_| before.range() != after.range())
    {
        let share = (bead.read(key::bead::U).unwrap_or(low) - low) / (high - low);
        let share = if before.is_closed() { share.rem_euclid(1.0) } else { share };
        let u: f64 = figures(new_low + share * (new_high - new_low), 5).parse().unwrap_or(new_low);
        new.set(&key::bead::U.of(k), u.clamp(new_low, new_high))?;
    }
    Ok(new)
}

/// The text of x, y, z and the two ends of the range, as it is being typed.
#[derive(Default)]
pub struct Formulas {
    typed: [String; 5],
    /// What the scene had when the fields were last filled.
    known: [String; 5],
    /// Whether one of the fields had the focus in the last frame.
    was_typing: bool,
}

impl Formulas {
    pub fn show(&mut self, ui: &mut egui::Ui, stage: &mut Stage) {
        let wire = stage.run().scene().table(key::wire::SECTION);
        let by_points = wire.has(key::wire::POINTS) || wire.has(key::wire::FILE);
        let formula = |axis| if by_points { String::new() } else { wire.read(axis) };
        let end = |k: usize| {
            wire.read(key::wire::RANGE).map_or(String::new(), |ends| in_terms_of_pi(ends[k]))
        };
        let known =
            [formula(key::wire::X), formula(key::wire::Y), formula(key::wire::Z), end(0), end(1)];
        if known != self.known {
            (self.typed, self.known) = (known.clone(), known);
        }
        let mut is_typing = false;
        let mut field = |ui: &mut egui::Ui, name: &str, text: &mut String, width: f32| {
            let (label, hint) =
                (ui.label(name).id, if by_points { "a formula in u and t" } else { "" });
            let field = egui::TextEdit::singleline(text).desired_width(width).hint_text(hint);
            let field = ui.add(field).labelled_by(label);
            is_typing |= field.has_focus();
        };
        let [x, y, z, from, to] = &mut self.typed;
        for (name, text) in [("x", x), ("y", y), ("z", z)] {
            ui.horizontal(|ui| field(ui, name, text, f32::INFINITY));
        }
        ui.horizontal(|ui| {
            let width = 0.25 * ui.available_width();
            field(ui, "u from", from, width);
            field(ui, "to", to, width);
        });
        ui.horizontal(|ui| {
            let beads = stage.run().scene().items(key::bead::SECTION).len();
            if ui.button("+ bead").clicked() {
                stage.edit(with_one_more_bead(&stage.scene()));
            }
            if ui.add_enabled(beads > 1, egui::Button::new("− bead")).clicked() {
                stage.edit(
                    stage.scene().without_items(|section, k| {
                        (section, k) == (key::bead::SECTION, beads - 1)
                    }),
                );
            }
        });
        // Enter, or a click anywhere else, applies all five fields. Esc takes back what was typed.
        let entered = std::mem::replace(&mut self.was_typing, is_typing) && !is_typing;
        if entered && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.typed = self.known.clone();
        }
        if entered && self.typed != self.known && stage.edit(self.applied(&stage.scene())) {
            stage.frame();
        }
    }

    fn applied(&self, scene: &Scene) -> Result<Scene> {
        let or = |k: usize, usual: &str| {
            Value::from(if self.typed[k].trim().is_empty() { usual } else { self.typed[k].trim() })
        };
        let range = Value::List(vec![or(3, "0"), or(4, "2*pi")]);
        let keys = [("x", or(0, "0")), ("y", or(1, "0")), ("z", or(2, "0")), ("range", range)];
        let points = [
            key::wire::POINTS.name,
            key::wire::FILE.name,
            key::wire::SPLINE.name,
            key::wire::SCALE.name,
            key::wire::UP.name,
        ];
        // A wire that was closed stays so only if its ends still meet.
        with_wire(scene, &points, &keys).or_else(|_| {
            with_wire(scene, &[&points[..], &[key::wire::CLOSED.name]].concat(), &keys)
        })
    }
}

fn in_terms_of_pi(number: f64) -> String {
    match number / std::f64::consts::PI {
        1.0 => "pi".into(),
        -1.0 => "-pi".into(),
        turns if turns != 0.0 && (2.0 * turns).fract() == 0.0 => format!("{turns}*pi"),
        _ => number.to_string(),
    }
}

fn with_one_more_bead(scene: &Scene) -> Result<Scene> {
    let (names, count) = (scene.names()?, scene.items(key::bead::SECTION).len());
    let name = (count + 1..)
        .map(|k| format!("b{k}"))
        .find(|name| names.find(name).is_err())
        .unwrap_or_default();
    let [low, high] = scene.wire()?.as_ref().map_or([0.0, 1.0], Wire::range);
    // Steps of the golden ratio spread any number of beads evenly.
    let u = low + (high - low) * ((count + 1) as f64 * 0.618_034).fract();
    scene.with_item(
        "bead",
        &[("name", name.as_str().into()), ("u", figures(u, 4).parse().unwrap_or(low).into())],
    )
}

/// Moves, adds and removes the wire's control points. A wire of formulas becomes a spline.
#[derive(Default)]
pub struct Shape {
    removes: bool,
    /// The point being dragged.
    held: Option<usize>,
}

/// The control points, and whether they are the scene's own. Only a single wire at rest has any.
fn handles(stage: &Stage) -> (Vec<Vec3>, bool) {
    if !matches!(&stage.system().wires[..], [only] if !only.moves()) {
        return (Vec::new(), true);
    }
    let own = stage.run().scene().wire_points();
    let Some(wire) = stage
        .system()
        .beads
        .first()
        .map(|bead| bead.wire())
        .filter(|_| !(2..=MOST_HANDLES).contains(&own.len()))
    else {
        return (own, true);
    };
    let ([low, high], pieces) = (wire.range(), HANDLES - usize::from(!wire.is_closed()));
    (
        (0..HANDLES)
            .map(|k| tidy(wire.point(low + (high - low) * k as f64 / pieces as f64)))
            .collect(),
        false,
    )
}

/// Gives the wire its control points after this `change` to them.
fn reshape(stage: &mut Stage, change: impl FnOnce(&mut Vec<Vec3>)) -> bool {
    let (mut points, own) = handles(stage);
    change(&mut points);
    let closed = stage.system().beads.first().is_some_and(|bead| bead.wire().is_closed());
    let least = if closed { 3 } else { 2 };
    if !(least..=MOST_HANDLES).contains(&points.len()) {
        let cause = format!("this wire can have from {least} to {MOST_HANDLES} points here");
        return stage.edit(Err(Error::new(cause, "move one of its points instead")));
    }
    let mut keys = vec![("points", points.into_iter().collect()), ("closed", closed.into())];
    keys.extend((!own).then(|| ("spline", true.into())));
    stage.edit(with_wire(&stage.scene(), &["x", "y", "z", "range", "file", "scale", "up"], &keys))
}

/// The point of the wire under the pointer, and its place in the list of control points.
fn on_wire(stage: &Stage, at: Pos2) -> Option<(usize, Vec3)> {
    const SAMPLES: usize = 2000;
    let (wire, handles) = (stage.system().beads.first()?.wire(), handles(stage).0);
    let [low, high] = wire.range();
    let along = |k: usize| wire.point(low + (high - low) * k as f64 / SAMPLES as f64);
    let samples: Vec<Vec3> = (0..SAMPLES).map(along).collect();
    let (clicked, _) = stage.camera.nearest(&samples, at).filter(|near| near.1 < 10.0)?;
    let apart = |k: usize, x: &Vec3| (samples[k] - x).norm();
    let sample_at = |x: &Vec3| (0..SAMPLES).min_by(|&a, &b| apart(a, x).total_cmp(&apart(b, x)));
    let before = handles.get(1..)?.iter().filter(|x| sample_at(x) < Some(clicked)).count();
    Some((1 + before, tidy(samples[clicked])))
}

fn tidy(x: Vec3) -> Vec3 {
    x.map(|c| (c * 1e4).round() / 1e4 + 0.0)
}

impl Tool for Shape {
    fn name(&self) -> (&'static str, char) {
        ("Shape", 'e')
    }

    fn hint(&self) -> String {
        match self.removes {
            true => "click a green point to remove it".into(),
            false => "drag a green point, or drag the wire itself to add one".into(),
        }
    }

    fn typed(&mut self, key: char) {
        self.removes = key == '2' || (self.removes && key != '1');
    }

    fn press(&mut self, stage: &mut Stage, at: Pos2) -> bool {
        let near = stage.camera.nearest(&handles(stage).0, at).filter(|near| near.1 < 12.0);
        match (near, on_wire(stage, at)) {
            (Some((k, _)), _) if self.removes => _ = reshape(stage, |points| _ = points.remove(k)),
            (Some((k, _)), _) => self.held = Some(k),
            (None, Some((k, point))) if !self.removes => {
                self.held = reshape(stage, |points| points.insert(k, point)).then_some(k);
            }
            _ => return false,
        }
        true
    }

    fn is_dragging(&self) -> bool {
        self.held.is_some()
    }

    fn drag(&mut self, stage: &mut Stage, at: Pos2) {
        let Some(k) = self.held else { return };
        let Some(&from) = handles(stage).0.get(k) else { return };
        let to = tidy(stage.point_at(at, from));
        reshape(stage, |points| points[k] = to);
    }

    fn release(&mut self, _stage: &mut Stage) {
        self.held = None;
    }

    fn draw(&self, stage: &Stage, canvas: &mut Canvas) {
        handles(stage).0.into_iter().for_each(|point| canvas.ring(point, 6.0, Theme::GREEN));
    }

    fn controls(&mut self, ui: &mut egui::Ui, _stage: &mut Stage) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.removes, false, "1 move or add");
            ui.selectable_value(&mut self.removes, true, "2 remove");
        });
    }
}
