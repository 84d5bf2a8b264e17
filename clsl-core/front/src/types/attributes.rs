//! Values as the attributes of a vertex buffer, which lie side by side.

use clsl_runtime::VertexFormat;

use super::{Element, Ty, Types};
use base::limits::LOCATIONS;
use ir::Scalar;

impl Types {
    /// The attribute at each location of a `ty`, whose numbers are stored as `format` if one is
    /// given. It stops past the limit of locations.
    pub fn attributes(&self, ty: Ty, format: Option<VertexFormat>) -> Vec<VertexFormat> {
        let mut all = Vec::new();
        self.add_attributes(ty, format, &mut all);
        all
    }

    fn add_attributes(&self, ty: Ty, format: Option<VertexFormat>, all: &mut Vec<VertexFormat>) {
        let Some((element, width)) = ty.shape() else {
            for (index, part) in self.parts(ty).enumerate() {
                if all.len() > LOCATIONS as usize {
                    return;
                }
                let own = if let Ty::Struct(of) = ty { self[of].slots[index].format } else { None };
                self.add_attributes(part, own.or(format), all);
            }
            return;
        };
        let count = usize::from(if element.is_complex() { 2 } else { width });
        match (format, element.scalar()) {
            (Some(format), _) => all.push(format),
            _ if element == Element::Dfloat => all.extend([words(Scalar::Float, count); 2]),
            (_, Scalar::Half) => {
                use VertexFormat::{Float16, Float16x2, Float16x4};
                all.push([Float16, Float16x2, Float16x4, Float16x4][count - 1]);
            }
            (_, scalar) if scalar.width() == 64 => {
                let counts = (0..count).step_by(2).map(|first| 2 * (count - first).min(2));
                all.extend(counts.map(|count| words(Scalar::Uint, count)));
            }
            (_, scalar) => all.push(words(scalar, count)),
        }
    }

    /// Whether `ty` has numbers of 64 bits or float pairs anywhere in it.
    pub fn holds_wide(&self, ty: Ty) -> bool {
        self.any(ty, &|part| part.element().is_some_and(Element::is_wide))
    }
}

/// The format of `count` numbers of 32 bits.
pub fn words(scalar: Scalar, count: usize) -> VertexFormat {
    use VertexFormat::*;
    let formats = match scalar {
        Scalar::Int => [Sint32, Sint32x2, Sint32x3, Sint32x4],
        Scalar::Uint => [Uint32, Uint32x2, Uint32x3, Uint32x4],
        _ => [Float32, Float32x2, Float32x3, Float32x4],
    };
    formats[count - 1]
}

/// The index of a field that breaks the alignment that WebGPU asks for, and how it does.
type Misaligned = (usize, String);

/// The offset of each of some fields' attributes, side by side, and the size of them all.
pub fn side_by_side<'f>(
    fields: impl IntoIterator<Item = &'f [VertexFormat]>,
) -> Result<(Vec<Vec<u32>>, u32), Misaligned> {
    const ADVICE: &str = "Put the larger formats first, or use a format with more components.";
    let (mut offsets, mut end) = (Vec::new(), 0u32);
    for (index, formats) in fields.into_iter().enumerate() {
        let place = |format: &VertexFormat| {
            let (offset, alignment) = (end, format.size().min(4));
            end += format.size();
            offset.is_multiple_of(alignment).then_some(offset).ok_or_else(|| {
                let text = format!(
                    "this would be at byte {offset} of a vertex, but a {format} must start at a \
                     multiple of {alignment}. {ADVICE}"
                );
                (index, text)
            })
        };
        offsets.push(formats.iter().map(place).collect::<Result<_, _>>()?);
    }
    if !end.is_multiple_of(4) {
        let text = format!(
            "this makes a vertex {end} bytes long, but its size must be a multiple of 4. Use a \
             format with more components."
        );
        return Err((offsets.len() - 1, text));
    }
    Ok((offsets, end))
}
