//! Every type of texture, read in every way. The executor's samplers are asked directly, so that no
//! compiled code has a part in what is expected.

use clsl::bytemuck::{self, Pod, Zeroable};
use clsl::{Dimension, TexelKind, TextureShape};
use clsl_core::execute::{
    self, Address, Extent, Filter, Images, Level, Place, Sample, Texel, Textures,
};

use crate::runs::{Given, On, Pipeline, Run, block, code, program_of, storage};
use crate::texels::{RANGE, content, device_image, extent, is_cube, samplers, widest_format};
use crate::vulkan::{self, Binding, Image, Resource, vk};
use crate::{opengl, portability};
use clsl_core::target::Target;

/// Each invocation or fragment has a probe of its own: eight across, and eight down.
const LANES: u32 = 64;
const OFFSET: [i32; 3] = [3, -1, 2];

/// The arguments of one lane's reads.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[bytemuck(crate = "clsl::bytemuck")]
#[repr(C)]
struct Probe {
    at: [f32; 4],
    slope: [f32; 4],
    texel: [i32; 4],
    level: f32,
    bias: f32,
    depth: f32,
    /// A level to fetch from or measure, or a sample.
    nth: i32,
}

const DEFINITIONS: &str = "
    (define-struct probe
      (at :vec4) (slope :vec4) (texel :ivec4) (level :float) (bias :float) (depth :float) (nth \
        :int))
    (define-uniform *probes* (:array probe 64))
    (define-uniform *seen* (:array :vec4) :storage :read-write)";

/// One of `choices`, always the same for the same `seed`.
fn pick<T: Copy>(seed: &mut u32, choices: &[T]) -> T {
    *seed = (*seed ^ (*seed >> 13)).wrapping_mul(0x9e37_79b1).wrapping_add(12345);
    choices[(*seed >> 16) as usize % choices.len()]
}

/// No place is on a texel's edge, and along a quad's rows it changes by a whole level of detail.
fn probe(shape: TextureShape, lane: u32) -> Probe {
    let (quad, own) = (&mut (lane % 8 / 2 + lane / 16 * 4), &mut (lane + 100));
    let mut at =
        [0.0; 4].map(|_| pick(quad, &[-37.0, 5.0, 27.0, 51.0, 77.0, 109.0, 149.0]) / 128.0);
    let mut slope = [pick(quad, &[0.125, 0.25, 0.5]), 0.0, 0.0, 0.0];
    if is_cube(shape) {
        at = [0.0; 4].map(|_| pick(quad, &[-59.0, -37.0, -11.0, 5.0, 27.0]) / 64.0);
        // It may be at an edge, but not at a corner, whose fourth texel is the device's to choose.
        at[1] = f32::max(at[1], -43.0 / 64.0);
        (at[2], slope[0]) = (pick(quad, &[-1.0, 1.0]), pick(quad, &[0.25, 0.5]));
        let turns = (lane % 8 / 2 + lane / 16) as usize % 3;
        at[..3].rotate_left(turns);
        slope[..3].rotate_left(turns);
    }
    at = std::array::from_fn(|axis| at[axis] + slope[axis] * (lane % 2) as f32);
    at[usize::from(shape.axes())] = pick(own, &[-1.0, 0.25, 0.75, 5.0]);
    // Half of the lanes stay within every texture, and the rest may miss it along any axis.
    let (places, nths): (&[i32], &[i32]) = match lane % 2 {
        0 => (&[0, 0, 1], &[2, 1, 0]),
        _ => (&[0, 1, 1, 1, 2, 3, 4, 7, 8, -1, i32::MAX, i32::MIN], &[0, 0, 1, 2, 3, 4, -1, 33]),
    };
    Probe {
        at,
        slope,
        texel: [0; 4].map(|_| pick(own, places)),
        level: pick(own, &[-1.0, 0.25, 0.75, 1.0, 1.75, 9.0]),
        bias: pick(quad, &[-1.0, 0.0, 1.0]),
        depth: pick(own, &[8.5, 20.5, 31.5, 44.5, 57.5]) / RANGE as f32,
        nth: pick(own, nths),
    }
}

/// A texture as the executor has it.
struct Model {
    shape: TextureShape,
    extent: Extent,
    images: Images,
}

impl Model {
    fn binding(&self) -> execute::Binding {
        execute::Binding { group: 0, binding: 0, element: 0, shape: self.shape, sampler: None }
    }

