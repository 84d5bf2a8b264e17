//! The Rust that stands around shader code: `#![glam]`, `use` items, and a library's `mod`.

use proc_macro::{Delimiter, Ident, Span, TokenStream, TokenTree};

const USE: &str = "an import is `use path::to::library;` or `use path::{one, other};`. It brings \
    all of a library's definitions, under their own names.";
const MOD: &str = "a library is `pub mod name { ... }`, with its shader code in the braces.";
const ALONE: &str = "a library stands alone in its invocation: move this into its braces, or into \
    a clsl! of its own.";
const NESTED: &str = "a library can't hold another: give this one a clsl! of its own.";
const OPTION: &str = "the one option is `#![glam]`, or `#![glam(path::to::glam)]` for a glam that another \
    crate brings.";
const DOLLAR: &str = "a library can't have a $ among its tokens, since Rust's macros reserve it: \
    write this without one.";

/// Why an invocation's tokens are refused, and at which.
pub struct Refusal {
    pub text: &'static str,
    pub span: Span,
}

/// A library's path, from the scope of the invocation.
#[derive(Clone, Default)]
pub struct Path {
    /// Whether it starts with `::`.
    pub is_global: bool,
    pub segments: Vec<Ident>,
}

/// The `mod` of a library.
pub struct Module {
    pub attributes: TokenStream,
    pub visibility: TokenStream,
    pub name: Ident,
}

#[derive(Default)]
pub struct Header {
    pub imports: Vec<Path>,
    pub module: Option<Module>,
    /// The path of glam, if generated structs are to hold its types.
    pub glam: Option<TokenStream>,
}

impl Header {
    /// The header of an invocation, and the shader code that is left.
    pub fn split(stream: TokenStream) -> Result<(Self, TokenStream), Refusal> {
        let mut header = Self::default();
        let code = header.items(&Vec::from_iter(stream))?;
        Ok((header, code))
    }

    /// Takes the items that stand before the first form.
    fn items(&mut self, mut rest: &[TokenTree]) -> Result<TokenStream, Refusal> {
        let mut comments = Vec::new();
        loop {
            if let Some(start) = rest.first().filter(|token| is_mark(token, ';')) {
                let line = start.span().line();
                let length = rest.iter().take_while(|token| token.span().line() == line).count();
                comments.extend_from_slice(&rest[..length]);
                rest = &rest[length..];
                continue;
            }
            if let [hash, bang, TokenTree::Group(option), after @ ..] = rest
                && is_mark(hash, '#')
                && is_mark(bang, '!')
            {
                self.glam = Some(
                    glam_path(option.stream())
                        .ok_or(Refusal { text: OPTION, span: option.span() })?,
                );
                rest = after;
                continue;
            }
            let (attributes, item) = rest.split_at(attributes_length(rest));
            let (visibility, item) = item.split_at(visibility_length(item));
            match item {
                [word, tree @ ..] if is_word(word, "use") => {
                    let refusal = || Refusal { text: USE, span: word.span() };
                    let end = tree.iter().position(|token| is_mark(token, ';'));
                    let end = end.filter(|_| attributes.chunks(2).all(is_documentation));
                    let end = end.ok_or_else(refusal)?;
                    self.use_tree(Path::default(), &tree[..end], word.span())?;
                    rest = &tree[end + 1..];
                }
                [word, rest @ ..] if is_word(word, "mod") => {
                    return self.library(attributes, visibility, word.span(), rest);
                }
                _ => return Ok(comments.into_iter().chain(rest.iter().cloned()).collect()),
            }
        }
    }

    fn library(
        &mut self,
        attributes: &[TokenTree],
        visibility: &[TokenTree],
        keyword: Span,
        rest: &[TokenTree],
    ) -> Result<TokenStream, Refusal> {
        let (name, body) = match rest {
            _ if self.module.is_some() => return Err(Refusal { text: NESTED, span: keyword }),
            [TokenTree::Ident(name), TokenTree::Group(body), after @ ..]
                if body.delimiter() == Delimiter::Brace =>
            {
                if let Some(token) = after.first() {
                    return Err(Refusal { text: ALONE, span: token.span() });
                }
                (name.clone(), body.stream())
            }
            _ => return Err(Refusal { text: MOD, span: keyword }),
        };
        self.module = Some(Module {
            attributes: attributes.iter().cloned().collect(),
            visibility: visibility.iter().cloned().collect(),
            name,
        });
        let outside = self.imports.len();
        let code = self.items(&Vec::from_iter(body))?;
        for path in &mut self.imports[outside..] {
            // Written in the module, and resolved beside it.
            if path.segments.len() > 1 && path.segments[0].to_string() == "super" {
                path.segments.remove(0);
            }
        }
        Ok(code)
    }

