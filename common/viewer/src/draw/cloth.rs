//! A cloth: shaded, as links, or as a map of strain or stress.

use crate::{Canvas, ClothView, Stage, Theme};
use egui::Color32;
use physics::System;
use physics::cloth::{Cloth, Kind, Model};
use runner::numbers::figures;

/// From little to much. It grows lighter all the way, so it reads without colour too.
const MAP: [Color32; 5] = [
    Color32::from_rgb(68, 1, 84),
    Color32::from_rgb(59, 82, 139),
    Color32::from_rgb(33, 145, 140),
    Color32::from_rgb(94, 201, 98),
    Color32::from_rgb(253, 231, 37),
];

pub(super) fn draw(
    stage: &Stage,
    system: &System,
    lane: usize,
    ghost: Option<Color32>,
    canvas: &mut Canvas,
) {
    let Some(cloth) = &system.cloth else { return };
    let x = &system.particles.x[..cloth.particle_count()];
    if let Some(colour) = ghost {
        return canvas.mesh(x, cloth.triangles(), |_| [colour.gamma_multiply(0.5); 2]);
    }
    match stage.look.cloth {
        ClothView::Links => {
            for (kind, colour) in
                Kind::ALL.into_iter().zip([canvas.theme.ink(), Theme::ORANGE, Theme::GREEN]).rev()
            {
                let fem = matches!(cloth.model(), Model::Fem(_));
                if if fem { kind == Kind::Structural } else { cloth.kinds[kind as usize].on } {
                    let width = if kind == Kind::Bend { 2.6 } else { 1.0 };
                    cloth
                        .links(kind)
                        .map(|link| link.ends())
                        .for_each(|[a, b]| canvas.line(x[a], x[b], width, colour));
                    if lane == 0 {
                        canvas.explain(colour, kind.name());
                    }
                }
            }
            return;
        }
        ClothView::Shaded => {
            let front =
                if lane == 0 { Color32::from_rgb(238, 170, 60) } else { canvas.theme.series(lane) };
            let sides = [front, front.lerp_to_gamma(Color32::WHITE, 0.55)];
            // Faint checks show how the weave stretches and folds.
            let (columns, check) = cloth.grid().map_or((1, usize::MAX), |[columns, rows]| {
                (columns, (columns.max(rows) / 8).max(2))
            });
            let darker = sides.map(|side| side.lerp_to_gamma(Color32::BLACK, 0.13));
            canvas.mesh(x, cloth.triangles(), |i| {
                if (i % columns / check + i / columns / check) % 2 == 0 { sides } else { darker }
            });
        }
        view => {
            let stress = view == ClothView::Stress
                && matches!(stage.system().cloth.as_ref().map(Cloth::model), Some(Model::Fem(_)));
            // Variants share the scene's own scale, so that their colours can be compared.
            let values = intensity(system, stress);
            let own = if lane == 0 { None } else { Some(intensity(stage.system(), stress)) };
            let most = own
                .as_ref()
                .unwrap_or(&values)
                .iter()
                .fold(1e-9, |most: f64, &value| most.max(value));
            let top = 2_f64.powf(most.log2().ceil());
            canvas.mesh(x, cloth.triangles(), |i| [shade(values[i] / top); 2]);
            for (k, colour) in MAP.into_iter().enumerate().filter(|_| lane == 0) {
                let (name, unit) =
                    if stress { ("von Mises stress ", " N/m") } else { ("strain ", "%") };
                canvas.explain(
                    colour,
                    format!(
                        "{}{}{unit}",
                        if k == 0 { name } else { "" },
                        figures(top * k as f64 / 4.0, 3)
                    ),
                );
            }
        }
    }
    // A thread that a cut has left with no face would otherwise hold things up unseen.
    let mut faces = vec![0_u8; x.len()];
    cloth.triangles().iter().flatten().for_each(|&i| faces[i as usize] = 1);
    if faces.contains(&0) && !matches!(cloth.model(), Model::Fem(_)) {
        for [a, b] in cloth
            .links(Kind::Structural)
            .map(|link| link.ends())
            .filter(|&[a, b]| faces[a] & faces[b] == 0)
        {
            canvas.line(x[a], x[b], 1.2, Theme::ORANGE);
        }
    }
}

/// At each particle, the mean stress of its triangles or the mean |strain| of its links, in percent.
fn intensity(system: &System, stress: bool) -> Vec<f64> {
    let Some(cloth) = &system.cloth else { return Vec::new() };
    let (x, mut sums) = (&system.particles.x, vec![(0.0, 0.0); cloth.particle_count()]);
    let mut add = |i: usize, value: f64| sums[i] = (sums[i].0 + value, sums[i].1 + 1.0);
    if stress {
        for (triangle, value) in cloth.triangles().iter().zip(cloth.stress(x)) {
            triangle.iter().for_each(|&i| add(i as usize, value));
        }
    } else {
        for link in cloth.links(Kind::Structural) {
            let strain = 100.0 * link.strain(x).abs();
            link.ends().into_iter().for_each(|i| add(i, strain));
        }
    }
    sums.into_iter().map(|(sum, count): (f64, f64)| sum / count.max(1.0)).collect()
}

fn shade(share: f64) -> Color32 {
    let place = (share.clamp(0.0, 1.0) * 4.0) as f32;
    let k = (place as usize).min(3);
    MAP[k].lerp_to_gamma(MAP[k + 1], place - k as f32)
}
