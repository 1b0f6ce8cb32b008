//! Finite elements.

use crate::{Flow, State, Vec3};

/// How strain is measured in a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Law {
    /// Saint Venant–Kirchhoff: Green's strain.
    Stvk,
    /// Corotational: linear strain, once the rotation is taken out.
    Corotational,
}

/// An elastic sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Elasticity {
    /// Young's modulus times the thickness, N/m.
    pub young: f64,
    /// Poisson's ratio, above −1 and at most 0.5.
    pub poisson: f64,
    /// How strain is measured.
    pub law: Law,
    /// The bending stiffness, N m. A membrane has none of its own.
    pub bending: f64,
}

impl Elasticity {
    /// A Saint Venant–Kirchhoff membrane with no bending stiffness.
    pub fn new(young: f64, poisson: f64) -> Self {
        Self { young, poisson, law: Law::Stvk, bending: 0.0 }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Membrane;

impl Membrane {
    pub fn new(_material: Elasticity, _rest: &[Vec3], _triangles: &[[u32; 3]]) -> Self {
        Self
    }
    /// Drops the elements that are not among `triangles`, which keep their order.
    pub fn keep_only(&mut self, _triangles: &[[u32; 3]]) {}
    pub fn apply(&self, _state: State, _f: &mut [Vec3]) -> Flow {
        Flow::NONE
    }
    pub fn potential(&self, _state: State) -> f64 {
        0.0
    }
    pub fn stress(&self, _x: &[Vec3]) -> Vec<f64> {
        Vec::new()
    }
}
