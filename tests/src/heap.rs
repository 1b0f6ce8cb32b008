//! An allocator that counts, and passes every request on to the system's.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static CALLS: AtomicUsize = AtomicUsize::new(0);
static BYTES: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);
thread_local!(static OWN_CALLS: Cell<usize> = const { Cell::new(0) });

/// A program that wants the counts makes this its `#[global_allocator]`.
pub struct Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        CALLS.fetch_add(1, Relaxed);
        OWN_CALLS.set(OWN_CALLS.get() + 1);
        PEAK.fetch_max(BYTES.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        // SAFETY: the caller's promises are the ones that this needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.fetch_sub(layout.size(), Relaxed);
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// How many allocations this thread has made.
pub fn allocations() -> usize {
    OWN_CALLS.get()
}

/// How many all threads have made.
pub fn all_allocations() -> usize {
    CALLS.load(Relaxed)
}

/// The most bytes that `work` holds at once.
pub fn peak_of<E>(work: impl FnOnce() -> Result<(), E>) -> Result<f64, E> {
    let before = BYTES.load(Relaxed);
    PEAK.store(before, Relaxed);
    work()?;
    Ok((PEAK.load(Relaxed) - before) as f64)
}
