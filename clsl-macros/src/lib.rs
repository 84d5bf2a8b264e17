//! The implementation of the `clsl!` macro. It converts between Rust tokens and the compiler's
//! input and output, and contains no rules of the shading language.

mod embedding;
mod files;
mod generate;
mod guess;
mod input;
mod layout;
mod library;
mod origin;
mod report;
mod token;
mod tokens;
mod underline;

use std::panic::{AssertUnwindSafe, catch_unwind};

use clsl_core::diagnostic::Diagnostic;
use clsl_core::{Compilation, Request, compile};
use proc_macro::TokenStream;
use proc_macro2::TokenStream as Tokens;

use crate::embedding::Embedding;
use crate::files::Files;
use crate::input::Input;
use crate::library::{Generated, Header, Imports, Library};

/// Implements `clsl::clsl!`. The first token is the path of the `clsl` crate.
#[proc_macro]
pub fn expand(tokens: TokenStream) -> TokenStream {
    expand_embedding(Embedding::Nothing, tokens)
}

/// Implements `clsl::clsl!` for the `reload` feature, by also embedding the shader source.
#[proc_macro]
pub fn expand_with_source(tokens: TokenStream) -> TokenStream {
    expand_embedding(Embedding::Source, tokens)
}

/// Implements `clsl::clsl!` for the `cpu` feature, by also embedding the shader source and
/// generating the `cpu` module.
#[proc_macro]
pub fn expand_with_calls(tokens: TokenStream) -> TokenStream {
    expand_embedding(Embedding::Calls, tokens)
}

fn expand_embedding(embedding: Embedding, tokens: TokenStream) -> TokenStream {
    let mut tokens = tokens.into_iter();
    let runtime = TokenStream::from_iter(tokens.next()).into();
    let (written, payloads) = library::unwrap(tokens.collect());
    let output = Header::split(written.clone().into()).and_then(|(header, code)| {
        if payloads.len() < header.imports.len() {
            return Ok(library::fetch(&runtime, &header.imports, written));
        }
        Ok(build(&runtime, &header, &Imports::new(&header.imports, &payloads)?, code, embedding))
    });
    output.unwrap_or_else(refuse).into()
}

/// Compiles `code` with what it imports, into Rust items and errors.
fn build(
    runtime: &Tokens,
    header: &Header,
    imports: &Imports,
    code: Tokens,
    embedding: Embedding,
) -> Tokens {
    let dollar = header.dollar(&code);
    let (input, mut files) =
        (Input::new(code.into(), imports), Files::of_this_crate(imports.includes()));
    let module = header.module.as_ref();

    let compiled = catch_unwind(AssertUnwindSafe(|| {
        let mut compilation = compile(Request::new(imports.input(input.own_sources()), &mut files));
        let embedded = (embedding != Embedding::Nothing).then(|| {
            let code = Library::of_code(&input, &files, imports, embedding);
            (embedding, origin::origin(&code, imports.libraries(), runtime))
        });
        let (generated, names) =
            generate::items(&compilation, &input, imports, header, embedded, runtime);
        compilation
            .diagnostics
            .extend(library::clashes(&compilation, imports).into_iter().chain(names));
        (compilation, generated)
    }));
    let (compilation, mut generated) =
        compiled.unwrap_or_else(|panic| (crashed(&*panic), Generated::default()));

    let mut output = generated.beside.take().unwrap_or_default();
    let mistake = dollar.map(refuse).or_else(|| input.mistake());
    let is_refused = mistake.is_some() || compilation.has_errors();
    match mistake {
        // The text is not what was meant, so the compiler's findings would mislead.
        Some(mistake) => output.extend(mistake),
        None if input.is_exact() => output.extend(report::all(&compilation, &input)),
        None => {}
    }
    if !is_refused && input.is_exact() {
        output.extend(header.attributes.unused().map(refuse));
    }
    output.extend(files.dependencies());
    output.extend(match module {
        Some(module) => {
            let code = Library::of_code(&input, &files, imports, embedding);
            library::export(module, code, imports, is_refused, generated)
        }
        None => generated.items,
    });
    output
}

fn refuse(error: syn::Error) -> Tokens {
    let (first, last) = (error.span(), error.span());
    underline::error(&error.to_string(), &underline::Underline { first, last, is_the_form: true })
}

fn crashed(panic: &(dyn std::any::Any + Send)) -> Compilation {
    Compilation { diagnostics: vec![Diagnostic::of_panic(panic)], ..Compilation::default() }
}
