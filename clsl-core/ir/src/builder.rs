//! Adds instructions to a function, inferring their types and folding what is constant.

use super::fold::fold;
use super::typing::{Typed, result_type};
use super::{
    Block, Cases, Detail, Divergence, Function, Instruction, Literal, Module, Name, Op, Scalar,
    Space, Type, Value,
};
use base::arena::Handle;
use base::few::Few;
use base::source::Span;

/// Appends instructions to the innermost of a stack of open blocks, whose bottom is the body of a
/// function. A construct's blocks are built first, and the construct is appended afterwards.
///
/// Operands that don't fit their operation are built all the same, for the verifier to report.
pub struct Builder<'m> {
    /// The module of the function.
    pub module: &'m mut Module,
    /// The span that each new instruction gets.
    pub span: Span,
    /// Whether new arithmetic and conversions that give floats are exact.
    pub exact: bool,
    function: Handle<Function>,
    open: Vec<Handle<Block>>,
}

impl<'m> Builder<'m> {
    /// A builder at the end of the body of `function`.
    pub fn new(module: &'m mut Module, function: Handle<Function>) -> Self {
        let open = vec![module.functions[function].body];
        Self { module, span: Span::NONE, exact: false, function, open }
    }

    /// The function being built.
    pub fn function(&self) -> &Function {
        &self.module.functions[self.function]
    }

    /// The function being built, for a pass that rearranges its blocks.
    pub fn function_mut(&mut self) -> &mut Function {
        &mut self.module.functions[self.function]
    }

    /// The type of a value of that function.
    pub fn type_of(&self, value: Value) -> Type {
        self.module.type_of(self.function(), value)
    }

    /// Builds an operation whose type follows from its operands, a terminator included.
    pub fn build(&mut self, op: Op, operands: &[Value]) -> Value {
        self.append(op, Type::Void, operands, Detail::None)
    }

    /// Builds an operation that takes a type: that of its result, or for `:var`, of what it holds.
    pub fn build_typed(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let ty = if op == Op::Var { self.module.types.pointer(Space::Function, ty) } else { ty };
        self.append(op, ty, operands, Detail::None)
    }

    /// Builds an `:extract`, an `:insert` or a `:swizzle`.
    pub fn build_indexed(&mut self, op: Op, operands: &[Value], indexes: &[u32]) -> Value {
        self.append(op, Type::Void, operands, Detail::Indexes(indexes.to_vec()))
    }

    /// Builds a call.
    pub fn call(&mut self, callee: Handle<Function>, arguments: &[Value]) -> Value {
        let result = self.module.functions.get(callee).map_or(Type::Void, |callee| callee.result);
        self.append(Op::Call, result, arguments, Detail::Callee(callee))
    }

    /// Builds an `:if` of two ended blocks. `ty` is [`Type::Void`] if it gives no value.
    pub fn build_if(
        &mut self,
        condition: Value,
        ty: Type,
        then: Handle<Block>,
        otherwise: Handle<Block>,
    ) -> Value {
        self.append(Op::If, ty, &[condition], Detail::Blocks([then, otherwise]))
    }

    /// Builds a `:loop` of two ended blocks. `ty` is [`Type::Void`] if it gives no value.
    pub fn build_loop(
        &mut self,
        ty: Type,
        body: Handle<Block>,
        continuing: Handle<Block>,
    ) -> Value {
        self.append(Op::Loop, ty, &[], Detail::Blocks([body, continuing]))
    }

    /// Builds a `:switch` of ended blocks. `ty` is [`Type::Void`] if it gives no value.
    pub fn build_switch(&mut self, selector: Value, ty: Type, cases: Cases) -> Value {
        self.append(Op::Switch, ty, &[selector], Detail::Cases(Box::new(cases)))
    }

