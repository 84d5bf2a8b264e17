//! Writes Rust values into bytes by std140 or std430, and reads them back.

use crate::{Group, Layout, Type};

/// A shader type of known size that a buffer can hold.
///
/// It is implemented by `bool`, `f32`, `i32`, `u32` and `f64`, by the names in [`types`](crate::types), by
/// the structs of `define-struct`, and by `[T; N]`, which stands for `(:array t n)`.
#[diagnostic::on_unimplemented(
    note = "a buffer holds numbers, the vectors and matrices of `clsl::types`, arrays, and \
            structs of `define-struct`"
)]
pub trait Stored {
    /// The value in Rust.
    type Value: Copy;

    /// The shader type.
    const TYPE: Type;

    /// Fills all of `bytes`: with `value`, and with zeros for its padding and for whatever follows.
    /// So each byte is written once.
    #[doc(hidden)]
    fn write(value: &Self::Value, layout: Layout, bytes: &mut [u8]);

    /// Reads the value at the start of `bytes`.
    #[doc(hidden)]
    fn read(layout: Layout, bytes: &[u8]) -> Self::Value;
}

/// A struct whose last slot is an array without a length. The Rust struct holds the other slots.
pub trait Tailed: Copy {
    /// The type of the last slot's elements.
    type Element: Stored;

    /// The shader type.
    const TYPE: Type;

    /// Where the last slot starts, by std430.
    const TAIL_OFFSET: usize;

    /// Fills all of `bytes` with the fixed slots and zeros.
    #[doc(hidden)]
    fn write(value: &Self, layout: Layout, bytes: &mut [u8]);

    /// Reads the fixed slots.
    #[doc(hidden)]
    fn read(layout: Layout, bytes: &[u8]) -> Self;
}

/// A group's uniform block: a program's `Frame`, `Material`, `Draw` or `Pass`, or a declared group's
/// `Block`.
pub trait UniformBlock: Copy {
    /// The group.
    const GROUP: Group;

    /// The block's size in bytes, a multiple of 16.
    const SIZE: usize;

    /// Fills all of `bytes` with the members and zeros.
    #[doc(hidden)]
    fn write(value: &Self, layout: Layout, bytes: &mut [u8]);

    /// Reads the members.
    #[doc(hidden)]
    fn read(layout: Layout, bytes: &[u8]) -> Self;
}

/// The bytes that [`pack_value`] writes.
pub const fn value_size<T: Stored>(layout: Layout) -> usize {
    layout.pick(const { T::TYPE.size(Layout::Std140) }, const { T::TYPE.size(Layout::Std430) })
        as usize
}

/// The bytes that [`pack_slice`] writes for `length` elements.
pub const fn slice_size<T: Stored>(length: usize, layout: Layout) -> usize {
    stride::<T>(layout).saturating_mul(length)
}

/// The bytes that [`pack_with_tail`] writes for a tail of `length` elements.
pub const fn size_with_tail<T: Tailed>(length: usize) -> usize {
    T::TAIL_OFFSET.saturating_add(slice_size::<T::Element>(length, Layout::Std430))
}

#[inline]
pub(crate) const fn stride<T: Stored>(layout: Layout) -> usize {
    layout.pick(
        const { T::TYPE.array_stride(Layout::Std140) },
        const { T::TYPE.array_stride(Layout::Std430) },
    ) as usize
}

/// Writes `value` at the start of `bytes`, with zeros for its padding.
///
/// # Panics
///
/// If `bytes` is shorter than [`value_size`].
#[track_caller]
pub fn pack_value<T: Stored>(value: &T::Value, layout: Layout, bytes: &mut [u8]) {
    T::write(value, layout, first(bytes, value_size::<T>(layout)));
}

/// The value at the start of `bytes`, or `None` if they are too few.
pub fn unpack_value<T: Stored>(layout: Layout, bytes: &[u8]) -> Option<T::Value> {
    Some(T::read(layout, bytes.get(..value_size::<T>(layout))?))
}

/// Writes `values` as an `(:array t)` at the start of `bytes`, with zeros for the padding.
///
/// # Panics
///
/// If `bytes` is shorter than [`slice_size`].
#[track_caller]
pub fn pack_slice<T: Stored>(values: &[T::Value], layout: Layout, bytes: &mut [u8]) {
    write_each::<T>(values, layout, first(bytes, slice_size::<T>(values.len(), layout)));
}

