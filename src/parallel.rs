//! Spreading a frame's work over rayon's threads.

use rayon::prelude::*;

/// Character states are cheap to handle, so a task needs many.
pub(crate) const STATES_PER_TASK: usize = 4096;

/// Whether `tasks` are better handed to other threads than done here.
pub(crate) fn is_worthwhile(tasks: usize) -> bool {
    tasks > 1 && rayon::current_num_threads() > 1
}

/// Calls `work` with each chunk of `items` and the index of its first item.
pub(crate) fn for_each_chunk<T: Send>(
    items: &mut [T],
    chunk: usize,
    work: impl Fn(usize, &mut [T]) + Sync,
) {
    let task = |(number, items): (usize, &mut [T])| work(number * chunk, items);
    if is_worthwhile(items.len().div_ceil(chunk)) {
        items.par_chunks_mut(chunk).enumerate().for_each(task);
    } else {
        items.chunks_mut(chunk).enumerate().for_each(task);
    }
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
    if is_worthwhile(notes.len()) {
        items.par_chunks_mut(chunk).zip(notes).enumerate().for_each(task);
    } else {
        items.chunks_mut(chunk).zip(notes).enumerate().for_each(task);
    }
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
    if is_worthwhile(left.len().div_ceil(chunk)) {
        left.par_chunks_mut(chunk).zip(right.par_chunks_mut(chunk)).enumerate().for_each(task);
    } else {
        left.chunks_mut(chunk).zip(right.chunks_mut(chunk)).enumerate().for_each(task);
    }
}
