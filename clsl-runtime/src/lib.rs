//! What a game that uses clsl links: the reflection of its programs, and packing.

#![no_std]

mod feature;
mod keywords;
mod texture_shape;
mod vocabulary;

pub use bytemuck;
pub use feature::Feature;
pub use texture_shape::TextureShape;
pub use vocabulary::*;
