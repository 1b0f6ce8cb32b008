//! The ground grid, the walls and the solid obstacles.

use crate::{Canvas, Stage, Theme};
use physics::contact::Shape;
use physics::{System, Vec3};
use runner::numbers::short;
use std::f64::consts::{PI, TAU};

pub(super) fn grid(stage: &Stage, canvas: &mut Canvas) {
    let (room, size) = (&stage.room, stage.room.size());
    let decade = 10_f64.powf((size / 8.0).log10().floor());
    let pitch = [1.0, 2.0, 5.0, 10.0]
        .map(|k| k * decade)
        .into_iter()
        .find(|pitch| size / pitch <= 14.0)
        .unwrap_or(size);
    let lines = |k: usize| {
        let margin = (0.1 * size).max(0.25 * size - (room.high[k] - room.low[k]) / 2.0);
        [((room.low[k] - margin) / pitch).floor(), ((room.high[k] + margin) / pitch).ceil()]
    };
    let (spans, faint, z) =
        ([lines(0), lines(1)], canvas.theme.faint(), room.ground - 0.004 * size);
    for (k, other) in [(0, 1), (1, 0)] {
        for line in 0..=((spans[k][1] - spans[k][0]) as usize).min(60) {
            let end = |along: f64| {
                Vec3::ith(k, (spans[k][0] + line as f64) * pitch)
                    + Vec3::ith(other, along * pitch)
                    + z * Vec3::z()
            };
            canvas.line(end(spans[other][0]), end(spans[other][1]), 1.0, faint);
        }
    }
    canvas.explain(faint, format!("grid {} m", short(pitch)));
}

pub(super) fn obstacles(stage: &Stage, system: &System, canvas: &mut Canvas) {
    for obstacle in &system.obstacles {
        let (centre, steel) = (obstacle.center, canvas.theme.steel());
        let colour = if obstacle.material.sticky.is_some() { Theme::GREEN } else { steel };
        let solid = colour.lerp_to_gamma(Theme::SKY, 0.45);
        // Cloth touches only at its particles, and its faces dip in between. So draw a little small.
        let inset = if system.cloth.is_some() { 0.006 * stage.room.size() } else { 0.0 };
        let less = |size: f64| (size - inset).max(0.8 * size);
        match obstacle.shape {
            Shape::Sphere { radius } => capsule(centre, Vec3::zeros(), less(radius), solid, canvas),
            Shape::Capsule { half_axis, radius } => {
                capsule(centre, half_axis, less(radius), solid, canvas)
            }
            Shape::Box { half, axes } => {
                for (k, side) in (0..3).flat_map(|k| [(k, -1.0), (k, 1.0)]) {
                    let edge = |k: usize| axes.column(k % 3) * less(half[k % 3]);
                    let (middle, u, v) = (centre + side * edge(k), edge(k + 1), edge(k + 2));
                    canvas.polygon(
                        &[middle + u + v, middle - u + v, middle - u - v, middle + u - v],
                        solid,
                    );
                }
            }
            _ => {
                let (gap, normal) = obstacle.distance(canvas.camera.eye());
                let mut corners = stage.room.face(obstacle, &system.obstacles);
                corners.iter_mut().for_each(|corner| *corner -= normal * 0.002 * stage.room.size());
                // A wall between the camera and the scene is only outlined.
                if gap > 0.0 || stage.room.plane.is_some() {
                    canvas.polygon(&corners, colour.gamma_multiply(0.2));
                }
                corners.extend(corners.first().copied());
                canvas.path(&corners, 1.5, colour);
            }
        }
    }
}

/// A ball that has been pulled apart along `half_axis`.
fn capsule(centre: Vec3, half_axis: Vec3, radius: f64, colour: egui::Color32, canvas: &mut Canvas) {
    const AROUND: u32 = 40;
    const RINGS: u32 = 22;
    let axis = half_axis.try_normalize(1e-12).unwrap_or_else(Vec3::z);
    let u = axis.cross(&Vec3::ith(axis.iamin(), 1.0)).normalize();
    let (v, mut points, mut triangles) = (axis.cross(&u), Vec::new(), Vec::new());
    for ring in 0..RINGS {
        // The two middle rings are both at the equator, one at each end of the axis.
        let (end, step) = if ring < RINGS / 2 { (half_axis, ring) } else { (-half_axis, ring - 1) };
        let down = PI * f64::from(step) / f64::from(RINGS - 2);
        for k in 0..AROUND {
            let round = TAU * f64::from(k) / f64::from(AROUND);
            points.push(
                centre
                    + end
                    + radius
                        * (down.cos() * axis + down.sin() * (round.cos() * u + round.sin() * v)),
            );
            let [a, b] = [k, (k + 1) % AROUND].map(|k| ring * AROUND + k);
            if ring + 1 < RINGS {
                triangles.extend([[a, a + AROUND, b], [b, a + AROUND, b + AROUND]]);
            }
        }
    }
    canvas.mesh(&points, &triangles, None, |_| [colour; 2]);
}
