//! Uniforms, textures, storage images and storage buffers, as `define-uniform` and `&uniform`
//! declare them.

use clsl_runtime::{Access, Dimension, Group, ImageFormat, keywords};

use super::{BindGroup, BindingOptions, Expander, Uniform, UniformKind, UniformShape};
use crate::lisp;
use crate::types::{Data, Ty};
use base::arena::Handle;
use base::diagnostic::Kind;
use base::limits;
use base::reporter::Refusable;
use base::syntax::{Datum, Symbol};
use ir::{Name, TexelKind};

const OPTIONS: [&str; 13] = [
    "group",
    "binding",
    "storage",
    "format",
    "access",
    "value",
    "documentation",
    "metadata",
    "sampler",
    "filterable",
    "dynamic",
    "capacity",
    "attachment",
];

/// The `:capacity` of an array of resources that has none written.
const USUAL_CAPACITY: u32 = 1024;

keywords! {
    enum Storage {
        Read = "read",
        ReadWrite = "read-write",
        Push = "push",
    }
}

impl Expander<'_> {
    /// The uniform that `form` declares, where `rest` is its type and its options.
    pub(super) fn uniform(
        &mut self,
        name: Symbol,
        rest: &[Datum],
        form: &Datum,
        bind_group: Option<Handle<BindGroup>>,
    ) -> Refusable<Handle<Uniform>> {
        let [designator, options @ ..] = rest else {
            return Err(
                self.malformed(form, format!("the uniform {name} needs a type after its name."))
            );
        };
        let ty = self.uniform_type(designator)?;
        let [
            group,
            binding,
            storage,
            format,
            access,
            value,
            documentation,
            metadata,
            sampler,
            filterable,
            dynamic,
            capacity,
            attachment,
        ] = self.options(options, OPTIONS, "a uniform")?;
        let kind = self.uniform_kind(ty, [storage, format, access], form)?;
        let group = match (bind_group, group, kind) {
            (Some(_), None, UniformKind::Push) | (_, Some(_), UniformKind::Push) => {
                let text = "a push constant can't have a :group, because it is not part of any \
                            bind group.";
                return Err(self.malformed(form, text));
            }
            (Some(_), Some(group), _) => {
                return Err(self.malformed(
                    group,
                    "a member of a bind group can't have a :group, because DEFINE-BIND-GROUP sets \
                     it.",
                ));
            }
            (Some(declared), None, _) => self.definitions.bind_groups[declared].group,
            (None, Some(group), _) => self.group(group)?,
            (None, None, _) => Group::Material,
        };
        if let Some(value) = value.filter(|_| kind.is_resource()) {
            return Err(self.malformed(
                value,
                "only a member of a uniform block can have a :value. Textures, images and buffers \
                 are bound by the application.",
            ));
        }
        let value = value
            .map(|value| self.constant_data(value, ty, format_args!("the :value of {name}")))
            .transpose()?;
        let shape = UniformShape { ty, group, kind };
        let options = self.binding_options(
            &name,
            shape,
            [binding, sampler, filterable, dynamic, capacity, attachment],
            form,
        )?;
        let documentation = self.documentation_option(documentation)?;
        let metadata = metadata.map_or(Ok(Vec::new()), |list| self.metadata(list))?;
        Ok(self.definitions.uniforms.add(Uniform {
            name,
            form: form.clone(),
            shape,
            options,
            bind_group,
            value,
            documentation,
            metadata,
        }))
    }

    /// The group that `written` names, by its keyword or its index.
    pub(super) fn group(&mut self, written: &Datum) -> Refusable<Group> {
        if written.keyword().is_some() {
            return Ok(self.choice(Some(written), Group::ALL)?.unwrap_or(Group::Material));
        }
        let last = Group::ALL.len() as u32 - 1;
        let what = "a group that is not a keyword such as :frame";
        Ok(Group::ALL[self.whole_number(written, 0..=last, what)? as usize])
    }

    /// The `ty` that Lisp makes of `form`, which gives `what`.
    pub(super) fn constant_data(
        &mut self,
        form: &Datum,
        ty: Ty,
        what: impl std::fmt::Display,
    ) -> Refusable<Data> {
        self.definitions.types.whole(ty)?;
        lisp::evaluate(form, self)
            .and_then(|datum| self.definitions.types.data(&datum, ty).map_err(lisp::Failure::Why))
            .map_err(|failure| {
                let text = |why| format!("{what} is not valid constant data: {why}");
                failure.report(|why| self.reporter.error(Kind::Type, form, text(why)))
            })
    }

    /// Any type, or an array of resources, which only a uniform can be.
    fn uniform_type(&mut self, designator: &Datum) -> Refusable<Ty> {
        let (element, length) = match designator.list() {
            Some([head, element, length @ ..])
                if head.keyword() == Some("array") && length.len() <= 1 =>
            {
                (element, length.first())
            }
            _ => return self.any_type(designator),
        };
        let (element, is_of_buffers) = match element.list() {
            Some([head, contents]) if head.keyword() == Some("buffer") => {
                (self.any_type(contents).and_then(|it| self.no_handle(it, contents))?, true)
            }
            Some(_) => return self.any_type(designator),
            None => (self.any_type(element)?, false),
        };
        let can_repeat = match element {
            Ty::Texture(shape) | Ty::Image(shape) => {
                !matches!(shape.dimension, Dimension::Buffer | Dimension::Subpass)
            }
            Ty::AccelerationStructure => false,
            _ if element.is_handle() || is_of_buffers => true,
            _ => return self.any_type(designator),
        };
        if !can_repeat {
            let text = "there are no arrays of texel buffers, subpass inputs or acceleration \
                        structures. Declare a uniform for each.";
            return Err(self.reporter.error(Kind::Type, designator, text));
        }
        let length = length
            .map(|it| self.size(it, 1..=limits::ARRAYED_TEXTURES, "an array's length"))
            .transpose()?;
        let types = &mut self.definitions.types;
        Ok(if is_of_buffers {
            types.buffers(element, length)
        } else {
            types.array(element, length)
        })
    }

    fn uniform_kind(
        &mut self,
        ty: Ty,
        [storage, format, access]: [Option<&Datum>; 3],
        form: &Datum,
    ) -> Refusable<UniformKind> {
        let storage = self.choice(storage, Storage::ALL)?;
        let format = self.choice(format, ImageFormat::ALL)?;
        let access = self.choice(access, Access::ALL)?;
        let types = &self.definitions.types;
        let written = types.designator(ty);
        let text = match (types.bound(ty), storage, format) {
            (ty, Some(_), _) if ty.is_handle() => {
                format!(
                    "{} can't have :storage. For an image, use :access instead.",
                    ty.handle_noun()
                )
            }
            (Ty::Image(_), _, None) => {
                "a storage image needs the :format of its texels, such as :rgba8-unorm or \
                     :r32-uint."
                    .into()
            }
            (Ty::Image(shape), _, Some(format)) if format.texel_kind() != shape.texel => {
                let fitting = Ty::Image(ir::TextureShape { texel: format.texel_kind(), ..shape });
                format!(
                    "the texels of {format} are read as {}, so the image must be a {}, not a \
                         {written}.",
                    format.texel_kind(),
                    types.designator(fitting)
                )
            }
            (Ty::Image(_), _, Some(format)) => {
                return Ok(UniformKind::Image(format, access.unwrap_or(Access::ReadWrite)));
            }
            _ if format.is_some() || access.is_some() => {
                format!(
                    ":format and :access are for storage images, but this is a {written}. For \
                         a storage buffer, write :storage :read or :storage :read-write."
                )
            }
            (Ty::Texture(_), ..) => return Ok(UniformKind::Texture),
            (Ty::Sampler { .. }, ..) => return Ok(UniformKind::Sampler),
            (Ty::AccelerationStructure, ..) => return Ok(UniformKind::AccelerationStructure),
            (_, Some(Storage::Read), _) => return Ok(UniformKind::Buffer(Access::Read)),
            (_, Some(Storage::ReadWrite), _) => {
                return Ok(UniformKind::Buffer(Access::ReadWrite));
            }
            _ if types.handles(ty).is_some() => {
                "an array of buffers needs :storage :read or :storage :read-write.".into()
            }
            _ if types.is_unsized(ty) => {
                format!(
                    "{written} has no length, but an array in a uniform block needs one. Add a \
                         length, or make it a storage buffer with :storage :read."
                )
            }
            (_, Some(Storage::Push), _) => return Ok(UniformKind::Push),
            (_, None, _) => return Ok(UniformKind::Member),
        };
        Err(self.reporter.error(Kind::Interface, form, text))
    }

    fn binding_options(
        &mut self,
        name: &Symbol,
        UniformShape { ty, kind, .. }: UniformShape,
        [binding, sampler, filterable, dynamic, capacity, attachment]: [Option<&Datum>; 6],
        form: &Datum,
    ) -> Refusable<BindingOptions> {
        let types = &self.definitions.types;
        let (bound, is_array) = (types.bound(ty), types.handles(ty).is_some());
        let sampled = if let Ty::Texture(shape) = bound { Some(shape) } else { None };
        let sampled = sampled.filter(|shape| shape.has_levels());
        let may_filter = bound == Ty::Sampler { shadow: false }
            || sampled.is_some_and(|shape| shape.texel == TexelKind::Float && !shape.shadow);
        let may_move = matches!(kind, UniformKind::Buffer(_)) && !types.is_unsized(ty) && !is_array;
        let is_open = matches!(types.handles(ty), Some((_, None)));
        let is_subpass = matches!(ty, Ty::Texture(shape) if shape.dimension == Dimension::Subpass);
        let objections = [
            (
                binding.filter(|_| kind == UniformKind::Push),
                "a push constant can't have a :binding, because it is not part of any bind group.",
            ),
            (
                sampler.filter(|_| sampled.is_none()),
                ":sampler is only allowed on a texture that can be sampled.",
            ),
            (
                filterable.filter(|_| !may_filter),
                ":filterable is only allowed on a :sampler, or on a float texture that can be \
                 sampled and is not a shadow texture.",
            ),
            (
                dynamic.filter(|_| !may_move),
                ":dynamic is only allowed here on a storage buffer of fixed size. For a uniform \
                 block, write it in DEFINE-PROGRAM or DEFINE-BIND-GROUP.",
            ),
            (
                capacity.filter(|_| !is_open),
                ":capacity is only allowed on an array of resources that has no length, such as \
                 (:array :sampler2d).",
            ),
            (attachment.filter(|_| !is_subpass), ":attachment is only allowed on a subpass input."),
            (
                (is_subpass && attachment.is_none()).then_some(form),
                "a subpass input needs an :attachment: its index among the subpass's input \
                 attachments.",
            ),
        ];
        if let Some((option, text)) =
            objections.into_iter().find_map(|(option, text)| Some((option?, text)))
        {
            return Err(self.reporter.error(Kind::Interface, option, text));
        }
        let is_separate = sampler.is_some_and(Datum::is_nil);
        let sampler = match sampler {
            Some(_) if is_separate => None,
            Some(written) => Some(self.name(written, "a sampler")?.shared_name()),
            // One sampler serves a whole array, on either target.
            None => sampled
                .filter(|_| is_array)
                .map(|_| format!("{}-sampler", name.name().trim_matches('*')).into()),
        };
        let capacity = capacity
            .map(|it| self.size(it, 1..=limits::ARRAYED_TEXTURES, ":capacity"))
            .transpose()?;
        let attachment = attachment
            .map(|it| self.whole_number(it, 0..=limits::BINDING_NUMBER, ":attachment"))
            .transpose()?;
        let number = |it| self.whole_number(it, 0..=limits::BINDING_NUMBER, "a binding");
        Ok(BindingOptions {
            binding: binding.map(number).transpose()?,
            sampler,
            is_separate,
            capacity: capacity.or(is_open.then_some(USUAL_CAPACITY)),
            attachment,
            is_unfilterable: filterable.is_some() && !self.flag(filterable)?,
            is_dynamic: self.flag(dynamic)?,
        })
    }

    /// A property list, which may be quoted or made by a form.
    pub(super) fn metadata(&mut self, written: &Datum) -> Refusable<Vec<(Name, String)>> {
        let list = match written.call() {
            Some(_) => lisp::evaluate(written, self).ok(),
            None => Some(written.clone()),
        };
        let entry = |pair: &[Datum]| Some((pair[0].keyword()?.into(), pair.get(1)?.source_text()));
        (list.as_ref().and_then(Datum::list).and_then(|items| items.chunks(2).map(entry).collect()))
            .ok_or_else(|| {
                let text = ":metadata takes a list of keywords and values, as in (:min 0 :max 1).";
                self.malformed(written, text)
            })
    }
}
