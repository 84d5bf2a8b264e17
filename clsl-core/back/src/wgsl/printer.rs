//! The text that all stages share, and one module's types and constants in it.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use clsl_runtime::packed::Float16;
use rustc_hash::FxHashMap;

use super::names;
use super::place::Reference;
use super::resources::Resources;
use crate::text::calls::Calls;
use crate::text::expression::Expression;
use crate::text::namer::Namer;
use crate::text::spelling::{digits, swizzle};
use base::arena::Handle;
use ir::{
    Constant, ConstantData, Function, Global, Literal, Module, Scalar, Stage, StructType, Type,
};

/// The parts of the text, in order.
#[derive(Clone, Copy)]
pub(super) enum Section {
    Structs,
    Globals,
    Functions,
}

/// What a declaration is of. Two that have one identity are one, whichever stages ask for it.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Identity {
    /// What is bound at this group and number.
    Binding(u32, u32),
    PushConstants,
    /// A specialization constant, by its id.
    Override(u32),
    /// A variable or a table of one shader, which has this position in the program.
    Global(usize, Handle<Global>),
    /// What a task shader shares with its mesh shader.
    TaskPayload,
    /// The variable that holds a stage's outputs.
    Outputs(Stage),
    /// A struct or a function. It holds no state, so one with the same text is the same.
    Definition(Definition),
}

/// The text of a definition, which is hashed by the name in it and by its length alone.
#[derive(PartialEq, Eq)]
pub(super) struct Definition {
    name: String,
    text: String,
}

impl Hash for Definition {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.name, self.text.len()).hash(state);
    }
}

/// The declarations of a program's stages.
pub(super) struct Text {
    pub directives: BTreeSet<&'static str>,
    sections: [String; 3],
    scope: Namer,
    declared: FxHashMap<Identity, String>,
    /// What each name starts with, in a text that joins the host's.
    prefix: Option<String>,
}

impl Text {
    pub fn new() -> Self {
        let (directives, sections, mut scope, declared) = <(_, _, Namer, _)>::default();
        for stage in [Stage::Vertex, Stage::Fragment, Stage::Compute] {
            scope.reserve(stage.name());
        }
        Self { directives, sections, scope, declared, prefix: None }
    }

    /// Keeps `name` from any declaration, and says whether it was free.
    pub fn reserve(&mut self, name: &str) -> bool {
        let was_free = !self.scope.has(name);
        self.scope.reserve(name);
        was_free
    }

    /// Starts every name with `prefix` from now on.
    pub fn prefix_names(&mut self, prefix: &str) {
        self.prefix = Some(prefix.into());
    }

    /// The name of the global `identity`. The first time, it is declared as `before`, a new name
    /// like `name`, and then `after`.
    pub fn declare_global(
        &mut self,
        identity: Identity,
        before: &str,
        name: &str,
        after: &str,
    ) -> String {
        self.declare(Section::Globals, identity, [before, name, after])
    }

    /// The name of a struct or a function, which is declared likewise.
    pub fn define(&mut self, section: Section, before: &str, name: &str, after: &str) -> String {
        let parts = [before, name, after];
        let definition = Definition { name: name.into(), text: parts.concat() };
        self.declare(section, Identity::Definition(definition), parts)
    }

    fn declare(
        &mut self,
        section: Section,
        identity: Identity,
        [before, name, after]: [&str; 3],
    ) -> String {
        if let Some(known) = self.declared.get(&identity) {
            return known.clone();
        }
        let name = self.scope.fresh(&match (&self.prefix, section) {
            (None, _) => name.into(),
            (Some(prefix), Section::Structs) => names::ty(prefix) + name,
            (Some(prefix), _) => names::value(&format!("{prefix}-{name}")),
        });
        self.add(section, &format!("{before}{name}{after}"));
        self.declared.insert(identity, name.clone());
        name
    }

