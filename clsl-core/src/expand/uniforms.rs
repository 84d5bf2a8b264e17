//! Uniforms, textures, storage images and storage buffers, as `define-uniform` and `&uniform`
//! declare them.

use clsl_runtime::{Access, Group, ImageFormat};

use super::{Expander, Uniform, UniformKind, UniformShape};
use crate::arena::Handle;
use crate::diagnostic::Kind;
use crate::ir::Name;
use crate::lisp;
use crate::reporter::Refusable;
use crate::syntax::{Datum, Symbol};
use crate::types::{Element, Ty};

const OPTIONS: [&str; 7] =
    ["group", "storage", "format", "access", "value", "documentation", "metadata"];

impl Expander<'_> {
    /// The uniform that `form` declares, where `rest` is its type and its options.
    pub(super) fn uniform(
        &mut self,
        name: Symbol,
        rest: &[Datum],
        form: &Datum,
    ) -> Refusable<Handle<Uniform>> {
        let [designator, options @ ..] = rest else {
            return Err(
                self.malformed(form, format!("the uniform {name} needs a type after its name."))
            );
        };
        let ty = self.any_type(designator)?;
        let [group, storage, format, access, value, documentation, metadata] =
            self.options(options, OPTIONS, "a uniform")?;
        let group = self.choice(group, Group::ALL)?.unwrap_or(Group::Material);
        let kind = self.uniform_kind(ty, [storage, format, access], form)?;
        let value = match value {
            Some(value) if kind != UniformKind::Member => {
                return Err(self.malformed(value, "only a member of a uniform block has a :value. The game binds textures, images and buffers."));
            }
            Some(value) => {
                let data = lisp::evaluate(value, &mut self.symbols, &self.primitives)
                    .and_then(|datum| self.definitions.types.data(&datum, ty));
                Some(data.map_err(|why| {
                    self.reporter.error(
                        Kind::Type,
                        value,
                        format!("the :value of {name} is constant Lisp data, but {why}"),
                    )
                })?)
            }
            None => None,
        };
        let documentation = self.documentation_option(documentation)?;
        let metadata = metadata.map_or(Ok(Vec::new()), |list| self.metadata(list))?;
        let shape = UniformShape { ty, group, kind };
        Ok(self.definitions.uniforms.add(Uniform {
            name,
            form: form.clone(),
            shape,
            value,
            documentation,
            metadata,
        }))
    }

    fn uniform_kind(
        &mut self,
        ty: Ty,
        [storage, format, access]: [Option<&Datum>; 3],
        form: &Datum,
    ) -> Refusable<UniformKind> {
        let storage = self.choice(storage, &[Access::Read, Access::ReadWrite])?;
        let format = self.choice(format, ImageFormat::ALL)?;
        let access = self.choice(access, Access::ALL)?;
        let types = &self.definitions.types;
        let written = types.designator(ty);
        let text = match (ty, storage, format) {
            (Ty::Texture(_) | Ty::Image(_), Some(_), _) => "a texture or a storage image takes no :storage. An image has :access instead.".into(),
            (Ty::Image(_), _, None) => "a storage image needs the :format of its texels, such as :rgba8-unorm or :r32-uint.".into(),
            (Ty::Image(shape), _, Some(format)) if format.texel_kind() != shape.texel => {
                let fitting = Ty::Image(crate::ir::TextureShape { texel: format.texel_kind(), ..shape });
                format!("the texels of {format} are read as {}, so the image is a {}, not a {written}.", format.texel_kind(), types.designator(fitting))
            }
            (Ty::Image(_), _, Some(format)) => return Ok(UniformKind::Image(format, access.unwrap_or(Access::ReadWrite))),
            _ if format.is_some() || access.is_some() => {
                format!(":format and :access are for storage images, and this is a {written}. A storage buffer has :storage :read or :storage :read-write.")
            }
            (Ty::Texture(_), ..) => return Ok(UniformKind::Texture),
            _ if types.holds(ty, Element::Bool) => "a boolean has no layout in a buffer. Pass a :uint, and test it with PLUSP.".into(),
            (_, Some(access), _) => return Ok(UniformKind::Buffer(access)),
            _ if types.is_unsized(ty) => {
                format!("{written} has no length, which a uniform block needs. Give it one, or make it a storage buffer with :storage :read.")
            }
            _ => return Ok(UniformKind::Member),
        };
        Err(self.reporter.error(Kind::Interface, form, text))
    }

    /// A property list, which may be quoted or made by a form.
    fn metadata(&mut self, written: &Datum) -> Refusable<Vec<(Name, String)>> {
        let list = match written.call() {
            Some(_) => lisp::evaluate(written, &mut self.symbols, &self.primitives).ok(),
            None => Some(written.clone()),
        };
        let entry = |pair: &[Datum]| Some((pair[0].keyword()?.into(), pair.get(1)?.source_text()));
        (list.as_ref().and_then(Datum::list).and_then(|items| items.chunks(2).map(entry).collect()))
            .ok_or_else(|| {
                self.malformed(
                    written,
                    ":metadata takes a list of keywords and values, as in (:min 0 :max 1).",
                )
            })
    }
}
