//! The external form: a module as an s-expression. `Display` for [`Module`](super::Module) writes it.

mod labels;
mod write;

pub(super) use write::Writer;
