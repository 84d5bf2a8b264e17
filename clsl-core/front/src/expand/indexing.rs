//! What expansion tells the [`Index`](crate::index::Index), if there is to be one.

use base::arena::Handle;
use base::source::Span;
use base::syntax::{Datum, Home, Symbol};

use super::Expander;
use super::defining_forms::heading;
use super::namespace::{Definer, Definition, Global, NamedConstant, Space, State};
use super::tree::{Storage, Variable};
use crate::index::{Entity, EntityKind, Wanted};
use crate::types::Ty;

impl Expander<'_> {
    /// Notes that the occurrence `name` binds something local.
    pub(super) fn note_binding(&mut self, name: &Symbol, kind: EntityKind) {
        if let Some(index) = &mut self.definitions.index {
            index.define(name, kind);
        }
    }

    /// As [`Self::note_binding`], of the local function or macro that `definition` defines.
    pub(super) fn note_operator(&mut self, name: &Symbol, kind: EntityKind, definition: &Datum) {
        if let Some(index) = &mut self.definitions.index
            && let Some(entity) = index.define(name, kind)
        {
            let (items, entity) =
                (definition.list().unwrap_or_default(), &mut index.entities[entity]);
            let heading = Datum::list_of(&items[..items.len().min(2)], definition.span);
            entity.heading = Some(heading.source_text());
            entity.documentation = items.get(2).and_then(Datum::string).map(String::from);
            // A function's name has been met first as that of its block.
            (entity.form, entity.kind) = (definition.span, kind);
        }
    }

    /// Notes that the occurrence `name` defines the slot or member that is written as `form`.
    pub(super) fn note_part(&mut self, name: &Symbol, kind: EntityKind, form: Span) {
        if let Some(index) = &mut self.definitions.index {
            index.define_part(name, kind, form);
        }
    }

    /// Notes that the occurrence `name` means what the occurrence `binder` has bound.
    pub(super) fn note_local_use(&mut self, name: &Symbol, binder: &Symbol) {
        if let Some(index) = &mut self.definitions.index {
            index.refer(name, index.defined_by(binder));
        }
    }

    /// Notes that `written` names `variable` in a declaration.
    pub(super) fn note_declared(&mut self, written: &Datum, variable: Handle<Variable>) {
        let binder = self.body.declared[variable].name.clone();
        written.symbol().inspect(|name| self.note_local_use(name, &binder));
    }

    pub(super) fn note_global_use(&mut self, name: &Symbol, global: Option<Handle<Global>>) {
        if self.definitions.index.is_some() {
            let entity = global.and_then(|global| self.entity_of(global));
            self.definitions.index.iter_mut().for_each(|index| index.refer(name, entity));
        }
    }

    /// Notes what is `wanted` as `written`, which has been refused, if the cursor is there.
    pub(super) fn note_wanted(&mut self, written: &Datum, wanted: impl FnOnce() -> Wanted) {
        if let Some(index) = &mut self.definitions.index {
            index.expect(written.span, wanted);
        }
    }

    /// Notes the names in scope at `form`, which has been refused, if it is the innermost around
    /// the cursor.
    pub(super) fn note_scope(&mut self, form: &Datum) {
        let Some(index) = &mut self.definitions.index else { return };
        let length = form.span.range().len();
        if index
            .cursor
            .as_ref()
            .is_none_or(|it| !form.span.contains(it.span) || it.nearest <= length)
        {
            return;
        }
        let names = self.body.variables.symbols().chain(self.body.operators.symbols());
        let locals = names.filter_map(|name| index.defined_by(name)).collect();
        if let Some(cursor) = &mut index.cursor {
            (cursor.locals, cursor.nearest) = (locals, length);
            if cursor.wanted == Wanted::Unknown {
                cursor.wanted = Wanted::Code;
            }
        }
    }

    fn entity_of(&mut self, global: Handle<Global>) -> Option<Handle<Entity>> {
        let Global { name, span, space, definer, .. } = &self.names.globals[global];
        let kind = match definer {
            Definer::Macro => EntityKind::Macro,
            Definer::Helper => EntityKind::Helper,
            Definer::Struct => EntityKind::Struct,
            Definer::Alias => EntityKind::Alias,
            Definer::Enum | Definer::Flags => EntityKind::Enum,
            Definer::Constant | Definer::Switch | Definer::Specialization => EntityKind::Constant,
            Definer::Shared | Definer::Variable => EntityKind::Global,
            Definer::BindGroup => EntityKind::BindGroup,
            Definer::Function => EntityKind::Function,
            Definer::Shader => EntityKind::Shader,
            Definer::Program => EntityKind::Program,
            Definer::PartOf(_) if *space == Space::Operator => EntityKind::Derived,
            Definer::Uniform | Definer::PartOf(_) => EntityKind::Uniform,
        };
        let index = self.definitions.index.as_mut()?;
        let entity = index.entity(name.shared_name(), name.written().unwrap_or(*span), kind);
        // A function's name may have been met first as that of its block.
        if kind != EntityKind::Derived {
            index.entities[entity].kind = kind;
        }
        Some(entity)
    }

    /// Describes each definition of the top level, and lists those that the cursor's code sees.
    pub(super) fn finish_index(&mut self) {
        let Some(index) = &self.definitions.index else { return };
        let home = index.cursor.as_ref().map(|it| self.reporter.owners.home(it.span));
        self.names.globals.handles().for_each(|global| _ = self.describe(global));
        let visible = home.map(|home| self.visible_from(home));
        let cursor = self.definitions.index.as_mut().and_then(|index| index.cursor.as_mut());
        if let Some((cursor, visible)) = cursor.zip(visible) {
            cursor.globals = visible;
        }
    }

    fn visible_from(&mut self, home: Home) -> Vec<(String, Handle<Entity>)> {
        let all = Space::ALL.map(|space| self.names.visible(home, space, |_| true)).concat();
        all.into_iter().filter_map(|(name, global)| Some((name, self.entity_of(global)?))).collect()
    }

    fn describe(&mut self, global: Handle<Global>) -> Option<()> {
        let handle = self.entity_of(global)?;
        let whole = match self.names.globals[global].definer {
            Definer::PartOf(whole) => self.entity_of(whole),
            _ => None,
        };
        // The constructor of flags has the name of their type, and is one entity with it.
        if whole == Some(handle) {
            return None;
        }
        let Global { form, state, definer, .. } = &self.names.globals[global];
        let definitions = &mut self.definitions;
        let (index, types) = (definitions.index.as_mut()?, &definitions.types);
        let entity = &mut index.entities[handle];
        (entity.form, entity.whole) = (form.span, whole);
        if let Some((shown, text)) = heading(form).filter(|_| whole.is_none()) {
            // A constant's form may be a large table, and its value is given instead.
            let items = shown.list().unwrap_or_default();
            let length = if *definer == Definer::Constant { 2 } else { items.len() };
            entity.heading = Some(Datum::list_of(&items[..length], form.span).source_text());
            entity.documentation = text.map(String::from);
        }
        let State::Read(Ok(definition)) = state else { return None };
        let ty = match definition {
            &Definition::Type(ty) => ty,
            &Definition::Uniform(uniform) => {
                let uniform = &definitions.uniforms[uniform];
                entity.documentation =
                    uniform.documentation.clone().or(entity.documentation.take());
                uniform.shape.ty
            }
            Definition::Constant(NamedConstant::Typed(constant, value)) => {
                entity.value = Some(value.brief().to_lowercase());
                constant.ty
            }
            Definition::Constant(NamedConstant::Written(value) | NamedConstant::Data(value)) => {
                entity.value = Some(value.brief().to_lowercase());
                return None;
            }
            &Definition::Variable(variable) => match definitions.variables[variable].storage {
                Storage::Shared(ty) => ty,
                Storage::Private(_) => return None,
            },
            _ => return None,
        };
        entity.types = vec![vec![ty]];
        let parts: Vec<_> = match (definer, ty) {
            (Definer::Struct, Ty::Struct(of)) => types[of]
                .slots
                .iter()
                .map(|it| (it.span, &it.name, it.ty, &it.documentation))
                .collect(),
            (Definer::Enum | Definer::Flags, Ty::Enum(of)) => types[of]
                .members
                .iter()
                .map(|it| (it.span, &it.name, ty, &it.documentation))
                .collect(),
            _ => return None,
        };
        for (span, name, ty, documentation) in parts {
            let Some(part) = index.part(span, name.clone()) else { continue };
            let part = &mut index.entities[part];
            (part.whole, part.types) = (Some(handle), vec![vec![ty]]);
            part.documentation = documentation.clone();
        }
        Some(())
    }
}
