//! The types that buffers and shared variables are declared with.
//!
//! A type of values won't always do. WGSL lays everything out as std430 does, so std140 needs
//! padding: of members, of an array's elements, and of the columns of a matrix of two rows, which
//! becomes an array. And an integer that an atomic changes must be declared `atomic`.

use super::place::Shape;
use std::rc::Rc;

use clsl_runtime::Extent;

use super::printer::{Printer, array_type, numeric_type};
use base::arena::Handle;
use ir::{Layout, StructType, Type};

/// A type as it is stored.
pub(super) struct Stored {
    pub name: String,
    pub shape: Option<Rc<Shape>>,
    /// The room that WGSL gives it.
    extent: Extent,
}

/// The rest of those `paths` that start with `step`.
fn after<'p>(paths: &[&'p [u32]], step: u32) -> Vec<&'p [u32]> {
    paths.iter().filter_map(|path| path.strip_prefix(&[step])).collect()
}

impl Printer<'_> {
    /// The type of a storage buffer, or of each in an array of them. A struct of one member is
    /// declared as that member, but not in such an array.
    pub(super) fn stored_buffer(&mut self, ty: Type, atomics: &[&[u32]]) -> Stored {
        match self.module.types.part(ty, 0) {
            Some(each) if matches!(ty, Type::Array(_)) => {
                let each = self.stored(each, Layout::Std430, &after(atomics, 0));
                Stored {
                    shape: Some(Rc::new(Shape::Elements {
                        element: each.shape,
                        member: String::new(),
                    })),
                    ..each
                }
            }
            Some(only) if self.module.types.part_count(ty) == Some(1) => {
                let member = self.stored(only, Layout::Std430, &after(atomics, 0));
                let shape = Shape::Members(vec![(String::new(), member.shape)]);
                Stored { shape: Some(Rc::new(shape)), ..member }
            }
            _ => self.stored(ty, Layout::Std430, atomics),
        }
    }

    /// `ty` laid out by `layout`, with an atomic at the end of each of the paths `atomics`.
    pub(super) fn stored(&mut self, ty: Type, layout: Layout, atomics: &[&[u32]]) -> Stored {
        let special = match ty {
            _ if atomics.is_empty() && layout == Layout::Std430 => None,
            Type::Scalar(_) | Type::Vector(..) if atomics.is_empty() => None,
            Type::Scalar(scalar) => Some(Stored {
                name: format!("atomic<{}>", numeric_type(ty)),
                shape: Some(Rc::new(Shape::Atomic)),
                extent: Extent::vector(scalar.size(), 1),
            }),
            Type::Struct(of) => self.stored_members(of, layout, atomics),
            _ => self.stored_elements(ty, layout, atomics),
        };
        special.unwrap_or_else(|| {
            let types = &self.module.types;
            let size = types.size(ty, Layout::Std430);
            let extent = Extent { size, alignment: types.alignment(ty, Layout::Std430) };
            Stored { name: self.ty(ty), shape: None, extent }
        })
    }

    fn stored_elements(&mut self, ty: Type, layout: Layout, atomics: &[&[u32]]) -> Option<Stored> {
        let types = &self.module.types;
        let element = types.part(ty, 0)?;
        let Stored { mut name, shape, extent } = self.stored(element, layout, &after(atomics, 0));
        let stride = types.stride(ty, layout);
        // Such a matrix is an array of its columns, and WebGL2 has no arrays of arrays.
        let is_array = shape.is_some() && matches!(element, Type::Matrix { .. });
        let padded = is_array || extent.padded(Layout::Std430).size != stride;
        if padded {
            let member = format!("@size({stride}) value: {name}");
            name = self.text.declare_struct(&format!("padded-{name}"), &[member]);
        }
        let length = types.part_count(ty);
        (padded || shape.is_some()).then(|| Stored {
            name: array_type(&name, length),
            shape: Some(Rc::new(Shape::Elements {
                element: shape,
                member: if padded { ".value" } else { "" }.into(),
            })),
            extent: Extent { size: stride, ..extent }.times(length.unwrap_or(0)),
        })
    }

    fn stored_members(
        &mut self,
        of: Handle<StructType>,
        layout: Layout,
        atomics: &[&[u32]],
    ) -> Option<Stored> {
        let types = &self.module.types;
        let offsets = types.member_offsets(of, layout);
        let members: Vec<_> = (types[of].members.iter().zip(0..))
            .map(|(member, index)| self.stored(member.ty, layout, &after(atomics, index)))
            .collect();
        let names = self.members(of);
        let (mut whole, mut lines, mut special) = (Extent::EMPTY, Vec::new(), false);
        for (index, member) in members.iter().enumerate() {
            let mut line = format!("{}: {}", names[index], member.name);
            whole.place(member.extent);
            if let Some(next) = members.get(index + 1)
                && { whole }.place(next.extent) != offsets[index + 1]
            {
                whole.size = offsets[index + 1];
                line = format!("@size({}) {line}", whole.size - offsets[index]);
                special = true;
            }
            special |= member.shape.is_some();
            lines.push(line);
        }
        special.then(|| {
            let suffix = if layout == Layout::Std140 { "std140" } else { "atomic" };
            let shapes = names.iter().zip(members).map(|(name, at)| (format!(".{name}"), at.shape));
            Stored {
                name: self.text.declare_struct(&format!("{}-{suffix}", types[of].name), &lines),
                shape: Some(Rc::new(Shape::Members(shapes.collect()))),
                extent: whole.padded(Layout::Std430),
            }
        })
    }
}
