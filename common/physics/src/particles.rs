//! Point masses, as parallel arrays: particle `i` is `x[i]`, `v[i]`, `mass[i]` and so on.

use crate::Vec3;

/// All the particles of a system. `x` and `v` always belong to the same instant.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Particles {
    /// Positions, m.
    pub x: Vec<Vec3>,
    /// Velocities, m/s.
    pub v: Vec<Vec3>,
    /// Masses, kg.
    pub mass: Vec<f64>,
    /// Inverse masses, 1/kg. A pin has zero here, so no force moves it, and keeps its `mass`.
    pub w: Vec<f64>,
    /// Radii for contact, m.
    pub radius: Vec<f64>,
}

impl Particles {
    /// Adds a free particle at rest and returns its index.
    pub fn add(&mut self, position: Vec3, mass: f64) -> usize {
        self.x.push(position);
        self.v.push(Vec3::zeros());
        self.mass.push(mass);
        self.w.push(1.0 / mass);
        self.radius.push(0.0);
        self.w.len() - 1
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.mass.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.mass.is_empty()
    }

    /// Stops particle `i` and holds it where it is.
    pub fn pin(&mut self, i: usize) {
        self.w[i] = 0.0;
        self.v[i] = Vec3::zeros();
    }

    /// Frees particle `i`.
    pub fn unpin(&mut self, i: usize) {
        self.w[i] = 1.0 / self.mass[i];
    }

    /// Whether particle `i` is pinned.
    pub fn is_pinned(&self, i: usize) -> bool {
        self.w[i] == 0.0
    }

    /// Σ ½ m v², J.
    pub fn kinetic_energy(&self) -> f64 {
        self.mass.iter().zip(&self.v).map(|(m, v)| 0.5 * m * v.norm_squared()).sum()
    }

    /// Σ m v, kg m/s.
    pub fn momentum(&self) -> Vec3 {
        self.mass.iter().zip(&self.v).map(|(&m, v)| m * v).sum()
    }

    /// Σ x × m v about the origin, kg m²/s.
    pub fn angular_momentum(&self) -> Vec3 {
        (0..self.len()).map(|i| self.x[i].cross(&(self.mass[i] * self.v[i]))).sum()
    }
}
