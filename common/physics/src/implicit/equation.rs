//! The equation of an implicit step, r(u) = u − v − h a(t + h, x + h u, u) = 0.

use super::matrix::{Linearisation, Matrix};
use crate::integrator::Acceleration;
use crate::plan::Plan;
use crate::{Books, System, Vec3};

pub(super) struct Equation<'a> {
    pub system: &'a System,
    pub plan: &'a Plan,
    /// A solve has converged once its next correction is below this share of the step's own change
    /// of velocity.
    pub tolerance: f64,
    pub accelerate: &'a mut dyn Acceleration,
    pub matrix: &'a mut Matrix,
    /// The time of the stage, which is h after the start.
    pub time: f64,
    pub h: f64,
    /// The state at the start.
    pub x: &'a [Vec3],
    pub v: &'a [Vec3],
    /// Room for x + h u.
    pub stage: &'a mut [Vec3],
}

/// A trial velocity u, and what it leads to.
#[derive(Clone, Default)]
pub(super) struct Trial {
    pub u: Vec<Vec3>,
    /// r(u), m/s.
    pub residual: Vec<Vec3>,
    /// The impulse that is missing, M r(u), N s. For forces with a potential it is the gradient of
    /// Φ(u) = ½ (u − v)ᵀ M (u − v) + U(x + h u), so the step is a minimum of Φ.
    pub impulse: Vec<Vec3>,
    pub power: Books,
}

impl Equation<'_> {
    fn move_stage(&mut self, u: &[Vec3]) {
        for ((stage, x), u) in self.stage.iter_mut().zip(self.x).zip(u) {
            *stage = x + self.h * u;
        }
    }

    /// Fills in the rest of `trial` from its u.
    pub fn evaluate(&mut self, trial: &mut Trial) {
        trial.residual.resize(trial.u.len(), Vec3::zeros());
        trial.impulse.resize(trial.u.len(), Vec3::zeros());
        self.move_stage(&trial.u);
        let (system, a) = (self.system, &mut trial.residual);
        if let Some(contacts) = &mut self.matrix.contacts {
            let state = system.trial(self.time, self.stage, &trial.u);
            trial.power = system.free_acceleration(state, a).into();
            contacts.find(system, self.x, &trial.u, self.h);
            for (i, impulse, _) in contacts.impulses(a.len()) {
                a[i] += impulse * (system.particles.w[i] / self.h);
            }
        } else {
            trial.power = (self.accelerate)(self.time, self.stage, &trial.u, a);
        }
        for ((a, u), v) in a.iter_mut().zip(&trial.u).zip(self.v) {
            *a = u - v - self.h * *a;
        }
        self.weigh(trial);
    }

    /// Evaluates the trial u + `length` `step`.
    pub fn evaluate_along(&mut self, u: &[Vec3], length: f64, step: &[Vec3], trial: &mut Trial) {
        trial.u.clear();
        trial.u.extend(u.iter().zip(step).map(|(u, step)| u + length * step));
        self.evaluate(trial);
    }

    /// Finds the impulse from the residual. The masses that it uses belong to the matrix.
    pub fn weigh(&mut self, trial: &mut Trial) {
        self.matrix.holds.weigh(self.system, &trial.residual, &mut trial.impulse);
    }

    /// Makes the matrix afresh at `u`, which the stage reached by `last_move`.
    pub fn linearise(&mut self, u: &[Vec3], last_move: Option<[&[Vec3]; 2]>) {
        self.move_stage(u);
        let (system, plan, h) = (self.system, self.plan, self.h);
        if let Some(contacts) = &mut self.matrix.contacts {
            contacts.find(system, self.x, u, h);
        }
        let state = system.trial(self.time, self.stage, u);
        let last_move = last_move.unwrap_or([state.x; 2]);
        self.matrix.update(Linearisation { system, plan, state, h, last_move });
    }

    /// The speed at which the whole system would have this kinetic energy, m/s.
    pub fn speed_of(&self, energy: f64) -> f64 {
        (2.0 * energy.abs() / self.system.particles.mass.iter().sum::<f64>()).sqrt()
    }

    /// A `share` of the change from v to `u`, or of what gravity would make it, m/s. It is never
    /// less than rounding allows.
    pub fn allowance(&self, u: &[Vec3], share: f64) -> f64 {
        let masses = self.system.particles.mass.iter();
        let energies =
            masses.zip(u).zip(self.v).map(|((m, u), v)| 0.5 * m * (u - v).norm_squared());
        let change = self.speed_of(energies.sum()).max(self.h * self.system.world.gravity.norm());
        let rounding = 1e-15 * (largest(self.x) / self.h + 10.0 * largest(self.v));
        share * change + rounding * self.matrix.stiffness_ratio.sqrt()
    }

    /// Sets `change` to −A⁻¹ `impulse`: the matrix's own idea of the cure.
    pub fn cure(&mut self, impulse: &[Vec3], change: &mut Vec<Vec3>) {
        change.clear();
        change.extend(impulse.iter().map(|impulse| -impulse));
        self.matrix.solve(change);
    }
}

pub(super) fn dot(a: &[Vec3], b: &[Vec3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a.dot(b)).sum()
}

/// The largest component, or infinity if any is not a number.
pub(super) fn largest(a: &[Vec3]) -> f64 {
    let size = |c: f64| if c.is_nan() { f64::INFINITY } else { c.abs() };
    a.iter().fold(0.0, |most, a| size(a.x).max(size(a.y)).max(size(a.z)).max(most))
}

/// y += scale x.
pub(super) fn add_scaled(y: &mut [Vec3], scale: f64, x: &[Vec3]) {
    y.iter_mut().zip(x).for_each(|(y, x)| *y += scale * x);
}
