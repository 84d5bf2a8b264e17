//! The `clsl!` macro.
