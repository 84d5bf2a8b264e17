//! Vertex arrays: a program's vertex buffers, and perhaps indices.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::vec::Vec;

use glow::HasContext;

use super::objects::Owned;
use super::{Buffer, Device, Error, Gl, Topology};
use crate::{
    Channel, Interface, Program, Step, TexelKind, VertexAttribute, VertexBuffer, VertexFormat,
    VertexInput,
};

/// How many reordered draws one array remembers.
const REMEMBERED_DRAWS: usize = 256;

/// The buffers that feed a program's vertex shader, which stay alive as long as it does.
#[derive(Debug)]
pub struct VertexArray {
    object: Owned<glow::VertexArray>,
    /// The name of the program that it was made for, and that program's inputs.
    pub(super) program: &'static str,
    pub(super) inputs: &'static [VertexInput],
    buffers: Vec<(VertexBuffer, Buffer)>,
    indices: Option<(Vec<u32>, Buffer)>,
    /// The element that the buffers of instances start at. OpenGL ES has no first instance.
    first_instance: Cell<u32>,
    reordered: RefCell<BTreeMap<(Topology, u32, u32), Buffer>>,
}

/// A range of vertices, or of the array's indices, as OpenGL is to draw it.
pub(super) enum Elements {
    Vertices {
        first: i32,
        count: i32,
    },
    /// So many from this offset of the element buffer that is bound.
    Indices {
        offset: i32,
        count: i32,
    },
}

impl VertexArray {
    /// The array of a `program`'s `VertexBuffers`.
    pub fn new<I: Interface>(
        device: &Device,
        program: Program<I>,
        given: I::VertexBuffers<'_, Gl>,
    ) -> Result<Self, Error> {
        let given = program.reflection().vertex_buffers_of(&given)?.cloned();
        let buffers = program.vertex_buffers(Step::Vertex).zip(given).collect();
        let (program, inputs) = (program.name(), program.vertex_inputs());
        let array = Self { program, inputs, buffers, ..Self::empty(device)? };
        device.checked(|| {
            array.point_at(Step::Vertex, 0);
            array.point_at(Step::Instance, 0);
            Ok(())
        })?;
        Ok(array)
    }

    /// The array of a program whose vertex shader has no inputs.
    pub fn empty(device: &Device) -> Result<Self, Error> {
        // SAFETY: the context is current.
        let raw = unsafe { device.create_vertex_array() }.map_err(Error::Refused)?;
        Ok(Self {
            object: Owned::new(device, raw, glow::Context::delete_vertex_array),
            program: "no program",
            inputs: &[],
            buffers: Vec::new(),
            indices: None,
            first_instance: Cell::new(0),
            reordered: RefCell::default(),
        })
    }

    /// The same with `indices` of its vertices, which a draw's range then counts.
    pub fn with_indices(mut self, indices: &[u32]) -> Result<Self, Error> {
        let greatest = indices.iter().max();
        greatest
            .into_iter()
            .try_for_each(|&it| Error::within(it as usize, 1, self.length(Step::Vertex)))?;
        self.indices = Some((indices.into(), self.element_buffer(indices)?));
        self.reordered.get_mut().clear();
        Ok(self)
    }

    /// glow's name for it.
    pub fn raw(&self) -> glow::VertexArray {
        self.object.raw
    }

    fn bind(&self) -> &Device {
        // SAFETY: the context is current.
        unsafe { self.object.device.bind_vertex_array(Some(self.raw())) };
        &self.object.device
    }

    fn element_buffer(&self, indices: &[u32]) -> Result<Buffer, Error> {
        Buffer::new(self.bind(), glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(indices))
    }

    /// How many vertices or instances can be drawn.
    fn length(&self, step: Step) -> usize {
        let own = self.buffers.iter().filter(|(layout, _)| layout.step == step);
        own.map(|(layout, buffer)| buffer.size / layout.stride as usize)
            .fold(i32::MAX as usize, Ord::min)
    }

