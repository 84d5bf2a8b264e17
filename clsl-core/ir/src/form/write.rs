//! Writes the external form. The module may be one that the verifier refuses, since its messages
//! and reports of bugs quote it: what is missing is written `?`.

use std::fmt;

use clsl_runtime::packed::Float16;
use rustc_hash::FxHashMap;

use super::labels;
use crate::{
    Constant, ConstantData, Detail, Divergence, Event, Function, Global, Instruction,
    Interpolation, Lead, Literal, Module, Op, Sampling, Scalar, StructType, Type, Types, Value,
};
use base::arena::Handle;

/// Past this depth lines are indented no further, so that the text stays linear in size.
const DEEPEST_INDENT: usize = 60;

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut writer = Writer::new(self);
        write!(f, "(:module :{}", self.stage_name())?;
        for (_, declared) in self.types.structs().iter() {
            write!(f, "\n {}", writer.structure(declared))?;
        }
        for global in self.globals.handles() {
            write!(f, "\n {}", writer.global(global))?;
        }
        for (_, function) in self.functions.iter() {
            writer.function(function, f)?;
        }
        for &function in &self.exports {
            write!(f, "\n (:export {})", writer.callee(Some(function)))?;
        }
        if self.entry_point.is_some() {
            write!(f, "\n {}", writer.entry_point())?;
        }
        f.write_str(")")
    }
}

impl Types {
    /// The designator of a type, as the external form writes it.
    pub fn designator(&self, mut ty: Type) -> String {
        let (mut text, mut ends) = (String::new(), Vec::new());
        let innermost = loop {
            match ty {
                _ if !self.contains(ty) || ends.len() > 2 * Self::DEEPEST as usize => {
                    break "?".into();
                }
                Type::Array(array) => {
                    text += "(:array ";
                    ends.push(self[array].length.map_or(")".into(), |count| format!(" {count})")));
                    ty = self[array].element;
                }
                Type::Pointer(pointer) => {
                    text += &format!("(:pointer {} ", self[pointer].space);
                    ends.push(")".into());
                    ty = self[pointer].pointee;
                }
                Type::AccelerationStructure => break ":acceleration-structure".into(),
                Type::RayQuery => break ":ray-query".into(),
                Type::Void => break ":void".into(),
                Type::Scalar(scalar) => break scalar.to_string(),
                Type::Vector(scalar, width) => break format!(":{}vec{width}", scalar.prefix()),
                Type::Matrix { scalar, columns, rows } if columns == rows => {
                    break format!(":{}mat{columns}", scalar.prefix());
                }
                Type::Matrix { scalar, columns, rows } => {
                    break format!(":{}mat{columns}x{rows}", scalar.prefix());
                }
                Type::Struct(of) => break name(&self[of].name),
                Type::Texture(shape) => break format!(":{}", shape.texture_name()),
                Type::Sampler { shadow } => {
                    break format!(":{}", clsl_runtime::sampler_name(shadow));
                }
                Type::Image(shape, format) => break format!("(:{} {format})", shape.image_name()),
            }
        };
        ends.into_iter().rev().fold(text + &innermost, |text, end| text + &end)
    }
}

/// A name as a symbol, or as a string where it is no plain symbol.
fn name(text: &str) -> String {
    if labels::is_plain(text) { text.into() } else { string(text) }
}

fn string(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// The `:name` option of what `label` does not name.
fn name_option(label: &str, name: &str) -> String {
    let needed = labels::is_anonymous(label) && !name.is_empty();
    if needed { format!(" :name {}", string(name)) } else { String::new() }
}

fn option(key: &str, value: Option<impl fmt::Display>) -> String {
    value.map_or(String::new(), |value| format!(" :{key} {value}"))
}

fn spaced(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(" ")
}

fn literal(literal: Literal) -> String {
    match literal {
        Literal::Bool(truth) => if truth { "t" } else { "nil" }.into(),
        Literal::Int(value) => value.to_string(),
        Literal::Uint(value) => value.to_string(),
        Literal::Int64(value) => value.to_string(),
        Literal::Uint64(value) => value.to_string(),
        Literal::Half(bits) if Float16(bits).get().is_finite() => {
            format!("{:?}", Float16(bits).get())
        }
        Literal::Float(value) if value.is_finite() => format!("{value:?}"),
        Literal::Double(value) if value.is_finite() => match format!("{value:?}") {
            text if text.contains('e') => text.replace('e', "d"),
            text => text + "d0",
        },
        Literal::Half(_) | Literal::Float(_) | Literal::Double(_) => {
            format!("(:bits {})", literal.bits())
        }
    }
}

/// What starts the block at `position` among those of `construct`.
fn block_opening(construct: &Instruction, position: usize) -> String {
    match (&construct.detail, construct.op, position) {
        (Detail::Cases(cases), ..) => match cases.keys.get(position) {
            Some(keys) => format!("(:case ({})", spaced(keys.iter().map(i64::to_string))),
            None => "(:default".into(),
        },
        (_, Op::If, 0) => "(:then".into(),
        (_, Op::If, _) => "(:else".into(),
        (.., 0) => "(:body".into(),
        _ => "(:continuing".into(),
    }
}

/// Writes the parts of one module.
pub(crate) struct Writer<'m> {
    module: &'m Module,
    globals: Vec<String>,
    values: FxHashMap<Value, String>,
}

