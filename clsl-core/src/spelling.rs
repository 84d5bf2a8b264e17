//! Finds the name that a misspelt one was meant to be.

/// The candidate most like `name`, if one is close enough to suggest.
pub(crate) fn nearest<S: AsRef<str>>(
    name: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Option<S> {
    // Hyphens and underscores don't count, so that `inversesqrt` is `inverse-sqrt`.
    let letters = |text: &str| text.chars().filter(|c| !matches!(c, '-' | '_')).collect::<Vec<_>>();
    let wanted = letters(name);
    let allowed = (wanted.len() / 3).min(3);
    let mut is_wanted = [false; 128];
    name.bytes().chain(*b"-_").filter(u8::is_ascii).for_each(|it| is_wanted[it as usize] = true);
    let scored = candidates.into_iter().filter_map(|candidate| {
        // Each letter that `name` lacks is an edit, which rules most out before any work.
        let mut strangers = 0;
        for &byte in candidate.as_ref().as_bytes() {
            strangers += usize::from(byte < 128 && !is_wanted[byte as usize]);
            if strangers > allowed {
                return None;
            }
        }
        let other = letters(candidate.as_ref());
        let close =
            !other.is_empty() && other.len().abs_diff(wanted.len()) <= allowed && other.len() < 100;
        let edits = close.then(|| distance(&wanted, &other)).filter(|&edits| edits <= allowed)?;
        (candidate.as_ref() != name).then_some((edits, candidate))
    });
    // Ties go to the first in the alphabet, whatever order a hash table gave.
    scored
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
        .map(|(_, candidate)| candidate)
}

/// " Did you mean NAME?", or nothing.
pub(crate) fn suggestion<S: AsRef<str>>(
    name: &str,
    candidates: impl IntoIterator<Item = S>,
) -> String {
    nearest(name, candidates).map_or_else(String::new, |found| {
        format!(" Did you mean {}?", found.as_ref().to_uppercase())
    })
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
