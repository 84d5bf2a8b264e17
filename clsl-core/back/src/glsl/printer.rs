//! The names that all stages share, and one stage's text with its types and constants.

use std::collections::BTreeSet;
use std::rc::Rc;

use base::arena::Handle;
use clsl_runtime::{GlslUniform, GlslVersion};
use ir::{Constant, ConstantData, Function, Global, Literal, Module, Stage, StructType, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{self, numeric_type};
use super::place::Reference;
use super::slots::{Key, Slots};
use super::statement::Statement;
use crate::text::calls::Calls;
use crate::text::expression::Expression;
use crate::text::namer::Namer;
use crate::text::spelling::{digits, swizzle};

/// The most zeros that are written out. A function clears a larger value.
const WRITTEN_ZEROS: u32 = 16;

/// The member of the struct that stands for an inner array, since ES 3.00 has no arrays of arrays.
const ROW: &str = "items";

/// The parts of a text after its directives, in order.
#[derive(Clone, Copy)]
pub(super) enum Section {
    Layout,
    Structs,
    Globals,
    Interface,
    Functions,
}

/// What a name is of. OpenGL links stages by names, so one thing has one name in all of them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Identity {
    /// The name of a block.
    Block(Key),
    /// The variable that holds a block or a resource.
    Bound(Key),
    /// What the stage at this position gives the next at this location.
    Varying(usize, u32),
    /// A struct, by its name in the IR and its members.
    Struct(String),
    /// What belongs to one stage: the name that it would like, and how many there have asked.
    Own(String, u32),
}

/// What the stages share.
pub(super) struct Program {
    pub version: GlslVersion,
    pub is_y_up: bool,
    pub slots: Slots,
    /// The locations of the vertex inputs whose red and blue the text swaps.
    pub blue_first: Vec<u32>,
    /// How many stages have been printed.
    pub printed: usize,
    scope: Namer,
    names: FxHashMap<Identity, String>,
}

impl Program {
    pub fn new(version: GlslVersion, is_y_up: bool, slots: Slots, blue_first: &[u32]) -> Self {
        let (scope, names) = Default::default();
        Self { version, is_y_up, slots, blue_first: blue_first.into(), printed: 0, scope, names }
    }

    /// The name of `identity`, which is like `wish` if it has none yet.
    pub fn name(&mut self, identity: Identity, wish: &str) -> String {
        self.names.entry(identity).or_insert_with(|| self.scope.fresh(wish)).clone()
    }
}

/// A function that has been printed.
pub(super) struct Callee {
    pub name: String,
    /// Whether it only computes its result.
    pub is_pure: bool,
    /// Whether it does anything together with other invocations.
    pub is_collective: bool,
}

/// Prints one module.
pub(super) struct Printer<'a> {
    pub module: &'a Module,
    pub calls: &'a Calls<'a>,
    /// The stage that takes its outputs.
    pub next: Option<&'a Module>,
    pub program: &'a mut Program,
    pub globals: FxHashMap<Handle<Global>, Reference>,
    pub callees: FxHashMap<Handle<Function>, Callee>,
    /// What `main` does first.
    pub prologue: Vec<Statement>,
    pub uniforms: BTreeSet<GlslUniform>,
    pub extensions: BTreeSet<&'static str>,
    sections: [String; 5],
    declared: FxHashSet<String>,
    wishes: FxHashMap<String, u32>,
    structs: FxHashMap<Type, String>,
    members: FxHashMap<Handle<StructType>, Rc<[String]>>,
    zeros: FxHashMap<Type, Expression>,
}

impl<'a> Printer<'a> {
    pub fn new(
        module: &'a Module,
        calls: &'a Calls<'a>,
        next: Option<&'a Module>,
        program: &'a mut Program,
    ) -> Self {
        Self {
            module,
            calls,
            next,
            program,
            globals: FxHashMap::default(),
            callees: FxHashMap::default(),
            prologue: Vec::new(),
            uniforms: BTreeSet::new(),
            extensions: BTreeSet::new(),
            sections: Default::default(),
            declared: FxHashSet::default(),
            wishes: FxHashMap::default(),
            structs: FxHashMap::default(),
            members: FxHashMap::default(),
            zeros: FxHashMap::default(),
        }
    }

    pub fn is_es(&self) -> bool {
        self.program.version.is_es()
    }

    /// Whether the stage hands its vertices to the rasteriser.
    pub fn gives_positions(&self) -> bool {
        self.module.stage.is_some_and(|it| it.before_rasteriser().is_some())
            && self.module.stage != Some(Stage::TessellationControl)
            && self.next.is_none_or(|next| next.stage == Some(Stage::Fragment))
    }

