//! Fetches the parcels of the libraries that an invocation names, and merges them.

use clsl_core::source::Source;
use proc_macro::{TokenStream, TokenTree};
use proc_macro2::{Ident, Span, TokenStream as Tokens};
use quote::quote;

use super::header::{Path, Refusal};
use super::parcel::{self, Include, Library};

/// Starts the input of the second call. No shader code starts so.
const FETCHED: &str = "__clsl_fetched";

const VERSION: &str = "this library was built with another version of clsl: make both crates \
    depend on the same one.";

/// Calls each library's macro in turn, and then ours with `input` and their parcels.
pub fn fetch(clsl: &Tokens, paths: &[Path], input: TokenStream) -> Tokens {
    let (marker, input) = (Ident::new(FETCHED, Span::call_site()), Tokens::from(input));
    let last = (quote!(#clsl::__expand), quote!(#clsl #marker { #input }));
    let (callee, arguments) = paths.iter().rev().fold(last, |(callee, arguments), path| {
        // So that rustc underlines the path if it names no library.
        let (start, name) = (path.tokens(), Ident::new("clsl_library", path.ends().1));
        (quote!(#start::#name), quote!([#callee] { #arguments }))
    });
    quote!(#callee! { #arguments })
}

/// The input as it was written, and the parcels if [`fetch`] has brought them.
pub fn unwrap(input: Vec<TokenTree>) -> (TokenStream, Vec<String>) {
    match &input[..] {
        [TokenTree::Ident(marker), TokenTree::Group(written), parcels @ ..]
            if marker.to_string() == FETCHED =>
        {
            let text = |literal: &TokenTree| literal.to_string().trim_matches('"').to_owned();
            (written.stream(), parcels.iter().map(text).collect())
        }
        _ => (input.into_iter().collect(), Vec::new()),
    }
}

impl Path {
    /// The path, in tokens of the macro's own so that no lint applies to them.
    pub fn tokens(&self) -> Tokens {
        let segments = self.segments.iter().map(|segment| {
            let mut segment = segment.clone();
            // Which crate `$crate` means is in its span.
            if segment.to_string() != "$crate" {
                segment.set_span(proc_macro::Span::call_site().located_at(segment.span()));
            }
            Tokens::from(TokenStream::from(TokenTree::from(segment)))
        });
        let root = self.is_global.then(|| quote!(::));
        quote!(#root #(#segments)::*)
    }

    /// The spans of its first and last names.
    pub fn ends(&self) -> (Span, Span) {
        let span = |name: Option<&proc_macro::Ident>| {
            name.map_or(Span::call_site(), |name| name.span().into())
        };
        (span(self.segments.first()), span(self.segments.last()))
    }
}

/// The name and version of the package that is being built.
pub(super) fn this_package() -> String {
    let variable = |name| std::env::var(name).unwrap_or_default();
    format!("{} {}", variable("CARGO_PKG_NAME"), variable("CARGO_PKG_VERSION"))
}

impl Library {
    /// What this package calls one of the library's files. Every package has a `src/lib.rs`, and
    /// the compiler reads a name once.
    fn name_here(&self, file: &str) -> String {
        match self.package == this_package() {
            true => file.into(),
            false => format!("[{}] {file}", self.package),
        }
    }
}

/// A library, with the first `use` that leads to it.
pub(super) struct Import {
    pub library: Library,
    pub path: Path,
    /// The crate of the library that the path itself names.
    named_crate: String,
}

/// Where Rust finds an imported struct.
pub struct Origin<'a> {
    /// A library that has it, or imports it.
    pub path: &'a Path,
    /// Whether the path starts with the name of that library's crate.
    pub starts_at_crate: bool,
    pub rust_name: &'a str,
    pub has_glam: bool,
}

/// Every library that an invocation imports, directly or not, once each and after its own imports.
#[derive(Default)]
pub struct Imports(pub(super) Vec<Import>);

impl Imports {
    pub fn new(paths: &[Path], parcels: &[String]) -> Result<Self, Refusal> {
        let mut all: Vec<Import> = Vec::new();
        for (path, parcel) in paths.iter().zip(parcels) {
            let libraries = parcel::unpack(parcel);
            let libraries =
                libraries.ok_or_else(|| Refusal { text: VERSION, span: path.ends().1.unwrap() })?;
            let named = libraries.last().map(|named| named.crate_name.clone()).unwrap_or_default();
            for library in libraries {
                if all.iter().all(|known| known.library.id != library.id) {
                    all.push(Import { library, path: path.clone(), named_crate: named.clone() });
                }
            }
        }
        Ok(Self(all))
    }

    pub fn libraries(&self) -> impl Iterator<Item = &Library> + Clone {
        self.0.iter().map(|import| &import.library)
    }

    /// The libraries' texts, each with the path that imports it.
    pub fn sources(&self) -> impl Iterator<Item = (Source, &Path)> {
        self.0.iter().flat_map(|Import { library, path, .. }| {
            library.texts.iter().map(move |text| {
                let source = Source::new(library.name_here(&text.file), &text.text);
                (Source { first_line: text.first_line, is_imported: true, ..source }, path)
            })
        })
    }

    /// The files that came with the libraries.
    pub fn includes(&self) -> Vec<Include> {
        let each = self.libraries().flat_map(|library| {
            library.includes.iter().map(|include| Include {
                includer: library.name_here(&include.includer),
                file: library.name_here(&include.file),
                ..include.clone()
            })
        });
        each.collect()
    }

    /// Whether one of the libraries has reported an error.
    pub fn are_refused(&self) -> bool {
        self.libraries().any(|library| library.is_refused)
    }

    pub fn programs(&self) -> Vec<&str> {
        self.libraries().flat_map(|library| &library.programs).map(String::as_str).collect()
    }

    pub fn have_constant(&self, name: &str) -> bool {
        self.libraries().flat_map(|library| &library.constants).any(|known| known == name)
    }

    /// Where the struct that shader code calls `name` is, if a library has generated it.
    pub fn origin(&self, name: &str) -> Option<Origin<'_>> {
        self.0.iter().find_map(|Import { library, path, named_crate }| {
            let found = library.structs.iter().find(|known| known.name == name)?;
            let starts_at_crate =
                matches!(&path.segments[..], [first, _, ..] if first.to_string() == *named_crate);
            Some(Origin {
                path,
                starts_at_crate,
                rust_name: &found.rust_name,
                has_glam: found.has_glam,
            })
        })
    }
}
