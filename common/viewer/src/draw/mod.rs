//! Drawing a system. Any lab can open any scene, so all that a scene can hold is drawn here.

mod cloth;
mod formulas;
mod joints;
mod room;
mod wires;

use crate::{Canvas, Stage, Theme};
use egui::Color32;
use physics::{System, Vec3};
use runner::numbers::figures;
use runner::scene::key;

pub(crate) fn scene(stage: &Stage, canvas: &mut Canvas) {
    room::grid(stage, canvas);
    if !stage.shown(0).diverged() {
        stage.surfaces.borrow_mut().draw(stage.shown(0), &stage.room, canvas);
    }
    for (k, lane) in stage.session.lanes.iter().enumerate() {
        let run = stage.shown(k);
        let (system, apart) = (run.system(), lane.beside != Vec3::zeros());
        // An exploded run is a mess of lines that would hide the others.
        if run.diverged() {
            continue;
        }
        canvas.shift = lane.beside;
        let ghost = (k > 0 && !apart).then(|| Theme::series(k).gamma_multiply(0.6));
        if ghost.is_none() {
            room::obstacles(stage, system, canvas);
        }
        wires::draw(system, run.time(), ghost, canvas);
        formulas::lines(run, ghost, canvas);
        cloth::draw(stage, system, k, ghost, canvas);
        joints::draw(stage, run, k == 0 && stage.wreck.is_none(), ghost, canvas);
        particles(system, ghost, canvas);
        if stage.look.trails && stage.wreck.is_none() {
            trails(stage, k, canvas);
        }
        if ghost.is_none() && stage.session.lanes.iter().any(|lane| lane.beside != Vec3::zeros()) {
            let top = label_place(system);
            canvas.label(top, &stage.session.lane_name(k), Theme::series(k));
        }
        if ghost.is_none() {
            mouse_spring(system, canvas);
        }
    }
    canvas.shift = Vec3::zeros();
    if stage.wreck.is_some() {
        return;
    }
    if let Some(&x) = stage.system().particles.x.get(stage.watched())
        && stage.look.plot.is_of_one_particle()
        && stage.run().scene().read(key::view::PARTICLE).is_some()
    {
        canvas.ring(x, 16.0, Theme::PURPLE);
        canvas.explain(Theme::PURPLE, "plotted");
    }
    if stage.look.arrows && stage.system().cloth.is_none() {
        arrows(stage, canvas);
    } else {
        formulas::arrows(stage, canvas);
    }
}

/// The middle of the pins that it hangs from, or else of the top of its bounds.
fn label_place(system: &System) -> Vec3 {
    let ([low, high], particles) = (system.bounds(), &system.particles);
    let pins = || (0..particles.len()).filter(|&i| particles.is_pinned(i)).map(|i| particles.x[i]);
    let middle = match pins().count() {
        0 => (low + high) / 2.0,
        count => pins().sum::<Vec3>() / count as f64,
    };
    Vec3::new(middle.x, middle.y, high.z)
}

/// Particles grow with their mass. A cloth shows only its pins.
fn particles(system: &System, ghost: Option<Color32>, canvas: &mut Canvas) {
    let (particles, cloth) =
        (&system.particles, system.cloth.as_ref().map_or(0, |cloth| cloth.particle_count()));
    let mut masses = particles.mass[cloth..].to_vec();
    masses.sort_by(f64::total_cmp);
    let usual = masses.get(masses.len() / 2).copied().unwrap_or(1.0);
    let size = (22.0 / (masses.len() as f32).sqrt()).clamp(2.0, 9.0);
    for (i, &x) in particles.x.iter().enumerate() {
        let colour =
            ghost.unwrap_or(if particles.is_pinned(i) { Theme::BLUE } else { Theme::ORANGE });
        if i >= cloth {
            let by_mass = if particles.is_pinned(i) {
                0.8
            } else {
                (particles.mass[i] / usual).cbrt().clamp(0.55, 2.4)
            };
            canvas.sphere(x, (canvas.metres(size) * by_mass).max(particles.radius[i]), colour);
        } else if particles.is_pinned(i) {
            canvas.ball(x, 5.0, colour);
        }
    }
}

fn mouse_spring(system: &System, canvas: &mut Canvas) {
    if let Some(grab) = system.mouse.grab {
        joints::coil(system.particles.x[grab.particle], grab.target, 2.0, Theme::GREEN, canvas);
        canvas.ring(grab.target, 5.0, Theme::GREEN);
    }
}

/// A variant's have its colour.
fn trails(stage: &Stage, k: usize, canvas: &mut Canvas) {
    let (lane, is_alone) = (&stage.session.lanes[k], stage.session.lanes.len() == 1);
    for (n, (i, trail)) in lane.trails.all.iter().enumerate() {
        let points =
            Vec::from_iter(trail.iter().copied().chain([lane.run.system().particles.x[*i]]));
        let colour = if is_alone {
            [Theme::GREEN, Theme::PURPLE, Theme::SKY][n % 3]
        } else {
            Theme::series(k)
        };
        for (age, ends) in points.windows(2).enumerate() {
            let strength = 0.1 + 0.9 * age as f32 / points.len() as f32;
            canvas.line(ends[0], ends[1], 1.6, colour.gamma_multiply(strength));
        }
    }
}

/// Forces share one scale, so that they can be compared by eye. It is fixed for the whole run.
fn arrows(stage: &Stage, canvas: &mut Canvas) {
    let (system, length) = (stage.system(), 0.07 * stage.room.size());
    let (particles, gravity) = (&system.particles, system.world.gravity);
    let free = || (0..particles.len()).filter(|&i| !particles.is_pinned(i)).take(200);
    let g = if gravity.norm() > 0.0 { gravity.norm() } else { 9.81 };
    let weight = free().map(|i| particles.mass[i] * g).fold(0.0, f64::max);
    let speed = runner::numbers::round_down(0.5 * (g * stage.room.size()).sqrt());
    for i in free() {
        let x = particles.x[i];
        canvas.arrow(x, x + stage.reactions().applied[i] * (length / weight), Theme::PURPLE);
        canvas.arrow(x, x + particles.v[i] * (length / speed), Theme::GREEN);
        canvas.arrow(x, x + stage.reactions().force[i] * (length / weight), Theme::VERMILION);
    }
    let most = free().map(|i| stage.reactions().applied[i].norm()).fold(0.0, f64::max);
    canvas.explain(Theme::PURPLE, format!("applied force ({} N at most)", figures(most, 3)));
    canvas.explain(Theme::VERMILION, "constraint force");
    canvas.explain(Theme::GREEN, "velocity");
}
