//! Reading and measuring textures and storage images: what each function takes of each shape, and
//! its lowering.

pub use super::row::TextureFunction;
use super::row::special;
use super::{Builtin, Emitter, Special};
use crate::types::{Element, Ty};
use ir::{Dimension, Literal, Op, Scalar, Stage, TextureShape, Type, Value};

clsl_runtime::keywords! {
    /// What an argument after the texture is for. All but the first two are keywords.
    pub enum Role {
        Coordinates = "coordinates",
        Texel = "texel",
        Level = "level",
        Bias = "bias",
        Ddx = "ddx",
        Ddy = "ddy",
        Offset = "offset",
        Compare = "compare",
        Sample = "sample",
        Component = "component",
        Sampler = "sampler",
    }
}

const fn function(
    name: &'static str,
    lambda_list: &'static str,
    function: TextureFunction,
    documentation: &'static str,
) -> Builtin {
    special(name, lambda_list, documentation, Special::Texture(function))
}

pub(super) const ROWS: &[Builtin] = &[
    function(
        "sample",
        "texture coordinates &key level bias ddx ddy offset compare sampler",
        TextureFunction::Sample,
        "Reads the texture through its own sampler, or the `:sampler` given. For an array texture, \
         the last coordinate is the layer. \
         Choose the mip level with `:level`, or with the derivatives `:ddx` and `:ddy`. \
         Otherwise a fragment shader chooses it from the derivatives of the coordinates, plus \
         `:bias`, and other stages read level 0. `:offset` is a constant texel offset from -8 to \
         7. A shadow texture needs a depth to `:compare` with, and returns the fraction of its \
         texels that pass.",
    ),
    function(
        "fetch",
        "texture texel &key level sample offset",
        TextureFunction::Fetch,
        "Reads one texel, unfiltered, at integer coordinates. Returns zero outside the texture.",
    ),
    function(
        "gather",
        "texture coordinates &key component offset compare sampler",
        TextureFunction::Gather,
        "Reads one constant `:component` from each of the four texels that linear filtering would \
         blend. For a shadow texture, returns the four comparison results.",
    ),
    function(
        "texture-size",
        "texture &key level",
        TextureFunction::Size,
        "The size of one mip level of a texture, or of a storage image, as `:int`s. For an array \
         texture, the last component is the number of layers. Returns zero for a level that does \
         not exist.",
    ),
    function(
        "texture-levels",
        "texture",
        TextureFunction::Levels,
        "The number of mip levels in the texture.",
    ),
    function(
        "texture-samples",
        "texture",
        TextureFunction::Samples,
        "The number of samples per texel in a multisampled texture or image.",
    ),
    function(
        "texture-query-lod",
        "texture coordinates &key sampler",
        TextureFunction::QueryLod,
        "A `:vec2`: the mip level that `sample` would read at these coordinates, and the level of \
         detail before clamping.",
    )
    .only_in(&[Stage::Fragment]),
    function(
        "image-load",
        "image texel &key sample",
        TextureFunction::Load,
        "Reads a texel of a storage image. Returns zero outside the image. For a cube, the third \
         coordinate is the face index, with six faces per layer.",
    ),
    function(
        "image-store",
        "image texel value &key sample",
        TextureFunction::Store,
        "Writes a texel of a storage image. Does nothing outside the image.",
    ),
    function(
        "subpass-load",
        "input &key sample",
        TextureFunction::SubpassLoad,
        "Reads this fragment's own pixel of a subpass input. A multisampled one is read at \
         `:sample`, which must be one that it has.",
    )
    .only_in(&[Stage::Fragment]),
    function("image-size", "image", TextureFunction::Size, "The same as `texture-size`."),
    function("image-samples", "image", TextureFunction::Samples, "The same as `texture-samples`."),
];

/// What a function takes and gives, for one type of texture. Where it takes `:int`s that need not
/// be constant, `:uint`s do as well.
pub struct Plan {
    pub positional: Vec<(Role, Ty)>,
    pub keywords: Vec<(Role, Ty)>,
    pub result: Option<Ty>,
}

