//! Textures for native functions, which are the Rust functions that `(declaim (native ...))` makes.
//!
//! Pass an [`Image`], or anything else that implements [`Texture`].

mod image;
#[doc(hidden)]
pub mod operations;
mod texture;

pub use crate::sampling::{Address, Comparison, Extent, Filter, Place, Sampler};
pub use image::{Image, ImageError};
pub use texture::{Blank, Component, Texture};
