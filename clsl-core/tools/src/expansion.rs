//! Shows code with its macros expanded.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use base::source::{Loader, Source, Span};
use base::syntax::{Datum, DatumKind};
use clsl_core::{Diagnosed, Input, with_parsed};
use front::expand::Purpose;

/// The forms of `forms` with every macro call expanded, indented for reading; with none, the
/// definitions of `roots` other than macros. A symbol macro stays as it is written.
pub fn expand(
    roots: Vec<Source>,
    forms: Vec<Source>,
    loader: &mut dyn Loader,
) -> Diagnosed<Vec<String>> {
    with_parsed(Input { sources: roots, forms, ..Input::default() }, loader, |parsed, reporter| {
        let mut forms = parsed.forms.clone();
        let definitions = clsl_core::definitions(parsed, Purpose::Show, reporter);
        if forms.is_empty() {
            forms = definitions.forms;
            forms.retain(|form| form.operands_of("define-macro").is_none());
            forms.sort_by_key(|form| (form.span.source, form.span.start));
        }
        let by_call = by_call(&definitions.expansions);
        forms.iter().map(|form| substitute(form, &by_call).pretty()).collect()
    })
}

/// The full expansion of the innermost macro call around `span` of `input`, if there is one.
pub fn expand_at(input: Input, span: Span, loader: &mut dyn Loader) -> Option<String> {
    let outcome = with_parsed(input, loader, |parsed, reporter| {
        let expansions = clsl_core::definitions(parsed, Purpose::Show, reporter).expansions;
        // The calls that a macro makes have the span of its own, and come after it.
        let around = expansions.iter().filter(|(call, _)| call.span.contains(span));
        let (call, _) = around.min_by_key(|(call, _)| call.span.range().len())?;
        Some(substitute(call, &by_call(&expansions)).pretty())
    });
    outcome.value
}

fn by_call(expansions: &[(Datum, Datum)]) -> FxHashMap<*const Datum, &Datum> {
    let all = expansions.iter();
    all.filter_map(|(call, expansion)| Some((call.list()?.as_ptr(), expansion))).collect()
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
