//! Places an error in a function, or at an instruction.

use crate::form::Writer;
use crate::{Error, Function, Module, Site};

pub(super) fn in_function(function: &Function, text: impl Into<String>) -> Error {
    Error { function: Some(function.name.to_string()), span: function.span, ..Error::new(text) }
}

pub(super) fn at(module: &Module, site: Site, text: impl Into<String>) -> Error {
    let (function, instruction) = (&module.functions[site.function], module.instruction(site));
    let mut writer = Writer::new(module);
    writer.enter(function);
    let statement = Some(writer.statement(site.instruction, instruction));
    Error { statement, span: instruction.span, ..in_function(function, text) }
}
