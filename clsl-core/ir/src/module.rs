//! Modules, functions, blocks, instructions and values.

use std::sync::Arc;

use clsl_runtime::keywords;

use super::{
    BuiltIn, Constant, Global, Name, Op, PointerType, Space, Stage, StageOptions, Type, Types,
};
use base::arena::{Arena, Handle, UniqueArena};
use base::few::Few;
use base::source::{Sources, Span};

/// The IR for one stage of a program, or for a set of functions that belongs to no stage.
///
/// A module can be parsed from the external form, and `Display` prints it in that form.
///
/// ```
/// let module: clsl_ir::Module = "(:module :library
///     (:function twice ((x :float)) :float (sum (:add x x)) (:return sum))
///     (:export twice))".parse()?;
/// clsl_ir::verify(&module)?;
/// assert!(module.to_string().contains("(:add x x)"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Module {
    /// The stage that its entry point or its exports run in, if they belong to one.
    pub stage: Option<Stage>,
    /// The module's array, struct and pointer types.
    pub types: Types,
    /// The module's constants. Each comes after its parts.
    pub constants: UniqueArena<Constant>,
    /// The module's global variables.
    pub globals: Arena<Global>,
    /// The module's functions, in no particular order: a callee may follow its caller.
    pub functions: Arena<Function>,
    /// The function that the pipeline runs.
    pub entry_point: Option<Handle<Function>>,
    /// The functions that may be called from outside.
    pub exports: Vec<Handle<Function>>,
    /// The options of the module's stage.
    pub options: StageOptions,
    /// The source texts that its spans refer to. If this is set, the generated code includes them
    /// and keeps its debug messages.
    pub debug_sources: Option<Arc<Sources>>,
    /// The pointer type of each global, so that asking for a value's type changes nothing.
    global_pointers: Vec<Type>,
}

impl Module {
    /// Creates an empty module for `stage`, or for no stage.
    pub fn new(stage: impl Into<Option<Stage>>) -> Self {
        Self {
            stage: stage.into(),
            exports: Vec::new(),
            types: Types::default(),
            constants: UniqueArena::default(),
            globals: Arena::default(),
            functions: Arena::default(),
            entry_point: None,
            options: StageOptions::default(),
            debug_sources: None,
            global_pointers: Vec::new(),
        }
    }

