//! The pipelines that wgpu calls experimental.

use std::borrow::BorrowMut;
use std::ops::Deref;
use std::string::ToString;
use std::vec::Vec;

use super::pass::{self, Pass, TypedPass};
use super::pipelines::{Known, borrowed, module_and_layout, options, specialize};
use super::validation::validated;
use super::{Error, Wgpu};
use crate::{EntryPoint, Interface, Mesh, RayTracing, RunsOnWgpu, ShaderGroup, Specialized, Stage};

/// A render pipeline for a program with a mesh shader.
///
/// [`set`](Self::set) it on a render pass, and then call `draw_mesh_tasks`.
#[derive(Clone, Debug)]
pub struct MeshPipeline<I = Mesh> {
    raw: wgpu::RenderPipeline,
    known: Known<I>,
}

impl<I: Interface> MeshPipeline<I> {
    /// Creates a pipeline that draws into targets of these `formats`, with no blending and no depth
    /// test.
    pub fn new<'c>(
        device: &wgpu::Device,
        program: impl Into<Specialized<'c, I>>,
        formats: &[wgpu::TextureFormat],
    ) -> Result<Self, Error>
    where
        I: RunsOnWgpu<Mesh>,
    {
        let targets: Vec<_> = formats.iter().map(|&format| Some(format.into())).collect();
        Self::with(device, program, &targets, |descriptor| device.create_mesh_pipeline(&descriptor))
    }

    /// Fills in a descriptor for `program`, and lets `create` change it and create the pipeline.
    pub fn with<'c>(
        device: &wgpu::Device,
        program: impl Into<Specialized<'c, I>>,
        targets: &[Option<wgpu::ColorTargetState>],
        create: impl FnOnce(wgpu::MeshPipelineDescriptor<'_>) -> wgpu::RenderPipeline,
    ) -> Result<Self, Error>
    where
        I: RunsOnWgpu<Mesh>,
    {
        let (program, values) = specialize(program.into())?;
        let constants = borrowed(&values);
        let (module, layout) = &module_and_layout(device, &program)?;
        let entry = |stage: Stage| program.stages().any(|it| it == stage).then_some(stage.name());
        let topology = match program.wgsl().map_or(3, |it| it.limits.mesh_corners) {
            1 => wgpu::PrimitiveTopology::PointList,
            2 => wgpu::PrimitiveTopology::LineList,
            _ => wgpu::PrimitiveTopology::TriangleList,
        };
        let descriptor = wgpu::MeshPipelineDescriptor {
            label: Some(program.name()),
            layout: Some(layout),
            task: entry(Stage::Task).map(|name| wgpu::TaskState {
                module,
                entry_point: Some(name),
                compilation_options: options(&constants),
            }),
            mesh: wgpu::MeshState {
                module,
                entry_point: entry(Stage::Mesh),
                compilation_options: options(&constants),
            },
            fragment: entry(Stage::Fragment).map(|name| wgpu::FragmentState {
                module,
                entry_point: Some(name),
                compilation_options: options(&constants),
                targets,
            }),
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            multiview: None,
            cache: None,
        };
        let raw = validated(device, || create(descriptor))?;
        Ok(Self { raw, known: Known::new(device, program)? })
    }

    /// Sets the pipeline and its `arguments` on `pass`. If it returns an error, it has set nothing.
    pub fn set<'p, 'e, P>(
        &self,
        pass: &'p mut P,
        arguments: I::Arguments<'_, Wgpu>,
    ) -> Result<TypedPass<'p, I, P>, Error>
    where
        P: Pass + BorrowMut<wgpu::RenderPass<'e>>,
    {
        pass::check::<I>(self.known.program, &arguments)?;
        P::borrow_mut(pass).set_pipeline(&self.raw);
        Ok(self.known.bind(pass, &arguments))
    }

    /// Returns the pipeline without its interface's type.
    pub fn erase(self) -> MeshPipeline<I::Erased> {
        MeshPipeline { raw: self.raw, known: self.known.erase() }
    }
}

impl<I> Deref for MeshPipeline<I> {
    type Target = wgpu::RenderPipeline;

    fn deref(&self) -> &wgpu::RenderPipeline {
        &self.raw
    }
}

/// A pipeline for a ray-tracing program.
///
/// [`set`](Self::set) it on a ray-tracing pass, and then call `trace_rays`. An instance chooses its
/// hit group by that group's constant in the program's module.
#[derive(Clone, Debug)]
pub struct RayTracingPipeline<I = RayTracing> {
    raw: wgpu::RayTracingPipeline,
    known: Known<I>,
}

impl<I: Interface> RayTracingPipeline<I> {
    /// Creates the pipeline of `program`.
    pub fn new<'c>(
        device: &wgpu::Device,
        program: impl Into<Specialized<'c, I>>,
    ) -> Result<Self, Error>
    where
        I: RunsOnWgpu<RayTracing>,
    {
        let (program, values) = specialize(program.into())?;
        let constants = borrowed(&values);
        let (module, layout) = &module_and_layout(device, &program)?;
        let names: Vec<_> = EntryPoint::all(program.stages()).map(|it| it.to_string()).collect();
        let stage = |index: u32| wgpu::RayTracingStage {
            module,
            entry_point: Some(&names[index as usize]),
            compilation_options: options(&constants),
        };
        let (groups, max_recursion_depth) =
            program.shader_table().map_or((&[][..], 1), |it| (it.groups, it.recursion_depth));
        // A program that has WGSL has one miss shader, and a closest-hit shader in each group.
        let (mut miss, mut intersections) = (0, Vec::new());
        for group in groups {
            match *group {
                ShaderGroup::Miss(index) => miss = index,
                ShaderGroup::Hit { closest_hit: Some(closest_hit), any_hit, .. } => intersections
                    .push(wgpu::RayTracingIntersectionDescriptor::Triangle {
                        closest_hit: stage(closest_hit),
                        any_hit: any_hit.map(stage),
                    }),
                _ => {}
            }
        }
        let descriptor = wgpu::RayTracingPipelineDescriptor {
            label: Some(program.name()),
            layout: Some(layout),
            ray_generation: stage(0),
            miss: stage(miss),
            intersections: &intersections,
            max_recursion_depth,
            cache: None,
        };
        let raw = validated(device, || device.create_ray_tracing_pipeline(&descriptor))?;
        Ok(Self { raw, known: Known::new(device, program)? })
    }

    /// Sets the pipeline and its `arguments` on `pass`. If it returns an error, it has set nothing.
    pub fn set<'p, 'e, P>(
        &self,
        pass: &'p mut P,
        arguments: I::Arguments<'_, Wgpu>,
    ) -> Result<TypedPass<'p, I, P>, Error>
    where
        P: Pass + BorrowMut<wgpu::RayTracingPass<'e>>,
    {
        pass::check::<I>(self.known.program, &arguments)?;
        P::borrow_mut(pass).set_pipeline(&self.raw);
        Ok(self.known.bind(pass, &arguments))
    }

    /// Returns the pipeline without its interface's type.
    pub fn erase(self) -> RayTracingPipeline<I::Erased> {
        RayTracingPipeline { raw: self.raw, known: self.known.erase() }
    }
}

impl<I> Deref for RayTracingPipeline<I> {
    type Target = wgpu::RayTracingPipeline;

    fn deref(&self) -> &wgpu::RayTracingPipeline {
        &self.raw
    }
}
