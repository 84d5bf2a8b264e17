//! What a tool needs to draw a fragment shader that no program need name.

use clsl_runtime::Stage;

use super::pipeline::{Answers, session};
use super::{Compilation, compile};
use crate::arena::Handle;
use crate::diagnostic::{Diagnostic, Kind};
use crate::source::{Loader, NoFiles, Source, Span};
use crate::syntax::{Datum, DatumKind};
use crate::types::{Data, Ty, Types};

/// The name of the program that [`compile_alone`] adds.
pub const ALONE: &str = "%picture";

/// The names of the fragment shaders that `roots` define, as they are written.
pub fn fragment_shaders(roots: Vec<Source>, loader: &mut dyn Loader) -> Answers<Vec<String>> {
    session(roots, Vec::new(), loader, |mut expander, definitions, _| {
        expander.define_all(definitions);
        let shaders = expander.definitions.shaders.iter().map(|(_, shader)| shader);
        let fragments = shaders.filter(|shader| shader.stage == Stage::Fragment);
        let names = fragments.map(|shader| shader.form.source_text()).collect();
        (expander.reporter, names)
    })
}

/// Compiles `roots` with one more program, of `shader` alone, which [`fragment_shaders`] named.
pub fn compile_alone(mut roots: Vec<Source>, shader: &str, loader: &mut dyn Loader) -> Compilation {
    roots.push(Source::new("<picture>", format!("(define-program {ALONE} :fragment {shader})")));
    compile(roots, loader)
}

/// The `ty` that `text` gives: one form as a uniform's `:value` takes it, or
/// several, which are the parts of a sequence.
pub fn uniform_value(types: &Types, ty: Ty, text: Source) -> Answers<Option<Data>> {
    let whole = text.text.len() as u32;
    session(Vec::new(), vec![text], &mut NoFiles, |mut expander, _, forms| {
        let span = Span { source: Handle::new(0), start: 0, end: whole };
        let values = forms.iter().map(|form| expander.lisp_value(form));
        let value = values.collect::<Result<Vec<_>, _>>().map(|values| match &values[..] {
            [only] => only.clone(),
            _ => Datum { kind: DatumKind::Vector(values.into()), span },
        });
        let data = value.and_then(|value| types.data(&value, ty));
        let data =
            data.map_err(|why| expander.reporter.add(Diagnostic::error(Kind::Type, span, why)));
        (expander.reporter, data.ok())
    })
}
