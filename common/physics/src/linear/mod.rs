//! The sparse linear algebra behind J W Jᵀ λ = b. `solver/dense.rs` does the same job in a few
//! lines, and is the one to read first.

mod jacobian;
mod ldl;
mod normal;
mod order;

pub(crate) use jacobian::Jacobian;
pub(crate) use normal::Normal;
