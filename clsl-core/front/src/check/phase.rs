//! Checking as a whole.

use base::arena::Handle;
use base::reporter::Reporter;

use super::{Analysis, Checker, Index, Values};
use crate::expand::{Definitions, FunctionKind};

/// Checks every function and loose form, and the shaders if the caller `wants_shaders`.
pub fn check(
    mut definitions: Definitions,
    wants_shaders: bool,
    reporter: &mut Reporter,
) -> Analysis {
    let references = definitions.references.take();
    let mut checker = Checker::new(definitions, reporter);
    checker.typed_spans = references.as_ref().map(|_| Vec::new());

    let defined = checker.check_functions();
    let mut loose: Vec<_> = (0..checker.definitions.functions.len()).map(Handle::new).collect();
    loose.retain(|&handle| checker.definitions.function(handle).kind == FunctionKind::Form);
    let forms: Vec<_> = loose.into_iter().map(|form| (form, checker.check_form(form))).collect();
    let shaders = checker.definitions.shaders.handles().filter(|_| wants_shaders);
    let shaders = shaders.map(|shader| checker.check_shader(shader)).collect();

    let Checker { definitions, functions, literals, typed_spans, .. } = checker;
    let types = |values: Values| values.slots().iter().map(|slot| slot.likely(&literals)).collect();
    let index = references.zip(typed_spans).map(|(definitions, spans)| Index {
        definitions,
        types: spans.into_iter().map(|(span, values)| (span, types(values))).collect(),
    });
    Analysis { definitions, functions, defined, shaders, forms, index, literals }
}
