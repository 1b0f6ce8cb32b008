//! Many hard constraints at once, under five solvers.
//!
//! The simulation is in `step.rs`: start there. The handout is `docs/linkage.md`.

mod step;
#[cfg(feature = "gui")]
mod window;

use physics::Solver;
use physics::lab::Feature::*;
use physics::lab::LabStep;

/// The solvers and features that `step.rs` is written for. The engine runs any other scene.
const STEP: LabStep = LabStep::new(
    "labs/linkage/src/step.rs",
    step::step,
    step::forces,
    &[(
        Solver::Multiplier,
        &[
            LooseParticles,
            Rods,
            Beads,
            OtherConstraints,
            OneSidedConstraints,
            Springs,
            Obstacles,
            StickyObstacles,
            Collisions,
        ],
    )],
);

/// The fingerprint of `step.rs` as it is handed out. It tells the window when to show the ghost.
const UNEDITED: u32 = 0x891a_08d2;

/// The lab and its built-in scenes, which are the files in `scenes/`.
pub const LAB: runner::Lab = runner::Lab::new(
    "linkage",
    "Many hard constraints at once, under five solvers",
    runner::scenes![
        "double",
        "simple",
        "five-solvers",
        "spherical",
        "hair-apart",
        "chain",
        "four-bar",
        "bridge",
        "bead-pendulum",
        "bowl",
        "heavy-swing",
        "braced",
        "cradle",
        "ladder",
        "driven",
        "kapitza",
        "atwood",
        "dome",
        "empty"
    ],
)
.with_step(STEP, include_str!("step.rs"), UNEDITED);

/// What this lab adds to the window.
#[cfg(feature = "gui")]
pub fn tools() -> Box<dyn viewer::Tools> {
    Box::new(window::LinkageTools)
}
