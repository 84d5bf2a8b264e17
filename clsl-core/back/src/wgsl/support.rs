//! What WGSL lacks. The rest of the printer assumes that a module has passed these checks.

use crate::backend::{refuse, stage_of};
use clsl_runtime::Group;

use crate::backend::Error;
use crate::text::calls::{Calls, Reached};
use crate::text::sizes::{LARGE_CONSTANT, is_too_large};
use crate::text::uses;
use base::arena::Handle;
use base::limits::{CONSTRUCTED_ELEMENTS, PARAMETERS};
use base::source::Span;
use ir::{
    BuiltIn, Cases, Constant, Detail, Dimension, Effect, Event, Function, Global, Instruction,
    Literal, Lod, Module, Op, Scalar, Signature, Space, Stage, TexelKind, TextureShape, Type,
    Value,
};

/// How deep WGSL's statements may nest.
pub(super) const NESTING: usize = 127;

const MEMBERS: usize = 1023;
/// Tint's limit on an array that is not in a buffer.
const HELD_ELEMENTS: u32 = 65_535;
/// WGSL's limit on a constant's id. No device has so many bindings or locations.
const HIGHEST_NUMBER: u32 = 65_535;
/// naga's limit, which is far past any device's.
const WORKGROUP_SIDE: u32 = 1 << 14;

const DOUBLES: &str = "doubles (a float pair, :dfloat, has nearly their precision)";

pub(super) fn too_deep<T>(function: &Function) -> Result<T, Error> {
    refuse(format!("branches and loops that nest past its limit of {NESTING}"), function.span)
}

pub(super) fn check_stage(module: &Module) -> Result<(), Error> {
    match stage_of(module) {
        Stage::Vertex if module.is_hosted() => Ok(()),
        Stage::TessellationControl | Stage::TessellationEvaluation => {
            refuse("tessellation shaders", Span::NONE)
        }
        Stage::Geometry => refuse("geometry shaders", Span::NONE),
        Stage::Vertex if module.built_in(Space::Output, BuiltIn::Position).is_none() => {
            refuse("a vertex shader that gives no position", Span::NONE)
        }
        _ if module.options.workgroup_size.iter().flatten().any(|&side| side > WORKGROUP_SIDE) => {
            refuse(format!("a workgroup with a side of more than {WORKGROUP_SIDE}"), Span::NONE)
        }
        Stage::Compute if has_subgroup_ids_in_a_grid(module) => refuse(
            "a subgroup's ids in a workgroup of several dimensions whose size is specialized",
            Span::NONE,
        ),
        Stage::Intersection => refuse("intersection shaders", Span::NONE),
        Stage::Callable => refuse("callable shaders", Span::NONE),
        Stage::AnyHit
            if module.entry_point.is_some_and(|it| module.functions[it].result != Type::Void) =>
        {
            refuse("an any-hit shader that may reject a hit", Span::NONE)
        }
        _ => Ok(()),
    }
}

fn has_subgroup_ids_in_a_grid(module: &Module) -> bool {
    let is_line = matches!(
        (module.options.workgroup_size, module.options.workgroup_constants),
        (Some([_, 1, 1]), [_, None, None])
    );
    !is_line && ir::passes::asks_for_subgroup_ids(module)
}

/// Checks the type of a resource that a layout must have, whether a stage uses it or not.
pub(super) fn check_fixed(ty: Type) -> Result<(), Error> {
    of_handle(ty).map_or(Ok(()), |lack| refuse(lack, Span::NONE))
}

/// Checks the types and operations of `module`, before the passes that work round other limits.
pub(super) fn check_as_written(module: &Module, calls: &Calls<'_>) -> Result<(), Error> {
    for (_, Global { options, span, .. }) in module.globals.iter() {
        let numbers = [options.binding, options.sampler, options.location, options.specialization];
        if numbers.into_iter().flatten().any(|number| number > HIGHEST_NUMBER) {
            return refuse(
                format!("a binding, a location or a constant's id past {HIGHEST_NUMBER}"),
                *span,
            );
        }
    }
    let mut checker = Checker { module, structs: Vec::new() };
    for (_, of) in module.types.structs().iter() {
        let inner = of.members.iter().find_map(|member| checker.of_type(member.ty));
        let wide = (of.members.len() > MEMBERS).then_some("a struct of more than 1023 slots");
        checker.structs.push(inner.or(wide));
    }
    calls.0.iter().rev().try_for_each(|reached| checker.function(reached))?;
    fences(module, calls)?;
    let mut interface = module
        .globals
        .iter()
        .filter(|(_, each)| matches!(each.space, Space::Output | Space::Payload));
    interface.try_for_each(|(_, each)| {
        checker.of_global(each).map_or(Ok(()), |lack| refuse(lack, each.span))
    })
}