/// The elements of the `(:array t)` that `bytes` hold: as many as fit, as `length` counts them.
pub fn unpack_slice<T: Stored>(
    layout: Layout,
    bytes: &[u8],
) -> impl ExactSizeIterator<Item = T::Value> {
    bytes.chunks_exact(stride::<T>(layout)).map(move |element| T::read(layout, element))
}

/// Writes a struct's fixed slots and then its `tail` by std430, with zeros for the padding.
///
/// # Panics
///
/// If `bytes` is shorter than [`size_with_tail`].
#[track_caller]
pub fn pack_with_tail<T: Tailed>(
    head: &T,
    tail: &[<T::Element as Stored>::Value],
    bytes: &mut [u8],
) {
    let bytes = first(bytes, size_with_tail::<T>(tail.len()));
    let (fixed, elements) = bytes.split_at_mut(T::TAIL_OFFSET);
    T::write(head, Layout::Std430, fixed);
    write_each::<T::Element>(tail, Layout::Std430, elements);
}

/// The fixed slots and the tail of the struct that `bytes` hold by std430, or `None` if they end
/// before the tail starts.
pub fn unpack_with_tail<T: Tailed>(
    bytes: &[u8],
) -> Option<(T, impl ExactSizeIterator<Item = <T::Element as Stored>::Value>)> {
    let (head, tail) = bytes.split_at_checked(T::TAIL_OFFSET)?;
    Some((T::read(Layout::Std430, head), unpack_slice::<T::Element>(Layout::Std430, tail)))
}

/// Writes a uniform block at the start of `bytes`, with zeros for its padding.
///
/// # Panics
///
/// If `bytes` is shorter than the block.
#[inline]
#[track_caller]
pub fn pack_uniforms<T: UniformBlock>(block: &T, bytes: &mut [u8]) {
    T::write(block, Layout::Std140, first(bytes, T::SIZE));
}

/// The uniform block at the start of `bytes`, or `None` if they are too few.
pub fn unpack_uniforms<T: UniformBlock>(bytes: &[u8]) -> Option<T> {
    Some(T::read(Layout::Std140, bytes.get(..T::SIZE)?))
}

/// A program's `Push`.
pub trait PushBlock: Copy {
    /// The block's size in bytes.
    const SIZE: usize;

    /// Fills all of `bytes` with the members and zeros.
    #[doc(hidden)]
    fn write(value: &Self, layout: Layout, bytes: &mut [u8]);

    /// Reads the members.
    #[doc(hidden)]
    fn read(layout: Layout, bytes: &[u8]) -> Self;
}

/// Writes push constants at the start of `bytes`, with zeros for their padding.
///
/// # Panics
///
/// If `bytes` is shorter than the block.
#[inline]
#[track_caller]
pub fn pack_push<T: PushBlock>(block: &T, bytes: &mut [u8]) {
    T::write(block, Layout::Std430, first(bytes, T::SIZE));
}

#[inline]
#[track_caller]
fn first(bytes: &mut [u8], size: usize) -> &mut [u8] {
    assert!(size <= bytes.len(), "packing takes {size} bytes, but the slice has {}", bytes.len());
    &mut bytes[..size]
}

#[inline]
pub(crate) fn write_each<T: Stored>(values: &[T::Value], layout: Layout, bytes: &mut [u8]) {
    for (value, element) in values.iter().zip(bytes.chunks_exact_mut(stride::<T>(layout))) {
        T::write(value, layout, element);
    }
}

impl<T: Stored, const N: usize> Stored for [T; N] {
    type Value = [T::Value; N];

    const TYPE: Type = Type::Array(&T::TYPE, Some(N as u32));

    #[inline]
    fn write(value: &Self::Value, layout: Layout, bytes: &mut [u8]) {
        let (elements, rest) = bytes.split_at_mut(slice_size::<T>(N, layout));
        write_each::<T>(value, layout, elements);
        rest.fill(0);
    }

    #[inline]
    fn read(layout: Layout, bytes: &[u8]) -> Self::Value {
        core::array::from_fn(|index| T::read(layout, &bytes[index * stride::<T>(layout)..]))
    }
}
