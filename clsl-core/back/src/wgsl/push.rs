//! Declares the push constants so that a uniform buffer can hold the same bytes.
//!
//! A browser has no immediates, so there the runtime changes the variable's address space. The bytes
//! are std430's, and a uniform buffer places nested structs, and on WebGL2 the columns of short
//! matrices, further apart. So a block that has either is declared as a struct of its scalars and
//! vectors, and is read through a function that puts it together.

use clsl_runtime::Extent;

use super::names;
use super::place::{Memory, Reference};
use super::printer::{Identity, Printer, Section};
use crate::text::namer::Namer;
use ir::Layout::{Std140, Std430};
use ir::{Global, Type};

/// The members of the flat struct, so far.
struct Flat {
    lines: Vec<String>,
    /// What reads each member that is not padding.
    names: Vec<String>,
    scope: Namer,
    extent: Extent,
}

impl Flat {
    fn add(&mut self, name: &str, ty: &str, extent: Extent, offset: u32) {
        // wgpu's GLSL ignores `@size`, so a gap is filled with members.
        let word = Extent::vector(4, 1);
        while { self.extent }.place(extent) < offset && { self.extent }.place(word) < offset {
            self.extent.place(word);
            self.lines.push(format!("{}: u32", self.scope.fresh("padding")));
        }
        // What can be left is part of a word.
        let is_early = { self.extent }.place(extent) < offset;
        let (attribute, name) = (if is_early { "@align(4) " } else { "" }, names::member(name));
        let name = self.scope.fresh(&name);
        self.lines.push(format!("{attribute}{name}: {ty}"));
        self.names.push(name);
        self.extent.size = offset + extent.size;
    }
}

impl Printer<'_> {
    pub(super) fn declare_push_constants(&mut self, global: &Global) -> Reference {
        let (name, ty) = (names::value(&global.name), global.ty);
        let variable = |printer: &mut Self, of: &str| {
            let after = format!(": {of};");
            printer.text.declare_global(Identity::PushConstants, "var<immediate> ", &name, &after)
        };
        let whole = self.ty(ty);
        let text = if self.parts(ty).iter().any(|&(_, part, _)| self.is_taken_apart(part)) {
            let (lines, names, scope) = Default::default();
            let mut flat = Flat { lines, names, scope, extent: Extent::EMPTY };
            self.flatten(ty, "", 0, &mut flat);
            let stored = self.text.declare_struct(&format!("{}-flat", global.name), &flat.lines);
            let variable = variable(self, &stored);
            let members = &mut flat.names.iter().map(|name| format!("{variable}.{name}"));
            let after = format!("() -> {whole} {{\n    return {};\n}}", self.assemble(ty, members));
            self.text.define(Section::Functions, "fn ", "clsl_push_constants", &after) + "()"
        } else {
            variable(self, &whole)
        };
        Reference { text, ty, shape: None, memory: Memory::Fixed }
    }

    fn is_taken_apart(&self, ty: Type) -> bool {
        let types = &self.module.types;
        match ty {
            Type::Struct(_) => true,
            Type::Matrix { .. } => types.stride(ty, Std430) != types.stride(ty, Std140),
            _ => false,
        }
    }

    /// The name, type and offset of each member of a struct, or of each column of a matrix.
    fn parts(&self, ty: Type) -> Vec<(String, Type, u32)> {
        let types = &self.module.types;
        if let Type::Struct(of) = ty {
            let members = types[of].members.iter().zip(types.member_offsets(of, Std430));
            return members.map(|(it, offset)| (it.name.to_string(), it.ty, offset)).collect();
        }
        let column =
            |at: u32| Some((at.to_string(), types.part(ty, at)?, at * types.stride(ty, Std430)));
        (0..types.part_count(ty).unwrap_or(0)).filter_map(column).collect()
    }

    fn flatten(&mut self, ty: Type, prefix: &str, start: u32, flat: &mut Flat) {
        for (name, part, offset) in self.parts(ty) {
            let (name, offset, types) =
                (format!("{prefix}{name}"), start + offset, &self.module.types);
            if self.is_taken_apart(part) {
                self.flatten(part, &(name + "-"), offset, flat);
            } else {
                let (size, alignment) = (types.size(part, Std430), types.alignment(part, Std430));
                flat.add(&name, &self.ty(part), Extent { size, alignment }, offset);
            }
        }
    }

    /// The expression that makes a `ty` of the next `members` of the flat struct.
    fn assemble(&mut self, ty: Type, members: &mut dyn Iterator<Item = String>) -> String {
        let parts =
            self.parts(ty).into_iter().map(|(_, part, _)| match self.is_taken_apart(part) {
                true => self.assemble(part, members),
                false => members.next().unwrap_or_default(),
            });
        let parts = Vec::from_iter(parts).join(", ");
        format!("{}({parts})", self.ty(ty))
    }
}