    /// Returns the name of the module's stage, or `library` if it has none.
    pub fn stage_name(&self) -> &'static str {
        self.stage.map_or("library", Stage::name)
    }

    /// Returns whether it is functions for a stage of the host's code, which has the entry point.
    pub fn is_hosted(&self) -> bool {
        self.stage.is_some() && self.entry_point.is_none() && !self.exports.is_empty()
    }

    /// Declares a global variable.
    pub fn add_global(&mut self, global: Global) -> Handle<Global> {
        self.global_pointers.push(self.types.pointer(global.space, global.ty));
        self.globals.add(global)
    }

    /// Changes the type of `global`. The caller must update its uses to match.
    pub fn retype_global(&mut self, global: Handle<Global>, ty: Type) {
        self.globals[global].ty = ty;
        self.global_pointers[global.index()] = self.types.pointer(self.globals[global].space, ty);
    }

    /// Whether `global` still has the space and type that it was declared with.
    pub(super) fn has_pointer_type(&self, global: Handle<Global>) -> bool {
        let Global { space, ty, .. } = self.globals[global];
        let pointer = self.global_pointers.get(global.index());
        pointer.and_then(|&pointer| self.types.as_pointer(pointer))
            == Some(PointerType { space, pointee: ty })
    }

    /// Whether `global` is an array with a value for each vertex of a patch or a primitive, or for
    /// each vertex or primitive of a mesh.
    pub fn is_per_vertex(&self, global: &Global) -> bool {
        let arrayed = match self.stage {
            Some(Stage::TessellationControl) => {
                matches!(global.space, Space::Input | Space::Output)
            }
            Some(Stage::TessellationEvaluation | Stage::Geometry) => global.space == Space::Input,
            Some(Stage::Mesh) => return global.space == Space::Output,
            _ => false,
        };
        let of_vertex = |built_in| matches!(built_in, BuiltIn::Position | BuiltIn::PointSize);
        arrayed && !global.options.patch && global.options.built_in.is_none_or(of_vertex)
    }

    /// Returns whether its invocations run in workgroups.
    pub fn has_workgroups(&self) -> bool {
        self.stage.is_some_and(|stage| Stage::WITH_WORKGROUPS.contains(&stage))
    }

    /// Returns the global in `:payload` space, if the module declares one.
    pub fn payload(&self) -> Option<Handle<Global>> {
        self.globals.iter().find(|(_, global)| global.space == Space::Payload).map(|it| it.0)
    }

    /// Returns the global for `built_in` in `space`, if the module declares it.
    pub fn built_in(&self, space: Space, built_in: BuiltIn) -> Option<Handle<Global>> {
        let is_it =
            |global: &Global| global.space == space && global.options.built_in == Some(built_in);
        self.globals.iter().find(|(_, global)| is_it(global)).map(|(handle, _)| handle)
    }

    /// Returns the specialization constant that gives each side of the workgroup, if one does.
    pub fn workgroup_constants(&self) -> [Option<Handle<Global>>; 3] {
        let with_id = |id| self.globals.iter().find(|it| it.1.options.specialization == Some(id));
        self.options.workgroup_constants.map(|id| Some(with_id(id?)?.0))
    }

    /// Declares a function with an empty body.
    pub fn add_function(
        &mut self,
        name: impl Into<Name>,
        parameters: Vec<Parameter>,
        result: Type,
    ) -> Handle<Function> {
        let mut blocks = Arena::default();
        let body = blocks.add(Block::default());
        let instructions = Arena::default();
        let span = Span::NONE;
        self.functions.add(Function {
            name: name.into(),
            parameters,
            result,
            body,
            blocks,
            instructions,
            span,
        })
    }

    /// The type of a value of `function`.
    pub fn type_of(&self, function: &Function, value: Value) -> Type {
        match value {
            Value::Constant(constant) => self.constants[constant].ty,
            Value::Global(global) => self.global_pointers[global.index()],
            Value::Parameter(index) => function.parameters[index as usize].ty,
            Value::Instruction(instruction) => function.instructions[instruction].ty,
        }
    }

    /// The texture that `instruction` samples, if it has no sampler and is given none.
    pub fn lacks_sampler(&self, function: &Function, instruction: &Instruction) -> Option<&Global> {
        let texture =
            instruction.operands.first().filter(|_| instruction.op.signature().samples())?;
        match (function.texture_and_sampler(*texture), function.handle_root(*texture)) {
            ((_, None), Value::Global(at)) => {
                Some(&self.globals[at]).filter(|it| it.options.separate)
            }
            _ => None,
        }
    }
}

/// A function.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// The function's name, which is unique in the module.
    pub name: Name,
    /// The function's parameters.
    pub parameters: Vec<Parameter>,
    /// The return type.
    pub result: Type,
    /// The function's outermost block.
    pub body: Handle<Block>,
    /// All the function's blocks. A block that no construct refers to never runs, and is not part
    /// of the module.
    pub blocks: Arena<Block>,
    /// The instructions of those blocks.
    pub instructions: Arena<Instruction>,
    /// The form that defined it.
    pub span: Span,
}

impl Function {
    /// The variable or parameter that `pointer` points into.
    pub fn pointer_root(&self, mut pointer: Value) -> Value {
        while let Value::Instruction(handle) = pointer
            && let Instruction { op: Op::Access | Op::TexelPointer, operands, .. } =
                &self.instructions[handle]
            && let Some(&base) = operands.first()
        {
            pointer = base;
        }
        pointer
    }

    /// Whether `pointer` points into one of the function's own variables.
    pub fn is_local(&self, pointer: Value) -> bool {
        let root = self.pointer_root(pointer);
        matches!(root, Value::Instruction(it) if self.instructions[it].op == Op::Var)
    }

    /// The global or parameter that a texture, storage image or sampler was loaded from.
    pub fn handle_root(&self, handle: Value) -> Value {
        let (loaded, _) = self.texture_and_sampler(handle);
        match loaded {
            Value::Instruction(load) => {
                self.pointer_root(*self.instructions[load].operands.first().unwrap_or(&loaded))
            }
            _ => loaded,
        }
    }

    /// The texture that was loaded for `texture`, and the sampler that `:with-sampler` gives it.
    pub fn texture_and_sampler(&self, mut texture: Value) -> (Value, Option<Value>) {
        let mut sampler = None;
        while let Value::Instruction(maker) = texture
            && let Instruction { op: Op::WithSampler, operands, .. } = &self.instructions[maker]
        {
            (texture, sampler) = (operands[0], sampler.or(Some(operands[1])));
        }
        (texture, sampler)
    }
}

