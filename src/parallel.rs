//! Spreading a frame's work over rayon's threads.

use std::cell::Cell;
use std::ptr::NonNull;

use rayon::ThreadPool;
use rayon::prelude::*;

/// Character states are cheap to handle, so a task needs many.
pub(crate) const STATES_PER_TASK: usize = 4096;

thread_local! {
    /// The pool of the innermost [`with_thread_pool`] that this thread is in.
    static HOST_POOL: Cell<Option<NonNull<ThreadPool>>> = const { Cell::new(None) };
}

/// Runs `work` on this thread. The frame work that it asks of throng, from animating and posing to
/// either renderer's packing, is spread over `pool` instead of rayon's global pool.
///
/// Unlike [`ThreadPool::install`] it takes work that is not `Send`, as the renderers are not. On a
/// worker of any rayon pool it changes nothing: work stays in that pool.
///
/// ```
/// # use throng::{Frame, Palettes, Rigs, rayon::ThreadPoolBuilder};
/// # let (rigs, frame, mut palettes) = (Rigs::new(), Frame::new(), Palettes::new());
/// let pool = ThreadPoolBuilder::new().num_threads(4).build()?;
/// throng::with_thread_pool(&pool, || palettes.pose(&rigs, &frame));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn with_thread_pool<R>(pool: &ThreadPool, work: impl FnOnce() -> R) -> R {
    struct Restore(Option<NonNull<ThreadPool>>);

    impl Drop for Restore {
        fn drop(&mut self) {
            HOST_POOL.set(self.0);
        }
    }

    let _restore = Restore(HOST_POOL.replace(Some(pool.into())));
    work()
}

/// Runs `spread` in the frame's pool, or `here` if `tasks` are not worth handing to other threads.
fn dispatch<I: Send, R: Send>(
    tasks: usize,
    input: I,
    spread: impl FnOnce(I) -> R + Send,
    here: impl FnOnce(I) -> R,
) -> R {
    if tasks <= 1 {
        return here(input);
    }
    let host_pool = HOST_POOL.get().filter(|_| rayon::current_thread_index().is_none());
    // SAFETY: it is set only while `with_thread_pool`, further up this thread's stack, borrows it.
    match host_pool.map(|pool| unsafe { pool.as_ref() }) {
        Some(pool) if pool.current_num_threads() > 1 => pool.install(|| spread(input)),
        None if rayon::current_num_threads() > 1 => spread(input),
        _ => here(input),
    }
}

/// Calls `work` with each chunk of `items` and the index of its first item.
pub(crate) fn for_each_chunk<T: Send>(
    items: &mut [T],
    chunk: usize,
    work: impl Fn(usize, &mut [T]) + Sync,
) {
    let task = |(number, items): (usize, &mut [T])| work(number * chunk, items);
    dispatch(
        items.len().div_ceil(chunk),
        items,
        |items| items.par_chunks_mut(chunk).enumerate().for_each(task),
        |items| items.chunks_mut(chunk).enumerate().for_each(task),
    );
}

/// As [`for_each_chunk`], giving each chunk one of `notes` to itself.
pub(crate) fn for_each_chunk_with<T: Send, N: Send>(
    items: &mut [T],
    chunk: usize,
    notes: &mut [N],
    work: impl Fn(usize, &mut [T], &mut N) + Sync,
) {
    let task =
        |(number, (items, note)): (usize, (&mut [T], &mut N))| work(number * chunk, items, note);
    dispatch(
        notes.len(),
        (items, notes),
        |(items, notes)| items.par_chunks_mut(chunk).zip(notes).enumerate().for_each(task),
        |(items, notes)| items.chunks_mut(chunk).zip(notes).enumerate().for_each(task),
    );
}

/// As [`for_each_chunk`], over two lists of one length.
#[cfg(feature = "hecs")]
pub(crate) fn for_each_chunk_pair<A: Send, B: Send>(
    left: &mut [A],
    right: &mut [B],
    chunk: usize,
    work: impl Fn(usize, &mut [A], &mut [B]) + Sync,
) {
    let task =
        |(number, (left, right)): (usize, (&mut [A], &mut [B]))| work(number * chunk, left, right);
    dispatch(
        left.len().div_ceil(chunk),
        (left, right),
        |(a, b)| a.par_chunks_mut(chunk).zip(b.par_chunks_mut(chunk)).enumerate().for_each(task),
        |(a, b)| a.chunks_mut(chunk).zip(b.chunks_mut(chunk)).enumerate().for_each(task),
    );
}

/// Fills `out` with one list from each of `owners`, end to end. It has room for exactly those.
#[cfg(feature = "renderer")]
pub(crate) fn concatenate<O: Sync, T: Copy + Send>(
    out: &mut [T],
    owners: &[O],
    list: &(impl Fn(&O) -> &[T] + Sync),
) {
    // A copy is so cheap that only a long one repays a task.
    const BYTES_PER_TASK: usize = 1 << 17;
    let halve = |out: &mut [T]| {
        let (first, second) = owners.split_at(owners.len() / 2);
        let (left, right) = out.split_at_mut(first.iter().map(|owner| list(owner).len()).sum());
        rayon::join(|| concatenate(left, first, list), || concatenate(right, second, list));
    };
    dispatch(owners.len().min(size_of_val(out) / BYTES_PER_TASK), out, halve, |mut out| {
        for items in owners.iter().map(list) {
            out.split_off_mut(..items.len()).expect("counted").copy_from_slice(items);
        }
    });
}

/// The first index below `count` that passes a test as cheap as reading a state.
pub(crate) fn first_index(count: usize, test: impl Fn(usize) -> bool + Sync) -> Option<usize> {
    dispatch(
        count.div_ceil(STATES_PER_TASK),
        0..count,
        |all| all.into_par_iter().with_min_len(STATES_PER_TASK).position_first(&test),
        |mut all| all.position(&test),
    )
}
