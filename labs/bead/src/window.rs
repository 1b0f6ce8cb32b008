//! The bead lab's part of the window: the exact ghost, its read-outs, and the wire's editor.

use crate::shape::{Formulas, Shape};
use physics::wire::ExactBead;
use runner::numbers::figures;
use viewer::{Canvas, Plot, Stage, Theme, Tool, Tools, egui, tools};

#[derive(Default)]
pub struct BeadTools {
    ghosts: Vec<ExactBead>,
    /// The time that the ghosts are at, and the stage's count of disturbances when they set out.
    time: f64,
    since: Option<u64>,
    formulas: Formulas,
}

impl Tools for BeadTools {
    fn mouse(&self) -> Vec<Box<dyn Tool>> {
        vec![Box::new(tools::Grab::default()), Box::new(Shape::default())]
    }

    fn plot(&self) -> Plot {
        Plot::Drift
    }

    /// A ghost feels only gravity and drag. So it sets out again from its bead whenever anything
    /// else has acted, and there is none where anything else could.
    fn follow(&mut self, stage: &Stage) {
        let (system, now) = (stage.system(), stage.run().time());
        let others = system.rods.len()
            + system.springs.len()
            + system.obstacles.len()
            + system.constraints.len()
            + system.one_sided.len()
            + system.forces.len();
        if !stage.look.exact || others > 0 || system.wires.iter().any(|wire| wire.moves()) {
            (self.ghosts, self.since) = (Vec::new(), None);
        } else if self.since != Some(stage.disturbances()) || system.mouse.grab.is_some() {
            let set_out = stage.set_out().filter(|_| system.mouse.grab.is_none());
            let (time, then) = set_out.map_or((now, system), |(time, then)| (*time, then));
            let free = then.beads.iter().filter(|bead| !then.particles.is_pinned(bead.particle()));
            self.ghosts = free.map(|bead| ExactBead::beside(bead, &then.particles)).collect();
            (self.time, self.since) = (time, Some(stage.disturbances()));
        }
        self.ghosts.iter_mut().for_each(|ghost| ghost.advance(&system.world, now - self.time));
        self.time = now;
    }

    fn draw(&self, _stage: &Stage, canvas: &mut Canvas) {
        for ghost in &self.ghosts {
            canvas.ghost(ghost.position());
        }
        if !self.ghosts.is_empty() {
            canvas.explain(Theme::SKY, "exact solution");
        }
    }

    fn controls(&mut self, ui: &mut egui::Ui, stage: &mut Stage) {
        if stage.system().wires.len() > 1 {
            return; // each has its fields under Wire
        }
        egui::CollapsingHeader::new("Shape of the wire")
            .default_open(true)
            .show(ui, |ui| self.formulas.show(ui, stage));
    }

    fn readouts(&self, stage: &Stage) -> Vec<(String, String)> {
        let system = stage.system();
        let free = system
            .beads
            .iter()
            .map(|bead| bead.particle())
            .filter(|&i| !system.particles.is_pinned(i));
        let behind = free
            .zip(&self.ghosts)
            .map(|(i, ghost)| (system.particles.x[i] - ghost.position()).norm());
        let mut lines = Vec::new();
        if let Some(force) = stage.reactions().force.get(stage.watched()) {
            let name = stage.run().names().name(stage.watched());
            lines
                .push(("wire's force".into(), format!("{} N on {name}", figures(force.norm(), 3))));
        }
        lines.extend(
            behind
                .reduce(f64::max)
                .map(|most| ("from exact".into(), format!("{} m", figures(most, 2)))),
        );
        lines
    }
}
