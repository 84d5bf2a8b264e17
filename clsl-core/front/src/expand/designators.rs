//! Types, as code writes them.

use super::Expander;
use super::namespace::{Definition, Space};
use crate::index::Wanted;
use crate::types::Ty;
use base::diagnostic::Kind;
use base::limits;
use base::reporter::{Refusable, Reported};
use base::spelling::nearest;
use base::syntax::{Datum, Symbol};
use ir::Access;

/// What other languages call clsl's types.
const OTHER_NAMES: &[(&[&str], &str)] = &[
    (&["single-float", "f32", "real", "number"], ":float"),
    (&["double-float", "f64"], ":double"),
    (&["integer", "fixnum", "i32"], ":int"),
    (&["unsigned", "u32"], ":uint"),
    (&["boolean"], ":bool"),
    (&["quat", "quaternion"], "quat"),
    (&["vec2f", "float2"], ":vec2"),
    (&["vec3f", "float3"], ":vec3"),
    (&["vec4f", "float4"], ":vec4"),
    (&["mat3x3f", "float3x3"], ":mat3"),
    (&["mat4x4f", "float4x4"], ":mat4"),
    (&["texture", "texture2d", "texture_2d"], ":sampler2d"),
];

impl Expander<'_> {
    /// Any type that `designator` names.
    pub(super) fn any_type(&mut self, designator: &Datum) -> Refusable<Ty> {
        self.reporter.proceed()?;
        if let Some(ty) = designator.keyword().and_then(Ty::from_keyword) {
            return Ok(ty);
        }
        if let Some(name) = designator.symbol() {
            return self.named_type(name, designator);
        }
        match designator.list() {
            Some([head, element, length @ ..])
                if head.keyword() == Some("array") && length.len() <= 1 =>
            {
                let element = self.value_type(element)?;
                let length = length
                    .first()
                    .map(|length| self.size(length, 1..=limits::TYPE_VECTORS, "an array's length"));
                let array = self.definitions.types.array(element, length.transpose()?);
                self.within_limits(array, designator)
            }
            Some([head, element, access @ ..])
                if head.keyword() == Some("slice") && access.len() <= 1 =>
            {
                let element = self.value_type(element)?;
                let access = self.choice(access.first(), &[Access::Read, Access::ReadWrite])?;
                Ok(self.definitions.types.slice(element, access == Some(Access::ReadWrite)))
            }
            Some([head, _]) if head.keyword() == Some("buffer") => {
                let text = "(:buffer type) is only the element of a uniform that is an array of \
                            storage buffers, as in (:array (:buffer (:array :vec3)) 8). For one \
                            buffer, write its type and :storage :read.";
                Err(self.reporter.error(Kind::Type, designator, text))
            }
            _ => Err(self.unknown_type(designator)),
        }
    }

    /// The type of a value, or of a texture or storage image, which may be passed.
    pub(super) fn sized_type(&mut self, designator: &Datum) -> Refusable<Ty> {
        let ty = self.any_type(designator)?;
        if self.definitions.types.is_unsized(ty) {
            let text = format!(
                "{} is runtime-sized, which is only allowed in a storage buffer. Give the array a \
                 length, or declare the buffer with DEFINE-UNIFORM so that any function can read \
                 it.",
                self.definitions.types.designator(ty)
            );
            return Err(self.reporter.error(Kind::Type, designator, text));
        }
        Ok(ty)
    }

    /// The type of a value.
    pub(super) fn value_type(&mut self, designator: &Datum) -> Refusable<Ty> {
        self.sized_type(designator).and_then(|ty| self.no_handle(ty, designator))
    }

    pub(super) fn no_handle(&mut self, ty: Ty, designator: &Datum) -> Refusable<Ty> {
        if ty.is_handle() {
            let text = format!(
                "{} is not an ordinary value, so it is not allowed here. Declare it after \
                 &uniform.",
                ty.handle_noun()
            );
            return Err(self.reporter.error(Kind::Type, designator, text));
        }
        Ok(ty)
    }

    pub(super) fn within_limits(&mut self, ty: Ty, form: &Datum) -> Refusable<Ty> {
        self.definitions
            .types
            .within_limits(ty)
            .map_err(|text| self.reporter.error(Kind::Limit, form, text))
    }

    fn named_type(&mut self, name: &Symbol, usage: &Datum) -> Refusable<Ty> {
        let mut global = self.global_in(name.home(), (Space::Type, name), usage)?;
        if global.is_none() {
            if let Some(ty) = name.interned_name().and_then(|name| self.ready_made_type(name)) {
                return Ok(ty);
            }
            global = self.global_in(self.site, (Space::Type, name), usage)?;
        }
        match global.map(|global| self.demand(global, usage)).transpose()? {
            Some(Definition::Type(ty)) => {
                self.sizing_switches.extend(global.and_then(|it| self.switched_aliases.get(&it)));
                Ok(ty)
            }
            _ => Err(self
                .refuse_hidden(Space::Type, usage)
                .unwrap_or_else(|| self.unknown_type(usage))),
        }
    }

    pub(super) fn define_alias(&mut self, form: &Datum) -> Refusable<Ty> {
        match super::options::name_and_rest(form).1 {
            [designator] => self.any_type(designator),
            [designator, text] if text.string().is_some() => self.any_type(designator),
            _ => {
                let text = "write (define-type-alias name type), optionally followed by a \
                            documentation string.";
                Err(self.malformed(form, text))
            }
        }
    }

    fn unknown_type(&mut self, designator: &Datum) -> Reported {
        let ready_made = || super::ready_made::struct_names().map(String::from);
        self.note_wanted(designator, || Wanted::Type(ready_made().collect()));
        let spelt = designator.source_text();
        let bare = spelt.trim_start_matches(':');
        let keywords = Ty::named().filter_map(Ty::keyword).map(|keyword| format!(":{keyword}"));
        let defined = self.names.spellings(self.site, Space::Type, |_| true).into_iter();
        let defined = defined.chain(ready_made());
        let meant = (OTHER_NAMES
            .iter()
            .find(|(names, _)| names.contains(&bare))
            .map(|&(_, ours)| ours.to_owned()))
        .or_else(|| Ty::from_keyword(bare).map(|_| format!(":{bare}")))
        .or_else(|| nearest(&spelt, keywords.chain(defined)));
        let advice = match &meant {
            Some(meant) => format!("Did you mean {meant}?"),
            None => "A type is a keyword such as :float or :vec3, (:array type length), or the \
                     name of a struct or an alias."
                .into(),
        };
        let text = format!("{} is not a type. {advice}", designator.brief());
        self.reporter.error_with(Kind::Undefined, designator, text, &|it| {
            it.replacing(designator.span, meant.clone())
        })
    }
}
