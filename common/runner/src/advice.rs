//! What to tell the user about a run: why it diverged, and what to beware of in its numbers.

use crate::Run;
use crate::numbers::{figures, round_down, short, times};
use crate::run::Suggestion;
use crate::scene::key;
use crate::scene::keys::LARGEST;
use physics::cloth::{Model, SelfCollision};
use physics::{Integrator, Precision, Solver, fastest_frequency};

/// Why a run diverged.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Divergence {
    /// When and why, in a sentence or two.
    pub reason: String,
    /// A step to try instead, s. Where none would help, it is the run's own.
    pub suggested_dt: f64,
}

/// The work that all trials together may take, in the units of `step_work`: a fraction of a second.
/// It is counted rather than timed, so that every machine gives the same advice.
const TRIAL_WORK: f64 = 2e7;

pub(crate) const SMALL_MEAN: &str = "The mean energy is close to zero here, and the variation is a \
    share of it, so that says little. Put world.zero_height at the lowest point.";

const USE_PASSES: &str =
    "Use the solver \"xpbd\" or \"projection\", which take one link at a time.";

impl Run {
    /// When and why it diverged, if it has. The suggested step is first tried on the scene.
    pub fn divergence(&self) -> Option<Divergence> {
        if !self.diverged() {
            return None;
        }
        if let Some(undefined) = &self.undefined {
            let reason = format!("Stopped: {}.", undefined.to_string().lines().next()?);
            return Some(Divergence { reason, suggested_dt: self.simulation().method().dt });
        }
        if let Some(why) = self.scene().too_braced() {
            let reason = format!("Diverged at t = {} s: {why}. {USE_PASSES}", short(self.time()));
            return Some(Divergence { reason, suggested_dt: self.simulation().method().dt });
        }
        let (why, guess, safe) = self.diagnosis();
        let Suggestion { dt, tried_to } =
            *self.suggestion.get_or_init(|| self.suggest(guess, safe));
        let tried =
            tried_to.map(|time| format!(", which was stable in a trial to t = {} s", short(time)));
        let mut reason = format!(
            "Diverged at t = {} s: {why}. Try dt = {} s{}.",
            short(self.time()),
            short(dt),
            tried.unwrap_or_default()
        );
        let sets_dt = |event: &crate::scene::Item| {
            event.read(key::event::SET).iter().flatten().any(|one| one.0 == key::run::DT.path)
        };
        if self.scene().items(key::event::SECTION).iter().any(sets_dt) {
            reason += " An event also sets dt, so change it there too.";
        }
        Some(Divergence { reason, suggested_dt: dt })
    }

    /// Halves `guess` until a trial stays stable. If the work runs out first, the step is kept
    /// below `safe`, since slow growth may not have shown yet.
    fn suggest(&self, guess: f64, safe: f64) -> Suggestion {
        let (horizon, cost) = (self.horizon(), self.step_work());
        let (mut dt, mut work, mut tried_to) = (round_down(guess), TRIAL_WORK, None);
        while work > 100.0 * cost {
            let mut scene = self.restart.clone();
            let Ok(mut trial) = scene.hold(key::run::DT.path, dt).and_then(|()| Run::new(&scene))
            else {
                break;
            };
            work -= 1e5 + 10.0 * cost;
            while work > 0.0 && !trial.has_reached(horizon) && !trial.is_unstable() {
                work = if trial.step().is_ok() { work - cost } else { 0.0 };
            }
            if !trial.is_unstable() {
                if trial.has_reached(horizon) {
                    return Suggestion { dt, tried_to: Some(horizon) };
                }
                // A trial that stops short of the divergence has shown little.
                tried_to = (dt <= safe && trial.time() > self.time()).then(|| trial.time());
                break;
            }
            dt = round_down(dt / 2.0);
        }
        Suggestion { dt: round_down(dt.min(safe).max(1.0 / LARGEST)), tried_to }
    }

    /// How long a step must stay stable, s. In the window a run goes on past its duration.
    fn horizon(&self) -> f64 {
        self.scene().duration().max(self.time())
    }

    /// Whether the method has made up far more energy than the scene holds. That shows well
    /// before the run counts as diverged.
    fn is_unstable(&self) -> bool {
        let accounts = self.accounts();
        let fallen = (accounts.now.gravitational - accounts.initial.gravitational).abs();
        self.diverged() || accounts.error() > 10.0 * accounts.scale() + fallen
    }

