//! Where saved files go: to the disk on a desktop, and out as downloads in a browser.

#[cfg(target_arch = "wasm32")]
pub(crate) use crate::browser::{Archive as Folder, Download as Saving};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use {disk::Folder, runner::files::AtomicFile as Saving};

#[cfg(not(target_arch = "wasm32"))]
mod disk {
    use runner::Result;
    use std::path::{Path, PathBuf};

    pub(crate) struct Folder(PathBuf);

    impl Folder {
        pub fn create(path: &Path) -> Result<Self> {
            std::fs::create_dir_all(path)
                .map_err(|fault| runner::files::write_error(path, &fault))?;
            Ok(Self(path.into()))
        }

        pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
            runner::files::write(&self.0.join(name), bytes)
        }

        pub fn commit(self) -> Result<()> {
            Ok(())
        }
    }
}
