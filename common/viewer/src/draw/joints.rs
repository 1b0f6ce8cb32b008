//! Springs coloured by strain, rods by tension, and the areas and angles between particles.

use crate::{Canvas, Stage, Theme};
use egui::Color32;
use physics::Vec3;
use runner::Run;
use runner::numbers::{figures, short};
use runner::scene::Item;
use runner::scene::key;

/// The strain at which a spring has its full colour.
const FULL_STRAIN: f64 = 0.15;

/// `own` is whether this is the scene's own run, for which forces are known.
pub(super) fn draw(
    stage: &Stage,
    run: &Run,
    own: bool,
    ghost: Option<Color32>,
    canvas: &mut Canvas,
) {
    let (scene, system, theme) = (run.scene(), run.system(), canvas.theme);
    let x = &system.particles.x;
    let mut hovered: Option<(f32, Vec3, String)> = None;
    let mut offer = |a: Vec3, b: Vec3, text: &dyn Fn() -> String| {
        let near = stage
            .pointer()
            .and_then(|at| stage.camera.distance_to_line(at, a, b))
            .filter(|&apart| own && apart < 8.0);
        if let Some(apart) =
            near.filter(|&apart| hovered.as_ref().is_none_or(|best| apart < best.0))
        {
            hovered = Some((apart, (a + b) / 2.0, text()));
        }
    };

    let coiled = system.springs.len() <= 12;
    let width = if system.springs.len() > 500 { 0.8 } else { 2.0 };
    for spring in system.springs.iter().filter(|spring| !spring.cut) {
        let &[a, b] = spring.constraint.particles() else { continue };
        let length = (x[b] - x[a]).norm();
        let stretch = match spring.constraint.rows() {
            1 => spring.constraint.evaluate(0, &[x[a], x[b]], &mut [Vec3::zeros(); 2]),
            _ => length,
        };
        let strain = stretch / (length - stretch).max(0.1 * stage.room.size());
        let colour = ghost.unwrap_or(theme.signed(strain / FULL_STRAIN));
        if coiled {
            coil(x[a], x[b], 2.0, colour, canvas)
        } else {
            canvas.line(x[a], x[b], width, colour)
        }
        let force = spring.stiffness * stretch;
        offer(x[a], x[b], &|| {
            let how = if stretch < 0.0 { "squeezed" } else { "stretched" };
            format!("{how} {} m: {} N", figures(stretch.abs(), 3), figures(force.abs(), 3))
        });
    }
    if own
        && [key::spring::SECTION, key::lattice::SECTION]
            .iter()
            .any(|section| !scene.items(section).is_empty())
    {
        canvas.explain(Theme::VERMILION, "stretched 15%");
        canvas.explain(Theme::BLUE, "squeezed 15%");
    }

    let tensions =
        if own && !system.rods.is_empty() { &stage.reactions().tension[..] } else { &[] };
    let largest = tensions.iter().fold(0.0, |most: f64, tension| most.max(tension.abs()));
    let width = (15.0 / (system.rods.len() as f32).sqrt()).clamp(2.5, 4.5);
    for (k, rod) in system.rods.iter().enumerate().filter(|(_, rod)| !rod.cut) {
        let ([a, b], tension) = (rod.distance.between, tensions.get(k).copied().unwrap_or(0.0));
        let share = tension / largest.max(1e-9);
        let colour = ghost.unwrap_or(theme.signed(share.abs().sqrt().copysign(share)));
        canvas.line(x[a], x[b], width, colour);
        let (kind, name) =
            (if tension < 0.0 { "compression" } else { "tension" }, |i| run.names().name(i));
        offer(x[a], x[b], &|| {
            format!("{}–{}: {} N {kind}", name(a), name(b), short(tension.abs()))
        });
    }
    for (sign, colour, kind) in
        [(1.0, Theme::VERMILION, "tension"), (-1.0, Theme::BLUE, "compression")]
    {
        if let Some(most) = tensions.iter().map(|tension| sign * tension).reduce(f64::max) {
            let to = if most > 0.0 { format!("to {} N", figures(most, 3)) } else { "none".into() };
            canvas.explain(colour, format!("{kind}, {to}"));
        }
    }

    if ghost.is_none() {
        between_three(run, canvas);
    }
    for anchor in scene.items(key::anchor::SECTION) {
        let particle =
            anchor.read(key::anchor::PARTICLE).and_then(|name| run.names().find(&name).ok());
        if let (Some(i), Some(point)) = (particle, anchor.read(key::anchor::POINT)) {
            coil(point, x[i], 2.0, ghost.unwrap_or(theme.steel()), canvas);
            canvas.ball(point, 5.0, Theme::BLUE);
        }
    }
    if let Some((_, at, text)) = hovered {
        canvas.label(at, &text, theme.ink());
    }
}

/// An area is a tinted triangle, and an angle is an arc at its middle particle.
fn between_three(run: &Run, canvas: &mut Canvas) {
    let corners = |item: &Item| -> Option<[Vec3; 3]> {
        let place = |k: usize| {
            Some(run.system().particles.x[run.names().find(item.particles().get(k)?).ok()?])
        };
        Some([place(0)?, place(1)?, place(2)?])
    };
    for triangle in run.scene().items(key::area::SECTION).iter().filter_map(corners) {
        canvas.polygon(&triangle, Theme::SKY.gamma_multiply(0.35));
    }
    for [a, b, c] in run.scene().items(key::angle::SECTION).iter().filter_map(corners) {
        let (Some(u), Some(v)) = ((a - b).try_normalize(1e-9), (c - b).try_normalize(1e-9)) else {
            continue;
        };
        let aside = (v - u * u.dot(&v))
            .try_normalize(1e-6)
            .unwrap_or_else(|| u.cross(&canvas.camera.forward()));
        let (angle, radius) = (u.angle(&v), 0.35 * (a - b).norm().min((c - b).norm()));
        let along = |k: u8| angle * f64::from(k) / 12.0;
        let arc: Vec<Vec3> =
            (0..=12).map(|k| b + radius * (along(k).cos() * u + along(k).sin() * aside)).collect();
        canvas.path(&arc, 1.6, Theme::GREEN);
    }
}

/// A helix of nine turns, with a straight piece at each end.
pub(super) fn coil(a: Vec3, b: Vec3, width: f32, colour: Color32, canvas: &mut Canvas) {
    // Its turns keep their place round the axis as it swings across the view.
    let u = (b - a).cross(&canvas.camera.forward()).normalize() * canvas.metres(5.5);
    let v = u.cross(&(b - a).normalize());
    let turns = (0..=90).map(|k| {
        let (sin, cos) = (f64::from(k) * std::f64::consts::TAU / 10.0).sin_cos();
        a.lerp(&b, 0.15 + 0.7 * f64::from(k) / 90.0) + sin * u + cos * v
    });
    let ends = [[a, a.lerp(&b, 0.14)], [a.lerp(&b, 0.86), b]];
    canvas.path(&[&ends[0][..], &turns.collect::<Vec<_>>(), &ends[1]].concat(), width, colour);
}
