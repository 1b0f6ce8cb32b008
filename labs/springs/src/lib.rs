//! Springs from any function C(q), and walls to throw them at.
//!
//! The simulation is in `step.rs`: start there. The handout is `docs/springs.md`.

#[cfg(feature = "gui")]
mod oscillator;
mod step;
#[cfg(feature = "gui")]
mod window;

use physics::Solver;
use physics::lab::Feature::*;
use physics::lab::LabStep;

/// The solvers and features that `step.rs` is written for. The engine runs any other scene.
const STEP: LabStep = LabStep::new(
    "labs/springs/src/step.rs",
    step::step,
    step::forces,
    &[(Solver::Multiplier, &[LooseParticles, DrivenParticles, Springs, Obstacles])],
);

/// The fingerprint of `step.rs` as it is handed out. It tells the window when to show the ghost.
const UNEDITED: u32 = 0x13b0_6ed2;

/// The lab and its built-in scenes, which are the files in `scenes/`.
pub const LAB: runner::Lab = runner::Lab::new(
    "springs",
    "Springs from any function C(q), and walls to throw them at",
    runner::scenes![
        "triangle",
        "oscillator",
        "elastic",
        "unequal",
        "blob",
        "strand",
        "slope",
        "hexagon",
        "jelly",
        "gas",
        "lattice",
        "kepler",
        "empty"
    ],
)
.with_step(STEP, include_str!("step.rs"), UNEDITED);

/// What this lab adds to the window.
#[cfg(feature = "gui")]
pub fn tools() -> Box<dyn viewer::Tools> {
    Box::new(window::SpringTools::default())
}
