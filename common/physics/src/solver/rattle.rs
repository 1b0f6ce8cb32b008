//! RATTLE: velocity Verlet with two constraint impulses in each step.
//!
//!   v½ = v + ½ dt W f(x) + W J(x)ᵀ λ,      x′ = x + dt v½,   with λ such that C(x′) = 0
//!   v′ = v½ + ½ dt W f(x′) + W J(x′)ᵀ μ,                     with μ such that J(x′) v′ = 0
//!
//! It is second order and symplectic, so its energy ripples but does not drift.

use super::coupled::Coupled;
use super::multiplier::Dynamics;
use crate::constraint::Row;
use crate::integrator::Step;
use crate::{Flow, Method, State, System, Vec3};

#[derive(Clone, Default)]
pub(crate) struct Rattle {
    /// W f at the present state.
    a: Vec<Vec3>,
    /// The power at the present state. While it is known, so are `a`, J and the factors of J W Jᵀ.
    power: Option<Flow>,
    /// The first impulse λ, as a displacement. The last step's is the first guess at this one's.
    lambda: Vec<f64>,
    free_x: Vec<Vec3>,
    guess: Vec<Vec3>,
}

impl Rattle {
    pub fn forget(&mut self) {
        self.power = None;
    }
}

pub(super) fn step(
    rattle: &mut Rattle,
    dynamics: &mut Dynamics,
    (system, method): (&System, &Method),
    Step { t, dt, x, v }: Step,
    unconverged: &mut Option<f64>,
) -> Flow {
    let (w, mass) = (&system.particles.w, &system.particles.mass);
    let Rattle { a, lambda, free_x, guess, .. } = rattle;
    for array in [&mut *a, free_x, guess] {
        array.resize(x.len(), Vec3::zeros());
    }
    let before = rattle.power.unwrap_or_else(|| {
        lambda.clear();
        lambda.resize(dynamics.coupled.jacobian.rows(), 0.0);
        prepare(dynamics, system, method, State::new(t, x, v, mass), a)
    });

    // 1. Half a kick and a whole drift, as if free.
    for i in 0..x.len() {
        guess[i] = v[i];
        v[i] += dt / 2.0 * a[i];
        free_x[i] = x[i] + dt * v[i];
    }
    // 2. Move along the old gradients until C = 0, and give the velocity that this took.
    x.copy_from_slice(free_x);
    *unconverged = shake(&mut dynamics.coupled, system, x, lambda).or(*unconverged);
    let pin = system.dragged_pin();
    let mut on_pin = pin.map(|pin| dynamics.coupled.jacobian.force_on(pin, lambda) / dt);
    for i in 0..x.len() {
        v[i] += (x[i] - free_x[i]) * (1.0 / dt);
        guess[i] = 2.0 * v[i] - guess[i]; // the end velocity, near enough for drag
    }
    // 3. The other half kick.
    let after = prepare(dynamics, system, method, State::new(t + dt, x, guess, mass), a);
    v.iter_mut().zip(&*a).for_each(|(v, a)| *v += dt / 2.0 * a);
    // 4. Take away the velocity that would break a constraint.
    let Coupled { jacobian, normal, lambda: mu, .. } = &mut dynamics.coupled;
    mu.fill(0.0);
    jacobian.subtract_times(v, mu);
    normal.solve(mu);
    jacobian.displace(mu, w, v);

    rattle.power = Some(after);
    let mut flow = (before + after) * (dt / 2.0);
    if let (Some(pin), Some(impulse)) = (pin, &mut on_pin) {
        flow.input -= (*impulse + jacobian.force_on(pin, mu)).dot(&v[pin]);
    }
    flow
}

/// Finds W f, J and the factors of J W Jᵀ at `state`. How hard a surface must push depends on the
/// rods, so while anything rests the kick is the multiplier solver's whole acceleration.
fn prepare(
    dynamics: &mut Dynamics,
    system: &System,
    method: &Method,
    state: State,
    a: &mut [Vec3],
) -> Flow {
    let power = if dynamics.resting.is_empty() {
        system.free_acceleration(state, a, System::applied_forces)
    } else {
        dynamics.accelerate(system, method, state, a)
    };
    let Coupled { jacobian, normal, .. } = &mut dynamics.coupled;
    jacobian.update(system, state.x);
    normal.factor(jacobian, &system.particles.w);
    power
}

/// Solves C(x + W Jᵀλ) = 0 by Newton's method, keeping the matrix from the start of the step.
/// If that fails, it leaves the best x that it found and returns the largest |C| there.
fn shake(
    coupled: &mut Coupled,
    system: &System,
    x: &mut [Vec3],
    lambda: &mut [f64],
) -> Option<f64> {
    let Coupled { jacobian, normal, wanted: change, lambda: last, .. } = coupled;
    let w = &system.particles.w;
    let tolerance = 1e-13 * x.iter().fold(1.0, |most: f64, x| most.max(x.norm_squared())).sqrt();
    last.copy_from_slice(lambda);
    jacobian.displace(lambda, w, x);
    let mut best = f64::INFINITY;
    for iteration in 0..200 {
        let residual = minus_c(system, x, change);
        if residual <= tolerance {
            return None;
        }
        if iteration > 1 && (residual > 2.0 * best || residual.is_nan()) {
            break;
        }
        if residual < best {
            best = residual;
            last.copy_from_slice(lambda);
        } else if best < 1e4 * tolerance {
            return None; // rounding error allows no better
        }
        normal.solve(change);
        jacobian.displace(change, w, x);
        lambda.iter_mut().zip(&*change).for_each(|(lambda, change)| *lambda += change);
    }
    for (row, back) in change.iter_mut().enumerate() {
        *back = last[row] - std::mem::replace(&mut lambda[row], last[row]);
    }
    jacobian.displace(change, w, x);
    Some(best).filter(|&best| best > 1e4 * tolerance)
}

/// Sets `out` to −C(x), and returns the largest |C|.
fn minus_c(system: &System, x: &[Vec3], out: &mut [f64]) -> f64 {
    let (mut index, mut largest) = (0, 0.0);
    system.for_each_hard(
        #[inline(always)]
        |constraint| {
            for k in 0..constraint.rows() {
                let c = Row::of(constraint, k, x).c;
                out[index] = -c;
                index += 1;
                if c.abs() > largest {
                    largest = c.abs();
                }
            }
        },
    );
    largest
}
