//! Shows code with its macros expanded.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::pipeline::{Answers, session};
use crate::source::{Loader, Source};
use crate::syntax::{Datum, DatumKind};

/// The forms of `forms` with every macro call expanded, indented for reading; with none, the
/// definitions of `roots` other than macros. A symbol macro stays as it is written.
pub fn expand(
    roots: Vec<Source>,
    forms: Vec<Source>,
    loader: &mut dyn Loader,
) -> Answers<Vec<String>> {
    session(roots, forms, loader, |mut expander, definitions, mut forms| {
        expander.expansions = Some(Vec::new());
        expander.define_all(definitions);
        if forms.is_empty() {
            forms = expander
                .definitions
                .forms
                .iter()
                .filter(|form| form.operands_of("define-macro").is_none())
                .cloned()
                .collect();
            forms.sort_by_key(|form| (form.span.source, form.span.start));
        } else {
            // Such a form is shown, not run, so its variables need not be bound.
            expander.expands_only = true;
            forms.iter().for_each(|form| _ = expander.function_around(form));
        }
        let expansions = expander.expansions.take().unwrap_or_default();
        let by_call = expansions
            .iter()
            .filter_map(|(call, expansion)| Some((call.list()?.as_ptr(), expansion)))
            .collect();
        (expander.reporter, forms.iter().map(|form| substitute(form, &by_call).pretty()).collect())
    })
}

/// `form` with each macro call, known by the address of its items, replaced by its expansion.
fn substitute(form: &Datum, expansions: &FxHashMap<*const Datum, &Datum>) -> Datum {
    let DatumKind::List(items) = &form.kind else { return form.clone() };
    match expansions.get(&items.as_ptr()) {
        Some(expansion) => substitute(expansion, expansions),
        None => Datum::list_of(
            items.iter().map(|item| substitute(item, expansions)).collect::<Rc<[_]>>(),
            form.span,
        ),
    }
}
