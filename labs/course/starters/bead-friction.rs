//! Friction on the wire, in the real lab
//!
//! Give the wire Coulomb friction, with μ = 0.1. If the wire pushes on the bead with the force N,
//! friction is
//!
//!     f = −μ |N| v / max(|v|, 0.001 m/s).
//!
//! N is known only once step 3 has found `wire_force`, so friction goes after that.
//! The max keeps a bead at rest from dividing by zero. Book the power that friction takes with
//! `f.book_lost`, or the plot will call it numerical error.
//!
//! `course view bead-friction` opens the lab with this file as its step.rs. `course run`, `sweep`,
//! `find-dt` and `animate` work as the lab's own commands do.
