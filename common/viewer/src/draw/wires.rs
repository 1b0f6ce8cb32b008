//! The wires, as they are at this moment.

use crate::Canvas;
use crate::parts::{outline, wires};
use egui::Color32;
use physics::System;

/// Of a `ghost` only those that move are drawn, as the rest lie where the scene's own do.
pub(super) fn draw(system: &System, time: f64, ghost: Option<Color32>, canvas: &mut Canvas) {
    let steel = canvas.theme.steel().lerp_to_gamma(Color32::WHITE, 0.15);
    let (wires, colour) = (wires(system), ghost.unwrap_or(steel));
    let smooth = (800 / wires.len().max(1)).max(100);
    for wire in wires.into_iter().filter(|wire| ghost.is_none() || wire.moves()) {
        let points =
            Vec::from_iter(outline(wire, wire.segment_count().unwrap_or(smooth).min(5000), time));
        canvas.path(&points, 3.5, colour);
        if wire.segment_count().is_some_and(|count| count <= 80) {
            points.iter().for_each(|&joint| canvas.ball(joint, 4.0, canvas.theme.steel()));
        }
        if !wire.is_closed() {
            let stops = points.first().into_iter().chain(points.last());
            stops.for_each(|&stop| canvas.ball(stop, 5.5, colour));
        }
    }
}
