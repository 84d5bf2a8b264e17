//! Declares types and constants, each when it is first used.

use super::layout::TypeLayout;
use spirv::{Capability, Decoration, Dim, Op, StorageClass};

use super::needs_table;
use super::translator::Translator;
use super::words::{Id, string};
use base::arena::Handle;
use ir::{
    Constant, ConstantData, Dimension, Global, ImageFormat, Literal, Scalar, ScalarKind, Space,
    Stage, StructType, TextureShape, Type,
};

impl Translator<'_> {
    pub fn storage_class(&self, space: Space) -> StorageClass {
        match space {
            Space::Function => StorageClass::Function,
            Space::Input => StorageClass::Input,
            Space::Output => StorageClass::Output,
            Space::Uniform => StorageClass::Uniform,
            Space::Storage => StorageClass::StorageBuffer,
            Space::Push => StorageClass::PushConstant,
            Space::Workgroup => StorageClass::Workgroup,
            Space::Private => StorageClass::Private,
            Space::Handle => StorageClass::UniformConstant,
            Space::Texel => StorageClass::Image,
            Space::Address | Space::WritableAddress => StorageClass::PhysicalStorageBuffer,
            Space::Payload => match self.module.stage {
                Some(Stage::Task | Stage::Mesh) => StorageClass::TaskPayloadWorkgroupEXT,
                Some(Stage::Callable) => StorageClass::IncomingCallableDataKHR,
                _ => StorageClass::IncomingRayPayloadKHR,
            },
        }
    }
    /// The type of a value.
    pub fn ty(&mut self, ty: Type) -> Id {
        let Some((scalar, width)) = ty.shape() else {
            return self.laid_out_type(ty, TypeLayout::Plain);
        };
        let (scalar, width) = (scalar as usize, width as usize);
        if self.shaped[scalar][width] == 0 {
            self.shaped[scalar][width] = self.laid_out_type(ty, TypeLayout::Plain);
        }
        self.shaped[scalar][width]
    }

    pub fn laid_out_type(&mut self, ty: Type, form: TypeLayout) -> Id {
        let form = match (ty, form) {
            // Only a whole buffer ends in an array without a length.
            (Type::Struct(_), TypeLayout::Explicit(layout))
                if self.module.types.tail(ty).is_some() =>
            {
                TypeLayout::Block(layout)
            }
            (Type::Array(_) | Type::Struct(_), _) => form,
            _ => TypeLayout::Plain,
        };
        if let Some(&id) = self.types.get(&(ty, form)) {
            return id;
        }
        let id = self.declare_type(ty, form);
        self.types.insert((ty, form), id);
        id
    }

    pub fn pointer(&mut self, space: Space, pointee: Type, whole: bool) -> Id {
        if whole {
            self.note_halves(space, pointee);
        }
        let pointee = self.laid_out_type(pointee, TypeLayout::of(space, whole));
        let class = self.uses(needs_table::STORAGE_CLASSES, self.storage_class(space) as u32);
        self.unique_type(Op::TypePointer, &[class, pointee])
    }

    /// Notes what a whole `ty` in `space` needs, if it holds halves.
    fn note_halves(&mut self, space: Space, ty: Type) {
        let (what, needed): (_, &[_]) = match space {
            Space::Uniform => {
                ("a half in a uniform block", &[Capability::UniformAndStorageBuffer16BitAccess])
            }
            Space::Push => {
                ("a half among the push constants", &[Capability::StoragePushConstant16])
            }
            _ if space.layout().is_none() => return,
            _ => ("a half in a buffer", &[Capability::StorageBuffer16BitAccess]),
        };
        if self.module.types.has_part(ty, &|part| part == Type::Scalar(Scalar::Half)) {
            self.uses_unlisted(what, needed);
        }
    }

    pub fn unique_type(&mut self, op: Op, operands: &[u32]) -> Id {
        self.intern(op, None, operands)
    }

    fn intern(&mut self, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        let key = [&[op as u32, ty.unwrap_or(0)], operands].concat();
        if let Some(&id) = self.unique.get(&key) {
            return id;
        }
        let id = self.declare(op, ty, operands);
        self.unique.insert(key, id);
        id
    }

    pub fn declare(&mut self, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        self.uses_opcode(op, operands.len() + 2);
        let id = self.id();
        match ty {
            Some(ty) => self.declarations.add(op, &[ty, id], operands),
            None => self.declarations.add(op, &[id], operands),
        }
        id
    }

    fn declare_type(&mut self, ty: Type, form: TypeLayout) -> Id {
        let types = &self.module.types;
        let (op, operands) = match ty {
            Type::Void => (Op::TypeVoid, vec![]),
            Type::Scalar(scalar) => {
                match scalar {
                    Scalar::Double => self.uses_unlisted("a double", &[Capability::Float64]),
                    Scalar::Half => self.uses_unlisted("a half", &[Capability::Float16]),
                    Scalar::Int64 | Scalar::Uint64 => {
                        self.uses_unlisted("a 64-bit integer", &[Capability::Int64])
                    }
                    _ => {}
                }
                match scalar.kind() {
                    ScalarKind::Bool => (Op::TypeBool, vec![]),
                    ScalarKind::Signed => (Op::TypeInt, vec![scalar.width(), 1]),
                    ScalarKind::Unsigned => (Op::TypeInt, vec![scalar.width(), 0]),
                    ScalarKind::Float => (Op::TypeFloat, vec![scalar.width()]),
                }
            }
            Type::Vector(scalar, width) => {
                (Op::TypeVector, vec![self.ty(Type::Scalar(scalar)), width.into()])
            }
            Type::Matrix { scalar, columns, rows } => {
                (Op::TypeMatrix, vec![self.ty(Type::Vector(scalar, rows)), columns.into()])
            }
            Type::Array(array) => {
                let is_of_buffers = matches!(form, TypeLayout::Block(_));
                let element = self.laid_out_type(
                    types[array].element,
                    if is_of_buffers { form } else { form.of_parts() },
                );
                let id = match types[array].length.map(|length| self.uint(length)) {
                    Some(length) => self.declare(Op::TypeArray, None, &[element, length]),
                    None => self.declare(Op::TypeRuntimeArray, None, &[element]),
                };
                if let Some(layout) = form.layout().filter(|_| !is_of_buffers) {
                    self.decorate(id, Decoration::ArrayStride, &[types.stride(ty, layout)]);
                }
                return id;
            }
            Type::Struct(of) => return self.declare_struct(of, form),
            Type::Pointer(to) => return self.pointer(types[to].space, types[to].pointee, false),
            // From SPIR-V 1.6 a buffer has no sampler, and a subpass input never has.
            Type::Texture(shape)
                if matches!(shape.dimension, Dimension::Buffer | Dimension::Subpass) =>
            {
                return self.image_type(shape, None);
            }
            Type::Texture(shape) => (Op::TypeSampledImage, vec![self.image_type(shape, None)]),
            Type::AccelerationStructure => (Op::TypeAccelerationStructureKHR, vec![]),
            Type::RayQuery => (Op::TypeRayQueryKHR, vec![]),
            Type::Sampler { .. } => return self.unique_type(Op::TypeSampler, &[]),
            Type::Image(shape, format) => return self.image_type(shape, Some(format)),
        };
        self.declare(op, None, &operands)
    }

    fn declare_struct(&mut self, of: Handle<StructType>, form: TypeLayout) -> Id {
        let types = &self.module.types;
        let StructType { name, members } = &types[of];
        self.limit(members.len(), 16_383, "members of one struct");
        let parts: Vec<_> =
            members.iter().map(|it| self.laid_out_type(it.ty, form.of_parts())).collect();
        let id = self.declare(Op::TypeStruct, None, &parts);
        self.name(id, name);
        for (index, member) in (0..).zip(members) {
            self.names.add(Op::MemberName, &[id, index], &string(&member.name));
        }
        if matches!(form, TypeLayout::Block(_)) {
            self.decorate(id, Decoration::Block, &[]);
        }
        let Some(layout) = form.layout() else { return id };
        for ((index, member), offset) in (0..).zip(members).zip(types.member_offsets(of, layout)) {
            let mut decorate = |decoration: Decoration, parameters: &[u32]| {
                self.decorations.add(
                    Op::MemberDecorate,
                    &[id, index, decoration as u32],
                    parameters,
                );
            };
            decorate(Decoration::Offset, &[offset]);
            // A matrix's layout belongs to the member that holds it, through any arrays.
            let mut inner = member.ty;
            while let Type::Array(array) = inner {
                inner = types[array].element;
            }
            if matches!(inner, Type::Matrix { .. }) {
                decorate(Decoration::ColMajor, &[]);
                decorate(Decoration::MatrixStride, &[types.stride(inner, layout)]);
            }
        }
        id
    }

    /// A storage image of `format`, or without one the image of a texture.
    pub fn image_type(&mut self, shape: TextureShape, format: Option<ImageFormat>) -> Id {
        use Capability::*;
        let TextureShape { dimension, arrayed, multisampled, shadow, texel } = shape;
        match (format.is_some(), dimension, arrayed) {
            (false, Dimension::Cube, true) => {
                self.uses_unlisted("a cube array texture", &[SampledCubeArray]);
            }
            (true, Dimension::Cube, true) => {
                self.uses_unlisted("a cube array storage image", &[ImageCubeArray]);
            }
            (true, Dimension::D1, _) => self.uses_unlisted("a 1D storage image", &[Image1D]),
            (true, Dimension::Buffer, _) => self.uses_unlisted("a buffer image", &[ImageBuffer]),
            (true, _, _) if multisampled => {
                self.uses_unlisted("a multisampled storage image", &[StorageImageMultisample]);
                if arrayed {
                    self.uses_unlisted("a multisampled array storage image", &[ImageMSArray]);
                }
            }
            _ => {}
        }
        let dimension = match dimension {
            Dimension::D1 => Dim::Dim1D,
            Dimension::D2 => Dim::Dim2D,
            Dimension::D3 => Dim::Dim3D,
            Dimension::Cube => Dim::DimCube,
            Dimension::Buffer => Dim::DimBuffer,
            Dimension::Subpass => Dim::DimSubpassData,
        };
        let operands = [
            self.ty(Type::Scalar(texel.into())),
            self.uses(needs_table::DIMENSIONS, dimension as u32),
            shadow.into(),
            arrayed.into(),
            multisampled.into(),
            if format.is_some() || dimension == Dim::DimSubpassData { 2 } else { 1 },
            self.uses(needs_table::IMAGE_FORMATS, format.map_or(0, |it| image_format(it) as u32)),
        ];
        self.unique_type(Op::TypeImage, &operands)
    }

    pub fn constant(&mut self, handle: Handle<Constant>) -> Id {
        if self.constants[handle.index()] == 0 {
            let Constant { ty, ref data } = self.module.constants[handle];
            self.constants[handle.index()] = match data {
                ConstantData::Scalar(literal) => self.scalar(literal.scalar(), literal.bits()),
                ConstantData::Zero => self.null(ty),
                ConstantData::Parts(parts) => {
                    let parts: Vec<_> = parts.iter().map(|&part| self.constant(part)).collect();
                    let ty = self.ty(ty);
                    self.declare(Op::ConstantComposite, Some(ty), &parts)
                }
            };
        }
        self.constants[handle.index()]
    }

    /// The specialization constant that `global` starts as, if it does.
    pub fn specialization(&mut self, global: &Global) -> Option<Id> {
        let (number, default) =
            (global.options.specialization?, self.module.literal(global.options.initial?.into())?);
        let key = vec![Op::SpecConstant as u32, number];
        if let Some(&id) = self.unique.get(&key) {
            return Some(id);
        }
        let ty = Some(self.ty(global.ty));
        let id = match default {
            Literal::Bool(true) => self.declare(Op::SpecConstantTrue, ty, &[]),
            Literal::Bool(false) => self.declare(Op::SpecConstantFalse, ty, &[]),
            _ => self.declare(Op::SpecConstant, ty, &[default.bits() as u32]),
        };
        self.name(id, &global.name);
        self.decorate(id, Decoration::SpecId, &[number]);
        self.unique.insert(key, id);
        Some(id)
    }

    pub fn null(&mut self, ty: Type) -> Id {
        let ty = self.ty(ty);
        self.intern(Op::ConstantNull, Some(ty), &[])
    }

    pub fn uint(&mut self, value: u32) -> Id {
        self.scalar(Scalar::Uint, value.into())
    }

    pub fn scalar(&mut self, scalar: Scalar, bits: u64) -> Id {
        let ty = Some(self.ty(Type::Scalar(scalar)));
        match scalar {
            Scalar::Bool if bits == 0 => self.intern(Op::ConstantFalse, ty, &[]),
            Scalar::Bool => self.intern(Op::ConstantTrue, ty, &[]),
            _ if scalar.width() == 64 => {
                self.intern(Op::Constant, ty, &[bits as u32, (bits >> 32) as u32])
            }
            _ => self.intern(Op::Constant, ty, &[bits as u32]),
        }
    }
}

