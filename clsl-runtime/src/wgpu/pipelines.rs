//! Pipelines from programs.

use std::borrow::BorrowMut;
use std::marker::PhantomData;
use std::ops::Deref;
use std::string::{String, ToString};
use std::sync::Arc;
use std::vec::Vec;

use super::bind_group::own_groups;
use super::device::push_buffer_on;
use super::pass::{self, Pass, TypedPass};
use super::push::{PushBuffers, PushGroup};
use super::validation::validated;
use super::{Error, Wgpu, layouts};
use crate::{
    Compute, Graphics, Group, Interface, Number, Program, Reflection, RunsOnWgpu, Specialized,
    Stage, Step,
};

/// What a pipeline knows of its program, whose interface is `I`.
#[derive(Clone, Debug)]
pub(super) struct Known<I> {
    pub program: &'static Reflection,
    /// Groups that hold only clsl's own buffers, so the application does not create them.
    own_groups: Vec<(Group, wgpu::BindGroup)>,
    push_buffers: Option<Arc<PushBuffers>>,
    interface: PhantomData<fn() -> I>,
}

impl<I: Interface> Known<I> {
    pub(super) fn new(device: &wgpu::Device, program: Program<I>) -> Result<Self, Error> {
        let (program, interface) = (program.reflection(), PhantomData);
        let buffers = |binding| Arc::new(PushBuffers::new(device, program, binding));
        let push_buffers = push_buffer_on(device, program).map(buffers);
        Ok(Self { program, own_groups: own_groups(device, program)?, push_buffers, interface })
    }

    pub(super) fn erase(self) -> Known<I::Erased> {
        let Self { program, own_groups, push_buffers, .. } = self;
        Known { program, own_groups, push_buffers, interface: PhantomData }
    }

    /// Sets `arguments`, which have been checked, on a pass that has the pipeline.
    #[inline]
    pub(super) fn bind<'p, P: Pass>(
        &self,
        pass: &'p mut P,
        arguments: &I::Arguments<'_, Wgpu>,
    ) -> TypedPass<'p, I, P> {
        self.own_groups.iter().for_each(|(group, raw)| pass.set_group(group.index(), raw, &[]));
        TypedPass::new(pass, self.program, self.push_buffers.clone().map(PushGroup::new), arguments)
    }
}

/// Specialization constants by their ids, as wgpu takes them.
type Values = Vec<(String, f64)>;

pub(super) fn specialize<I>(
    specialized: Specialized<'_, I>,
) -> Result<(Program<I>, Values), Error> {
    let program = specialized.program;
    let values = specialized.values()?.enumerate().map(|(id, (constant, bits))| {
        let value: f64 = match constant.number {
            Number::Int => bits.cast_signed().into(),
            Number::Float => f32::from_bits(bits).into(),
            _ => bits.into(),
        };
        match value.is_finite() {
            true => Ok((id.to_string(), value)),
            false => Err(Error::NotFinite { constant: constant.name }),
        }
    });
    Ok((program, values.collect::<Result<_, _>>()?))
}

pub(super) fn module_and_layout(
    device: &wgpu::Device,
    program: &Reflection,
) -> Result<(wgpu::ShaderModule, wgpu::PipelineLayout), Error> {
    let push_buffer = push_buffer_on(device, program);
    let module = layouts::module_with(device, program, push_buffer)?;
    Ok((module, layouts::layout_with(device, program, push_buffer)?))
}

pub(super) fn borrowed(values: &Values) -> Vec<(&str, f64)> {
    values.iter().map(|(id, value)| (&**id, *value)).collect()
}

