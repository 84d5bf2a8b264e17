//! Writes Rust values into bytes by std140 or std430, and reads them back.

use crate::{Group, Layout, Slot, Tag, Type};

/// A number that was read as an enum or as flags, but is not one of that type's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoMember {
    /// The type's name in shader code.
    pub name: &'static str,
    /// The number.
    pub number: u32,
}

impl core::fmt::Display for NoMember {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "{} is not a value of the type {}", self.number, self.name)
    }
}

impl core::error::Error for NoMember {}

/// A shader type of fixed size that a buffer can hold.
///
/// It is implemented by `bool`, by Rust's numbers of 32 and 64 bits, by
/// [`Float16`](crate::packed::Float16), by the marker types in [`types`](crate::types), by the
/// structs generated from `define-struct`, and by `[T; N]`, which stands for `(:array t n)`.
///
/// ```
/// use clsl::{Layout::Std140, types::Vec3, value_size};
///
/// // Both have `[f32; 3]` as their Rust value, but they are laid out differently.
/// assert_eq!(value_size::<Vec3>(Std140), 12);
/// assert_eq!(value_size::<[f32; 3]>(Std140), 48);
/// ```
#[diagnostic::on_unimplemented(
    note = "a buffer holds numbers, the vectors and matrices of `clsl::types`, arrays, and \
            structs of `define-struct`"
)]
pub trait Stored {
    /// The Rust type of a value of this shader type.
    type Value: Copy;

    /// A description of the shader type.
    const TYPE: Type;

    /// Writes `value` at the start of `bytes`, and fills its padding and the rest of `bytes` with
    /// zeros. Each byte is written once.
    #[doc(hidden)]
    fn write(value: &Self::Value, layout: Layout, bytes: &mut [u8]);

    /// Reads the value at the start of `bytes`.
    #[doc(hidden)]
    fn read(layout: Layout, bytes: &[u8]) -> Self::Value;

    /// Fails if the value at the start of `bytes` holds a number that is no member of its enum.
    #[doc(hidden)]
    #[inline]
    fn check(_layout: Layout, _bytes: &[u8]) -> Result<(), NoMember> {
        Ok(())
    }
}

/// A struct whose last slot, the *tail*, is a runtime-sized array. The Rust struct contains only
/// the other slots.
pub trait Tailed: Copy {
    /// The type of the last slot's elements.
    type Element: Stored;

    /// A description of the shader type.
    const TYPE: Type;

    /// The offset of the tail in std430, in bytes.
    const TAIL_OFFSET: usize;

    /// Writes the fixed-size slots, and fills the rest of `bytes` with zeros.
    #[doc(hidden)]
    fn write(value: &Self, layout: Layout, bytes: &mut [u8]);

    /// Reads the fixed-size slots from the start of `bytes`.
    #[doc(hidden)]
    fn read(layout: Layout, bytes: &[u8]) -> Self;

    /// Fails if the slots at the start of `bytes` hold a number that is no member of its enum.
    #[doc(hidden)]
    #[inline]
    fn check(_layout: Layout, _bytes: &[u8]) -> Result<(), NoMember> {
        Ok(())
    }
}

/// The uniform block of a bind group. It is implemented by a program's `Frame`, `Material`, `Draw`
/// and `Pass`, and by a declared group's `Block`.
pub trait UniformBlock: Copy {
    /// The bind group that the block belongs to.
    const GROUP: Group;

    /// The block's size in bytes, a multiple of 16.
    const SIZE: usize;

    /// The block's members.
    const SLOTS: &'static [Slot];

    /// Writes the block's members, and fills the rest of `bytes` with zeros.
    #[doc(hidden)]
    fn write(value: &Self, layout: Layout, bytes: &mut [u8]);

    /// Reads the block from the start of `bytes`.
    #[doc(hidden)]
    fn read(layout: Layout, bytes: &[u8]) -> Self;

    /// Fails if the members at the start of `bytes` hold a number that is no member of its enum.
    #[doc(hidden)]
    #[inline]
    fn check(_layout: Layout, _bytes: &[u8]) -> Result<(), NoMember> {
        Ok(())
    }
}

/// Returns the number of bytes that [`pack_value`] writes.
pub const fn value_size<T: Stored>(layout: Layout) -> usize {
    layout.pick(const { T::TYPE.size(Layout::Std140) }, const { T::TYPE.size(Layout::Std430) })
        as usize
}

