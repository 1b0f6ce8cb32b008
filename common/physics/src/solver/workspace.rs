//! All that the engine keeps between steps, so that a step allocates nothing.

use super::impacts::Impacts;
use super::multiplier::Dynamics;
use super::pushes::Pushes;
use super::rattle::Rattle;
use super::relax::Relax;
use super::rigid::Rigid;
use super::turns::Turns;
use crate::contact::find::Finder;
use crate::contact::give_way::Alarms;
use crate::implicit::Implicit;
use crate::integrator::{self, Stages, Step};
use crate::plan::{Path, Plan, Scheme};
use crate::verlet::Verlet;
use crate::{Books, Particles, Refusal, State, System, Vec3};
use std::mem::take;

/// Sets its last argument to the accelerations at a state, and returns the power. The engine has
/// one for each of its steps, and a lab brings its own.
pub(crate) type Law<'a> = &'a mut dyn FnMut(&mut Dynamics, &System, State, &mut [Vec3]) -> Books;

#[derive(Clone, Default)]
pub(crate) struct Workspace {
    pub dynamics: Dynamics,
    pub verlet: Verlet,
    stages: Stages,
    implicit: Implicit,
    rattle: Rattle,
    pub relax: Relax,
    pub impacts: Impacts,
    pub pushes: Pushes,
    pub turns: Turns,
    pub rigid: Rigid,
    /// The positions and velocities at the start of the substep.
    pub start_x: Vec<Vec3>,
    pub start_v: Vec<Vec3>,
    /// The velocity that the passes, or the stretch limit, have given each particle.
    pub kicks: Vec<Vec3>,
    /// Whether the forces that the last substep ended with still hold. A substep takes this away,
    /// and gives it back only if nothing came after its last look at the forces.
    pub remembers: bool,
    /// The residual of a Newton solve in this substep that did not converge.
    pub unconverged: Option<f64>,
    /// The ends of the cloth's links that a lab has torn in this step.
    pub torn: Vec<[usize; 2]>,
}

impl Workspace {
    /// Fits the workspace to the system's constraints and pins.
    pub fn prepare(&mut self, system: &System, plan: &Plan) -> Result<(), Refusal> {
        self.dynamics = Dynamics::new(system, plan)?;
        (self.impacts.finder, self.impacts.rigid) =
            (Finder::new(system), Rigid::for_impacts(system, plan));
        self.rigid = Rigid::new(system, plan);
        (self.implicit, self.rattle, self.remembers) = Default::default();
        // The fast path has its own.
        let is_needed = plan.path != Path::Fast || plan.corrects_cloth;
        for array in [&mut self.start_x, &mut self.start_v, &mut self.kicks] {
            array.resize(if is_needed { system.particles.len() } else { 0 }, Vec3::zeros());
        }
        for (i, a) in self.verlet.projected.iter_mut().enumerate() {
            if !plan.remembers_projection() || system.particles.is_pinned(i) {
                *a = Vec3::zeros();
            }
        }
        // After a cut, the last substep's multipliers no longer line up with the rods.
        if system.joint_rows() != self.relax.joints.len() {
            self.relax.joints.clear();
        }
        Ok(())
    }

    #[inline]
    pub fn save_start(&mut self, system: &System) {
        let Particles { x, v, .. } = &system.particles;
        for (i, (x, v)) in x.iter().zip(v).enumerate() {
            self.start_x[i] = *x;
            self.start_v[i] = *v;
        }
    }

    /// Puts the particles back where `save_start` found them.
    pub fn go_back(&self, system: &mut System) {
        system.particles.x.clone_from(&self.start_x);
        system.particles.v.clone_from(&self.start_v);
    }

    /// Follows each bead along its wire after a move. Returns whether one changed segment.
    #[inline]
    pub fn follow_wires(&mut self, system: &mut System, time: f64) -> bool {
        if !system.beads.iter().any(|bead| bead.turns(&system.particles.x[bead.particle()])) {
            return system.follow_wires();
        }
        self.turns.applied.resize(system.particles.len(), Vec3::zeros());
        system.applied_forces(system.state(time), &mut self.turns.applied);
        self.turns.follow_wires(system, &self.impacts.finder, &mut self.rigid, &mut self.start_v);
        true
    }

    /// The potential energy that a move outside the passes can change, J. That of XPBD's springs is
    /// left out, because `Simulation` books all of its changes to the passes.
    pub fn potential(&self, system: &System, plan: &Plan, time: f64) -> f64 {
        let [springs, others] = system.elastic_energy(time);
        let elastic = if plan.compliant { others } else { springs + others };
        system.particle_energy().gravitational + elastic + self.dynamics.penalty.potential(system)
    }

    /// What has gone wrong with contact since the last call.
    pub fn take_alarms(&mut self) -> Alarms {
        let (a, b) = (take(&mut self.impacts.alarms), take(&mut self.pushes.alarms));
        let unsolved = take(&mut self.dynamics.unsolved) || a.unsolved || b.unsolved;
        Alarms { unsolved, squeezed: a.squeezed.or(b.squeezed) }
    }

    /// Advances the particles from `t` by `dt`, by the plan's scheme and with `law`'s accelerations.
    pub fn integrate(
        &mut self,
        system: &mut System,
        plan: &Plan,
        [t, dt]: [f64; 2],
        law: Law,
    ) -> Books {
        let remembers = take(&mut self.remembers);
        let Self { dynamics, stages, unconverged, .. } = self;
        if matches!(plan.scheme, Scheme::Implicit { .. }) {
            self.implicit.rest_on(&dynamics.resting.contacts);
        }
        system.lend_state(|system, x, v| {
            let step = Step { t, dt, x, v };
            let accelerate = |time: f64, x: &[Vec3], v: &[Vec3], a: &mut [Vec3]| {
                law(dynamics, system, system.trial(time, x, v), a)
            };
            match plan.scheme {
                Scheme::Euler => integrator::euler(step, stages, accelerate),
                Scheme::SymplecticEuler => integrator::symplectic_euler(step, stages, accelerate),
                Scheme::Midpoint => integrator::midpoint(step, stages, accelerate),
                Scheme::Heun => integrator::heun(step, stages, accelerate),
                Scheme::Rk4 => integrator::rk4(step, stages, accelerate),
                Scheme::Verlet => self.verlet.step(step, remembers, accelerate),
                Scheme::Rattle => {
                    self.rattle.step(dynamics, (system, plan), step, remembers, unconverged)
                }
                Scheme::Implicit { ahead, tolerance } => {
                    let rule = [ahead, tolerance];
                    self.implicit.step((system, plan), rule, step, accelerate, unconverged)
                }
            }
        })
    }
}
