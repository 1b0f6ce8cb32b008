//! Some substeps, written out as a list of stages. Each stage is one loop of the plain solver.

use crate::{Colour, Grab, Obstacle, Plan, Resting, Schedule, Scheme, Vec3, World};
use std::sync::Arc;

/// What a stage does to a row.
#[derive(Clone, Copy)]
pub(crate) enum Op {
    /// f = gravity, drag and damping. With `guess`, at Verlet's guess of the new velocity.
    Field { guess: bool },
    /// Adds the forces of the springs, the mouse and the wind, whose velocity is `air`.
    Forces { air: Vec3 },
    /// Symplectic Euler. With `field` it does that stage's work too.
    Predict { field: bool },
    /// The `Settle` of the substep before, then `Predict`.
    Coast,
    /// The first half of Verlet.
    Advance,
    /// The second half.
    Finish,
    /// Takes one slope of a Runge–Kutta method with this weight, and looks `ahead` by that share
    /// of the substep. The last has nowhere to look, and ends the substep.
    Slope { first: bool, weight: f64, ahead: Option<f64> },
    /// The mouse spring and the tethers, which begin a pass.
    Hold { first_pass: bool },
    /// One of the schedule's sweeps.
    Relax { sweep: usize, first_pass: bool },
    /// Out of the obstacles, between passes.
    PushOut,
    /// Contact, and the velocity that the passes amount to.
    Settle,
    /// Books what XPBD's dampers take.
    Dampers,
    /// Keeps the velocities in `f`, which is free by now.
    BeforeLimit,
    /// Books the work of the stretch limit.
    AfterLimit,
    /// The stretch limit, on one of the schedule's sweeps.
    Limit { sweep: usize },
    /// Out of the obstacles, after the stretch limit.
    LiftOut,
    /// Measures the energy and the strain.
    Survey,
}

#[derive(Clone, Copy)]
pub(crate) struct Stage {
    pub op: Op,
    /// At row j it touches the rows up to j + reach.
    pub reach: usize,
    /// The time from the start of the step to the end of this stage's substep, s.
    pub elapsed: f64,
}

/// All that a band needs to know.
#[derive(Clone, Default)]
pub struct Job {
    pub(crate) stages: Vec<Stage>,
    pub schedule: Arc<Schedule>,
    pub plan: Plan,
    pub world: World,
    /// The air's density, if there is a wind.
    pub air: Option<f64>,
    pub obstacles: Vec<Obstacle>,
    pub resting: Resting,
    pub grab: Option<Grab>,
    /// The velocity of the held particle, if it is a pin.
    pub dragging: Option<Vec3>,
    pub tethered: bool,
    /// The stretch limit, unless the plain code sees to it between substeps.
    pub stretch_limit: Option<f64>,
}

impl Job {
    /// How many rows the last stage runs behind the first.
    pub(crate) fn lag(&self) -> usize {
        self.stages.iter().map(|stage| stage.reach).sum()
    }

    /// Whether the springs act through their forces.
    pub(crate) fn spring_forces(&self) -> bool {
        self.schedule.springs && !self.plan.compliant
    }

    /// Whether they act in the passes.
    pub(crate) fn compliant(&self) -> bool {
        self.schedule.springs && self.plan.compliant
    }

    /// Whether there is more to the forces than gravity, drag and damping.
    pub(crate) fn has_forces(&self) -> bool {
        self.spring_forces() || self.air.is_some() || self.dragging.is_some()
    }

    /// Whether XPBD's springs have dampers.
    fn has_dampers(&self) -> bool {
        let damped = |colour: &Colour| colour.settings.damping > 0.0;
        self.compliant() && self.schedule.colours.iter().any(damped)
    }

    /// Whether nothing comes between the `Settle` of one substep and the `Predict` of the next.
    pub(crate) fn coasts(&self) -> bool {
        let is_free = self.obstacles.is_empty() && self.grab.is_none() && !self.has_forces();
        let is_simple = self.stretch_limit.is_none() && !self.has_dampers();
        self.plan.scheme == Scheme::SymplecticEuler && is_free && is_simple
    }

