//! The rules of what may be read and written. Instructions that come here are well typed, and
//! callees come before their callers.

use crate::{
    BuiltIn, Detail, Function, Instruction, Module, Op, Signature, Space, Stage, Type, Value,
};
use base::arena::Handle;

/// What is done through a pointer that its variable may forbid.
#[derive(Clone, Copy, Default)]
struct Use {
    reads_image: bool,
    writes: bool,
}

/// What each function does through each of its parameters.
pub(super) struct Uses<'m> {
    module: &'m Module,
    parameters: Vec<Vec<Use>>,
}

impl<'m> Uses<'m> {
    pub fn new(module: &'m Module) -> Self {
        let unused =
            |(_, function): (_, &Function)| vec![Use::default(); function.parameters.len()];
        Self { module, parameters: module.functions.iter().map(unused).collect() }
    }

    pub fn check(&mut self, of: Handle<Function>, instruction: &Instruction) -> Result<(), String> {
        const WRITES: Use = Use { reads_image: false, writes: true };
        let (module, function) = (self.module, &self.module.functions[of]);
        let Some(&first) = instruction.operands.first() else { return Ok(()) };
        check_interface_use(module, function, instruction)?;
        match (instruction.op.signature(), &instruction.detail) {
            (Signature::Store | Signature::Atomic(_), _) => self.note(of, first, WRITES),
            (Signature::TexelPointer, _) => {
                self.note(of, first, Use { reads_image: true, writes: true })
            }
            (Signature::SharedLoad, _) if points_into_vector(module, function, first) => {
                Err(format!("{} takes {}", instruction.op, Signature::SharedLoad))
            }
            (Signature::ImageStore, _) => self.note(of, function.handle_root(first), WRITES),
            (Signature::ImageLoad, _) => {
                self.note(of, function.handle_root(first), Use { reads_image: true, writes: false })
            }
            _ if module.lacks_sampler(function, instruction).is_some() => {
                Err("a :separate texture is sampled only through :with-sampler".into())
            }
            (Signature::Interpolate(_), _) => match function.pointer_root(first) {
                Value::Global(input) if module.globals[input].options.location.is_some() => Ok(()),
                _ => Err("only an input at a :location can be interpolated".into()),
            },
            (_, &Detail::Callee(callee)) => {
                for (index, &argument) in instruction.operands.iter().enumerate() {
                    if let Value::Instruction(maker) = argument
                        && function.instructions[maker].op == Op::Access
                    {
                        return Err("a pointer that is passed must be to a whole variable".into());
                    }
                    if matches!(argument, Value::Global(global)
                        if module.globals[global].options.is_bare())
                    {
                        return Err(
                            "a texture that has a :sampler, or is :separate, can't be passed"
                                .into(),
                        );
                    }
                    self.note(of, argument, self.parameters[callee.index()][index])?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn note(&mut self, of: Handle<Function>, pointer: Value, done: Use) -> Result<(), String> {
        match self.module.functions[of].pointer_root(pointer) {
            Value::Parameter(index) => {
                let known = &mut self.parameters[of.index()][index as usize];
                known.reads_image |= done.reads_image;
                known.writes |= done.writes;
                Ok(())
            }
            Value::Global(global) => {
                let global = &self.module.globals[global];
                let (name, space, access) = (&global.name, global.space, global.options.access());
                if done.reads_image && !access.reads() {
                    return Err(format!("it reads {name}, whose :access is {access}"));
                }
                if !done.writes || global.is_writable() {
                    return Ok(());
                }
                Err(match space {
                    Space::Storage | Space::Handle | Space::Payload => {
                        format!("it writes {name}, whose :access is {access}")
                    }
                    Space::Private => format!("it writes {name}, a table that has an :initial"),
                    _ => format!("it writes {name}, and {space} memory may only be read"),
                })
            }
            _ => Ok(()),
        }
    }
}

/// The rules of the inputs and outputs that are not ordinary memory on every target.
fn check_interface_use(
    module: &Module,
    function: &Function,
    instruction: &Instruction,
) -> Result<(), String> {
    let (op, first) = (instruction.op, instruction.operands[0]);
    let Value::Global(global) = function.pointer_root(first) else { return Ok(()) };
    let (global, is_whole) = (&module.globals[global], first == global.into());
    if global.options.built_in == Some(BuiltIn::HitAttributes) && op == Op::Access {
        return Err(":hit-attributes are loaded and stored whole".into());
    }
    let is_one_element = matches!(
        (op, is_whole, instruction.operands.len()),
        (Op::Access, true, 2) | (Op::Store, false, _)
    );
    if module.stage == Some(Stage::Mesh) && global.space == Space::Output && !is_one_element {
        return Err(
            "the outputs of a :mesh module are only stored, one whole element at a time".into()
        );
    }
    Ok(())
}

fn points_into_vector(module: &Module, function: &Function, pointer: Value) -> bool {
    let Value::Instruction(access) = pointer else { return false };
    let [base, outer @ .., _] = &function.instructions[access].operands[..] else { return false };
    let whole = module.types.as_pointer(module.type_of(function, *base)).map(|to| to.pointee);
    let part = |ty, &index| {
        let member = module.literal(index).filter(|_| matches!(ty, Type::Struct(_)));
        module.types.part(ty, member.map_or(0, |member| member.bits() as u32))
    };
    matches!(whole.and_then(|whole| outer.iter().try_fold(whole, part)), Some(Type::Vector(..)))
}
