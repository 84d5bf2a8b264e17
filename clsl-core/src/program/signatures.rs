//! What a caller outside shader code must know of each function.

use rustc_hash::FxHashSet;

use crate::arena::Handle;
use crate::check::Checker;
use crate::expand;
use crate::ir::Name;
use crate::source::Span;
use crate::types::Ty;

/// What `define-function` defines.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its name, in lower case.
    pub name: Name,
    /// Its documentation string.
    pub documentation: Option<String>,
    /// Where it is defined.
    pub span: Span,
    /// Its required parameters with their types, if each has one.
    pub parameters: Option<Vec<(Name, Ty)>>,
    /// What a call with those gives; `None` if it was refused, or calls decide its types.
    pub signature: Option<Signature>,
}

/// What a call of a [`Function`] gives, and needs.
#[derive(Clone, Debug)]
pub struct Signature {
    /// The type of each value; `None` for one that is only `nil`.
    pub values: Vec<Option<Ty>>,
    /// A built-in that it uses and that only some stages have.
    pub needs: Option<&'static str>,
}

/// The functions that the code defines, which have been checked.
pub(super) fn functions(checker: &mut Checker) -> Vec<Function> {
    let definitions = &checker.expander.definitions;
    let shaders: FxHashSet<_> = definitions.shaders.iter().map(|(_, it)| it.function).collect();
    let handles = (0..definitions.functions.len()).map(Handle::new);
    handles.filter(|it| !shaders.contains(it)).filter_map(|it| function(checker, it)).collect()
}

fn function(checker: &mut Checker, handle: Handle<expand::Function>) -> Option<Function> {
    let source = checker.expander.definitions.function(handle).clone();
    let form = &source.body.form;
    // Neither the library's functions nor those of a gensym can be named by a caller.
    checker.expander.reporter.sources.get(form.span.source).and(source.name.interned_name())?;
    let documentation = match form.list() {
        Some([_, _, _, first, _, ..]) => first.string().map(String::from),
        _ => None,
    };
    let types = source.required_types(&source.parameters).filter(|_| source.refused.is_none());
    let instance = (types.clone())
        .and_then(|types| checker.instance(handle, types.into_iter().enumerate().collect()).ok());
    let signature = instance.map(|instance| {
        let checked = &checker.functions[instance];
        let slots = checked.body.values.slots().iter();
        Signature {
            values: slots.map(|&slot| (!slot.is_absent()).then(|| checker.likely(slot))).collect(),
            needs: checked.uses.restrictions.first().map(|restriction| restriction.what),
        }
    });
    let names = source.parameters.iter().map(|it| source.variables[it.variable].name.shared_name());
    let parameters = types.map(|types| names.zip(types).collect());
    let (name, span) = (source.name.shared_name(), form.span);
    Some(Function { name, documentation, span, parameters, signature })
}
