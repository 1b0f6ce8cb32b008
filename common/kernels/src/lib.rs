//! The loops of the fast path for a large cloth. The plain solver in `physics` is their
//! specification: read that to learn the physics, and this only to learn about speed.
//!
//! They work on a copy of the particles, in packs of eight, or of sixteen in `single_512`. Any
//! two links that share a particle are met in the plain order, so the two paths differ only by
//! rounding.
//!
//! This is a crate of its own so that an edit to the physics does not compile it again. Only
//! `physics` uses it, and it is no part of the interface that releases keep.
//!
//! | File | Job |
//! |---|---|
//! | `scene` | What the loops are told of the scene, and what they report |
//! | `layout`, `batch`, `schedule` | Particles in packs and rows; links in batches |
//! | `job` | A substep as a list of stages |
//! | `bands`, `thread_pool` | The rows, shared among threads |
//! | `single`, `single_512`, `double` | Each compiles the folder `stages` for its own numbers |
//! | `stages/lanes`, `stages/links` | Arithmetic on a pack of numbers, and on a batch of links |
//! | `stages/motion`, `forces`, `relax`, `contact` | The stages |
//! | `stages/band`, `copy` | One thread's rows, and the ways in and out of them |
//! | `avx2` | Wider instructions for a loop of `physics` itself |

#![doc(hidden)]
#![allow(missing_docs, clippy::duplicate_mod)]

mod avx2;
mod bands;
mod batch;
mod double;
mod job;
mod layout;
mod scene;
mod schedule;
mod single;
#[cfg(target_arch = "x86_64")]
mod single_512;
mod thread_pool;

pub use bands::Bands;
pub use job::Job;
pub use layout::Layout;
pub use scene::*;
pub use schedule::{Colour, Schedule};
pub use thread_pool::side_by_side;

pub type Vec3 = nalgebra::Vector3<f64>;
pub type Mat3 = nalgebra::Matrix3<f64>;
