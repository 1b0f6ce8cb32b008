//! Searches among many particles are done in two halves, which two threads can take side by side.
//! There are two however many threads there are, so the result is the same on any machine.

/// With fewer items than this, a second thread costs more than it saves.
const MANY: usize = 2000;

/// Does `work` on both `halves` of a job of `count` items. It is told which half it has: 0 or 1.
#[inline]
pub(crate) fn on_both<T: Send>(
    halves: &mut [T; 2],
    count: usize,
    work: impl Fn(usize, &mut T) + Sync,
) {
    kernels::side_by_side(halves.iter_mut().enumerate(), count >= MANY, |(k, half)| work(k, half));
}

/// The numbers in half `k` of `count` items.
#[inline]
pub(crate) fn half(count: usize, k: usize) -> std::ops::Range<usize> {
    k * count / 2..(k + 1) * count / 2
}

/// Does `work` on each of the `items`, with its number. Where the work is in one stretch of them,
/// it is still shared evenly, because each thread takes the next 128 when it is free.
#[inline]
pub(crate) fn on_each<T: Send>(items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
    let (count, runs) =
        (items.len(), std::sync::Mutex::new((0..).step_by(128).zip(items.chunks_mut(128))));
    on_both(&mut [(); 2], count, |_, ()| {
        while let Some((first, run)) = runs.lock().ok().and_then(|mut runs| runs.next()) {
            (first..).zip(run).for_each(|(k, item)| work(k, item));
        }
    });
}

/// Half `k` of the `items`, with their numbers. The halves take runs of 64 in turn, as the work may
/// be all in one stretch.
#[inline(always)]
pub(crate) fn in_turns<T>(items: &[T], k: usize) -> impl Iterator<Item = (u32, &T)> {
    let runs = items.chunks(64).enumerate().skip(k).step_by(2);
    runs.flat_map(|(run, items)| (64 * run as u32..).zip(items))
}