    /// A name like `wish` for a variable or a function of this stage.
    pub fn own_name(&mut self, wish: &str) -> String {
        let wish = names::value(wish);
        let count = self.wishes.entry(wish.clone()).or_default();
        *count += 1;
        self.program.name(Identity::Own(wish.clone(), *count), &wish)
    }

    pub fn add(&mut self, section: Section, declaration: &str) {
        let text = &mut self.sections[section as usize];
        let is_tall = declaration.contains('\n');
        if is_tall && !text.is_empty() && !text.ends_with("\n\n") {
            text.push('\n');
        }
        text.extend([declaration, if is_tall { "\n\n" } else { "\n" }]);
    }

    /// Adds `declaration`, unless the text has it.
    pub fn add_once(&mut self, section: Section, declaration: String) {
        if !self.declared.contains(&declaration) {
            self.add(section, &declaration);
            self.declared.insert(declaration);
        }
    }

    pub fn text(&self) -> String {
        let mut head = format!("#version {}\n", self.program.version.directive());
        head.extend(self.extensions.iter().map(|name| format!("#extension {name} : require\n")));
        let precision =
            if self.is_es() { "precision highp float;\nprecision highp int;" } else { "" };
        let parts = [&head, precision].into_iter().chain(self.sections.iter().map(String::as_str));
        let parts = parts.map(str::trim_end).filter(|part| !part.is_empty());
        parts.collect::<Vec<_>>().join("\n\n") + "\n"
    }

    /// Whether an element of type `element` is the one member of a struct.
    fn is_row(&self, element: Type) -> bool {
        self.program.version == GlslVersion::Es300 && matches!(element, Type::Array(_))
    }

    /// The type that is left of `ty` without its arrays, and their lengths in brackets.
    fn split(&mut self, mut ty: Type) -> (String, String) {
        let mut lengths = String::new();
        while let Type::Array(array) = ty {
            let ir::ArrayType { element, length } = self.module.types[array];
            lengths += &length.map_or("[]".into(), |length| format!("[{length}]"));
            if self.is_row(element) {
                return (self.structure(element), lengths);
            }
            ty = element;
        }
        (if let Type::Struct(_) = ty { self.structure(ty) } else { numeric_type(ty) }, lengths)
    }

    /// The name of a type of values, whose structs are declared if they are not yet.
    pub fn ty(&mut self, ty: Type) -> String {
        let (element, lengths) = self.split(ty);
        element + &lengths
    }

    /// `name` with its type, as a declaration has them.
    pub fn declarator(&mut self, ty: Type, name: &str) -> String {
        let (element, lengths) = self.split(ty);
        format!("{element} {name}{lengths}")
    }

    /// The name of the struct `ty`, or of the one that holds the inner array `ty`.
    fn structure(&mut self, ty: Type) -> String {
        if let Some(known) = self.structs.get(&ty) {
            return known.clone();
        }
        let (wish, body) = match ty {
            Type::Struct(of) => (names::ty(&self.module.types[of].name), self.member_list(of)),
            _ => {
                let member = self.declarator(ty, ROW);
                (names::ty(&(self.ty(ty) + "-row")), format!("{{\n    {member};\n}}"))
            }
        };
        let name = self.program.name(Identity::Struct(format!("{wish} {body}")), &wish);
        self.add_once(Section::Structs, format!("struct {name} {body};"));
        self.structs.insert(ty, name.clone());
        name
    }

    /// The declarations of a struct's members, in braces.
    pub fn member_list(&mut self, of: Handle<StructType>) -> String {
        let (module, names) = (self.module, self.members(of));
        let members = module.types[of].members.iter().zip(names.iter());
        let lines =
            members.map(|(member, name)| format!("    {};\n", self.declarator(member.ty, name)));
        format!("{{\n{}}}", lines.collect::<String>())
    }

    /// The names of a struct's members.
    pub fn members(&mut self, of: Handle<StructType>) -> Rc<[String]> {
        let members = self.members.entry(of).or_insert_with(|| {
            let mut scope = Namer::default();
            let members = self.module.types[of].members.iter();
            members.map(|member| scope.fresh(&names::value(&member.name))).collect()
        });
        members.clone()
    }

    /// What follows a value of type `ty` to name its part at `index`.
    pub fn accessor(&mut self, ty: Type, index: u32) -> String {
        match ty {
            Type::Struct(of) => format!(".{}", self.members(of)[index as usize]),
            Type::Vector(..) => swizzle(&[index]),
            _ => self.subscript(ty, &index.to_string()),
        }
    }