    fn numbers(&self, texel: Texel) -> Vec<f32> {
        let number = |bits| match self.shape.texel {
            TexelKind::Float => f32::from_bits(bits),
            _ => bits as f32,
        };
        texel.0.map(number).into()
    }

    fn request(&self, probe: &Probe, level: Level, offset: [i32; 3]) -> Sample {
        let axes = usize::from(self.shape.axes());
        Sample {
            position: std::array::from_fn(|axis| if axis < axes { probe.at[axis] } else { 0.0 }),
            layer: if self.shape.arrayed { probe.at[axes] } else { 0.0 },
            level,
            bias: 0.0,
            offset,
            compare: self.shape.shadow.then_some(probe.depth),
        }
    }

    fn fetch(&self, probe: &Probe, nth: i32, offset: [i32; 3]) -> Vec<f32> {
        let (axes, mut place) = (usize::from(self.shape.axes()), Place::default());
        for (axis, at) in place.texel.iter_mut().enumerate().take(axes) {
            *at = probe.texel[axis].wrapping_add(offset[axis]).cast_unsigned();
        }
        place.layer = if self.shape.arrayed { probe.texel[axes].cast_unsigned() } else { 0 };
        *(if self.shape.multisampled { &mut place.sample } else { &mut place.level }) =
            nth.cast_unsigned();
        match self.extent.contains(place) {
            true => self.numbers(content(self.shape, place)),
            false => vec![0.0; 4],
        }
    }

    fn size(&self, level: i32) -> Vec<f32> {
        let (cube, level) = (is_cube(self.shape), level.cast_unsigned());
        let sides = self.extent.size_at(level).into_iter();
        let layers = self.shape.arrayed.then_some(self.extent.layers / if cube { 6 } else { 1 });
        let all = sides.take(usize::from(self.shape.axes()) - usize::from(cube)).chain(layers);
        all.map(|side| if level < self.extent.levels { side as f32 } else { 0.0 }).collect()
    }
}

/// What a read gives, unless that is not to be checked for this probe.
type Expected = Box<dyn Fn(&Model, &Probe) -> Option<Vec<f32>>>;

/// A form, how many components it gives, and what they are.
struct Case(String, u8, Expected);

/// The first `count` components of `vector`.
pub fn first(vector: &str, count: u8) -> String {
    match count {
        1 => format!("(x {vector})"),
        _ => format!("(swizzle {vector} :{})", &"xyzw"[..count.into()]),
    }
}

/// Each offset that a read of `shape` may have, with its keyword argument.
fn offsets(shape: TextureShape) -> Vec<(String, [i32; 3])> {
    let axes = usize::from(shape.axes());
    let numbers: String = OFFSET[..axes].iter().map(|each| format!(" {each}")).collect();
    let written = if axes == 1 { numbers } else { format!("(ivec{axes}{numbers})") };
    let offset = std::array::from_fn(|axis| if axis < axes { OFFSET[axis] } else { 0 });
    let some =
        (shape.has_levels() && !is_cube(shape)).then(|| (format!(":offset {written}"), offset));
    [(String::new(), [0; 3])].into_iter().chain(some).collect()
}

fn slopes(probe: &Probe) -> Level {
    Level::Slopes([[probe.slope[0], probe.slope[1], probe.slope[2]], [0.0; 3]])
}

