//! The cloth lab's part of the window: its tools, a switch between models, and the resolution.

use physics::cloth::Model;
use physics::{Solver, fastest_frequency};
use runner::numbers::percent;
use runner::scene::key;
use runner::{Run, Scene, Value};
use viewer::{Plot, Stage, Tool, Tools, egui, tools};

#[derive(Default)]
pub struct ClothTools {
    /// The number of pieces, and the number of links when they were counted.
    pieces: (usize, usize),
}

/// Each model's name, its `cloth.model`, and the solver that goes with it.
const MODELS: [(&str, &str, Solver); 4] = [
    ("PBD", "links", Solver::Projection),
    ("springs", "springs", Solver::Projection),
    ("XPBD", "springs", Solver::Xpbd),
    ("FEM", "fem", Solver::Multiplier),
];

impl Tools for ClothTools {
    fn mouse(&self) -> Vec<Box<dyn Tool>> {
        vec![
            Box::new(tools::Cut::default()),
            Box::new(tools::Pin::default()),
            Box::new(tools::Grab::default()),
        ]
    }

    fn plot(&self) -> Plot {
        Plot::Strain
    }

    fn follow(&mut self, stage: &Stage) {
        if let Some(cloth) =
            stage.system().cloth.as_ref().filter(|cloth| cloth.link_count() != self.pieces.1)
        {
            self.pieces = (cloth.pieces(), cloth.link_count());
        }
    }

    fn controls(&mut self, ui: &mut egui::Ui, stage: &mut Stage) {
        let Some((model, grid)) =
            stage.system().cloth.as_ref().map(|cloth| (cloth.model(), cloth.grid()))
        else {
            return;
        };
        let now = match (model, stage.run().simulation().method().solver) {
            (Model::Fem(_), _) => "FEM",
            (_, Solver::Xpbd) => "XPBD",
            (Model::Springs, _) => "springs",
            (_, Solver::Projection) => "PBD",
            _ => "",
        };
        egui::CollapsingHeader::new("Model").default_open(true).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (name, model, solver) in MODELS {
                    if ui.selectable_label(name == now, name).clicked() && name != now {
                        let scenes = Vec::from_iter(stage.runs().map(|(_, run)| run.scene()));
                        stage.set_all(switch(&scenes, model, solver));
                    }
                }
            });
            let Some(before) = grid else { return };
            let mut sides = before;
            viewer::row(ui, "particles", |ui| {
                for side in &mut sides {
                    let field =
                        egui::DragValue::new(side).range(2..=512).clamp_existing_to_range(false);
                    ui.add(field.speed(0.2).update_while_editing(false));
                }
            });
            if sides != before {
                stage.set_all(resample(&stage.scene(), before, sides));
            }
        });
    }

    fn readouts(&self, stage: &Stage) -> Vec<(String, String)> {
        let measure = |run: &Run| {
            let (cloth, x) = (run.system().cloth.as_ref()?, &run.system().particles.x);
            let lowest = x[..cloth.particle_count()].iter().map(|x| x.z).reduce(f64::min)?;
            Some((format!("{:.2} mm", 1e3 * lowest), cloth.strain(x).map(|s| percent(Some(s)))))
        };
        let Some((lowest, [mean, most])) = measure(stage.run()) else { return Vec::new() };
        let pieces =
            if self.pieces.0 == 1 { "1 piece".into() } else { format!("{} pieces", self.pieces.0) };
        let links = ("links".into(), format!("{} in {pieces}", self.pieces.1));
        if stage.runs().count() == 1 {
            return vec![
                ("lowest point".into(), format!("z = {lowest}")),
                ("strain".into(), format!("{mean} mean, {most} greatest")),
                links,
            ];
        }
        let sound = stage.runs().filter(|(_, run)| !run.diverged());
        let rows = sound.filter_map(|(name, run)| {
            let (lowest, [_, most]) = measure(run)?;
            Some((name, format!("strain to {most}, lowest z = {lowest}")))
        });
        rows.chain([links]).collect()
    }
}

/// The keys that change the model of a scene and its variants. An explicit model gets the substeps
/// that the stiffest of them needs to be stable.
fn switch(scenes: &[&Scene], model: &str, solver: Solver) -> Vec<(String, Value)> {
    let needs = |&scene: &&Scene| {
        let mut after = scene.clone();
        let system = after.set(key::cloth::MODEL.path, model).and_then(|()| after.system()).ok()?;
        // Verlet needs ω h < 2. Stretching and folding raise ω, so leave room.
        // The mouse's damper on the lightest particle needs kd h / m < 1 as well.
        let damper = system.mouse.damping * system.particles.w.iter().copied().fold(0.0, f64::max);
        let rate = fastest_frequency(&system) / 1.3 + damper;
        Some((rate * scene.method().dt).ceil().clamp(1.0, 10_000.0))
    };
    let is_explicit = model != "links" && solver != Solver::Xpbd;
    let most = scenes.iter().filter(|_| is_explicit).filter_map(needs).reduce(f64::max);
    let substeps = most.unwrap_or(30.0);
    let keys = [
        (key::cloth::MODEL.path, model),
        (key::run::SOLVER.path, solver.name()),
        (key::run::INTEGRATOR.path, "verlet"),
    ];
    keys.into_iter()
        .map(|(key, word)| (key.into(), word.into()))
        .chain([(key::run::SUBSTEPS.path.into(), substeps.into())])
        .collect()
}

