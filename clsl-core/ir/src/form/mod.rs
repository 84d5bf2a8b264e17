//! The external form: a module as an s-expression. `Display` for [`Module`](super::Module) writes
//! it, and `FromStr` reads it.

#[cfg(feature = "parse")]
mod data;
mod labels;
#[cfg(feature = "parse")]
mod read;
mod write;

pub(super) use write::Writer;
