//! The stages, for the numbers of the module that includes this one.

mod band;
mod contact;
mod copy;
mod forces;
mod lanes;
mod links;
mod motion;
mod relax;

use super::{F, LANES, Mask, Numbers, Real, TRACE, over_root, widen};
pub(crate) use band::Band;
pub(crate) use copy::Edge;
