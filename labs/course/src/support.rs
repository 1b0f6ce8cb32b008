//! Small tools that several commands share.

use runner::{Result, files};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A hash that is the same on every machine and in every release (FNV-1a).
pub fn fingerprint(pieces: &[&str]) -> u64 {
    let bytes = pieces.iter().flat_map(|piece| piece.bytes().chain([0xff]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

pub fn make_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).map_err(|fault| files::write_error(path, &fault))
}

/// Saves a file whole, making its folder if need be. If it is so already, it is left alone.
pub fn save(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    if files::read(path).is_ok_and(|old| old == contents.as_ref()) {
        return Ok(());
    }
    make_folder(path.parent().unwrap_or(Path::new("")))?;
    files::write(path, contents.as_ref())
}

/// Saves `contents` as `path` with a number before its extension, such that nothing is replaced.
pub fn save_copy(path: &Path, contents: &[u8]) -> Result<PathBuf> {
    let extension = path.extension().unwrap_or_default().display();
    let mut numbered = (1_u64..).map(|number| path.with_extension(format!("{number}.{extension}")));
    let free = numbered.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
    save(&free, contents).map(|()| free)
}

/// What a folder holds, in order of name, without hidden entries.
pub fn children(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        if !name_of(&path).starts_with('.') && name_of(&path) != "__MACOSX" {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Does `work` on each item, `jobs` at a time or one for each core. An error stops the rest.
pub fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    jobs: Option<NonZero<usize>>,
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let jobs = jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let next = AtomicUsize::new(0);
    let worker = || {
        let mut done = Vec::new();
        loop {
            let k = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(k) else { return done };
            let result = work(item);
            if result.is_err() {
                next.store(items.len(), Ordering::Relaxed);
            }
            done.push((k, result));
        }
    };
    let mut results: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..jobs.min(items.len())).map(|_| scope.spawn(worker)).collect();
        let joined = threads.into_iter().map(|thread| thread.join());
        joined
            .flat_map(|done| done.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    results.sort_by_key(|result| result.0);
    results.into_iter().map(|result| result.1).collect()
}

/// The value in `mutex`. A panic in another thread ends the program anyway.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A new folder that is removed when it is dropped.
pub fn scratch() -> Result<tempfile::TempDir> {
    tempfile::tempdir().map_err(|fault| files::write_error(&std::env::temp_dir(), &fault))
}

/// Points added up, without the dust that rounding leaves.
pub fn total(points: impl Iterator<Item = f64>) -> f64 {
    (points.sum::<f64>() * 1e6).round() / 1e6 + 0.0
}

/// Whether the words of an exercise's `name` stand together in the name of a `file`.
pub fn is_named_after(file: &str, name: &str) -> bool {
    let words = |text: &str| {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        format!("-{}-", Vec::from_iter(words).join("-").to_lowercase())
    };
    words(file).contains(&words(name))
}
