//! Declares global variables with their decorations, and the entry point with its modes.

use crate::backend::stage_of;
use clsl_runtime::{Feature, PipelineKind};
use spirv::{Decoration, ExecutionMode as Mode, ExecutionModel, Op, StorageClass};

use super::translator::Translator;
use super::words::{Id, string};
use super::{guarantees, needs_table};
use base::arena::Handle;
use base::source::Span;
use ir::{
    BuiltIn, DepthChange, Domain, Global, InputPrimitive, Interpolation, Module, OutputPrimitive,
    Sampling, Scalar, Space, Spacing, Stage, Type, Winding,
};

impl Translator<'_> {
    /// Declares what the neighbouring stages are matched against, whether it is used or not. Any
    /// other global is declared when it is first used.
    pub fn declare_interface(&mut self) {
        for (handle, global) in self.module.globals.iter() {
            let of_vertices = global.space == Space::Input && self.module.is_per_vertex(global);
            let is_matched = matches!(global.space, Space::Output | Space::Payload);
            if global.options.location.is_some() || is_matched || of_vertices {
                self.global(handle);
            }
        }
    }

    pub fn global(&mut self, handle: Handle<Global>) -> Id {
        if self.globals[handle.index()] == 0 {
            let global = &self.module.globals[handle];
            let user = self.span;
            self.span = if global.span == Span::NONE { user } else { global.span };
            self.globals[handle.index()] = self.declare_global(global);
            self.span = user;
        }
        self.globals[handle.index()]
    }

    fn declare_global(&mut self, global: &Global) -> Id {
        let Global { space, ty, options, .. } = *global;
        let (class, pointer) = if options.built_in == Some(BuiltIn::HitAttributes) {
            let operands = [
                self.uses(needs_table::STORAGE_CLASSES, StorageClass::HitAttributeKHR as u32),
                self.ty(ty),
            ];
            (operands[0], self.unique_type(Op::TypePointer, &operands))
        } else {
            let pointer =
                self.without_sampler(global, ty).unwrap_or_else(|| self.pointer(space, ty, true));
            (self.storage_class(space) as u32, pointer)
        };
        let mut operands = vec![class];
        operands
            .extend(self.specialization(global).or_else(|| Some(self.constant(options.initial?))));
        let minor_version = self.profile.minor_version;
        operands.extend((space == Space::Workgroup && minor_version >= 6).then(|| self.null(ty)));
        let id = self.declare(Op::Variable, Some(pointer), &operands);
        self.name(id, &global.name);
        let source =
            options.location.filter(|_| space == Space::Output && self.module.options.dual_source);
        self.features.extend(source.map(|_| Feature::DualSourceBlending));
        let numbers = [
            (Decoration::Location, source.map_or(options.location, |_| Some(0))),
            (Decoration::Index, source),
            (Decoration::DescriptorSet, options.group),
            (Decoration::Binding, options.binding),
            (Decoration::InputAttachmentIndex, options.attachment),
        ];
        for (decoration, number) in numbers {
            number.into_iter().for_each(|number| self.decorate(id, decoration, &[number]));
        }
        if let Some(built_in) = options.built_in {
            self.decorate_built_in(id, global, built_in);
        }
        let (located, is_resource) = (options.location.is_some(), is_resource(self.module, global));
        let flags = [
            (Decoration::Flat, located && options.interpolation == Interpolation::Flat),
            (Decoration::NoPerspective, located && options.interpolation == Interpolation::Linear),
            (Decoration::Centroid, located && options.sampling == Sampling::Centroid),
            (Decoration::Sample, located && options.sampling == Sampling::Sample),
            (Decoration::Patch, global.is_of_patch()),
            (Decoration::PerPrimitiveEXT, options.per_primitive),
            (
                Decoration::NonWritable,
                (is_resource || (space == Space::Private && minor_version >= 4))
                    && !global.is_writable(),
            ),
            (Decoration::NonReadable, is_resource && !options.access().reads()),
        ];
        for (decoration, _) in flags.into_iter().filter(|(_, applies)| *applies) {
            self.decorate(id, decoration, &[]);
        }
        if is_resource && global.is_writable() {
            self.note_stores();
        }
        id
    }

    /// Notes that the stage may write a buffer or an image.
    pub fn note_stores(&mut self) {
        self.features.extend(match stage_of(self.module) {
            Stage::Fragment => Some(Feature::FragmentStores),
            stage if stage.pipeline() == PipelineKind::Graphics => Some(Feature::VertexStores),
            _ => None,
        });
    }

    /// Declares the constant that takes precedence over the mode `LocalSize`. Unlike the mode
    /// `LocalSizeId`, it needs no feature of the device.
    fn specialize_workgroup_size(&mut self) {
        let (module, constants) = (self.module, self.module.workgroup_constants());
        let Some(size) = module.options.workgroup_size.filter(|_| constants != [None; 3]) else {
            return;
        };
        let sides = [0, 1, 2].map(|axis| {
            let given = constants[axis].and_then(|it| self.specialization(&module.globals[it]));
            given.unwrap_or_else(|| self.uint(size[axis]))
        });
        let ty = self.ty(Type::Vector(Scalar::Uint, 3));
        let id = self.declare(Op::SpecConstantComposite, Some(ty), &sides);
        let built_in = self.uses(needs_table::BUILT_INS, spirv::BuiltIn::WorkgroupSize as u32);
        self.decorate(id, Decoration::BuiltIn, &[built_in]);
    }

    /// Under the GLSL450 memory model a barrier shows one invocation's writes to another only if
    /// the memory is coherent. That costs time, so a module without barriers goes without.
    pub fn decorate_coherent(&mut self) {
        for (handle, global) in self.module.globals.iter() {
            let id = self.globals[handle.index()];
            if self.orders_memory
                && id != 0
                && is_resource(self.module, global)
                && global.is_writable()
            {
                self.decorate(id, Decoration::Coherent, &[]);
            }
        }
        for (&block, &members) in self.written_blocks.iter().filter(|_| self.orders_memory) {
            for member in 0..members {
                self.decorations.add(
                    Op::MemberDecorate,
                    &[block, member],
                    &[Decoration::Coherent as u32],
                );
            }
        }
    }

    /// Each mode that the module asks for, with its kind of float and its feature.
    fn float_controls(&self) -> Vec<(Mode, Scalar, Feature)> {
        use Feature::*;
        const KINDS: [Scalar; 3] = [Scalar::Half, Scalar::Float, Scalar::Double];
        let has = |kind: &Scalar| self.shaped[*kind as usize].iter().any(|&id| id != 0);
        let mut rounded = self.module.options.rounding_mode_rte.clone();
        // Unasked, some drivers truncate a half. And some devices allow a module one rounding mode
        // only, for all its kinds of float.
        if rounded == [Scalar::Float] || has(&Scalar::Half) {
            rounded = KINDS.into_iter().filter(|it| has(it) || rounded.contains(it)).collect();
        }
        let controls = [
            (
                Mode::RoundingModeRTE,
                rounded,
                [RoundingModeRteFloat16, RoundingModeRteFloat32, RoundingModeRteFloat64],
            ),
            (
                Mode::SignedZeroInfNanPreserve,
                guarantees::observed_floats(self.module),
                [
                    SignedZeroInfNanPreserveFloat16,
                    SignedZeroInfNanPreserveFloat32,
                    SignedZeroInfNanPreserveFloat64,
                ],
            ),
        ];
        let each = |(mode, kinds, features): (_, Vec<Scalar>, [_; 3])| {
            kinds
                .into_iter()
                .map(move |kind| (mode, kind, features[kind.size().ilog2() as usize - 1]))
        };
        controls.into_iter().flat_map(each).collect()
    }

    /// Declares `main` as the entry point, once every function is translated.
    pub fn declare_entry_point(&mut self, main: Id) {
        let module = self.module;
        let model = match stage_of(module) {
            Stage::Vertex => ExecutionModel::Vertex,
            Stage::TessellationControl => ExecutionModel::TessellationControl,
            Stage::TessellationEvaluation => ExecutionModel::TessellationEvaluation,
            Stage::Geometry => ExecutionModel::Geometry,
            Stage::Fragment => ExecutionModel::Fragment,
            Stage::Compute => ExecutionModel::GLCompute,
            Stage::Task => {
                self.features.push(Feature::TaskShaders);
                ExecutionModel::TaskEXT
            }
            Stage::Mesh => ExecutionModel::MeshEXT,
            Stage::RayGeneration => ExecutionModel::RayGenerationKHR,
            Stage::Intersection => ExecutionModel::IntersectionKHR,
            Stage::AnyHit => ExecutionModel::AnyHitKHR,
            Stage::ClosestHit => ExecutionModel::ClosestHitKHR,
            Stage::Miss => ExecutionModel::MissKHR,
            Stage::Callable => ExecutionModel::CallableKHR,
        };
        let model = self.uses(needs_table::EXECUTION_MODELS, model as u32);
        let mut rest = string("main");
        // Before SPIR-V 1.4 an entry point lists only its inputs and outputs.
        let lists_all = self.profile.minor_version >= 4;
        let listed = module.globals.items().iter().zip(&self.globals).filter(|&(global, &id)| {
            id != 0 && (lists_all || matches!(global.space, Space::Input | Space::Output))
        });
        rest.extend(listed.map(|(_, id)| id).chain(self.samplers.values().filter(|_| lists_all)));
        rest.extend(self.payloads.values());
        self.uses_opcode(Op::EntryPoint, rest.len() + 2);
        self.entry_point.add(Op::EntryPoint, &[model, main], &rest);

        self.specialize_workgroup_size();
        let mut modes = stage_modes(module);
        for (mode, kind, feature) in self.float_controls() {
            modes.push((mode, vec![kind.width()]));
            self.features.push(feature);
        }
        if guarantees::needs_reconvergence(module) {
            modes.push((Mode::SubgroupUniformControlFlowKHR, Vec::new()));
        }
        for (mode, parameters) in modes {
            self.features.extend(match mode {
                Mode::Isolines => Some(Feature::TessellationIsolines),
                Mode::PointMode => Some(Feature::TessellationPointMode),
                Mode::SubgroupUniformControlFlowKHR => Some(Feature::SubgroupUniformControlFlow),
                _ => None,
            });
            let mode = self.uses(needs_table::EXECUTION_MODES, mode as u32);
            self.entry_point.add(Op::ExecutionMode, &[main, mode], &parameters);
        }
    }
}

