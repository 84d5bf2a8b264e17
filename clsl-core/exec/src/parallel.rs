//! Shares independent pieces of work between threads.

use std::sync::{Mutex, PoisonError};

use super::Error;

/// Rust's default. The executor does not recurse along a module's calls.
const STACK_BYTES: usize = 2 << 20;

/// Does `work` on each of `pieces`, with a state from `start` for each of at most `threads`
/// threads. The error is that of the first piece that fails, as it would be on one thread.
pub(super) fn for_each<P, S>(
    threads: usize,
    pieces: impl Iterator<Item = P> + Send,
    start: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, P) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let threads = pieces.size_hint().1.map_or(threads, |count| threads.min(count));
    let (pieces, failures) = (Mutex::new(pieces.enumerate()), Mutex::new(Vec::new()));
    let failures = || failures.lock().unwrap_or_else(PoisonError::into_inner);
    let next = || pieces.lock().ok()?.next().filter(|_| failures().is_empty());
    base::threads::run_on(threads, STACK_BYTES, &|| {
        let mut state = start();
        while let Some((index, piece)) = next() {
            if let Err(error) = work(&mut state, piece) {
                failures().push((index, error));
            }
        }
    });
    let first = failures().drain(..).min_by_key(|&(index, _)| index);
    first.map_or(Ok(()), |(_, error)| Err(error))
}
