//! Translates the instructions that are neither constructs nor terminators.

use spirv::{Decoration, GlslStd450Op as Glsl, MemorySemantics, Op, Scope, StorageClass};

use super::barriers;
use super::interface::is_resource;
use super::layout::TypeLayout;
use super::needs_table;
use super::translator::Translator;
use super::words::{Id, Section};
use base::arena::Handle;
use base::few::Few;
use ir::{Detail, Function, Instruction, Opcode, Scalar, Signature, Space, Type, Value};

/// The code of one function. Its variables go straight to the translator's section, which ends at
/// the function's first label, and `body` follows them there.
pub(super) struct Code<'t, 'm> {
    pub translator: &'t mut Translator<'m>,
    pub function: &'m Function,
    pub body: Section,
    parameters: Vec<Id>,
    results: Vec<Id>,
    /// Whether each result is used as a whole, once that has been asked.
    used_whole: Option<Box<[bool]>>,
    variables: usize,
    /// Room for the operands of one instruction after another.
    ids: Vec<Id>,
}

impl<'t, 'm> Code<'t, 'm> {
    pub fn new(
        translator: &'t mut Translator<'m>,
        function: &'m Function,
        parameters: Vec<Id>,
    ) -> Self {
        let results = vec![0; function.instructions.len()];
        let body = Section(Vec::with_capacity(6 * results.len()));
        let (used_whole, variables, ids) = (None, 0, Vec::new());
        Self { translator, function, body, parameters, results, used_whole, variables, ids }
    }

    pub fn value(&mut self, value: Value) -> Id {
        match value {
            Value::Constant(constant) => self.translator.constant(constant),
            Value::Global(global) => self.translator.global(global),
            Value::Parameter(index) => self.parameters[index as usize],
            Value::Instruction(handle) => self.results[handle.index()],
        }
    }

    pub fn values(&mut self, values: &[Value]) -> Few<Id> {
        let mut ids = Few::new();
        for &value in values {
            ids.push(self.value(value));
        }
        ids
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.translator.module.type_of(self.function, value)
    }

    pub fn define(&mut self, handle: Handle<Instruction>, id: Id) {
        self.results[handle.index()] = id;
        if let Some(name) = &self.function.instructions[handle].name {
            self.translator.name(id, name);
        }
    }

    /// Emits an instruction that has no result.
    pub fn emit(&mut self, op: Op, operands: &[u32]) {
        self.translator.uses_opcode(op, operands.len());
        self.body.add(op, operands, &[]);
    }

    /// Emits an instruction that has one.
    pub fn compute(&mut self, op: Op, ty: Type, operands: &[u32]) -> Id {
        let ty = self.translator.ty(ty);
        self.compute_as(op, ty, operands)
    }

    pub fn compute_as(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        self.translator.uses_opcode(op, operands.len() + 2);
        let id = self.translator.id();
        self.body.add(op, &[ty, id], operands);
        id
    }

    fn extended(&mut self, op: Glsl, ty: Type, operands: &[Id]) -> Id {
        let head = [self.translator.glsl(), self.translator.uses(needs_table::GLSL, op as u32)];
        let (ty, id) = (self.translator.ty(ty), self.translator.id());
        self.translator.uses_opcode(Op::ExtInst, operands.len() + 4);
        self.body.add(Op::ExtInst, &[ty, id, head[0], head[1]], operands);
        id
    }

    /// Emits what the table of operations has for `op` of operands of kind `scalar`.
    pub fn by_table(&mut self, op: ir::Op, scalar: Scalar, ty: Type, operands: &[u32]) -> Id {
        match op.opcode(scalar) {
            Some(Opcode::Core(op)) if ty == Type::Void => {
                self.emit(op, operands);
                0
            }
            Some(Opcode::Core(op)) => self.compute(op, ty, operands),
            Some(Opcode::Glsl(op)) => self.extended(op, ty, operands),
            None => unreachable!("no {op} of a {scalar} passes the verifier and the polyfills"),
        }
    }

    pub fn instruction(&mut self, handle: Handle<Instruction>) {
        let instruction = &self.function.instructions[handle];
        let mut ids = std::mem::take(&mut self.ids);
        ids.clear();
        let id = self.translate(handle, &mut ids);
        self.ids = ids;
        if instruction.exact || self.translator.verbatim.covers(instruction) {
            self.translator.decorate(id, Decoration::NoContraction, &[]);
        }
        if instruction.ty != Type::Void {
            self.define(handle, id);
        }
    }

