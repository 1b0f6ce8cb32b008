//! Contact: a one-sided constraint with friction. Its other side may be an obstacle, an end stop,
//! another ball, or any C(q, t) ≥ 0.
//!
//! | File | Job |
//! |---|---|
//! | `law` | Push but never pull, with Coulomb friction. Start here. |
//! | `row` | One contact, as rows of the system |
//! | `find` | What touches what, from the geometry in `obstacle`, `union`, `balls`, `links` and `one_sided` |
//! | `solve` | All contacts and hard constraints together, by `island` and `newton` |
//! | `give_way` | What to do when there is no answer |
//!
//! The one law serves for forces (`resting`), impulses (`solver/impacts`) and displacements
//! (`solver/pushes`).

pub(crate) mod balls;
pub(crate) mod find;
pub(crate) mod give_way;
mod island;
pub(crate) mod law;
mod links;
mod newton;
mod obstacle;
mod one_sided;
pub(crate) mod resting;
pub(crate) mod row;
pub(crate) mod solve;
pub(crate) mod union;

pub use obstacle::{Material, Obstacle, Resting, Shape};
pub use one_sided::OneSided;
pub use row::Impact;
