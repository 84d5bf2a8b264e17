//! The parts of vectors, matrices, arrays and structs, and the functions of sequences.

use super::row::special;
use super::{Builtin, Quantifier, Special};

const fn quantifier(
    name: &'static str,
    documentation: &'static str,
    decisive: bool,
    gives: bool,
) -> Builtin {
    special(
        name,
        "predicate sequence &rest more",
        documentation,
        Special::Quantifier(Quantifier { decisive, gives }),
    )
}

pub(super) const ROWS: &[Builtin] = &[
    special("x", "vector", "The first component. A place.", Special::Component(0)),
    special("y", "vector", "The second component. A place.", Special::Component(1)),
    special("z", "vector", "The third component. A place.", Special::Component(2)),
    special("w", "vector", "The fourth component. A place.", Special::Component(3)),
    special(
        "swizzle",
        "vector components",
        "The components that a keyword such as `:zyx` or `:rgb` names. A place, if none repeats.",
        Special::Swizzle,
    ),
    special(
        "aref",
        "sequence index &rest more",
        "An array's element, a vector's component or a matrix's column. Further indices go into arrays of arrays. \
         A place. Out of range it reads zero, and a write does nothing.",
        Special::Aref,
    ),
    special("elt", "sequence index", "The same as `aref`.", Special::Aref),
    special("slot-value", "struct 'slot", "A slot of a struct. A place.", Special::SlotValue),
    special(
        "vector",
        "element &rest more",
        "The array of the arguments, which have one type. `#(1 2 3)` writes one of numbers.",
        Special::Vector,
    ),
    special(
        "length",
        "sequence",
        "How many elements, components or columns there are: a constant that fits `:int` and `:uint`, or a `:uint` \
         where a storage buffer's size decides. For the Euclidean length see `norm`.",
        Special::Length,
    ),
    special("copy-seq", "sequence", "A copy, as binding or passing it also makes.", Special::Copy),
    special(
        "reduce",
        "function sequence &key initial-value from-end key start end",
        "Combines the elements, or what `key` gives for them, two at a time, from the left or `:from-end`. `start` and `end` are written.",
        Special::Reduce,
    ),
    quantifier(
        "every",
        "Whether `predicate` holds at every position of the sequences, up to the shortest one's end.",
        false,
        false,
    ),
    quantifier("some", "Whether `predicate` holds at any position.", true, true),
    quantifier("notany", "Whether `predicate` holds at no position.", true, false),
    quantifier("notevery", "Whether `predicate` fails at any position.", false, true),
];
