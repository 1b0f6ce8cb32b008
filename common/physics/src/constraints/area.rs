use super::TINY;
use crate::{Constraint, Vec3};

/// C = ½ |(b − a) × (c − a)| − area, in m².
///
/// With the triangle's unit normal n, ∂C/∂a = ½ n × (c − b): half the far side, turned to point
/// outwards. The other corners follow in turn. A flat triangle has no n, and so no force.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    between: [usize; 3],
    area: f64,
}

impl Area {
    /// The triangle of particles a, b and c, with this area in m².
    pub fn new(between: [usize; 3], area: f64) -> Self {
        Self { between, area }
    }
}

impl Constraint for Area {
    fn particles(&self) -> &[usize] {
        &self.between
    }

    fn evaluate(&self, _row: usize, q: &[Vec3], j: &mut [Vec3]) -> f64 {
        let (a, b, c) = (q[0], q[1], q[2]);
        let cross = (b - a).cross(&(c - a));
        let n = cross.try_normalize(TINY * (c - b).norm()).unwrap_or_default();
        j[0] = 0.5 * n.cross(&(c - b));
        j[1] = 0.5 * n.cross(&(a - c));
        j[2] = 0.5 * n.cross(&(b - a));
        0.5 * cross.norm() - self.area
    }
}
