//! What can go wrong in the calls that return a `Result`.

use std::fmt;
use std::string::String;

/// Why a pipeline, a buffer or a texture could not be made, written or read.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// WGSL can't express the program.
    NoWgsl {
        /// The program's name.
        program: &'static str,
        /// The refusal.
        reason: &'static str,
    },
    /// The device was opened without features that the program needs.
    MissingFeatures {
        /// The program's name.
        program: &'static str,
        /// The features that it lacks.
        missing: wgpu::Features,
    },
    /// The device was opened with a limit that is too low for the program.
    LowLimit {
        /// The program's name.
        program: &'static str,
        /// The field of `wgpu::Limits`.
        limit: &'static str,
        /// What the program needs.
        needed: u64,
        /// What the device has.
        available: u64,
    },
    /// A pipeline was given the `Constants` of another program.
    OtherProgram {
        /// The pipeline's program.
        program: &'static str,
        /// The other.
        other: &'static str,
    },
    /// A specialization constant is an infinity or a NaN, which WGSL has no value for.
    NotFinite {
        /// The constant's name.
        constant: &'static str,
    },
    /// A bind group was given too few indices or too many: it takes one for each dynamic buffer.
    IndexCount {
        /// How many were given.
        given: usize,
        /// How many it takes.
        needed: usize,
    },
    /// A program of one fragment shader alone can't make a pipeline.
    NoVertexShader {
        /// The program's name.
        program: &'static str,
    },
    /// A buffer would have fewer elements than WebGPU binds.
    TooFewElements {
        /// How many were given.
        given: usize,
        /// How many it needs.
        least: usize,
    },
    /// A buffer would be larger than the device binds.
    TooLarge {
        /// Its size in bytes.
        size: u64,
        /// The device's limit.
        limit: u64,
    },
    /// Elements would be written or chosen past the end of a buffer.
    OutOfRange {
        /// The index after the last of them.
        end: usize,
        /// How many the buffer holds.
        length: usize,
    },
    /// A dispatch has more workgroups along an axis than the device runs.
    TooManyWorkgroups {
        /// How many were asked for, along each axis.
        workgroups: [u32; 3],
        /// The device's `max_compute_workgroups_per_dimension`.
        limit: u32,
    },
    /// A buffer that the game made lacks the usage for what was asked of it.
    MissingUsage(wgpu::BufferUsages),
    /// wgpu refused; the text is its reason.
    Refused(String),
    /// A texture is not what its type says; the text tells how.
    WrongTexture(String),
    /// A buffer could not be read back; the text is wgpu's reason.
    Read(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoWgsl { program, reason } => {
                write!(f, "the program {program} has no WGSL: {reason}")
            }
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
            Self::OtherProgram { program, other } => {
                write!(f, "the program {program} was given the Constants of {other}")
            }
            Self::NotFinite { constant } => {
                write!(f, "the specialization constant {constant} must be finite on wgpu")
            }
            Self::IndexCount { given, needed } => {
                write!(
                    f,
                    "the bind group has {needed} dynamic buffers, and was given {given} indices"
                )
            }
            Self::NoVertexShader { program } => {
                write!(f, "the program {program} has no vertex shader, which a pipeline needs")
            }
            Self::TooFewElements { given, least } => {
                write!(f, "the buffer needs {least} elements at least, and has {given}")
            }
            Self::TooLarge { size, limit } => {
                write!(
                    f,
                    "the buffer would take {size} bytes, and the device binds {limit} at most"
                )
            }
            Self::OutOfRange { end, length } => {
                write!(f, "the elements end at {end}, and the buffer holds {length}")
            }
            Self::TooManyWorkgroups { workgroups, limit } => write!(
                f,
                "the dispatch has {workgroups:?} workgroups, and the device's \
                 Limits::max_compute_workgroups_per_dimension is {limit}: spread them over more \
                 axes, or give the shader a larger :workgroup-size"
            ),
            Self::MissingUsage(usage) => {
                f.write_str("the buffer was made without")?;
                usage.iter_names().try_for_each(|(name, _)| write!(f, " BufferUsages::{name}"))
            }
            Self::Refused(reason) => write!(f, "wgpu refuses it: {}", reason.trim_end()),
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
