//! Gives each input of a vertex shader its buffer, and its attributes their places there.

use clsl_runtime::{Layout, VertexFormat};

use crate::{Feed, VertexBuffer, VertexInput};
use base::diagnostic::Kind;
use base::reporter::{Refusable, Reporter};
use front::expand::Input;
use front::types::{Representation, Types, side_by_side};
use ir::Type;

/// The buffers of `inputs`, each with its location: that of `Vertex` values, that of `Instance`
/// values, and then those of one input each, in the order that they are declared.
pub(super) fn lay_out(
    reporter: &mut Reporter,
    types: &Types,
    inputs: &[(&Input, u32)],
) -> Refusable<(Vec<VertexInput>, Vec<VertexBuffer>)> {
    let of =
        |feed| inputs.iter().copied().filter(|(input, _)| input.feed == feed).collect::<Vec<_>>();
    let own =
        inputs.iter().filter(|(input, _)| matches!(input.feed, Feed::Own(_) | Feed::Storage(_)));
    let groups =
        [of(Feed::Vertices), of(Feed::Instances)].into_iter().chain(own.map(|&only| vec![only]));
    let (mut all, mut buffers) = (Vec::new(), Vec::new());
    for (buffer, mut group) in (0..).zip(groups.filter(|group| !group.is_empty())) {
        group.sort_by_key(|&(_, location)| location);
        let first = group[0].0;
        let (formats, offsets, stride) = if let Feed::Storage(_) = first.feed {
            as_stored(types, first)
        } else {
            let formats: Vec<_> =
                group.iter().map(|(it, _)| types.attributes(it.ty, it.format)).collect();
            let (offsets, stride) =
                side_by_side(formats.iter().map(Vec::as_slice)).map_err(|(index, text)| {
                    reporter.error(Kind::Interface, &group[index].0.form, text)
                })?;
            (formats, offsets, stride)
        };
        buffers.push(VertexBuffer { feed: first.feed, stride });
        all.extend(group.into_iter().zip(formats).zip(offsets).map(
            |(((input, location), formats), offsets)| {
                let Input { name, form, ty, format, .. } = input;
                VertexInput {
                    name: name.shared_name(),
                    ty: *ty,
                    location,
                    format: *format,
                    buffer,
                    formats,
                    offsets,
                    span: form.span,
                }
            },
        ));
    }
    Ok((all, buffers))
}

/// The formats and the offsets of `input` in a storage buffer, and the stride there.
fn as_stored(types: &Types, input: &Input) -> (Vec<Vec<VertexFormat>>, Vec<Vec<u32>>, u32) {
    let mut laid_out = ir::Types::default();
    let element = Representation::default().of(input.ty, types, &mut laid_out);
    let array = laid_out.array(element, None);
    let (mut pending, mut formats, mut offsets) = (vec![(element, 0)], Vec::new(), Vec::new());
    while let Some((ty, offset)) = pending.pop() {
        if let Some((scalar, width)) = ty.shape() {
            formats.push(front::types::words(scalar, width.into()));
            offsets.push(offset);
            continue;
        }
        let starts: Vec<_> = match ty {
            Type::Struct(of) => laid_out.member_offsets(of, Layout::Std430),
            _ => (0..laid_out.part_count(ty).unwrap_or(0))
                .map(|index| index * laid_out.stride(ty, Layout::Std430))
                .collect(),
        };
        let part =
            |(index, start): (usize, u32)| Some((laid_out.part(ty, index as u32)?, offset + start));
        pending.extend(starts.into_iter().enumerate().rev().filter_map(part));
    }
    (vec![formats], vec![offsets], laid_out.stride(array, Layout::Std430))
}
