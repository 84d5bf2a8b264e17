//! What checking tells the [`Index`], if there is to be one.

use base::arena::Handle;
use base::syntax::{DatumKind, Symbol};

use super::{Binding, Checker, Notes, Slot, TypedFunction, Values};
use crate::expand::{self, Node, NodeKind};
use crate::index::{Entity, Index, Wanted};
use crate::types::{self, Ty};

impl Checker<'_> {
    pub(super) fn note_form(&mut self, node: &Node, values: impl FnOnce() -> Values) {
        if let Some(Notes { forms, .. }) = &mut self.notes {
            // A macro's expansion has the span of its call, and the outermost form is the last.
            while forms.pop_if(|(span, _)| *span == node.form.span).is_some() {}
            forms.push((node.form.span, values()));
        }
    }

    pub(super) fn note_binding(&mut self, variable: Handle<expand::Variable>, binding: &Binding) {
        let values = match binding {
            _ if self.notes.is_none() => return,
            Binding::Place(place) => place.ty.into(),
            Binding::Leaf(leaf) => leaf.values.clone(),
            Binding::Optional { leaves, .. } => leaves[1].values.clone(),
            _ => return,
        };
        let name = self.source().variables.get(variable).and_then(|it| it.form.symbol());
        if let Some((notes, name)) = self.notes.as_mut().zip(name) {
            notes.variables.push((name.clone(), values));
        }
    }

    pub(super) fn note_member(&mut self, keyword: &Symbol, slot: Slot) {
        if let Some(notes) = &mut self.notes {
            notes.members.push((keyword.clone(), slot));
        }
    }

    /// Notes that the occurrence `name` means the slot at `position` in the struct `of`.
    pub(super) fn note_slot(&mut self, name: &Symbol, of: Handle<types::Struct>, position: usize) {
        if let Some(Notes { index, .. }) = &mut self.notes {
            let slot = &self.types[of].slots[position];
            index.refer(name, index.part(slot.span, slot.name.clone()));
        }
    }

    /// Notes what each keyword among `arguments` means, which `find` tells from its name.
    pub(super) fn note_keywords(
        &mut self,
        arguments: &[Node],
        find: impl Fn(&Index, &Symbol) -> Option<Handle<Entity>>,
    ) {
        let Some(Notes { index, .. }) = &mut self.notes else { return };
        for key in arguments.iter().step_by(2) {
            if let NodeKind::Quoted(datum) = &key.kind
                && let DatumKind::Keyword(keyword) = &datum.kind
            {
                index.refer(keyword, find(index, keyword));
            }
        }
    }

    /// Notes the `keys` that may be written at `span`, if the cursor is there.
    pub(super) fn note_keys(
        &mut self,
        span: base::source::Span,
        keys: impl Iterator<Item = String>,
    ) {
        if let Some(notes) = &mut self.notes {
            notes.index.expect(span, || Wanted::Key(keys.collect()));
        }
    }

    /// The index, with the types that have been noted.
    pub(super) fn finish_index(&mut self) -> Option<Index> {
        let Notes { mut index, forms, variables, members } = self.notes.take()?;
        let types = |values: &Values| {
            let given = values.slots().iter().rposition(|slot| !slot.is_absent());
            let slots = &values.slots()[..given.map_or(0, |last| last + 1)];
            Vec::from_iter(slots.iter().map(|slot| slot.likely(&self.literals)))
        };
        index.types = forms.iter().map(|(span, values)| (*span, types(values))).collect();
        for (name, values) in variables {
            index.add_types(index.defined_by(&name), vec![values.get(0).likely(&self.literals)]);
        }
        for (keyword, slot) in members {
            let Ty::Enum(of) = slot.likely(&self.literals) else { continue };
            let member = self.types[of].members.iter().find(|it| *it.name == *keyword.name());
            index.refer(&keyword, member.and_then(|it| index.part(it.span, it.name.clone())));
        }
        for (_, uniform) in self.definitions.uniforms.iter() {
            index.add_types(index.defined_by(&uniform.name), vec![uniform.shape.ty]);
        }
        let mut instances: Vec<(Handle<TypedFunction>, _)> = (self.instances.iter())
            .filter(|(((library, _), _), _)| library.is_none())
            .filter_map(|(((_, function), _), typed)| Some((typed.ok()?, *function)))
            .collect();
        instances.sort();
        for (typed, function) in instances {
            let entity = index.defined_by(&self.definitions.functions[function].name);
            index.add_types(entity, types(&self.functions[typed].values));
        }
        Some(index)
    }
}