fn filtered_cases(shape: TextureShape, in_fragments: bool) -> Vec<Case> {
    type Detail = fn(&Probe) -> (Level, f32);
    let (at, slope) = (first("at", shape.coordinates()), first("slope", shape.axes()));
    let details: Vec<(String, Detail)> = match in_fragments {
        true => vec![
            (String::new(), |probe| (slopes(probe), 0.0)),
            (":bias bias".into(), |probe| (slopes(probe), probe.bias)),
        ],
        false => vec![
            (String::new(), |_| (Level::Given(0.0), 0.0)),
            (":level level".into(), |probe| (Level::Given(probe.level), 0.0)),
            (format!(":ddy (* 0 {slope}) :ddx {slope}"), |probe| (slopes(probe), 0.0)),
        ],
    };
    let (compare, width) = if shape.shadow { (":compare depth", 1) } else { ("", 4) };
    let mut cases = Vec::new();
    for (keyword, offset) in offsets(shape) {
        for &(ref written, detail) in &details {
            let form = format!("(sample texture {at} {keyword} {written} {compare})");
            cases.push(Case(
                form,
                width,
                Box::new(move |model, probe| {
                    let (level, bias) = detail(probe);
                    let request = Sample { bias, ..model.request(probe, level, offset) };
                    let texel = model.images.sample(model.binding(), &request).unwrap();
                    Some(model.numbers(texel)[..width.into()].into())
                }),
            ));
        }
        if matches!(shape.dimension, Dimension::D2 | Dimension::Cube) {
            let (written, component) = match in_fragments || shape.shadow {
                true => (compare, 0),
                false => (":component 2", 2),
            };
            let form = format!("(gather texture {at} {written} {keyword})");
            cases.push(Case(
                form,
                4,
                Box::new(move |model, probe| {
                    let request = model.request(probe, Level::Given(0.0), offset);
                    Some(model.numbers(
                        model.images.gather(model.binding(), &request, component).unwrap(),
                    ))
                }),
            ));
        }
    }
    if in_fragments {
        let form = format!("(texture-query-lod texture {})", first("at", shape.axes()));
        cases.push(Case(
            form,
            2,
            Box::new(move |model, probe| {
                let request = model.request(probe, slopes(probe), [0; 3]);
                // Some drivers leave a cube's z out of this query, so it must not matter.
                let is_sure = !is_cube(shape) || probe.at[0].abs() == 1.0;
                is_sure.then(|| {
                    model.images.level_of_detail(model.binding(), &request).unwrap().into()
                })
            }),
        ));
    }
    cases
}

fn cases(shape: TextureShape, in_fragments: bool) -> Vec<Case> {
    let mut cases = if shape.has_levels() { filtered_cases(shape, in_fragments) } else { vec![] };
    let mut add =
        |form: &str, width, expected: Expected| cases.push(Case(form.into(), width, expected));
    let (texel, sides) = (first("texel", shape.coordinates()), shape.size_components());
    if !shape.shadow && !is_cube(shape) {
        let keyword = if shape.multisampled { ":sample" } else { ":level" };
        for (written, offset) in offsets(shape) {
            let form = format!("(fetch texture {texel} {written})");
            add(&form, 4, Box::new(move |model, probe| Some(model.fetch(probe, 0, offset))));
            if shape.dimension != Dimension::Buffer {
                // A fragment shader's integers are unsigned, for the sake of covering both.
                let kind = if in_fragments { "uint" } else { "int" };
                let form =
                    format!("(fetch texture ({kind} {texel}) {keyword} ({kind} nth) {written})");
                add(
                    &form,
                    4,
                    Box::new(move |model, probe| Some(model.fetch(probe, probe.nth, offset))),
                );
            }
        }
    }
    add("(texture-size texture)", sides, Box::new(|model, _| Some(model.size(0))));
    if shape.has_levels() {
        add(
            "(texture-size texture :level nth)",
            sides,
            Box::new(|model, probe| Some(model.size(probe.nth))),
        );
        add(
            "(texture-levels texture)",
            1,
            Box::new(|model, _| Some(vec![model.extent.levels as f32])),
        );
    }
    if shape.multisampled {
        add("(texture-samples texture)", 1, Box::new(|_, _| Some(vec![4.0])));
    }
    cases
}

/// A compute shader hands its texture to a function, and a fragment shader reads its own.
fn shaders(shape: TextureShape, in_fragments: bool, cases: &[&Case]) -> String {
    let store = |(index, Case(form, width, _)): (u32, &&Case)| {
        let padding = " 0".repeat(usize::from(4 - width));
        format!("\n(setf (aref *seen* (+ lane {})) (vec4 (float {form}){padding}))", index * LANES)
    };
    let stores: String = (0..).zip(cases).map(store).collect();
    let body =
        format!("(with-slots (at slope texel level bias depth nth) (aref *probes* lane){stores})");
    let ty = shape.texture_name();
    match in_fragments {
        true => format!(
            "{DEFINITIONS} (define-shader fragment :fragment (&uniform (texture :{ty}))
               (let ((lane (+ (truncate (x (fragment-coord))) (* 8 (truncate (y \
                 (fragment-coord)))))))
                 {body} (vec4 0)))"
        ),
        false => format!(
            "{DEFINITIONS} (define-function read-all ((texture :{ty}) (lane :int)) {body})
             (define-shader compute (:compute :workgroup-size (64)) (&uniform (texture :{ty}))
               (read-all texture (int (local-invocation-index))))"
        ),
    }
}