pub(super) fn options<'a>(constants: &'a [(&'a str, f64)]) -> wgpu::PipelineCompilationOptions<'a> {
    wgpu::PipelineCompilationOptions { constants, ..Default::default() }
}

/// A wgpu render pipeline, created from a graphics program whose [`Interface`] is `I`.
///
/// ```no_run
/// use clsl::wgpu::{RenderPipeline, Vertices};
///
/// clsl::clsl! {
///     (define-shader place :vertex ((at :vec2)) (vec4 at 0 1))
///     (define-shader white :fragment () (vec4 1))
///     (define-program shape :vertex place :fragment white)
/// }
///
/// # type Outcome = Result<(), clsl::wgpu::Error>;
/// # fn draw(device: &wgpu::Device, pass: &mut wgpu::RenderPass) -> Outcome {
/// let pipeline = RenderPipeline::new(device, shape::PROGRAM, &[wgpu::TextureFormat::Rgba8Unorm])?;
/// let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]].map(|at| shape::Vertex { at });
/// let vertices = &Vertices::new(device, &corners);
///
/// pipeline.set(pass, (), shape::VertexBuffers { vertices })?;
/// pass.draw(0..3, 0..1);
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct RenderPipeline<I = Graphics> {
    raw: wgpu::RenderPipeline,
    known: Known<I>,
}

impl<I: Interface> RenderPipeline<I> {
    /// Creates a pipeline that draws triangle lists into targets of these formats, without
    /// blending, culling or a depth test.
    pub fn new<'c>(
        device: &wgpu::Device,
        program: impl Into<Specialized<'c, I>>,
        formats: &[wgpu::TextureFormat],
    ) -> Result<Self, Error>
    where
        I: RunsOnWgpu<Graphics>,
    {
        let targets: Vec<_> = formats.iter().map(|&format| Some(format.into())).collect();
        Self::with(device, program, &targets, |descriptor| {
            device.create_render_pipeline(&descriptor)
        })
    }

    /// Creates a pipeline with settings of your own. `create` receives the descriptor filled in
    /// from the program, and must change what it needs and create the pipeline.
    pub fn with<'c>(
        device: &wgpu::Device,
        program: impl Into<Specialized<'c, I>>,
        targets: &[Option<wgpu::ColorTargetState>],
        create: impl FnOnce(wgpu::RenderPipelineDescriptor<'_>) -> wgpu::RenderPipeline,
    ) -> Result<Self, Error>
    where
        I: RunsOnWgpu<Graphics>,
    {
        let (program, values) = specialize(program.into())?;
        let constants = borrowed(&values);
        let has = |stage| program.stages().any(|each| each == stage);
        if !has(Stage::Vertex) {
            return Err(Error::NoVertexShader { program: program.name() });
        }
        let (module, layout) = module_and_layout(device, &program)?;
        let attributes: Vec<_> = (program.vertex_buffers(Step::Vertex))
            .map(|buffer| (buffer, layouts::vertex_attributes(&buffer)))
            .collect();
        let buffers = attributes.iter().map(|(buffer, attributes)| {
            let step_mode = match buffer.step {
                Step::Vertex => wgpu::VertexStepMode::Vertex,
                Step::Instance => wgpu::VertexStepMode::Instance,
            };
            let array_stride = buffer.stride.into();
            Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })
        });
        let descriptor = wgpu::RenderPipelineDescriptor {
            label: Some(program.name()),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some(Stage::Vertex.name()),
                compilation_options: options(&constants),
                buffers: &buffers.collect::<Vec<_>>(),
            },
            fragment: has(Stage::Fragment).then(|| wgpu::FragmentState {
                module: &module,
                entry_point: Some(Stage::Fragment.name()),
                compilation_options: options(&constants),
                targets,
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        };
        let raw = validated(device, || create(descriptor))?;
        Ok(Self { raw, known: Known::new(device, program)? })
    }

    /// Sets the pipeline on `pass`, with all that its program takes: its [`Arguments`] and its
    /// `VertexBuffers`. If it returns an error, it has set nothing.
    ///
    /// [`Arguments`]: crate::Arguments
    pub fn set<'p, 'a, P>(
        &self,
        pass: &'p mut P,
        arguments: I::Arguments<'_, Wgpu>,
        vertex_buffers: I::VertexBuffers<'_, Wgpu>,
    ) -> Result<TypedPass<'p, I, P>, Error>
    where
        P: Pass + wgpu::util::RenderEncoder<'a>,
    {
        pass::check::<I>(self.known.program, &arguments)?;
        pass::set_vertex_buffers::<I>(pass, self.known.program, &vertex_buffers)?;
        pass.set_pipeline(&self.raw);
        Ok(self.known.bind(pass, &arguments))
    }

    /// Returns the pipeline without its interface's type, as if it were created from an
    /// [erased](Program::erase) program.
    pub fn erase(self) -> RenderPipeline<I::Erased> {
        RenderPipeline { raw: self.raw, known: self.known.erase() }
    }
}

impl<I> Deref for RenderPipeline<I> {
    type Target = wgpu::RenderPipeline;

