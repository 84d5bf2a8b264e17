//! The error of giving a program something other than what it takes.

use core::fmt;

/// A bind group, push constants, vertex buffers or specialization constants that do not suit the
/// program that they were given to. Each generated type is named as users write it.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mismatch {
    /// The program takes another type in that place.
    Wrong {
        /// The program's name.
        program: &'static str,
        /// The type that it takes.
        expected: &'static str,
        /// The type that it was given.
        given: &'static str,
    },
    /// The program takes nothing in that place.
    Unexpected {
        /// The program's name.
        program: &'static str,
        /// The type that it was given.
        given: &'static str,
    },
    /// The program was not given something that it needs.
    Missing {
        /// The program's name.
        program: &'static str,
        /// The type that it needs.
        expected: &'static str,
    },
    /// A variant reads an optional field that is `None`.
    Absent {
        /// The variant's name.
        program: &'static str,
        /// The struct that has the field.
        holder: &'static str,
        /// The field's name.
        field: &'static str,
    },
    /// An array with no fixed length was given too many resources, or too few.
    Length {
        /// The struct that has the array.
        holder: &'static str,
        /// The array's name in shader code.
        array: &'static str,
        /// How many it was given.
        given: usize,
        /// The fewest and the most that it takes.
        range: [u32; 2],
    },
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Wrong { program, expected, given } => {
                write!(f, "the program {program} takes {expected}, but was given {given}")
            }
            Self::Unexpected { program, given } => {
                write!(f, "the program {program} was given {given}, but takes nothing in its place")
            }
            Self::Missing { program, expected } => {
                write!(f, "the program {program} needs {expected}, but was not given it")
            }
            Self::Length { holder, array, given, range: [least, most] } => write!(
                f,
                "{array} of {holder} was given {given} resources, but takes from {least} to its \
                 :capacity, {most}"
            ),
            Self::Absent { program, holder, field } => {
                write!(f, "the variant {program} reads `{field}` of {holder}, which is None")
            }
        }
    }
}

// `main` and `unwrap` print this, so it is the sentence too.
impl fmt::Debug for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Mismatch {}
