//! The five ways to hold a hard constraint. Each file has one step, to be read top to bottom.
//!
//! | File | Idea |
//! |---|---|
//! | `multiplier` | Find the force that keeps C̈ = 0, and feed back any drift |
//! | `penalty` | Put a stiff spring there instead |
//! | `projection` | Step as if free, then move back |
//! | `xpbd` | The same, but a spring keeps its true stiffness |
//! | `rattle` | Velocity Verlet with C = 0 and Ċ = 0 after every step |
//!
//! `classic` is the multiplier solver at its simplest, for beads alone. Read it first.

pub(crate) mod classic;
pub(crate) mod coupled;
pub(crate) mod dense;
pub(crate) mod forces;
pub(crate) mod multiplier;
pub(crate) mod penalty;
pub(crate) mod projection;
pub(crate) mod rattle;
pub(crate) mod reactions;
pub(crate) mod redundancy;
pub(crate) mod relax;
pub(crate) mod settle;
pub(crate) mod xpbd;

use crate::contact::impact::Impacts;
use crate::contact::position::Pushes;
use crate::implicit::Implicit;
use crate::integrator::{self, Acceleration, Stages, Step};
use crate::verlet::Verlet;
use crate::{Flow, Integrator, Method, Refusal, Solver, State, System, Vec3};

/// All that the solvers keep between steps, so that a step allocates nothing.
#[derive(Clone, Default)]
pub(crate) struct Workspace {
    pub integrators: Integrators,
    pub dynamics: multiplier::Dynamics,
    pub rattle: rattle::Rattle,
    pub relax: relax::Relax,
    pub impacts: Impacts,
    pub pushes: Pushes,
    /// The positions and velocities at the start of the substep.
    pub start_x: Vec<Vec3>,
    pub start_v: Vec<Vec3>,
    /// The residual of a Newton solve in this substep that did not converge.
    pub unconverged: Option<f64>,
}

#[derive(Clone, Default)]
pub(crate) struct Integrators {
    pub stages: Stages,
    pub verlet: Verlet,
    pub implicit: Implicit,
}

impl Workspace {
    /// Fits the workspace to the system's constraints and pins.
    pub fn prepare(&mut self, system: &System, method: &Method) -> Result<(), Refusal> {
        self.dynamics = multiplier::Dynamics::new(system, method)?;
        self.integrators.implicit = Implicit::new(system, method)?;
        let projected = &mut self.integrators.verlet.projected;
        for (i, a) in projected.iter_mut().enumerate() {
            if method.solver != Solver::Projection || system.particles.is_pinned(i) {
                *a = Vec3::zeros();
            }
        }
        // After a cut, the last substep's multipliers no longer line up with the rods.
        let mut rows = 0;
        system.for_each_joint(|joint| rows += joint.rows());
        if rows != self.relax.joints.len() {
            self.relax.joints.clear();
        }
        self.rattle = rattle::Rattle::default();
        self.forget();
        Ok(())
    }

    /// Call this when anything but the integrator has changed the state or the forces.
    #[inline]
    pub fn forget(&mut self) {
        self.integrators.verlet.forget();
        self.rattle.forget();
    }

    #[inline]
    pub fn save_start(&mut self, system: &System) {
        self.start_x.clone_from(&system.particles.x);
        self.start_v.clone_from(&system.particles.v);
    }

    /// One substep from time `t`, by the chosen solver.
    #[inline]
    pub fn substep(&mut self, system: &mut System, method: &Method, t: f64) -> Flow {
        match method.solver {
            Solver::Projection => projection::step(self, system, method, t),
            Solver::Xpbd => xpbd::step(self, system, method, t),
            Solver::Multiplier | Solver::Penalty | Solver::Rattle => {
                forces::step(self, system, method, t)
            }
        }
    }
}

impl Integrators {
    /// One step by the chosen integrator. An implicit solve that fails leaves its residual in
    /// `unconverged`.
    #[inline]
    pub fn step(
        &mut self,
        (system, method): (&System, &Method),
        step: Step,
        accelerate: impl Acceleration,
        unconverged: &mut Option<f64>,
    ) -> Flow {
        let stages = &mut self.stages;
        match method.integrator {
            Integrator::Euler => integrator::euler(step, stages, accelerate),
            Integrator::SymplecticEuler => integrator::symplectic_euler(step, stages, accelerate),
            Integrator::Midpoint => integrator::midpoint(step, stages, accelerate),
            Integrator::Rk4 => integrator::rk4(step, stages, accelerate),
            Integrator::Verlet => self.verlet.step(step, accelerate),
            Integrator::ImplicitEuler | Integrator::ImplicitMidpoint => {
                self.implicit.step(system, method, step, accelerate, unconverged)
            }
        }
    }
}

impl System {
    /// Lends the positions and velocities to `work` as a step from `t` to `t + dt`. Meanwhile the
    /// system holds neither, so a force cannot read them by mistake in place of a trial state.
    #[inline(always)]
    pub(crate) fn stepping<T>(
        &mut self,
        t: f64,
        dt: f64,
        work: impl FnOnce(&System, Step) -> T,
    ) -> T {
        let mut x = std::mem::take(&mut self.particles.x);
        let mut v = std::mem::take(&mut self.particles.v);
        let result = work(self, Step { t, dt, x: &mut x, v: &mut v });
        (self.particles.x, self.particles.v) = (x, v);
        result
    }

    /// Sets `a` to W f for the given `forces`, and returns their power. The hand that drags a pin
    /// works against the force on it.
    #[inline]
    pub(crate) fn free_acceleration(
        &self,
        state: State,
        a: &mut [Vec3],
        forces: impl Fn(&System, State, &mut [Vec3]) -> Flow,
    ) -> Flow {
        let mut power = forces(self, state, a);
        if let Some(pin) = self.dragged_pin() {
            power.input -= a[pin].dot(&state.v[pin]);
        }
        a.iter_mut().zip(&self.particles.w).for_each(|(a, w)| *a *= *w);
        power
    }

    /// After the particles have moved for `time`: moves the obstacles on, and follows each bead
    /// along its wire. Returns whether one changed segment.
    #[inline]
    pub(crate) fn catch_up(&mut self, time: f64) -> bool {
        for obstacle in &mut self.obstacles {
            obstacle.center += time * obstacle.velocity;
        }
        let mut changed = false;
        for bead in &mut self.beads {
            let i = bead.particle();
            changed |= bead.follow(&mut self.particles.x[i], &mut self.particles.v[i]);
        }
        changed
    }
}
