//! Names ids as `spirv-dis` does: by `OpName`, a built-in as GLSL has it, and a type or a constant
//! by what it is.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;

use super::literals::{self, Digits};
use super::{Instruction, Number, Operand};

/// A type's name holds its parts' names, so without a limit a few types could make a huge one.
const LONGEST_MADE_NAME: usize = 4096;

/// The built-ins whose GLSL name is `gl_` and SPIR-V's.
const SAME_IN_GLSL: &str = "Position PointSize ClipDistance CullDistance Layer ViewportIndex \
    TessLevelOuter TessLevelInner TessCoord PatchVertices FragCoord PointCoord FrontFacing \
    SamplePosition SampleMask FragDepth HelperInvocation LocalInvocationIndex VertexIndex \
    InstanceIndex BaseInstance";
/// Those that GLSL spells with `ID` and `WorkGroup`.
const RESPELT_IN_GLSL: &str = "VertexId InstanceId PrimitiveId InvocationId SampleId NumWorkgroups \
    WorkgroupSize WorkgroupId LocalInvocationId GlobalInvocationId";
/// Those that go by SPIR-V's name alone.
const BARE: &str = "WorkDim GlobalSize EnqueuedWorkgroupSize GlobalOffset GlobalLinearId \
    SubgroupSize SubgroupMaxSize NumSubgroups NumEnqueuedSubgroups SubgroupId \
    SubgroupLocalInvocationId";

#[derive(Default)]
pub(super) struct Names {
    by_id: FxHashMap<u32, String>,
    taken: FxHashSet<String>,
    /// The next suffix to try for a name that is taken.
    suffixes: FxHashMap<String, usize>,
}

impl Names {
    pub fn of(instructions: &[Instruction]) -> Self {
        let mut names = Self::default();
        for instruction in instructions {
            match (instruction.op(), &instruction.operands[..], instruction.result) {
                (Some(Op::Name), [Operand::Id(id), Operand::String(name)], _) => {
                    names.offer(*id, name)
                }
                (
                    Some(Op::Decorate),
                    [Operand::Id(id), Operand::Enumerant(decoration), Operand::Enumerant(which)],
                    _,
                ) if decoration.name() == "BuiltIn" => {
                    built_in(which.name()).into_iter().for_each(|name| names.offer(*id, &name));
                }
                (_, _, Some(id)) => {
                    let made = names
                        .describe(instruction, id)
                        .filter(|name| name.len() <= LONGEST_MADE_NAME);
                    names.offer(id, &made.unwrap_or_else(|| id.to_string()));
                }
                _ => {}
            }
        }
        names
    }

    pub fn get(&self, id: u32) -> String {
        self.by_id.get(&id).cloned().unwrap_or_else(|| id.to_string())
    }

    /// The first name offered for an id stands.
    fn offer(&mut self, id: u32, name: &str) {
        if self.by_id.contains_key(&id) {
            return;
        }
        let kept = |byte: u8| if byte.is_ascii_alphanumeric() { char::from(byte) } else { '_' };
        let stem: String =
            if name.is_empty() { "_".into() } else { name.bytes().map(kept).collect() };
        let mut name = stem.clone();
        while !self.taken.insert(name.clone()) {
            let suffix = self.suffixes.entry(stem.clone()).or_default();
            name = format!("{stem}_{suffix}");
            *suffix += 1;
        }
        self.by_id.insert(id, name);
    }

    fn describe(&self, instruction: &Instruction, id: u32) -> Option<String> {
        use Operand::{Enumerant, Id};
        if let Some(number) = instruction.declared_number() {
            return Some(number_type(number));
        }
        Some(match (instruction.op()?, &instruction.operands[..]) {
            (Op::TypeVoid, _) => "void".into(),
            (Op::TypeBool, _) => "bool".into(),
            (Op::TypeVector, &[Id(part), Operand::Number(_, count)]) => {
                format!("v{count}{}", self.get(part))
            }
            (Op::TypeMatrix, &[Id(part), Operand::Number(_, count)]) => {
                format!("mat{count}{}", self.get(part))
            }
            (Op::TypeArray, &[Id(part), Id(length)]) => {
                format!("_arr_{}_{}", self.get(part), self.get(length))
            }
            (Op::TypeRuntimeArray, &[Id(part)]) => format!("_runtimearr_{}", self.get(part)),
            (Op::TypePointer, &[Enumerant(class), Id(to)]) => {
                format!("_ptr_{}_{}", class.name(), self.get(to))
            }
            (Op::TypeStruct, _) => format!("_struct_{id}"),
            (Op::ConstantTrue, _) => "true".into(),
            (Op::ConstantFalse, _) => "false".into(),
            (Op::Constant, &[Id(ty), Operand::Number(number, bits)]) => {
                format!(
                    "{}_{}",
                    self.get(ty),
                    literals::print(number, bits, Digits::Enough).replace('-', "n")
                )
            }
            _ => return None,
        })
    }
}

fn number_type(number: Number) -> String {
    let (sign, width) = match number {
        Number::Float(16) => return "half".into(),
        Number::Float(32) => return "float".into(),
        Number::Float(64) => return "double".into(),
        Number::Float(width) => return format!("fp{width}"),
        Number::Unsigned(width) => ("u", width),
        Number::Signed(width) => ("", width),
    };
    match width {
        8 => format!("{sign}char"),
        16 => format!("{sign}short"),
        32 => format!("{sign}int"),
        64 => format!("{sign}long"),
        _ => format!("{}{width}", if sign.is_empty() { "i" } else { sign }),
    }
}

fn built_in(name: &str) -> Option<String> {
    let among = |names: &str| names.split(' ').any(|known| known == name);
    match name {
        _ if among(SAME_IN_GLSL) => Some(format!("gl_{name}")),
        _ if among(RESPELT_IN_GLSL) => {
            Some(format!("gl_{}", name.replace("Id", "ID").replace("group", "Group")))
        }
        _ if among(BARE) => Some(name.into()),
        _ => (name.starts_with("Subgroup") && name.ends_with("Mask")).then(|| format!("{name}KHR")),
    }
}
