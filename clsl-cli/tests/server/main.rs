//! `clsl lsp`, as an editor speaks to it.

mod client;
mod completion;
mod contexts;
mod diagnostics;
mod formatting;
mod hover;
mod navigation;
mod protocol;
mod renaming;
mod typing;
