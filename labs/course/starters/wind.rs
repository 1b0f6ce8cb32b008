//! A chain in a gusty wind
//!
//! The air moves along x at 5 + 2 sin(2 t) m/s, where t is `now.time`. A particle with the velocity
//! v meets it at u = air − v, and feels
//!
//!     f = C |u| u,   with C = 0.05 kg/m.
//!
//! Add that where the rods can still answer it. Book its power f·v with `f.book_input`.
//!
//! `course view wind` opens the lab with this file as its step.rs. `course run`, `sweep`, `find-dt`
//! and `animate` work as the lab's own commands do.
