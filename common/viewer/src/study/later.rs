//! Work that is too long for a frame: on a thread where there are threads, and otherwise at once.

use runner::{Error, Result};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

pub struct Later<T>(Receiver<T>);

impl<T: Send + 'static> Later<Result<T>> {
    pub fn new(work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        let (sender, receiver) = channel();
        // If the window has been closed meanwhile, nobody wants the result.
        let task = move || drop(sender.send(work()));
        if cfg!(target_arch = "wasm32") {
            task();
        } else {
            // If no thread starts, the sender is dropped, and `take` says so.
            let _ = std::thread::Builder::new().spawn(task);
        }
        Self(receiver)
    }

    /// The result, once it is ready.
    pub fn take(&mut self) -> Option<Result<T>> {
        match self.0.try_recv() {
            Ok(result) => Some(result),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                Some(Err(Error::new("the work ended with no result", "the terminal may say why")))
            }
        }
    }
}