/// Runs `pipeline` after a shader has stored the texels of a multisampled texture.
fn fill_and_dispatch(
    shape: TextureShape,
    pipeline: &Pipeline,
    image: Image,
    given: Given,
) -> Vec<Run> {
    let convert = ["float", "int", "uint"][shape.texel as usize];
    let filler = program_of(&format!(
        "(define-shader compute (:compute :workgroup-size (4))
             (&uniform (image :{} :format {} :access :write :group :frame))
           (let* ((at (int (workgroup-id))) (nth (int (local-invocation-index)))
                  (sum (+ (* 3 (x at)) (* 17 (y at)) (* 29 (z at)) (* 53 nth))))
             (image-store image {} ({convert} (mod (+ sum (ivec4 0 7 14 21)) {RANGE})) :sample \
               nth)))",
        shape.image_name(),
        widest_format(shape.texel),
        first("at", shape.coordinates()),
    ));
    let workgroups = [image.size[0], image.size[1], image.layers];
    let run_on = |target, dispatch: &dyn Fn(&mut [Binding])| {
        let mut run = pipeline.prepare(target, given);
        run.bindings[0].resource = Resource::TextureOf(0, Default::default());
        let mut bindings =
            [vec![Binding::new(0, 1, Resource::StorageImage(image.clone()))], run.bindings]
                .concat();
        dispatch(&mut bindings);
        run.bindings = bindings.split_off(1);
        run
    };
    let words = [&filler, &pipeline.program].map(|program| code(program).spirv()[0]);
    let portable = portability::code(&filler);
    let texts = [&portable, &pipeline.portable].map(|it| it.glsl(Target::OpenGl).unwrap().unwrap());
    vec![
        run_on("Vulkan", &|all| {
            vulkan::dispatch_each(&[(words[0], workgroups), (words[1], [1; 3])], all)
        }),
        run_on("opengl", &|all| {
            opengl::dispatch_each(&[(texts[0], workgroups), (texts[1], [1; 3])], all)
        }),
    ]
}

fn check(model: &Model, sampler: vulkan::Sampler, in_fragments: bool, on: On, cases: &[&Case]) {
    let shape = model.shape;
    let pipeline = Pipeline::new(on, &shaders(shape, in_fragments, cases));
    let (probes, image): (Vec<_>, _) =
        ((0..LANES).map(|lane| probe(shape, lane)).collect(), device_image(shape, model.extent));
    let texture = match shape.dimension {
        Dimension::Buffer => Resource::TexelBuffer(image.format, image.levels[0].clone()),
        _ => Resource::Texture(image.clone(), sampler),
    };
    let unwritten = vec![[f32::NAN; 4]; cases.len() * probes.len()];
    let given = [("texture", texture), block(&probes), storage("*seen*", &unwritten)];
    let runs = match () {
        () if in_fragments => pipeline.draw([8, 8], &given, |_| {}),
        () if shape.multisampled => fill_and_dispatch(shape, &pipeline, image, &given),
        () => pipeline.dispatch([1; 3], &given),
    };
    // Vulkan lets a filter's weights, and a level of detail, have only so many bits.
    let limits = vulkan::gpu().limits;
    let tolerance = |form: &str| match () {
        () if form.contains("query-lod") => 0.5f32.powi(limits.mipmap_precision_bits as i32),
        () if form.starts_with("(sample") && sampler.filter == vk::Filter::LINEAR => {
            (if shape.shadow { 1 } else { RANGE }) as f32
                * 0.5f32.powi(limits.sub_texel_precision_bits as i32)
        }
        () => 0.0,
    };
    for run in runs {
        let seen = run.read::<[f32; 4]>("*seen*");
        for (Case(form, width, expected), seen) in cases.iter().zip(seen.chunks(probes.len())) {
            for (probe, found) in probes.iter().zip(seen) {
                let Some(expected) = expected(model, probe) else { continue };
                run.assert_near(
                    &found[..usize::from(*width)],
                    &expected,
                    tolerance(form),
                    (form, probe),
                );
            }
        }
    }
}

