//! Checking as a whole.

use base::arena::Handle;
use base::reporter::{Refusable, Reporter};

use super::{Analysis, Checker, Notes, TypedFunction};
use crate::expand::{Bundled, Definitions, Function, FunctionKind};

/// Checks every function and loose form, and the shaders and native functions if the caller `wants_shaders`.
pub fn check(
    mut definitions: Definitions,
    wants_shaders: bool,
    reporter: &mut Reporter,
) -> Analysis {
    let index = definitions.index.take();
    let (types, bundled) = (std::mem::take(&mut definitions.types), Bundled::default());
    let mut checker = Checker::new(&definitions, types, &bundled, reporter);
    // As for the nodes. Places and conversions add about a third to their number.
    checker.build.exprs.reserve(definitions.nodes.len() * 3 / 2);
    checker.notes = index.map(|index| Notes { index, ..Notes::default() });

    let defined = checker.check_functions(definitions.functions.handles());
    let loose = definitions.functions.iter().filter(|(_, it)| it.kind == FunctionKind::Form);
    let forms = loose.map(|(form, _)| (form, checker.check_form(form))).collect();
    let shaders = definitions.shaders.handles().filter(|_| wants_shaders);
    let shaders = shaders.map(|shader| checker.check_shader(shader)).collect();
    let natives = definitions.natives.iter().filter(|_| wants_shaders);
    let natives = natives.map(|native| checker.check_native(native)).collect();

    let index = checker.finish_index();
    let Checker { types, build, functions, literals, has_derivatives, .. } = checker;
    definitions.types = types;
    Analysis {
        definitions,
        functions,
        exprs: build.exprs,
        defined,
        shaders,
        natives,
        forms,
        index,
        has_derivatives,
        literals,
    }
}

/// Checks `function`, whose parameters have types, and what it calls, so that it can run by itself.
pub fn check_alone(
    mut definitions: Definitions,
    function: Handle<Function>,
    reporter: &mut Reporter,
) -> (Analysis, Refusable<Handle<TypedFunction>>) {
    let (types, bundled) = (std::mem::take(&mut definitions.types), Bundled::default());
    let mut checker = Checker::new(&definitions, types, &bundled, reporter);
    let defined = checker.check_functions([function].into_iter());
    let instance = checker.check_form(function);
    let Checker { types, build, functions, literals, has_derivatives, .. } = checker;
    definitions.types = types;
    let (exprs, (shaders, natives, forms, index)) = (build.exprs, Default::default());
    let analysis = Analysis {
        definitions,
        functions,
        exprs,
        defined,
        shaders,
        natives,
        forms,
        index,
        has_derivatives,
        literals,
    };
    (analysis, instance)
}
