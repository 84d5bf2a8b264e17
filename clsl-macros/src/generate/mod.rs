//! The Rust items of a compilation. They are data and plain structs: the logic is the runtime's.

mod bindings;
mod blocks;
mod callback;
mod calls;
mod documentation;
mod embedded;
mod enums;
mod family;
mod functions;
mod glam;
mod imported;
mod interface;
mod items;
mod names;
#[cfg(feature = "native")]
mod native;
#[cfg(not(feature = "native"))]
mod no_native;
mod program;
mod reflection;
mod sharing;
mod structs;
mod types;
mod vertices;

use clsl_core::Compilation;
use clsl_core::Handle;
use clsl_core::diagnostic::Diagnostic;
use clsl_core::ir;
use clsl_core::source::Span;
use clsl_core::types::{Representation, Struct, Types};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use rustc_hash::FxHashMap;

pub use self::items::items;
use crate::embedding::Embedding;
use crate::input::Input;
use crate::library::Attributes;

/// A struct's name in Rust, and its slots'; or an enum's, and its members'.
struct StructNames {
    own: Ident,
    is_imported: bool,
    /// Whether its vectors and matrices are glam's.
    has_glam: bool,
    slots: Vec<Ident>,
}

/// Stands for a generated type. Two modules have the same type if they have the same id.
#[derive(Clone, Copy, Debug, PartialEq)]
struct TypeId(usize);

/// What has been generated so far, for [`sharing`].
#[derive(Default)]
struct Shared {
    /// The module that has each type and each static, by what decides its contents.
    types: FxHashMap<String, (TypeId, Ident)>,
    statics: FxHashMap<Vec<u8>, (Ident, Ident)>,
    /// The module that is being made, and its items so far.
    module: Option<Ident>,
    items: TokenStream,
    /// Whether one module names an item of another.
    crosses_modules: bool,
}

struct Generator<'a> {
    compilation: &'a Compilation,
    types: &'a Types,
    input: &'a Input,
    /// The path of the `clsl` crate.
    clsl: &'a TokenStream,
    /// The path of the user's glam, if the invocation asks for its types.
    glam: Option<TokenStream>,
    has_glam_vertices: bool,
    attributes: &'a Attributes,
    /// What the build keeps beside the programs, with the invocation's `Origin`.
    embedded: Option<(Embedding, TokenStream)>,
    /// What stands before a struct's name, where items are being made.
    to_structs: TokenStream,
    structs: Vec<StructNames>,
    enums: Vec<StructNames>,
    /// The path of each declared group's `Layout` from a program's module, by its name and where it
    /// is defined. The groups that one macro call defines have the same span.
    layouts: Vec<((ir::Name, Span), TokenStream)>,
    shared: Shared,
    laid_out: (Representation, ir::Types),
    /// The names that Rust can't spell, or can't tell apart.
    refusals: Vec<Diagnostic>,
}

impl Generator<'_> {
    fn struct_names(&self, of: Handle<Struct>) -> &StructNames {
        &self.structs[of.index()]
    }

    /// The path of a variant of one of the runtime's enums that hold no data.
    fn variant<T: std::fmt::Debug>(&self, variant: T) -> TokenStream {
        let of = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
        let (clsl, of, variant) =
            (self.clsl, format_ident!("{of}"), format_ident!("{}", format!("{variant:?}")));
        quote!(#clsl::#of::#variant)
    }
}

fn option(value: Option<impl quote::ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}
