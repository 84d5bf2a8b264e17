//! What can go wrong in the calls that return a `Result`.

use std::fmt;
use std::string::String;
use std::vec::Vec;

use crate::Mismatch;

/// An error from creating, writing or reading a pipeline, a buffer or a texture.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// WGSL can't express the program.
    NoWgsl {
        /// The program's name.
        program: &'static str,
        /// The compiler's explanation.
        reason: &'static str,
    },
    /// The device was opened without features that the program needs.
    MissingFeatures {
        /// The program's name.
        program: &'static str,
        /// The features that the device lacks.
        missing: wgpu::Features,
    },
    /// The device was opened with a limit that is too low for the program.
    LowLimit {
        /// The program's name.
        program: &'static str,
        /// The name of the field in `wgpu::Limits`.
        limit: &'static str,
        /// The value that the program needs.
        needed: u64,
        /// The value that the device has.
        available: u64,
    },
    /// A program was given something other than what it takes.
    Mismatch(Mismatch),
    /// A bind group holds a buffer that has since been replaced by a larger one.
    Outgrown {
        /// The struct that the group was created from.
        group: &'static str,
    },
    /// A write names a member that its block or struct does not have.
    NoSuchMember {
        /// The name that was given.
        name: String,
        /// The names that there are.
        known: Vec<&'static str>,
    },
    /// A specialization constant is an infinity or a NaN, which WGSL does not allow.
    NotFinite {
        /// The constant's name.
        constant: &'static str,
    },
    /// A bind group was given the wrong number of indices. It takes one for each dynamic buffer.
    IndexCount {
        /// The number of indices given.
        given: usize,
        /// The number of indices needed.
        needed: usize,
    },
    /// A render pipeline needs a vertex shader, and the program has only a fragment shader.
    NoVertexShader {
        /// The program's name.
        program: &'static str,
    },
    /// A buffer would have too few elements for WebGPU to bind it.
    TooFewElements {
        /// The number of elements given.
        given: usize,
        /// The minimum number of elements.
        least: usize,
    },
    /// A buffer would be larger than the device can bind.
    TooLarge {
        /// The buffer's size in bytes.
        size: u64,
        /// The device's limit, in bytes.
        limit: u64,
    },
    /// A write or a selection would go past the end of a buffer.
    OutOfRange {
        /// The index just past the last element accessed.
        end: usize,
        /// The number of elements in the buffer.
        length: usize,
    },
    /// A dispatch has more workgroups along an axis than the device allows.
    TooManyWorkgroups {
        /// The number of workgroups requested along each axis.
        workgroups: [u32; 3],
        /// The device's `max_compute_workgroups_per_dimension`.
        limit: u32,
    },
    /// Some halves do not start and end at multiples of four bytes, which is all that wgpu can copy
    /// or bind.
    Unaligned {
        /// The offset of their first byte.
        start: usize,
        /// The offset after their last.
        end: usize,
    },
    /// A buffer that you created lacks this usage, which the operation needs.
    MissingUsage(wgpu::BufferUsages),
    /// wgpu reported a validation error, with this message.
    Refused(String),
    /// A texture does not match its shader type. The message explains how.
    WrongTexture(String),
    /// A buffer could not be read back. The message gives the reason.
    Read(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoWgsl { program, reason } => {
                write!(f, "the program {program} has no WGSL: {reason}")
            }
            Self::MissingFeatures { program, missing: wgpu::Features::IMMEDIATES } => write!(
                f,
                "the program {program} needs Features::IMMEDIATES, which the device lacks: ask for \
                 it, or use RenderPipeline or ComputePipeline, which can do without"
            ),
            Self::MissingFeatures { program, missing } => {
                write!(f, "the program {program} needs")?;
                missing.iter_names().try_for_each(|(name, _)| write!(f, " Features::{name},"))?;
                f.write_str(" which the device lacks: open it with clsl::wgpu::device_descriptor")
            }
            Self::LowLimit { program, limit, needed, available } => write!(
                f,
                "the program {program} needs a Limits::{limit} of {needed}, and the device has \
                 {available}: open it with clsl::wgpu::device_descriptor"
            ),
            Self::Mismatch(mismatch) => fmt::Display::fmt(mismatch, f),
            Self::Outgrown { group } => write!(
                f,
                "a buffer of this {group} has grown, so the bind group holds its old contents: \
                 create the bind group again"
            ),
            Self::NoSuchMember { name, known } => {
                write!(f, "there is no member {name}: the members are {}", known.join(", "))
            }
            Self::NotFinite { constant } => {
                write!(f, "the specialization constant {constant} must be finite on wgpu")
            }
            Self::IndexCount { given, needed } => {
                write!(
                    f,
                    "the bind group has {needed} dynamic buffers, but was given {given} indices"
                )
            }
            Self::NoVertexShader { program } => {
                write!(f, "the program {program} has no vertex shader, which a pipeline needs")
            }
            Self::TooFewElements { given, least } => {
                write!(f, "the buffer needs at least {least} elements, but has {given}")
            }
            Self::TooLarge { size, limit } => {
                write!(
                    f,
                    "the buffer would take {size} bytes, but the device can bind at most {limit}"
                )
            }
            Self::OutOfRange { end, length } => {
                write!(f, "the elements end at index {end}, but the buffer holds only {length}")
            }
            Self::TooManyWorkgroups { workgroups, limit } => write!(
                f,
                "the dispatch has {workgroups:?} workgroups, and the device's \
                 Limits::max_compute_workgroups_per_dimension is {limit}: spread them over more \
                 axes, or give the shader a larger :workgroup-size"
            ),
            Self::Unaligned { start, end } => write!(
                f,
                "this would take the bytes {start}..{end} of a buffer, and wgpu handles only whole \
                 words of four: use an even number of halves, at an even index"
            ),
            Self::MissingUsage(usage) => {
                f.write_str("the buffer was made without")?;
                usage.iter_names().try_for_each(|(name, _)| write!(f, " BufferUsages::{name}"))
            }
            Self::Refused(reason) => {
                write!(f, "wgpu reported a validation error: {}", reason.trim_end())
            }
            Self::WrongTexture(how) => f.write_str(how),
            Self::Read(reason) => write!(f, "the buffer could not be read back: {reason}"),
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
