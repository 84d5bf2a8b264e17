//! Reads textures on the CPU. The executor and native functions share this, so that they agree.

mod packing;
mod reader;
mod sampler;
mod texels;

pub use packing::Packing;
pub use reader::Reader;
pub use sampler::{Address, Comparison, Filter, Sampler};
pub use texels::{Extent, Level, Place, Sample, Texel};
