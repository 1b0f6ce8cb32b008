//! A bead on a wire: one constraint, and the force that keeps it.
//!
//! The simulation is in `step.rs`: start there. The handout is `docs/bead.md`.

#[cfg(feature = "gui")]
mod shape;
mod step;
#[cfg(feature = "gui")]
mod window;

use physics::Solver;
use physics::lab::Feature::*;
use physics::lab::LabStep;

/// The solvers and features that `step.rs` is written for. The engine runs any other scene.
const STEP: LabStep = LabStep::new(
    "labs/bead/src/step.rs",
    step::step,
    step::forces,
    &[(
        Solver::Multiplier,
        &[
            Beads,
            Springs,
            Obstacles,
            StickyObstacles,
            Collisions,
            OneSidedConstraints,
            ManyConstraints,
        ],
    )],
);

/// The fingerprint of `step.rs` as it is handed out. It tells the window when to show the ghost.
const UNEDITED: u32 = 0xbbab_985c;

/// The lab and its built-in scenes, which are the files in `scenes/`.
pub const LAB: runner::Lab = runner::Lab::new(
    "bead",
    "A bead on a wire: one constraint, and the force that keeps it",
    runner::scenes![
        "hills",
        "hoop",
        "four-steps",
        "loop",
        "helix",
        "trefoil",
        "cycloid",
        "colliding",
        "coarse",
        "drift",
        "no-centripetal",
        "turning-hoop"
    ],
)
.with_step(STEP, include_str!("step.rs"), UNEDITED);

/// What this lab adds to the window.
#[cfg(feature = "gui")]
pub fn tools() -> Box<dyn viewer::Tools> {
    Box::new(window::BeadTools::default())
}
