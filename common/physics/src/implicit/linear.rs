//! Linearly implicit Euler: implicit Euler, with the forces taken as linear about the step's start.
//!
//!   (M + h D + h² K) Δv = h (f − h K v),   where K = −∂f/∂x and D = −∂f/∂v.
//!
//! That is one step of Newton's method. It is exact for linear springs, and has nothing that can
//! fail to converge. Where the forces bend much within a step, it can still blow up.

use super::equation::{Equation, Trial, add_scaled, largest};
use super::newton::{Newton, nudge};
use crate::Vec3;

#[derive(Clone, Default)]
pub(super) struct Linear {
    /// Starts from which the trial u = v puts the stage at x, and a little further along v.
    behind: Vec<Vec3>,
    nudged: Vec<Vec3>,
}

impl Linear {
    /// Takes `best` from u = v to u = v + Δv. A driven particle comes with its Δv.
    pub fn solve<'a>(
        &'a mut self,
        newton: &mut Newton,
        equation: &mut Equation<'a>,
        [best, spare]: [&mut Trial; 2],
    ) -> Result<(), f64> {
        let (x, v, h) = (equation.x, equation.v, equation.h);
        let share = nudge(x) / (h * largest(v)).max(1e-100);
        for (start, back) in [(&mut self.behind, 1.0), (&mut self.nudged, 1.0 - share)] {
            x.clone_into(start);
            add_scaled(start, -back * h, v);
        }
        equation.x = &self.behind;
        equation.linearise(&best.u, None);
        equation.evaluate(best);

        // The right-hand side. K v is how the forces change along v.
        equation.x = &self.nudged;
        spare.u.clone_from(&best.u);
        equation.evaluate(spare);
        for (wanted, here) in spare.impulse.iter_mut().zip(&best.impulse) {
            *wanted = here + (*wanted - here) / share;
        }
        equation.x = &self.behind;
        let step = newton.step_for(equation, best, spare).ok_or(f64::INFINITY)?;
        add_scaled(&mut best.u, 1.0, step);

        // As under implicit Euler, the power is that at the end.
        equation.x = x;
        equation.evaluate(best);
        Ok(())
    }
}