    /// Has the attributes that move on by `step` start at the element `first`.
    fn point_at(&self, step: Step, first: u32) {
        let gl = self.bind();
        for (layout, buffer) in self.buffers.iter().filter(|(layout, _)| layout.step == step) {
            for VertexAttribute { location, format, offset } in layout.attributes() {
                let (stride, offset) =
                    (layout.stride as i32, (first * layout.stride + offset) as i32);
                let (count, ty, is_normalised) = describe(format);
                // SAFETY: the context is current, and a draw is held to the buffers' lengths.
                unsafe {
                    gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer.raw()));
                    if format.read_as() == TexelKind::Float {
                        gl.vertex_attrib_pointer_f32(
                            location,
                            count,
                            ty,
                            is_normalised,
                            stride,
                            offset,
                        );
                    } else {
                        gl.vertex_attrib_pointer_i32(location, count, ty, stride, offset);
                    }
                    gl.vertex_attrib_divisor(location, (step == Step::Instance).into());
                    gl.enable_vertex_attrib_array(location);
                }
            }
        }
    }

    /// Binds it for a draw of `vertices` and `instances`, neither of which is empty. With a
    /// topology to `reorder`, the elements are a list whose primitives end in their first vertices.
    pub(super) fn prepare(
        &self,
        vertices: Range<u32>,
        instances: Range<u32>,
        reorder: Option<Topology>,
    ) -> Result<Elements, Error> {
        let length = self.indices.as_ref().map_or(self.length(Step::Vertex), |(all, _)| all.len());
        Error::within(0, vertices.end as usize, length)?;
        Error::within(0, instances.end as usize, self.length(Step::Instance))?;
        if self.first_instance.replace(instances.start) != instances.start {
            self.point_at(Step::Instance, instances.start);
        }
        let (first, count) = (vertices.start as i32, vertices.len() as i32);
        let (buffer, elements) = match (reorder, &self.indices) {
            (Some(topology), _) => {
                let buffer = self.reorder(topology, vertices)?;
                (
                    Some(buffer.raw()),
                    Elements::Indices { offset: 0, count: (buffer.size / 4) as i32 },
                )
            }
            (None, Some((_, buffer))) => {
                (Some(buffer.raw()), Elements::Indices { offset: 4 * first, count })
            }
            (None, None) => (None, Elements::Vertices { first, count }),
        };
        // SAFETY: the context is current, and the array keeps the buffer alive.
        unsafe { self.bind().bind_buffer(glow::ELEMENT_ARRAY_BUFFER, buffer) };
        Ok(elements)
    }

    fn reorder(&self, topology: Topology, range: Range<u32>) -> Result<Buffer, Error> {
        let (mut known, key) = (self.reordered.borrow_mut(), (topology, range.start, range.end));
        if let Some(buffer) = known.get(&key) {
            return Ok(buffer.clone());
        }
        // A strip has three indices of four bytes for each vertex.
        Error::at_most("vertices to reorder", range.len() as u64, i32::MAX as u64 / 12)?;
        let index = |at: u32| self.indices.as_ref().map_or(at, |(all, _)| all[at as usize]);
        let buffer =
            self.element_buffer(&topology.provoking_last(&Vec::from_iter(range.map(index))))?;
        if known.len() == REMEMBERED_DRAWS {
            known.clear();
        }
        Ok(known.entry(key).or_insert(buffer).clone())
    }
}

/// The count and the type of an attribute's components, and whether they are normalised. The text
/// itself swaps the red and the blue of BGRA, which OpenGL ES can't.
fn describe(format: VertexFormat) -> (i32, u32, bool) {
    let (channel, sizes) = format.components();
    let is_signed = matches!(channel, Channel::Int | Channel::Snorm);
    let ty = match (channel, sizes[0], is_signed) {
        (Channel::Float, 16, _) => glow::HALF_FLOAT,
        (Channel::Float, ..) => glow::FLOAT,
        (_, 10, _) => glow::UNSIGNED_INT_2_10_10_10_REV,
        (_, 8, true) => glow::BYTE,
        (_, 8, false) => glow::UNSIGNED_BYTE,
        (_, 16, true) => glow::SHORT,
        (_, 16, false) => glow::UNSIGNED_SHORT,
        (.., true) => glow::INT,
        (.., false) => glow::UNSIGNED_INT,
    };
    (format.width().into(), ty, matches!(channel, Channel::Unorm | Channel::Snorm))
}
