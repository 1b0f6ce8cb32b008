//! What to tell the user about a run: why it diverged, and what to beware of in its numbers.

use crate::Run;
use crate::numbers::{round_down, short};
use physics::{Solver, fastest_frequency};

/// Why a run diverged.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Divergence {
    /// When and why, in a sentence or two.
    pub reason: String,
    /// A step to try instead, s.
    pub suggested_dt: f64,
}

impl Run {
    /// When and why it diverged, if it has.
    pub fn divergence(&self) -> Option<Divergence> {
        if !self.diverged() {
            return None;
        }
        let method = self.simulation().method();
        let (h, name, substeps) = (method.substep(), method.name(), method.substeps as f64);
        // The exploded state says nothing useful, so look at the start under today's parameters.
        let system = self.scene().system().unwrap_or_default();
        let mut omega =
            if method.solver == Solver::Xpbd { 0.0 } else { fastest_frequency(&system) };
        let lightest = system.particles.w.iter().copied().fold(0.0, f64::max);
        let mut rate = system.world.damping + system.world.drag * lightest;
        let (mut fastest, mut damper) = ("the stiffest vibration", "drag and damping");
        let held =
            !(system.rods.is_empty() && system.beads.is_empty() && system.constraints.is_empty());
        if held && matches!(method.solver, Solver::Multiplier | Solver::Penalty) {
            if method.feedback.stiffness.sqrt() > omega {
                (omega, fastest) = (method.feedback.stiffness.sqrt(), "the feedback");
            }
            if method.feedback.damping / 2.0 > rate {
                (rate, damper) = (method.feedback.damping / 2.0, "the feedback's damping");
            }
        }
        let limit =
            if method.solver.uses_integrator() { method.integrator.stability_limit() } else { 2.0 };
        let (why, stable) = if limit > 0.0 && omega * h > 0.98 * limit {
            let stable = limit / omega * substeps;
            let (omega, limit) = (short(omega), short(limit));
            (
                format!(
                    "{fastest} has ω = {omega} rad/s, and {name} is stable only while ω dt < {limit}, that is dt < {} s",
                    short(stable)
                ),
                0.8 * stable,
            )
        } else if limit.is_finite() && rate * h > 1.0 {
            (
                format!(
                    "{damper} acts at {} /s, too fast for an explicit step this long",
                    short(rate)
                ),
                0.5 * substeps / rate,
            )
        } else if limit == 0.0 && omega > 0.0 {
            let why = format!(
                "{name} adds energy to an undamped vibration at any dt, and {fastest} has ω = {} rad/s",
                short(omega)
            );
            (why, (0.05 * substeps / omega).min(method.dt / 10.0))
        } else {
            ("the step is too long for the fastest motion in the scene".into(), method.dt / 4.0)
        };
        let suggested_dt = round_down(stable.min(0.8 * method.dt));
        let reason = format!(
            "Diverged at t = {} s: {why}. Try dt = {} s.",
            short(self.time()),
            short(suggested_dt)
        );
        Some(Divergence { reason, suggested_dt })
    }

    /// What a reader of its numbers should know. `redundant` is from the simulation's `reactions`.
    pub fn cautions(&self, redundant: Option<usize>) -> Vec<String> {
        let (accounts, troubles, mut all) =
            (self.accounts(), self.simulation().troubles(), Vec::new());
        if troubles.unconverged > 0 {
            all.push(format!(
                "{} Newton solves did not converge, the first at t = {} s (worst residual {}). Try a smaller dt.",
                troubles.unconverged,
                short(troubles.first_time),
                short(troubles.worst_residual),
            ));
        }
        if let Some(count) = redundant.filter(|&count| count > 0) {
            let are = if count == 1 {
                "1 constraint is".into()
            } else {
                format!("{count} constraints are")
            };
            let at_start = self.redundant_nearby();
            all.push(match at_start {
                true => format!("{are} redundant: the motion is unique but the forces are not, so they are shared evenly."),
                false => format!("{are} redundant in this singular pose only: the forces may be unbounded, and the motion may branch."),
            });
        }
        if !self.diverged() && accounts.mean().abs() < 0.25 * accounts.most_kinetic {
            let advice = "Put world.zero_height at the lowest point.";
            all.push(format!("The mean energy is small beside the kinetic energy, so the variation says little. {advice}"));
        }
        all
    }

    /// Whether constraints are still redundant when the particles are nudged within their plane.
    /// If so there are too many of them. If not, it is the pose that is singular.
    fn redundant_nearby(&self) -> bool {
        let mut system = self.system().clone();
        let [low, high] = system.bounds();
        let extent = high - low;
        let mut room = extent.map(|side| if side > 1e-9 { 1.0 } else { 0.0 });
        if room.sum() < 2.0 {
            room = physics::Vec3::repeat(1.0); // a line has no plane of its own
        }
        for (i, x) in system.particles.x.iter_mut().enumerate() {
            let jumble =
                physics::Vec3::from_fn(|axis, _| ((3 * i + axis + 1) as f64).powi(2).sin());
            *x += 0.02 * extent.norm() * jumble.component_mul(&room);
        }
        let nudged = physics::Simulation::new(system, physics::Method::default());
        nudged.is_ok_and(|nudged| nudged.reactions().redundant.is_some_and(|count| count > 0))
    }
}
