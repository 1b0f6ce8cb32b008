//! A wire that moves: r(u, t). It is kept as its shape at t = 0, and a function for all other times.

use super::Wire;
use crate::{Refusal, Vec3};
use std::sync::Arc;

/// Gives r, ∂r/∂u, ∂²r/∂u², ∂r/∂t, ∂²r/∂u∂t and ∂²r/∂t² from u and t.
#[derive(Clone)]
pub(super) struct Motion(Arc<dyn Fn(f64, f64) -> [Vec3; 6] + Send + Sync>);

impl std::fmt::Debug for Motion {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("r(u, t)")
    }
}

impl Wire {
    /// The smooth curve that `curve(u, t)` gives as r, ∂r/∂u, ∂²r/∂u², ∂r/∂t, ∂²r/∂u∂t and ∂²r/∂t².
    pub fn moving(
        curve: impl Fn(f64, f64) -> [Vec3; 6] + Send + Sync + 'static,
        range: [f64; 2],
        closed: bool,
    ) -> Result<Self, Refusal> {
        let at_first = |u: f64| {
            let [r, r1, r2, ..] = curve(u, 0.0);
            [r, r1, r2]
        };
        let wire = Self::smooth(at_first, range, closed)?;
        Ok(Self { motion: Some(Motion(Arc::new(curve))), ..wire })
    }

    /// Whether it moves.
    #[inline]
    pub fn moves(&self) -> bool {
        self.motion.is_some()
    }

    /// The point at `u`, at this `time`.
    pub fn point_at(&self, u: f64, time: f64) -> Vec3 {
        self.at_time(self.p_from_u(u), time).0
    }

    /// r, ∂r/∂p and ∂²r/∂p².
    #[inline]
    pub(super) fn at_time(&self, p: f64, time: f64) -> (Vec3, Vec3, Vec3) {
        let Some(Motion(curve)) = &self.motion else { return self.at(p) };
        let [r, r1, r2, ..] = curve(self.range[0] + p, time);
        (r, r1, r2)
    }

    /// The velocity of the point at `p`, the change of that along the wire, and its acceleration.
    #[inline]
    pub(super) fn motion_at(&self, p: f64, time: f64) -> [Vec3; 3] {
        let Some(Motion(curve)) = &self.motion else { return [Vec3::zeros(); 3] };
        let [.., velocity, turning, acceleration] = curve(self.range[0] + p, time);
        [velocity, turning, acceleration]
    }

    /// Where end stop 0 or 1 is, and the direction into the wire.
    #[inline]
    pub(super) fn stop_at(&self, end: usize, time: f64) -> (Vec3, Vec3) {
        if !self.moves() {
            return self.stops[end];
        }
        let (p, inwards) = [(0.0, 1.0), (self.end(), -1.0)][end];
        (self.at_time(p, time).0, inwards * self.tangent_at(p, time))
    }
}
