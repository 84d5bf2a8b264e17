//! The IR's names as identifiers: ASCII letters, digits and single underscores, from a letter on.

use std::fmt::Write;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// Words, written with spaces between them.
pub type Words = LazyLock<FxHashSet<&'static str>>;

pub fn set_of(words: &str) -> FxHashSet<&str> {
    words.split(' ').collect()
}

/// The runs of letters and digits in `name`, in ASCII and lower case, with `_` between them.
fn words(name: &str) -> String {
    let (mut text, mut gap) = (String::with_capacity(name.len()), false);
    for c in name.chars() {
        if !c.is_alphanumeric() {
            gap = !text.is_empty();
            continue;
        }
        if std::mem::take(&mut gap) {
            text.push('_');
        }
        match c.is_ascii() {
            true => text.push(c.to_ascii_lowercase()),
            false => _ = write!(text, "u{:x}", u32::from(c)),
        }
    }
    text
}

/// Whether `name` is lower-case letters alone, as most are.
fn is_plain_word(name: &str) -> bool {
    let mut rest = name.as_bytes();
    while let [b'a'..=b'z', later @ ..] = rest {
        rest = later;
    }
    rest.is_empty() && !name.is_empty()
}

/// `name` in lower case. It never starts with `clsl_`, as the printers' own names do.
pub fn snake_case(name: &str) -> String {
    if is_plain_word(name) {
        return name.to_owned();
    }
    let name = words(name);
    let starts_well = name.starts_with(|c: char| c.is_ascii_lowercase());
    if starts_well && !name.starts_with("clsl_") { name } else { format!("v_{name}") }
}

/// `name` with a capital at the start of each word.
pub fn camel_case(name: &str) -> String {
    let capitalised = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
    let name: String = words(name).split_terminator('_').map(capitalised).collect();
    if name.starts_with(|c: char| c.is_ascii_uppercase()) { name } else { format!("T{name}") }
}

/// What names the `components` of a vector, as `.xz`.
pub fn swizzle(components: &[u32]) -> String {
    let letters = components.iter().map(|&at| ['x', 'y', 'z', 'w'][at as usize]);
    ['.'].into_iter().chain(letters).collect()
}

/// The shortest digits, unless a compiler that reads them as a double first would go wrong.
pub fn digits(value: f32) -> String {
    let shortest = format!("{value:?}");
    let reads_back = |read: f64| read as f32 == value && read.abs() <= f32::MAX.into();
    match shortest.parse().is_ok_and(reads_back) {
        true => shortest,
        false => format!("{:?}", f64::from(value)),
    }
}
