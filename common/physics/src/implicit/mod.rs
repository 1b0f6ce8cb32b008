//! Implicit integrators: the step uses the slopes at a state that it has yet to find.
//!
//! Both methods look a time h ahead, for the velocity u that satisfies
//!
//!   u = v + h a(t + h, x + h u, u),
//!
//! and then go the whole step at the slopes found there: x += dt u, v += dt a.
//!
//! | Method | h | Order | An oscillator's energy at each step |
//! |---|---|---|---|
//! | Implicit Euler | dt | 1 | is divided by 1 + (ω dt)² |
//! | Implicit midpoint | dt/2 | 2 | stays as it is |
//!
//! Read `equation`, then the two ways to solve it, `newton` and `descent`, then their `matrix`.
//! `linear` takes only one step of Newton's method.
//! `holds` and `contact` bring in constraints and contact. The rest is the sparse factorisation.

mod cholesky;
mod contact;
mod descent;
mod equation;
mod holds;
mod linear;
mod matrix;
mod newton;
mod pattern;
mod sum;
mod tile;

use crate::contact::row::Contact;
use crate::integrator::{Acceleration, Step};
use crate::plan::Plan;
use crate::{Books, System, Vec3};
use descent::Descent;
use equation::{Equation, Trial};
use linear::Linear;
use matrix::Matrix;
use newton::Newton;

/// Up to this many particles, iterations are cheap, and go on almost to rounding.
const FEW: usize = 100;

/// Room for the solve. It is empty until the first step.
#[derive(Clone, Default)]
pub(crate) struct Implicit {
    descent: Descent,
    newton: Newton,
    linear: Linear,
    matrix: Matrix,
    best: Trial,
    spare: Trial,
    stage: Vec<Vec3>,
}

impl Implicit {
    /// Says which contacts rest during the next step.
    pub fn rest_on(&mut self, contacts: &[Contact]) {
        contacts.clone_into(&mut self.matrix.holds.resting);
    }

    /// One step. If the solve does not converge, it goes on from its best trial and leaves the
    /// size of the last correction, in m/s, in `unconverged`.
    pub fn step(
        &mut self,
        (system, plan): (&System, &Plan),
        [ahead, tolerance]: [f64; 2],
        Step { t, dt, x, v }: Step,
        mut accelerate: impl Acceleration,
        unconverged: &mut Option<f64>,
    ) -> Books {
        let h = ahead * dt;
        if x.is_empty() {
            return Books::NONE;
        }
        let Self { descent, newton, linear, matrix, best, spare, stage } = self;
        if plan.implicit_contact {
            matrix.contacts.get_or_insert_default();
            matrix.holds.resting.clear();
        } else {
            matrix.holds.start(system, plan);
        }
        let constrained = matrix.holds.has_constraints();
        stage.resize(x.len(), Vec3::zeros());
        let accelerate = &mut accelerate;
        // Contact forces switch on and off, so no line is near them. Then the step is solved in full.
        let is_linear = tolerance == f64::INFINITY && matrix.holds.resting.is_empty();
        let tolerance = if is_linear { tolerance } else { tolerance.min(Plan::EULER_TOLERANCE) };
        let mut equation =
            Equation { system, plan, tolerance, accelerate, matrix, time: t + h, h, x, v, stage };

        // 1. Find u. Descent is safe from far away. Newton's method is exact, and needs no Φ, which
        //    the forces of constraints lack. Should it stray, descent's answer stands.
        v.clone_into(&mut best.u);
        // A driven particle's u is known, and the matrix would be slow to find it.
        system.drive(2, t + h, equation.stage);
        system.driven_particles().for_each(|i| best.u[i] += h * equation.stage[i]);
        let mut solved = if is_linear {
            linear.solve(newton, &mut equation, [best, spare])
        } else if constrained {
            newton.solve(&mut equation, best)
        } else {
            descent.solve(&mut equation, best)
        };
        let is_doubtful = solved.is_err() && !system.forces.is_empty();
        if !(constrained || is_linear) && (x.len() <= FEW || is_doubtful) {
            spare.u.clear();
            spare.u.extend_from_slice(if solved.is_ok() { &best.u } else { v });
            if newton.solve(&mut equation, spare).is_ok() {
                std::mem::swap(best, spare);
                solved = Ok(());
            }
        }
        if solved == Err(f64::INFINITY) {
            // Some force is not finite. Let the run diverge, as an explicit one would.
            best.u.fill(Vec3::repeat(f64::NAN));
        }
        *unconverged = solved.err().or(*unconverged);
        let mut flow = best.power * dt;
        if let Some(contacts) = &mut matrix.contacts {
            contacts.find(system, x, &best.u, h);
            flow += contacts.finish(system, v, &best.u);
        }

        // 2. Step, with a = (u − v)/h. The forces would give what error is left times (ω h)².
        for (i, u) in best.u.iter().enumerate() {
            x[i] += dt * u;
            v[i] += (u - v[i]) * (dt / h);
        }
        flow
    }
}