    /// Declares a struct of `members`, each with its attributes, name and type.
    pub fn declare_struct(&mut self, name: &str, members: &[String]) -> String {
        let members: String = members.iter().flat_map(|member| ["    ", member, ",\n"]).collect();
        self.define(Section::Structs, "struct ", &names::ty(name), &format!(" {{\n{members}}}"))
    }

    pub fn add(&mut self, section: Section, declaration: &str) {
        let gap = if let Section::Globals = section { "\n" } else { "\n\n" };
        self.sections[section as usize].extend([declaration, gap]);
    }

    pub fn finish(self) -> String {
        let directives = Vec::from_iter(self.directives).join("\n");
        let parts = [&directives].into_iter().chain(&self.sections).map(|part| part.trim_end());
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
    }
}

/// A function that has been printed.
pub(super) struct Callee {
    pub name: String,
    /// The stage's inputs that it takes after its own parameters. As private variables they would
    /// all vary between invocations, for WGSL's uniformity analysis.
    pub inputs: BTreeSet<Handle<Global>>,
    /// Whether it only computes its result.
    pub pure: bool,
}

/// Prints one module.
pub(super) struct Printer<'a> {
    pub module: &'a Module,
    pub calls: &'a Calls<'a>,
    pub resources: &'a Resources,
    /// The program's fragment shader, which says how the values it takes are interpolated.
    pub fragment: Option<&'a Module>,
    pub text: &'a mut Text,
    /// The name of each of the module's exports, if it is hosted.
    pub exports: &'a [String],
    /// The module's position in the program, and the name of its entry point.
    pub position: usize,
    pub entry_point: &'a str,
    /// The variable of a mesh shader's outputs.
    pub mesh: Option<String>,
    /// The variable that carries each type of payload that the module traces.
    pub payloads: FxHashMap<Type, String>,
    /// The globals that have been declared; the inputs and outputs are not among them.
    pub globals: FxHashMap<Handle<Global>, Reference>,
    pub samplers: FxHashMap<Handle<Global>, String>,
    pub callees: FxHashMap<Handle<Function>, Callee>,
    /// The constants that have been written, by their index.
    constants: Box<[Option<Expression>]>,
    structs: FxHashMap<Handle<StructType>, String>,
    members: FxHashMap<Handle<StructType>, Rc<[String]>>,
}

impl<'a> Printer<'a> {
    pub fn new(
        module: &'a Module,
        calls: &'a Calls<'a>,
        resources: &'a Resources,
        fragment: Option<&'a Module>,
        text: &'a mut Text,
    ) -> Self {
        Self {
            module,
            calls,
            resources,
            fragment,
            text,
            exports: &[],
            position: 0,
            entry_point: "",
            mesh: None,
            payloads: FxHashMap::default(),
            globals: FxHashMap::default(),
            samplers: FxHashMap::default(),
            callees: FxHashMap::default(),
            constants: vec![None; module.constants.len()].into(),
            structs: FxHashMap::default(),
            members: FxHashMap::default(),
        }
    }

    /// The name of a type of values, which is declared if it is a struct.
    pub fn ty(&mut self, ty: Type) -> String {
        let module = self.module;
        match ty {
            Type::Array(array) => {
                array_type(&self.ty(module.types[array].element), module.types[array].length)
            }
            Type::Struct(of) => {
                if let Some(known) = self.structs.get(&of) {
                    return known.clone();
                }
                let names = self.members(of);
                let members = module.types[of].members.iter().zip(names.iter());
                let members: Vec<_> = members
                    .map(|(member, name)| format!("{name}: {}", self.ty(member.ty)))
                    .collect();
                let name = self.text.declare_struct(&module.types[of].name, &members);
                self.structs.insert(of, name.clone());
                name
            }
            Type::RayQuery => "ray_query".into(),
            Type::AccelerationStructure => "acceleration_structure".into(),
            _ => numeric_type(ty),
        }
    }

