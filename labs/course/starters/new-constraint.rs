//! A new row in J
//!
//! Keep particle number 0 in the bowl z = x² + y², while a bob swings from it. In `equations`, add
//! one for
//!
//!     C = z − x² − y².
//!
//! Its gradient is ∂C/∂(x, y, z). For J̇v, differentiate C twice by time, and keep the terms that
//! have no acceleration in them. The bowl is not drawn: watch the trail.
//!
//! `course view new-constraint` opens the lab with this file as its step.rs. `course run`, `sweep`,
//! `find-dt` and `animate` work as the lab's own commands do.
