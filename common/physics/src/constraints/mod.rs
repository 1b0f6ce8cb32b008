//! The built-in functions C(q). Any of them can be a spring or a hard constraint.

mod angle;
mod area;
mod distance;
mod point;

pub use angle::Angle;
pub use area::Area;
pub use distance::Distance;
pub use point::{Anchor, Coincide};

/// A length below this, in m, has no direction that we trust.
pub(crate) const TINY: f64 = 1e-12;
