//! The Rust that stands around shader code: options such as `#![glam]`, `use` items, and a
//! library's `mod`.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Meta, Result, Token, Visibility, braced, token};

use super::attributes::Attributes;

const USE: &str = "an import is written `use path::to::library;`, `use path::to::library as name;` \
                   or `use path::{one, other};`. It imports all of a library's public definitions.";
const MOD: &str =
    "a library is written `pub mod name { ... }`, with its shader code inside the braces.";
const ALONE: &str = "a library must be alone in its invocation: move this inside its braces, or \
                     into a separate clsl!.";
const NESTED: &str =
    "a library can't contain another library: move this one into a separate clsl!.";
const OPTION: &str = "the options are `#![glam]`, `#![glam(path::to::glam)]`, `#![glam_vertices]`, \
                      `#![derive(...)]`, `#![cfg_attr(...)]`, `#![type_attribute(Type, ...)]` and \
                      `#![for_each_program(path::to::a_macro)]`.";
const DOLLAR: &str = "a library can't have a $ among its tokens, because Rust's macros reserve it: \
    write this without one.";

/// A library's path, from the scope of the invocation.
#[derive(Clone, Default)]
pub struct Path {
    /// Whether it starts with `::`.
    pub is_global: bool,
    pub segments: Vec<Ident>,
    /// The name after `as`.
    pub alias: Option<String>,
}

/// The `mod` of a library.
pub struct Module {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub name: Ident,
}

#[derive(Default)]
pub struct Header {
    pub imports: Vec<Path>,
    pub module: Option<Module>,
    /// The path of glam, if generated structs are to hold its types.
    pub glam: Option<TokenStream>,
    /// Whether a `Vertex` is to hold them too, and so is not `Pod`.
    pub has_glam_vertices: bool,
    pub attributes: Attributes,
    /// The path of a macro that is given a description of each program.
    pub callback: Option<TokenStream>,
}

impl Header {
    /// The header of an invocation, and the shader code that is left.
    pub fn split(stream: TokenStream) -> Result<(Self, TokenStream)> {
        let mut header = Self::default();
        let code = (|input: ParseStream| header.items(input)).parse2(stream)?;
        Ok((header, code))
    }

    /// Takes the items that stand before the first form.
    fn items(&mut self, input: ParseStream) -> Result<TokenStream> {
        let mut code = TokenStream::new();
        loop {
            if input.peek(Token![;]) {
                let line = |input: ParseStream| input.span().unwrap().line();
                let comment = line(input);
                while !input.is_empty() && line(input) == comment {
                    code.extend([input.parse::<TokenTree>()?]);
                }
                continue;
            }
            for option in
                Attribute::parse_inner(input).map_err(|it| Error::new(it.span(), OPTION))?
            {
                self.option(option)?;
            }
            let item = input.fork();
            let attributes = Attribute::parse_outer(&item).unwrap_or_default();
            let visibility = item.parse().unwrap_or(Visibility::Inherited);
            if item.peek(Token![use]) {
                input.advance_to(&item);
                let keyword = input.parse::<Token![use]>()?.span;
                self.use_tree(Path::default(), input).map_err(|it| Error::new(it.span(), USE))?;
                let is_plain = attributes.iter().all(|it| it.path().is_ident("doc"));
                if !is_plain || input.parse::<Token![;]>().is_err() {
                    let is_stray = is_plain && !input.is_empty() && !input.peek(token::Paren);
                    return Err(Error::new(if is_stray { input.span() } else { keyword }, USE));
                }
            } else if item.peek(Token![mod]) {
                input.advance_to(&item);
                return self.library(attributes, visibility, input);
            } else if !input.peek(Token![;]) {
                code.extend(input.parse::<TokenStream>()?);
                return Ok(code);
            }
        }
    }

    fn option(&mut self, option: Attribute) -> Result<()> {
        let name = option.path().get_ident().map(Ident::to_string).unwrap_or_default();
        match (&*name, option.meta) {
            ("glam", Meta::Path(_)) => self.glam = Some(quote!(::glam)),
            ("glam", Meta::List(list)) if !list.tokens.is_empty() => self.glam = Some(list.tokens),
            ("glam_vertices", Meta::Path(_)) => {
                self.glam.get_or_insert_with(|| quote!(::glam));
                self.has_glam_vertices = true;
            }
            ("for_each_program", Meta::List(list)) if !list.tokens.is_empty() => {
                self.callback = Some(list.tokens);
            }
            ("derive" | "cfg_attr", Meta::List(list)) => self.attributes.add_common(&list),
            ("type_attribute", Meta::List(list)) => self.attributes.add_named(&list)?,
            _ => return Err(Error::new(option.bracket_token.span.join(), OPTION)),
        }
        Ok(())
    }

    fn library(
        &mut self,
        attributes: Vec<Attribute>,
        visibility: Visibility,
        input: ParseStream,
    ) -> Result<TokenStream> {
        let keyword = input.parse::<Token![mod]>()?.span;
        if self.module.is_some() || !(input.peek(Ident::peek_any) && input.peek2(token::Brace)) {
            return Err(Error::new(keyword, if self.module.is_some() { NESTED } else { MOD }));
        }
        self.module = Some(Module { attributes, visibility, name: Ident::parse_any(input)? });
        let body;
        braced!(body in input);
        if !input.is_empty() {
            return Err(Error::new(input.parse::<TokenTree>()?.span(), ALONE));
        }
        let outside = self.imports.len();
        let code = self.items(&body)?;
        for path in &mut self.imports[outside..] {
            // Written in the module, and resolved beside it.
            if path.segments.len() > 1 && path.segments[0] == "super" {
                path.segments.remove(0);
            }
        }
        Ok(code)
    }

    /// Adds the paths of `a::b` or `a::{b, c::d}`, which follow `path`.
    fn use_tree(&mut self, mut path: Path, input: ParseStream) -> Result<()> {
        path.is_global |=
            path.segments.is_empty() && input.parse::<Option<Token![::]>>()?.is_some();
        while !input.peek(token::Brace) {
            let name = Ident::parse_any(input)?;
            if name != "self" || path.segments.is_empty() {
                path.segments.push(name);
            }
            if input.parse::<Option<Token![::]>>()?.is_none() {
                if input.parse::<Option<Token![as]>>()?.is_some() {
                    path.alias = Some(input.parse::<Ident>()?.unraw().to_string());
                }
                self.imports.push(path);
                return Ok(());
            }
        }
        let list;
        braced!(list in input);
        while !list.is_empty() {
            self.use_tree(path.clone(), &list)?;
            if !list.is_empty() {
                list.parse::<Token![,]>()?;
            }
        }
        Ok(())
    }

    /// The refusal of the first `$` in a library's `code`.
    pub fn dollar(&self, code: &TokenStream) -> Option<Error> {
        self.module.as_ref()?;
        let mut open = vec![code.clone().into_iter()];
        while let Some(rest) = open.last_mut() {
            match rest.next() {
                Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
                Some(TokenTree::Punct(mark)) if mark.as_char() == '$' => {
                    return Some(Error::new(mark.span(), DOLLAR));
                }
                Some(_) => {}
                None => _ = open.pop(),
            }
        }
        None
    }
}

impl Module {
    pub fn is_documented(&self) -> bool {
        self.attributes.iter().any(|attribute| attribute.path().is_ident("doc"))
    }

    /// Its `cfg` attributes, which an item that names it needs too.
    pub fn conditions(&self) -> TokenStream {
        let conditions =
            self.attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        quote!(#(#conditions)*)
    }
}