    /// The same for an array, a matrix or a vector, and an `index` that is a text.
    pub fn subscript(&self, ty: Type, index: &str) -> String {
        match self.module.types.part(ty, 0) {
            Some(element) if self.is_row(element) => format!("[{index}].{ROW}"),
            _ => format!("[{index}]"),
        }
    }

    /// The `ty` that is made of `parts`.
    pub fn construct(&mut self, ty: Type, mut parts: Vec<Expression>) -> Expression {
        if let Type::Array(array) = ty
            && self.is_row(self.module.types[array].element)
        {
            let row = self.structure(self.module.types[array].element);
            parts = parts.into_iter().map(|part| Expression::call(&row, &[part])).collect();
        }
        Expression::call(&self.ty(ty), &parts)
    }

    pub fn constant(&mut self, handle: Handle<Constant>) -> Expression {
        let Constant { ty, data } = &self.module.constants[handle];
        let parts = match data {
            ConstantData::Scalar(value) => return literal(*value),
            ConstantData::Zero => return self.zero(*ty),
            ConstantData::Parts(parts) => match (ty, &parts[..]) {
                (Type::Vector(..), [first, rest @ ..]) if rest.iter().all(|at| at == first) => {
                    &parts[..1]
                }
                _ => parts,
            },
        };
        let parts = parts.iter().map(|&part| self.constant(part)).collect();
        Expression { cheap: true, ..self.construct(*ty, parts) }
    }

    /// The `ty` that is all zeros. GLSL has no short way to write one of an array or a struct.
    pub fn zero(&mut self, ty: Type) -> Expression {
        if let Some(known) = self.zeros.get(&ty) {
            return known.clone();
        }
        let types = &self.module.types;
        let count = types.part_count(ty).unwrap_or(0);
        let parts = || (0..count).filter_map(|index| types.part(ty, index));
        let zero = match (ty, ty.scalar()) {
            (Type::Scalar(_), Some(scalar)) => literal(Literal::from_bits(scalar, 0)),
            (_, Some(scalar)) => self.construct(ty, vec![literal(Literal::from_bits(scalar, 0))]),
            _ if count <= WRITTEN_ZEROS && parts().all(|part| part.scalar().is_some()) => {
                let parts = parts().map(|part| self.zero(part)).collect();
                self.construct(ty, parts)
            }
            _ => Expression::call_declared(&self.clearing_function(ty, count), &[]),
        };
        let zero = Expression { cheap: true, ..zero };
        self.zeros.insert(ty, zero.clone());
        zero
    }

    /// Declares a function that gives the zero of `ty`, an array or a struct of `count` parts.
    fn clearing_function(&mut self, ty: Type, count: u32) -> String {
        let mut store = |index, accessor: fn(&mut Self, Type, u32) -> String| {
            let part = self.module.types.part(ty, index).unwrap_or(ty);
            format!("zero{} = {};\n", accessor(self, ty, index), self.zero(part).text)
        };
        let stores: String = match ty {
            Type::Array(_) => {
                let each = store(0, |printer, ty, _| printer.subscript(ty, "i"));
                format!("    for (int i = 0; i < {count}; i++) {{\n        {each}    }}\n")
            }
            _ => (0..count).map(|index| format!("    {}", store(index, Self::accessor))).collect(),
        };
        let (result, variable) = (self.ty(ty), self.declarator(ty, "zero"));
        let name = format!("clsl_zeros_{}", self.zeros.len());
        let text = format!("{result} {name}() {{\n    {variable};\n{stores}    return zero;\n}}");
        self.add(Section::Functions, &text);
        name
    }
}

/// A constant expression. Compilers may flush or refuse what is not a normal number, so such a one
/// is written by its bits.
pub(super) fn literal(literal: Literal) -> Expression {
    let bits = literal.bits();
    Expression::literal(match literal {
        Literal::Bool(value) => value.to_string(),
        // The minus is an operator, and 2147483648 does not fit.
        Literal::Int(i32::MIN) => "int(0x80000000u)".into(),
        Literal::Int(value) => value.to_string(),
        Literal::Uint(value) if value > 0xffff => format!("{value:#x}u"),
        Literal::Uint(value) => format!("{value}u"),
        Literal::Float(value) if value.is_normal() || bits == 0 => digits(value),
        Literal::Float(_) => format!("uintBitsToFloat({bits:#x}u)"),
        Literal::Double(value) if value.is_normal() || bits == 0 => format!("{value:?}lf"),
        Literal::Half(_) | Literal::Int64(_) | Literal::Uint64(_) => {
            unreachable!("a {} is refused", literal.scalar())
        }
        Literal::Double(_) => {
            format!("packDouble2x32(uvec2({:#x}u, {:#x}u))", bits as u32, bits >> 32)
        }
    })
}
