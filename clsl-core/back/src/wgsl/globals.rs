//! Declares a module's buffers, textures, storage images, shared variables and tables.

use super::names;
use super::place::{Memory, Reference};
use super::printer::{Identity, Printer, Section, numeric_type};

use base::arena::Handle;
use ir::uniformity::refused_by_wgsl;
use ir::{Access, Constant, Dimension, Global, Layout, Op, Space, TextureShape, Type};

impl Printer<'_> {
    /// Declares the globals that are used, but for the stage's inputs and outputs.
    pub(super) fn declare_globals(&mut self) {
        let used = self.calls.globals();
        // Drivers may copy a constant wherever it is indexed, so a table is a variable if it can
        // be. But WGSL takes a variable to differ between invocations.
        let has_tables = used.iter().any(|&it| self.module.globals[it].is_table());
        let tables_are_constant = has_tables && !refused_by_wgsl(self.module, true).is_empty();
        for (handle, global) in self.module.globals.iter() {
            // A pipeline may set only the specialization constants that are declared.
            let is_needed = used.contains(&handle)
                || global.options.specialization.is_some()
                || global.space == Space::Payload;
            if is_needed && !matches!(global.space, Space::Input | Space::Output) {
                let place = match global.options.initial.filter(|_| global.is_table()) {
                    Some(table) => self.declare_table(handle, table, tables_are_constant),
                    None if global.space == Space::Push => self.declare_push_constants(global),
                    None => self.declare_global(handle, global),
                };
                self.globals.insert(handle, place);
            }
        }
        let tracers = self.calls.0.iter().filter(|it| it.has(|op| op == Op::TraceRay));
        for trace in tracers.flat_map(|it| &it.instructions).filter(|it| it.op == Op::TraceRay) {
            let after = format!(": {};", self.ty(trace.ty));
            let name = self.text.define(Section::Globals, "var<ray_payload> ", "traced", &after);
            self.payloads.insert(trace.ty, name);
        }
    }

    fn declare_global(&mut self, handle: Handle<Global>, global: &Global) -> Reference {
        if let Some((id, default)) = global.options.specialization.zip(global.options.initial) {
            let after = format!(": {} = {};", self.ty(global.ty), self.constant(default).text);
            let text = self.text.declare_global(
                Identity::Override(id),
                &format!("@id({id}) override "),
                &names::value(&global.name),
                &after,
            );
            return Reference { text, ty: global.ty, shape: None, memory: Memory::Overridden };
        }
        let atomics = self.resources.atomics(self.module, handle);
        let usage = self.resources.usage(global);
        let access = usage.map_or(Access::ReadWrite, |usage| usage.access());
        let (space, stored) = match global.space {
            // wgpu has no uniform buffers in a group with an array of resources.
            Space::Uniform if usage.is_some_and(|it| it.length_of.is_some()) => {
                ("<storage>", Some(self.stored_buffer(global.ty, &[])))
            }
            Space::Payload if self.module.has_workgroups() => ("<task_payload>", None),
            Space::Payload => ("<incoming_ray_payload>", None),
            Space::Uniform => ("<uniform>", Some(self.stored(global.ty, Layout::Std140, &[]))),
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
        let (held, count) = if matches!(global.space, Space::Handle | Space::Storage) {
            self.module.types.handles(global.ty)
        } else {
            (global.ty, None)
        };
        let (mut ty, shape) = match (stored, held) {
            (Some(stored), _) => (stored.name, stored.shape),
            (None, Type::Texture(shape)) => (texture_type(shape), None),
            (None, Type::Sampler { shadow }) => (sampler_type(shadow).into(), None),
            (None, Type::Image(shape, format)) => {
                let access = if atomics.is_empty() { access.name() } else { "atomic" };
                let (format, access) = (format.name().replace('-', ""), access.replace('-', "_"));
                (format!("texture_storage_{}<{format}, {access}>", dimension(shape)), None)
            }
            (None, ty) => (self.ty(ty), None),
        };
        if let Some(count) = count {
            self.text.directives.insert("enable wgpu_binding_array;");
            ty = format!("binding_array<{ty}, {count}>");
        }
        let (position, group) = (self.position, global.options.group);
        let is_of_tasks = global.space == Space::Payload && self.module.has_workgroups();
        let bound = |number: Option<u32>| match group.zip(number) {
            Some((group, number)) => (
                Identity::Binding(group, number),
                format!("@group({group}) @binding({number}) var"),
            ),
            None if is_of_tasks => (Identity::TaskPayload, "var".into()),
            None => (Identity::Global(position, handle), "var".into()),
        };
        let ((identity, before), name) =
            (bound(global.options.binding), names::value(&global.name));
        let text = self.text.declare_global(
            identity,
            &format!("{before}{space} "),
            &name,
            &format!(": {ty};"),
        );

        if let Some(number) = usage.and_then(|usage| usage.sampler) {
            let compares = matches!(held, Type::Texture(shape) if shape.shadow);
            let ty = &format!(": {};", sampler_type(compares));
            let shared = usage.and_then(|usage| usage.shared_sampler.as_deref());
            let (identity, before) = bound(Some(number));
            let name = names::value(shared.unwrap_or(&(name + "-sampler")));
            self.samplers
                .insert(handle, self.text.declare_global(identity, &(before + " "), &name, ty));
        }
        let fixed = global.space == Space::Handle || !access.writes();
        let memory = if fixed { Memory::Fixed } else { Memory::Changing };
        Reference { text, ty: global.ty, shape, memory }
    }

    fn declare_table(
        &mut self,
        handle: Handle<Global>,
        table: Handle<Constant>,
        is_constant: bool,
    ) -> Reference {
        let Global { ref name, ty, .. } = self.module.globals[handle];
        let (before, memory) = if is_constant {
            ("const ", Memory::Constant)
        } else {
            ("var<private> ", Memory::Fixed)
        };
        let (identity, after) =
            (Identity::Global(self.position, handle), format!(" = {};", self.constant(table).text));
        let text = self.text.declare_global(identity, before, &names::value(name), &after);
        Reference { text, ty, shape: None, memory }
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

fn sampler_type(compares: bool) -> &'static str {
    if compares { "sampler_comparison" } else { "sampler" }
}
