//! Contact between particles and obstacles.
//!
//! `obstacle` is the geometry, `touch` finds what touches, and `reaction` is the law of contact:
//! push but never pull, with Coulomb friction. That one law serves for forces (`resting`),
//! impulses (`impact`) and displacements (`position`).

pub(crate) mod impact;
mod obstacle;
pub(crate) mod position;
pub(crate) mod reaction;
pub(crate) mod resting;
pub(crate) mod touch;

pub use impact::Impact;
pub use obstacle::{Material, Obstacle, Shape};
pub use resting::Resting;
