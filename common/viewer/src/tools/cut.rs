//! Cutting with a stroke.

use super::{Tool, pick};
use crate::{Canvas, Stage, Theme};
use egui::{Pos2, Stroke};
use runner::Action;

/// Draws a red stroke, and on release cuts all that it crosses on the screen.
#[derive(Default)]
pub struct Cut {
    stroke: Vec<Pos2>,
}

impl Tool for Cut {
    fn name(&self) -> (&'static str, char) {
        ("Tear", 'c')
    }

    fn hint(&self) -> String {
        "drag to draw a stroke; let go to cut all that it crosses".into()
    }

    fn press(&mut self, _stage: &mut Stage, at: Pos2) -> bool {
        self.stroke = vec![at];
        true
    }

    fn cancel(&mut self) {
        self.stroke.clear();
    }

    fn is_dragging(&self) -> bool {
        !self.stroke.is_empty()
    }

    fn drag(&mut self, _stage: &mut Stage, at: Pos2) {
        if self.stroke.last().is_some_and(|last| last.distance(at) > 4.0) {
            self.stroke.push(at);
        }
    }

    fn release(&mut self, stage: &mut Stage) {
        let stroke = std::mem::take(&mut self.stroke);
        if stroke.len() < 2 {
            return;
        }
        // Over a variant that stands aside, the stroke is meant for the same place on each of them.
        let middle = stroke[(stroke.len() - 1) / 2].lerp(stroke[stroke.len() / 2], 0.5);
        let camera = stage
            .camera
            .shifted(-pick(stage, middle).map(|picked| picked.beside).unwrap_or_default());
        let on_screen = |&at: &Pos2| camera.on_plane(at, camera.focus(), camera.forward());
        let round =
            |x: physics::Vec3| x.map(|c| runner::numbers::figures(c, 6).parse().unwrap_or(c));
        stage.act(Action::CutFrom(
            stroke.iter().map(on_screen).map(round).collect(),
            round(camera.eye()),
        ));
    }

    fn draw(&self, _stage: &Stage, canvas: &mut Canvas) {
        canvas.painter.line(self.stroke.clone(), Stroke::new(3.0 * canvas.theme.scale, Theme::RED));
    }
}