    fn deref(&self) -> &wgpu::RenderPipeline {
        &self.raw
    }
}

/// A wgpu compute pipeline, created from a compute program whose [`Interface`] is `I`.
///
/// ```no_run
/// use clsl::wgpu::{BindGroup, ComputePipeline, Storage};
///
/// clsl::clsl! {
///     (define-shader tally (:compute :workgroup-size (64))
///         (&uniform (total :uint :storage :read-write))
///       (atomic-incf total))
///     (define-program tally :compute tally)
/// }
///
/// # fn run(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<(), clsl::wgpu::Error> {
/// let total = &Storage::zeroed(device)?;
/// let group = BindGroup::new(device, tally::MaterialBindings { total });
/// ComputePipeline::new(device, tally::PROGRAM)?.dispatch(device, queue, &group, [2, 1, 1])?;
/// assert_eq!(total.read(device, queue)?, 128);
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct ComputePipeline<I = Compute> {
    raw: wgpu::ComputePipeline,
    known: Known<I>,
}

impl<I: Interface> ComputePipeline<I> {
    /// Creates the pipeline for `program`.
    pub fn new<'c>(
        device: &wgpu::Device,
        program: impl Into<Specialized<'c, I>>,
    ) -> Result<Self, Error>
    where
        I: RunsOnWgpu<Compute>,
    {
        Self::with(device, program, |descriptor| device.create_compute_pipeline(&descriptor))
    }

    /// Creates a pipeline with settings of your own. `create` receives the descriptor filled in
    /// from the program, and must change what it needs and create the pipeline.
    pub fn with<'c>(
        device: &wgpu::Device,
        program: impl Into<Specialized<'c, I>>,
        create: impl FnOnce(wgpu::ComputePipelineDescriptor<'_>) -> wgpu::ComputePipeline,
    ) -> Result<Self, Error>
    where
        I: RunsOnWgpu<Compute>,
    {
        let (program, values) = specialize(program.into())?;
        let constants = borrowed(&values);
        let (module, layout) = &module_and_layout(device, &program)?;
        let descriptor = wgpu::ComputePipelineDescriptor {
            label: Some(program.name()),
            module,
            layout: Some(layout),
            entry_point: Some(Stage::Compute.name()),
            compilation_options: options(&constants),
            cache: None,
        };
        let raw = validated(device, || create(descriptor))?;
        Ok(Self { raw, known: Known::new(device, program)? })
    }

    /// Sets the pipeline on `pass`, with its program's [`Arguments`](crate::Arguments). If it
    /// returns an error, it has set nothing.
    pub fn set<'p, 'e, P>(
        &self,
        pass: &'p mut P,
        arguments: I::Arguments<'_, Wgpu>,
    ) -> Result<TypedPass<'p, I, P>, Error>
    where
        // A parameter, so that another program's `TypedPass` does not coerce to the pass.
        P: Pass + BorrowMut<wgpu::ComputePass<'e>>,
    {
        pass::check::<I>(self.known.program, &arguments)?;
        P::borrow_mut(pass).set_pipeline(&self.raw);
        Ok(self.known.bind(pass, &arguments))
    }

    /// Returns the pipeline without its interface's type, as if it were created from an
    /// [erased](Program::erase) program.
    pub fn erase(self) -> ComputePipeline<I::Erased> {
        ComputePipeline { raw: self.raw, known: self.known.erase() }
    }

    /// Records and submits one compute pass, which sets `arguments` and dispatches `workgroups`
    /// along each axis.
    pub fn dispatch(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        arguments: I::Arguments<'_, Wgpu>,
        workgroups: [u32; 3],
    ) -> Result<(), Error> {
        let limit = device.limits().max_compute_workgroups_per_dimension;
        if workgroups.iter().any(|&count| count > limit) {
            return Err(Error::TooManyWorkgroups { workgroups, limit });
        }
        validated(device, || {
            let mut encoder = device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&Default::default());
            let [x, y, z] = workgroups;
            self.set(&mut pass, arguments)?.dispatch_workgroups(x, y, z);
            drop(pass);
            queue.submit([encoder.finish()]);
            Ok(())
        })?
    }
}

impl<I> Deref for ComputePipeline<I> {
    type Target = wgpu::ComputePipeline;

    fn deref(&self) -> &wgpu::ComputePipeline {
        &self.raw
    }
}
