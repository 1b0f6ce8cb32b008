//! The physics of Constraint Labs. It has no files, clock or graphics. Units are SI and z is up.
//!
//! A [`System`] holds particles and all that acts on them. A [`Simulation`] steps it by a
//! [`Method`] and keeps the energy [`Accounts`].
//!
//! ```
//! use physics::{Method, Rod, Simulation, System, Vec3};
//!
//! let mut system = System::default();
//! let pivot = system.particles.add(Vec3::zeros(), 1.0);
//! let bob = system.particles.add(Vec3::x(), 1.0);
//! system.particles.pin(pivot);
//! system.rods.push(Rod::new(pivot, bob, 1.0));
//!
//! let mut pendulum = Simulation::new(system, Method::default())?;
//! for _ in 0..1000 {
//!     pendulum.step();
//! }
//! assert!(pendulum.accounts().error().abs() < 1e-6);
//! # Ok::<(), physics::Refusal>(())
//! ```
//!
//! Start with a lab's `step.rs`, and [`lab`] for what it borrows. The rest is the *engine*, which
//! runs whatever a lab's step is not written for. A good order to read that in: `particles`,
//! `force`, `world`, `applied`, `integrator`, `constraint`, `spring`, `simulation`, `plan`, then `solver`.

mod actions;
mod applied;
mod arrays;
mod books;
pub mod cloth;
mod constraint;
pub mod constraints;
pub mod contact;
mod cut;
mod driven;
mod energy;
mod fast;
mod feature;
mod force;
mod halves;
mod implicit;
mod integrator;
pub mod lab;
mod linear;
mod method;
mod neighbours;
mod particles;
mod plan;
mod simulation;
mod solver;
mod spring;
mod stability;
mod system;
mod tracked;
mod troubles;
mod verlet;
pub mod wire;
mod world;

pub use books::Books;
pub use constraint::{Constraint, MAX_PARTICLES, Row};
pub use cut::Stroke;
pub use driven::Path;
pub use energy::{Accounts, Energy, ErrorBy};
pub use fast::Hardware;
pub use force::{Flow, Force, State};
pub use method::{Code, Feedback, Integrator, Method, Precision, Refusal, Solver};
pub use particles::Particles;
pub use simulation::Simulation;
pub use solver::dense::{Dense, dense_multipliers};
pub use solver::reactions::Reactions;
pub use solver::settle::settled;
pub use spring::Spring;
pub use stability::fastest_frequency;
pub use system::{Grab, Mouse, Rod, Stepper, System};
pub use troubles::Troubles;
pub use world::World;

/// A position, velocity, force or direction.
pub type Vec3 = nalgebra::Vector3<f64>;
/// A 3×3 matrix.
pub type Mat3 = nalgebra::Matrix3<f64>;
