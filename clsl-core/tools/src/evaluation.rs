//! Runs forms on the CPU, and prints their values as Lisp does.

use base::diagnostic::{Diagnostic, Kind};
use base::source::{Loader, NoFiles, Source, Span};
use base::syntax::{Datum, DatumKind, Real};
use clsl_core::execute::{self, Data, Executable, Resources};
use clsl_core::ir::Literal;
use clsl_core::{Compilation, Diagnosed, Goal, Handle, Input, Request, compile, with_parsed};
use front::lisp;
use front::types::{self, Element, Ty, Types};

/// Evaluates each of the forms of `input`, and returns the lines that it prints, followed by one
/// line with its values. A global uniform has its `:value`. Evaluation stops at the first form that
/// fails.
pub fn evaluate(input: Input, loader: &mut dyn Loader) -> Diagnosed<Vec<String>> {
    let mut compilation = compile(Request { goal: Goal::Forms, ..Request::new(input, loader) });
    let mut lines = Vec::new();
    if let Err((error, form)) = run(&compilation, &mut lines) {
        let span = if error.span == Span::NONE { form } else { error.span };
        let kind = if error.kind == execute::ErrorKind::Limit { Kind::Limit } else { Kind::Range };
        let error = Diagnostic::error(kind, span, format!("evaluation stopped: {}.", error.text));
        compilation.diagnostics.push(compilation.locate(error));
    }
    Diagnosed { sources: compilation.sources, diagnostics: compilation.diagnostics, value: lines }
}

/// Fails with the executor's error, and the form that was being run.
fn run(compilation: &Compilation, lines: &mut Vec<String>) -> Result<(), (execute::Error, Span)> {
    let Some(module) = compilation.programs.first().and_then(|it| it.modules.first()) else {
        return Ok(());
    };
    let executable = Executable::new(module).map_err(|error| (error, compilation.forms[0].span))?;
    for (&function, form) in module.exports.iter().zip(&compilation.forms) {
        let resources = Resources::default();
        let outcome = executable.call(function, &[], &resources);
        lines.extend(resources.take_printed().lines().map(String::from));
        let values = form.signature.as_ref().map_or(&[][..], |signature| &signature.values);
        lines.push(line(&compilation.types, values, outcome.map_err(|error| (error, form.span))?));
    }
    Ok(())
}

fn line(types: &Types, values: &[Option<Ty>], result: Option<Data>) -> String {
    let mut returned = match result {
        Some(Data::Parts(several)) if values.iter().flatten().count() > 1 => several,
        other => other.into_iter().collect(),
    }
    .into_iter();
    let value = |ty: &Option<Ty>| {
        ty.and_then(|ty| Some(printed(types, &returned.next()?, ty))).unwrap_or("NIL".into())
    };
    values.iter().map(value).collect::<Vec<_>>().join(" ")
}

/// The `ty` that `text` gives: one form as a uniform's `:value` takes it, or several, which are the
/// parts of a sequence.
pub fn uniform_value(types: &Types, ty: Ty, text: Source) -> Diagnosed<Option<types::Data>> {
    let span = Span { source: Handle::new(0), start: 0, end: text.text.len() as u32 };
    with_parsed(
        Input { forms: vec![text], ..Input::default() },
        &mut NoFiles,
        |mut parsed, reporter| {
            if reporter.earlier_error().is_some() {
                return None;
            }
            let values = parsed.forms.iter().map(|form| lisp::evaluate(form, &mut parsed.symbols));
            let value = values.collect::<Result<Vec<_>, _>>().map(|values| match &values[..] {
                [only] => only.clone(),
                _ => Datum { kind: DatumKind::Vector(values.into()), span },
            });
            let data = value.and_then(|value| types.data(&value, ty).map_err(lisp::Failure::Why));
            let report = |why| reporter.add(Diagnostic::error(Kind::Type, span, why));
            data.map_err(|failure| failure.report(report)).ok()
        },
    )
}

fn printed(types: &Types, data: &Data, ty: Ty) -> String {
    if let (Data::Scalar(Literal::Uint(number)), Ty::Enum(of)) = (data, ty) {
        let keywords = types[of].keywords_of(*number).map(|it| format!(":{}", it.to_uppercase()));
        let name = types[of].is_flags.then(|| types[of].name.to_uppercase());
        let all = Vec::from_iter(name.into_iter().chain(keywords)).join(" ");
        return if types[of].is_flags { format!("({all})") } else { all };
    }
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
            Ty::Scalar(Element::Dfloat),
            [Data::Scalar(Literal::Float(high)), Data::Scalar(Literal::Float(low))],
        ) => scalar(Literal::Double(f64::from(*high) + f64::from(*low))),
        (Ty::Vector(Element::Dfloat, _), [Data::Parts(highs), Data::Parts(lows)]) => {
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
        Literal::Int64(n) => n.to_string(),
        Literal::Uint64(n) => n.to_string(),
        Literal::Half(bits) => {
            Real::Single(clsl_core::runtime::packed::Float16(bits).get()).to_string()
        }
        Literal::Float(x) => Real::Single(x).to_string(),
        Literal::Double(x) => Real::Double(x).to_string(),
    }
}
