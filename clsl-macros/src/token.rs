//! A token of the macro's input, with as much of its place as the compiler tells.

/// A line and a column in characters, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub line: usize,
    pub column: usize,
}

/// Where a token starts and ends, as well as the compiler tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Lines(Point, Point),
    Bytes(usize, usize),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Literal,
    /// A punctuation mark, and whether Rust takes the next to go with it.
    Mark {
        joint: bool,
    },
    Open,
    Close,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub text: String,
    pub place: Extent,
}

impl Token {
    /// Where it starts; 1:1 if lines are not known.
    pub fn start(&self) -> Point {
        match self.place {
            Extent::Lines(start, _) => start,
            _ => Point { line: 1, column: 1 },
        }
    }

    /// What a raw string holds, and how many characters stand before that.
    pub fn raw_string(&self) -> Option<(&str, usize)> {
        let quoted = self.text.strip_prefix('r').filter(|_| self.kind == Kind::Literal)?;
        let hashes = quoted.find('"')?;
        Some((quoted.get(hashes + 1..quoted.rfind('"')?)?, hashes + 2))
    }
}
