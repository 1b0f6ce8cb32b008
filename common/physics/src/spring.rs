//! Any constraint becomes a spring: U = ½ ks C², so f = Jᵀ(−ks C − kd Ċ).

use crate::constraint::Row;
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
}

/// Adds Jᵀ(−ks C − kd Ċ) to `f`. The spring and damper together do work at the rate that is
/// returned first. The damper's part of that is −kd Ċ², and kd Ċ² is returned second.
pub(crate) fn pull(c: &dyn Constraint, ks: f64, kd: f64, state: State, f: &mut [Vec3]) -> [f64; 2] {
    let (mut work, mut lost) = (0.0, 0.0);
    for row in 0..c.rows() {
        let row = Row::of(c, row, state.x);
        let c_dot = row.times(state.v);
        let lambda = -ks * row.c - kd * c_dot;
        row.push(lambda, f);
        work += lambda * c_dot;
        lost += kd * c_dot * c_dot;
    }
    [work, lost]
}

impl Force for Spring {
    fn apply(&self, state: State, f: &mut [Vec3]) -> Flow {
        if self.cut {
            return Flow::NONE;
        }
        let [_, lost] = pull(&*self.constraint, self.stiffness, self.damping, state, f);
        Flow::lost(lost)
    }

    fn potential(&self, state: State) -> f64 {
        if self.cut {
            return 0.0;
        }
        0.5 * self.stiffness * crate::constraint::violation(&*self.constraint, state.x).powi(2)
    }
}
