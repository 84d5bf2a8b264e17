//! The typed tree to IR: places, guards, exits, and a stage's inputs and outputs.
//!
//! It may assume that the tree has no mistakes. A function is lowered once for each stage that
//! reaches it, and again for other textures or buffers as arguments, or other values wanted.

mod binding_map;
mod calls;
mod constants;
mod control;
mod entry;
mod expression;
mod globals;
mod location;
mod meshes;
mod messages;
mod outputs;
mod paths;
mod places;
mod rays;
mod resource_arrays;
mod resources;
mod state;
mod textures;
pub(crate) mod varyings;

use std::collections::VecDeque;

pub(crate) use binding_map::{BindingMap, Block, RayTable, UniformSlot};
use paths::Path;
use resources::Resource;
pub(crate) use resources::is_wrapped;
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use state::StagePlan;

use base::arena::Handle;
use base::limits::STAGE_INSTRUCTIONS;
use base::source::Span;
use front::builtins::{Declarations, Emitter, Facts, Wanted};
use front::check::{self, Analysis};
use front::expand::{Uniform, UniformKind, UniformShape};
use front::types::Ty;
use ir::passes::{Undifferentiable, differentiate};
use ir::{Builder, Module, Scalar, Stage, Value};

/// A stage's IR, and what the IR does not say.
pub(crate) struct Lowered {
    pub module: Module,
    /// The module's size. Past [`STAGE_INSTRUCTIONS`] lowering stopped, and it is not whole.
    pub instructions: usize,
    /// The name of the definition that each function came from.
    pub definitions: Vec<ir::Name>,
    /// The derivatives that could not be built. If there are any, the module is not whole.
    pub undifferentiable: Vec<Undifferentiable>,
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
    instances: FxHashMap<state::Instance, Handle<ir::Function>>,
    /// Functions that are declared and not yet lowered, each with the call that asked for it.
    pending: VecDeque<(state::Instance, Handle<ir::Function>, Span)>,
    /// The globals of blocks, and of resources and specialization constants.
    blocks: FxHashMap<Block, Value>,
    resources: FxHashMap<Handle<Uniform>, Value>,
    /// Those of the resources that are arrays.
    resource_arrays: FxHashMap<Value, state::ResourceArray>,
    /// The struct that the address of each type of slice points to.
    slice_blocks: FxHashMap<Ty, ir::Type>,
    /// The struct that carries each type of payload with its depth.
    counted_payloads: FxHashMap<Ty, ir::Type>,
    /// The globals of `define-shared` and `define-variable`.
    variables: FxHashMap<Handle<front::expand::GlobalVariable>, Value>,
    /// The value of each named constant that has been used, by its address.
    constants: FxHashMap<*const front::expand::Constant, Value>,
    /// The global that holds each constant which is indexed at run time.
    tables: FxHashMap<Value, Value>,
    interface: state::Interface,
    settable: Vec<state::Settable>,
    omitted_outputs: Vec<ir::BuiltIn>,
    /// The outputs that are declared, and that no code has set so far.
    unset_outputs: Vec<ir::BuiltIn>,
    has_exact_arithmetic: bool,
    reached_uniforms: FxHashSet<Handle<Uniform>>,
    unreached_inputs: Wanted,
}

/// Lowers the functions of one module.
struct Lowering<'a> {
    analysis: &'a Analysis,
    binding_map: &'a BindingMap,
    module: Module,
    declarations: Declarations,
    shared: Shared,
}

/// Lowers one function.
struct Lowerer<'a> {
    e: Emitter<'a>,
    analysis: &'a Analysis,
    binding_map: &'a BindingMap,
    shared: &'a mut Shared,
    function: &'a check::TypedFunction,
    bindings: Vec<Option<location::Location>>,
    /// Whether code has read or written each variable.
    is_reached: Vec<bool>,
    exits: Vec<state::Exit>,
}

/// The form never finishes, and the block that it is in has its terminator.
struct Diverged;

type Flow<T> = Result<T, Diverged>;

impl<'a> Lowering<'a> {
    fn new(analysis: &'a Analysis, binding_map: &'a BindingMap, stage: Option<Stage>) -> Self {
        let mut declarations = Declarations::default();
        declarations.has_derivatives = analysis.has_derivatives;
        Self {
            analysis,
            binding_map,
            module: Module::new(stage),
            declarations,
            shared: Shared::default(),
        }
    }

