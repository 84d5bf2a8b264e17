//! Prints what stands outside the functions: types, constants, globals and the way in.
//!
//! Every name has its handle's number in it, so that none is a keyword or the same as another.

use std::collections::BTreeSet;
use std::fmt::Write;

use base::arena::Handle;
use ir::{Constant, ConstantData, Function, Global, Literal, Module, Scalar, Space, Type};
use rustc_hash::FxHashMap;

use super::output::{Accessor, Action, Rust, Step};
use crate::text::expression::Expression;
use crate::text::spelling::{camel_case, snake_case};

/// The first parameter of every function.
pub(super) const CONTEXT: &str = "cx: &mut Context<impl Memory>";

pub(super) struct Printer<'m> {
    pub module: &'m Module,
    /// The composite constants that have been named.
    constants: BTreeSet<Handle<Constant>>,
    /// The private globals that have been named.
    globals: BTreeSet<Handle<Global>>,
    accessors: Vec<Accessor>,
    methods: FxHashMap<(Handle<Global>, Vec<Step>, Action), String>,
}

/// Rust's name for `scalar`.
pub(super) fn primitive(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::Int => "i32",
        Scalar::Uint => "u32",
        Scalar::Float => "f32",
        Scalar::Double => "f64",
        Scalar::Int64 => "i64",
        Scalar::Uint64 => "u64",
        Scalar::Half => unreachable!("halves are refused"),
    }
}

pub(super) fn literal(literal: Literal) -> Expression {
    let ty = primitive(literal.scalar());
    Expression::literal(match literal {
        Literal::Bool(value) => value.to_string(),
        Literal::Int(value) => format!("{value}_{ty}"),
        Literal::Uint(value) => format!("{value}_{ty}"),
        Literal::Int64(value) => format!("{value}_{ty}"),
        Literal::Uint64(value) => format!("{value}_{ty}"),
        Literal::Float(value) if value.is_finite() => format!("{value:?}_{ty}"),
        Literal::Double(value) if value.is_finite() => format!("{value:?}_{ty}"),
        _ => format!("{ty}::from_bits({:#x})", literal.bits()),
    })
}

/// A value of type `ty` that is made of `parts`. A scalar is its one part.
pub(super) fn composite(ty: Type, mut parts: Vec<Expression>) -> Expression {
    match ty {
        Type::Scalar(_) => parts.remove(0),
        Type::Struct(_) => Expression::list("(", &parts, ",)"),
        _ => Expression::list("[", &parts, "]"),
    }
}

impl<'m> Printer<'m> {
    pub fn new(module: &'m Module) -> Self {
        let (constants, globals, accessors, methods) = Default::default();
        Self { module, constants, globals, accessors, methods }
    }

    pub fn ty(&self, ty: Type) -> String {
        let types = &self.module.types;
        match ty {
            Type::Scalar(scalar) => primitive(scalar).into(),
            Type::Struct(of) => format!("S{}{}", of.index(), camel_case(&types[of].name)),
            Type::Sampler { .. } => "rt::Sampler".into(),
            Type::Texture(shape) => format!("&dyn rt::Texture<{}>", primitive(shape.texel.into())),
            _ => match types.part(ty, 0).zip(types.part_count(ty)) {
                Some((part, count)) => format!("[{}; {count}]", self.ty(part)),
                None => "()".into(),
            },
        }
    }

    pub fn zero(&self, ty: Type) -> String {
        let types = &self.module.types;
        match ty {
            Type::Scalar(scalar) => literal(Literal::from_bits(scalar, 0)).text,
            Type::Struct(of) => format!("ZERO_{}", of.index()),
            Type::Texture(_) => "&rt::Blank".into(),
            Type::Sampler { .. } => "::core::default::Default::default()".into(),
            _ => match types.part(ty, 0).zip(types.part_count(ty)) {
                Some((part, count)) => format!("[{}; {count}]", self.zero(part)),
                None => "()".into(),
            },
        }
    }

    pub fn constant(&mut self, handle: Handle<Constant>) -> Expression {
        match self.module.constants[handle] {
            Constant { data: ConstantData::Scalar(value), .. } => literal(value),
            Constant { data: ConstantData::Zero, ty } => Expression::name(self.zero(ty)),
            Constant { data: ConstantData::Parts(_), .. } => {
                self.constants.insert(handle);
                Expression::name(format!("CONSTANT_{}", handle.index()))
            }
        }
    }

