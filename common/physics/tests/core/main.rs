//! The physics against closed forms and properties, one topic to a module.

mod contact;
mod friction;
mod geometry;
mod integrators;
mod linkages;
mod mouse;
mod rods_on_walls;
mod singular;
mod support;
mod wires;
