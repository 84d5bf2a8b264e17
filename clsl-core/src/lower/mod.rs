//! The typed tree to IR: places, guards, exits, and a stage's inputs and outputs.
//!
//! It may assume that the tree has no mistakes. A function is lowered once for each stage that
//! reaches it, and again for other textures or buffers as arguments, or other values wanted.

mod calls;
mod constants;
mod control;
mod entry;
mod expression;
mod globals;
mod messages;
mod outputs;
mod paths;
mod places;
pub(crate) mod varyings;

use std::collections::VecDeque;

pub(crate) use entry::StagePlan;
pub(crate) use globals::{Block, Home, Homes};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::arena::Handle;
use crate::builtins::{Declarations, Emitter, Facts, Wanted};
use crate::check::{self, Checker};
use crate::expand::Uniform;
use crate::ir::{self, Builder, Module, Scalar, Stage, Value};
use crate::limits::STAGE_INSTRUCTIONS;
use crate::source::Span;

/// A stage's IR, and what the IR does not say.
pub(crate) struct Lowered {
    pub module: Module,
    /// The module's size. Past [`STAGE_INSTRUCTIONS`] lowering stopped, and it is not whole.
    pub instructions: usize,
    /// The name of the definition that each function came from.
    pub definitions: Vec<ir::Name>,
    unset_outputs: Vec<ir::BuiltIn>,
    /// The uniforms that its code reaches, once constants have decided its branches.
    pub reached_uniforms: FxHashSet<Handle<Uniform>>,
    /// The inputs that it does not reach, by position.
    pub unreached_inputs: Wanted,
}

/// What the functions of one module share.
#[derive(Default)]
struct Shared {
    definitions: Vec<ir::Name>,
    instances: FxHashMap<calls::Instance, Handle<ir::Function>>,
    /// Functions that are declared and not yet lowered, each with the call that asked for it.
    pending: VecDeque<(calls::Instance, Handle<ir::Function>, Span)>,
    /// The globals of blocks, and of resources and specialization constants.
    blocks: FxHashMap<Block, Value>,
    resources: FxHashMap<Handle<Uniform>, Value>,
    /// The value of each named constant that has been used, by its address.
    constants: FxHashMap<*const crate::expand::Constant, Value>,
    /// The global that holds each constant which is indexed at run time.
    tables: FxHashMap<Value, Value>,
    interface: entry::Interface,
    settable: Vec<outputs::Settable>,
    omitted_outputs: Vec<ir::BuiltIn>,
    /// The outputs that are declared, and that no code has set so far.
    unset_outputs: Vec<ir::BuiltIn>,
    has_exact_arithmetic: bool,
    reached_uniforms: FxHashSet<Handle<Uniform>>,
    unreached_inputs: Wanted,
}

/// Lowers the functions of one module.
struct Lowering<'a> {
    checker: &'a Checker<'a>,
    homes: &'a Homes,
    module: Module,
    declarations: Declarations,
    shared: Shared,
}

/// Lowers one function.
struct Lowerer<'a> {
    e: Emitter<'a>,
    checker: &'a Checker<'a>,
    homes: &'a Homes,
    shared: &'a mut Shared,
    function: &'a check::Function,
    bindings: Vec<Option<places::Location>>,
    /// Whether code has read or written each variable.
    is_reached: Vec<bool>,
    exits: Vec<control::Exit>,
}

/// The form never finishes, and the block that it is in has its terminator.
struct Diverged;

type Flow<T> = Result<T, Diverged>;

impl<'a> Lowering<'a> {
    fn new(checker: &'a Checker<'a>, homes: &'a Homes, stage: Stage) -> Self {
        Self {
            checker,
            homes,
            module: Module::new(stage),
            declarations: Declarations::default(),
            shared: Shared::default(),
        }
    }

