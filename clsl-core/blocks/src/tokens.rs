//! Splits a Rust file into tokens, well enough to find its macro calls.

use std::ops::Range;

use rustc_lexer::{LiteralKind, TokenKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    /// A string, a character or a number.
    Literal,
    /// A raw string with so many `#`.
    RawString(usize),
    Mark(char),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub bytes: Range<usize>,
}

/// The tokens of `text`, without its comments.
pub fn tokens(text: &str) -> Vec<Token> {
    let mut end = 0;
    let token = |token: rustc_lexer::Token| {
        let bytes = end..end + token.len;
        end = bytes.end;
        let kind = match token.kind {
            TokenKind::Whitespace | TokenKind::LineComment | TokenKind::BlockComment { .. } => {
                return None;
            }
            TokenKind::Ident | TokenKind::RawIdent | TokenKind::Lifetime { .. } => Kind::Word,
            TokenKind::Literal {
                kind: LiteralKind::RawStr { n_hashes, terminated: true, .. },
                ..
            } => Kind::RawString(n_hashes),
            TokenKind::Literal { .. } => Kind::Literal,
            _ => Kind::Mark(text[bytes.clone()].chars().next()?),
        };
        Some(Token { kind, bytes })
    };
    rustc_lexer::tokenize(text).filter_map(token).collect()
}

#[cfg(test)]
mod tests {
    fn split(text: &str) -> Vec<&str> {
        super::tokens(text).into_iter().map(|token| &text[token.bytes]).collect()
    }

    #[test]
    fn a_brace_in_a_literal_or_a_comment_is_no_token() {
        let text = r###"a /* } /* } */ é} */ '}' '\'' 'b } "\"}\\" r##""#}"## r#c // }"###;
        let wanted = ["a", "'}'", r"'\''", "'b", "}", r#""\"}\\""#, r###"r##""#}"##"###, "r#c"];
        assert_eq!(split(text), wanted);
    }

    #[test]
    fn a_text_may_stop_anywhere() {
        let text = r###"é '\u{e9}' 'é' "é\"" r#"é"# /* é /* */ */ // é"###;
        for (end, _) in text.char_indices() {
            assert!(split(&text[..end]).concat().len() <= end);
        }
    }
}
