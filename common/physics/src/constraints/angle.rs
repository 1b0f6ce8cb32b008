use super::TINY;
use crate::{Constraint, Vec3};
use std::f64::consts::{PI, TAU};

/// C = θ − angle, in radians, wrapped into (−π, π]. θ is the angle at b from u = a − b to v = c − b.
///
/// θ = atan2(n·(u × v), u·v), which unlike acos stays accurate near 0 and π. Then
/// ∂θ/∂a = −n × u/|u|² and ∂θ/∂c = n × v/|v|², and ∂θ/∂b is minus their sum.
///
/// An unsigned angle takes n along u × v, so three particles in line give no force. A signed angle
/// is right-handed about a fixed n, and is that of the arms as seen looking along n.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Angle {
    between: [usize; 3],
    angle: f64,
    normal: Option<Vec3>,
}

impl Angle {
    /// An unsigned angle at b, from 0 to π, between particles a, b and c.
    pub fn new(between: [usize; 3], angle: f64) -> Self {
        Self { between, angle, normal: None }
    }

    /// An angle signed about `normal`, which need not be unit.
    pub fn signed(between: [usize; 3], angle: f64, normal: Vec3) -> Self {
        Self { between, angle, normal: normal.try_normalize(0.0) }
    }
}

impl Constraint for Angle {
    fn particles(&self) -> &[usize] {
        &self.between
    }

    fn evaluate(&self, _row: usize, q: &[Vec3], j: &mut [Vec3]) -> f64 {
        let (u, v) = (q[0] - q[1], q[2] - q[1]);
        let own_normal = || u.cross(&v).try_normalize(TINY * u.norm() * v.norm());
        let n = self.normal.or_else(own_normal).unwrap_or_default();
        let (u, v) = (u - n * n.dot(&u), v - n * n.dot(&v));
        if u.norm() > TINY && v.norm() > TINY {
            j[0] = -n.cross(&u) / u.norm_squared();
            j[2] = n.cross(&v) / v.norm_squared();
            j[1] = -j[0] - j[2];
        } else {
            j.fill(Vec3::zeros());
        }
        let c = n.dot(&u.cross(&v)).atan2(u.dot(&v)) - self.angle;
        c - TAU * ((c - PI) / TAU).ceil()
    }
}
