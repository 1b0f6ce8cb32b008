//! The threads that help with a large cloth. There is one pool for the whole program.
//!
//! The caller never depends on it. It does every part that no helper has begun, and all of them
//! if another simulation has the pool or no thread can be started. Nothing here allocates once the
//! threads are running, which a general thread pool does not promise.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, PoisonError};

type Work<'a> = &'a (dyn Fn() + Sync);

struct Board {
    /// The work, and how many more helpers may join in.
    wanted: Option<(Work<'static>, usize)>,
    /// How many are at it.
    busy: usize,
    has_panicked: bool,
}

pub(crate) static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
/// How many helpers there are. Whoever holds this lock has the pool.
static HELPERS: Mutex<usize> = Mutex::new(0);
static BOARD: Mutex<Board> = Mutex::new(Board { wanted: None, busy: 0, has_panicked: false });
static POSTED: Condvar = Condvar::new();
static FINISHED: Condvar = Condvar::new();

/// Does `work` on each of the `parts`: side by side if `is_worth_it`, and otherwise in turn.
#[inline]
pub fn side_by_side<T>(
    mut parts: impl ExactSizeIterator<Item = T> + Send,
    is_worth_it: bool,
    work: impl Fn(T) + Sync,
) {
    let helpers = if is_worth_it { parts.len().min(*CORES).saturating_sub(1) } else { 0 };
    // The first part stays with the caller, in whose cache it is from the last time.
    let mut first = parts.next();
    let (others, work) = (Mutex::new(parts), &work as &(dyn Fn(T) + Sync));
    let next = || lock(&others).next();
    share(helpers, &mut || first.take().into_iter().for_each(work), &|| {
        std::iter::from_fn(next).for_each(work)
    });
}

/// Does `own` and then `common`. Meanwhile up to `count` helpers each call `common` too.
fn share(count: usize, own: &mut dyn FnMut(), common: Work) {
    let Some(mut helpers) = (count > 0).then(|| HELPERS.try_lock().ok()).flatten() else {
        own();
        return common();
    };
    while *helpers < count {
        *helpers += 1;
        // If it cannot start, its share is left for the caller.
        let _ = std::thread::Builder::new().name("cloth".into()).spawn(help);
    }
    // SAFETY: a helper uses `common` only while it counts as busy, and can begin only while that is
    // wanted. Even after a panic, this function does not return until neither holds.
    let borrowed = unsafe { std::mem::transmute::<Work, Work<'static>>(common) };
    lock(&BOARD).wanted = Some((borrowed, count));
    POSTED.notify_all();
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        own();
        common();
    }));
    lock(&BOARD).wanted = None;
    let has_panicked = std::mem::take(&mut wait(&FINISHED, |board| board.busy == 0).has_panicked);
    drop(helpers);
    outcome.unwrap_or_else(|panic| resume_unwind(panic));
    assert!(!has_panicked, "a cloth thread panicked");
}

fn help() {
    loop {
        let mut board = wait(&POSTED, |board| board.wanted.is_some());
        let Some((work, count)) = board.wanted else { continue };
        (board.wanted, board.busy) = ((count > 1).then(|| (work, count - 1)), board.busy + 1);
        drop(board);
        let has_panicked = catch_unwind(AssertUnwindSafe(work)).is_err();
        let mut board = lock(&BOARD);
        (board.busy, board.has_panicked) = (board.busy - 1, board.has_panicked || has_panicked);
        drop(board);
        FINISHED.notify_one();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waking a thread takes as long as a small job, so it looks again for a moment before it sleeps.
/// In between it gives way to any thread that has work to do.
fn wait(signal: &Condvar, ready: impl Fn(&Board) -> bool) -> MutexGuard<'static, Board> {
    for _ in 0..1000 {
        if let Some(board) = BOARD.try_lock().ok().filter(|board| ready(board)) {
            return board;
        }
        std::thread::yield_now();
    }
    signal.wait_while(lock(&BOARD), |board| !ready(board)).unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_is_done_once_even_after_a_panic() {
        for bad in [0, 2] {
            let work = |k: usize| assert_ne!(k, bad);
            assert!(catch_unwind(|| side_by_side(0..3, true, work)).is_err());
        }
        let mut counts = [0; 5];
        (0..1000).for_each(|_| side_by_side(counts.iter_mut(), true, |count| *count += 1));
        assert_eq!(counts, [1000; 5]);
    }
}
