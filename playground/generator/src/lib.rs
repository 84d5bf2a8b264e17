//! The Rust that `clsl!` generates, as text.
//!
//! A procedural macro's crate can't be linked into a program, so this one compiles the macro's own
//! modules. It gives them no tokens, and so reaches nothing that needs rustc.

#![allow(dead_code, unused_imports, reason = "the macro uses the rest of its modules")]

extern crate proc_macro;

#[path = "../../../clsl-macros/src/embedding.rs"]
mod embedding;
#[path = "../../../clsl-macros/src/files.rs"]
mod files;
#[path = "../../../clsl-macros/src/generate/mod.rs"]
mod generate;
#[path = "../../../clsl-macros/src/guess.rs"]
mod guess;
#[path = "../../../clsl-macros/src/input.rs"]
mod input;
#[path = "../../../clsl-macros/src/layout.rs"]
mod layout;
#[path = "../../../clsl-macros/src/library/mod.rs"]
mod library;
#[path = "../../../clsl-macros/src/report.rs"]
mod report;
#[path = "../../../clsl-macros/src/token.rs"]
mod token;
#[path = "../../../clsl-macros/src/tokens.rs"]
mod tokens;
#[path = "../../../clsl-macros/src/underline.rs"]
mod underline;

use clsl_core::Compilation;
use proc_macro2::{Group, Literal, TokenStream, TokenTree};
use quote::quote;

/// The length of the longest string that is shown. Longer ones hold code that has its own tab.
const LONGEST_STRING: usize = 400;

/// The items for `compilation`, or the reason why the macro would refuse it.
pub fn rust(compilation: &Compilation) -> Result<String, String> {
    let (input, imports, header) = Default::default();
    let (generated, refusals) =
        generate::items(compilation, &input, &imports, &header, None, &quote!(clsl));
    if let Some(refusal) = refusals.first() {
        return Err(refusal.text.clone());
    }
    let file = syn::parse2(shortened(generated.items)).map_err(|error| error.to_string())?;
    Ok(prettyplease::unparse(&file))
}

fn shortened(tokens: TokenStream) -> TokenStream {
    let shorten = |token| match token {
        TokenTree::Group(group) => Group::new(group.delimiter(), shortened(group.stream())).into(),
        TokenTree::Literal(literal) => match literal.to_string() {
            text if text.len() <= LONGEST_STRING => literal.into(),
            text if text.starts_with('b') => Literal::byte_string(b"...").into(),
            _ => Literal::string("...").into(),
        },
        other => other,
    };
    tokens.into_iter().map(shorten).collect()
}