/// Checks what is too large or too deep in `module`, as it is to be printed.
pub(super) fn check_sizes(module: &Module, calls: &Calls<'_>) -> Result<(), Error> {
    if let Some(deep) = calls.0.iter().find(|reached| reached.depth > NESTING) {
        return too_deep(deep.function);
    }
    let of_operand = |&operand: &Value| match operand {
        Value::Constant(constant) => of_constant(module, constant),
        Value::Global(global) => {
            let Global { space, ty, options, .. } = &module.globals[global];
            let held = (space.layout().is_none() && *space != Space::Handle).then_some(*ty);
            options.initial.and_then(|it| of_constant(module, it)).or(of_held(module, held?))
        }
        _ => None,
    };
    for (_, Instruction { op, ty, operands, detail, span, .. }) in calls.instructions() {
        let own = match (op, detail) {
            (Op::Construct, _) if operands.len() > CONSTRUCTED_ELEMENTS as usize => {
                Some("an array made of more than 2047 elements")
            }
            (_, Detail::Cases(cases)) if cases.keys.concat().len() > Cases::MOST_KEYS => {
                Some("a switch of more than 1023 keys")
            }
            (Op::Var, _) => module.types.as_pointer(*ty).and_then(|to| of_held(module, to.pointee)),
            _ => of_held(module, *ty),
        };
        if let Some(lack) = own.or_else(|| first_lack(operands, &of_operand)) {
            return refuse(lack, *span);
        }
    }
    Ok(())
}

/// The first thing that WGSL lacks for a constant or a global among `operands`.
fn first_lack(
    mut operands: &[Value],
    of: &dyn Fn(&Value) -> Option<&'static str>,
) -> Option<&'static str> {
    while let [operand, later @ ..] = operands {
        if let Value::Constant(_) | Value::Global(_) = operand
            && let Some(lack) = of(operand)
        {
            return Some(lack);
        }
        operands = later;
    }
    None
}

/// What WGSL lacks for a value or a variable of type `ty` that is in no buffer.
fn of_held(module: &Module, ty: Type) -> Option<&'static str> {
    match ty {
        Type::Array(array) if module.types[array].length > Some(HELD_ELEMENTS) => {
            Some("an array of more than 65535 elements outside a buffer")
        }
        Type::Array(array) => of_held(module, module.types[array].element),
        Type::Struct(of) => module.types[of].members.iter().find_map(|it| of_held(module, it.ty)),
        _ => None,
    }
}

/// Zeros are written as `T()`, so only other constants have the limits of a constructor.
fn of_constant(module: &Module, constant: Handle<Constant>) -> Option<&'static str> {
    let constant = Some(&module.constants[constant]).filter(|it| !it.ty.is_numeric())?;
    if module.types.part_count(constant.ty)? > CONSTRUCTED_ELEMENTS && !constant.is_zero() {
        return Some("a constant array of more than 2047 elements");
    }
    match is_too_large(module, constant) {
        true => Some(LARGE_CONSTANT),
        false => of_held(module, constant.ty),
    }
}

/// Each `of_` method gives what WGSL lacks for its argument, as a noun phrase.
struct Checker<'m> {
    module: &'m Module,
    /// The answer for each struct.
    structs: Vec<Option<&'static str>>,
}