    fn translate(&mut self, handle: Handle<Instruction>, ids: &mut Vec<Id>) -> Id {
        let instruction = &self.function.instructions[handle];
        let Instruction { op, ty, ref operands, ref detail, .. } = *instruction;
        if let (ir::Op::Load, &[Value::Global(global)]) = (op, &operands[..])
            && let Some(constant) =
                self.translator.specialization(&self.translator.module.globals[global])
        {
            return constant;
        }
        for &operand in operands {
            // What a negative index reaches is undefined, but SPIR-V allows no such constant.
            let is_negative = op == ir::Op::Access
                && matches!(self.translator.module.literal(operand), Some(ir::Literal::Int(..0)));
            ids.push(if is_negative { self.translator.uint(0) } else { self.value(operand) });
        }
        if matches!(op, ir::Op::Load | ir::Op::Access)
            && let Some(id) = self.reach_handle(instruction, ids)
        {
            return id;
        }
        if op == ir::Op::Access
            && let Some(id) = self.reach_buffer(instruction, ids)
        {
            return id;
        }
        if let Some(id) = self.ray_operation(instruction, ids) {
            return id;
        }
        let first = operands.first().map_or(Type::Void, |&operand| self.type_of(operand));
        let scalar = first.scalar().or(ty.scalar()).unwrap_or(Scalar::Uint);
        match (op, detail) {
            // The sampler joins the texture at each read, which SPIR-V wants in the same block.
            (ir::Op::WithSampler, _) => return ids[0],
            _ if matches!(first, Type::Texture(_) | Type::Image(..)) => {
                return self.image_operation(instruction, first, ids);
            }
            (ir::Op::WorkgroupUniformLoad, _) => return self.workgroup_uniform_load(ty, ids[0]),
            _ if op.team() == Some(ir::Team::Subgroup) => {
                return self.subgroup_operation(op, scalar, ty, ids);
            }
            (ir::Op::Debugging, _) => {
                let ty = self.translator.ty(ty);
                return self.translator.declare(Op::ConstantTrue, Some(ty), &[]);
            }
            (_, Detail::Text(control)) => return self.message(instruction, control, ids),
            (ir::Op::Convert, _) => return self.convert(scalar, ty, ids),
            (ir::Op::TexelPointer, _) => return self.texel_pointer(instruction, ids),
            (ir::Op::FromAddress, _) => return self.at_address(ty, ids[0]),
            (ir::Op::Construct, _) if first == ty => return self.compute(Op::CopyObject, ty, ids),
            // `OpKill` ends a block, and may not stand everywhere that a call may.
            (ir::Op::Discard, _) if self.translator.profile.kills() => {
                let kill = self.translator.kill.unwrap_or_else(|| self.translator.id());
                self.translator.kill = Some(kill);
                return self.compute(Op::FunctionCall, Type::Void, &[kill]);
            }
            (ir::Op::Var, _) => return self.variable(ty),
            (ir::Op::Load | ir::Op::Store, _) => {
                if let Some(id) = self.copy_of_laid_out(handle, operands[0], ids) {
                    return id;
                }
                ids.extend(self.memory_operands(operands[0]));
            }
            (_, &Detail::Callee(callee)) => {
                ids.insert(0, self.translator.functions[callee.index()]);
                return self.compute(Op::FunctionCall, ty, ids);
            }
            (ir::Op::Splat, _) => {
                ids.resize(ty.shape().map_or(1, |(_, width)| width.into()), ids[0])
            }
            (ir::Op::Swizzle, _) => ids.push(ids[0]),
            (ir::Op::Insert, _) => ids.swap(0, 1),
            (ir::Op::ArrayLength, _) => {
                let types = &self.translator.module.types;
                let members = types.as_pointer(first).and_then(|to| types.part_count(to.pointee));
                ids.extend(members.map(|count| count - 1));
            }
            _ => match op.signature() {
                Signature::Atomic(_) => return self.atomic(op, ty, first, ids),
                Signature::Nothing => *ids = self.barrier_operands(op),
                _ => {}
            },
        }
        if let Detail::Indexes(indexes) = detail {
            ids.extend_from_slice(indexes);
        }
        self.by_table(op, scalar, ty, ids)
    }

    fn variable(&mut self, pointer: Type) -> Id {
        self.variables += 1;
        self.translator.limit(self.variables, 524_287, "variables of one function");
        let (ty, id) = (self.translator.ty(pointer), self.translator.id());
        self.translator.code.add(Op::Variable, &[ty, id, StorageClass::Function as u32], &[]);
        id
    }