/// Returns the number of bytes that [`pack_slice`] writes for `length` elements.
pub const fn slice_size<T: Stored>(length: usize, layout: Layout) -> usize {
    stride::<T>(layout).saturating_mul(length)
}

/// Returns the number of bytes that [`pack_with_tail`] writes for a tail of `length` elements.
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

/// Reads the value at the start of `bytes`. Returns `None` if `bytes` is too short, or holds a
/// number that is no member of its enum.
pub fn unpack_value<T: Stored>(layout: Layout, bytes: &[u8]) -> Option<T::Value> {
    let bytes = bytes.get(..value_size::<T>(layout))?;
    T::check(layout, bytes).ok().map(|()| T::read(layout, bytes))
}

/// Writes `values` as a runtime-sized array at the start of `bytes`, with zeros for the padding.
///
/// # Panics
///
/// If `bytes` is shorter than [`slice_size`].
#[track_caller]
pub fn pack_slice<T: Stored>(values: &[T::Value], layout: Layout, bytes: &mut [u8]) {
    write_each::<T>(values, layout, first(bytes, slice_size::<T>(values.len(), layout)));
}

/// Reads a runtime-sized array from `bytes`. It has as many elements as fit, which is also what
/// `length` returns in the shader.
///
/// # Panics
///
/// At an element that holds a number which is no member of its enum. [`check_slice`] finds those.
pub fn unpack_slice<T: Stored>(
    layout: Layout,
    bytes: &[u8],
) -> impl ExactSizeIterator<Item = T::Value> {
    bytes.chunks_exact(stride::<T>(layout)).map(move |element| T::read(layout, element))
}

/// Fails if an element of the `(:array t)` in `bytes` holds a number that is no member of its enum.
pub fn check_slice<T: Stored>(layout: Layout, bytes: &[u8]) -> Result<(), NoMember> {
    bytes.chunks_exact(stride::<T>(layout)).try_for_each(|element| T::check(layout, element))
}

/// Writes a struct's fixed-size slots and then its `tail` in std430 layout, with zeros for the
/// padding.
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

/// Reads a struct's fixed-size slots and its tail from `bytes`, in std430 layout. Returns `None` if
/// `bytes` ends before the tail starts, or hold a number that is no member of its enum.
pub fn unpack_with_tail<T: Tailed>(
    bytes: &[u8],
) -> Option<(T, impl ExactSizeIterator<Item = <T::Element as Stored>::Value>)> {
    let (head, tail) = bytes.split_at_checked(T::TAIL_OFFSET)?;
    T::check(Layout::Std430, head).and(check_slice::<T::Element>(Layout::Std430, tail)).ok()?;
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

/// Reads the uniform block at the start of `bytes`. Returns `None` if it is too short, or holds a
/// number that is no member of its enum.
pub fn unpack_uniforms<T: UniformBlock>(bytes: &[u8]) -> Option<T> {
    let bytes = bytes.get(..T::SIZE)?;
    T::check(Layout::Std140, bytes).ok().map(|()| T::read(Layout::Std140, bytes))
}

/// A block of push constants. It is implemented by each program's generated `Push` struct.
pub trait PushBlock: Copy {
    /// The block's size in bytes.
    const SIZE: usize;

    /// The block's members.
    const SLOTS: &'static [Slot];

    #[doc(hidden)]
    const TAG: &'static Tag;

    /// Writes the block's members, and fills the rest of `bytes` with zeros.
    #[doc(hidden)]
    fn write(value: &Self, layout: Layout, bytes: &mut [u8]);

    /// Reads the block from the start of `bytes`.
    #[doc(hidden)]
    fn read(layout: Layout, bytes: &[u8]) -> Self;

    /// Fails if the members at the start of `bytes` hold a number that is no member of its enum.
    #[doc(hidden)]
    #[inline]
    fn check(_layout: Layout, _bytes: &[u8]) -> Result<(), NoMember> {
        Ok(())
    }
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

    #[inline]
    fn check(layout: Layout, bytes: &[u8]) -> Result<(), NoMember> {
        check_slice::<T>(layout, &bytes[..slice_size::<T>(N, layout)])
    }
}
