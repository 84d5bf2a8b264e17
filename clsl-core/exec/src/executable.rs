//! A module that is ready to run, and the ways to run it.

use super::code::{Code, Routine};
use super::interface::{read_outputs, slots, write_inputs};
use super::lane::{Context, Lane, Together};
use super::{Data, Error, ErrorKind, Inputs, Outputs, Resources, Slot, compile, group};
use base::arena::Handle;
use ir::{BuiltIn, Function, Literal, Module, Op, Space, Stage, Type};

/// An IR module that has been prepared to run on the CPU. It can be run any number of times, and
/// from several threads. The [crate documentation](crate) has an example.
#[derive(Clone, Debug)]
pub struct Executable {
    /// Roughly how many scalar operations one invocation may perform. Invocations of a quad or a
    /// workgroup that wait for each other share one limit.
    pub step_limit: u64,
    /// How many threads a dispatch or a draw may use. The default is the number of cores, or 1 if
    /// the module prints or uses atomics on buffers or images, so that results are repeatable.
    pub threads: usize,
    /// The number of invocations in a compute shader's subgroup. The default is 32, and it is
    /// clamped to the range 1 to 128. A fragment shader's subgroup is always its quad.
    pub subgroup_size: u32,
    module: Module,
    pub(super) code: Code,
}

impl Executable {
    /// The default [`step_limit`](Self::step_limit).
    pub const STEP_LIMIT: u64 = 200_000_000;

    /// Verifies and compiles `module`.
    pub fn new(module: &Module) -> Result<Self, Error> {
        ir::verify(module).map_err(|error| Error {
            span: error.span,
            ..Error::new(ErrorKind::Invalid, error.to_string())
        })?;
        let races = module.functions.iter().any(|(_, function)| {
            function.statements().any(|(_, it)| {
                let space = || {
                    module
                        .types
                        .as_pointer(module.type_of(function, it.operands[0]))
                        .map(|to| to.space)
                };
                it.op == Op::Print || (it.op.is_atomic() && space() != Some(Space::Workgroup))
            })
        });
        let threads = if races { 1 } else { base::threads::cores() };
        Ok(Self {
            step_limit: Self::STEP_LIMIT,
            threads,
            subgroup_size: 32,
            module: module.clone(),
            code: compile::compile(module)?,
        })
    }

    /// Returns the module that this runs.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Looks up a function by name.
    pub fn function(&self, name: &str) -> Option<Handle<Function>> {
        self.module
            .functions
            .iter()
            .find(|(_, function)| &*function.name == name)
            .map(|(handle, _)| handle)
    }

    /// Returns whether a fragment's results may depend on the other fragments in its quad.
    pub fn needs_quad(&self) -> bool {
        self.module.stage == Some(Stage::Fragment) && self.code.meets
    }

    /// Calls a function as a single invocation with no stage inputs, and returns its result if it
    /// has one. The function's parameters must be values, not pointers.
    pub fn call(
        &self,
        function: Handle<Function>,
        arguments: &[Data],
        resources: &Resources,
    ) -> Result<Option<Data>, Error> {
        self.call_within(function, arguments, resources, &mut { self.step_limit })
    }

    /// As [`call`](Self::call), but it takes its steps from `budget`, which several calls may
    /// share.
    pub fn call_within(
        &self,
        function: Handle<Function>,
        arguments: &[Data],
        resources: &Resources,
        budget: &mut u64,
    ) -> Result<Option<Data>, Error> {
        let context = Context::new(&self.module, &self.code, resources, *budget);
        let (types, mut together) = (&self.module.types, self.together());
        let Routine { start, parameters, result, .. } = self.routine(Some(function))?;
        let Function { name, parameters: declared, .. } = &self.module.functions[function];
        if arguments.len() != parameters.len() {
            let (taken, given) = (parameters.len(), arguments.len());
            return Err(Error::given(format!("{name} takes {taken} arguments, not {given}")));
        }
        let mut lanes = [Lane::new(&self.code)];
        lanes[0].reset(&context, *start, false);
        for ((argument, place), parameter) in arguments.iter().zip(parameters).zip(declared) {
            let cells = argument.cells(
                types,
                place.ty,
                &format_args!("the parameter {} of {name}", parameter.name),
            )?;
            lanes[0].cells[place.range()].copy_from_slice(&cells);
        }
        let outcome = group::run(&context, &mut lanes, &mut together);
        *budget = together.steps_left;
        outcome?;
        let mut cells = lanes[0].cells[result.range()].iter().copied();
        Ok((result.ty != Type::Void).then(|| Data::from_cells(types, result.ty, &mut cells)))
    }

