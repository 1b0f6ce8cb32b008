//! Everything that a key, a button or the page can ask for. `obey.rs` carries it out.

use crate::Look;
use crate::dialog::{Next, Purpose};
use runner::Value;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Request {
    Play,
    Step,
    Reset,
    Replay,
    Back,
    /// By this factor, as is `Dt`.
    Speed(f64),
    Dt(f64),
    NextIntegrator,
    NextSolver,
    Scene(isize),
    Halves,
    Engine,
    AskForVariants,
    ClearVariants,
    Sweep,
    FindDt,
    File(Purpose),
    Undo,
    Redo,
    Frame,
    Orbit(f32, f32),
    Pan(f32, f32),
    Zoom(f64),
    NextPlot,
    NextClothView,
    Arrows,
    Trails,
    Exact,
    Theme,
    Text(f32),
    Help,
    /// After asking, if that would lose work.
    Leave(Next),
    // No key asks for the rest.
    Discard(Next),
    SaveThen(Next),
    Set(Vec<(String, Value)>),
    /// Sets them from the start of the run, even if they could change in flight.
    StartWith(Vec<(String, Value)>),
    InFlight(bool),
    /// Adds an entry to a list of the scene, or removes the one of this number.
    Add(&'static str, Vec<(&'static str, Value)>),
    Remove(&'static str, usize),
    /// Its name, perhaps with = and a value.
    AddParameter(String),
    /// Plots the particle of this name.
    Watch(String),
    /// Which of the last steps before a divergence to show.
    HeldStep(usize),
    /// Replays from the start to the end of the scene, as fast as can be.
    #[cfg(target_arch = "wasm32")]
    ToEnd,
    /// Stops where it is, even on the way to another time.
    Pause,
    Show(Look),
    Tool(usize),
    /// To this time, which may be later than now after a rewind.
    Seek(f64),
    /// A key of the scene, and a variant for each of its values.
    AddVariants(String, Vec<Value>),
    RemoveVariant(usize),
    /// Asks where to save the files, as names and contents, of a study of the scene of this name.
    SaveReport(String, Vec<(String, Vec<u8>)>),
    /// The file dialog's answer.
    UseFile(PathBuf),
    CloseDialog,
    DismissMessage,
}

impl Request {
    pub fn set(key: &str, value: impl Into<Value>) -> Self {
        Self::Set(vec![(key.into(), value.into())])
    }
}
