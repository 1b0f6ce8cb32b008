//! The springs lab's part of the window: the exact oscillator, and the last impact.

use crate::oscillator::Oscillator;
use physics::Vec3;
use runner::numbers::{figures, short};
use viewer::{Canvas, Plot, Stage, Theme, Tool, Tools, tools};

#[derive(Default)]
pub struct SpringTools {
    /// The exact motion, and the time at which it set out.
    exact: Option<(Oscillator, f64)>,
    since: Option<u64>,
}

impl SpringTools {
    fn ghost(&self, stage: &Stage) -> Option<(usize, Vec3)> {
        let (oscillator, start) = self.exact.filter(|_| stage.look.exact)?;
        Some((oscillator.particle, oscillator.position(stage.run().time() - start)))
    }
}

impl Tools for SpringTools {
    fn mouse(&self) -> Vec<Box<dyn Tool>> {
        vec![Box::new(tools::Grab::default()), Box::new(tools::Build::default())]
    }

    fn plot(&self) -> Plot {
        Plot::Momentum
    }

    /// The formula knows nothing of the mouse, so it sets out again from where that leaves off.
    fn follow(&mut self, stage: &Stage) {
        if self.since.replace(stage.disturbances()) != Some(stage.disturbances())
            || stage.system().mouse.grab.is_some()
        {
            let set_out = stage.set_out().filter(|_| stage.system().mouse.grab.is_none());
            let now = (stage.run().time(), stage.system());
            let (time, then) = set_out.map_or(now, |(time, then)| (*time, then));
            self.exact = Oscillator::of(then).map(|oscillator| (oscillator, time));
        }
    }

    fn draw(&self, stage: &Stage, canvas: &mut Canvas) {
        if let Some((_, position)) = self.ghost(stage) {
            canvas.ghost(position);
            canvas.explain(Theme::SKY, "exact solution");
        }
        let resting = &stage.reactions().touching;
        resting.iter().for_each(|&i| canvas.ring(stage.system().particles.x[i], 12.0, Theme::SKY));
        if !stage.system().obstacles.is_empty() {
            canvas.explain(Theme::SKY, "resting contact");
        }
    }

    fn readouts(&self, stage: &Stage) -> Vec<(String, String)> {
        let mut lines = Vec::new();
        if let Some((i, position)) = self.ghost(stage) {
            lines.push((
                "from exact".into(),
                format!("{} m", figures((stage.system().particles.x[i] - position).norm(), 2)),
            ));
        }
        if !stage.system().obstacles.is_empty() {
            let (when, energy) = stage.run().simulation().last_impact().map_or(
                ("none yet".into(), String::new()),
                |impact| {
                    let when = format!(
                        "{} at t = {:.3} s",
                        stage.run().names().name(impact.particle),
                        impact.time
                    );
                    (
                        when,
                        format!(
                            "{} J before, {} J after",
                            short(impact.kinetic_before),
                            short(impact.kinetic_after)
                        ),
                    )
                },
            );
            lines.extend([("last impact".into(), when), ("kinetic energy".into(), energy)]);
        }
        lines
    }
}