impl TextureFunction {
    /// What this function takes after a `handle`, or why it takes no such thing.
    pub fn plan(self, handle: Ty) -> Result<Plan, &'static str> {
        let (Ty::Texture(shape) | Ty::Image(shape)) = handle else {
            return Err(
                "Its first argument must be a texture or a storage image, declared after &uniform.",
            );
        };
        self.objection(shape, matches!(handle, Ty::Image(_))).map_or(Ok(()), Err)?;
        let floats = |width| Ty::shaped(Element::Float, width);
        let ints = |width| Ty::shaped(Element::Int, width);
        let texel = Ty::Vector(Element::of(shape.texel.into()), 4);
        let at = (Role::Coordinates, floats(shape.coordinates()));
        let at_image = (Role::Coordinates, ints(shape.image_coordinates()));
        let offset = (shape.has_levels() && shape.dimension != Dimension::Cube)
            .then_some((Role::Offset, ints(shape.axes())));
        let compare = shape.shadow.then_some((Role::Compare, Ty::FLOAT));
        let sample = shape.multisampled.then_some((Role::Sample, Ty::INT));
        let sampler = Some((Role::Sampler, Ty::Sampler { shadow: shape.shadow }));
        let level =
            (shape.has_levels() && handle == Ty::Texture(shape)).then_some((Role::Level, Ty::INT));
        let (positional, keywords, result) = match self {
            Self::Sample => {
                let slope = floats(shape.axes());
                let detail = [
                    (Role::Level, Ty::FLOAT),
                    (Role::Bias, Ty::FLOAT),
                    (Role::Ddx, slope),
                    (Role::Ddy, slope),
                ];
                let keywords =
                    detail.map(Some).into_iter().chain([offset, compare, sampler]).collect();
                (vec![at], keywords, Some(if shape.shadow { Ty::FLOAT } else { texel }))
            }
            Self::Fetch => (
                vec![(Role::Coordinates, ints(shape.coordinates()))],
                vec![level, sample, offset],
                Some(texel),
            ),
            Self::Gather => (
                vec![at],
                vec![compare.or(Some((Role::Component, Ty::INT))), offset, sampler],
                Some(texel),
            ),
            Self::Size => (vec![], vec![level], Some(ints(shape.size_components()))),
            Self::Levels | Self::Samples => (vec![], vec![], Some(Ty::INT)),
            Self::QueryLod => {
                (vec![(Role::Coordinates, floats(shape.axes()))], vec![sampler], Some(Ty::VEC2))
            }
            Self::SubpassLoad => (vec![], vec![sample], Some(texel)),
            Self::Load => (vec![at_image], vec![sample], Some(texel)),
            Self::Store => (vec![at_image, (Role::Texel, texel)], vec![sample], None),
        };
        Ok(Plan { positional, keywords: keywords.into_iter().flatten().collect(), result })
    }

    fn objection(self, shape: TextureShape, image: bool) -> Option<&'static str> {
        let flat = matches!(shape.dimension, Dimension::D2 | Dimension::Cube);
        Some(match self {
            Self::SubpassLoad if shape.dimension == Dimension::Subpass => return None,
            Self::SubpassLoad => "It is for subpass inputs, which are declared as :subpass-input.",
            _ if shape.dimension == Dimension::Subpass => {
                "A subpass input is only read, with SUBPASS-LOAD."
            }
            Self::Size => return None,
            Self::Samples if shape.multisampled => return None,
            Self::Samples => "Only a multisampled texture or image has samples.",
            Self::Load | Self::Store if image => return None,
            Self::Load | Self::Store => {
                "It is for storage images. Read a texture with SAMPLE or FETCH. To write to one, \
                 declare it with an image type such as :image2d."
            }
            _ if image => "A storage image has no sampler and no levels: read it with IMAGE-LOAD.",
            Self::Fetch if shape.shadow => {
                "A shadow texture can only be compared with: use SAMPLE with :COMPARE. To read the \
                 depths themselves, declare it without -shadow, as in :sampler2d, and add \
                 :filterable nil."
            }
            Self::Fetch if shape.dimension == Dimension::Cube => {
                "A cube texture is read by direction: use SAMPLE with :LEVEL."
            }
            Self::Fetch => return None,
            _ if !shape.has_levels() => {
                "A multisampled or buffer texture has no sampler and no levels: read it with FETCH."
            }
            Self::Gather if !flat => "Only two-dimensional and cube textures can be gathered from.",
            _ => return None,
        })
    }

    /// Lowers a call on the texture or image that `pointer` points to.
    pub fn lower(
        self,
        e: &mut Emitter,
        pointer: Value,
        arguments: &[(Role, Value)],
    ) -> Option<Value> {
        let handle = e.op(Op::Load, [pointer]);
        let (Type::Texture(shape) | Type::Image(shape, _)) = e.type_of(handle) else { return None };
        let call =
            Call { handle, shape, image: e.type_of(handle) != Type::Texture(shape), arguments };
        Some(match self {
            Self::Sample => call.sample(e),
            Self::Fetch => call.fetch(e),
            Self::Gather => match call.get(Role::Compare) {
                Some(depth) => call.build(e, Op::GatherCompare, &[depth]),
                None => {
                    let component = call.integer(e, Role::Component);
                    call.build(e, Op::Gather, &[component])
                }
            },
            Self::Size => {
                let (level, exists) = call.level(e);
                let size = call.size(e, level);
                exists.map_or(size, |exists| e.or_else(exists, size, 0))
            }
            Self::Levels => e.op(Op::TextureLevels, [handle]),
            Self::Samples => call.samples(e),
            Self::QueryLod => call.build(e, Op::TextureQueryLod, &[]),
            Self::SubpassLoad => {
                let sample = shape.multisampled.then(|| call.integer(e, Role::Sample));
                e.build(Op::SubpassLoad, &[&[handle], sample.as_slice()].concat())
            }
            Self::Load => return call.image_access(e, Op::ImageLoad),
            Self::Store => return call.image_access(e, Op::ImageStore),
        })
    }
}