    /// The names of a struct's members.
    pub fn members(&mut self, of: Handle<StructType>) -> Rc<[String]> {
        let members = self.members.entry(of).or_insert_with(|| {
            let mut scope = Namer::default();
            let members = self.module.types[of].members.iter();
            members.map(|member| scope.fresh(&names::member(&member.name))).collect()
        });
        members.clone()
    }

    /// What follows a value of type `ty` to name its part at `index`.
    pub fn accessor(&mut self, ty: Type, index: u32) -> String {
        match ty {
            Type::Struct(of) => format!(".{}", self.members(of)[index as usize]),
            Type::Vector(..) => swizzle(&[index]),
            _ => format!("[{index}]"),
        }
    }

    pub fn constant(&mut self, handle: Handle<Constant>) -> Expression {
        if let Some(known) = &self.constants[handle.index()] {
            return known.clone();
        }
        let written = self.write_constant(handle);
        // An array's text may be long, and is seldom wanted twice.
        if self.module.constants[handle].ty.is_numeric() {
            self.constants[handle.index()] = Some(written.clone());
        }
        written
    }

    fn write_constant(&mut self, handle: Handle<Constant>) -> Expression {
        let Constant { ty, data } = &self.module.constants[handle];
        let parts = match data {
            ConstantData::Scalar(literal) => return self.literal(*literal),
            ConstantData::Zero => &[][..],
            ConstantData::Parts(parts) => match (ty, &parts[..]) {
                (Type::Vector(..), [first, rest @ ..]) if rest.iter().all(|at| at == first) => {
                    &parts[..1]
                }
                _ => parts,
            },
        };
        let parts: Vec<_> = parts.iter().map(|&part| self.constant(part)).collect();
        Expression { cheap: true, ..Expression::call(&self.ty(*ty), &parts) }
    }

    pub fn literal(&mut self, literal: Literal) -> Expression {
        Expression::literal(match literal {
            Literal::Bool(value) => value.to_string(),
            // The minus is an operator, and 2147483648i does not fit.
            Literal::Int(i32::MIN) => "i32(-2147483648)".into(),
            Literal::Int(value) => format!("{value}i"),
            Literal::Uint(value) if value > 0xffff => format!("{value:#x}u"),
            Literal::Uint(value) => format!("{value}u"),
            Literal::Float(value) if value.is_finite() => digits(value) + "f",
            Literal::Float(_) | Literal::Double(_) => return self.float_from_bits(literal.bits()),
            Literal::Int64(i64::MIN) => "(-9223372036854775807li - 1li)".into(),
            Literal::Int64(value) => format!("{value}li"),
            Literal::Uint64(value) => format!("{value}lu"),
            Literal::Half(bits) => match Float16(bits).get() {
                value if value.is_finite() => format!("{:?}h", f64::from(value)),
                value => {
                    return Expression::call(
                        "f16",
                        &[self.float_from_bits(value.to_bits().into())],
                    );
                }
            },
        })
    }
}

pub(super) fn array_type(element: &str, length: Option<u32>) -> String {
    match length {
        Some(length) => format!("array<{element}, {length}>"),
        None => format!("array<{element}>"),
    }
}

/// The name of a scalar, vector or matrix type.
pub(super) fn numeric_type(ty: Type) -> String {
    let scalar = match ty.scalar() {
        Some(Scalar::Bool) => "bool",
        Some(Scalar::Int) => "i32",
        Some(Scalar::Uint) => "u32",
        Some(Scalar::Int64) => "i64",
        Some(Scalar::Uint64) => "u64",
        Some(Scalar::Half) => "f16",
        _ => "f32",
    };
    match ty {
        Type::Vector(Scalar::Int | Scalar::Uint | Scalar::Float, width) => {
            format!("vec{width}{}", &scalar[..1])
        }
        Type::Vector(_, width) => format!("vec{width}<{scalar}>"),
        Type::Matrix { columns, rows, .. } => format!("mat{columns}x{rows}f"),
        _ => scalar.into(),
    }
}
