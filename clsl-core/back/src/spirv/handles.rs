//! Textures that are bound apart from their samplers, and arrays of either. Such a texture is a
//! bare image, which meets a sampler at each read. Also arrays of storage images and of buffers.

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

    /// Says that `id`, which comes from the array `global`, may differ between invocations, as any
    /// index that is computed may.
    fn varying_if(&mut self, is_computed: bool, global: Option<&Global>, id: Id) -> Id {
        use Capability::*;
        if !is_computed {
            return id;
        }
        let held = global.map(|it| self.translator.module.types.handles(it.ty).0);
        let needs: [(_, &[_]); 2] = match held {
            Some(Type::Struct(_)) => [
                (
                    "an array of buffers that is indexed at run time",
                    &[StorageBufferArrayNonUniformIndexing],
                ),
                ("an index of buffers", &[StorageBufferArrayDynamicIndexing]),
            ],
            Some(Type::Image(..)) => [
                (
                    "an array of storage images that is indexed at run time",
                    &[StorageImageArrayNonUniformIndexing],
                ),
                ("an index of storage images", &[StorageImageArrayDynamicIndexing]),
            ],
            _ => [
                (
                    "an array of textures that is indexed at run time",
                    &[SampledImageArrayNonUniformIndexing],
                ),
                ("an index of textures", &[SampledImageArrayDynamicIndexing]),
            ],
        };
        needs.into_iter().for_each(|(what, one_of)| self.translator.uses_unlisted(what, one_of));
        self.translator.decorate(id, Decoration::NonUniform, &[]);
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
            return Some(self.varying_if(instruction.operands[1].constant().is_none(), global, id));
        }
        let ty = match (bare, to.pointee) {
            (Some(_), Type::Texture(shape)) => self.translator.image_type(shape, None),
            _ => self.translator.ty(to.pointee),
        };
        let id = self.compute_as(Op::Load, ty, ids);
        Some(self.varying_if(is_computed, global, id))
    }

    /// Translates `access` if it goes into one of an array of buffers.
    pub fn reach_buffer(&mut self, access: &Instruction, ids: &[Id]) -> Option<Id> {
        let module = self.translator.module;
        let to = module.types.as_pointer(access.ty).filter(|to| to.space == Space::Storage)?;
        let (global, is_computed) = self.chosen_buffer(&access.operands)?;
        let is_whole = matches!(access.operands[..], [Value::Global(_), _]);
        let ty = self.translator.pointer(to.space, to.pointee, is_whole);
        let id = self.compute_as(Op::AccessChain, ty, ids);
        Some(self.varying_if(is_computed, Some(global), id))
    }

    /// The array of buffers that an `:access` of `operands` goes into, and whether it chooses among
    /// them by a computed index.
    fn chosen_buffer(&self, operands: &[Value]) -> Option<(&'m Global, bool)> {
        match operands[0] {
            Value::Global(global) => {
                let global = &self.translator.module.globals[global];
                matches!(global.ty, Type::Array(_))
                    .then(|| (global, operands[1].constant().is_none()))
            }
            Value::Instruction(outer) => {
                self.chosen_buffer(&self.function.instructions[outer].operands)
            }
            _ => None,
        }
    }

    /// Whether `pointer` is to the whole of a variable, or of one of an array of buffers.
    pub fn is_whole(&self, pointer: Value) -> bool {
        let Value::Instruction(access) = pointer else {
            return matches!(pointer, Value::Global(_));
        };
        matches!(self.function.instructions[access].operands[..], [Value::Global(array), _] if {
            let Global { space, ty, .. } = self.translator.module.globals[array];
            space == Space::Storage && matches!(ty, Type::Array(_))
        })
    }

    /// Translates a `:texel-pointer`, which in SPIR-V always names a sample.
    pub fn texel_pointer(&mut self, instruction: &Instruction, ids: &[Id]) -> Id {
        let sample = ids.get(2).copied().unwrap_or_else(|| self.translator.uint(0));
        let id = self.compute(Op::ImageTexelPointer, instruction.ty, &[ids[0], ids[1], sample]);
        let (global, is_computed) = self.origin(instruction.operands[0]);
        self.varying_if(is_computed, global, id)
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
            self.varying_if(is_computed, global, id);
        }
        if let Some(sampler) = sampler {
            id = self.compute(Op::SampledImage, Type::Texture(shape), &[id, sampler]);
            self.varying_if(is_computed, global, id);
        }
        id
    }
}
