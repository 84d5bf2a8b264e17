//! Takes forms out of sources and leaves spaces, so that every other span stays where it is.

use std::ops::Range;

use crate::source::{Loader, Source, Sources, Span};

/// A span that holds from one compilation to the next, in which files may come in another order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    /// The source's name, its first line and its length. Parts of one Rust file share a name.
    source: (String, u32, usize),
    bytes: Range<usize>,
}

impl Place {
    pub fn of(sources: &Sources, span: Span) -> Self {
        Self {
            source: sources.get(span.source).map(identity).unwrap_or_default(),
            bytes: span.range(),
        }
    }

    #[cfg(feature = "execute")]
    pub fn whole(source: &Source) -> Self {
        Self { source: identity(source), bytes: 0..source.text.len() }
    }
}

fn identity(source: &Source) -> (String, u32, usize) {
    (source.name.clone(), source.first_line, source.text.len())
}

/// Gives sources with spaces at `places`.
pub(super) struct Blanking<'a> {
    pub loader: &'a mut dyn Loader,
    pub places: &'a [Place],
}

impl Blanking<'_> {
    pub fn all(&self, sources: &[Source]) -> Vec<Source> {
        sources.iter().map(|source| self.blanked(source.clone())).collect()
    }

    fn blanked(&self, mut source: Source) -> Source {
        let identity = identity(&source);
        for Place { bytes, .. } in self.places.iter().filter(|place| place.source == identity) {
            if let Some(old) = source.text.get(bytes.clone()) {
                let spaces: String =
                    old.bytes().map(|it| if it == b'\n' { '\n' } else { ' ' }).collect();
                source.text.replace_range(bytes.clone(), &spaces);
            }
        }
        source
    }
}

impl Loader for Blanking<'_> {
    fn load(&mut self, path: &str, includer: &Source) -> Result<Source, String> {
        self.loader.load(path, includer).map(|source| self.blanked(source))
    }
}
