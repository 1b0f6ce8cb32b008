//! Bending: two triangles that share an edge resist a change in the angle θ between them.
//!
//!   U = ½ k (θ − θ₀)²,   k = B l² / (A₁ + A₂).
//!
//! Round a cylinder of curvature κ, a hinge of length l turns by κ times the width (A₁ + A₂)/l that
//! it stands for. So U = ½ B κ² per area, as for a plate, however fine the mesh is.

use super::sides::{Side, sorted_sides};
use crate::{Mat3, Vec3};
use std::f64::consts::{PI, TAU};

#[derive(Clone, Copy, Debug)]
pub(super) struct Hinge {
    /// The numbers of its two triangles.
    pub between: [u32; 2],
    /// The ends of the edge, then the far corner of each triangle.
    corners: [u32; 4],
    /// k, N m.
    stiffness: f64,
    rest_angle: f64,
    /// ∂θ/∂x grows without limit as a triangle flattens. Below this (2 A)² it fades instead.
    least_square: f64,
}

/// A hinge for each two triangles that share an edge, whichever way they are wound.
pub(super) fn all(bending: f64, rest: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Hinge> {
    let sides = sorted_sides(triangles);
    let shared = sides.windows(2).filter(|two| two[0].ends == two[1].ends);
    let hinge = |two: &[Side]| {
        let corners = [two[0].ends[0], two[0].ends[1], two[0].far, two[1].far];
        let shape = Shape::of(corners, rest);
        let [a1, a2] = shape.normals.map(|n| n.norm() / 2.0);
        (a1.min(a2) > 0.0 && corners[2] != corners[3]).then(|| Hinge {
            between: [two[0].triangle, two[1].triangle],
            corners,
            stiffness: bending * shape.edge.norm_squared() / (a1 + a2),
            rest_angle: shape.angle(),
            least_square: (0.1 * a1.min(a2)).powi(2),
        })
    };
    shared.filter_map(hinge).collect()
}

struct Shape {
    edge: Vec3,
    /// From the start of the edge to each far corner.
    wings: [Vec3; 2],
    /// Each is twice its triangle's area long. They agree when the hinge is flat.
    normals: [Vec3; 2],
}

impl Shape {
    #[inline(always)]
    fn of([a, b, c, d]: [u32; 4], x: &[Vec3]) -> Self {
        let from_a = |i: u32| x[i as usize] - x[a as usize];
        let (edge, wings) = (from_a(b), [from_a(c), from_a(d)]);
        Self { edge, wings, normals: [edge.cross(&wings[0]), wings[1].cross(&edge)] }
    }

    /// θ is 0 when flat, and grows as the wings rise along their normals.
    #[inline(always)]
    fn angle(&self) -> f64 {
        let [n1, n2] = self.normals;
        (self.edge.norm() * n1.dot(&self.wings[1])).atan2(n1.dot(&n2))
    }
}

impl Hinge {
    /// θ − θ₀, the short way round.
    #[inline(always)]
    fn bend(&self, shape: &Shape) -> f64 {
        let bend = shape.angle() - self.rest_angle;
        if bend.abs() > PI { bend - TAU.copysign(bend) } else { bend }
    }

    /// ∂θ/∂x. Lifting a far corner turns its wing by 1/height. The ends of the edge share the
    /// opposite by the lever rule, so there is no net force or torque.
    #[inline(always)]
    fn gradient(&self, Shape { edge, wings, normals }: &Shape) -> [Vec3; 4] {
        let lift = |n: &Vec3| n * (edge.norm() / n.norm_squared().max(self.least_square));
        let (c, d) = (lift(&normals[0]), lift(&normals[1]));
        let per_square = 1.0 / edge.norm_squared().max(1e-100);
        let b = -(wings[0].dot(edge) * c + wings[1].dot(edge) * d) * per_square;
        [-b - c - d, b, c, d]
    }

    #[inline]
    pub fn energy(&self, x: &[Vec3]) -> f64 {
        0.5 * self.stiffness * self.bend(&Shape::of(self.corners, x)).powi(2)
    }

    #[inline]
    pub fn apply(&self, x: &[Vec3], f: &mut [Vec3]) {
        let shape = Shape::of(self.corners, x);
        let torque = self.stiffness * self.bend(&shape);
        for (&i, gradient) in self.corners.iter().zip(&self.gradient(&shape)) {
            f[i as usize] -= torque * gradient;
        }
    }

    /// K = k ∇θ ∇θᵀ. This leaves out the term k (θ − θ₀) ∇²θ, which can be negative.
    #[inline]
    pub fn stiffness(&self, x: &[Vec3], add: &mut impl FnMut(usize, usize, Mat3)) {
        let gradient = self.gradient(&Shape::of(self.corners, x));
        for k in 0..4 {
            for l in 0..=k {
                let block = self.stiffness * gradient[k] * gradient[l].transpose();
                add(self.corners[k] as usize, self.corners[l] as usize, block);
            }
        }
    }
}
