//! The Rust value of a shader's `(:slice type)`.

use core::fmt;
use core::marker::PhantomData;

use crate::{Layout, Stored, Type};

/// The device address of some elements of the shader type `T` in std430 layout, and their number.
/// Shader code calls it `(:slice type)`, or `(:slice type :read-write)` if it is `WRITABLE`.
///
/// Shaders check each index against the length. The default is an empty slice.
pub struct Slice<T, const WRITABLE: bool = false> {
    address: u64,
    length: u32,
    holds: PhantomData<fn() -> T>,
}

impl<T: Stored, const WRITABLE: bool> Slice<T, WRITABLE> {
    /// Creates the slice of `length` elements at `address`.
    ///
    /// Returns `None` if the address is not aligned for a `T`, or the slice would wrap around.
    /// Nothing can check that it is the address of so many elements: if it is not while a shader
    /// uses the slice, the device's behaviour is undefined.
    pub fn new(address: u64, length: u32) -> Option<Self> {
        address.checked_add(u64::from(length) * Self::stride())?;
        let is_aligned = address.is_multiple_of(T::TYPE.alignment(Layout::Std430).into());
        is_aligned.then_some(Self { address, length, holds: PhantomData })
    }

    /// Returns the elements in `range`, or `None` if the slice does not have them all.
    pub fn get(self, range: core::ops::Range<u32>) -> Option<Self> {
        let length = range.end.checked_sub(range.start).filter(|_| range.end <= self.length)?;
        Self::new(self.address.checked_add(u64::from(range.start) * Self::stride())?, length)
    }

    fn stride() -> u64 {
        T::TYPE.array_stride(Layout::Std430).into()
    }
}

impl<T, const WRITABLE: bool> Slice<T, WRITABLE> {
    /// Returns the address of the first element.
    pub const fn address(self) -> u64 {
        self.address
    }

    /// Returns the number of elements.
    pub const fn length(self) -> u32 {
        self.length
    }

    /// Returns the same elements, for a shader that only reads them.
    pub const fn read_only(self) -> Slice<T> {
        Slice { address: self.address, length: self.length, holds: PhantomData }
    }
}

impl<T: Stored, const WRITABLE: bool> Stored for Slice<T, WRITABLE> {
    type Value = Self;

    const TYPE: Type = Type::Slice { element: &T::TYPE, writable: WRITABLE };

    fn write(value: &Self, layout: Layout, bytes: &mut [u8]) {
        bytes[..8].copy_from_slice(&value.address.to_le_bytes());
        u32::write(&value.length, layout, &mut bytes[8..]);
    }

    fn read(layout: Layout, bytes: &[u8]) -> Self {
        let (address, length) = (u64::read(layout, bytes), u32::read(layout, &bytes[8..]));
        Self { address, length, holds: PhantomData }
    }
}

impl<T, const WRITABLE: bool> Default for Slice<T, WRITABLE> {
    fn default() -> Self {
        Self { address: 0, length: 0, holds: PhantomData }
    }
}

impl<T, const WRITABLE: bool> Clone for Slice<T, WRITABLE> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, const WRITABLE: bool> Copy for Slice<T, WRITABLE> {}

impl<T, const WRITABLE: bool> PartialEq for Slice<T, WRITABLE> {
    fn eq(&self, other: &Self) -> bool {
        (self.address, self.length) == (other.address, other.length)
    }
}

impl<T, const WRITABLE: bool> Eq for Slice<T, WRITABLE> {}

impl<T, const WRITABLE: bool> fmt::Debug for Slice<T, WRITABLE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Slice({} at {:#x})", self.length, self.address)
    }
}
