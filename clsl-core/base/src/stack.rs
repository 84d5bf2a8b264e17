//! Lets deep recursion go on where the compiler can't choose the size of its stack.
//!
//! Natively it runs on a thread that has room for all that `limits` allows. In WebAssembly the
//! engine limits each stack to about a megabyte, but the host may be able to start further ones.

/// The host's function that runs some work on a new stack, and returns when that is done.
#[cfg(target_family = "wasm")]
pub static EXTENDER: std::sync::OnceLock<fn(&mut dyn FnMut())> = std::sync::OnceLock::new();

/// How many levels of a recursion share one stack.
#[cfg(target_family = "wasm")]
const LEVELS: usize = 128;

/// Runs `work`, which is at the level `depth` of a recursion, on a stack that has room for it.
#[cfg_attr(not(target_family = "wasm"), expect(unused_variables))]
#[inline(always)]
pub fn with_room<T>(depth: usize, work: impl FnOnce() -> T) -> T {
    #[cfg(target_family = "wasm")]
    if depth % LEVELS == LEVELS - 1
        && let Some(extend) = EXTENDER.get()
    {
        let (mut work, mut result) = (Some(work), None);
        extend(&mut || result = work.take().map(|work| work()));
        return result.expect("the host runs the work");
    }
    work()
}
