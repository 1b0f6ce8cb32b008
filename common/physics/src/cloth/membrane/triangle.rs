//! One element. Positions vary linearly across it, so F is the same all over it:
//!
//!   F = Σ xₖ gₖᵀ,   U = A ψ(F),   fₖ = −A P gₖ,
//!
//! where A is its rest area, and gₖ is the gradient, on the resting sheet, of the function that is
//! 1 at corner k and 0 at the other two.

use super::law::{Deformation, FLAT, Mat2, Material, Moduli};
use crate::{Mat3, Vec3};
use nalgebra::Vector2;

#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle {
    pub corners: [u32; 3],
    area: f64,
    /// g₁ and g₂, 1/m. The three add up to zero, which gives g₀.
    g: [Vector2<f64>; 2],
}

impl Triangle {
    /// Lays the resting triangle flat, with its corners at (0, 0), (base, 0) and (foot, height).
    pub fn new(corners: [u32; 3], rest: &[Vec3]) -> Self {
        let [a, b, c] = corners.map(|i| rest[i as usize]);
        let (base, area) = ((b - a).norm(), (b - a).cross(&(c - a)).norm() / 2.0);
        if area == 0.0 {
            return Self { corners, area, g: [Vector2::zeros(); 2] };
        }
        let (foot, height) = ((c - a).dot(&(b - a)) / base, 2.0 * area / base);
        let g = [Vector2::new(1.0, -foot / height) / base, Vector2::new(0.0, 1.0 / height)];
        Self { corners, area, g }
    }

    #[inline(always)]
    pub fn deformation(&self, x: &[Vec3]) -> Deformation {
        let [a, b, c] = self.corners;
        let (ab, ac) = (x[b as usize] - x[a as usize], x[c as usize] - x[a as usize]);
        let [g1, g2] = self.g;
        Deformation::from_columns(&[ab * g1.x + ac * g2.x, ab * g1.y + ac * g2.y])
    }

    #[inline]
    pub fn energy(&self, material: &Material, x: &[Vec3]) -> f64 {
        self.area * material.energy_density(&self.deformation(x))
    }

    #[inline]
    pub fn apply(&self, material: &Material, x: &[Vec3], f: &mut [Vec3]) {
        let p = material.piola(&self.deformation(x)) * self.area;
        let (on_b, on_c, [a, b, c]) = (p * self.g[0], p * self.g[1], self.corners);
        f[a as usize] += on_b + on_c;
        f[b as usize] -= on_b;
        f[c as usize] -= on_c;
    }

    /// K = A ∂²ψ/∂x² has two parts. The material's is simplest along the principal directions: the
    /// two at right angles on the resting sheet that are still at right angles now. The other,
    /// A (gₖ·S gₗ) I, comes from the `stress` S alone, like the sideways stiffness of a taut string.
    #[inline]
    pub fn stiffness(
        &self,
        material: &Material,
        x: &[Vec3],
        stress: Mat2,
        add: &mut impl FnMut(usize, usize, Mat3),
    ) {
        let f = self.deformation(x);
        let v1 = most_stretched(&f);
        let v2 = Vector2::new(-v1.y, v1.x);
        let (f1, f2) = (f * v1, f * v2);
        let Moduli { stretch, coupling, shear } = material.moduli(f1.norm(), f2.norm());
        let [u1, u2] = [f1, f2].map(|f| f * (1.0 / f.norm().max(FLAT)));

        // How each corner's move changes the two stretches and the shear.
        let g = [-self.g[0] - self.g[1], self.g[0], self.g[1]];
        let rates =
            g.map(|g| [g.dot(&v1) * u1, g.dot(&v2) * u2, g.dot(&v2) * f1 + g.dot(&v1) * f2]);
        for (k, [first, second, skew]) in rates.iter().enumerate() {
            let pulls = [
                stretch[0] * first + coupling * second,
                stretch[1] * second + coupling * first,
                shear * skew,
            ];
            for (l, other) in rates[..=k].iter().enumerate() {
                let column = |m: usize| {
                    pulls[0] * other[0][m] + pulls[1] * other[1][m] + pulls[2] * other[2][m]
                };
                let block = Mat3::from_columns(&[column(0), column(1), column(2)])
                    + Mat3::from_diagonal_element(g[k].dot(&(stress * g[l])));
                add(self.corners[k] as usize, self.corners[l] as usize, self.area * block);
            }
        }
    }
}

/// The eigenvector of FᵀF that has the larger eigenvalue. If they are equal, any direction is one.
#[inline(always)]
fn most_stretched(f: &Deformation) -> Vector2<f64> {
    let half = (f.column(0).norm_squared() - f.column(1).norm_squared()) / 2.0;
    let off = f.column(0).dot(&f.column(1));
    let larger = (half * half + off * off).sqrt() + half.abs();
    let v = if half > 0.0 { Vector2::new(larger, off) } else { Vector2::new(off, larger) };
    v.try_normalize(1e-100).unwrap_or_else(Vector2::x)
}
