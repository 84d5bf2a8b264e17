//! Has the worker start a new stack, when a recursion has filled much of the last.

use std::ffi::c_void;

type Work<'a> = &'a mut dyn FnMut();

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Calls [`resume`] with `work` on a new stack, and returns when that has.
    fn on_new_stack(work: *mut c_void);
}

pub fn extend(mut work: Work) {
    // SAFETY: the host only hands the pointer back, during this call.
    unsafe { on_new_stack((&raw mut work).cast()) }
}

/// # Safety
///
/// `work` must be the argument of a call of `on_new_stack` that has not returned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn resume(work: *mut c_void) {
    // SAFETY: it then points to the variable of `extend`, which is waiting.
    unsafe { (*work.cast::<Work>())() }
}
