//! Functions for the host's own WGSL to call: their names, and what they ask of the host.

use std::collections::BTreeSet;

use ir::{Detail, Module, Name, Op, Signature};

use super::names;
use super::printer::Text;
use crate::backend::{Error, refuse};
use crate::text::calls::Calls;

/// What the host's WGSL must know of a text that has no entry point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Linkage {
    /// The WGSL name of each exported function, in order.
    pub exports: Vec<String>,
    /// The WGSL names of the functions that the host must supply, sorted.
    pub externals: Vec<String>,
    /// Whether a function may discard its fragment.
    pub discards: bool,
}

impl Linkage {
    /// Names the exports of `stages`, and keeps `text` from giving those names to anything else.
    pub(super) fn of(
        stages: &[(&Module, Calls<'_>)],
        prefix: &str,
        exports: &[Name],
        text: &mut Text,
    ) -> Result<Self, Error> {
        let instructions = || stages.iter().flat_map(|(_, calls)| calls.instructions());
        let mut externals = BTreeSet::new();
        for (_, call) in instructions().filter(|(_, it)| it.op.signature() == Signature::External) {
            let Detail::Text(name) = &call.detail else { continue };
            if names::is_keyword(name) {
                return refuse(format!("a function called {name}, which WGSL reserves"), call.span);
            }
            text.reserve(name);
            externals.insert(name.to_string());
        }
        text.prefix_names(prefix);
        let functions = stages.iter().flat_map(|(module, _)| {
            module.exports.iter().map(|&function| &module.functions[function])
        });
        let mut named = Vec::new();
        for (name, function) in exports.iter().zip(functions) {
            let name = names::value(&format!("{prefix}-{name}"));
            if !text.reserve(&name) {
                return refuse(format!("two functions that it would call {name}"), function.span);
            }
            named.push(name);
        }
        Ok(Self {
            exports: named,
            externals: externals.into_iter().collect(),
            discards: instructions().any(|(_, it)| it.op == Op::Discard),
        })
    }
}
