//! Textures that are bound apart from their samplers, and arrays of either. Such a texture is a
//! bare image, which meets a sampler at each read.

use spirv::{Capability, Decoration, Op, StorageClass};

use super::instruction::Code;
use super::translator::Translator;
use super::words::Id;
use ir::{Global, Instruction, Space, TextureShape, Type, Value};

const CLASS: u32 = StorageClass::UniformConstant as u32;

impl Translator<'_> {
    /// The type of a pointer to `ty`, which is all or one of `global`'s textures, if they are
    /// bare.
    pub fn without_sampler(&mut self, global: &Global, ty: Type) -> Option<Id> {
        let held = global.options.is_bare().then(|| self.module.types.handles(ty))?;
        let (Type::Texture(shape), count) = held else { return None };
        let mut pointee = self.image_type(shape, None);
        if let Some(length) = count.map(|count| self.uint(count)) {
            pointee = self.unique_type(Op::TypeArray, &[pointee, length]);
        }
        Some(self.unique_type(Op::TypePointer, &[CLASS, pointee]))
    }

    fn sampler(&mut self, place @ (group, binding): (u32, u32)) -> Id {
        if let Some(&known) = self.samplers.get(&place) {
            return known;
        }
        let ty = self.unique_type(Op::TypeSampler, &[]);
        let pointer = self.unique_type(Op::TypePointer, &[CLASS, ty]);
        let id = self.declare(Op::Variable, Some(pointer), &[CLASS]);
        self.decorate(id, Decoration::DescriptorSet, &[group]);
        self.decorate(id, Decoration::Binding, &[binding]);
        self.samplers.insert(place, id);
        id
    }
}

impl<'m> Code<'_, 'm> {
    /// The global that `value`, a handle or a pointer to one, comes from, and whether an index on
    /// the way is computed.
    fn origin(&self, mut value: Value) -> (Option<&'m Global>, bool) {
        let mut is_computed = false;
        while let Value::Instruction(handle) = value {
            let operands = &self.function.instructions[handle].operands;
            is_computed |= operands.get(1).is_some_and(|index| index.constant().is_none());
            value = operands[0];
        }
        let global = if let Value::Global(global) = value { Some(global) } else { None };
        (global.map(|global| &self.translator.module.globals[global]), is_computed)
    }

    /// Says that `id` may differ between invocations, as any index that is computed may.
    fn varying_if(&mut self, is_computed: bool, id: Id) -> Id {
        if is_computed {
            let what = "an array of textures that is indexed at run time";
            self.translator.uses_unlisted(what, &[Capability::SampledImageArrayNonUniformIndexing]);
            self.translator.uses_unlisted(
                "an index of textures",
                &[Capability::SampledImageArrayDynamicIndexing],
            );
            self.translator.decorate(id, Decoration::NonUniform, &[]);
        }
        id
    }

    /// Translates `instruction` if it is a load or an access in `:handle` space.
    pub fn reach_handle(&mut self, instruction: &Instruction, ids: &[Id]) -> Option<Id> {
        let (types, pointer) = (&self.translator.module.types, instruction.operands[0]);
        let to = types.as_pointer(self.type_of(pointer)).filter(|to| to.space == Space::Handle)?;
        let (global, is_computed) = self.origin(pointer);
        let bare = global.filter(|global| global.options.is_bare());
        if instruction.op == ir::Op::Access {
            let own = bare.and_then(|global| {
                self.translator.without_sampler(global, types.handles(to.pointee).0)
            });
            let ty = own.unwrap_or_else(|| self.translator.ty(instruction.ty));
            let id = self.compute_as(Op::AccessChain, ty, ids);
            return Some(self.varying_if(instruction.operands[1].constant().is_none(), id));
        }
        let ty = match (bare, to.pointee) {
            (Some(_), Type::Texture(shape)) => self.translator.image_type(shape, None),
            _ => self.translator.ty(to.pointee),
        };
        let id = self.compute_as(Op::Load, ty, ids);
        Some(self.varying_if(is_computed, id))
    }

    /// The `texture`, whose id is `loaded`, with a sampler if the operation `filters`, and else
    /// without.
    pub fn readable(
        &mut self,
        texture: Value,
        loaded: Id,
        shape: TextureShape,
        filters: bool,
    ) -> Id {
        let (texture, given) = self.function.texture_and_sampler(texture);
        let (global, mut is_computed) = self.origin(texture);
        let options = global.map(|it| it.options).unwrap_or_default();
        let sampler = match (given, options.group.zip(options.sampler)) {
            _ if !filters => None,
            (Some(given), _) => {
                is_computed |= self.origin(given).1;
                Some(self.value(given))
            }
            (None, Some(place)) => {
                let variable = self.translator.sampler(place);
                let ty = self.translator.unique_type(Op::TypeSampler, &[]);
                Some(self.compute_as(Op::Load, ty, &[variable]))
            }
            (None, None) => return loaded,
        };
        let mut id = loaded;
        if !options.is_bare() {
            let image = self.translator.image_type(shape, None);
            id = self.compute_as(Op::Image, image, &[id]);
            self.varying_if(is_computed, id);
        }
        if let Some(sampler) = sampler {
            id = self.compute(Op::SampledImage, Type::Texture(shape), &[id, sampler]);
            self.varying_if(is_computed, id);
        }
        id
    }
}