    /// Builds an `:if` without a value or an else block. `then` ends its own block.
    pub fn build_when(&mut self, condition: Value, then: impl FnOnce(&mut Self)) -> Value {
        self.begin_block();
        then(self);
        let then = self.end_block();
        self.begin_block();
        self.build(Op::ExitIf, &[]);
        let otherwise = self.end_block();
        self.build_if(condition, Type::Void, then, otherwise)
    }

    /// Opens a new block. One that is never given to a construct is not part of the module.
    pub fn begin_block(&mut self) {
        let block = Block(Vec::with_capacity(8));
        self.open.push(self.module.functions[self.function].blocks.add(block));
    }

    /// Closes the innermost open block, and gives it. The function's body stays open.
    pub fn end_block(&mut self) -> Handle<Block> {
        let block = self.open[self.depth()];
        self.open.truncate(self.depth().max(1));
        block
    }

    /// The depth of the innermost open block; 0 for the function's body.
    pub fn depth(&self) -> usize {
        self.open.len() - 1
    }

    /// Runs `build` at the end of the open block at `depth`, and so before the construct that
    /// will hold the blocks inside it.
    pub fn at_depth<R>(&mut self, depth: usize, build: impl FnOnce(&mut Self) -> R) -> R {
        let inner = self.open.split_off(depth.min(self.depth()) + 1);
        let result = build(self);
        self.open.extend(inner);
        result
    }

    /// Puts an instruction of the function, which no block holds any more, in the open block.
    pub fn place(&mut self, handle: Handle<Instruction>) {
        let block = self.open[self.depth()];
        self.module.functions[self.function].blocks[block].0.push(handle);
    }

    /// Names the result of an instruction that has no name yet; any other value is left as it is.
    pub fn name(&mut self, value: Value, name: Name) {
        if let Value::Instruction(handle) = value {
            self.instruction_mut(handle).name.get_or_insert(name);
        }
    }

    /// An instruction of the function, to change what building it did not set.
    pub fn instruction_mut(&mut self, handle: Handle<Instruction>) -> &mut Instruction {
        &mut self.module.functions[self.function].instructions[handle]
    }

    /// A scalar constant.
    pub fn literal(&mut self, literal: Literal) -> Value {
        self.module.constant(literal).into()
    }

    /// The constant of type `ty` that is all zeros.
    pub fn zero(&mut self, ty: Type) -> Value {
        self.module.zero(ty).into()
    }

    /// The scalar or vector constant with `literal` in every component.
    pub fn splat_literal(&mut self, ty: Type, literal: Literal) -> Value {
        let part = self.module.constant(literal);
        match ty {
            Type::Vector(_, width) => {
                let ty = Type::Vector(literal.scalar(), width);
                self.module.composite(ty, vec![part; width.into()]).into()
            }
            _ => part.into(),
        }
    }

    /// Builds an instruction from its fields, as a pass that copies one does. `ty` matters only
    /// where the operation takes a type, and is the pointer's for a `:var`.
    pub fn append(&mut self, op: Op, ty: Type, operands: &[Value], detail: Detail) -> Value {
        let (operands, span, divergence) = (Few::from(operands), self.span, Divergence::Error);
        let mut instruction =
            Instruction { op, ty, operands, detail, exact: false, divergence, name: None, span };
        match result_type(self.module, self.function(), &instruction) {
            Some(Typed::Value(ty)) => {
                instruction.ty = ty;
                if let Some(value) = fold(self.module, self.function, &instruction) {
                    return value;
                }
                instruction.exact =
                    self.exact && op.contractible() && ty.scalar().is_some_and(Scalar::is_float);
            }
            Some(Typed::Pointer(pointer)) => {
                instruction.ty = self.module.types.pointer(pointer.space, pointer.pointee);
            }
            None => {}
        }
        let block = self.open[self.depth()];
        let function = &mut self.module.functions[self.function];
        let handle = function.instructions.add(instruction);
        function.blocks[block].0.push(handle);
        handle.into()
    }
}
