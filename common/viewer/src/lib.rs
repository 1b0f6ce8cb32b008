//! The window that every lab shares: a 3D view beside a live energy plot.
//!
//! A lab adds what is its own through [`Tools`]. This is the only crate that touches the GPU.

mod app;
mod camera;
mod canvas;
mod commands;
mod draw;
mod export;
mod framing;
mod gpu;
mod input;
#[cfg(not(target_arch = "wasm32"))]
mod native;
mod panels;
mod probes;
mod session;
mod stage;
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub mod stopwatch;
mod study;
mod theme;
pub mod tools;
mod view;
#[cfg(target_arch = "wasm32")]
mod web;
#[cfg(not(target_arch = "wasm32"))]
mod window;

pub use camera::Camera;
pub use canvas::Canvas;
pub use egui;
#[cfg(not(target_arch = "wasm32"))]
pub use native::{main, open, probe};
pub use panels::controls::{number_field, row};
pub use stage::{ClothView, Look, Plot, Stage};
pub use theme::{Theme, maths};
pub use tools::Tool;
#[cfg(target_arch = "wasm32")]
pub use web::in_page;

/// What one lab adds to the window. Every method has a default.
pub trait Tools {
    /// What the mouse can do. The first is what it does on opening.
    fn mouse(&self) -> Vec<Box<dyn Tool>> {
        vec![Box::new(tools::Grab::default())]
    }

    /// The third plot, for scenes that don't choose one.
    fn plot(&self) -> Plot {
        Plot::None
    }

    /// Called after the run has advanced, and after it has started again.
    fn follow(&mut self, _stage: &Stage) {}

    /// Whether frames should keep coming although nothing moves.
    fn is_busy(&self) -> bool {
        false
    }

    /// Adds to the 3D view.
    fn draw(&self, _stage: &Stage, _canvas: &mut Canvas) {}

    /// Adds controls to the left panel.
    fn controls(&mut self, _ui: &mut egui::Ui, _stage: &mut Stage) {}

    /// Adds figures beneath the plots, as a name and a value.
    fn readouts(&self, _stage: &Stage) -> Vec<(String, String)> {
        Vec::new()
    }

    /// Adds a strip beneath the 3D view.
    fn footer(&mut self, _ui: &mut egui::Ui, _stage: &Stage) {}
}

/// A lab with nothing of its own.
impl Tools for () {}
