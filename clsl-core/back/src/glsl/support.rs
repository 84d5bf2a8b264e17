//! Which version of GLSL each thing needs. The rest of the printer assumes that a module has
//! passed these checks.

use base::source::Span;
use clsl_runtime::GlslVersion::{self, Core450, Es300, Es310};
use clsl_runtime::Group;
use ir::passes::{ChosenTexture, MOST_SWITCHED_TEXTURES};
use ir::{
    Access, BuiltIn, Dimension, Function, Global, ImageFormat, Instruction, Interpolation, Literal,
    Module, Op, Sampling, Scalar, Signature, Space, Stage, Team, TextureShape, Type, Value,
};

use super::slots::Slots;
use super::textures::ShadowRead;
use crate::backend::{Error, refuse, stage_of};
use crate::text::calls::Calls;
use crate::text::sizes::{LARGE_CONSTANT, is_too_large};

/// How deep branches and loops may nest, which keeps drivers' parsers within their stacks.
const NESTING: usize = 255;

/// How deep WebGL2 lets structs nest.
const WEBGL_STRUCTS: u32 = 4;

/// More than any driver has.
const TEXTURE_UNITS: u32 = 1024;

/// What something needs: the oldest version that has it, if any, and its name as a noun phrase.
struct Need(Option<GlslVersion>, String);

fn es_310(what: impl Into<String>) -> Option<Need> {
    Some(Need(Some(Es310), what.into()))
}

fn desktop(what: impl Into<String>) -> Option<Need> {
    Some(Need(Some(Core450), what.into()))
}

fn lacking(what: impl Into<String>) -> Option<Need> {
    Some(Need(None, what.into()))
}