fn image_format(format: ImageFormat) -> spirv::ImageFormat {
    use ImageFormat::*;
    use spirv::ImageFormat as To;
    match format {
        Rgba32Float => To::Rgba32f,
        Rgba16Float => To::Rgba16f,
        Rg32Float => To::Rg32f,
        Rg16Float => To::Rg16f,
        Rg11b10Ufloat => To::R11fG11fB10f,
        R32Float => To::R32f,
        R16Float => To::R16f,
        Rgba16Unorm => To::Rgba16,
        Rgb10a2Unorm => To::Rgb10A2,
        Rgba8Unorm => To::Rgba8,
        Rg16Unorm => To::Rg16,
        Rg8Unorm => To::Rg8,
        R16Unorm => To::R16,
        R8Unorm => To::R8,
        Rgba16Snorm => To::Rgba16Snorm,
        Rgba8Snorm => To::Rgba8Snorm,
        Rg16Snorm => To::Rg16Snorm,
        Rg8Snorm => To::Rg8Snorm,
        R16Snorm => To::R16Snorm,
        R8Snorm => To::R8Snorm,
        Rgba32Sint => To::Rgba32i,
        Rgba16Sint => To::Rgba16i,
        Rgba8Sint => To::Rgba8i,
        Rg32Sint => To::Rg32i,
        Rg16Sint => To::Rg16i,
        Rg8Sint => To::Rg8i,
        R32Sint => To::R32i,
        R16Sint => To::R16i,
        R8Sint => To::R8i,
        Rgba32Uint => To::Rgba32ui,
        Rgba16Uint => To::Rgba16ui,
        Rgb10a2Uint => To::Rgb10a2ui,
        Rgba8Uint => To::Rgba8ui,
        Rg32Uint => To::Rg32ui,
        Rg16Uint => To::Rg16ui,
        Rg8Uint => To::Rg8ui,
        R32Uint => To::R32ui,
        R16Uint => To::R16ui,
        R8Uint => To::R8ui,
        _ => To::Unknown,
    }
}
