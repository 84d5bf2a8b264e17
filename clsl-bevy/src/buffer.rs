//! Storage buffers that know the shader type of what they hold.

use std::fmt;
use std::marker::PhantomData;

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::render::storage::ShaderBuffer;
use clsl::Layout::Std430;
use clsl::{Stored, Tailed};

use crate::bindings::{Source, report};
use crate::queue::{self, Step};

/// A handle to a storage buffer of the shader type `T`: `Buffer<[f32]>` for an `(:array :float)`,
/// or `Buffer<Particle>` for one struct. Clones share the buffer, and its size is fixed.
///
/// Its writes and reads happen in order with [dispatches](crate::ComputeCommands::dispatch). The
/// default has no buffer, and it is an error to use it.
pub struct Buffer<T: ?Sized> {
    handle: Option<Handle<ShaderBuffer>>,
    contents: PhantomData<fn(&T)>,
}

impl<T: ?Sized> Buffer<T> {
    /// Returns the asset, for use with Bevy's own functions.
    pub fn handle(&self) -> Option<&Handle<ShaderBuffer>> {
        self.handle.as_ref()
    }

    fn of(assets: &mut Assets<ShaderBuffer>, buffer: ShaderBuffer) -> Self {
        Self { handle: Some(assets.add(buffer)), contents: PhantomData }
    }

    fn handle_for(&self, what: &str) -> Option<Handle<ShaderBuffer>> {
        if self.handle.is_none() {
            report(format!("a default Buffer can't be {what}, since it has no buffer"));
        }
        self.handle.clone()
    }

    fn write_bytes(&self, commands: &mut Commands, bytes: Vec<u8>) {
        let Some(handle) = self.handle_for("written") else { return };
        commands.queue(move |world: &mut World| queue::push(world, Step::Write(handle, bytes)));
    }

    fn read_with<V: 'static, M>(
        &self,
        commands: &mut Commands,
        unpack: fn(&[u8]) -> Option<V>,
        then: impl IntoSystem<In<V>, (), M>,
    ) {
        let Some(handle) = self.handle_for("read") else { return };
        let system = IntoSystem::into_system(then);
        let delivery = move |world: &mut World, bytes: &[u8]| match unpack(bytes) {
            Some(value) => {
                if let Err(error) = world.run_system_once_with(system, value) {
                    error!("the system that was to receive a buffer did not run: {error}");
                }
            }
            None => error!("a buffer that was read back holds a number that its enum lacks"),
        };
        commands.queue(move |world: &mut World| queue::read(world, handle, Box::new(delivery)));
    }
}

fn packed(size: usize, pack: impl FnOnce(&mut [u8])) -> Vec<u8> {
    let mut bytes = vec![0; size];
    pack(&mut bytes);
    bytes
}

fn slice_bytes<T: Stored>(values: &[T::Value]) -> Vec<u8> {
    let size = clsl::slice_size::<T>(values.len(), Std430);
    packed(size, |bytes| clsl::pack_slice::<T>(values, Std430, bytes))
}

/// WGSL rounds the size of a buffer up to the alignment of its type, as an array's stride is.
fn value_bytes<T: Stored>(value: &T::Value) -> Vec<u8> {
    slice_bytes::<T>(std::slice::from_ref(value))
}

fn tailed_bytes<T: Tailed>(head: &T, tail: &[<T::Element as Stored>::Value]) -> Vec<u8> {
    packed(clsl::size_with_tail::<T>(tail.len()), |bytes| clsl::pack_with_tail(head, tail, bytes))
}

impl<T: Stored<Value: 'static>> Buffer<[T]> {
    /// Creates a buffer that holds `values`.
    pub fn from_slice(assets: &mut Assets<ShaderBuffer>, values: &[T::Value]) -> Self {
        Self::of(assets, slice_bytes::<T>(values).into())
    }

    /// Creates a buffer of `length` elements whose bytes are all zero.
    pub fn with_length(assets: &mut Assets<ShaderBuffer>, length: usize) -> Self {
        let size = clsl::slice_size::<T>(length, Std430) as u64;
        Self::of(assets, ShaderBuffer::with_size(size, default()))
    }

    /// Replaces the first elements. More than the buffer holds are an error, which is logged.
    pub fn write(&self, commands: &mut Commands, values: &[T::Value]) {
        self.write_bytes(commands, slice_bytes::<T>(values));
    }

    /// Reads the elements back without blocking, and runs the system `then` once, with them as its
    /// input, in a later frame.
    pub fn read<M>(
        &self,
        commands: &mut Commands,
        then: impl IntoSystem<In<Vec<T::Value>>, (), M>,
    ) {
        let unpack = |bytes: &[u8]| {
            clsl::check_slice::<T>(Std430, bytes).ok()?;
            Some(clsl::unpack_slice::<T>(Std430, bytes).collect())
        };
        self.read_with(commands, unpack, then);
    }
}

impl<T: Stored<Value: 'static>> Buffer<T> {
    /// Creates a buffer that holds `value`.
    pub fn new(assets: &mut Assets<ShaderBuffer>, value: &T::Value) -> Self {
        Self::of(assets, value_bytes::<T>(value).into())
    }

    /// Replaces the value.
    pub fn write(&self, commands: &mut Commands, value: &T::Value) {
        self.write_bytes(commands, value_bytes::<T>(value));
    }

    /// Reads the value back without blocking, and runs the system `then` once, with it as its
    /// input, in a later frame.
    pub fn read<M>(&self, commands: &mut Commands, then: impl IntoSystem<In<T::Value>, (), M>) {
        self.read_with(commands, |bytes| clsl::unpack_value::<T>(Std430, bytes), then);
    }
}

/// The value of an element of `T`'s last slot.
type Element<T> = <<T as Tailed>::Element as Stored>::Value;

impl<T: Tailed + 'static> Buffer<T> {
    /// Creates a buffer for a struct whose last slot is an array with no length, and holds `tail`.
    pub fn with_tail(assets: &mut Assets<ShaderBuffer>, head: &T, tail: &[Element<T>]) -> Self {
        Self::of(assets, tailed_bytes(head, tail).into())
    }

    /// Replaces the struct, and the first elements of its last slot.
    pub fn write_with_tail(&self, commands: &mut Commands, head: &T, tail: &[Element<T>]) {
        self.write_bytes(commands, tailed_bytes(head, tail));
    }

    /// Reads the struct and its last slot back without blocking, and runs the system `then` once,
    /// with them as its input, in a later frame.
    pub fn read_with_tail<M>(
        &self,
        commands: &mut Commands,
        then: impl IntoSystem<In<(T, Vec<Element<T>>)>, (), M>,
    ) {
        let unpack = |bytes: &[u8]| {
            clsl::unpack_with_tail::<T>(bytes).map(|(head, tail)| (head, tail.collect()))
        };
        self.read_with(commands, unpack, then);
    }
}

impl<T: ?Sized> From<&Buffer<T>> for Source {
    fn from(buffer: &Buffer<T>) -> Self {
        Self::Buffer(buffer.handle.clone())
    }
}

impl<T: ?Sized> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        Self { handle: self.handle.clone(), contents: PhantomData }
    }
}

impl<T: ?Sized> Default for Buffer<T> {
    fn default() -> Self {
        Self { handle: None, contents: PhantomData }
    }
}

impl<T: ?Sized> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Buffer").field(&self.handle).finish()
    }
}
