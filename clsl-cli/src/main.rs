//! The `clsl` command.

fn main() {}
