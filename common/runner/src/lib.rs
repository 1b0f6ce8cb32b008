//! Everything between a scene file and its results that needs no window.
//!
//! Data takes one road: file → checked [`Scene`] → [`Run`] → [`Trace`], CSV or JSON.
//!
//! ```
//! let mut scene = runner::Scene::parse("drop", "[[particle]]\nname = 'a'")?;
//! scene.set("run.duration", 1.0)?;
//! let mut run = runner::Run::new(&scene)?;
//! run.finish()?;
//! assert!((run.system().particles.x[0].z + 9.81 / 2.0).abs() < 1e-9);
//! # Ok::<(), runner::Error>(())
//! ```

mod advice;
mod causes;
pub mod cli;
mod doubts;
mod error;
pub mod figure;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod input;
mod lab;
mod laws;
#[doc(hidden)]
pub mod mixed;
pub mod numbers;
#[doc(hidden)]
pub mod outputs;
mod own_step;
mod probe;
#[doc(hidden)]
pub mod report;
mod run;
pub mod scene;
pub mod study;
#[doc(hidden)]
pub mod table;
mod trace;

pub use advice::Divergence;
pub use error::{Error, Result, printable};
pub use lab::Lab;
pub use mixed::MethodChange;
#[doc(hidden)]
pub use own_step::fingerprint;
pub use probe::Probe;
pub use run::Run;
pub use scene::{Action, Event, Scene, Value};
pub use trace::{Channel, Thinned, Trace};