    /// Roughly what a step costs, where one link of cloth, visited once, costs 1.
    fn step_work(&self) -> f64 {
        let (system, method) = (self.system(), self.simulation().method());
        let joints = system.springs.len() + system.rods.len() + system.constraints.len();
        let formulas =
            (system.forces.len() + system.one_sided.len()) * system.particles.len().min(100);
        let coupled = method.solver.solves_together();
        let cloth = system.cloth.as_ref().map_or(0, |cloth| match cloth.model() {
            Model::Links if coupled => 300 * cloth.link_count(),
            Model::Fem(_) => 10 * cloth.triangles().len(),
            _ => cloth.link_count(),
        });
        let collides = system.cloth.as_ref().is_some_and(|cloth| cloth.self_collision.is_some());
        let contacts = system.obstacles.len() + if collides { 50 } else { 0 };
        let particles = system.particles.len() * (1 + contacts);
        // Where constraints meet obstacles, the two are solved again together.
        let turns = if coupled && !system.obstacles.is_empty() { 5 } else { 1 };
        let visits = match (method.solver, method.integrator) {
            (Solver::Xpbd, _) => method.iterations,
            (Solver::Rattle, _) => 4,
            (_, integrator) if integrator.is_implicit() => 100,
            (Solver::Projection, _) => 1 + method.iterations,
            (_, Integrator::Rk4) => 4,
            _ => 2,
        };
        let once =
            5 + particles + 5 * formulas + turns * (5 * joints + 15 * system.beads.len() + cloth);
        once as f64 * visits as f64 * method.substeps as f64
    }

