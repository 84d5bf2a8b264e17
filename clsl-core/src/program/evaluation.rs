//! Runs forms on the CPU, and prints their values as Lisp does.

use super::pipeline::{self, Answers, session};
use crate::arena::Handle;
use crate::check::{self, Checker};
use crate::diagnostic::{Diagnostic, Kind};
use crate::execute::{self, Data, Executable, Resources};
use crate::ir::Literal;
use crate::lower::{self, Homes};
use crate::reporter::{Refusable, all_of};
use crate::source::{Loader, Source, Span};
use crate::syntax::{Datum, Real};
use crate::types::{Element, Ty, Types};

/// Runs each form of `forms`, among the definitions of `roots`, and gives the lines that it prints
/// and then its values on one.
/// A uniform of `define-uniform` has its `:value`. It stops at the first form that fails.
pub fn evaluate(
    roots: Vec<Source>,
    forms: Vec<Source>,
    loader: &mut dyn Loader,
) -> Answers<Vec<String>> {
    session(roots, forms, loader, |mut expander, definitions, forms| {
        expander.define_all(definitions);
        let functions: Vec<_> = forms.iter().map(|form| expander.function_around(form)).collect();
        let mut checker = Checker::new(expander);
        checker.check_functions(&functions);
        let checked = all_of(functions.into_iter().map(|function| checker.check_form(function)));
        let mut lines = Vec::new();
        checker.expander.reporter.definition = None;
        _ = checked.and_then(|functions| run(&mut checker, &functions, &forms, &mut lines));
        (checker.expander.reporter, lines)
    })
}

fn run(
    checker: &mut Checker,
    functions: &[Handle<check::Function>],
    forms: &[Datum],
    lines: &mut Vec<String>,
) -> Refusable<()> {
    let (lowered, handles) = lower::functions(checker, &Homes::default(), functions);
    let Some(first) = forms.first() else { return Ok(()) };
    super::stages::within_limits(&mut checker.expander.reporter, &lowered, first)?;
    pipeline::verify(&mut checker.expander.reporter, &lowered.module, first.span)?;
    let executable = Executable::new(&lowered.module);
    for ((&function, handle), form) in functions.iter().zip(handles).zip(forms) {
        let resources = Resources::default();
        let outcome = executable
            .as_ref()
            .map_err(Clone::clone)
            .and_then(|executable| executable.call(handle, &[], &resources));
        lines.extend(resources.take_printed().lines().map(String::from));
        match outcome {
            Ok(result) => lines.push(line(checker, &checker.functions[function], result)),
            Err(error) => {
                let span = if error.span == Span::NONE { form.span } else { error.span };
                let kind =
                    if error.kind == execute::ErrorKind::Limit { Kind::Limit } else { Kind::Range };
                let definition =
                    checker.expander.definitions.name_around(span).map(ToString::to_string);
                return Err(checker.expander.reporter.add(Diagnostic {
                    definition,
                    ..Diagnostic::error(
                        kind,
                        span,
                        format!("running this stopped: {}.", error.text),
                    )
                }));
            }
        }
    }
    Ok(())
}

fn line(checker: &Checker, function: &check::Function, result: Option<Data>) -> String {
    let slots = function.body.values.slots();
    let mut returned = match result {
        Some(Data::Parts(several)) if slots.iter().filter(|slot| !slot.is_absent()).count() > 1 => {
            several
        }
        other => other.into_iter().collect(),
    }
    .into_iter();
    let value = |slot: &check::Slot| match (!slot.is_absent()).then(|| returned.next()).flatten() {
        Some(data) => printed(checker.types(), &data, checker.likely(*slot)),
        None => "NIL".into(),
    };
    slots.iter().map(value).collect::<Vec<_>>().join(" ")
}

fn printed(types: &Types, data: &Data, ty: Ty) -> String {
    let parts = match data {
        Data::Scalar(literal) => return scalar(*literal),
        Data::Parts(parts) => parts,
    };
    let each = |parts: &[Data], types: &mut dyn Iterator<Item = Ty>, all: &Types| {
        parts.iter().zip(types).map(|(part, ty)| printed(all, part, ty)).collect::<Vec<_>>()
    };
    let plain = || each(parts, &mut std::iter::repeat(Ty::FLOAT), types).join(" ");
    match (ty, &parts[..]) {
        // In Lisp a pair is the double that it holds.
        (
            Ty::Scalar(Element::Pair),
            [Data::Scalar(Literal::Float(high)), Data::Scalar(Literal::Float(low))],
        ) => scalar(Literal::Double(f64::from(*high) + f64::from(*low))),
        (Ty::Vector(Element::Pair, _), [Data::Parts(highs), Data::Parts(lows)]) => {
            let pairs: Vec<_> = highs
                .iter()
                .zip(lows)
                .map(|(high, low)| Data::Parts(vec![high.clone(), low.clone()]))
                .collect();
            format!("#({})", each(&pairs, &mut types.parts(ty), types).join(" "))
        }
        (Ty::Scalar(_), _) => format!("#C({})", plain()),
        (Ty::Byte, _) => format!("(BYTE {})", plain()),
        (Ty::Struct(of), _) => {
            let slots = types[of].slots.iter().zip(each(parts, &mut types.parts(ty), types));
            format!(
                "#S({}{})",
                types[of].name.to_uppercase(),
                slots
                    .map(|(slot, value)| format!(" :{} {value}", slot.name.to_uppercase()))
                    .collect::<String>()
            )
        }
        _ => format!("#({})", each(parts, &mut types.parts(ty), types).join(" ")),
    }
}

fn scalar(literal: Literal) -> String {
    match literal {
        Literal::Bool(truth) => if truth { "T" } else { "NIL" }.into(),
        Literal::Int(n) => n.to_string(),
        Literal::Uint(n) => n.to_string(),
        Literal::Float(x) => Real::Single(x).to_string(),
        Literal::Double(x) => Real::Double(x).to_string(),
    }
}
