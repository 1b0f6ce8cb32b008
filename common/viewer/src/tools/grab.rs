//! Grabbing a particle, pinning it, and choosing it for the plots.

use super::{Tool, pick, tidy};
use crate::{Canvas, Plot, Stage, Theme};
use egui::Pos2;
use physics::Vec3;
use physics::contact::Shape;
use runner::Action;
use runner::scene::key;

/// Drags the nearest particle by the mouse spring, or moves a pin or a solid obstacle.
#[derive(Default)]
pub struct Grab {
    held: Option<Held>,
}

struct Held {
    /// The obstacle's name, if it is not a particle that is held.
    obstacle: Option<String>,
    /// The drag stays level with this point.
    through: Vec3,
    /// From the point under the pointer to the target.
    offset: Vec3,
}

/// The solid obstacle under the pointer, and how deep it is there.
fn obstacle_at(stage: &Stage, at: Pos2) -> Option<(usize, f64)> {
    let (eye, camera) = (stage.camera.eye(), &stage.camera);
    let ray = (camera.on_plane(at, camera.focus(), camera.forward()) - eye).normalize();
    let all = stage.system().obstacles.iter().enumerate();
    let solids = all.filter(|(_, one)| !matches!(one.shape, Shape::Wall { .. }));
    let hits = solids.filter_map(|(k, obstacle)| {
        // Each stride is the distance to the solid, so none can pass through it.
        let reach = (0..60)
            .fold(0.0, |reach, _| reach + obstacle.distance(eye + reach * ray).0.clamp(0.0, 1e6));
        (obstacle.distance(eye + reach * ray).0 < 1e-3 * stage.room.size()).then_some((k, reach))
    });
    hits.min_by(|a, b| a.1.total_cmp(&b.1))
}

impl Tool for Grab {
    fn name(&self) -> (&'static str, char) {
        ("Grab", 'g')
    }

    fn hint(&self) -> String {
        "drag the nearest particle by a spring; let go to throw it".into()
    }

    fn press(&mut self, stage: &mut Stage, at: Pos2) -> bool {
        let picked = pick(stage, at);
        let in_front = |depth: f64| {
            picked.as_ref().is_some_and(|p| {
                p.apart < 10.0 && (p.drawn - stage.camera.eye()).norm() < depth * 1.01
            })
        };
        if let Some((k, _)) = obstacle_at(stage, at).filter(|&(_, depth)| !in_front(depth)) {
            let through = stage.system().obstacles[k].center;
            let obstacle = stage.run().scene().obstacle_names().into_iter().nth(k);
            self.held = obstacle.is_some().then(|| Held {
                obstacle,
                through,
                offset: through - stage.point_at(at, through),
            });
        } else if let Some(picked) = picked {
            // A pin jumps to the mouse, so it is taken only by a press right on it.
            let particles = &stage.system().particles;
            let mut particle = picked.particle;
            if particles.is_pinned(particle) && picked.apart > 14.0 {
                let free = |i: usize| {
                    if particles.is_pinned(i) {
                        Vec3::repeat(f64::NAN)
                    } else {
                        particles.x[i] + picked.beside
                    }
                };
                let Some((nearest, _)) =
                    stage.camera.nearest(&(0..particles.len()).map(free).collect::<Vec<_>>(), at)
                else {
                    return false;
                };
                particle = nearest;
            }
            let (through, offset) = (particles.x[particle] + picked.beside, -picked.beside);
            let name = stage.run().names().name(particle);
            stage.act(Action::Grab(name, tidy(stage, stage.point_at(at, through) + offset)));
            self.held = Some(Held { obstacle: None, through, offset });
        }
        self.held.is_some()
    }

    fn is_dragging(&self) -> bool {
        self.held.is_some()
    }

    fn drag(&mut self, stage: &mut Stage, at: Pos2) {
        let Some(held) = &self.held else { return };
        let target = tidy(stage, stage.point_at(at, held.through) + held.offset);
        stage.act(
            held.obstacle.clone().map_or(Action::Target(target), |name| Action::Move(name, target)),
        );
    }

    fn release(&mut self, stage: &mut Stage) {
        if self.held.take().is_some_and(|held| held.obstacle.is_none()) {
            stage.act(Action::Release);
        }
    }
}

/// Pins or frees the particle under the pointer.
#[derive(Default)]
#[non_exhaustive]
pub struct Pin;

/// How near a click must be, in points.
const REACH: f32 = 30.0;

/// A pin is drawn larger than a cloth's cells, so a click on one frees it and not its neighbour.
fn to_toggle(stage: &Stage, at: Pos2) -> Option<(usize, Vec3)> {
    let picked = pick(stage, at).filter(|picked| picked.apart < REACH)?;
    let particles = &stage.system().particles;
    let pins: Vec<usize> = (0..particles.len()).filter(|&i| particles.is_pinned(i)).collect();
    let places: Vec<Vec3> = pins.iter().map(|&i| particles.x[i] + picked.beside).collect();
    let on_pin = stage.camera.nearest(&places, at).filter(|&(_, apart)| apart < 7.0);
    Some(on_pin.map_or((picked.particle, picked.drawn), |(k, _)| (pins[k], places[k])))
}

impl Tool for Pin {
    fn name(&self) -> (&'static str, char) {
        ("Pin", 'p')
    }

    fn hint(&self) -> String {
        "click a particle to pin it, or a blue pin to free it".into()
    }

    fn press(&mut self, stage: &mut Stage, at: Pos2) -> bool {
        let Some((i, _)) = to_toggle(stage, at) else { return false };
        let name = stage.run().names().name(i);
        stage.act(if stage.system().particles.is_pinned(i) {
            Action::Unpin(name)
        } else {
            Action::Pin(name)
        });
        true
    }

    fn draw(&self, stage: &Stage, canvas: &mut Canvas) {
        if let Some((_, place)) = stage.pointer().and_then(|at| to_toggle(stage, at)) {
            canvas.ring(place, 9.0, Theme::BLUE);
        }
    }
}

/// Chooses the particle that the third plot follows.
pub(crate) struct Watch;

impl Tool for Watch {
    fn name(&self) -> (&'static str, char) {
        ("Plot", '.')
    }

    fn hint(&self) -> String {
        "click a particle to plot it".into()
    }

    fn press(&mut self, stage: &mut Stage, at: Pos2) -> bool {
        let Some((i, _)) = to_toggle(stage, at) else { return false };
        stage.set(key::view::PARTICLE.path, stage.run().names().name(i).as_str());
        if !stage.look.plot.is_of_one_particle() {
            stage.look.plot = Plot::Position;
        }
        true
    }

    fn draw(&self, stage: &Stage, canvas: &mut Canvas) {
        if let Some((i, place)) = stage.pointer().and_then(|at| to_toggle(stage, at)) {
            canvas.label(place, &stage.run().names().name(i), canvas.theme.ink());
        }
    }
}