    /// Lists the stages of `substeps`, out of a `count` that begins at `start` seconds. Unless it
    /// `remembers`, Verlet must first find the forces.
    pub(crate) fn write(
        &mut self,
        start: f64,
        (substeps, count): (std::ops::Range<usize>, usize),
        remembers: bool,
        wind: &dyn Fn(f64) -> Vec3,
    ) {
        self.stages.clear();
        let (plan, h) = (self.plan, self.plan.h);
        let (field, dampers, coasts) = (!self.has_forces(), self.has_dampers(), self.coasts());
        let verlet = plan.scheme == Scheme::Verlet;
        let limited = self.stretch_limit.is_some();
        for k in substeps.clone() {
            let (t, from) = (start + k as f64 * h, self.stages.len());
            match plan.scheme {
                Scheme::Verlet => {
                    if k == substeps.start && !remembers || limited {
                        self.forces(wind(t), false);
                    }
                    self.push(Op::Advance, 0);
                }
                Scheme::SymplecticEuler => {
                    if !field {
                        self.forces(wind(t), false);
                    }
                    self.push(if coasts && k > 0 { Op::Coast } else { Op::Predict { field } }, 0);
                }
                Scheme::RungeKutta(_) => self.runge_kutta(t, wind),
            }
            if plan.relaxes {
                self.passes();
                if !coasts || k + 1 == count {
                    self.push(Op::Settle, 0);
                }
            }
            if dampers {
                self.push(Op::Dampers, self.schedule.reach);
            }
            if verlet {
                self.forces(wind(t + h), true);
                self.push(Op::Finish, 0);
            }
            if limited {
                self.limit_stretch();
            }
            self.stages[from..].iter_mut().for_each(|stage| stage.elapsed = (k + 1) as f64 * h);
        }
    }

    pub(crate) fn write_survey(&mut self) {
        self.stages.clear();
        self.push(Op::Survey, self.schedule.reach);
    }

    fn push(&mut self, op: Op, reach: usize) {
        self.stages.push(Stage { op, reach, elapsed: 0.0 });
    }

    fn forces(&mut self, air: Vec3, guess: bool) {
        self.push(Op::Field { guess }, 0);
        if self.has_forces() {
            let links = if self.spring_forces() { self.schedule.reach } else { 0 };
            self.push(Op::Forces { air }, links.max(self.schedule.triangles.reach));
        }
    }

    fn runge_kutta(&mut self, t: f64, wind: &dyn Fn(f64) -> Vec3) {
        let slopes = self.plan.slopes();
        for (k, &(weight, at)) in slopes.iter().enumerate() {
            self.forces(wind(t + at * self.plan.h), false);
            let ahead = slopes.get(k + 1).map(|next| next.1);
            self.push(Op::Slope { first: k == 0, weight, ahead }, 0);
        }
    }

    fn limit_stretch(&mut self) {
        let schedule = self.schedule.clone();
        self.push(Op::BeforeLimit, 0);
        for _ in 0..self.plan.passes {
            for (sweep, (colours, reach)) in schedule.sweeps.iter().enumerate() {
                if schedule.colours[colours.clone()].iter().any(|colour| !colour.settings.is_bend) {
                    self.push(Op::Limit { sweep }, *reach);
                }
            }
        }
        self.push(Op::AfterLimit, 0);
        if !self.obstacles.is_empty() {
            self.push(Op::LiftOut, 0);
        }
    }

    fn passes(&mut self) {
        let sweeps = if self.spring_forces() { 0 } else { self.schedule.sweeps.len() };
        for pass in 0..self.plan.passes {
            let first_pass = pass == 0;
            if !first_pass && !self.obstacles.is_empty() {
                self.push(Op::PushOut, 0);
            }
            if self.tethered || self.grab.is_some() {
                self.push(Op::Hold { first_pass }, 0);
            }
            for sweep in 0..sweeps {
                self.push(Op::Relax { sweep, first_pass }, self.schedule.sweeps[sweep].1);
            }
        }
    }
}