    /// Runs one invocation of the entry point, for any stage. Derivatives are not available, and
    /// the [`Textures`](crate::Textures) implementation chooses any implicit level of detail.
    pub fn invoke(&self, inputs: &Inputs, resources: &Resources) -> Result<Outputs, Error> {
        self.invoke_together([inputs], resources).map(|[outputs]| outputs)
    }

    /// Runs the four fragments of a quad, given as the top row and then the bottom row, each from
    /// left to right. A fragment whose `:helper-invocation` input is true does not write to memory.
    pub fn quad(&self, inputs: &[Inputs; 4], resources: &Resources) -> Result<[Outputs; 4], Error> {
        self.require_stage(Stage::Fragment)?;
        self.invoke_together(inputs.each_ref(), resources)
    }

    fn invoke_together<const N: usize>(
        &self,
        inputs: [&Inputs; N],
        resources: &Resources,
    ) -> Result<[Outputs; N], Error> {
        let (context, start) = (self.context(resources), self.entry()?);
        let mut lanes = inputs.map(|_| Lane::new(&self.code));
        for (lane, inputs) in lanes.iter_mut().zip(inputs) {
            lane.reset(
                &context,
                start,
                inputs.0.get(&BuiltIn::HelperInvocation.into()) == Some(&true.into()),
            );
            write_inputs(&self.module, &self.code, inputs, &mut lane.cells)?;
        }
        group::run(&context, &mut lanes, &mut self.together())?;
        Ok(lanes.map(|lane| Outputs {
            values: read_outputs(&self.module, &self.code, &lane.cells),
            discarded: lane.is_helper,
            strips: lane.strips.into_iter().filter(|strip| !strip.is_empty()).collect(),
        }))
    }

    /// Decodes one vertex's inputs from the bytes of its attributes. They must be tightly packed in
    /// order of location, as in a program's `Vertex`.
    pub fn vertex_inputs(&self, bytes: &[u8]) -> Result<Inputs, Error> {
        let types = &self.module.types;
        let located = slots(&self.module, &self.code, Space::Input)
            .filter(|it| matches!(it.0, Slot::Location(_)));
        let mut located: Vec<_> = located.collect();
        located.sort_by_key(|&(slot, ..)| slot);
        let (mut inputs, mut needed) = (Inputs::new(), 0);
        for (slot, global, _) in located {
            let zeros = Data::from_cells(types, global.ty, &mut std::iter::empty()).scalars();
            let mut cells = zeros.into_iter().map(|zero: Literal| {
                let start = needed;
                needed += zero.scalar().size() as usize;
                let stored = bytes.get(start..needed).unwrap_or_default();
                stored.iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte))
            });
            inputs.0.insert(slot, Data::from_cells(types, global.ty, &mut cells));
        }
        if needed != bytes.len() {
            return Err(Error::given(format!(
                "a vertex takes {needed} bytes, not {}",
                bytes.len()
            )));
        }
        Ok(inputs)
    }

    pub(super) fn require_stage(&self, stage: Stage) -> Result<(), Error> {
        match self.module.stage {
            Some(found) if found == stage => Ok(()),
            _ => Err(Error::given(format!(
                "this needs a {stage} module, not a :{} one",
                self.module.stage_name()
            ))),
        }
    }

    pub(super) fn context<'a>(&'a self, resources: &'a Resources) -> Context<'a> {
        Context::new(&self.module, &self.code, resources, self.step_limit)
    }

    pub(super) fn together(&self) -> Together {
        let size = if self.module.stage == Some(Stage::Fragment) {
            4
        } else {
            self.subgroup_size.clamp(1, 128)
        };
        Together {
            shared: vec![0; self.code.shared_cells],
            steps_left: 0,
            subgroup_size: size as usize,
        }
    }

    pub(super) fn entry(&self) -> Result<u32, Error> {
        self.routine(self.module.entry_point).map(|routine| routine.start)
    }

    fn routine(&self, function: Option<Handle<Function>>) -> Result<&Routine, Error> {
        let routine =
            function.and_then(|function| self.code.routines.get(function.index())?.as_ref());
        routine.ok_or_else(|| Error::given("the function is not one of this module's"))
    }
}
