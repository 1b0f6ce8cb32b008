//! The panels round the view, and the dialogs over it.

mod bars;
pub(crate) mod chart;
mod compare;
pub(crate) mod controls;
pub(crate) mod dialogs;
pub(crate) mod files;
mod plots;
