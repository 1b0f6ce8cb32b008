//! Keeping a cloth clear of itself.

use crate::{Flow, Method, System, Vec3};

/// The settings of self-collision.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SelfCollision {
    /// How far apart two layers stay, m.
    pub thickness: f64,
    /// Coulomb's μ between layers.
    pub friction: f64,
}

impl SelfCollision {
    /// Layers `thickness` metres apart, with this friction between them.
    pub fn new(thickness: f64, friction: f64) -> Self {
        Self { thickness, friction }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Collider;

impl Collider {
    /// Runs after each substep. Returns `None` if it moved nothing.
    pub fn separate(&mut self, _system: &mut System, _method: &Method) -> Option<Flow> {
        let _ = Vec3::zeros();
        None
    }
}
