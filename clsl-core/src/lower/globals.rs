//! Uniform blocks, resources and constant tables. A module declares each when it first uses it.

use clsl_runtime::Group;
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::places::Location;
use crate::arena::Handle;
use crate::expand::{Uniform, UniformKind, UniformShape};
use crate::ir::{Global, GlobalOptions, Member, Name, Space, Type, Value};
use crate::source::Span;
use crate::types::Ty;

/// Where a program keeps its uniforms.
#[derive(Default)]
pub(crate) struct Homes {
    /// A uniform that has none is the constant that its `:value` gives.
    pub uniforms: FxHashMap<Handle<Uniform>, Home>,
    /// The members of each group's uniform block.
    pub blocks: FxHashMap<Group, Vec<Handle<Uniform>>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Home {
    /// Its position in its group's block.
    Member(u32),
    Binding(u32),
}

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

    pub(super) fn uniform(&mut self, handle: Handle<Uniform>) -> Location {
        let uniform = &self.checker.expander.definitions.uniforms[handle];
        let UniformShape { ty, group, kind } = uniform.shape;
        let (global, member) = match self.homes.uniforms.get(&handle) {
            Some(&Home::Member(index)) => (self.uniform_block(group), Some(index)),
            Some(&Home::Binding(binding)) => (
                self.resource(handle, uniform, binding),
                (matches!(kind, UniformKind::Buffer(_)) && !self.is_block(ty)).then_some(0),
            ),
            None => {
                let constant = uniform
                    .value
                    .as_ref()
                    .map(|data| self.data(data, ty))
                    .unwrap_or_else(|| self.zero(ty));
                (self.table(constant, &Some(uniform.name.shared_name())), None)
            }
        };
        let whole = Location::at(&self.e, global);
        member.into_iter().fold(whole, |location, index| location.part(&mut self.e, index))
    }

    /// Whether a storage buffer of `ty` is that struct itself, since its array must be its last member.
    fn is_block(&self, ty: Ty) -> bool {
        matches!(ty, Ty::Struct(_)) && self.e.types.is_unsized(ty)
    }

    fn struct_of(&mut self, name: &str, members: Vec<Member>) -> Type {
        self.e.declarations.representation.add_struct(
            name,
            members,
            &mut self.e.builder.module.types,
        )
    }

    fn uniform_block(&mut self, group: Group) -> Value {
        if let Some(&known) = self.shared.blocks.get(&group) {
            return known;
        }
        let uniforms = self.homes.blocks[&group]
            .iter()
            .map(|&member| &self.checker.expander.definitions.uniforms[member]);
        let members = uniforms
            .map(|uniform| Member {
                name: uniform.name.shared_name(),
                ty: self.e.ir_type(uniform.shape.ty),
            })
            .collect();
        let ty = self.struct_of(&format!("{}-block", group.name()), members);
        let options = GlobalOptions {
            group: Some(group.index()),
            binding: Some(0),
            ..GlobalOptions::default()
        };
        let block = self.global(group.name(), Space::Uniform, ty, options, self.e.span);
        self.shared.blocks.insert(group, block);
        block
    }

    fn resource(&mut self, handle: Handle<Uniform>, uniform: &Uniform, binding: u32) -> Value {
        if let Some(&known) = self.shared.resources.get(&handle) {
            return known;
        }
        let (name, UniformShape { ty, group, kind }) = (uniform.name.name(), uniform.shape);
        let held = self.e.ir_type(ty);
        let (space, ty, access) = match (kind, ty) {
            (UniformKind::Image(format, access), Ty::Image(shape)) => {
                (Space::Handle, Type::Image(shape, format), Some(access))
            }
            (UniformKind::Buffer(access), _) if self.is_block(ty) => {
                (Space::Storage, held, Some(access))
            }
            (UniformKind::Buffer(access), _) => {
                let wrapper = self.struct_of(
                    &format!("{name}-buffer"),
                    vec![Member { name: "data".into(), ty: held }],
                );
                (Space::Storage, wrapper, Some(access))
            }
            _ => (Space::Handle, held, None),
        };
        let options = GlobalOptions {
            group: Some(group.index()),
            binding: Some(binding),
            access,
            ..GlobalOptions::default()
        };
        let resource = self.global(name, space, ty, options, uniform.form.span);
        self.shared.resources.insert(handle, resource);
        resource
    }
}