    pub fn function_name(&self, handle: Handle<Function>) -> String {
        format!("clsl_{}_{}", snake_case(&self.module.functions[handle].name), handle.index())
    }

    /// The place of `global`, unless the caller owns it.
    pub fn own_global(&mut self, handle: Handle<Global>) -> Option<String> {
        let Global { space, options, .. } = &self.module.globals[handle];
        if *space != Space::Private {
            return None;
        }
        self.globals.insert(handle);
        let stem = if options.initial.is_some() { "TABLE" } else { "cx.variable" };
        Some(format!("{stem}_{}", handle.index()))
    }

    /// The method of `Memory` that does `action` with a `ty`.
    pub fn accessor(
        &mut self,
        (global, steps): (Handle<Global>, Vec<Step>),
        action: Action,
        ty: Type,
    ) -> String {
        let key = (global, steps, action);
        if let Some(known) = self.methods.get(&key) {
            return known.clone();
        }
        let name = snake_case(&self.module.globals[global].name);
        let (name, ty) = (format!("{name}_{}", self.accessors.len()), self.ty(ty));
        let count = key.1.iter().filter(|&&step| step == Step::Element).count();
        let indices: String = (0..count).map(|at| format!(", i{at}: u32")).collect();
        let signature = match action {
            Action::Store => {
                format!("fn {name}(&mut self{indices}, value: {ty}) -> rt::Option<()>")
            }
            _ => format!("fn {name}(&self{indices}) -> rt::Option<{ty}>"),
        };
        self.accessors.push(Accessor { signature, global, steps: key.1.clone(), action });
        self.methods.insert(key, name.clone());
        name
    }

    /// Everything, once the `functions` have been printed.
    pub fn finish(mut self, functions: &str) -> Rust {
        let mut text = self.structs();
        let (mut fields, mut zeros) = (String::new(), String::new());
        for handle in std::mem::take(&mut self.globals) {
            let (global, number) = (&self.module.globals[handle], handle.index());
            let ty = self.ty(global.ty);
            match global.options.initial.map(|it| self.constant(it).text) {
                Some(value) => _ = writeln!(text, "static TABLE_{number}: {ty} = {value};"),
                None => {
                    _ = write!(fields, ", variable_{number}: {ty}");
                    _ = write!(zeros, ", variable_{number}: {}", self.zero(global.ty));
                }
            }
        }
        // A constant comes after its parts, so from the end each is printed once.
        while let Some(handle) = self.constants.pop_last() {
            let Constant { ty, data } = &self.module.constants[handle];
            let ConstantData::Parts(parts) = data else { continue };
            let value = composite(*ty, parts.iter().map(|&part| self.constant(part)).collect());
            _ = writeln!(
                text,
                "const CONSTANT_{}: {} = {};",
                handle.index(),
                self.ty(*ty),
                value.text
            );
        }
        text += "\npub trait Memory {\n";
        self.accessors.iter().for_each(|it| _ = writeln!(text, "    {};", it.signature));
        _ = writeln!(text, "}}\n\nstruct Context<M> {{ memory: M{fields} }}\n{functions}");

        let export = self.module.exports[0];
        let Function { parameters, result, .. } = &self.module.functions[export];
        let (mut declared, mut passed) = (String::new(), String::new());
        for (at, parameter) in parameters.iter().enumerate() {
            _ = write!(declared, ", p{at}: {}", self.ty(parameter.ty));
            _ = write!(passed, ", p{at}");
        }
        _ = writeln!(
            text,
            "#[inline]\npub fn run(memory: impl Memory{declared}) -> {} {{\n    \
             {}(&mut Context {{ memory{zeros} }}{passed})\n}}",
            self.ty(*result),
            self.function_name(export),
        );
        Rust { text, accessors: self.accessors }
    }

    /// The alias and the zero of each struct.
    fn structs(&self) -> String {
        let mut text = String::new();
        for (handle, of) in self.module.types.structs().iter() {
            let each = |print: fn(&Self, Type) -> String| {
                of.members.iter().map(|it| print(self, it.ty) + ", ").collect::<String>()
            };
            let (name, zero) = (self.ty(Type::Struct(handle)), self.zero(Type::Struct(handle)));
            _ = writeln!(text, "type {name} = ({});", each(Self::ty));
            _ = writeln!(text, "const {zero}: {name} = ({});", each(Self::zero));
        }
        text
    }
}
