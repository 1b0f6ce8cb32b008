//! Newton's method for r(u) = 0, against the true derivative of r.
//!
//! That derivative is never formed. Its product with a direction p is the finite difference
//! (r(u + ε p) − r(u))/ε, so every force counts: those of constraints and contacts, and those with
//! no derivative of their own. The factored matrix proposes the directions, and the method of
//! conjugate residuals combines them. Where the matrix is exact, the first is the answer.

use super::equation::{Equation, Trial, add_scaled, dot, largest};
use crate::Vec3;

/// The tolerance that it works to if it can, which is near the limit of finite differences.
const FINE: f64 = 1e-9;
const MOST_ITERATIONS: usize = 30;
const MOST_DIRECTIONS: usize = 30;

/// How far a finite difference moves a particle, m. About 10 nm is far above rounding, and still linear.
pub(super) fn nudge(x: &[Vec3]) -> f64 {
    1e-8 * largest(x).max(1e-2).sqrt()
}

#[derive(Clone, Default)]
pub(super) struct Newton {
    trial: Trial,
    step: Vec<Vec3>,
    /// The error, measured as the matrix's cure for it, m/s.
    error: Vec<Vec3>,
    directions: Vec<Direction>,
}

#[derive(Clone)]
struct Direction {
    p: Vec<Vec3>,
    /// What a unit step along p adds to the error, and the square of that.
    effect: Vec<Vec3>,
    square: f64,
}

impl Newton {
    /// Improves `best` from its u. If that does not converge, returns the last correction, m/s.
    pub fn solve(&mut self, equation: &mut Equation, best: &mut Trial) -> Result<(), f64> {
        let count = best.u.len() as f64;
        let mut correction = f64::INFINITY;
        for iteration in 0..MOST_ITERATIONS {
            equation.linearise(&best.u, None);
            if iteration == 0 {
                equation.evaluate(best)
            } else {
                equation.weigh(best)
            }
            let before = self.measure(equation, best);
            if !before.is_finite() {
                return Err(f64::INFINITY);
            }
            let fine = equation.allowance(&best.u, FINE);
            correction = (before / count).sqrt();
            if correction <= fine {
                break;
            }
            self.choose_step(equation, best, (1e-8 * before).max(0.01 * count * fine * fine));

            // Halve the step until the error shrinks.
            let after = (0..12).find_map(|halvings| {
                let length = 0.5_f64.powi(halvings);
                equation.evaluate_along(&best.u, length, &self.step, &mut self.trial);
                equation.cure(&self.trial.impulse, &mut self.error);
                Some(dot(&self.error, &self.error)).filter(|&e| e <= (1.0 - 0.1 * length) * before)
            });
            let Some(after) = after else { break };
            std::mem::swap(best, &mut self.trial);
            correction = (after / count).sqrt();
            let stalled = after > 0.25 * before && correction <= equation.allowance(&best.u, 1e-5);
            if correction <= fine || stalled {
                break;
            }
        }
        let converged = correction <= equation.allowance(&best.u, equation.tolerance);
        if converged { Ok(()) } else { Err(correction) }
    }

    /// The one step from `at` that would take out the error which `wanted` has, if that is finite.
    pub fn step_for(
        &mut self,
        equation: &mut Equation,
        at: &Trial,
        wanted: &Trial,
    ) -> Option<&[Vec3]> {
        let error = Some(self.measure(equation, wanted)).filter(|error| error.is_finite())?;
        self.choose_step(equation, at, 1e-14 * error);
        Some(&self.step)
    }

    /// Sets `error`, and returns its square.
    fn measure(&mut self, equation: &mut Equation, at: &Trial) -> f64 {
        equation.cure(&at.impulse, &mut self.error);
        dot(&self.error, &self.error)
    }

    /// Builds up the step until, to first order, the square of the error is down to `enough`.
    fn choose_step(&mut self, equation: &mut Equation, at: &Trial, enough: f64) {
        let Self { trial: nudged, step, error, directions } = self;
        // A small system gets all its room at once, so that no later step allocates.
        let room = || Vec::with_capacity(if at.u.len() <= super::FEW { at.u.len() } else { 0 });
        directions.resize_with(MOST_DIRECTIONS, || Direction {
            p: room(),
            effect: room(),
            square: 0.0,
        });
        step.clear();
        step.resize(at.u.len(), Vec3::zeros());
        let nudge = (nudge(equation.x) / equation.h).min(1e-4 * (1.0 + largest(&at.u)));
        for k in 0..MOST_DIRECTIONS {
            let (earlier, [new, ..]) = directions.split_at_mut(k) else { break };
            new.p.clone_from(error);
            let epsilon = nudge / largest(&new.p);
            equation.evaluate_along(&at.u, epsilon, &new.p, nudged);
            nudged.impulse.iter_mut().zip(&at.impulse).for_each(|(b, a)| *b = (*b - a) / epsilon);
            equation.cure(&nudged.impulse, &mut new.effect);
            // Take out of it whatever would undo the earlier steps.
            for old in earlier.iter() {
                let overlap = dot(&old.effect, &new.effect) / old.square;
                add_scaled(&mut new.p, -overlap, &old.p);
                add_scaled(&mut new.effect, -overlap, &old.effect);
            }
            new.square = dot(&new.effect, &new.effect);
            let length = -dot(&new.effect, error) / new.square;
            if !length.is_finite() {
                break;
            }
            add_scaled(step, length, &new.p);
            add_scaled(error, length, &new.effect);
            if dot(error, error) <= enough {
                break;
            }
        }
    }
}
