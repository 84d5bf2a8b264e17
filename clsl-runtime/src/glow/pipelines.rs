//! Pipelines from programs, and the draws and dispatches that run them.

use std::marker::PhantomData;
use std::ops::Range;

use glow::HasContext;

use super::linked::Linked;
use super::vertex_array::Elements;
use super::{Device, Error, Gl, Topology, VertexArray};
use crate::{Compute, GlslUniform, Graphics, Interface, RunsOnGl, Specialized, Stage};

/// What the framebuffer that is bound draws into. OpenGL counts a window's rows from the bottom,
/// and a texture's from its first, so a picture is drawn the other way up for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The window or the canvas, or anything else whose bottom row comes first.
    Window {
        /// Its height in pixels.
        height: u32,
    },
    /// Textures or renderbuffers, whose top row comes first as on Vulkan and wgpu.
    Offscreen,
}

/// The order of a triangle's corners, as the picture shows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Winding {
    /// Against the clock.
    #[default]
    CounterClockwise,
    /// With the clock.
    Clockwise,
}

/// One draw. Start from [`Draw::new`].
#[derive(Clone, Debug)]
pub struct Draw {
    /// What it draws into.
    pub target: Target,
    /// The vertices, or the indices of an array that has them.
    pub vertices: Range<u32>,
    /// The instances.
    pub instances: Range<u32>,
    /// How the vertices make primitives.
    pub topology: Topology,
    /// Which triangles face the front.
    pub front_face: Winding,
}

impl Draw {
    /// One instance of a list of triangles, whose fronts are counter-clockwise.
    pub fn new(target: Target, vertices: Range<u32>) -> Self {
        let (topology, front_face) = Default::default();
        Self { target, vertices, instances: 0..1, topology, front_face }
    }
}

/// The pipeline of a program that draws, whose [`Interface`] is `I`.
#[derive(Debug)]
pub struct RenderPipeline<I = Graphics> {
    linked: Linked,
    interface: PhantomData<fn() -> I>,
    /// Whether each primitive's first vertex must be made its last, to be the provoking one.
    reorders: bool,
}

impl<I: Interface> RenderPipeline<I> {
    /// Compiles and links `program`. If the driver refuses it, the error has its log.
    pub fn new<'c>(device: &Device, program: impl Into<Specialized<'c, I>>) -> Result<Self, Error>
    where
        I: RunsOnGl<Graphics>,
    {
        let specialized = program.into();
        let program = specialized.program;
        let has = |stage| program.stages().any(|each| each == stage);
        if !has(Stage::Vertex) {
            return Err(Error::NoVertexShader { program: program.name() });
        }
        let linked = Linked::new(device, specialized)?;
        let is_misled = linked.glsl.has_flat_inputs && !device.provokes_with_first;
        if is_misled && has(Stage::Geometry) {
            return Err(
                device.lacks("Device::from_loader, for flat inputs after a geometry shader")
            );
        }
        // No API says which vertex of the tessellator's is the first.
        Ok(Self {
            linked,
            interface: PhantomData,
            reorders: is_misled && program.patch_size().is_none(),
        })
    }

    /// Draws from `array`, with `arguments` bound, into the framebuffer that is bound.
    pub fn draw(
        &self,
        arguments: I::Arguments<'_, Gl>,
        array: &VertexArray,
        draw: Draw,
    ) -> Result<(), Error> {
        let (linked, gl) = (&self.linked, &self.linked.object.device);
        let Draw { target, vertices, instances, topology, front_face } = draw;
        let inputs = linked.program.vertex_inputs();
        if !core::ptr::eq(inputs, array.inputs) && inputs != array.inputs {
            return Err(Error::OtherVertexArray {
                program: linked.program.name(),
                other: array.program,
            });
        }
        linked.set(&arguments)?;
        if vertices.is_empty() || instances.is_empty() {
            return Ok(());
        }
        let reorder = (self.reorders && topology != Topology::Points).then_some(topology);
        let elements = array.prepare(vertices, instances.clone(), reorder)?;
        let is_offscreen = target == Target::Offscreen;
        let is_clockwise = (front_face == Winding::Clockwise) != is_offscreen;
        let (count, distances) = (instances.len() as i32, 0..linked.glsl.clip_distances);
        // SAFETY: the context and the program are current, all that it uses is bound, and the
        // array holds every vertex and instance.
        unsafe {
            gl.front_face(if is_clockwise { glow::CW } else { glow::CCW });
            gl.uniform_1_i32(linked.location(GlslUniform::Offscreen), is_offscreen.into());
            gl.uniform_1_u32(linked.location(GlslUniform::FirstInstance), instances.start);
            if let Target::Window { height } = target {
                gl.uniform_1_f32(linked.location(GlslUniform::Height), height as f32);
            }
            let mode = match linked.program.patch_size() {
                Some(size) => {
                    gl.patch_parameter_i32(glow::PATCH_VERTICES, size as i32);
                    glow::PATCHES
                }
                None => reorder.map_or(topology as u32, Topology::list),
            };
            distances.clone().for_each(|index| gl.enable(glow::CLIP_DISTANCE0 + index));
            match elements {
                Elements::Vertices { first, count: each } => {
                    gl.draw_arrays_instanced(mode, first, each, count)
                }
                Elements::Indices { offset, count: each } => {
                    gl.draw_elements_instanced(mode, each, glow::UNSIGNED_INT, offset, count);
                }
            }
            distances.for_each(|index| gl.disable(glow::CLIP_DISTANCE0 + index));
        }
        linked.publish_writes();
        Ok(())
    }

    /// glow's name for the program.
    pub fn raw(&self) -> glow::Program {
        self.linked.object.raw
    }
}

/// The pipeline of a compute program whose [`Interface`] is `I`.
#[derive(Debug)]
pub struct ComputePipeline<I = Compute> {
    linked: Linked,
    interface: PhantomData<fn() -> I>,
    /// The most workgroups along each axis.
    limits: [u32; 3],
}

impl<I: Interface> ComputePipeline<I> {
    /// Compiles and links `program`. If the driver refuses it, the error has its log.
    pub fn new<'c>(device: &Device, program: impl Into<Specialized<'c, I>>) -> Result<Self, Error>
    where
        I: RunsOnGl<Compute>,
    {
        let linked = Linked::new(device, program.into())?;
        // SAFETY: the context is current, and has compiled a compute shader.
        let limit = |axis| unsafe {
            device.get_parameter_indexed_i32(glow::MAX_COMPUTE_WORK_GROUP_COUNT, axis)
        };
        Ok(Self {
            linked,
            interface: PhantomData,
            limits: [0, 1, 2].map(limit).map(i32::cast_unsigned),
        })
    }

    /// Runs `workgroups` along each axis, with `arguments` bound. Later commands see what it
    /// writes.
    pub fn dispatch(
        &self,
        arguments: I::Arguments<'_, Gl>,
        workgroups @ [x, y, z]: [u32; 3],
    ) -> Result<(), Error> {
        for (count, limit) in workgroups.into_iter().zip(self.limits) {
            Error::at_most("workgroups along one axis", count.into(), limit.into())?;
        }
        self.linked.set(&arguments)?;
        // SAFETY: the context and the program are current, and all that it uses is bound.
        unsafe { self.linked.object.device.dispatch_compute(x, y, z) };
        self.linked.publish_writes();
        Ok(())
    }

    /// glow's name for the program.
    pub fn raw(&self) -> glow::Program {
        self.linked.object.raw
    }
}
