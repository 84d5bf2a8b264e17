//! The `clsl!` macro: tokens in, tokens out. It knows no rule of shader code.

mod files;
mod generate;
mod guess;
mod input;
mod keeping;
mod layout;
mod library;
mod origin;
mod report;
mod tokens;

use std::panic::{AssertUnwindSafe, catch_unwind};

use clsl_core::diagnostic::{Diagnostic, Kind};
use clsl_core::program::{Compilation, compile_importing, salvage};
use proc_macro::TokenStream;
use proc_macro2::TokenStream as Tokens;

use crate::files::Files;
use crate::input::Input;
use crate::keeping::Keeping;
use crate::library::{Generated, Header, Imports, Library, Refusal};

/// What `clsl::clsl!` expands to. The first token is the path of the `clsl` crate.
#[proc_macro]
pub fn expand(tokens: TokenStream) -> TokenStream {
    expand_keeping(Keeping::Nothing, tokens)
}

/// The same, with the source in what is generated.
#[proc_macro]
pub fn expand_with_source(tokens: TokenStream) -> TokenStream {
    expand_keeping(Keeping::Source, tokens)
}

/// The same, with the source and the `cpu` module.
#[proc_macro]
pub fn expand_with_calls(tokens: TokenStream) -> TokenStream {
    expand_keeping(Keeping::Calls, tokens)
}

fn expand_keeping(keeping: Keeping, tokens: TokenStream) -> TokenStream {
    let mut tokens = tokens.into_iter();
    let runtime = TokenStream::from_iter(tokens.next()).into();
    let (written, parcels) = library::unwrap(tokens.collect());
    let output = Header::split(written.clone()).and_then(|(header, code)| {
        if parcels.len() < header.imports.len() {
            return Ok(library::fetch(&runtime, &header.imports, written));
        }
        Ok(build(&runtime, &header, &Imports::new(&header.imports, &parcels)?, code, keeping))
    });
    output.unwrap_or_else(refuse).into()
}

/// Compiles `code` with what it imports, into Rust items and errors.
fn build(
    runtime: &Tokens,
    header: &Header,
    imports: &Imports,
    code: TokenStream,
    keeping: Keeping,
) -> Tokens {
    let dollar = header.dollar(&code);
    let (input, mut files) = (Input::new(code, imports), Files::of_this_crate(imports.includes()));
    let module = header.module.as_ref();

    let compiled = catch_unwind(AssertUnwindSafe(|| {
        let mut compilation = compile_importing(input.sources(), &imports.programs(), &mut files);
        let salvaged = (compilation.has_errors())
            .then(|| salvage(&compilation, &input.sources(), &imports.programs(), &mut files))
            .flatten();
        let clashes = library::clashes(&compilation, imports);
        if !clashes.is_empty() {
            // What a hidden built-in did to a library's code is no mistake of its own.
            compilation.diagnostics.retain(|at| !input.is_imported(&compilation.sources, at.span));
        }
        let kept = (keeping != Keeping::Nothing).then(|| {
            let code = Library::of_code(&input, &files, keeping);
            (keeping, origin::origin(&code, imports.libraries(), runtime))
        });
        let typed = salvaged.as_ref().unwrap_or(&compilation);
        let (generated, names) = generate::items(typed, &input, imports, header, kept, runtime);
        let names = names.into_iter().filter(|_| salvaged.is_none());
        compilation.diagnostics.extend(clashes.into_iter().chain(names));
        (compilation, generated)
    }));
    let (mut compilation, mut generated) =
        compiled.unwrap_or_else(|panic| (crashed(&*panic), Generated::default()));
    drop_echoes(&mut compilation, &input, imports);

    let mut output = generated.beside.take().unwrap_or_default();
    let mistake = dollar.map(refuse).or_else(|| input.mistake());
    let is_refused = mistake.is_some() || compilation.has_errors();
    match mistake {
        // The text is not what was meant, so the compiler's findings would mislead.
        Some(mistake) => output.extend(mistake),
        None if input.is_exact() => output.extend(report::all(&compilation, &input)),
        None => {}
    }
    output.extend(files.dependencies());
    output.extend(match module {
        Some(module) => {
            let code = Library::of_code(&input, &files, keeping);
            library::export(module, code, imports, (&compilation, is_refused), generated)
        }
        None => generated.items,
    });
    output
}

/// Drops what a library has said already, and what may follow from its errors.
fn drop_echoes(compilation: &mut Compilation, input: &Input, imports: &Imports) {
    compilation.diagnostics.retain(|diagnostic| {
        match input.is_imported(&compilation.sources, diagnostic.span) {
            // An importer may use a sound library wrongly, as with a generic function.
            true => diagnostic.is_error() && !imports.are_refused(),
            false => !(diagnostic.kind == Kind::Undefined && imports.are_refused()),
        }
    });
}

fn refuse(Refusal { text, span }: Refusal) -> Tokens {
    let at = input::Underline { first: span.into(), last: span.into(), is_the_form: true };
    report::error(text, &at)
}

fn crashed(panic: &(dyn std::any::Any + Send)) -> Compilation {
    Compilation { diagnostics: vec![Diagnostic::of_panic(panic)], ..Compilation::default() }
}
