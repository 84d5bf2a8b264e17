//! Writes some members of a block or a struct, and leaves the others as the buffer has them.

use std::ops::Range;
use std::vec::Vec;

use super::Error;
use super::validation::{check_usage, check_words};
use crate::{Layout, Slot};

/// Copies the members called `names` from `packed`, the bytes of a whole value that has `slots`, to
/// `buffer`. If a name is wrong, it writes nothing.
pub(super) fn write(
    queue: &wgpu::Queue,
    buffer: &wgpu::Buffer,
    (slots, layout): (&[Slot], Layout),
    packed: &[u8],
    names: &[&str],
) -> Result<(), Error> {
    check_usage(buffer, wgpu::BufferUsages::COPY_DST)?;
    let bytes_of = |&name: &&str| {
        let slot = slots.iter().find(|slot| slot.name == name).ok_or_else(|| {
            let known = slots.iter().map(|slot| slot.name).collect();
            Error::NoSuchMember { name: name.into(), known }
        })?;
        let start = slot.offset(layout) as usize;
        // The padding after a member is written with it, where that makes up a word.
        let next = slots.iter().map(|it| it.offset(layout) as usize).find(|&it| it > start);
        let end = (start + slot.ty.size(layout) as usize)
            .next_multiple_of(4)
            .min(next.unwrap_or(packed.len()));
        check_words(start, end).map(|()| start..end)
    };
    for range in names.iter().map(bytes_of).collect::<Result<Vec<Range<_>>, Error>>()? {
        queue.write_buffer(buffer, range.start as u64, &packed[range]);
    }
    Ok(())
}
