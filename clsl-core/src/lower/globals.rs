//! Uniform blocks, resources and constant tables. A module declares each when it first uses it.

use super::{Block, UniformSlot};

use super::Lowerer;
use super::location::Location;
use super::resources::{self, Resource};
use base::arena::Handle;
use base::source::Span;
use front::expand::{GlobalVariable, Uniform, UniformKind, UniformShape};
use front::types::Ty;
use ir::{Global, GlobalOptions, Member, Name, Op, Space, Type, Value};

impl Lowerer<'_> {
    pub(super) fn global(
        &mut self,
        name: &str,
        space: Space,
        ty: Type,
        options: GlobalOptions,
        span: Span,
    ) -> Value {
        let name = self.e.declarations.representation.global_name(name);
        self.e.module.add_global(Global { name, space, ty, options, span }).into()
    }

    /// The global that holds `constant`, so that it can be indexed at run time.
    pub(super) fn table(&mut self, constant: Value, name: &Option<Name>) -> Value {
        if let Some(&known) = self.shared.tables.get(&constant) {
            return known;
        }
        let options = GlobalOptions { initial: constant.constant(), ..GlobalOptions::default() };
        let table = self.global(
            name.as_deref().unwrap_or("table"),
            Space::Private,
            self.e.type_of(constant),
            options,
            self.e.span,
        );
        self.shared.tables.insert(constant, table);
        table
    }

    /// Declares the global variables that an entry point or an export uses, and gives the private
    /// ones their first values.
    pub(super) fn start_variables(&mut self) {
        for &(handle, ty, initializer) in &self.function.uses.variables {
            let GlobalVariable { name, span, .. } = &self.analysis.definitions.variables[handle];
            let (space, ty) = (
                if initializer.is_some() { Space::Private } else { Space::Workgroup },
                self.e.ir_type(ty),
            );
            let known = self.shared.variables.get(&handle).copied();
            let global = known.unwrap_or_else(|| {
                self.global(name.name(), space, ty, GlobalOptions::default(), *span)
            });
            self.shared.variables.insert(handle, global);
            if let Some(Ok(value)) = initializer.map(|it| self.call_for_value(it)) {
                self.e.op(Op::Store, [global, value]);
            }
        }
    }

    pub(super) fn uniform(&mut self, handle: Handle<Uniform>) -> Location {
        let uniform = &self.analysis.definitions.uniforms[handle];
        let UniformShape { ty, kind, .. } = uniform.shape;
        self.shared.reached_uniforms.insert(handle);
        let (global, member) = match self.binding_map.uniforms.get(&handle) {
            Some(&UniformSlot::Member(block, index)) => (self.block_global(block), Some(index)),
            Some(&UniformSlot::Binding(binding, sampler)) => {
                let global = self.resource(handle, binding, sampler);
                (global, resources::is_wrapped(self.e.types, ty).then_some(0))
            }
            Some(&UniformSlot::Id(id)) => (self.specialization_constant(handle, id), None),
            None => {
                let constant = self.default_of(handle);
                // As a value, it decides branches at compile time.
                if kind == UniformKind::Switch {
                    return Location::of(&self.e, constant);
                }
                (self.table(constant, &Some(uniform.name.shared_name())), None)
            }
        };
        let whole = Location::at(&self.e, global);
        member.into_iter().fold(whole, |location, index| location.part(&mut self.e, index))
    }

    fn default_of(&mut self, handle: Handle<Uniform>) -> Value {
        let uniform = &self.analysis.definitions.uniforms[handle];
        match self.binding_map.switches.get(&handle).or(uniform.value.as_ref()) {
            Some(data) => self.data(data, uniform.shape.ty),
            None => self.zero(uniform.shape.ty),
        }
    }

    pub(super) fn specialization_constant(&mut self, handle: Handle<Uniform>, id: u32) -> Value {
        if let Some(&known) = self.shared.resources.get(&handle) {
            return known;
        }
        let (uniform, default) =
            (&self.analysis.definitions.uniforms[handle], self.default_of(handle));
        let options = GlobalOptions {
            initial: default.constant(),
            specialization: Some(id),
            ..GlobalOptions::default()
        };
        let global = self.global(
            uniform.name.name(),
            Space::Private,
            self.e.type_of(default),
            options,
            uniform.form.span,
        );
        self.shared.resources.insert(handle, global);
        global
    }

    /// The `ty` that a block holds as `stored`, where each boolean is a `:uint`.
    pub(super) fn with_booleans(&mut self, stored: Value, ty: Ty) -> Value {
        if self.e.type_of(stored) == self.e.ir_type(ty) {
            return stored;
        }
        if ty.shape().is_some() {
            return self.e.with(Op::NotEqual, stored, 0);
        }
        let types = self.e.types;
        let part = |(index, ty)| {
            let part = self.e.extract(stored, index);
            self.with_booleans(part, ty)
        };
        let parts: Vec<_> = (0..).zip(types.parts(ty)).map(part).collect();
        self.construct(ty, &parts)
    }

    /// `value`, which is a `ty`, as a buffer holds it.
    pub(super) fn without_booleans(&mut self, value: Value, ty: Ty) -> Value {
        let (types, stored) = (self.e.types, self.stored_type(ty));
        if stored == self.e.type_of(value) {
            return value;
        }
        if ty.shape().is_some() {
            let [one, zero] = [1, 0].map(|it| self.e.splat_literal(stored, ir::Literal::Uint(it)));
            return self.e.select(value, one, zero);
        }
        let part = |(index, ty)| {
            let part = self.e.extract(value, index);
            self.without_booleans(part, ty)
        };
        let parts: Vec<_> = (0..).zip(types.parts(ty)).map(part).collect();
        self.e.construct(stored, &parts)
    }

    pub(super) fn stored_type(&mut self, ty: Ty) -> Type {
        self.e.declarations.representation.stored(
            ty,
            self.e.types,
            &mut self.e.builder.module.types,
        )
    }

    pub(super) fn struct_of(&mut self, name: &str, members: Vec<Member>) -> Type {
        self.e.declarations.representation.add_struct(
            name,
            members,
            &mut self.e.builder.module.types,
        )
    }

    fn block_global(&mut self, block: Block) -> Value {
        if let Some(&known) = self.shared.blocks.get(&block) {
            return known;
        }
        let handles = &self.binding_map.blocks[&block];
        let member = |&handle: &Handle<Uniform>| {
            let Uniform { name, shape, .. } = &self.analysis.definitions.uniforms[handle];
            Member { name: name.shared_name(), ty: self.stored_type(shape.ty) }
        };
        let members = handles.iter().map(member).collect();
        let (name, space, group) = match block {
            Block::Uniforms(group) => (group.name(), Space::Uniform, Some(group)),
            Block::Push => ("push", Space::Push, None),
        };
        let ty = self.struct_of(&format!("{name}-block"), members);
        let options = GlobalOptions {
            group: group.map(|it| it.index()),
            binding: group.map(|it| self.binding_map.block_bindings[&it]),
            ..GlobalOptions::default()
        };
        let global = self.global(name, space, ty, options, self.e.span);
        self.shared.blocks.insert(block, global);
        global
    }

    fn resource(&mut self, handle: Handle<Uniform>, binding: u32, sampler: Option<u32>) -> Value {
        let uniform = &self.analysis.definitions.uniforms[handle];
        if let Some(&known) = self.shared.resources.get(&handle) {
            return known;
        }
        let (name, span) = (uniform.name.name(), uniform.form.span);
        let declared = Resource {
            name,
            shape: uniform.shape,
            binding,
            sampler,
            options: &uniform.options,
            span,
        };
        let resource = declared.add_to((self.e.builder.module, self.e.declarations), self.e.types);
        self.shared.resources.insert(handle, resource);
        self.note_resource_array(handle, resource);
        resource
    }
}
