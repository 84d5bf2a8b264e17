//! Locks that outlive a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// What this crate's locks hold is whole between statements, so a panic elsewhere need not spread.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
