//! Splits a Rust file into tokens, well enough to find its macro calls. It refuses nothing, since
//! the file may be in the middle of an edit.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A name, a keyword or a number.
    Word,
    /// A string or a character.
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
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let (kind, length) = match first {
            _ if first.is_whitespace() => (None, first.len_utf8()),
            _ if rest.starts_with("//") => (None, rest.find('\n').unwrap_or(rest.len())),
            _ if rest.starts_with("/*") => (None, block_comment(rest)),
            '"' => (Some(Kind::Literal), string(rest)),
            '\'' if character(rest).is_some() => {
                (Some(Kind::Literal), character(rest).unwrap_or(1))
            }
            _ if is_of_word(first) => {
                let word = rest.find(|c| !is_of_word(c)).unwrap_or(rest.len());
                let raw =
                    raw_string(rest, word).map(|(hashes, end)| (Kind::RawString(hashes), end));
                let (kind, length) = raw.unwrap_or((Kind::Word, word));
                (Some(kind), length)
            }
            _ => (Some(Kind::Mark(first)), first.len_utf8()),
        };
        tokens.extend(kind.map(|kind| Token { kind, bytes: start..start + length }));
        start += length;
    }
    tokens
}

fn is_of_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn block_comment(text: &str) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < text.len() {
        match text.as_bytes()[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    at
}

fn string(text: &str) -> usize {
    let mut is_escaped = false;
    let closes = |c| {
        let was_escaped = std::mem::replace(&mut is_escaped, false);
        is_escaped = c == '\\' && !was_escaped;
        c == '"' && !was_escaped
    };
    text[1..].find(closes).map_or(text.len(), |at| at + 2)
}

/// The length of the character that starts `text`; `None` for a lifetime, or Lisp's quote.
fn character(text: &str) -> Option<usize> {
    let mut chars = text[1..].chars();
    match (chars.next()?, chars.next()?) {
        ('\\', escaped) => {
            let before = 2 + escaped.len_utf8();
            Some(before + text[before..].lines().next()?.find('\'')? + 1)
        }
        (only, '\'') => Some(only.len_utf8() + 2),
        _ => None,
    }
}

/// The number of `#` and the length, if the word of `prefix` bytes starts a raw string that ends.
fn raw_string(text: &str, prefix: usize) -> Option<(usize, usize)> {
    let rest = text.get(prefix..).filter(|_| matches!(&text[..prefix], "r" | "br" | "cr"))?;
    let inside = rest.trim_start_matches('#').strip_prefix('"')?;
    let hashes = rest.len() - inside.len() - 1;
    let end = inside.find(&format!("\"{}", &rest[..hashes]))?;
    Some((hashes, text.len() - inside.len() + end + 1 + hashes))
}

#[cfg(test)]
mod tests {
    fn split(text: &str) -> Vec<&str> {
        super::tokens(text).into_iter().map(|token| &text[token.bytes]).collect()
    }

    #[test]
    fn a_brace_in_a_literal_or_a_comment_is_no_token() {
        let text = r###"a /* } /* } */ é} */ '}' '\'' 'b } "\"}\\" r##""#}"## r#c // }"###;
        let wanted =
            ["a", "'}'", r"'\''", "'", "b", "}", r#""\"}\\""#, r###"r##""#}"##"###, "r", "#", "c"];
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
