//! What the code of native functions calls. It is no part of the API.
//!
//! Each scalar type has a module, with a function for each IR operation that is not one of Rust's
//! operators. Each gives the executor's bits, and never panics, even where the IR is undefined.

/// Defines functions that are each one expression.
macro_rules! functions {
    ($($name:ident($($parameter:ident: $ty:ty),*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        pub fn $name($($parameter: $ty),*) -> $result {
            $body
        }
    )*};
}

mod floats;
mod geometry;
mod integers;
pub mod simd;
mod textures;

pub use core::option::Option::{self, None, Some};

pub use super::texture::{Blank, Texture};
pub use crate::sampling::{Level, Sampler};
pub use crate::{Dimension, TexelKind, TextureShape};
pub use floats::{double, float};
pub use geometry::*;
pub use integers::{int, int64, uint, uint64};
pub use textures::*;

use crate::types::Enum;
use crate::{Layout, Stored};

#[inline(always)]
pub fn select<T>(condition: bool, then: T, otherwise: T) -> T {
    if condition { then } else { otherwise }
}

/// `index`, or 0 if it is out of range, which only `(safety 0)` allows.
#[inline(always)]
pub fn index(index: u32, length: u32) -> usize {
    if index < length { index as usize } else { 0 }
}

/// The length of a buffer, cut short so that no negative index is in range.
#[inline]
pub fn length<T>(elements: &[T]) -> u32 {
    elements.len().min(i32::MAX as usize) as u32
}

/// The high parts and the low parts of float pairs.
#[inline]
pub fn split_pairs<const N: usize>(numbers: [f64; N]) -> ([f32; N], [f32; N]) {
    crate::vertex_dfvec(numbers).into()
}

#[inline]
pub fn join_pair((high, low): (f32, f32)) -> f64 {
    f64::from(high) + f64::from(low)
}

#[inline]
pub fn join_pairs<const N: usize>((high, low): ([f32; N], [f32; N])) -> [f64; N] {
    core::array::from_fn(|at| join_pair((high[at], low[at])))
}

/// The member with this number, or else the first.
#[inline]
pub fn member<T: Enum + Default>(number: u32) -> T {
    T::from_number(number).unwrap_or_default()
}

/// Converts between a vertex attribute and the scalar or vector that shader code sees.
#[inline]
pub fn recast<From: Stored, To: Stored>(value: From::Value) -> To::Value {
    let mut bytes = [0; 16];
    From::write(&value, Layout::Std430, &mut bytes);
    To::read(Layout::Std430, &bytes)
}
