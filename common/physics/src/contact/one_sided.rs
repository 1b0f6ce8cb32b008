//! A constraint that holds only one way: C(q, t) ≥ 0. A rope is "length − distance ≥ 0".
//!
//! Near C = 0 it is a wall with no friction. Dividing by the steepest of its gradients gives the
//! gap in metres, and ∂C/∂t gives the speed at which the wall moves.

use super::Material;
use super::row::{Contact, MOST_SHARED, Shares, Surface};
use crate::constraint::Row;
use crate::{Constraint, State, Vec3};
use std::sync::Arc;

/// A constraint of one row that is held at zero or above. It pushes, but never pulls.
#[derive(Clone)]
#[non_exhaustive]
pub struct OneSided {
    /// C.
    pub constraint: Arc<dyn Constraint>,
    /// The share of Ċ that a bounce at C = 0 gives back, from 0 to 1.
    pub restitution: f64,
}

impl OneSided {
    /// The most particles that one can join.
    pub const MOST_PARTICLES: usize = MOST_SHARED;

    /// Holds `constraint` at zero or above, with no bounce.
    pub fn new(constraint: impl Constraint + 'static) -> Self {
        Self { constraint: Arc::new(constraint), restitution: 0.0 }
    }

    /// How far it is from acting, in m, with the particles at `x`. It is negative where C is.
    pub fn gap(&self, x: &[Vec3], time: f64) -> f64 {
        let row = Row::of(&*self.constraint, 0, x, time);
        if row.c == 0.0 { 0.0 } else { row.c / steepest(&row) }
    }

    /// Itself as contact `number`, if its gap is within `reach`.
    pub(crate) fn contact(
        &self,
        number: u32,
        x: &[Vec3],
        time: f64,
        reach: f64,
    ) -> Option<Contact> {
        let row = Row::of(&*self.constraint, 0, x, time);
        let slope = steepest(&row);
        (slope > 0.0 && row.c <= reach * slope).then(|| {
            let (shares, normal) = Shares::along(row.particles, row.j.map(|j| j / slope));
            let material = Material { restitution: self.restitution, ..Material::default() };
            let (touch, velocity) = ((row.c / slope, normal), -row.rate / slope * normal);
            Contact::new(shares, Surface::OneSided(number), touch, velocity, material)
        })
    }

    /// How fast the gap opens when nothing accelerates, m/s². For a taut rope that is −v²/L.
    pub(crate) fn falls_away(&self, state: State) -> f64 {
        let row = Row::of(&*self.constraint, 0, state.x, state.time);
        row.j_dot_v(state.x, state.v) / steepest(&row)
    }
}

fn steepest(row: &Row) -> f64 {
    row.gradients().map(|(_, j)| j.norm()).fold(0.0, f64::max)
}
