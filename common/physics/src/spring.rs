//! Any constraint becomes a spring: U = ½ ks C², so f = Jᵀ(−ks C − kd Ċ).

use crate::constraint::{Row, violation};
use crate::{Constraint, Flow, Force, State, Vec3};
use std::sync::Arc;

/// A damped spring that pulls a function C(q) towards zero.
#[derive(Clone)]
#[non_exhaustive]
pub struct Spring {
    /// C(q).
    pub constraint: Arc<dyn Constraint>,
    /// ks. For a C in metres, N/m.
    pub stiffness: f64,
    /// kd. For a C in metres, N s/m.
    pub damping: f64,
    /// A spring that has been cut does nothing.
    pub cut: bool,
}

impl Spring {
    /// A spring on `constraint`.
    pub fn new(constraint: impl Constraint + 'static, stiffness: f64, damping: f64) -> Self {
        Self { constraint: Arc::new(constraint), stiffness, damping, cut: false }
    }

    pub(crate) fn gains(&self) -> Gains {
        Gains { ks: self.stiffness, kd: self.damping }
    }
}

/// A spring's ks and kd. The engine's springs, links, mouse and penalties all use these formulas.
#[derive(Clone, Copy, Default)]
pub(crate) struct Gains {
    pub ks: f64,
    pub kd: f64,
}

/// The powers of a spring, W.
#[derive(Default)]
pub(crate) struct Pull {
    /// Of the spring and the damper together, λ Ċ.
    pub work: f64,
    /// What the damper takes, kd Ċ².
    pub lost: f64,
    /// What a constraint that moves puts in, −λ ∂C/∂t.
    pub input: f64,
}

impl Gains {
    /// λ = −ks C − kd Ċ.
    #[inline(always)]
    pub fn lambda(self, c: f64, c_dot: f64) -> f64 {
        -self.ks * c - self.kd * c_dot
    }

    /// Adds Jᵀλ to `f`, and returns the power.
    #[inline(always)]
    pub fn pull(self, constraint: &dyn Constraint, state: State, f: &mut [Vec3]) -> Pull {
        let mut power = Pull::default();
        for k in 0..constraint.rows() {
            let row = Row::of(constraint, k, state.x, state.time);
            let c_dot = row.c_dot(state.v);
            let lambda = self.lambda(row.c, c_dot);
            row.push(lambda, f);
            power.work += lambda * c_dot;
            power.lost += self.kd * c_dot * c_dot;
            power.input -= lambda * row.rate;
        }
        power
    }

    /// XPBD's Δλ, from C, J (x − x_start), J W Jᵀ and λ so far in the substep h. It asks that the
    /// force λ/h² be −ks C − kd Ċ at the *end* of the substep, with Ċ = J (x − x_start)/h:
    ///
    ///   Δλ = (−ks h² C − kd h J(x − x_start) − λ) / ((ks h² + kd h) J W Jᵀ + 1).
    ///
    /// Divide through by ks h² to see the usual form, with the compliance α = 1/ks.
    #[inline(always)]
    pub fn xpbd(self, h: f64, c: f64, moved: f64, inverse_mass: f64, lambda: f64) -> f64 {
        let (ks_h2, kd_h) = (self.ks * h * h, self.kd * h);
        (-ks_h2 * c - kd_h * moved - lambda) / ((ks_h2 + kd_h) * inverse_mass + 1.0)
    }

    /// U = ½ ks C².
    #[inline(always)]
    pub fn potential(self, constraint: &dyn Constraint, state: State) -> f64 {
        0.5 * self.ks * violation(constraint, state.x, state.time).powi(2)
    }
}

impl Force for Spring {
    fn apply(&self, state: State, f: &mut [Vec3]) -> Flow {
        Flow::lost(if self.cut { 0.0 } else { self.gains().pull(&*self.constraint, state, f).lost })
    }

    fn potential(&self, state: State) -> f64 {
        if self.cut { 0.0 } else { self.gains().potential(&*self.constraint, state) }
    }
}
