//! The sparse linear algebra behind J W Jᵀ λ = b. `labs/linkage/src/step.rs` does the same job
//! with dense matrices, and is the one to read first.

mod coupled;
mod jacobian;
mod ldl;
mod normal;
mod order;
mod redundancy;
mod rods;
mod skyline;

pub(crate) use coupled::Coupled;
pub(crate) use jacobian::Jacobian;
pub(crate) use redundancy::jumble;
pub(crate) use skyline::Skyline;
