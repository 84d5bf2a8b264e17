//! Shares independent pieces of work between threads.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Error;

/// Does `work` on each of `pieces`, with a state from `start` for each of at most `threads`
/// threads. The error is that of the first piece that fails, as it would be on one thread.
pub(super) fn for_each<P, S>(
    threads: usize,
    pieces: impl Iterator<Item = P> + Send,
    start: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, P) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let threads = pieces.size_hint().1.map_or(threads, |count| threads.min(count));
    let (pieces, failed) = (Mutex::new(pieces.enumerate()), AtomicBool::new(false));
    let first_failure = || {
        let mut state = start();
        while !failed.load(Relaxed) {
            let (index, piece) = pieces.lock().ok()?.next()?;
            if let Err(error) = work(&mut state, piece) {
                failed.store(true, Relaxed);
                return Some((index, error));
            }
        }
        None
    };
    std::thread::scope(|scope| {
        // Where threads can't be made, this one does all the work.
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, first_failure).ok();
        let others: Vec<_> = (1..threads).filter_map(spawn).collect();
        let own = first_failure();
        let failures = others
            .into_iter()
            .map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        failures
            .chain([own])
            .flatten()
            .min_by_key(|&(index, _)| index)
            .map_or(Ok(()), |(_, error)| Err(error))
    })
}
