//! Marker types for shader types whose layout cannot be told from their Rust values.
//!
//! A `[f32; 3]` could be a `:vec3` or an `(:array :float 3)`, and an `f64` could be a `:double` or
//! a `:dfloat`. The packing functions and typed buffers therefore take one of these markers as a
//! type parameter. You never create a value of one: its values are of type [`Stored::Value`].

mod enums;

pub use crate::data_type::EnumType;
pub use enums::{Enum, Raw};

use core::convert::Infallible;
use core::marker::PhantomData;

use crate::data_type::pair_layout;
use crate::packed::Float16;
use crate::packing::write_each;
use crate::{Layout, Number, Stored, Type, dfloat_parts};

/// The shader type `:dfloat`. Its Rust value is the `f64` that the float pair represents.
#[derive(Debug)]
pub enum Dfloat {}

/// The shader type `:complex`. Its Rust value is `[real, imaginary]`.
#[derive(Debug)]
pub enum Complex {}

/// The shader type `:dcomplex`. Its Rust value is `[real, imaginary]`.
#[derive(Debug)]
pub enum Dcomplex {}

/// A shader vector type with `N` components. Its Rust value is an array of them.
#[derive(Debug)]
pub struct Vector<T, const N: usize>(Infallible, PhantomData<T>);

/// A shader matrix type. Its Rust value is an array of columns.
#[derive(Debug)]
pub struct Matrix<T, const COLUMNS: usize, const ROWS: usize>(Infallible, PhantomData<T>);

macro_rules! aliases {
    ($($name:ident $keyword:literal = $ty:ty;)*) => {$(
        #[doc = concat!("`:", $keyword, "`.")]
        pub type $name = $ty;
    )*};
}

aliases! {
    Vec2 "vec2" = Vector<f32, 2>;
    Vec3 "vec3" = Vector<f32, 3>;
    Vec4 "vec4" = Vector<f32, 4>;
    Ivec2 "ivec2" = Vector<i32, 2>;
    Ivec3 "ivec3" = Vector<i32, 3>;
    Ivec4 "ivec4" = Vector<i32, 4>;
    Uvec2 "uvec2" = Vector<u32, 2>;
    Uvec3 "uvec3" = Vector<u32, 3>;
    Uvec4 "uvec4" = Vector<u32, 4>;
    Dvec2 "dvec2" = Vector<f64, 2>;
    Dvec3 "dvec3" = Vector<f64, 3>;
    Dvec4 "dvec4" = Vector<f64, 4>;
    Hvec2 "hvec2" = Vector<Float16, 2>;
    Hvec3 "hvec3" = Vector<Float16, 3>;
    Hvec4 "hvec4" = Vector<Float16, 4>;
    I64vec2 "i64vec2" = Vector<i64, 2>;
    I64vec3 "i64vec3" = Vector<i64, 3>;
    I64vec4 "i64vec4" = Vector<i64, 4>;
    U64vec2 "u64vec2" = Vector<u64, 2>;
    U64vec3 "u64vec3" = Vector<u64, 3>;
    U64vec4 "u64vec4" = Vector<u64, 4>;
    Dfvec2 "dfvec2" = Vector<Dfloat, 2>;
    Dfvec3 "dfvec3" = Vector<Dfloat, 3>;
    Dfvec4 "dfvec4" = Vector<Dfloat, 4>;
    Mat2 "mat2" = Matrix<f32, 2, 2>;
    Mat3 "mat3" = Matrix<f32, 3, 3>;
    Mat4 "mat4" = Matrix<f32, 4, 4>;
}

const fn width(count: usize) -> u8 {
    assert!(2 <= count && count <= 4, "vectors and matrices have 2 to 4 components a side");
    count as u8
}

#[inline]
fn write_number<const SIZE: usize>(number: [u8; SIZE], bytes: &mut [u8]) {
    // Stores are what packing costs, so a word and a word of padding go in one.
    if let (Ok(word), Some((both, rest))) = (number[..].try_into(), bytes.split_first_chunk_mut()) {
        *both = u64::from(u32::from_le_bytes(word)).to_le_bytes();
        return rest.fill(0);
    }
    bytes[..SIZE].copy_from_slice(&number);
    bytes[SIZE..].fill(0);
}

macro_rules! plain_numbers {
    ($($rust:ident $number:ident),*) => {$(
        impl Stored for $rust {
            type Value = Self;

            const TYPE: Type = Type::Scalar(Number::$number);

            #[inline]
            fn write(value: &Self, _: Layout, bytes: &mut [u8]) {
                write_number(value.to_le_bytes(), bytes);
            }

            #[inline]
            fn read(_: Layout, bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytemuck::pod_read_unaligned(&bytes[..size_of::<Self>()]))
            }
        }
    )*};
}

plain_numbers!(i32 Int, u32 Uint, i64 Int64, u64 Uint64, f32 Float, f64 Double);

