//! The state of a run, and of each of its invocations.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::buffer::Buffer;
use super::code::{Code, FIRST_BUFFER, Placed, split};
use super::interface::slots;
use super::{Data, Error, ErrorKind, Resources, Slot, Textures};
use ir::meaning::Bits;
use ir::{BuiltIn, Literal, Module, Space, Value};

/// What the invocations of a run have in common.
pub(super) struct Context<'a> {
    pub module: &'a Module,
    pub code: &'a Code,
    pub textures: &'a dyn Textures,
    pub scenes: &'a rustc_hash::FxHashMap<(u32, u32), &'a super::Scene>,
    pub step_limit: u64,
    pub printed: &'a Mutex<String>,
    /// By global.
    pub buffers: Vec<Option<&'a Buffer>>,
    pub atomics: &'a Mutex<()>,
    pub helper_cell: Option<usize>,
}

/// What the invocations that run together have in common.
pub(super) struct Together {
    pub shared: Vec<Bits>,
    pub steps_left: u64,
    pub subgroup_size: usize,
}

/// One invocation.
#[derive(Clone)]
pub(super) struct Lane {
    pub cells: Vec<Bits>,
    /// The next step.
    pub position: usize,
    /// Where each open call returns to and, where invocations meet, each open loop's start and
    /// iteration. With `position` after it, it orders lanes by how far they have come.
    pub path: Vec<u32>,
    /// Why it is not running, among lanes that run together.
    pub stop: Option<Stop>,
    pub is_helper: bool,
    pub strips: Vec<Vec<BTreeMap<Slot, Data>>>,
    pub emitted: u32,
}

/// Why a lane stopped.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stop {
    Finished,
    /// It has just passed the `Meet` of this one of the code's wholes, which is yet to be done.
    Waiting(u32),
}

impl<'a> Context<'a> {
    pub fn new(
        module: &'a Module,
        code: &'a Code,
        resources: &'a Resources,
        step_limit: u64,
    ) -> Self {
        let buffers = module.globals.iter().map(|(_, it)| match it.space {
            Space::Push => resources.pushed.as_ref(),
            _ => resources.buffers.get(&(it.options.group?, it.options.binding?)),
        });
        let helper =
            slots(module, code, Space::Input).find(|it| it.0 == BuiltIn::HelperInvocation.into());
        let helper_cell = helper.map(|(_, _, place)| place.at as usize);
        Self {
            module,
            code,
            textures: resources.textures,
            scenes: &resources.scenes,
            step_limit,
            printed: &resources.printed,
            buffers: buffers.collect(),
            atomics: &resources.atomics,
            helper_cell,
        }
    }

    /// Puts `error` at the instruction that the step before `position` came from.
    pub fn locate(&self, error: Error, position: usize) -> Error {
        let site = self.code.sites[position - 1];
        Error { site: Some(site), span: self.module.instruction(site).span, ..error }
    }

    /// The buffer that `pointer` points into, and where, if `needed` halves follow there.
    #[inline]
    pub fn buffer(&self, pointer: Bits, needed: usize) -> Result<(&'a Buffer, usize), Error> {
        let (region, offset) = split(pointer);
        let buffer = self.buffers[(region - FIRST_BUFFER) as usize];
        let buffer = buffer.filter(|it| offset + needed <= it.halves);
        buffer.map(|it| (it, offset)).ok_or_else(|| self.buffer_lacking(pointer))
    }

    /// The same, if a whole value follows there whose scalars lie as in `placing`.
    #[inline]
    pub fn placed(&self, pointer: Bits, placing: &[Placed]) -> Result<(&'a Buffer, usize), Error> {
        self.buffer(pointer, placing.last().map_or(0, |it| it.at as usize + usize::from(it.size)))
    }

    /// The pointer to an element of the array at `base`. Without a length, its buffer gives one.
    pub fn element(
        &self,
        base: Bits,
        index: Bits,
        stride: u32,
        length: Option<u32>,
    ) -> Result<Bits, Error> {
        let length = length.map_or_else(|| self.length(base, stride), |it| Ok(it.into()))?;
        if index >= length {
            let text =
                format!("the index {} is out of range for a length of {length}", index as i32);
            return Err(Error::undefined(text));
        }
        Ok(base + index * Bits::from(stride))
    }

    /// How many elements, `stride` halves apart, a buffer holds from `pointer` on.
    pub fn length(&self, pointer: Bits, stride: u32) -> Result<Bits, Error> {
        let (buffer, offset) = self.buffer(pointer, 0)?;
        Ok(((buffer.halves - offset) / stride as usize) as Bits)
    }

    #[cold]
    pub fn buffer_lacking(&self, pointer: Bits) -> Error {
        let index = (split(pointer).0 - FIRST_BUFFER) as usize;
        let global = &self.module.globals[base::arena::Handle::new(index)];
        let (group, binding) =
            (global.options.group.unwrap_or(0), global.options.binding.unwrap_or(0));
        let fault = self.buffers[index].map_or("is not bound".into(), |buffer| {
            format!("is too short, at {} bytes", buffer.halves * 2)
        });
        Error::given(format!(
            "the buffer {}, binding {binding} of group {group}, {fault}",
            global.name
        ))
    }

    #[cold]
    pub fn undefined_result(&self, position: usize, operands: [Bits; 3]) -> Error {
        let site = self.code.sites[position - 1];
        let (function, instruction) =
            (&self.module.functions[site.function], self.module.instruction(site));
        let operands = instruction.operands.iter().zip(operands).filter_map(|(&operand, bits)| {
            let scalar = self.module.type_of(function, operand).scalar()?;
            Some(Data::from(Literal::from_bits(scalar, bits)).to_string())
        });
        let operands = operands.collect::<Vec<_>>().join(" and ");
        Error::undefined(format!("the result of {} is undefined for {operands}", instruction.op))
    }

    #[cold]
    pub fn unset(&self, position: usize) -> Error {
        let site = self.code.sites[position - 1];
        let function = &self.module.functions[site.function];
        let name = match function.pointer_root(self.module.instruction(site).operands[0]) {
            Value::Global(global) if self.module.globals[global].space == Space::Input => {
                return Error::given(format!(
                    "the input {} was not given",
                    self.module.globals[global].name
                ));
            }
            Value::Global(global) => Some(&self.module.globals[global].name),
            Value::Parameter(index) => Some(&function.parameters[index as usize].name),
            Value::Instruction(variable) => function.instructions[variable].name.as_ref(),
            Value::Constant(_) => None,
        };
        let name = name.map_or("a variable", |name| name);
        Error::undefined(format!("{name} is read before anything is stored in it"))
    }

    #[cold]
    pub fn out_of_steps(&self) -> Error {
        let text = format!(
            "the run went past its limit of {} steps; a loop may never end",
            self.step_limit
        );
        Error::new(ErrorKind::Limit, text)
    }
}
