//! Flattens a token stream, and finds out where each token was written.
//!
//! `a-b`, `a -b` and `a - b` are the same tokens, so only their places tell them apart.

use proc_macro::{Delimiter, Spacing, Span, TokenStream, TokenTree};

use crate::token::{Extent, Kind, Point, Token};

/// The tokens of `stream`, each with its span.
pub fn flatten(stream: TokenStream) -> (Vec<Token>, Vec<Span>) {
    let mut flat = Flat::default();
    flat.add(stream);

    // rust-analyzer puts every token at 1:1, but prints the bytes of its spans.
    let differ = |places: &[Extent]| places.len() < 2 || places.iter().any(|at| *at != places[0]);
    let by_bytes = || flat.edges.iter().map(|&(first, last)| bytes(first, last)).collect();
    let places = Some(flat.by_lines()).filter(|places| differ(places));
    if let Some(places) = places.or_else(|| Some(by_bytes()).filter(|it: &Vec<_>| differ(it))) {
        flat.tokens.iter_mut().zip(places).for_each(|(token, place)| token.place = place);
    }
    (flat.tokens, flat.spans)
}

/// Whether `span` is rustc's, and not an editor's.
pub fn is_rustcs(span: &Span) -> bool {
    span.local_file().is_some() || format!("{span:?}").contains(" bytes(")
}

fn point(span: Span) -> Point {
    Point { line: span.line(), column: span.column() }
}

fn bytes(first: Span, last: Span) -> Extent {
    let range = |span: Span| byte_range(&format!("{span:?}"));
    let ends = range(first).zip(range(last));
    ends.map_or(Extent::Unknown, |((start, _), (_, end))| Extent::Bytes(start, end))
}

/// The first `start..end` in a span's `Debug` text.
fn byte_range(text: &str) -> Option<(usize, usize)> {
    let (before, after) = text.split_once("..")?;
    let not_digit = |c: char| !c.is_ascii_digit();
    let (start, end) = (before.rsplit(not_digit).next()?, after.split(not_digit).next()?);
    start.parse().ok().zip(end.parse().ok())
}

#[derive(Default)]
struct Flat {
    tokens: Vec<Token>,
    spans: Vec<Span>,
    /// The spans at whose start and end each token's neighbours see it start and end.
    edges: Vec<(Span, Span)>,
}

impl Flat {
    fn push(&mut self, kind: Kind, text: impl ToString, span: Span) {
        self.tokens.push(Token { kind, text: text.to_string(), place: Extent::Unknown });
        self.spans.push(span);
        self.edges.push((span, span));
    }

    /// Each question to rustc is slow, so a token's end is asked only if its length does not tell.
    fn by_lines(&self) -> Vec<Extent> {
        let starts: Vec<_> = self.edges.iter().map(|&(first, _)| point(first)).collect();
        let place = |(index, token): (usize, &Token)| {
            let start = starts[index];
            let end = Point { column: start.column + token.text.len(), ..start };
            // It has a span of its own, and is a bracket or reaches just to the next token.
            // Columns count characters as written, which a name that is not ASCII may not keep.
            let is_told = token.kind != Kind::Literal
                && token.text.is_ascii()
                && index > 0
                && starts[index - 1] != start
                && starts.get(index + 1).is_some_and(|&next| {
                    next == end || next > end && matches!(token.kind, Kind::Open | Kind::Close)
                });
            Extent::Lines(start, if is_told { end } else { point(self.edges[index].1.end()) })
        };
        self.tokens.iter().enumerate().map(place).collect()
    }

    /// Keeps a stack of its own, since brackets may nest deeper than any call stack.
    fn add(&mut self, stream: TokenStream) {
        let mut open = vec![(stream.into_iter(), None)];
        while let Some((rest, _)) = open.last_mut() {
            match rest.next() {
                Some(TokenTree::Ident(name)) => self.push(Kind::Name, &name, name.span()),
                Some(TokenTree::Literal(literal)) => {
                    self.push(Kind::Literal, &literal, literal.span());
                }
                Some(TokenTree::Punct(mark)) => {
                    let joint = mark.spacing() == Spacing::Joint;
                    self.push(Kind::Mark { joint }, mark.as_char(), mark.span());
                }
                Some(TokenTree::Group(group)) if self.drop_doc_comment(&group) => {}
                Some(TokenTree::Group(group)) => {
                    if let Some((bracket, _)) = brackets(group.delimiter()) {
                        self.push(Kind::Open, bracket, group.span_open());
                    }
                    open.push((group.stream().into_iter(), Some((group, self.tokens.len()))));
                }
                None => {
                    if let Some((_, Some((group, start)))) = open.pop() {
                        self.close(&group, start);
                    }
                }
            }
        }
    }

    fn close(&mut self, group: &proc_macro::Group, start: usize) {
        if let Some((_, bracket)) = brackets(group.delimiter()) {
            self.push(Kind::Close, bracket, group.span_close());
        } else if let Some(last) = self.edges.len().checked_sub(1).filter(|&last| last >= start) {
            // What a `macro_rules!` put for a `$x:literal` stands where the `$x` did.
            self.edges[start].0 = group.span();
            self.edges[last].1 = group.span();
        }
    }

    /// A `///` comment arrives as `#[doc = "..."]`. Drops its `#` and says so, if `group` is one.
    fn drop_doc_comment(&mut self, group: &proc_macro::Group) -> bool {
        let start = || group.stream().into_iter().take(2).map(|token| token.to_string());
        if group.delimiter() != Delimiter::Bracket || !start().eq(["doc", "="]) {
            return false;
        }
        let length = match &self.tokens[..] {
            [.., hash, bang] if hash.text == "#" && bang.text == "!" => self.tokens.len() - 2,
            [.., hash] if hash.text == "#" => self.tokens.len() - 1,
            _ => return false,
        };
        self.tokens.truncate(length);
        self.spans.truncate(length);
        self.edges.truncate(length);
        true
    }
}

fn brackets(delimiter: Delimiter) -> Option<(char, char)> {
    match delimiter {
        Delimiter::Parenthesis => Some(('(', ')')),
        Delimiter::Bracket => Some(('[', ']')),
        Delimiter::Brace => Some(('{', '}')),
        Delimiter::None => None,
    }
}

#[cfg(test)]
mod tests {
    use super::byte_range;

    #[test]
    fn a_byte_range_is_found_in_the_debug_text_of_either_compiler() {
        assert_eq!(byte_range("#0 bytes(120..123)"), Some((120, 123)));
        let analyzer = "SpanData { range: 7..19, anchor: SpanAnchor(FileId(5), 1), ctx: 0 }";
        assert_eq!(byte_range(analyzer), Some((7, 19)));
        assert_eq!(byte_range("TokenId(4)"), None);
    }
}
