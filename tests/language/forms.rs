//! The cases of `forms.clsl`, each of which is shader code and Lisp at once.

use clsl_base::syntax::{self, Datum, Symbols};
use clsl_core::Handle;
use clsl_core::types::Ty;
use clsl_tools::{TopicKind, standard_topics};

use crate::cases::{Case, Route, Tolerance, exactly};

const TEXT: &str = include_str!("forms.clsl");

/// What each case's `a` and `b` are, in every pairing.
const ARGUMENTS: [f64; 7] = [-4., -1., 0., 1., 2., 3., 6.];

pub fn every_pairing() -> Vec<Vec<Vec<f64>>> {
    ARGUMENTS.iter().flat_map(|&a| ARGUMENTS.map(|b| vec![vec![a], vec![b]])).collect()
}

#[test]
fn forms_compute_what_lisp_does() {
    let reading = syntax::read(TEXT, Handle::new(0), &mut Symbols::default());
    assert_eq!(reading.errors, []);
    let text = |form: &Datum| &TEXT[form.span.range()];
    let (mut definitions, mut all) = (String::new(), Vec::new());
    for form in &reading.datums {
        let Some((head, [_name, results, body])) =
            form.call().filter(|(head, _)| head.is("exactly") || head.is("nearly"))
        else {
            definitions += text(form);
            continue;
        };
        let results = results
            .list()
            .unwrap()
            .iter()
            .map(|ty| Ty::from_keyword(ty.keyword().unwrap()).unwrap())
            .collect();
        // As in the tests of signatures, for a function that takes an angle.
        let nearly: Tolerance = Box::new(|route, _, _, wanted| {
            wanted.abs().max(1.0) * if route == Route::Executor { 1e-6 } else { 2e-3 }
        });
        let tolerance = if head.is("exactly") { exactly() } else { nearly };
        all.push(Case {
            body: text(body).into(),
            parameters: vec![Ty::INT; 2],
            results,
            calls: every_pairing(),
            tolerance,
        });
    }
    crate::routes::check_against_lisp(&definitions, &all, 16);
}

#[test]
fn every_special_form_has_a_case() {
    // A backquote and a quote are written as characters, and `debugging.rs` has the messages.
    let elsewhere = ["quasiquote", "quote", "format", "assert"];
    let special = standard_topics()
        .into_iter()
        .filter(|topic| topic.kind == TopicKind::SpecialForm && !elsewhere.contains(&&*topic.name));
    let missing: Vec<_> = special
        .map(|topic| topic.name)
        .filter(|name| [' ', ')'].iter().all(|end| !TEXT.contains(&format!("({name}{end}"))))
        .collect();
    assert!(missing.is_empty(), "forms.clsl has no case of {missing:?}");
}
