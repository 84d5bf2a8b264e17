//! `define-struct`: the type, its constructor, its copier and its accessors.

use rustc_hash::FxHashSet;

use super::namespace::{Definition, Global, Operator, Space, State};
use super::options::{leading_documentation, name_and_rest};
use super::{Callee, Expander};
use crate::types::{Element, Slot, Struct, Ty};
use base::arena::Handle;
use base::diagnostic::Kind;
use base::reporter::Refusable;
use base::syntax::{Datum, Symbol};
use ir::{Interpolation, Sampling};

impl Expander<'_> {
    pub(super) fn define_struct(
        &mut self,
        global: Handle<Global>,
        name: &Symbol,
        form: &Datum,
    ) -> Refusable<Ty> {
        let (written_name, rest) = name_and_rest(form);
        let (documentation, written) = leading_documentation(rest);
        let all = self.slots(written);
        let refused_slot = all.iter().find_map(|slot| slot.as_ref().err().copied());
        self.definitions.recovered = self.definitions.recovered.or(refused_slot);
        let slots: Vec<_> = all.iter().flatten().cloned().collect();
        let ty = match refused_slot {
            Some(error) if slots.is_empty() => Err(error),
            Some(_) => Ok(()),
            None if slots.is_empty() => {
                Err(self.malformed(form, "a struct needs at least one slot, written (name type)."))
            }
            None => self.check_attributes(&slots, written),
        };
        let ty = ty.and_then(|_| {
            let (name, span) = (name.shared_name(), written_name.span);
            let definition =
                Struct { name, documentation, slots, span, is_ready_made: false, refused_slot };
            let handle = self.definitions.types.structs.add(definition);
            self.within_limits(Ty::Struct(handle), written_name).map(|_| handle)
        });
        let stem = self.names.globals[global].name.shared_name();
        let mut define = |function: String, callee: Refusable<Callee>| {
            let function = self.symbols.intern(&function);
            if let Some(part) = self.part(global, Space::Operator, &function) {
                let operator = callee.map(Operator::Callee);
                self.names.globals[part].state = State::Read(operator.map(Definition::Operator));
            }
        };
        define(format!("make-{stem}"), refused_slot.map_or(ty, Err).map(Callee::MakeStruct));
        define(format!("copy-{stem}"), ty.map(Callee::CopyStruct));
        let mut index = 0;
        for (slot, form) in all.iter().zip(written) {
            if let Some(slot_name) = form.symbol().or(form.call().map(|(head, _)| head)) {
                let accessor = slot
                    .as_ref()
                    .map_err(|&error| error)
                    .and(ty)
                    .map(|of| Callee::Accessor(of, index));
                define(format!("{stem}-{}", slot_name.name()), accessor);
            }
            index += u32::from(slot.is_ok());
        }
        ty.map(Ty::Struct)
    }

    fn slots(&mut self, written: &[Datum]) -> Vec<Refusable<Slot>> {
        let mut names = FxHashSet::default();
        Vec::from_iter(written.iter().enumerate().map(|(index, datum)| {
            let slot = self.slot(datum, index == written.len() - 1)?;
            if !names.insert(slot.name.clone()) {
                let text = format!("two slots are named {}.", slot.name.to_uppercase());
                return Err(self.reporter.error(Kind::Duplicate, datum, text));
            }
            Ok(slot)
        }))
    }

    fn slot(&mut self, datum: &Datum, is_last: bool) -> Refusable<Slot> {
        let Some([name, designator, options @ ..]) = datum.list() else {
            return Err(
                self.malformed(datum, "a slot is written (name type), as in (color :vec3).")
            );
        };
        let name = self.new_name(name, "a slot")?;
        self.note_part(&name, crate::index::EntityKind::Slot, datum.span);
        let ty = match self.any_type(designator)? {
            array @ Ty::Array(_) if is_last => array,
            _ => self.value_type(designator)?,
        };
        let [interpolation, sampling, format, documentation] = self.options(
            options,
            ["interpolation", "sampling", "format", "documentation"],
            "a slot",
        )?;
        let format = self.vertex_format(ty, format)?;
        let (interpolation, sampling) = self.interpolation(ty, interpolation, sampling)?;
        let documentation = self.documentation_option(documentation)?;
        Ok(Slot {
            name: name.shared_name(),
            ty,
            documentation,
            interpolation,
            sampling,
            format,
            span: datum.span,
        })
    }

    /// The `:interpolation` and `:sampling` of a slot or an input of type `ty`.
    pub(super) fn interpolation(
        &mut self,
        ty: Ty,
        how: Option<&Datum>,
        at: Option<&Datum>,
    ) -> Refusable<(Option<Interpolation>, Option<Sampling>)> {
        let (interpolation, sampling) =
            (self.choice(how, Interpolation::ALL)?, self.choice(at, Sampling::ALL)?);
        let types = &self.definitions.types;
        let blends = |part: Ty| {
            part.element().is_none_or(|element| {
                matches!(element, Element::Half | Element::Float | Element::Complex)
            })
        };
        match how.filter(|_| {
            interpolation != Some(Interpolation::Flat) && types.any(ty, &|part| !blends(part))
        }) {
            Some(how) => {
                let text = format!(
                    "a GPU can only interpolate :float values, so {} can't be {}. Make it :flat, \
                     which is its default, or pass it as floats.",
                    types.designator(ty),
                    how.source_text()
                );
                Err(self.reporter.error(Kind::Interface, how, text))
            }
            None => Ok((interpolation, sampling)),
        }
    }
}
