//! What the mouse can do in the view. The arrow keys and Enter drive the same tools.

mod build;
mod cut;
mod grab;

pub use build::Build;
pub use cut::Cut;
pub(crate) use grab::Watch;
pub use grab::{Grab, Pin};

use crate::{Canvas, Stage};
use egui::Pos2;
use physics::Vec3;

/// One mode of the mouse.
pub trait Tool {
    /// Its name, and the key that turns it on and off.
    fn name(&self) -> (&'static str, char);

    /// One line on what the mouse does now.
    fn hint(&self) -> String;

    /// The button goes down. If this returns false, the drag turns the camera instead.
    fn press(&mut self, stage: &mut Stage, at: Pos2) -> bool;

    /// The pointer moves with the button down.
    fn drag(&mut self, _stage: &mut Stage, _at: Pos2) {}

    /// The button comes up.
    fn release(&mut self, _stage: &mut Stage) {}

    /// Esc is pressed: it forgets whatever is half done. If the button is down, `release` follows,
    /// and the window takes back what the drag has changed.
    fn cancel(&mut self) {}

    /// Whether the last press began a drag. If so, Enter holds on until it is pressed again.
    fn is_dragging(&self) -> bool {
        false
    }

    /// The tool is chosen.
    fn begin(&mut self, _stage: &mut Stage) {}

    /// Whether it works on the scene's start, so that playing leaves it.
    fn needs_pause(&self) -> bool {
        false
    }

    /// A key that the window has no use for is typed.
    fn typed(&mut self, _key: char) {}

    /// Adds to the 3D view.
    fn draw(&self, _stage: &Stage, _canvas: &mut Canvas) {}

    /// Adds controls beneath the row of tools.
    fn controls(&mut self, _ui: &mut egui::Ui, _stage: &mut Stage) {}
}

/// The particle under the pointer.
struct Picked {
    /// In the scene's own run.
    particle: usize,
    /// How far from the pointer it appears, in points.
    apart: f32,
    /// Where it is drawn, and how much of that is because its variant stands aside.
    drawn: Vec3,
    beside: Vec3,
}

fn pick(stage: &Stage, at: Pos2) -> Option<Picked> {
    let own = stage.system().particles.len();
    let lanes = stage.session.lanes.iter().enumerate();
    let drawn_apart = lanes.filter(|(k, lane)| {
        *k == 0 || (lane.beside != Vec3::zeros() && lane.run.system().particles.len() == own)
    });
    let candidates = drawn_apart.filter_map(|(_, lane)| {
        let x = &lane.run.system().particles.x;
        let (particle, apart) = stage.camera.shifted(-lane.beside).nearest(x, at)?;
        Some(Picked { particle, apart, drawn: x[particle] + lane.beside, beside: lane.beside })
    });
    candidates.min_by(|a, b| a.apart.total_cmp(&b.apart))
}

/// A point with the digits that no mouse can mean taken off, so that saved scenes read well.
fn tidy(stage: &Stage, point: Vec3) -> Vec3 {
    let scale = 10_f64.powf(3.0 - stage.room.size().log10().floor()).max(1.0);
    // Rounding would leave a slanted plane, or one at a height that is not round.
    let flat = |k: usize| stage.room.plane.is_some_and(|normal| normal[k] != 0.0);
    let snapped = |k: usize| (point[k] * scale).round() / scale + 0.0;
    let slanted = (0..3).filter(|&k| flat(k)).count() > 1;
    Vec3::from_fn(|k, _| match () {
        _ if slanted => point[k],
        _ if flat(k) && (snapped(k) - point[k]).abs() > 1e-9 => point[k],
        _ => snapped(k),
    })
}