impl Checker<'_> {
    fn function(&self, reached: &Reached<'_>) -> Result<(), Error> {
        let function = reached.function;
        for instruction in &reached.instructions {
            if let Some(lack) = self.of_instruction(function, instruction) {
                return refuse(lack, instruction.span);
            }
        }
        if reached.has(is_memory_barrier) {
            let inner = reached.instructions.iter().flat_map(|it| it.detail.blocks());
            let mut blocks = inner.chain([&function.body]);
            blocks.try_for_each(|&block| barriers(function, &function.blocks[block].0))?;
        }
        returns(function)?;
        atomics(self.module, reached)?;
        let of_parameter = |ty| match ty {
            Type::Pointer(_) => Some("a pointer as a function's parameter"),
            _ => self.of_type(ty),
        };
        let types = function.parameters.iter().map(|each| each.ty).chain([function.result]);
        match types.filter_map(of_parameter).next() {
            Some(lack) => refuse(lack, function.span),
            None if function.parameters.len() > PARAMETERS => {
                refuse(format!("a function of more than {PARAMETERS} parameters"), function.span)
            }
            None => Ok(()),
        }
    }

    fn of_type(&self, ty: Type) -> Option<&'static str> {
        match ty {
            Type::Array(array) => self.of_type(self.module.types[array].element),
            Type::Struct(of) => self.structs.get(of.index()).copied().flatten(),
            Type::Pointer(pointer) => self.of_type(self.module.types[pointer].pointee),
            Type::Texture(_) | Type::Image(..) => of_handle(ty),
            _ => (ty.scalar() == Some(Scalar::Double)).then_some(DOUBLES),
        }
    }

    fn of_global(&self, global: &Global) -> Option<&'static str> {
        let crosses = matches!(global.space, Space::Input | Space::Output);
        let each = self
            .module
            .types
            .part(global.ty, 0)
            .filter(|_| self.module.is_per_vertex(global))
            .unwrap_or(global.ty);
        match global.options.built_in {
            Some(BuiltIn::PointSize) => Some("a point's size"),
            Some(BuiltIn::Layer) => Some("a primitive's layer"),
            Some(BuiltIn::ViewportIndex) => Some("a primitive's viewport index"),
            Some(BuiltIn::ShadingRate) => Some("shading rates"),
            Some(BuiltIn::BaseVertex) => Some("BASE-VERTEX"),
            Some(BuiltIn::BaseInstance) => Some("BASE-INSTANCE"),
            // naga takes the two for one built-in.
            Some(BuiltIn::LinearBarycentrics)
                if self.module.built_in(Space::Input, BuiltIn::Barycentrics).is_some() =>
            {
                Some("BARYCENTRICS and LINEAR-BARYCENTRICS in one shader")
            }
            Some(BuiltIn::PointCoord) => Some("POINT-COORD"),
            Some(BuiltIn::SamplePosition) => Some("SAMPLE-POSITION"),
            Some(BuiltIn::HelperInvocation) => Some("HELPER-INVOCATION-P"),
            Some(_) => None,
            _ if crosses && each.shape().is_none() => {
                Some("an input or output that is not a scalar or a vector")
            }
            _ if global.options.group.is_some_and(|at| at as usize >= Group::ALL.len()) => {
                Some("a bind group past :group-7")
            }
            _ if global.space == Space::Payload
                && self.module.has_workgroups()
                && self.is_under_a_word(global.ty) =>
            {
                Some("a task payload of less than four bytes")
            }
            _ if global.space == Space::Push && self.holds_array(global.ty) => {
                Some("an array among the push constants")
            }
            _ if global.space == Space::Handle
                && !global.options.is_bare()
                && matches!(self.module.types.handles(global.ty), (Type::Texture(shape), Some(_))
                    if shape.has_levels()) =>
            {
                Some("an array of textures with a sampler each")
            }
            _ => self.of_type(global.ty),
        }
    }

    /// naga counts one byte for a boolean.
    fn is_under_a_word(&self, ty: Type) -> bool {
        fn size(types: &ir::Types, ty: Type) -> u32 {
            match ty {
                Type::Scalar(Scalar::Bool) => 1,
                Type::Scalar(scalar) => scalar.size(),
                _ => {
                    let parts = (0..types.part_count(ty).unwrap_or(0).min(4))
                        .filter_map(|it| types.part(ty, it));
                    parts.fold(0, |sum, part| if sum < 4 { sum + size(types, part) } else { sum })
                }
            }
        }
        size(&self.module.types, ty) < 4
    }

    fn holds_array(&self, ty: Type) -> bool {
        match ty {
            Type::Struct(of) => {
                self.module.types[of].members.iter().any(|it| self.holds_array(it.ty))
            }
            _ => matches!(ty, Type::Array(_)),
        }
    }

    fn of_instruction(
        &self,
        function: &Function,
        instruction: &Instruction,
    ) -> Option<&'static str> {
        let of_operand = |&operand: &Value| match operand {
            Value::Global(global) => self.of_global(&self.module.globals[global]),
            Value::Constant(constant) => self.of_type(self.module.constants[constant].ty),
            _ => None,
        };
        let own = match instruction.op {
            Op::FromAddress => Some("slices, which are device addresses"),
            Op::CallShader => Some("CALL-SHADER"),
            Op::TextureQueryLod => Some("TEXTURE-QUERY-LOD"),
            Op::InterpolateAtCentroid => Some("INTERPOLATE-AT-CENTROID"),
            Op::InterpolateAtSample => Some("INTERPOLATE-AT-SAMPLE"),
            Op::InterpolateAtOffset => Some("INTERPOLATE-AT-OFFSET"),
            _ => match instruction.operands.first().map(|&at| self.module.type_of(function, at)) {
                Some(Type::Texture(shape)) => self.of_read(instruction, shape),
                _ => None,
            },
        };
        own.or_else(|| first_lack(&instruction.operands, &of_operand))
            .or_else(|| self.of_type(instruction.ty))
    }

    fn of_read(&self, read: &Instruction, shape: TextureShape) -> Option<&'static str> {
        let signature = read.op.signature();
        let offset = signature.offset_position().and_then(|at| read.operands.get(at));
        let offset = offset.and_then(|&offset| self.module.components(offset));
        let far = |each: &Literal| !matches!(each, Literal::Int(-8..=7));
        let at_top = || self.module.literal(read.operands[3]) == Some(Literal::Float(0.0));
        Some(match signature {
            // The offset is added to the texel's position.
            Signature::Fetch => return None,
            _ if offset.as_ref().is_some_and(|offset| offset.iter().any(far)) => {
                "an :offset outside -8 to 7"
            }
            Signature::Sample(_) if shape.texel != TexelKind::Float => {
                "SAMPLE of an integer texture (use FETCH or GATHER)"
            }
            Signature::Sample(lod)
                if shape.dimension == Dimension::D1
                    && (offset.is_some() || matches!(lod, Lod::Bias | Lod::Grad)) =>
            {
                "SAMPLE of a one-dimensional texture with :bias, :ddx or :offset"
            }
            Signature::Compare(Lod::Bias | Lod::Grad) => "SAMPLE with :compare and :bias or :ddx",
            Signature::Compare(Lod::Level) if !at_top() => {
                "SAMPLE with :compare and a :level other than the constant 0"
            }
            _ => return None,
        })
    }
}