/// The keys that change the resolution. Each pin keeps its place, and a pinned edge stays whole.
fn resample(scene: &Scene, before: [usize; 2], after: [usize; 2]) -> Vec<(String, Value)> {
    let place = |pin: &Value| {
        Some([pin.list().first()?.number()? as usize, pin.list().get(1)?.number()? as usize])
    };
    let old: Vec<[usize; 2]> = scene.read(key::cloth::PINS).iter().filter_map(place).collect();
    let moved = |k: usize, axis: usize| {
        (k as f64 * (after[axis] - 1) as f64 / (before[axis] - 1) as f64).round() as usize
    };
    let mut pins = Vec::new();
    for &[i, j] in &old {
        let last_i = if before[0] > 2 && old.contains(&[i + 1, j]) { i + 1 } else { i };
        let last_j = if before[1] > 2 && old.contains(&[i, j + 1]) { j + 1 } else { j };
        pins.extend((moved(i, 0)..=moved(last_i, 0)).map(|i| [i, moved(j, 1)]));
        pins.extend((moved(j, 1)..=moved(last_j, 1)).map(|j| [moved(i, 0), j]));
    }
    pins.sort_unstable();
    pins.dedup();
    let pair = |pair: [usize; 2]| pair.into_iter().map(|k| k as f64).collect::<Value>();
    vec![
        (key::cloth::PARTICLES.path.into(), pair(after)),
        (key::cloth::PINS.path.into(), pins.into_iter().map(pair).collect()),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_model_takes_over_the_running_curtain_and_stays_stable() {
        let mut run = runner::Run::new(&crate::LAB.scene(None).unwrap()).unwrap();
        for (name, model, solver) in MODELS.into_iter().rev() {
            run.act(runner::Action::Set(switch(&[run.scene()], model, solver))).unwrap();
            let near = run.system().particles.x[run.names().find("cloth[20,32]").unwrap()];
            run.act(runner::Action::Grab("cloth[20,32]".into(), near.add_scalar(0.01))).unwrap();
            (0..10).for_each(|_| run.step().unwrap());
            let [_, most] = run.system().cloth.as_ref().unwrap().strain(&run.system().particles.x);
            assert!(most < 0.2 && run.simulation().method().solver == solver, "{name}: {most}");
        }
    }

    #[test]
    fn every_model_replays_a_ragged_tear_with_no_jump_in_energy() {
        let stroke = [
            [-0.7, 0.0, 0.9],
            [-0.2, 0.0, 0.5],
            [0.0, 0.0, 1.0],
            [0.1, 0.0, 0.6],
            [0.7, 0.0, 0.71],
        ];
        let tear = runner::Action::Cut(stroke.map(Into::into).into(), physics::Vec3::y());
        let curtain = crate::LAB.scene(None).unwrap();
        for (name, model, solver) in MODELS {
            let changed = curtain.with_live_changes(&switch(&[&curtain], model, solver)).unwrap();
            let mut run = runner::Run::new(&changed).unwrap();
            (0..6).for_each(|_| run.step().unwrap());
            run.act(tear.clone()).unwrap();
            (0..24).for_each(|_| run.step().unwrap());
            let (now, start) = (run.accounts().now.total(), run.accounts().initial.total());
            assert!(run.is_reliable() && now < 1.1 * start, "{name}: {now} J from {start} J");
        }
    }

    #[test]
    fn a_change_of_model_leaves_the_finest_variant_stable() {
        let scene = crate::LAB.scene(Some("three-resolutions".as_ref())).unwrap();
        let finest = scene.variants().unwrap().pop().unwrap().1;
        let changes = switch(&[&scene, &finest], "springs", Solver::Projection);
        let mut run = Run::new(&finest.with_live_changes(&changes).unwrap()).unwrap();
        (0..10).for_each(|_| run.step().unwrap());
        assert!(run.is_reliable());
    }

    #[test]
    fn a_pinned_edge_stays_whole_and_a_corner_stays_a_corner() {
        let scene = Scene::parse(
            "test",
            "cloth = { particles = [3, 3], pins = [[0, 0], [1, 0], [2, 0], [2, 2]] }",
        )
        .unwrap();
        let pins = resample(&scene, [3, 3], [5, 4]).pop().unwrap().1;
        assert_eq!(pins.to_string(), "[[0, 0], [1, 0], [2, 0], [3, 0], [4, 0], [4, 3]]");
    }
}