    /// A lowerer of `function` into `handle`. Code that has no span of its own gets `span`.
    fn lowerer(
        &mut self,
        function: &'a check::TypedFunction,
        handle: Handle<ir::Function>,
        span: Span,
    ) -> Lowerer<'_> {
        let mut builder = Builder::new(&mut self.module, handle);
        builder.span = span;
        Lowerer {
            e: Emitter {
                builder,
                types: self.analysis.types(),
                declarations: &mut self.declarations,
                guarded: true,
                facts: Facts::default(),
            },
            analysis: self.analysis,
            binding_map: self.binding_map,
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

    /// Declares `function` as an export, with all its values.
    fn export(&mut self, function: Handle<check::TypedFunction>, paths: Vec<Option<Path>>) {
        let Self { analysis, shared, module, declarations, .. } = self;
        let source = &analysis.functions[function];
        let (wanted, span) =
            (Wanted::at(0..source.values.slots().len()), analysis.exprs[source.body].span);
        let (_, handle) =
            shared.declare(analysis, (module, declarations), (function, paths, wanted), span);
        module.exports.push(handle);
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
            self.module.functions[handle].instructions.reserve(64);
            let is_export = self.module.exports.contains(&handle);
            self.lowerer(&self.analysis.functions[instance.function], handle, span)
                .function_body(&instance, is_export);
            self.module.functions[handle].instructions.shrink();
            // An argument that is not passed costs as much to lower as one that is.
            instructions +=
                size(&self.module.functions[handle]) + instance.paths.iter().flatten().count();
        }
        let mut undifferentiable = Vec::new();
        if self.analysis.has_derivatives && instructions <= STAGE_INSTRUCTIONS {
            let sizes = |module: &Module| module.functions.items().iter().map(size).sum::<usize>();
            let (before, definitions) = (sizes(&self.module), &mut self.shared.definitions);
            match differentiate(&mut self.module) {
                Ok(originals) => {
                    originals
                        .iter()
                        .for_each(|it| definitions.push(definitions[it.index()].clone()));
                    instructions += sizes(&self.module) - before;
                }
                Err(errors) => undifferentiable = errors,
            }
        }
        if self.shared.has_exact_arithmetic {
            self.module.options.rounding_mode_rte = vec![Scalar::Float];
        }
        Lowered {
            module: self.module,
            instructions,
            undifferentiable,
            definitions: self.shared.definitions,
            unset_outputs: self.shared.unset_outputs,
            reached_uniforms: self.shared.reached_uniforms,
            unreached_inputs: self.shared.unreached_inputs,
        }
    }
}

/// The module of one shader.
pub(crate) fn shader(analysis: &Analysis, binding_map: &BindingMap, plan: &StagePlan) -> Lowered {
    // Which outputs the switches leave set is known only once every function is lowered.
    let first = shader_without(analysis, binding_map, plan, Vec::new());
    if first.unset_outputs.is_empty() {
        first
    } else {
        shader_without(analysis, binding_map, plan, first.unset_outputs)
    }
}

fn shader_without(
    analysis: &Analysis,
    binding_map: &BindingMap,
    plan: &StagePlan,
    outputs: Vec<ir::BuiltIn>,
) -> Lowered {
    let mut lowering = Lowering::new(analysis, binding_map, Some(plan.shader.stage));
    lowering.shared.omitted_outputs = outputs;
    lowering.module.options = plan.shader.options.clone();
    let main = lowering.main(plan.shader.name.shared_name());
    lowering
        .lowerer(&analysis.functions[plan.checked.function], main, plan.shader.form.span)
        .entry_point(plan);
    if matches!(plan.shader.stage, Stage::Task | Stage::Mesh) {
        ir::passes::zero_for_meshes(&mut lowering.module);
    }
    lowering.finish()
}

/// A module of no stage that exports `functions`, each with all its values.
pub(crate) fn library(
    analysis: &Analysis,
    binding_map: &BindingMap,
    functions: &[Handle<check::TypedFunction>],
) -> Lowered {
    exporting(analysis, binding_map, functions, None)
}

/// A module that exports `functions`. With a `stage`, it is for the host's shader of that stage.
pub(crate) fn exporting(
    analysis: &Analysis,
    binding_map: &BindingMap,
    functions: &[Handle<check::TypedFunction>],
    stage: Option<Stage>,
) -> Lowered {
    let mut lowering = Lowering::new(analysis, binding_map, stage);
    for &function in functions {
        lowering.export(function, vec![None; analysis.functions[function].parameters.len()]);
    }
    // An export starts the global variables afresh, so a call of its function needs a copy.
    lowering.shared.instances.clear();
    lowering.finish()
}

/// A module of no stage that exports `function`. A parameter for which `lent` has a kind is not
/// passed: it is a resource, whose binding is its position.
pub(crate) fn native(
    analysis: &Analysis,
    binding_map: &BindingMap,
    function: Handle<check::TypedFunction>,
    lent: &[Option<UniformKind>],
) -> Lowered {
    let (mut lowering, source) =
        (Lowering::new(analysis, binding_map, None), &analysis.functions[function]);
    let path = |position: usize| {
        let ((variable, ty), binding) = (source.parameters[position], position as u32);
        let shape = UniformShape { ty, group: clsl_runtime::Group::Frame, kind: lent[position]? };
        let name = source.variables[variable].name.as_deref().unwrap_or_default();
        let resource = Resource {
            name,
            shape,
            binding,
            sampler: None,
            options: &Default::default(),
            span: Span::NONE,
        };
        let global =
            resource.add_to((&mut lowering.module, &mut lowering.declarations), analysis.types());
        Some(Path::of_resource(global, is_wrapped(analysis.types(), ty)))
    };
    let paths = (0..lent.len()).map(path).collect();
    lowering.export(function, paths);
    lowering.finish()
}