    /// Adds the paths of `a::b` or `a::{b, c::d}`, which follow `prefix`.
    fn use_tree(&mut self, prefix: Path, tree: &[TokenTree], at: Span) -> Result<(), Refusal> {
        let mut pending = vec![(prefix, without_invisible_groups(tree), at)];
        while let Some((mut path, tree, at)) = pending.pop() {
            let is_separator = |one, other| is_mark(one, ':') && is_mark(other, ':');
            let mut rest = match &tree[..] {
                [one, other, rest @ ..] if is_separator(one, other) && path.segments.is_empty() => {
                    path.is_global = true;
                    rest
                }
                rest => rest,
            };
            while let [TokenTree::Ident(name), one, other, after @ ..] = rest
                && is_separator(one, other)
            {
                path.segments.push(name.clone());
                rest = after;
            }
            match rest {
                [TokenTree::Ident(name)] => {
                    if name.to_string() != "self" || path.segments.is_empty() {
                        path.segments.push(name.clone());
                    }
                    self.imports.push(path);
                }
                [TokenTree::Group(list)] if list.delimiter() == Delimiter::Brace => {
                    let (trees, at) = (Vec::from_iter(list.stream()), list.span());
                    let trees = trees.split(|token| is_mark(token, ',')).filter(|t| !t.is_empty());
                    let trees = trees.rev().map(without_invisible_groups);
                    pending.extend(trees.map(|tree| (path.clone(), tree, at)));
                }
                [TokenTree::Ident(_), wrong, ..] | [wrong, ..] => {
                    return Err(Refusal { text: USE, span: wrong.span() });
                }
                [] => return Err(Refusal { text: USE, span: at }),
            }
        }
        Ok(())
    }

    /// The refusal of the first `$` in a library's `code`.
    pub fn dollar(&self, code: &TokenStream) -> Option<Refusal> {
        self.module.as_ref()?;
        let mut open = vec![code.clone().into_iter()];
        while let Some(rest) = open.last_mut() {
            match rest.next() {
                Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
                Some(token) if is_mark(&token, '$') => {
                    return Some(Refusal { text: DOLLAR, span: token.span() });
                }
                Some(_) => {}
                None => _ = open.pop(),
            }
        }
        None
    }
}

impl Module {
    pub fn name(&self) -> proc_macro2::TokenStream {
        TokenStream::from(TokenTree::from(self.name.clone())).into()
    }

    pub fn is_documented(&self) -> bool {
        Vec::from_iter(self.attributes.clone()).chunks(2).any(is_documentation)
    }

    /// Its `cfg` attributes, which an item that names it needs too.
    pub fn conditions(&self) -> proc_macro2::TokenStream {
        let attributes = Vec::from_iter(self.attributes.clone());
        let conditions = attributes.chunks(2).filter(|attribute| is_attribute(attribute, "cfg"));
        conditions.flatten().cloned().collect::<TokenStream>().into()
    }

    /// Whether other crates may see it.
    pub fn is_public(&self) -> bool {
        self.visibility.to_string().trim() == "pub"
    }
}

/// The path that `glam` or `glam(path)` gives.
fn glam_path(option: TokenStream) -> Option<TokenStream> {
    match &Vec::from_iter(option)[..] {
        [word] if is_word(word, "glam") => "::glam".parse().ok(),
        [word, TokenTree::Group(path)] if is_word(word, "glam") => {
            Some(path.stream()).filter(|path| !path.is_empty())
        }
        _ => None,
    }
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(found) if found.as_char() == mark)
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(found) if found.to_string() == word)
}

fn is_group(token: &TokenTree, delimiter: Delimiter) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == delimiter)
}

fn is_documentation(attribute: &[TokenTree]) -> bool {
    is_attribute(attribute, "doc")
}

fn is_attribute(attribute: &[TokenTree], name: &str) -> bool {
    let [_, TokenTree::Group(group)] = attribute else { return false };
    group.stream().into_iter().next().is_some_and(|word| is_word(&word, name))
}

fn attributes_length(tokens: &[TokenTree]) -> usize {
    let is_attribute =
        |pair: &&[TokenTree]| is_mark(&pair[0], '#') && is_group(&pair[1], Delimiter::Bracket);
    2 * tokens.chunks_exact(2).take_while(is_attribute).count()
}

fn visibility_length(tokens: &[TokenTree]) -> usize {
    match tokens {
        [word, scope, ..] if is_word(word, "pub") && is_group(scope, Delimiter::Parenthesis) => 2,
        [word, ..] if is_word(word, "pub") => 1,
        // What a `macro_rules!` put for a `$visibility:vis`.
        [group, word, ..] if is_group(group, Delimiter::None) && is_word(word, "mod") => 1,
        _ => 0,
    }
}

/// `tokens`, with those of a `macro_rules!`'s `$library:path` among them.
fn without_invisible_groups(tokens: &[TokenTree]) -> Vec<TokenTree> {
    let inner = |token: &TokenTree| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            without_invisible_groups(&Vec::from_iter(group.stream()))
        }
        token => vec![token.clone()],
    };
    tokens.iter().flat_map(inner).collect()
}
