//! The options that say how a vertex buffer holds a vertex shader's input, or a struct's slot.

use clsl_runtime::{Layout, Step, VertexFormat};

use super::{Expander, Feed, Input};
use crate::types::{Element, Slot, Ty, side_by_side};
use base::diagnostic::Kind;
use base::limits::LOCATIONS;
use base::reporter::Refusable;
use base::syntax::Datum;

impl Expander<'_> {
    /// Gives a vertex shader's `input` its `options`.
    pub(super) fn vertex_options(&mut self, input: &mut Input, options: &[Datum]) -> Refusable<()> {
        let known = ["location", "step", "buffer", "layout", "format"];
        let [location, step, buffer, layout, format] =
            self.options(options, known, "a :vertex shader's input")?;
        input.location = location
            .map(|at| self.whole_number(at, 0..=LOCATIONS - 1, "a location"))
            .transpose()?;
        input.format = self.vertex_format(input.ty, format)?;
        if input.format.is_none() {
            self.check_halves(input.ty, layout.is_some(), &input.form)?;
        }
        let given = (
            self.choice(step, Step::ALL)?,
            self.choice(buffer, Step::ALL)?,
            self.choice(layout, &[Layout::Std430])?,
        );
        let feed = match given {
            (None | Some(Step::Vertex), None, None) => Ok(Feed::Vertices),
            (Some(Step::Instance), None, None) => Ok(Feed::Instances),
            (Some(_), Some(_), _) => Err(
                ":buffer already sets the step mode of the input's buffer, so it can't be combined \
                 with :step.",
            ),
            (_, None, Some(_)) => {
                Err("only an input with its own buffer can have a :layout. Add :buffer :vertex or \
                     :buffer :instance.")
            }
            _ if self.definitions.types.holds_wide(input.ty) => Err(
                "64-bit numbers and float pairs must be in the Vertex or Instance struct, which \
                 stores them as raw 32-bit words. Write :step instead of :buffer.",
            ),
            (None, Some(step), None) => Ok(Feed::Own(step)),
            _ if format.is_some() => Err(
                "a storage buffer holds 32-bit numbers, so an input with a :layout can't have a \
                 :format.",
            ),
            (None, Some(step), Some(_)) => Ok(Feed::Storage(step)),
        };
        input.feed =
            feed.map_err(|text| self.reporter.error(Kind::Interface, &input.form, text))?;
        Ok(())
    }

    /// Refuses an input of type `ty` whose halves no attribute's format holds.
    fn check_halves(&mut self, ty: Ty, has_layout: bool, form: &Datum) -> Refusable<()> {
        let types = &self.definitions.types;
        let text = if types.any(ty, &|part| part == Ty::Vector(Element::Half, 3)) {
            "no vertex format has three halves. Declare an :hvec4."
        } else if types.holds(ty, Element::Half)
            && (has_layout || matches!(ty, Ty::Struct(_) | Ty::Array(_)))
        {
            "halves in a vertex buffer must each be an input of their own, with no :layout. In a \
             struct, give a slot of floats a :format such as :float16x2."
        } else {
            return Ok(());
        };
        Err(self.reporter.error(Kind::Interface, form, text))
    }

    /// The `:format` of an input or a slot of type `ty`.
    pub(super) fn vertex_format(
        &mut self,
        ty: Ty,
        written: Option<&Datum>,
    ) -> Refusable<Option<VertexFormat>> {
        let (Some(format), Some(written)) = (self.choice(written, VertexFormat::ALL)?, written)
        else {
            return Ok(None);
        };
        let types = &self.definitions.types;
        let mut leaf = ty;
        while let (None, Some((element, _))) = (leaf.shape(), types.elements(leaf)) {
            leaf = element;
        }
        let read = Ty::shaped(Element::of(format.read_as().into()), format.width());
        // Few formats have three components, so a fourth may go unread.
        if leaf == read
            || (matches!(leaf, Ty::Enum(_)) && read == Ty::UINT)
            || matches!((leaf, read), (Ty::Vector(one, 3), Ty::Vector(other, 4)) if one == other)
        {
            return Ok(Some(format));
        }
        let text = match leaf {
            Ty::Struct(_) => {
                "a struct can't have a :format. Put one on each of its slots instead, in \
                 DEFINE-STRUCT."
                    .into()
            }
            _ => format!(
                "{format} is read as {}, not as {}. Change the type or the format.",
                types.designator(read),
                types.designator(leaf)
            ),
        };
        Err(self.reporter.error(Kind::Interface, written, text))
    }

    /// Refuses a struct with formats that no vertex buffer could hold. `written` are its slots'
    /// forms.
    pub(super) fn check_attributes(&mut self, slots: &[Slot], written: &[Datum]) -> Refusable<()> {
        if slots.iter().all(|slot| slot.format.is_none()) {
            return Ok(());
        }
        let types = &self.definitions.types;
        let formats: Vec<_> =
            slots.iter().map(|slot| types.attributes(slot.ty, slot.format)).collect();
        let is_unfit = |(slot, formats): (&Slot, &Vec<_>)| {
            types.holds_wide(slot.ty)
                || types.holds(slot.ty, Element::Bool)
                || types.holds(slot.ty, Element::Half)
                || types.holds_enum(slot.ty)
                || types.is_unsized(slot.ty)
                || formats.len() > LOCATIONS as usize
        };
        let checked = match slots.iter().zip(&formats).position(is_unfit) {
            Some(index) => Err((
                index,
                format!(
                    "a struct with a :format is vertex data, so each slot must be made of floats \
                     and integers, and fit in {LOCATIONS} locations. Put this slot in another \
                     struct."
                ),
            )),
            None => side_by_side(formats.iter().map(Vec::as_slice)).map(drop),
        };
        checked.map_err(|(index, text)| self.reporter.error(Kind::Interface, &written[index], text))
    }
}
