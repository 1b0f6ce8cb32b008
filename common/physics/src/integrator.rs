//! Explicit integrators: five ways to advance ẋ = v, v̇ = a(t, x, v) by one step dt.
//!
//! Each one returns the energy lost and put in during the step, and the work of the constraints. It
//! sums the power at its own stages with its own weights, so the accounts are as accurate as the motion.

use crate::arrays::{add, set_sum};
use crate::{Books, Vec3};

/// a(t, x, v). It fills its last argument with accelerations and returns the power at that state.
/// It is pure: no impact, cut or change of wire segment happens inside it.
pub(crate) trait Acceleration: FnMut(f64, &[Vec3], &[Vec3], &mut [Vec3]) -> Books {}
impl<F: FnMut(f64, &[Vec3], &[Vec3], &mut [Vec3]) -> Books> Acceleration for F {}

/// The state that a step advances, from time `t` to `t + dt`.
pub(crate) struct Step<'a> {
    pub t: f64,
    pub dt: f64,
    pub x: &'a mut [Vec3],
    pub v: &'a mut [Vec3],
}

/// Room for trial states, kept between steps so that a step allocates nothing.
#[derive(Clone, Default)]
pub(crate) struct Stages {
    a: Vec<Vec3>,
    x: Vec<Vec3>,
    v: Vec<Vec3>,
    mean_v: Vec<Vec3>,
    mean_a: Vec<Vec3>,
}

impl Stages {
    /// Takes the state itself as the first trial state.
    fn start_at(&mut self, x: &[Vec3], v: &[Vec3]) {
        self.a.resize(x.len(), Vec3::zeros());
        x.clone_into(&mut self.x);
        v.clone_into(&mut self.v);
    }

    /// Makes the next trial state: from (x, v), go for a time h at the last trial's slopes.
    fn look_ahead(&mut self, x: &[Vec3], v: &[Vec3], h: f64) {
        set_sum(&mut self.x, x, h, &self.v);
        set_sum(&mut self.v, v, h, &self.a);
    }
}

/// Explicit Euler, first order: both updates use the old state. An oscillator's energy grows by
/// the factor 1 + (ω dt)² at each step, however small dt is.
#[inline]
pub(crate) fn euler(step: Step, stages: &mut Stages, mut accelerate: impl Acceleration) -> Books {
    let (Step { t, dt, x, v }, a) = (step, &mut stages.a);
    a.resize(x.len(), Vec3::zeros());
    let power = accelerate(t, x, v, a);
    for i in 0..x.len() {
        x[i] += dt * v[i];
        v[i] += dt * a[i];
    }
    power * dt
}

/// Symplectic Euler, first order: the position moves with the *new* velocity. An oscillator's
/// energy ripples but does not drift, as long as ω dt < 2.
pub(crate) fn symplectic_euler(
    step: Step,
    stages: &mut Stages,
    mut accelerate: impl Acceleration,
) -> Books {
    let (Step { t, dt, x, v }, a) = (step, &mut stages.a);
    a.resize(x.len(), Vec3::zeros());
    let power = accelerate(t, x, v, a);
    for i in 0..x.len() {
        v[i] += dt * a[i];
        x[i] += dt * v[i];
    }
    power * dt
}

/// The midpoint method, second order: the whole step uses the slopes found half a step ahead.
pub(crate) fn midpoint(step: Step, trial: &mut Stages, mut accelerate: impl Acceleration) -> Books {
    let Step { t, dt, x, v } = step;
    trial.start_at(x, v);
    accelerate(t, x, v, &mut trial.a);
    trial.look_ahead(x, v, dt / 2.0);
    let power = accelerate(t + dt / 2.0, &trial.x, &trial.v, &mut trial.a);
    for i in 0..x.len() {
        x[i] += dt * trial.v[i];
        v[i] += dt * trial.a[i];
    }
    power * dt
}

/// Heun's method, second order: the step uses the mean of the slopes at its start and at the end of
/// an Euler step. For a force that depends only on time, that is the trapezoid rule.
pub(crate) fn heun(step: Step, trial: &mut Stages, accelerate: impl Acceleration) -> Books {
    mean_of_slopes(&[(0.0, 0.5), (1.0, 0.5)], step, trial, accelerate)
}

/// Classical Runge–Kutta, fourth order: the step uses the mean of four slopes, taken at the start,
/// twice in the middle and at the end, with weights 1:2:2:1. Stable while ω dt < 2.83.
pub(crate) fn rk4(step: Step, trial: &mut Stages, accelerate: impl Acceleration) -> Books {
    let stages = [(0.0, 1.0 / 6.0), (0.5, 2.0 / 6.0), (0.5, 2.0 / 6.0), (1.0, 1.0 / 6.0)];
    mean_of_slopes(&stages, step, trial, accelerate)
}

/// Each of the `stages` looks a share of the step ahead, at the slopes of the one before, and has a weight.
#[inline(always)]
fn mean_of_slopes(
    stages: &[(f64, f64)],
    step: Step,
    trial: &mut Stages,
    mut accelerate: impl Acceleration,
) -> Books {
    let Step { t, dt, x, v } = step;
    trial.start_at(x, v);
    for mean in [&mut trial.mean_v, &mut trial.mean_a] {
        mean.clear();
        mean.resize(x.len(), Vec3::zeros());
    }
    let mut mean_power = Books::NONE;
    for &(share, weight) in stages {
        let h = share * dt;
        if h > 0.0 {
            trial.look_ahead(x, v, h);
        }
        mean_power += accelerate(t + h, &trial.x, &trial.v, &mut trial.a) * weight;
        add(&mut trial.mean_v, weight, &trial.v);
        add(&mut trial.mean_a, weight, &trial.a);
    }
    add(x, dt, &trial.mean_v);
    add(v, dt, &trial.mean_a);
    mean_power * dt
}
