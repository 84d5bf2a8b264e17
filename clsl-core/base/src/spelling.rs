//! Finds the name that a misspelt one was meant to be.

/// The candidate most like `name`, if one is close enough to suggest.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let wanted = Wanted::new(name);
    let mut best: Option<(usize, S)> = None;
    for candidate in candidates {
        let Some(edits) = wanted.edits_to(candidate.as_ref()) else { continue };
        // Ties go to the first in the alphabet, whatever order a hash table gave.
        if best.as_ref().is_none_or(|best| (edits, candidate.as_ref()) < (best.0, best.1.as_ref()))
        {
            best = Some((edits, candidate));
        }
    }
    Some(best?.1)
}

/// " Did you mean NAME?", or nothing.
pub fn suggestion<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> String {
    did_you_mean(nearest(name, candidates).as_ref())
}

/// " Did you mean NAME?" of the name that was `meant`, or nothing.
pub fn did_you_mean(meant: Option<impl AsRef<str>>) -> String {
    meant
        .map_or_else(String::new, |name| format!(" Did you mean {}?", name.as_ref().to_uppercase()))
}

/// A name that candidates are compared with.
struct Wanted<'a> {
    name: &'a str,
    letters: Vec<char>,
    has_byte: [bool; 128],
}

impl<'a> Wanted<'a> {
    fn new(name: &'a str) -> Self {
        let mut has_byte = [false; 128];
        name.bytes().chain(*b"-_").filter(u8::is_ascii).for_each(|it| has_byte[it as usize] = true);
        Self { name, letters: letters(name), has_byte }
    }

    /// The edits that make `candidate` of it, if that is another name and they are few.
    fn edits_to(&self, candidate: &str) -> Option<usize> {
        let allowed = (self.letters.len() / 3).min(3);
        // Each letter that the name lacks is an edit, which rules most out before any work.
        let mut strangers = 0;
        for &byte in candidate.as_bytes() {
            strangers += usize::from(byte < 128 && !self.has_byte[byte as usize]);
            if strangers > allowed {
                return None;
            }
        }
        let other = letters(candidate);
        let is_close =
            (1..100).contains(&other.len()) && other.len().abs_diff(self.letters.len()) <= allowed;
        (is_close && candidate != self.name)
            .then(|| distance(&self.letters, &other))
            .filter(|&edits| edits <= allowed)
    }
}

/// Hyphens and underscores don't count, so that `inversesqrt` is `inverse-sqrt`.
fn letters(name: &str) -> Vec<char> {
    name.chars().filter(|c| !matches!(c, '-' | '_')).collect()
}

/// The insertions, deletions, changes and swaps of neighbours that turn `a` into `b`.
fn distance(a: &[char], b: &[char]) -> usize {
    let mut rows = vec![(0..=b.len()).collect::<Vec<_>>()];
    for i in 1..=a.len() {
        let mut row = vec![i];
        for j in 1..=b.len() {
            let change = rows[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
            let mut best = change.min(rows[i - 1][j] + 1).min(row[j - 1] + 1);
            if i > 1 && j > 1 && (a[i - 1], a[i - 2]) == (b[j - 2], b[j - 1]) {
                best = best.min(rows[i - 2][j - 2] + 1);
            }
            row.push(best);
        }
        rows.push(row);
    }
    rows[a.len()][b.len()]
}