impl<'m> Writer<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self { module, globals: labels::of_globals(module), values: FxHashMap::default() }
    }

    /// Labels the values of `function`, for the statements and operands written next.
    pub fn enter(&mut self, function: &Function) {
        self.values = labels::of_values(function, &self.globals);
    }

    pub fn structure(&self, declared: &StructType) -> String {
        let members = declared.members.iter().map(|member| {
            format!(" ({} {})", name(&member.name), self.module.types.designator(member.ty))
        });
        format!("(:struct {}{})", name(&declared.name), members.collect::<String>())
    }

    pub fn global(&self, handle: Handle<Global>) -> String {
        let Global { name, space, ty, options, .. } = &self.module.globals[handle];
        let label = &self.globals[handle.index()];
        let (interpolation, sampling) = (options.interpolation, options.sampling);
        let options = [
            option("location", options.location),
            option("built-in", options.built_in),
            option("interpolation", Some(interpolation).filter(|&it| it != Interpolation::Smooth)),
            option("sampling", Some(sampling).filter(|&it| it != Sampling::Center)),
            option("patch", options.patch.then_some("t")),
            option("group", options.group),
            option("binding", options.binding),
            option("access", options.access),
            option("initial", options.initial.map(|initial| self.constant(initial))),
            option("specialization", options.specialization),
            option("sampler", options.sampler),
            option("separate", options.separate.then_some("t")),
            option("per-primitive", options.per_primitive.then_some("t")),
            option("attachment", options.attachment),
            name_option(label, name),
        ];
        format!(
            "(:global {label} {space} {}{})",
            self.module.types.designator(*ty),
            options.concat()
        )
    }

    pub fn entry_point(&self) -> String {
        let stage = &self.module.options;
        let kinds = |kinds: &[Scalar]| {
            (!kinds.is_empty())
                .then(|| format!("({})", spaced(kinds.iter().map(Scalar::to_string))))
        };
        let options = [
            option(
                "workgroup-size",
                stage.workgroup_size.map(|[x, y, z]| format!("({x} {y} {z})")),
            ),
            option(
                "workgroup-constants",
                (stage.workgroup_constants != [None; 3]).then(|| {
                    let each = |id: Option<u32>| id.map_or("nil".into(), |id| id.to_string());
                    format!("({})", stage.workgroup_constants.map(each).join(" "))
                }),
            ),
            option("output-vertices", stage.output_vertices),
            option("domain", stage.domain),
            option("spacing", stage.spacing),
            option("winding", stage.winding),
            option("point-mode", stage.point_mode.then_some("t")),
            option("input", stage.input),
            option("output", stage.output),
            option("max-vertices", stage.max_vertices),
            option("max-primitives", stage.max_primitives),
            option("depth", stage.depth),
            option("invocations", stage.invocations),
            option("invariant", stage.invariant.then_some("t")),
            option("early-fragment-tests", stage.early_fragment_tests.then_some("t")),
            option("dual-source", stage.dual_source.then_some("t")),
            option("rounding-mode-rte", kinds(&stage.rounding_mode_rte)),
            option("signed-zero-inf-nan-preserve", kinds(&stage.signed_zero_inf_nan_preserve)),
        ];
        format!("(:entry-point {}{})", self.callee(self.module.entry_point), options.concat())
    }

    fn callee(&self, function: Option<Handle<Function>>) -> String {
        let function = function.and_then(|function| self.module.functions.get(function));
        function.map_or("?".into(), |function| name(&function.name))
    }

    fn function(&mut self, function: &Function, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.enter(function);
        let types = &self.module.types;
        let parameters = spaced((0..).zip(&function.parameters).map(|(index, parameter)| {
            let label = self.operand(Value::Parameter(index));
            let name = name_option(&label, &parameter.name);
            format!("({label} {}{name})", types.designator(parameter.ty))
        }));
        let result = types.designator(function.result);
        write!(f, "\n (:function {} ({parameters}) {result}", name(&function.name))?;
        // How many blocks of each open construct have begun.
        let mut open = Vec::new();
        let line = |f: &mut fmt::Formatter<'_>, depth: usize, text: &str| {
            write!(f, "\n{:1$}{text}", "", depth.min(DEEPEST_INDENT))
        };
        for event in function.walk() {
            let (Event::Instruction(handle) | Event::Middle(handle) | Event::End(handle)) = event;
            let instruction = &function.instructions[handle];
            let depth = 2 + 2 * open.len();
            match (event, open.last_mut()) {
                (Event::Instruction(_), _) => {
                    line(f, depth, &self.opening(handle, instruction))?;
                    if instruction.detail.blocks().is_empty() {
                        f.write_str(&self.closing(handle, instruction))?;
                    } else {
                        line(f, depth + 1, &block_opening(instruction, 0))?;
                        open.push(1);
                    }
                }
                (Event::Middle(_), Some(begun)) => {
                    f.write_str(")")?;
                    line(f, depth - 1, &block_opening(instruction, *begun))?;
                    *begun += 1;
                }
                _ => {
                    open.pop();
                    write!(f, "){}", self.closing(handle, instruction))?;
                }
            }
        }
        f.write_str(")")
    }

    /// One statement, without a construct's blocks.
    pub fn statement(&self, handle: Handle<Instruction>, instruction: &Instruction) -> String {
        let blocks = if instruction.detail.blocks().is_empty() { "" } else { " ..." };
        self.opening(handle, instruction) + blocks + &self.closing(handle, instruction)
    }

    fn opening(&self, handle: Handle<Instruction>, instruction: &Instruction) -> String {
        let Instruction { op, ty, ref operands, ref detail, .. } = *instruction;
        let types = &self.module.types;
        let mut parts = vec![format!("({op}")];
        match *detail {
            Detail::Callee(callee) => parts.push(self.callee(Some(callee))),
            Detail::Text(ref text) if op.signature().arguments().lead == Lead::TextAndType => {
                parts.extend([string(text), types.designator(ty)]);
            }
            Detail::Text(ref text) => parts.push(string(text)),
            _ if op == Op::Var && types.contains(ty) => {
                parts.push(types.designator(types.as_pointer(ty).map_or(ty, |to| to.pointee)));
            }
            _ if op.signature().arguments().lead == Lead::Type => parts.push(types.designator(ty)),
            _ => {}
        }
        parts.extend(operands.iter().map(|&operand| self.operand(operand)));
        match detail {
            Detail::Indexes(indexes) => parts.extend(indexes.iter().map(u32::to_string)),
            Detail::Blocks(_) | Detail::Cases(_) if ty != Type::Void => {
                parts.push(types.designator(ty))
            }
            _ => {}
        }
        let label = self.values.get(&handle.into());
        label.map_or(String::new(), |label| format!("({label} ")) + &parts.join(" ")
    }

    fn closing(&self, handle: Handle<Instruction>, instruction: &Instruction) -> String {
        let Some(label) = self.values.get(&handle.into()) else { return ")".into() };
        let name = name_option(label, instruction.name.as_deref().unwrap_or(""));
        let exact = option("exact", instruction.exact.then_some("t"));
        let divergence = Some(instruction.divergence).filter(|&it| it != Divergence::Error);
        format!("){name}{exact}{})", option("divergence", divergence))
    }

    pub fn operand(&self, value: Value) -> String {
        match value {
            Value::Constant(constant) => return self.constant(constant),
            Value::Global(global) => self.globals.get(global.index()),
            _ => self.values.get(&value),
        }
        .map_or("?".into(), String::clone)
    }

    pub fn constant(&self, handle: Handle<Constant>) -> String {
        let Some(constant) = self.module.constants.get(handle) else { return "?".into() };
        format!("({} {})", self.module.types.designator(constant.ty), self.data(handle, 0))
    }

    /// A part is made before its whole, so one that is not would lead round in a circle.
    fn data(&self, whole: Handle<Constant>, depth: u32) -> String {
        let constant = &self.module.constants[whole];
        let zeros =
            |scalar, count: u8| spaced((0..count).map(|_| literal(Literal::from_bits(scalar, 0))));
        match (&constant.data, constant.ty) {
            (ConstantData::Scalar(value), _) => literal(*value),
            (ConstantData::Zero, Type::Vector(scalar, width)) => zeros(scalar, width),
            (ConstantData::Zero, Type::Matrix { scalar, columns, rows }) => {
                spaced((0..columns).map(|_| format!("({})", zeros(scalar, rows))))
            }
            (ConstantData::Zero, _) => ":zero".into(),
            (ConstantData::Parts(parts), _) => spaced(parts.iter().map(|&part| {
                match self
                    .module
                    .constants
                    .get(part)
                    .filter(|_| part < whole && depth <= Types::DEEPEST)
                {
                    Some(Constant { ty: Type::Scalar(_), .. }) => self.data(part, depth + 1),
                    Some(_) => format!("({})", self.data(part, depth + 1)),
                    None => "?".into(),
                }
            })),
        }
    }
}
