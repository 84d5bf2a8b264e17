//! Types, as code writes them.

use super::Expander;
use super::namespace::{NamedType, Space};
use crate::types::Ty;
use base::diagnostic::Kind;
use base::limits;
use base::reporter::{Refusable, Reported};
use base::spelling::nearest;
use base::syntax::{Datum, Symbol};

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
    (&["sampler", "texture", "texture2d", "texture_2d"], ":sampler2d"),
];

impl Expander<'_> {
    /// Any type that `designator` names.
    pub(super) fn any_type(&mut self, designator: &Datum) -> Refusable<Ty> {
        self.reporter.proceed()?;
        if let Some(ty) = designator.keyword().and_then(Ty::from_keyword) {
            return Ok(ty);
        }
        match (designator.symbol(), designator.list()) {
            (Some(name), _) if self.names.types.contains_key(name) => {
                if let Some(definition) = self.foreign_definition(Space::Type, name)
                    && let Some(ty) = self.ready_made_type(name.name())
                {
                    self.refuse_hiding(name, definition, designator.span);
                    return Ok(ty);
                }
                self.refer(Space::Type, designator);
                self.named_type(name, designator)
            }
            (_, Some([head, element, length @ ..]))
                if head.keyword() == Some("array") && length.len() <= 1 =>
            {
                let element = self.value_type(element)?;
                let length = length.first().map(|length| {
                    self.whole_number(length, 1..=limits::TYPE_VECTORS, "an array's length")
                });
                let array = self.definitions.types.array(element, length.transpose()?);
                self.within_limits(array, designator)
            }
            _ => (designator.symbol().and_then(Symbol::interned_name))
                .and_then(|name| self.ready_made_type(name))
                .ok_or_else(|| self.unknown_type(designator)),
        }
    }

    /// The type of a value, or of a texture or storage image, which may be passed.
    pub(super) fn sized_type(&mut self, designator: &Datum) -> Refusable<Ty> {
        let ty = self.any_type(designator)?;
        if self.definitions.types.is_unsized(ty) {
            let text = format!(
                "{} has no length, which only a storage buffer can give it, so it can't stand here. \
                 Give the array a length; or declare the buffer with DEFINE-UNIFORM, and any function can read it.",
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
            let text = "a texture or a storage image is no value, so it can't stand here. Declare it after &uniform.";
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

    /// The struct or alias `name`, whose definition is read if this is its first use.
    pub(super) fn named_type(&mut self, name: &Symbol, usage: &Datum) -> Refusable<Ty> {
        let definition = match self.names.types[name].clone() {
            NamedType::Resolved(ty) => return ty,
            NamedType::Resolving => {
                let text = format!(
                    "the type {name} is defined in terms of itself, and a value can't hold its own type. Keep an index into an array instead."
                );
                return Err(self.reporter.error(Kind::Recursion, usage, text));
            }
            NamedType::Pending(_) if self.names.open_types == limits::NESTING => {
                let text = format!(
                    "types are defined by way of one another deeper than the limit of {}.",
                    limits::NESTING
                );
                return Err(self.reporter.error(Kind::Limit, usage, text));
            }
            NamedType::Pending(definition) => definition,
        };
        self.names.types.insert(name.clone(), NamedType::Resolving);
        self.names.open_types += 1;
        let user = self.enter(Some((name, &definition)));
        let ty = match definition.operands_of("define-type-alias") {
            Some([_, designator, rest @ ..]) if rest.len() <= 1 && rest.iter().all(|text| text.string().is_some()) => self.any_type(designator),
            Some(_) => Err(self.malformed(&definition, "write (define-type-alias name type), with a documentation string after the type if you like.")),
            None => self.define_struct(name, &definition),
        };
        (self.reporter.definition, self.library) = user;
        self.names.open_types -= 1;
        self.names.types.insert(name.clone(), NamedType::Resolved(ty));
        ty
    }

    fn unknown_type(&mut self, designator: &Datum) -> Reported {
        let spelt = designator.source_text();
        let bare = spelt.trim_start_matches(':');
        let keywords = Ty::named().filter_map(Ty::keyword).map(|keyword| format!(":{keyword}"));
        let defined = self.names.types.keys().map(|name| name.name().to_owned());
        let defined = defined.chain(super::ready_made::struct_names().map(String::from));
        let meant = (OTHER_NAMES
            .iter()
            .find(|(names, _)| names.contains(&bare))
            .map(|&(_, ours)| ours.to_owned()))
        .or_else(|| Ty::from_keyword(bare).map(|_| format!(":{bare}")))
        .or_else(|| nearest(&spelt, keywords.chain(defined)));
        let advice = match &meant {
            Some(meant) => format!("Did you mean {meant}?"),
            None => "A type is a keyword such as :float or :vec3, (:array type length), or the name of a struct or an alias.".into(),
        };
        let text = format!("{} is not a type. {advice}", designator.brief());
        self.reporter.error_with(Kind::Undefined, designator, text, &|it| {
            it.replacing(designator.span, meant.clone())
        })
    }
}
