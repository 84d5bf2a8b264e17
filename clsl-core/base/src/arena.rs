//! Typed handles into vectors, so that trees and graphs need no lifetimes.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

/// The position of a `T` in its [`Arena`] or [`UniqueArena`].
pub struct Handle<T>(u32, PhantomData<fn() -> T>);

impl<T> Handle<T> {
    /// The handle of the item at `index`.
    pub const fn new(index: usize) -> Self {
        Self(index as u32, PhantomData)
    }

    /// The position, for indexing a side table.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

// Written out because a derive would ask the same of `T`.
impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Handle<T> {}

impl<T> PartialOrd for Handle<T> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Handle<T> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.cmp(&other.0)
    }
}

impl<T> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.0);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// Items that lie side by side in their [`Arena`], as the children of a tree's node do.
pub struct Range<T>(Handle<T>, Handle<T>);

impl<T> Range<T> {
    /// No items.
    pub const EMPTY: Self = Self(Handle::new(0), Handle::new(0));

    /// The handle of each item, in order.
    pub fn handles(self) -> impl DoubleEndedIterator<Item = Handle<T>> + ExactSizeIterator {
        (self.0.index()..self.1.index()).map(Handle::new)
    }
}

impl<T> Clone for Range<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Range<T> {}

/// Items that are added and never removed.
#[derive(Clone, Debug, PartialEq)]
pub struct Arena<T>(Vec<T>);

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Arena<T> {
    /// Adds `item`.
    pub fn add(&mut self, item: T) -> Handle<T> {
        self.0.push(item);
        Handle::new(self.0.len() - 1)
    }

    /// Moves in the items of `stack` from `start` on. The stack keeps its room for the next ones.
    pub fn add_from(&mut self, stack: &mut Vec<T>, start: usize) -> Range<T> {
        let first = Handle::new(self.0.len());
        self.0.extend(stack.drain(start..));
        Range(first, Handle::new(self.0.len()))
    }

    /// Moves in all the items of `list`, which likewise keeps its room.
    pub fn add_all(&mut self, list: &mut Vec<T>) -> Range<T> {
        let first = Handle::new(self.0.len());
        self.0.append(list);
        Range(first, Handle::new(self.0.len()))
    }

    /// Makes room for so many more items, so that adding them copies none.
    pub fn reserve(&mut self, count: usize) {
        self.0.reserve(count);
    }

    /// Gives back the room that was kept for more items.
    pub fn shrink(&mut self) {
        self.0.shrink_to_fit();
    }

    /// How many items there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The item, if the handle is one of this arena's.
    pub fn get(&self, handle: Handle<T>) -> Option<&T> {
        self.0.get(handle.0 as usize)
    }

    /// Every item, oldest first.
    pub fn items(&self) -> &[T] {
        &self.0
    }

    /// Every handle, oldest first. The iterator does not borrow the arena.
    pub fn handles(&self) -> impl DoubleEndedIterator<Item = Handle<T>> + use<T> {
        (0..self.0.len()).map(Handle::new)
    }

    /// Every item with its handle, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Handle<T>, &T)> {
        self.0.iter().enumerate().map(|(index, item)| (Handle::new(index), item))
    }
}

// Unoptimised, a slice is indexed in place, and a `Vec` through several calls.
impl<T> Index<Handle<T>> for Arena<T> {
    type Output = T;

    fn index(&self, handle: Handle<T>) -> &T {
        &self.0.as_slice()[handle.0 as usize]
    }
}

impl<T> Index<Range<T>> for Arena<T> {
    type Output = [T];

    fn index(&self, Range(first, end): Range<T>) -> &[T] {
        &self.0[first.0 as usize..end.0 as usize]
    }
}

impl<T> IndexMut<Handle<T>> for Arena<T> {
    fn index_mut(&mut self, handle: Handle<T>) -> &mut T {
        &mut self.0.as_mut_slice()[handle.0 as usize]
    }
}

/// An arena that holds each item once, so that equal items have equal handles.
#[derive(Clone, Debug)]
pub struct UniqueArena<T> {
    items: Arena<T>,
    handles: FxHashMap<T, Handle<T>>,
}

impl<T> Default for UniqueArena<T> {
    fn default() -> Self {
        Self { items: Arena::default(), handles: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> UniqueArena<T> {
    /// The handle of `item`, which is added if it is new.
    pub fn intern(&mut self, item: T) -> Handle<T> {
        if let Some(&handle) = self.handles.get(&item) {
            return handle;
        }
        let handle = self.items.add(item.clone());
        self.handles.insert(item, handle);
        handle
    }
}

impl<T> std::ops::Deref for UniqueArena<T> {
    type Target = Arena<T>;

    fn deref(&self) -> &Arena<T> {
        &self.items
    }
}