fn of_handle(ty: Type) -> Option<&'static str> {
    match ty {
        Type::Texture(shape) => of_shape(shape),
        Type::Image(shape, _) if shape.dimension == Dimension::Cube => Some("cube storage images"),
        Type::Image(shape, _) if shape.multisampled => Some("multisampled storage images"),
        Type::Image(shape, _) => of_shape(shape),
        _ => None,
    }
}

fn of_shape(shape: TextureShape) -> Option<&'static str> {
    match shape.dimension {
        Dimension::Buffer => Some("texel buffers"),
        Dimension::Subpass => Some("subpass inputs"),
        Dimension::D1 if shape.arrayed => Some("arrays of one-dimensional textures or images"),
        Dimension::D1 if shape.shadow => Some("one-dimensional shadow textures"),
        _ if shape.multisampled && shape.arrayed => Some("arrays of multisampled textures"),
        _ => None,
    }
}

/// wgpu's atomics on floats and on texels are only some of those on integers.
fn atomics(module: &Module, reached: &Reached<'_>) -> Result<(), Error> {
    if !reached.has(Op::is_atomic) {
        return Ok(());
    }
    let (function, uses) = (reached.function, uses::of(reached.function));
    for (handle, atomic) in function.statements().filter(|it| it.1.op.is_atomic()) {
        let pointer = module.types.as_pointer(module.type_of(function, atomic.operands[0]));
        let lack = match (pointer.map(|to| (to.space, to.pointee)), atomic.op) {
            (Some((Space::Texel, Type::FLOAT)), _) => "an atomic on a storage image of floats",
            (
                Some((Space::Texel, _)),
                Op::AtomicExchange | Op::AtomicCompareExchange | Op::AtomicLoad | Op::AtomicStore,
            ) => "an atomic exchange, load or store of a texel",
            (Some((Space::Texel, _)), _) if uses[handle.index()].count > 0 => {
                "the value that an atomic on a texel returns"
            }
            (Some((Space::Workgroup, Type::FLOAT)), _) => "an atomic on a shared float",
            (Some((_, Type::FLOAT)), Op::AtomicMin | Op::AtomicMax) => {
                "ATOMIC-MIN or ATOMIC-MAX of a float"
            }
            _ => continue,
        };
        return refuse(lack, atomic.span);
    }
    Ok(())
}