/// Lowers the atomic `op` on the image that `pointer` points to. `operands` are the coordinates,
/// a sample if the image has samples, and the values.
pub fn atomic(e: &mut Emitter, op: Op, pointer: Value, operands: &[Value]) -> Option<Value> {
    let handle = e.op(Op::Load, [pointer]);
    let Type::Image(shape, _) = e.type_of(handle) else { return None };
    let (place, values) = operands.split_at(1 + usize::from(shape.multisampled));
    let place = Vec::from_iter(place.iter().map(|&it| e.bitcast(it, Scalar::Int)));
    let call = Call { handle, shape, image: true, arguments: &[] };
    let inside = e.guarded.then(|| {
        let size = call.image_extent(e);
        call.contains(e, size, place[0], place.get(1).copied())
    });
    e.only_if(inside, |e| {
        let texel = e.build(Op::TexelPointer, &[&[pointer], &place[..]].concat());
        Some(e.build(op, &[&[texel], values].concat())).filter(|_| op != Op::AtomicStore)
    })
}

struct Call<'a> {
    handle: Value,
    shape: TextureShape,
    image: bool,
    arguments: &'a [(Role, Value)],
}

impl Call<'_> {
    fn get(&self, role: Role) -> Option<Value> {
        self.arguments.iter().find(|(each, _)| *each == role).map(|&(_, value)| value)
    }

    /// An argument of integers as `:int`s; 0 if it is left out.
    fn integer(&self, e: &mut Emitter, role: Role) -> Value {
        match self.get(role) {
            Some(value) => e.bitcast(value, Scalar::Int),
            None => e.literal(Literal::Int(0)),
        }
    }

    /// `op` of the texture, the coordinates, `more` and the offset.
    fn build(&self, e: &mut Emitter, op: Op, more: &[Value]) -> Value {
        let texture = self.get(Role::Sampler).map_or(self.handle, |pointer| {
            let sampler = e.op(Op::Load, [pointer]);
            e.op(Op::WithSampler, [self.handle, sampler])
        });
        let start = [texture].into_iter().chain(self.get(Role::Coordinates));
        let operands: Vec<_> =
            start.chain(more.iter().copied()).chain(self.get(Role::Offset)).collect();
        e.build(op, &operands)
    }

    fn sample(&self, e: &mut Emitter) -> Value {
        let (ops, detail) =
            match [Role::Level, Role::Bias, Role::Ddx, Role::Ddy].map(|role| self.get(role)) {
                [_, Some(bias), ..] => ([Op::SampleBias, Op::SampleCompareBias], vec![bias]),
                [_, _, Some(ddx), Some(ddy)] => {
                    ([Op::SampleGrad, Op::SampleCompareGrad], vec![ddx, ddy])
                }
                [None, ..] if e.module.stage == Some(Stage::Fragment) => {
                    ([Op::Sample, Op::SampleCompare], vec![])
                }
                [level, ..] => (
                    [Op::SampleLevel, Op::SampleCompareLevel],
                    vec![level.unwrap_or_else(|| e.zero(Type::FLOAT))],
                ),
            };
        let more: Vec<_> = self.get(Role::Compare).into_iter().chain(detail).collect();
        self.build(e, ops[usize::from(self.shape.shadow)], &more)
    }

    fn samples(&self, e: &mut Emitter) -> Value {
        e.op(if self.image { Op::ImageSamples } else { Op::TextureSamples }, [self.handle])
    }

    /// A level that the texture has, if it has levels, and whether it is the one asked for.
    fn level(&self, e: &mut Emitter) -> (Option<Value>, Option<Value>) {
        if self.image || !self.shape.has_levels() {
            return (None, None);
        }
        let level = self.integer(e, Role::Level);
        if !e.guarded || e.is_always(level, |n| n == 0.0) {
            return (Some(level), None);
        }
        let levels = e.op(Op::TextureLevels, [self.handle]);
        let exists = below(e, level, levels);
        (Some(e.or_else(exists, level, 0)), Some(exists))
    }

    /// Some drivers measure, for every invocation, the level that the first asks for. So a level
    /// that is computed is measured by halving the first.
    fn size(&self, e: &mut Emitter, level: Option<Value>) -> Value {
        let Some(level) = level.filter(|level| level.constant().is_none()) else {
            return self.measure(e, level);
        };
        let zero = e.literal(Literal::Int(0));
        let whole = self.measure(e, Some(zero));
        let mut halvings = vec![level; self.shape.size_components().into()];
        if self.shape.arrayed {
            halvings.pop();
            halvings.push(zero);
        }
        let halvings = match halvings[..] {
            [only] => only,
            _ => e.construct(e.type_of(whole), &halvings),
        };
        let size = e.op(Op::ShiftRight, [whole, halvings]);
        e.with(Op::Max, size, 1)
    }

    fn measure(&self, e: &mut Emitter, level: Option<Value>) -> Value {
        let operands: Vec<_> = [self.handle].into_iter().chain(level).collect();
        e.build(if self.image { Op::ImageSize } else { Op::TextureSize }, &operands)
    }

    /// Whether `texel` is within `size`, and `sample` is one that the texture has.
    fn contains(&self, e: &mut Emitter, size: Value, texel: Value, sample: Option<Value>) -> Value {
        let inside = below(e, texel, size);
        let Some(sample) = sample else { return inside };
        let samples = self.samples(e);
        let exists = below(e, sample, samples);
        e.op(Op::And, [inside, exists])
    }

    /// Out of range it reads the first texel, which every texture has, and gives zero instead.
    fn fetch(&self, e: &mut Emitter) -> Value {
        let mut texel = self.integer(e, Role::Coordinates);
        if self.get(Role::Offset).is_some() {
            let mut offset = self.integer(e, Role::Offset);
            if self.shape.arrayed {
                let layer = e.literal(Literal::Int(0));
                offset = e.construct(e.type_of(texel), &[offset, layer]);
            }
            texel = e.op(Op::Add, [texel, offset]);
        }
        let (level, level_exists) = self.level(e);
        let mut sample = self.shape.multisampled.then(|| self.integer(e, Role::Sample));
        let inside = e.guarded.then(|| {
            let size = self.size(e, level);
            let inside = self.contains(e, size, texel, sample);
            level_exists.map_or(inside, |exists| e.op(Op::And, [inside, exists]))
        });
        if let Some(inside) = inside {
            texel = e.or_else(inside, texel, 0);
            sample = sample.map(|sample| e.or_else(inside, sample, 0));
        }
        let value = match (level, sample) {
            (Some(level), _) => e.op(Op::Fetch, [self.handle, texel, level]),
            (_, Some(sample)) => e.op(Op::FetchSample, [self.handle, texel, sample]),
            _ => e.op(Op::FetchBuffer, [self.handle, texel]),
        };
        inside.map_or(value, |inside| e.or_else(inside, value, 0))
    }

    fn image_access(&self, e: &mut Emitter, op: Op) -> Option<Value> {
        let texel = self.integer(e, Role::Coordinates);
        let sample = self.shape.multisampled.then(|| self.integer(e, Role::Sample));
        let inside = e.guarded.then(|| {
            let size = self.image_extent(e);
            self.contains(e, size, texel, sample)
        });
        let operands: Vec<_> =
            [self.handle, texel].into_iter().chain(self.get(Role::Texel)).chain(sample).collect();
        e.only_if(inside, |e| Some(e.build(op, &operands)).filter(|_| op == Op::ImageLoad))
    }

    /// The bounds of an image's coordinates, which for a cube are not its size.
    fn image_extent(&self, e: &mut Emitter) -> Value {
        let size = self.size(e, None);
        if self.shape.dimension != Dimension::Cube {
            return size;
        }
        let [one, six] = [1, 6].map(|n| e.literal(Literal::Int(n)));
        let ty = Type::Vector(Scalar::Int, 3);
        if !self.shape.arrayed {
            return e.construct(ty, &[size, six]);
        }
        let faces = e.construct(ty, &[one, one, six]);
        e.op(Op::Multiply, [size, faces])
    }
}

/// Whether each component of `index` is from 0 up to that of `bound`. Unsigned, a negative one is
/// huge.
fn below(e: &mut Emitter, index: Value, bound: Value) -> Value {
    let operands = [index, bound].map(|value| e.bitcast(value, Scalar::Uint));
    let each = e.op(Op::Less, operands);
    e.all(each)
}
