//! Documentation strings as rustdoc that stays text: no doctest, link or HTML.

use proc_macro2::TokenStream;
use quote::quote;

/// The attribute for the user's `text`, or else for `fallback`, which is ours.
pub fn attribute(text: Option<&str>, fallback: &str) -> TokenStream {
    let text = text.filter(|text| !text.trim().is_empty()).map_or_else(|| fallback.into(), plain);
    quote!(#[doc = #text])
}

/// Markdown that shows `text` as it is, but for spans of code between single backquotes.
pub fn plain(text: &str) -> String {
    text.lines().map(plain_line).collect::<Vec<_>>().join("\n")
}

fn plain_line(line: &str) -> String {
    // Any run of spaces could indent a block of code, even after a list's marker.
    let words = line.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let has_spans = !line.contains("``") && line.matches('`').count().is_multiple_of(2);
    let (mut markdown, mut in_code) = (String::new(), false);
    for (at, c) in line.char_indices() {
        let starts_address = c == ':' && line[at..].starts_with("://");
        if c == '`' && has_spans {
            in_code = !in_code;
        } else if !in_code && ("\\`~[]<>*_#&|".contains(c) || starts_address) {
            markdown.push('\\');
        }
        markdown.push(c);
    }
    markdown
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn no_text_becomes_a_block_of_code() {
        assert_eq!(plain("a\n\n    panic!()\n-     b\n\tc"), "a\n\npanic!()\n- b\nc");
        assert_eq!(plain("```\nx\n~~~"), "\\`\\`\\`\nx\n\\~\\~\\~");
        assert_eq!(plain("a\r\r    b\0"), "a b");
    }

    #[test]
    fn marks_are_escaped_outside_spans_of_code() {
        assert_eq!(plain("*SUN* in [0, 1], `a[0]` <b>"), "\\*SUN\\* in \\[0, 1\\], `a[0]` \\<b\\>");
    }
}
