//! The window that every lab shares: a 3D view beside a live energy plot.
//!
//! A lab adds what is its own through [`Tools`]. This is the only crate that touches the GPU.

mod app;
mod camera;
mod canvas;
mod chart;
mod charts;
mod dialog;
mod draw;
mod events;
mod export;
mod film;
mod filming;
mod framing;
mod keys;
mod lane;
mod look;
mod obey;
mod panels;
mod parts;
mod picture;
mod pointer;
mod probes;
mod requests;
mod saving;
mod session;
mod setup;
mod shapes;
mod stage;
mod state;
mod study;
mod surfaces;
mod theme;
pub mod tools;
mod trails;
mod words;

pub use camera::Camera;
pub use canvas::Canvas;
pub use egui;
pub use look::{ClothView, Look, Plot};
pub use panels::fields::{number_field, row};
pub use stage::Stage;
pub use theme::{Theme, maths};
pub use tools::Tool;

#[cfg(not(target_arch = "wasm32"))]
mod desktop;
#[cfg(not(target_arch = "wasm32"))]
pub use desktop::{adapter::probe, window::main, window::open};
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use desktop::{stopwatch, unseen::Unseen};

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(target_arch = "wasm32")]
mod web;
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

    /// Whether frames should keep coming although nothing moves. A window at rest asks too.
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
