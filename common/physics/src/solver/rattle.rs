//! RATTLE: velocity Verlet with two constraint impulses in each step.
//!
//!   v½ = v + ½ dt W f(x) + W J(x)ᵀ λ,      x′ = x + dt v½,   with λ such that C(x′) = 0
//!   v′ = v½ + ½ dt W f(x′) + W J(x′)ᵀ μ,                     with μ such that Ċ(x′, v′) = 0
//!
//! It is second order and symplectic, so its energy ripples but does not drift.

use super::multiplier::Dynamics;
use crate::arrays::add;
use crate::integrator::Step;
use crate::linear::{Coupled, Jacobian};
use crate::plan::Plan;
use crate::{Books, Flow, State, System, Vec3};

#[derive(Clone, Default)]
pub(crate) struct Rattle {
    /// W f and the power, at the end of the last step.
    a: Vec<Vec3>,
    power: Flow,
    /// The first impulse λ, as a displacement, in the last step and in the one before.
    lambda: Vec<f64>,
    older: Vec<f64>,
    free_x: Vec<Vec3>,
    guess: Vec<Vec3>,
}

/// The largest |C|, from the J with which the last step ended, if each constraint has one row of it.
pub(crate) fn last_error(system: &System, jacobian: &Jacobian) -> Option<f64> {
    let is_one_each = system.constraints.iter().all(|constraint| constraint.rows() == 1)
        && jacobian.rows() == jacobian.rods.len() + system.constraints.len();
    is_one_each.then(|| largest(&jacobian.c, |c| c.abs()))
}

impl Rattle {
    /// One step. If it `remembers`, then `a`, J and the factors of J W Jᵀ are still as it left them.
    pub fn step(
        &mut self,
        dynamics: &mut Dynamics,
        (system, plan): (&System, &Plan),
        Step { t, dt, x, v }: Step,
        remembers: bool,
        unconverged: &mut Option<f64>,
    ) -> Books {
        let w = &system.particles.w;
        let Self { a, power, lambda, older, free_x, guess } = self;
        for array in [&mut *a, free_x, guess] {
            array.resize(x.len(), Vec3::zeros());
        }
        let mut books = Books::NONE;
        if !remembers {
            for array in [&mut *lambda, older] {
                array.clear();
                array.resize(dynamics.coupled.jacobian.rows(), 0.0);
            }
            *power = prepare(dynamics, system, plan, system.trial(t, x, v), a);
            books.feedback = -energy_across(&mut dynamics.coupled, v);
        }

        // 1. Half a kick and a whole drift, as if free.
        guess.copy_from_slice(v);
        add(v, dt / 2.0, a);
        add(x, dt, v);
        system.drive(0, t + dt, x);
        free_x.copy_from_slice(x);
        // 2. Move along the old gradients until C = 0, and give the velocity that this took.
        for (lambda, older) in lambda.iter_mut().zip(older) {
            (*lambda, *older) = (2.0 * *lambda - *older, *lambda); // a first guess
        }
        *unconverged =
            shake(&mut dynamics.coupled, (system, t + dt), free_x, x, lambda).or(*unconverged);
        books.input += dynamics.coupled.jacobian.input(system, lambda, guess) / dt;
        for (((v, guess), x), free_x) in v.iter_mut().zip(&mut *guess).zip(&*x).zip(&*free_x) {
            *v += (x - free_x) * (1.0 / dt);
            *guess = 2.0 * *v - *guess; // 2 v½ − v: the end velocity, near enough for drag
        }
        // 3. The other half kick.
        let after = prepare(dynamics, system, plan, system.trial(t + dt, x, guess), a);
        add(v, dt / 2.0, a);
        system.drive(1, t + dt, v);
        // 4. Take away the velocity that would break a constraint.
        let Coupled { jacobian, normal, lambda: mu, .. } = &mut dynamics.coupled;
        mu.fill(0.0);
        mu.iter_mut().zip(&jacobian.rate).for_each(|(wanted, rate)| *wanted = -rate);
        jacobian.subtract_times(v, mu);
        normal.solve(mu);
        jacobian.displace(mu, w, v);

        books.input += jacobian.input(system, mu, v);
        books + (std::mem::replace(power, after) + after) * (dt / 2.0)
    }
}

