use super::TINY;
use crate::{Constraint, Vec3};

/// C = |b − a| − length, in m.
///
/// With n = (b − a)/|b − a|, J = [−n, n]. Coincident ends have no n, and so no force.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Distance {
    /// Particles a and b.
    pub between: [usize; 2],
    /// The distance at which C is zero, m.
    pub length: f64,
}

impl Distance {
    /// Particles `a` and `b`, `length` apart.
    pub fn new(a: usize, b: usize, length: f64) -> Self {
        Self { between: [a, b], length }
    }
}

/// |d| and 1/|d|, the second being zero where d has no direction.
#[inline(always)]
fn length_and_inverse(d: Vec3) -> (f64, f64) {
    // The root and the division are slow. Written so, neither waits for the other.
    let squared = d.norm_squared();
    let length = squared.sqrt();
    (length, length * (f64::from(squared > TINY * TINY) / (squared + f64::MIN_POSITIVE)))
}

impl Constraint for Distance {
    #[inline(always)]
    fn particles(&self) -> &[usize] {
        &self.between
    }

    #[inline(always)]
    fn evaluate(&self, _row: usize, q: &[Vec3], j: &mut [Vec3]) -> f64 {
        let d = q[1] - q[0];
        let (length, inverse) = length_and_inverse(d);
        let n = d * inverse;
        j[0] = -n;
        j[1] = n;
        length - self.length
    }

    /// J̇v = (sideways speed)² / |b − a|: the centripetal acceleration.
    #[inline(always)]
    fn j_dot_v(&self, _row: usize, q: &[Vec3], v: &[Vec3]) -> f64 {
        let (d, dv) = (q[1] - q[0], v[1] - v[0]);
        let (_, inverse) = length_and_inverse(d);
        let along = d.dot(&dv) * inverse;
        (dv.norm_squared() - along * along) * inverse
    }
}