impl Stored for Float16 {
    type Value = Self;
    const TYPE: Type = Type::Scalar(Number::Half);

    #[inline]
    fn write(value: &Self, _: Layout, bytes: &mut [u8]) {
        write_number(value.0.to_le_bytes(), bytes);
    }

    #[inline]
    fn read(_: Layout, bytes: &[u8]) -> Self {
        Self(u16::from_le_bytes([bytes[0], bytes[1]]))
    }
}

macro_rules! plain_vectors {
    ($($rust:ident $number:ident),*) => {$(
        // A vector's components lie side by side in either layout, as a std430 array's do.
        impl<const N: usize> Stored for Vector<$rust, N> {
            type Value = [$rust; N];

            const TYPE: Type = Type::Vector(Number::$number, width(N));

            #[inline]
            fn write(value: &Self::Value, _: Layout, bytes: &mut [u8]) {
                let size = crate::value_size::<$rust>(Layout::Std430);
                let (others, last) = bytes.split_at_mut((N - 1) * size);
                write_each::<$rust>(&value[..N - 1], Layout::Std430, others);
                <$rust>::write(&value[N - 1], Layout::Std430, last);
            }

            #[inline]
            fn read(_: Layout, bytes: &[u8]) -> Self::Value {
                <[$rust; N]>::read(Layout::Std430, bytes)
            }
        }
    )*};
}

plain_vectors!(bool Bool, i32 Int, u32 Uint, i64 Int64, u64 Uint64);
plain_vectors!(Float16 Half, f32 Float, f64 Double);

impl Stored for bool {
    type Value = Self;

    const TYPE: Type = Type::Scalar(Number::Bool);

    #[inline]
    fn write(value: &Self, layout: Layout, bytes: &mut [u8]) {
        u32::write(&u32::from(*value), layout, bytes);
    }

    #[inline]
    fn read(layout: Layout, bytes: &[u8]) -> Self {
        u32::read(layout, bytes) != 0
    }
}

/// Implements [`Stored`] for a type that is laid out as another is.
macro_rules! stored_as {
    ([$($generics:tt)*] $name:ty, $other:ty, $ty:expr) => {
        impl<$($generics)*> Stored for $name {
            type Value = <$other as Stored>::Value;

            const TYPE: Type = $ty;

            #[inline]
            fn write(value: &Self::Value, layout: Layout, bytes: &mut [u8]) {
                <$other>::write(value, layout, bytes);
            }

            #[inline]
            fn read(layout: Layout, bytes: &[u8]) -> Self::Value {
                <$other>::read(layout, bytes)
            }
        }
    };
}

stored_as!([] Complex, Vector<f32, 2>, Type::Scalar(Number::Complex));
stored_as!([] Dcomplex, Vector<f64, 2>, Type::Scalar(Number::Dcomplex));
stored_as!(
    [const C: usize, const R: usize] Matrix<f32, C, R>,
    [Vector<f32, R>; C],
    Type::Matrix { number: Number::Float, columns: width(C), rows: width(R) }
);
stored_as!(
    [const C: usize, const R: usize] Matrix<f64, C, R>,
    [Vector<f64, R>; C],
    Type::Matrix { number: Number::Double, columns: width(C), rows: width(R) }
);

fn write_pairs<const N: usize>(numbers: [f64; N], bytes: &mut [u8]) {
    let parts = numbers.map(dfloat_parts);
    let low = pair_layout(N as u32).1 as usize;
    <[f32; N]>::write(&parts.map(|(high, _)| high), Layout::Std430, &mut bytes[..low]);
    <[f32; N]>::write(&parts.map(|(_, low)| low), Layout::Std430, &mut bytes[low..]);
}

fn read_pairs<const N: usize>(bytes: &[u8]) -> [f64; N] {
    let [high, low] = [0, pair_layout(N as u32).1 as usize]
        .map(|offset| <[f32; N]>::read(Layout::Std430, &bytes[offset..]));
    core::array::from_fn(|index| f64::from(high[index]) + f64::from(low[index]))
}

impl Stored for Dfloat {
    type Value = f64;

    const TYPE: Type = Type::Scalar(Number::Dfloat);

    fn write(value: &f64, _: Layout, bytes: &mut [u8]) {
        write_pairs([*value], bytes);
    }

    fn read(_: Layout, bytes: &[u8]) -> f64 {
        read_pairs::<1>(bytes)[0]
    }
}

impl<const N: usize> Stored for Vector<Dfloat, N> {
    type Value = [f64; N];

    const TYPE: Type = Type::Vector(Number::Dfloat, width(N));

    fn write(value: &Self::Value, _: Layout, bytes: &mut [u8]) {
        write_pairs(*value, bytes);
    }

    fn read(_: Layout, bytes: &[u8]) -> Self::Value {
        read_pairs(bytes)
    }
}
