//! What can go wrong in the calls that return a `Result`.

use std::fmt;
use std::string::String;

use crate::{Mismatch, Stage};

/// Why an object could not be made, written or read, or a program could not be run.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The program has no GLSL that the context takes.
    NoGlsl {
        /// The program's name.
        program: &'static str,
        /// What its `:targets` must name: `:opengl` or `:gles`.
        target: &'static str,
    },
    /// The context lacks something that is needed.
    Unsupported {
        /// What is needed.
        needed: String,
        /// The context's version.
        context: String,
    },
    /// The driver refused the text of a stage.
    Compile {
        /// The program's name.
        program: &'static str,
        /// The stage.
        stage: Stage,
        /// The driver's log.
        log: String,
    },
    /// The driver refused to link the stages, as it does a program that is past its limits.
    Link {
        /// The program's name.
        program: &'static str,
        /// The driver's log.
        log: String,
    },
    /// A program was given something other than what it takes.
    Mismatch(Mismatch),
    /// A draw was given the vertex array of a program whose inputs differ.
    OtherVertexArray {
        /// The name of the pipeline's program.
        program: &'static str,
        /// The name of the program that the array was made for.
        other: &'static str,
    },
    /// A program of one fragment shader alone can't make a pipeline.
    NoVertexShader {
        /// The program's name.
        program: &'static str,
    },
    /// A bind group was given too few indices or too many: it takes one for each dynamic buffer.
    IndexCount {
        /// How many were given.
        given: usize,
        /// How many it takes.
        needed: usize,
    },
    /// A buffer would have no elements, and so could not be bound.
    Empty,
    /// A size or a count is past what the context allows.
    TooLarge {
        /// What is counted.
        what: &'static str,
        /// How many were asked for.
        count: u64,
        /// The most that are allowed.
        limit: u64,
    },
    /// Elements would be written, chosen or drawn past the end of a buffer.
    OutOfRange {
        /// The index after the last of them.
        end: usize,
        /// How many the buffer holds.
        length: usize,
    },
    /// A texture is not what its type says; the text tells how.
    WrongTexture(String),
    /// OpenGL refused a call; the text is its reason.
    Refused(String),
}

impl Error {
    /// `count`, unless it is past `limit`. OpenGL counts in signed integers.
    pub(super) fn at_most(what: &'static str, count: u64, limit: u64) -> Result<i32, Self> {
        let limit = limit.min(i32::MAX as u64);
        if count <= limit { Ok(count as i32) } else { Err(Self::TooLarge { what, count, limit }) }
    }

    /// Checks that `count` elements from `start` on are among `length`.
    pub(super) fn within(start: usize, count: usize, length: usize) -> Result<(), Self> {
        let end = start.saturating_add(count);
        if end <= length { Ok(()) } else { Err(Self::OutOfRange { end, length }) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoGlsl { program, target } => write!(
                f,
                "the program {program} has no GLSL for this context: add {target} to its :targets"
            ),
            Self::Unsupported { needed, context } => {
                write!(f, "this needs {needed}, and the context is {context}")
            }
            Self::Compile { program, stage, log } => {
                let (stage, log) = (stage.name(), log.trim_end());
                write!(f, "the driver refuses the {stage} shader of {program}:\n{log}")
            }
            Self::Link { program, log } => {
                write!(f, "the driver can't link the program {program}:\n{}", log.trim_end())
            }
            Self::Mismatch(mismatch) => fmt::Display::fmt(mismatch, f),
            Self::OtherVertexArray { program, other } => write!(
                f,
                "the program {program} was given the VertexArray of {other}, which has other inputs"
            ),
            Self::NoVertexShader { program } => {
                write!(f, "the program {program} has no vertex shader, which a pipeline needs")
            }
            Self::IndexCount { given, needed } => {
                write!(
                    f,
                    "the bind group has {needed} dynamic buffers, and was given {given} indices"
                )
            }
            Self::Empty => f.write_str("the buffer needs one element at least"),
            Self::TooLarge { what, count, limit } => {
                write!(f, "{count} {what} are past the context's limit of {limit}")
            }
            Self::OutOfRange { end, length } => {
                write!(f, "the elements end at {end}, and the buffer holds {length}")
            }
            Self::WrongTexture(how) => f.write_str(how),
            Self::Refused(reason) => write!(f, "OpenGL refuses it: {reason}"),
        }
    }
}

// `main` and `unwrap` print this, so it is the sentence too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

impl From<Mismatch> for Error {
    fn from(mismatch: Mismatch) -> Self {
        Self::Mismatch(mismatch)
    }
}
