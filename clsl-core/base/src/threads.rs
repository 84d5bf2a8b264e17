//! Runs work on several threads, where the platform has them.

use std::num::NonZero;
use std::thread;

/// Returns how many threads can run at once.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Calls `work` on this thread and on up to `count - 1` new ones, which have `stack_bytes` each.
///
/// Where threads can't be made there are fewer calls, so each call must go on until no work is
/// left. A panic of any of them is passed on.
pub fn run_on(count: usize, stack_bytes: usize, work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        let mut others = Vec::new();
        for _ in 1..count {
            let thread = thread::Builder::new().name("clsl".into()).stack_size(stack_bytes);
            others.extend(thread.spawn_scoped(scope, work).ok());
        }
        work();
        for other in others {
            other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
}
