//! What a scene gives as formulas: forces as arrows, and the lines that it asks for.

use crate::parts::pushes;
use crate::{Canvas, Stage, Theme};
use egui::Color32;
use physics::Vec3;
use runner::Run;
use runner::numbers::figures;
use runner::scene::key;

/// The greatest force in the first seconds sets the scale, until a greater one comes.
pub(super) fn arrows(stage: &Stage, canvas: &mut Canvas) {
    let (pushes, x) = (pushes(stage.run()), &stage.system().particles.x);
    let most = pushes.iter().map(|push| push.1.norm()).fold(0.0, f64::max);
    let length = stage.room.size() * if pushes.len() > 20 { 0.06 } else { 0.2 };
    for (i, f) in pushes {
        canvas.arrow(x[i], x[i] + f * (length / most.max(stage.room.force)), Theme::PURPLE);
    }
    if most.max(stage.room.force) > 0.0 {
        canvas.explain(Theme::PURPLE, format!("force of the formulas, to {} N", figures(most, 3)));
    }
}

/// A line through the particles that each `draw` names.
pub(super) fn lines(run: &Run, ghost: Option<Color32>, canvas: &mut Canvas) {
    let sections = [key::potential::SECTION, key::constraint::SECTION];
    for item in sections.into_iter().flat_map(|section| run.scene().items(section)) {
        let names = item.read(key::constraint::DRAW).unwrap_or_default();
        let place = |name: &String| Some(run.system().particles.x[run.names().find(name).ok()?]);
        let points: Vec<Vec3> = names.iter().filter_map(place).collect();
        canvas.path(&points, 2.0, ghost.unwrap_or(canvas.theme.steel()));
    }
}