/// Finds W f, J and the factors of J W Jᵀ at `state`. How hard a surface must push depends on the
/// rods, so while anything rests the kick is the multiplier solver's whole acceleration.
fn prepare(
    dynamics: &mut Dynamics,
    system: &System,
    plan: &Plan,
    state: State,
    a: &mut [Vec3],
) -> Flow {
    let power = if dynamics.resting.contacts.is_empty() {
        system.free_acceleration(state, a)
    } else {
        let Books { lost, input, .. } = dynamics.accelerate(system, plan, state, a);
        Flow { lost, input }
    };
    let Coupled { jacobian, normal, .. } = &mut dynamics.coupled;
    jacobian.update_at(system, state.x, state.time);
    normal.factor(jacobian, &system.particles.w);
    power
}

/// The kinetic energy of the motion that breaks constraints, ½ Ċᵀ (J W Jᵀ)⁻¹ Ċ. The step's impulses
/// take all of it. A step leaves none, but a bead that has just passed a joint has some.
fn energy_across(coupled: &mut Coupled, v: &[Vec3]) -> f64 {
    let Coupled { jacobian, normal, wanted: c_dot, lambda: impulse, .. } = coupled;
    jacobian.c_dot(v, c_dot);
    impulse.copy_from_slice(c_dot);
    normal.solve(impulse);
    impulse.iter().zip(c_dot).map(|(impulse, c_dot)| impulse * *c_dot / 2.0).sum()
}

/// Moves x from `free_x` to `free_x` + W Jᵀλ, such that C(x) = 0. If it cannot, it returns the
/// largest |C| that is left.
fn shake(
    coupled: &mut Coupled,
    (system, time): (&System, f64),
    free_x: &[Vec3],
    x: &mut [Vec3],
    lambda: &mut [f64],
) -> Option<f64> {
    let farthest = largest(free_x, Vec3::norm_squared).max(1.0).sqrt();
    // C is to end within 1e-12 of the scene's size, rounding included.
    let tolerance = (1e-12 - 8.0 * f64::EPSILON) * farthest;
    let mut residual = 0.0;
    // A wild first guess can be the only trouble, so the second attempt starts from zero.
    for _ in 0..2 {
        residual = newton(coupled, (system, time), x, lambda, tolerance);
        if residual <= tolerance {
            let give = coupled.normal.softened.iter().map(|&(row, e)| (e * lambda[row]).abs());
            return Some(give.fold(0.0, larger)).filter(|&give| give > 1e3 * tolerance);
        }
        lambda.fill(0.0);
        x.copy_from_slice(free_x);
    }
    // No move along the old gradients meets the constraints. Go to the nearest point that does.
    // That is a step of projection: it loses energy, but the run goes on.
    let Coupled { jacobian, normal, wanted: change, .. } = coupled;
    for _ in 0..20 {
        jacobian.minus_c(system, x, time, change);
        jacobian.update_at(system, x, time);
        normal.factor(jacobian, &system.particles.w);
        normal.solve(change);
        jacobian.displace(change, &system.particles.w, x);
    }
    Some(residual)
}

/// Newton's method on λ, keeping the matrix from the start of the step. Returns the least residual
/// that it reached. A row that was softened by E is a stiff spring, so it asks for C + E λ = 0.
fn newton(
    coupled: &mut Coupled,
    (system, time): (&System, f64),
    x: &mut [Vec3],
    lambda: &mut [f64],
    tolerance: f64,
) -> f64 {
    let Coupled { jacobian, normal, wanted: change, .. } = coupled;
    let (w, mut least) = (&system.particles.w, f64::INFINITY);
    jacobian.displace(lambda, w, x);
    for iteration in 0..200 {
        jacobian.minus_c(system, x, time, change);
        normal.softened.iter().for_each(|&(row, e)| change[row] -= e * lambda[row]);
        let residual = largest(change, |c| c.abs());
        if residual >= least && residual <= 1e3 * tolerance {
            return 0.0; // rounding error allows no better
        }
        least = least.min(residual);
        if residual <= tolerance || (iteration > 2 && residual > 4.0 * least) {
            break;
        }
        normal.solve(change);
        jacobian.displace(change, w, x);
        lambda.iter_mut().zip(&*change).for_each(|(lambda, change)| *lambda += change);
    }
    least
}

/// The largest `size` of any of the `items`. It takes four at a time, as one after another is slow.
#[inline(always)]
fn largest<T>(items: &[T], size: impl Fn(&T) -> f64) -> f64 {
    let ((fours, rest), mut most) = (items.as_chunks::<4>(), [0.0; 4]);
    for four in fours {
        most = std::array::from_fn(|k| larger(most[k], size(&four[k])));
    }
    rest.iter().map(size).chain(most).fold(0.0, larger)
}

/// Like `f64::max`, but quicker, because it leaves a NaN in `b` out by a plain comparison.
fn larger(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}