/// Checks each shape that `is_wanted`, and gives how many cases ran on Vulkan alone, and on both,
/// so that a test can hold that none has dropped out.
fn check_shapes(
    is_wanted: impl Fn(&TextureShape) -> bool,
    filter: Filter,
    address: Address,
) -> [usize; 2] {
    let mut counts = [0; 2];
    for shape in TextureShape::textures().filter(is_wanted) {
        let (sampler, on_device) = samplers(filter, address, shape.shadow);
        let model = |has_levels| {
            let extent = extent(shape, has_levels);
            let image = execute::Image::new(extent, |place| content(shape, place)).unwrap();
            Model { shape, extent, images: Images::new().with(0, 0, image, sampler) }
        };
        // Only a compute pass can be given a multisampled texture that a shader has filled.
        for in_fragments in [false, true].into_iter().filter(|&it| !(it && shape.multisampled)) {
            let cases = cases(shape, in_fragments);
            let (portable, others): (Vec<_>, Vec<_>) = cases.iter().partition(|case| {
                code(&program_of(&shaders(shape, in_fragments, &[case]))).wgsl().unwrap().is_ok()
            });
            let (whole, on_wgpu) = (model(shape.has_levels()), !portable.is_empty());
            if !others.is_empty() {
                check(&whole, on_device, in_fragments, On::Vulkan, &others);
            }
            if on_wgpu {
                check(&whole, on_device, in_fragments, On::Both, &portable);
            }
            // wgpu's one-dimensional textures have one level.
            if on_wgpu && shape.dimension == Dimension::D1 {
                check(&model(false), on_device, in_fragments, On::Both, &portable);
            }
            counts = [counts[0] + others.len(), counts[1] + portable.len()];
        }
    }
    counts
}

#[test]
fn textures_of_floats_are_read_in_every_way() {
    let of_floats = |shape: &TextureShape| shape.texel == TexelKind::Float && !shape.shadow;
    assert_eq!(check_shapes(of_floats, Filter::Nearest, Address::Repeat), [46, 127]);
}

#[test]
fn shadow_textures_are_compared_in_every_way() {
    assert_eq!(check_shapes(|shape| shape.shadow, Filter::Nearest, Address::Clamp), [56, 48]);
}

#[test]
fn textures_of_ints_are_read_in_every_way() {
    let of_ints = |shape: &TextureShape| shape.texel == TexelKind::Int;
    assert_eq!(check_shapes(of_ints, Filter::Nearest, Address::Mirror), [89, 84]);
}

#[test]
fn textures_of_uints_are_read_in_every_way() {
    let of_uints = |shape: &TextureShape| shape.texel == TexelKind::Uint;
    assert_eq!(check_shapes(of_uints, Filter::Nearest, Address::Clamp), [89, 84]);
}

#[test]
fn a_filter_blends_texels_levels_and_comparisons() {
    let names = ["sampler2d-array", "sampler3d", "sampler2d-shadow"];
    let is_named = |shape: &TextureShape| names.contains(&&*shape.texture_name().to_string());
    assert_eq!(check_shapes(is_named, Filter::Linear, Address::Repeat), [9, 66]);
}

#[test]
fn a_function_reads_whichever_texture_it_is_given_in_whichever_stage() {
    let pipeline = Pipeline::new(
        On::Both,
        "(define-uniform *third* :sampler2d :group :frame)
         (define-function inner ((from :sampler2d) (at :vec2)) (x (sample from at)))
         (define-function outer ((a :sampler2d) (b :sampler2d) (at :vec2))
           (flet ((local (from) (inner from at)))
             (- (local a) (local b))))
         (define-shader vertex :vertex (&uniform (second :sampler2d :group :draw))
           (values (vec4 (if (= (vertex-index) 1) 3 -1) (if (= (vertex-index) 2) 3 -1) 0 1)
                   (outer *third* second (vec2 0.5))))
         (define-shader fragment :fragment
             ((early :float :interpolation :flat)
              &uniform (first :sampler2d) (second :sampler2d :group :draw))
           (let ((at (swizzle (fragment-coord) :xy)))
             (vec4 early (outer first second at) (outer second first at) (inner *third* at))))",
    );
    // Each has a value for its first level, and ten times that for its second.
    let texture = |value: f32| {
        let levels = vec![
            bytemuck::cast_slice(&[[value; 4]; 4]).into(),
            bytemuck::cast_slice(&[10.0 * value; 4]).into(),
        ];
        let image =
            Image { levels, ..Image::flat(vk::Format::R32G32B32A32_SFLOAT, [2, 2], vec![]) };
        Resource::Texture(image, Default::default())
    };
    let given = [("first", texture(1.0)), ("second", texture(3.0)), ("*third*", texture(7.0))];
    for run in pipeline.draw([2, 2], &given, |_| {}) {
        assert_eq!(run.target::<[f32; 4]>(0), [[4.0, -20.0, 20.0, 70.0]; 4], "{}", run.what);
    }
}