    /// Why it diverged, the step that theory suggests, and a step that holds even if nothing damps.
    fn diagnosis(&self) -> (String, f64, f64) {
        let method = self.simulation().method();
        let (h, name, substeps) = (method.substep(), method.name(), method.substeps as f64);
        // The exploded state says nothing useful, so look at the start under today's parameters.
        let system = self.scene().system().unwrap_or_default();
        let mut omega =
            if method.solver == Solver::Xpbd { 0.0 } else { fastest_frequency(&system) };
        // Over a time T, Euler multiplies a vibration's energy by exp(ω² h T), and the midpoint
        // method by exp(ω⁴ h³ T / 4). At the safe step, that factor is e.
        let growth = omega * omega * self.horizon();
        let safe = match method.integrator {
            Integrator::Euler if method.solver.uses_integrator() => 1.0 / growth,
            Integrator::Midpoint | Integrator::Heun if method.solver.uses_integrator() => {
                (4.0 / (growth * omega * omega)).cbrt()
            }
            _ => f64::INFINITY,
        };
        let lightest = system.particles.w.iter().copied().fold(0.0, f64::max);
        let mut rate = system.world.damping + system.world.drag * lightest;
        let (mut fastest, mut damper) = ("the stiffest vibration", "drag and damping");
        let held =
            !(system.rods.is_empty() && system.beads.is_empty() && system.constraints.is_empty());
        if held && method.solver.uses_feedback() {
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
            let nearly =
                if omega * h < limit { " at the start, and stretching raises it" } else { "" };
            let (omega, limit) = (short(omega), short(limit));
            let step = if method.substeps > 1 { "dt / substeps" } else { "dt" };
            (
                format!(
                    "{fastest} has ω = {omega} rad/s{nearly}, and {name} is stable only while ω {step} < {limit}, that is dt < {} s",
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
            let why = if fastest == "the feedback" && method.feedback.damping > 0.0 {
                format!(
                    "{name} adds energy to a swing at any dt, until the motion is too fast for the step"
                )
            } else {
                format!(
                    "{name} adds energy to an undamped vibration at any dt, and {fastest} has ω = {} rad/s",
                    short(omega)
                )
            };
            (why + "; symplectic-euler, verlet and rk4 do not", 0.05 * substeps / omega)
        } else {
            ("the step is too long for the fastest motion in the scene".into(), method.dt / 4.0)
        };
        (why, stable.min(0.8 * method.dt).max(1.0 / LARGEST), safe * substeps)
    }

    /// What a reader of its numbers should know. `redundant` is from the simulation's `reactions`.
    pub fn cautions(&self, redundant: Option<usize>) -> Vec<String> {
        let (accounts, troubles, mut all) =
            (self.accounts(), self.simulation().troubles(), Vec::new());
        let simulation = self.simulation();
        all.extend(self.doubt());
        let undefined = self.probes().iter().filter_map(|probe| probe.undefined.as_ref());
        all.extend(
            undefined.filter_map(|error| Some(format!("{}.", error.to_string().lines().next()?))),
        );
        if let Some(reason) = simulation.code_reason()
            && self.scene().step_is_edited()
            && simulation.method().code.is_none()
        {
            all.push(format!("Your changes to step.rs do not run here, because {reason}."));
        }
        all.extend(self.caution_on_precision());
        let is_braced = self.scene().too_braced().is_some();
        if troubles.unconverged > 0 {
            all.push(format!(
                "Newton's method failed {}, first at t = {} s. It did not converge, so a step's equations were left unsolved (worst residual {}). {}",
                times(troubles.unconverged),
                short(troubles.first_time),
                short(troubles.worst_residual),
                if is_braced { USE_PASSES } else { "Try a smaller dt." },
            ));
        }
        if let Some((steps, time)) = troubles.unsolved_contact {
            all.push(format!(
                "The contacts could not be solved in {steps} of the steps, the first at t = {} s. Friction or bounces were left out in those. Try a smaller dt or less friction.",
                short(time),
            ));
        }
        if let Some((particle, time)) = troubles.squeezed {
            all.push(format!(
                "\"{}\" was squeezed at t = {} s with nowhere to go, so what pressed on it gave way, and the motion is not to be trusted. Leave it more room.",
                self.names().name(particle),
                short(time),
            ));
        }
        if let Some((pair, time)) = troubles.overlapped {
            let [a, b] = pair.map(|i| self.names().name(i));
            all.push(match time {
                0.0 => format!("\"{a}\" and \"{b}\" started inside each other, and were pushed apart. Move one, or give them smaller radii."),
                _ => format!(
                    "\"{a}\" and \"{b}\" overlapped at t = {} s. Balls pass through each other unless the scene has a [collisions] table.",
                    short(time),
                ),
            });
        }
        // A rod between two pins is redundant too, but it plainly carries nothing.
        let is_pin = |&i: &usize| self.system().particles.is_pinned(i);
        let idle = self.system().whole_rods().filter(|rod| rod.between.iter().all(is_pin)).count();
        let count = redundant.unwrap_or(0).saturating_sub(idle);
        if count > 0 && !self.diverged() {
            let are = if count == 1 {
                "1 constraint is".into()
            } else {
                format!("{count} constraints are")
            };
            let at_start = self.redundant_nearby(idle);
            all.push(match at_start {
                true => format!("{are} redundant, as a second brace in a square is. The load could be shared in many ways, so the lab shares it evenly. The motion is the same."),
                false => format!("{are} redundant in this pose only (a singular pose), as in a chain that is pulled straight. The forces may be huge, and it may move on in more than one way."),
            });
        }
        if !self.diverged() && self.is_unstable() && accounts.most_kinetic > 10.0 * accounts.scale()
        {
            let (why, guess, safe) = self.diagnosis();
            let dt = short(round_down(guess.min(safe)));
            all.push(match self.scene().too_braced() {
                Some(why) => format!("It is blowing up: {why}. {USE_PASSES}"),
                None => format!("It is blowing up: {why}. Try dt = {dt} s."),
            });
        } else if !self.diverged() && accounts.mean().abs() < 0.25 * accounts.most_kinetic {
            all.push(SMALL_MEAN.into());
        }
        all
    }

    /// Single precision may not have run, or may be too coarse so far from the origin.
    fn caution_on_precision(&self) -> Option<String> {
        if self.simulation().precision() != self.simulation().method().precision {
            return Some(
                "This ran in double precision. Only a cloth on the fast path can use single: try run.fast = true.".into(),
            );
        }
        let is_single = self.simulation().precision() == Precision::Single && !self.diverged();
        let (cloth, x) =
            (self.system().cloth.as_ref().filter(|_| is_single)?, &self.system().particles.x);
        let farthest = x[..cloth.particle_count()].iter().map(|x| x.amax()).fold(0.0, f64::max);
        let (rounding, link) =
            (farthest * f64::from(f32::EPSILON), SelfCollision::thickest(cloth) / 4.0);
        (rounding > 1e-3 * link && link > 0.0).then(|| {
            let [farthest, share] = [farthest, 100.0 * rounding / link].map(|number| figures(number, 2));
            format!("The cloth is {farthest} m from the origin, where single precision rounds by {share}% of a link. Use double.")
        })
    }

    /// Whether any but the `idle` rods are still redundant when the particles are nudged in their plane.
    /// If so there are too many of them. If not, it is the pose that is singular.
    fn redundant_nearby(&self, idle: usize) -> bool {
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
        nudged.is_ok_and(|nudged| nudged.reactions().redundant.is_some_and(|count| count > idle))
    }
}