/// Whether `global` is a storage buffer or a storage image.
pub(super) fn is_resource(module: &Module, global: &Global) -> bool {
    global.space == Space::Storage || matches!(module.types.handles(global.ty).0, Type::Image(..))
}

fn stage_modes(module: &Module) -> Vec<(Mode, Vec<u32>)> {
    let options = &module.options;
    let mut flags = Vec::new();
    let mut modes = Vec::new();
    modes.extend(options.workgroup_size.map(|size| (Mode::LocalSize, size.to_vec())));
    let vertices = options.output_vertices.or(options.max_vertices);
    modes.extend(vertices.map(|count| (Mode::OutputVertices, vec![count])));
    match stage_of(module) {
        Stage::Fragment => {
            flags.push(Mode::OriginUpperLeft);
            flags.extend(options.early_fragment_tests.then_some(Mode::EarlyFragmentTests));
            if module.built_in(Space::Output, BuiltIn::FragmentDepth).is_some() {
                flags.push(Mode::DepthReplacing);
                flags.extend(options.depth.map(|change| match change {
                    DepthChange::Greater => Mode::DepthGreater,
                    DepthChange::Less => Mode::DepthLess,
                }));
            }
        }
        Stage::Mesh => modes
            .extend(options.max_primitives.map(|count| (Mode::OutputPrimitivesEXT, vec![count]))),
        Stage::Geometry => modes.push((Mode::Invocations, vec![options.invocations.unwrap_or(1)])),
        Stage::TessellationEvaluation => {
            flags.push(match options.domain {
                None | Some(Domain::Triangles) => Mode::Triangles,
                Some(Domain::Quads) => Mode::Quads,
                Some(Domain::Isolines) => Mode::Isolines,
            });
            flags.push(match options.spacing {
                None | Some(Spacing::Equal) => Mode::SpacingEqual,
                Some(Spacing::FractionalEven) => Mode::SpacingFractionalEven,
                Some(Spacing::FractionalOdd) => Mode::SpacingFractionalOdd,
            });
            flags.push(match options.winding {
                None | Some(Winding::CounterClockwise) => Mode::VertexOrderCcw,
                Some(Winding::Clockwise) => Mode::VertexOrderCw,
            });
            flags.extend(options.point_mode.then_some(Mode::PointMode));
        }
        _ => {}
    }
    flags.extend(options.input.map(|input| match input {
        InputPrimitive::Points => Mode::InputPoints,
        InputPrimitive::Lines => Mode::InputLines,
        InputPrimitive::LinesAdjacency => Mode::InputLinesAdjacency,
        InputPrimitive::Triangles => Mode::Triangles,
        InputPrimitive::TrianglesAdjacency => Mode::InputTrianglesAdjacency,
    }));
    flags.extend(options.output.map(|output| match output {
        OutputPrimitive::Points => Mode::OutputPoints,
        OutputPrimitive::LineStrip => Mode::OutputLineStrip,
        OutputPrimitive::TriangleStrip => Mode::OutputTriangleStrip,
        OutputPrimitive::Lines => Mode::OutputLinesEXT,
        OutputPrimitive::Triangles => Mode::OutputTrianglesEXT,
    }));
    modes.extend(flags.into_iter().map(|flag| (flag, Vec::new())));
    modes
}
