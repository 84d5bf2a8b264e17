//! The external form: a module as an s-expression. `Display` for [`Module`](super::Module) writes
//! it, and `FromStr` reads it.

mod data;
mod labels;
mod read;
mod write;

pub(super) use write::Writer;