/// A parameter of a function.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// The parameter's name.
    pub name: Name,
    /// The parameter's type.
    pub ty: Type,
}

/// Instructions that run in order, the last of them a terminator.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block(pub Vec<Handle<Instruction>>);

/// An operation and its operands.
#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    /// The operation.
    pub op: Op,
    /// The type of the result, or [`Type::Void`].
    pub ty: Type,
    /// The operands.
    pub operands: Few<Value>,
    /// Any arguments that are not values, such as blocks or constant indices.
    pub detail: Detail,
    /// Whether drivers are forbidden to fuse or reassociate this instruction.
    pub exact: bool,
    /// For a collective operation, how non-uniform control flow is reported.
    pub divergence: Divergence,
    /// The name of the result.
    pub name: Option<Name>,
    /// The source form that the instruction came from.
    pub span: Span,
}

keywords! {
    /// How to report a collective operation in control flow that may not be uniform.
    pub enum Divergence {
        /// Non-uniform control flow is an error.
        Error = "error",
        /// Non-uniform control flow is a warning.
        Warning = "warning",
        /// Non-uniform control flow is allowed.
        Off = "off",
    }
}

/// The arguments of an [`Instruction`] that are not values.
#[derive(Clone, Debug, PartialEq)]
pub enum Detail {
    /// Nothing.
    None,
    /// The literal positions of `:extract`, `:insert` and `:swizzle`.
    Indexes(Vec<u32>),
    /// The function of a `:call`.
    Callee(Handle<Function>),
    /// The control string of a `:print` or a `:fail`, the name that an `:external` calls, or that
    /// of the part of a hit that a ray query is asked for.
    Text(Name),
    /// The then and else blocks of an `:if`, or the body and continuing block of a `:loop`.
    Blocks([Handle<Block>; 2]),
    /// The keys and blocks of a `:switch`.
    Cases(Box<Cases>),
}

impl Detail {
    /// The blocks of a construct, in order. Any other instruction has none.
    pub fn blocks(&self) -> &[Handle<Block>] {
        match self {
            Self::Blocks(blocks) => blocks,
            Self::Cases(cases) => &cases.blocks,
            _ => &[],
        }
    }
}

/// The cases of a `:switch`. Exactly one block runs, and none falls through to the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cases {
    /// For each block but the last, the values of the selector that choose it. No key is repeated.
    pub keys: Vec<Vec<i64>>,
    /// A block for each list of keys, and then the default.
    pub blocks: Vec<Handle<Block>>,
}

impl Cases {
    /// The number of keys in one switch that every target supports. This is WGSL's limit in
    /// browsers.
    pub const MOST_KEYS: usize = 1_023;

    /// Whether the keys are distinct values of type `selector`, one or more for each block but the
    /// default.
    pub(super) fn suit(&self, selector: Type) -> bool {
        let fits = |&key: &i64| match selector {
            Type::INT => i32::try_from(key).is_ok(),
            _ => u32::try_from(key).is_ok(),
        };
        let mut keys = self.keys.concat();
        keys.sort_unstable();
        self.blocks.len() == self.keys.len() + 1
            && !self.keys.iter().any(Vec::is_empty)
            && keys.iter().all(fits)
            && keys.is_sorted_by(|a, b| a < b)
    }
}

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// A constant of the module.
    Constant(Handle<Constant>),
    /// A pointer to a global of the module.
    Global(Handle<Global>),
    /// A parameter of the function, by its position.
    Parameter(u32),
    /// The result of an instruction of the function.
    Instruction(Handle<Instruction>),
}

impl Value {
    /// The constant, if it is one.
    pub fn constant(self) -> Option<Handle<Constant>> {
        match self {
            Self::Constant(constant) => Some(constant),
            _ => None,
        }
    }
}

impl From<Handle<Constant>> for Value {
    fn from(constant: Handle<Constant>) -> Self {
        Self::Constant(constant)
    }
}

impl From<Handle<Global>> for Value {
    fn from(global: Handle<Global>) -> Self {
        Self::Global(global)
    }
}

impl From<Handle<Instruction>> for Value {
    fn from(instruction: Handle<Instruction>) -> Self {
        Self::Instruction(instruction)
    }
}