/// Whether `op` orders memory without waiting for the workgroup.
pub(super) fn is_memory_barrier(op: Op) -> bool {
    matches!(
        op,
        Op::MemoryBarrier
            | Op::MemoryBarrierBuffer
            | Op::MemoryBarrierImage
            | Op::MemoryBarrierShared
            | Op::GroupMemoryBarrier
    )
}

/// Each of WGSL's barriers waits for the workgroup, so a memory barrier can stand only beside a
/// `:barrier`, which then does the work of both.
fn barriers(function: &Function, block: &[Handle<Instruction>]) -> Result<(), Error> {
    let (mut waits, mut orders) = (false, None);
    for instruction in block.iter().map(|&handle| &function.instructions[handle]) {
        match instruction.op {
            Op::Barrier => waits = true,
            op if is_memory_barrier(op) => orders = orders.or(Some(instruction)),
            op if op.effect() == Effect::None => {}
            _ => match (std::mem::take(&mut waits), orders.take()) {
                (false, Some(alone)) => {
                    let name = alone.op.name().to_uppercase();
                    return refuse(format!("{name} without a BARRIER beside it"), alone.span);
                }
                _ => continue,
            },
        }
    }
    Ok(())
}

/// WGSL's barriers order memory within one workgroup. That is all that a fence for the whole device
/// can be used for, unless an atomic on a buffer tells one workgroup of another's progress.
fn fences(module: &Module, calls: &Calls<'_>) -> Result<(), Error> {
    let is_fence =
        |op| matches!(op, Op::MemoryBarrier | Op::MemoryBarrierBuffer | Op::MemoryBarrierImage);
    let signals = |(function, each): (&Function, &Instruction)| {
        each.op.is_atomic()
            && (module.types.as_pointer(module.type_of(function, each.operands[0])))
                .is_some_and(|pointer| pointer.space == Space::Storage)
    };
    if !calls.has(is_fence) {
        return Ok(());
    }
    match calls.instructions().find(|(_, each)| is_fence(each.op)) {
        Some((_, fence)) if calls.instructions().any(signals) => refuse(
            format!(
                "{} beside atomics on a buffer, since WGSL orders memory within one workgroup only \
                 (BARRIER alone does that; between workgroups, use a second dispatch)",
                fence.op.name().to_uppercase()
            ),
            fence.span,
        ),
        _ => Ok(()),
    }
}

fn returns(function: &Function) -> Result<(), Error> {
    let may_return = |it: &Instruction| match (it.op, &it.detail) {
        (Op::Loop, &Detail::Blocks([_, continuing])) => {
            !matches!(function.blocks[continuing].0[..],
            [only] if function.instructions[only].op == Op::NextIteration)
        }
        _ => false,
    };
    if !function.may_have(&may_return) {
        return Ok(());
    }
    let mut continuing = 0;
    for event in function.walk() {
        let (Event::Instruction(handle) | Event::Middle(handle) | Event::End(handle)) = event;
        let Instruction { op, span, .. } = function.instructions[handle];
        match (event, op) {
            (Event::Middle(_), Op::Loop) => continuing += 1,
            (Event::End(_), Op::Loop) => continuing -= 1,
            (_, Op::Return) if continuing > 0 => {
                return refuse("a return from a loop's continuing block", span);
            }
            _ => {}
        }
    }
    Ok(())
}
