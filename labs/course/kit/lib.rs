//! What exercises and their checks are compiled against.
//!
//! An exercise needs only [`Vec3`]. A check lists its [`Part`]s, each of which tries the exercise
//! on the random inputs of a [`Trial`], and may step a [`World`] with it for `course view`.
//!
//! The kit uses nothing but the standard library, so an exercise compiles in under a second, and
//! whatever state the labs are in.

#[doc(hidden)]
pub mod harness;
pub mod integrators;
#[doc(hidden)]
pub mod message;
mod trial;
mod vector;
mod world;

pub use trial::{Outcome, Part, Quantity, Random, Trial, derivatives, gradient, require};
pub use vector::Vec3;
pub use world::{Forces, Link, Mouse, Wall, Wire, World};
