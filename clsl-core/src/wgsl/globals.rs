//! Declares a module's buffers, textures, storage images, shared variables and tables.

use super::memory::{Memory, Place};
use super::names;
use super::printer::{Printer, Section, numeric_type};
use crate::arena::Handle;
use crate::ir::{
    Access, Constant, Dimension, Global, Layout, Space, Team, TextureShape, Type, Value,
};

impl Printer<'_> {
    /// Declares the globals that are used, but for the stage's inputs and outputs.
    pub(super) fn declare_globals(&mut self) {
        let mut used = vec![false; self.module.globals.len()];
        for operand in self.calls.instructions().flat_map(|(_, each)| &each.operands) {
            if let Value::Global(global) = operand {
                used[global.index()] = true;
            }
        }
        for (handle, global) in self.module.globals.iter() {
            // A pipeline may set only the specialization constants that are declared.
            let is_needed = used[handle.index()] || global.options.specialization.is_some();
            if is_needed && !matches!(global.space, Space::Input | Space::Output) {
                let place = self.declare_global(handle, global);
                self.globals.insert(handle, place);
            }
        }
    }

    fn declare_global(&mut self, handle: Handle<Global>, global: &Global) -> Place {
        if let Some((id, default)) = global.options.specialization.zip(global.options.initial) {
            let after = format!(": {} = {};", self.ty(global.ty), self.constant(default).text);
            let text = self.text.declare(
                Section::Globals,
                &format!("@id({id}) override "),
                &names::value(&global.name),
                &after,
            );
            return Place { text, ty: global.ty, shape: None, memory: Memory::Overridden };
        }
        if let Some(table) = global.options.initial {
            return self.declare_table(global, table);
        }
        let atomics = self.resources.atomics(handle, global);
        let usage = self.resources.usage(global);
        let access = usage.map_or(Access::ReadWrite, |usage| usage.access());
        let (space, stored) = match global.space {
            Space::Uniform => ("<uniform>", Some(self.stored(global.ty, Layout::Std140, &[]))),
            Space::Push => ("<immediate>", Some(self.stored(global.ty, Layout::Std430, &[]))),
            Space::Storage => {
                let space = if access.writes() { "<storage, read_write>" } else { "<storage>" };
                (space, Some(self.stored_buffer(global.ty, &atomics)))
            }
            Space::Workgroup => {
                ("<workgroup>", Some(self.stored(global.ty, Layout::Std430, &atomics)))
            }
            Space::Handle => ("", None),
            _ => ("<private>", None),
        };
        let (held, count) = if global.space == Space::Handle {
            self.module.types.handles(global.ty)
        } else {
            (global.ty, None)
        };
        let (mut ty, shape) = match (stored, held) {
            (Some(stored), _) => (stored.name, stored.shape),
            (None, Type::Texture(shape)) => (texture_type(shape), None),
            (None, Type::Image(shape, format)) => {
                let (format, access) =
                    (format.name().replace('-', ""), access.name().replace('-', "_"));
                (format!("texture_storage_{}<{format}, {access}>", dimension(shape)), None)
            }
            (None, ty) => (self.ty(ty), None),
        };
        if let Some(count) = count {
            self.text.directives.insert("enable wgpu_binding_array;");
            ty = format!("binding_array<{ty}, {count}>");
        }
        let bound = |number: Option<u32>| match global.options.group.zip(number) {
            Some((group, number)) => format!("@group({group}) @binding({number}) "),
            None => String::new(),
        };
        let before = format!("{}var{space} ", bound(global.options.binding));
        let name = names::value(&global.name);
        let text = self.text.declare(Section::Globals, &before, &name, &format!(": {ty};"));

        if let Some(number) = usage.and_then(|usage| usage.sampler) {
            let compares = matches!(held, Type::Texture(shape) if shape.shadow);
            let ty = if compares { ": sampler_comparison;" } else { ": sampler;" };
            let shared = usage.and_then(|usage| usage.shared_sampler.as_deref());
            let (before, name) = (
                bound(Some(number)) + "var ",
                names::value(shared.unwrap_or(&(name + "-sampler"))),
            );
            self.samplers.insert(handle, self.text.declare(Section::Globals, &before, &name, ty));
        }
        let fixed = matches!(global.space, Space::Handle | Space::Push) || !access.writes();
        let memory = if fixed { Memory::Fixed } else { Memory::Changing };
        Place { text, ty: global.ty, shape, memory }
    }

    fn declare_table(&mut self, global: &Global, table: Handle<Constant>) -> Place {
        let (name, ty, value) =
            (names::value(&global.name), self.ty(global.ty), self.constant(table));
        // Drivers may copy a constant wherever it is indexed, so a table is a variable. But WGSL
        // takes a variable to differ between invocations, and that could refuse a barrier.
        let waits =
            self.calls.instructions().any(|(_, each)| each.op.team() == Some(Team::Workgroup));
        let (before, after, memory) = match (value.constant, waits) {
            (true, true) => ("const ", format!(" = {};", value.text), Memory::Constant),
            (true, false) => ("var<private> ", format!(" = {};", value.text), Memory::Fixed),
            (false, _) => ("var<private> ", format!(": {ty};"), Memory::Fixed),
        };
        let text = self.text.declare(Section::Globals, before, &name, &after);
        if !value.constant {
            self.late_tables.push((text.clone(), value));
        }
        Place { text, ty: global.ty, shape: None, memory }
    }
}

fn dimension(shape: TextureShape) -> String {
    debug_assert_ne!(shape.dimension, Dimension::Buffer);
    shape.dimension.name().to_string() + if shape.arrayed { "_array" } else { "" }
}

fn texture_type(shape: TextureShape) -> String {
    let (dimension, texel) = (dimension(shape), numeric_type(Type::Scalar(shape.texel.into())));
    match (shape.shadow, shape.multisampled) {
        (true, _) => format!("texture_depth_{dimension}"),
        (_, true) => format!("texture_multisampled_{dimension}<{texel}>"),
        _ => format!("texture_{dimension}<{texel}>"),
    }
}