    /// Loads or stores an array or a struct of a buffer, whose type is not that of the value.
    fn copy_of_laid_out(
        &mut self,
        handle: Handle<Instruction>,
        pointer: Value,
        ids: &[Id],
    ) -> Option<Id> {
        let to = self.translator.module.types.as_pointer(self.type_of(pointer))?;
        let form = TypeLayout::of(to.space, self.is_whole(pointer));
        if form == TypeLayout::Plain || !matches!(to.pointee, Type::Array(_) | Type::Struct(_)) {
            return None;
        }
        let laid_out = self.translator.laid_out_type(to.pointee, form);
        let aligned = self.memory_operands(pointer);
        let Some(&value) = ids.get(1) else {
            let loaded = self.compute_as(
                Op::Load,
                laid_out,
                &Few::from_iter([ids[0]].into_iter().chain(aligned)),
            );
            let used_whole = self.used_whole.get_or_insert_with(|| used_whole(self.function));
            return Some(match used_whole[handle.index()] {
                true => self.compute(Op::CopyLogical, to.pointee, &[loaded]),
                false => loaded,
            });
        };
        let copy = self.compute_as(Op::CopyLogical, laid_out, &[value]);
        self.emit(Op::Store, &Few::from_iter([ids[0], copy].into_iter().chain(aligned)));
        Some(copy)
    }

    fn convert(&mut self, from: Scalar, ty: Type, ids: &[Id]) -> Id {
        let (to, width) = ty.shape().expect("a conversion gives a scalar or a vector");
        let op = conversion(from, to);
        if op == Op::UConvert && to.is_signed() {
            // That instruction gives only unsigned integers.
            let unsigned = self.compute(op, Type::shaped(to.unsigned(), width), ids);
            return self.compute(Op::Bitcast, ty, &[unsigned]);
        }
        self.compute(op, ty, ids)
    }

    fn barriers_follow_a_use(&mut self) -> bool {
        let Translator { module, barriers_follow_a_use, .. } = self.translator;
        *barriers_follow_a_use.get_or_insert_with(|| barriers::follow_a_use(module))
    }

    /// The scopes and semantics of a barrier; nothing for another operation.
    fn barrier_operands(&mut self, op: ir::Op) -> Vec<Id> {
        const BUFFERS: MemorySemantics = MemorySemantics::UNIFORM_MEMORY;
        const IMAGES: MemorySemantics = MemorySemantics::IMAGE_MEMORY;
        const SHARED: MemorySemantics = MemorySemantics::WORKGROUP_MEMORY;
        let (scopes, memory): (&[Scope], _) = match op {
            ir::Op::Barrier if !self.barriers_follow_a_use() => (&[Scope::Workgroup; 2], SHARED),
            ir::Op::Barrier => {
                let module = self.translator.module;
                let written = module
                    .globals
                    .items()
                    .iter()
                    .filter(|it| is_resource(module, it) && it.is_writable());
                let addressed = module
                    .reaches(|it| barriers::is_writable_address(module, it))
                    .then_some(BUFFERS);
                let kinds =
                    written.map(|it| if it.space == Space::Storage { BUFFERS } else { IMAGES });
                (
                    &[Scope::Workgroup; 2],
                    kinds.chain(addressed).fold(SHARED, MemorySemantics::union),
                )
            }
            ir::Op::MemoryBarrier => (&[Scope::Device], BUFFERS | IMAGES | SHARED),
            ir::Op::MemoryBarrierBuffer => (&[Scope::Device], BUFFERS),
            ir::Op::MemoryBarrierImage => (&[Scope::Device], IMAGES),
            ir::Op::MemoryBarrierShared => (&[Scope::Workgroup], SHARED),
            ir::Op::GroupMemoryBarrier => (&[Scope::Workgroup], BUFFERS | IMAGES | SHARED),
            _ => return Vec::new(),
        };
        self.translator.orders_memory |= memory != SHARED;
        let semantics = (memory | MemorySemantics::ACQUIRE_RELEASE).bits();
        let numbers = scopes.iter().map(|&scope| scope as u32).chain([semantics]);
        numbers.map(|number| self.translator.uint(number)).collect()
    }
}

/// Whether each result of `function` has any use but to have a number taken out of it.
fn used_whole(function: &Function) -> Box<[bool]> {
    let mut all = Box::<[_]>::from(vec![false; function.instructions.len()]);
    for user in function.instructions.items() {
        if !(matches!(user.op, ir::Op::Extract) && user.ty.is_numeric()) {
            for operand in &user.operands {
                if let Value::Instruction(used) = operand {
                    all[used.index()] = true;
                }
            }
        }
    }
    all
}

fn conversion(from: Scalar, to: Scalar) -> Op {
    use ir::ScalarKind::{Float, Signed};
    match (from.kind(), to.kind()) {
        (Float, Float) => Op::FConvert,
        (Float, Signed) => Op::ConvertFToS,
        (Float, _) => Op::ConvertFToU,
        (Signed, Float) => Op::ConvertSToF,
        (_, Float) => Op::ConvertUToF,
        _ if from.width() == to.width() => Op::Bitcast,
        (Signed, _) => Op::SConvert,
        _ => Op::UConvert,
    }
}