/// The oldest version that has all that `stages` use, or the refusal of the first thing that
/// `newest` lacks.
pub(super) fn oldest_version(
    stages: &[(&Module, Calls<'_>)],
    slots: &Slots,
    newest: GlslVersion,
) -> Result<GlslVersion, Error> {
    let mut oldest = Es300;
    let mut meet = |need: Option<Need>, span| match need {
        None => Ok(()),
        Some(Need(Some(version), _)) if version <= newest => {
            oldest = oldest.max(version);
            Ok(())
        }
        Some(Need(Some(Es310), what)) => refuse(what + ", for which GLSL ES 3.10 is needed", span),
        Some(Need(_, what)) => refuse(what, span),
    };
    if slots.texture_units() > TEXTURE_UNITS {
        return refuse(format!("more than {TEXTURE_UNITS} textures"), Span::NONE);
    }
    stages.iter().try_for_each(|(module, _)| meet(of_stage(module), Span::NONE))?;
    for (module, calls) in stages {
        let checker = Checker::new(module, slots, newest == Es300);
        for reached in calls.0.iter().rev() {
            let function = reached.function;
            for instruction in &reached.instructions {
                meet(checker.of_operation(function, instruction), instruction.span)?;
                for &operand in &instruction.operands {
                    meet(checker.of_operand(operand), instruction.span)?;
                }
                meet(checker.of_type(instruction.ty), instruction.span)?;
            }
            for ty in function.parameters.iter().map(|it| it.ty).chain([function.result]) {
                let is_pointer = matches!(ty, Type::Pointer(_));
                let need = if is_pointer {
                    lacking("a pointer as a function's parameter")
                } else {
                    checker.of_type(ty)
                };
                meet(need, function.span)?;
            }
        }
        for global in module.globals.items().iter().filter(|it| it.options.location.is_some()) {
            meet(checker.of_global(global), global.span)?;
        }
    }
    Ok(oldest)
}

/// Checks what is too large or too deep in `module`, as it is to be printed.
pub(super) fn check_sizes(module: &Module, calls: &Calls<'_>) -> Result<(), Error> {
    if let Some(deep) = calls.0.iter().find(|reached| reached.depth > NESTING) {
        let what = format!("branches and loops that nest more than {NESTING} deep");
        return refuse(what, deep.function.span);
    }
    let mut is_checked = vec![false; module.constants.len()];
    for (_, Instruction { operands, span, .. }) in calls.instructions() {
        let constants = operands.iter().filter_map(|&operand| match operand {
            Value::Global(global) => module.globals[global].options.initial,
            other => other.constant(),
        });
        for constant in constants {
            let is_new = !std::mem::replace(&mut is_checked[constant.index()], true);
            if is_new && is_too_large(module, &module.constants[constant]) {
                return refuse(LARGE_CONSTANT, *span);
            }
        }
    }
    Ok(())
}

fn of_stage(module: &Module) -> Option<Need> {
    match stage_of(module) {
        Stage::TessellationControl | Stage::TessellationEvaluation => {
            desktop("tessellation shaders")
        }
        Stage::Geometry => desktop("geometry shaders"),
        Stage::Compute => es_310("compute shaders"),
        Stage::Task | Stage::Mesh => lacking("mesh and task shaders"),
        Stage::RayGeneration
        | Stage::Intersection
        | Stage::AnyHit
        | Stage::ClosestHit
        | Stage::Miss
        | Stage::Callable => lacking("ray-tracing shaders"),
        _ if module.options.depth.is_some() => desktop(":depth"),
        _ if module.options.dual_source => desktop(":dual-source"),
        _ if module.options.early_fragment_tests => es_310(":early-fragment-tests"),
        Stage::Vertex | Stage::Fragment => None,
    }
}

/// Each `of_` method gives what its argument needs beyond GLSL ES 3.00.
struct Checker<'m> {
    module: &'m Module,
    slots: &'m Slots,
    /// Whether WebGL2's own limits apply.
    is_for_webgl: bool,
    /// The rarest kind of number that each struct holds, and how deep its structs nest.
    structs: Vec<(Scalar, u32)>,
}

impl<'m> Checker<'m> {
    fn new(module: &'m Module, slots: &'m Slots, is_for_webgl: bool) -> Self {
        let mut checker = Self { module, slots, is_for_webgl, structs: Vec::new() };
        for of in module.types.structs().items() {
            let members = of.members.iter().map(|member| checker.contents(member.ty));
            let (rarest, depth) =
                members.fold((Scalar::Bool, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
            checker.structs.push((rarest, depth + 1));
        }
        checker
    }

    /// As an entry of `structs`. In ES 3.00 an inner array is a struct too.
    fn contents(&self, ty: Type) -> (Scalar, u32) {
        match ty {
            Type::Array(array) => {
                let element = self.module.types[array].element;
                let (rarest, depth) = self.contents(element);
                (rarest, depth + u32::from(matches!(element, Type::Array(_))))
            }
            Type::Struct(of) => self.structs[of.index()],
            _ => (ty.scalar().unwrap_or(Scalar::Bool), 0),
        }
    }

    fn of_type(&self, ty: Type) -> Option<Need> {
        self.of_contents(self.module.types.as_pointer(ty).map_or(ty, |to| to.pointee), false)
    }

    /// A block is not one of the structs that WebGL2 counts.
    fn of_contents(&self, ty: Type, is_block: bool) -> Option<Need> {
        match self.contents(ty) {
            (Scalar::Half, _) => lacking("halves"),
            (Scalar::Int64 | Scalar::Uint64, _) => lacking("64-bit integers"),
            (Scalar::Double, _) => {
                desktop("doubles (a float pair, :dfloat, has nearly their precision)")
            }
            (_, depth) if self.is_for_webgl && depth > WEBGL_STRUCTS + u32::from(is_block) => {
                lacking(format!(
                    "structs and arrays of arrays that nest more than {WEBGL_STRUCTS} deep, \
                     which WebGL2 refuses"
                ))
            }
            _ => None,
        }
    }

    fn of_operand(&self, operand: Value) -> Option<Need> {
        match operand {
            Value::Global(global) => self.of_global(&self.module.globals[global]),
            Value::Constant(constant) => self.of_type(self.module.constants[constant].ty),
            _ => None,
        }
    }

    fn of_global(&self, global: &Global) -> Option<Need> {
        let Global { space, ty, options, .. } = *global;
        let is_rasterised = self.module.stage == Some(Stage::Fragment) && space == Space::Input;
        match (self.module.types.handles(ty).0, options.built_in) {
            (_, Some(built_in)) => of_built_in(built_in, space),
            _ if options.group.is_some_and(|group| group as usize >= Group::ALL.len()) => {
                lacking("a bind group past :group-7")
            }
            (Type::AccelerationStructure, _) => lacking("acceleration structures"),
            (Type::Image(..), _) if matches!(ty, Type::Array(_)) => {
                lacking("an array of storage images")
            }
            _ if space == Space::Storage && matches!(ty, Type::Array(_)) => {
                lacking("an array of buffers")
            }
            (Type::Sampler { .. }, _) => lacking("a sampler that is bound apart from its texture"),
            (Type::Texture(shape), _) => of_shape(shape)
                .or_else(|| shape.multisampled.then(|| es_310("multisampled textures"))?),
            (Type::Image(shape, format), _) => {
                of_image(shape, format, self.slots.image_access(global))
            }
            _ if options.location.is_some() && !self.is_plain(global) => {
                lacking("an input or output that is not a scalar or a vector of 32-bit numbers")
            }
            _ if options.sampling == Sampling::Sample => desktop(":sampling :sample"),
            _ if is_rasterised && options.interpolation == Interpolation::Linear => {
                desktop(":interpolation :linear at the centroid, or with no vertex shader")
            }
            _ => self
                .of_contents(ty, space.layout().is_some())
                .or_else(|| (space == Space::Storage).then(|| es_310("storage buffers"))?),
        }
    }

    /// Whether an input or an output is what lowering makes, for each vertex if need be.
    fn is_plain(&self, global: &Global) -> bool {
        let each =
            self.module.types.part(global.ty, 0).filter(|_| self.module.is_per_vertex(global));
        each.unwrap_or(global.ty).shape().is_some_and(|(scalar, _)| scalar != Scalar::Double)
    }

    fn of_operation(&self, function: &Function, instruction: &Instruction) -> Option<Need> {
        let (op, name) = (instruction.op, || instruction.op.name().to_uppercase());
        if let Some(chosen) = ChosenTexture::of(self.module, function, instruction) {
            return lacking(match chosen.count > MOST_SWITCHED_TEXTURES {
                true => {
                    format!("a computed index into more than {MOST_SWITCHED_TEXTURES} textures")
                }
                false => format!("{} of a texture at a computed index", name()),
            });
        }
        let offset = op.signature().offset_position().and_then(|at| instruction.operands.get(at));
        let offset = offset.and_then(|&offset| self.module.components(offset));
        let is_far = |each: &Literal| !matches!(each, Literal::Int(-8..=7));
        match (op, op.signature()) {
            (Op::Fetch, _) => None,
            (Op::FromAddress, _) => lacking("slices, which are device addresses"),
            // Which row comes first would depend on whether the picture is upside down.
            (Op::QuadBroadcast, _) if self.module.stage == Some(Stage::Fragment) => {
                lacking("QUAD-BROADCAST in a fragment shader")
            }
            (_, Signature::Atomic(_)) => match self
                .module
                .types
                .as_pointer(self.module.type_of(function, instruction.operands[0]))?
            {
                to if to.pointee == Type::FLOAT => lacking("an atomic on a float"),
                to if to.space == Space::Texel => desktop("an atomic on a storage image"),
                _ => None,
            },
            _ if offset.is_some_and(|it| it.iter().any(is_far)) => {
                lacking("an :offset outside -8 to 7")
            }
            (_, Signature::Compare(lod)) => {
                let Type::Texture(shape) = self.module.type_of(function, instruction.operands[0])
                else {
                    return None;
                };
                match ShadowRead::of(self.module, instruction, shape, lod) {
                    ShadowRead::Direct | ShadowRead::ByGradients => None,
                    ShadowRead::ByExtension if shape.arrayed => of_shape(shape),
                    ShadowRead::ByExtension => desktop(
                        "SAMPLE of a cube with :compare at another :level than the constant 0",
                    ),
                    ShadowRead::Impossible => {
                        lacking("SAMPLE of an array of cubes with :compare and :ddx")
                    }
                }
            }
            (Op::Gather | Op::GatherCompare, _) => es_310("GATHER"),
            (Op::MemoryBarrier | Op::MemoryBarrierBuffer | Op::MemoryBarrierImage, _) => {
                es_310(name())
            }
            (Op::TextureQueryLod | Op::DfdxFine | Op::DfdyFine | Op::FwidthFine, _)
            | (_, Signature::Interpolate(_)) => desktop(name()),
            _ if op.team() == Some(Team::Subgroup) => desktop("subgroups"),
            _ => None,
        }
    }
}

fn of_built_in(built_in: BuiltIn, space: Space) -> Option<Need> {
    match built_in {
        _ if built_in.is_of_subgroups() => desktop("subgroups"),
        BuiltIn::Layer | BuiltIn::ViewportIndex => desktop("a primitive's layer or viewport index"),
        BuiltIn::DrawIndex => desktop("DRAW-INDEX"),
        BuiltIn::ShadingRate => lacking("shading rates"),
        BuiltIn::ViewIndex
        | BuiltIn::BaseVertex
        | BuiltIn::Barycentrics
        | BuiltIn::LinearBarycentrics => lacking(built_in.name().to_uppercase()),
        BuiltIn::HelperInvocation => es_310("HELPER-INVOCATION-P"),
        BuiltIn::ClipDistances | BuiltIn::SampleMask if space == Space::Output => {
            desktop(format!("SET-{}", built_in.name().to_uppercase()))
        }
        BuiltIn::SampleMask
        | BuiltIn::SampleIndex
        | BuiltIn::SamplePosition
        | BuiltIn::PrimitiveId => desktop(built_in.name().to_uppercase()),
        _ => None,
    }
}

/// What a shape needs, as a texture's or a storage image's.
fn of_shape(shape: TextureShape) -> Option<Need> {
    match shape.dimension {
        Dimension::Buffer => desktop("texel buffers"),
        Dimension::Subpass => lacking("subpass inputs"),
        Dimension::D1 => desktop("one-dimensional textures and images"),
        Dimension::Cube if shape.arrayed => desktop("arrays of cubes"),
        _ if shape.multisampled && shape.arrayed => desktop("arrays of multisampled textures"),
        _ => None,
    }
}

fn of_image(shape: TextureShape, format: ImageFormat, access: Access) -> Option<Need> {
    of_shape(shape).or_else(|| match format.name().split_once('-') {
        _ if shape.multisampled => desktop("multisampled storage images"),
        Some(("r32", _)) => es_310("storage images"),
        Some(("rgba32" | "rgba8", _) | ("rgba16", "float" | "sint" | "uint")) => match access {
            Access::ReadWrite => desktop(format!(
                "a storage image of {format} that is both read and written (one of a single \
                 32-bit channel can be)"
            )),
            _ => es_310("storage images"),
        },
        _ => desktop(format!("a storage image of {format}")),
    })
}