    /// A lowerer of `function` into `handle`. Code that has no span of its own gets `span`.
    fn lowerer(
        &mut self,
        function: &'a check::Function,
        handle: Handle<ir::Function>,
        span: Span,
    ) -> Lowerer<'_> {
        let mut builder = Builder::new(&mut self.module, handle);
        builder.span = span;
        Lowerer {
            e: Emitter {
                builder,
                types: self.checker.types(),
                declarations: &mut self.declarations,
                guarded: true,
                facts: Facts::default(),
            },
            checker: self.checker,
            homes: self.homes,
            shared: &mut self.shared,
            function,
            bindings: vec![None; function.variables.len()],
            is_reached: vec![false; function.variables.len()],
            exits: Vec::new(),
        }
    }

    /// Declares the entry point.
    fn main(&mut self, definition: ir::Name) -> Handle<ir::Function> {
        let main = self.module.add_function(
            self.declarations.representation.global_name("main"),
            Vec::new(),
            ir::Type::Void,
        );
        self.module.entry_point = Some(main);
        self.shared.definitions.push(definition);
        main
    }

    /// Lowers the functions that have been called, and those that they call.
    fn finish(mut self) -> Lowered {
        let size =
            |function: &ir::Function| function.instructions.len() + function.parameters.len();
        let mut instructions =
            self.module.entry_point.map_or(0, |main| size(&self.module.functions[main]));
        while instructions <= STAGE_INSTRUCTIONS
            && let Some((instance, handle, span)) = self.shared.pending.pop_front()
        {
            self.lowerer(&self.checker.functions[instance.function], handle, span)
                .function_body(&instance);
            self.module.functions[handle].instructions.shrink();
            // An argument that is not passed costs as much to lower as one that is.
            instructions +=
                size(&self.module.functions[handle]) + instance.paths.iter().flatten().count();
        }
        if self.shared.has_exact_arithmetic {
            self.module.options.rounding_mode_rte = vec![Scalar::Float];
        }
        Lowered {
            module: self.module,
            instructions,
            definitions: self.shared.definitions,
            unset_outputs: self.shared.unset_outputs,
            reached_uniforms: self.shared.reached_uniforms,
            unreached_inputs: self.shared.unreached_inputs,
        }
    }
}

/// The module of one shader.
pub(crate) fn shader(checker: &Checker, homes: &Homes, plan: &StagePlan) -> Lowered {
    // Which outputs the switches leave set is known only once every function is lowered.
    let first = shader_without(checker, homes, plan, Vec::new());
    if first.unset_outputs.is_empty() {
        first
    } else {
        shader_without(checker, homes, plan, first.unset_outputs)
    }
}

fn shader_without(
    checker: &Checker,
    homes: &Homes,
    plan: &StagePlan,
    outputs: Vec<ir::BuiltIn>,
) -> Lowered {
    let mut lowering = Lowering::new(checker, homes, plan.shader.stage);
    lowering.shared.omitted_outputs = outputs;
    lowering.module.options = plan.shader.options.clone();
    let main = lowering.main(plan.shader.name.shared_name());
    lowering
        .lowerer(&checker.functions[plan.checked.function], main, plan.shader.form.span)
        .entry_point(plan);
    lowering.finish()
}

/// A module that holds `functions`, which take nothing, and the handle of each in it.
#[cfg(feature = "execute")]
pub(crate) fn functions(
    checker: &Checker,
    homes: &Homes,
    functions: &[Handle<check::Function>],
) -> (Lowered, Vec<Handle<ir::Function>>) {
    let mut lowering = Lowering::new(checker, homes, Stage::Compute);
    lowering.module.options.workgroup_size = Some([1; 3]);
    let main = lowering.main("main".into());
    Builder::new(&mut lowering.module, main).build(ir::Op::Return, &[]);
    let declare = |&function: &Handle<check::Function>| {
        let source = &checker.functions[function];
        let wanted = Wanted::at(0..source.body.values.slots().len());
        lowering.lowerer(source, main, source.body.span).declare(function, Vec::new(), wanted).1
    };
    let handles = functions.iter().map(declare).collect();
    (lowering.finish(), handles)
}
