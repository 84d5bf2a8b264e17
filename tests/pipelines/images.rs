//! Storage images of every type and format, read and written in and out of range.

use clsl::{Dimension, ImageFormat, TexelKind, TextureShape};
use clsl_core::execute::{self, Extent, Place, Texel};

use crate::runs::{On, Pipeline, pixels, storage, values};
use crate::texels::{content, device_image, extent, is_cube, vulkan_format, widest_format};
use crate::textures::first;
use crate::vulkan::{Image, Resource, vk};

/// The bounds of an image's three coordinates and of its samples; `None` for what it lacks.
fn bounds(shape: TextureShape, extent: Extent) -> [Option<u32>; 4] {
    let sides =
        extent.size.into_iter().take(usize::from(shape.axes()) - usize::from(is_cube(shape)));
    let mut sides = sides.chain((extent.layers > 1).then_some(extent.layers));
    [sides.next(), sides.next(), sides.next(), shape.multisampled.then_some(extent.samples)]
}

/// Every texel and sample, a border of one around them, and the extremes along each axis.
fn probes(bounds: [Option<u32>; 4]) -> Vec<[i32; 4]> {
    let (mut all, mut extremes) = (vec![[0; 4]], Vec::new());
    for (axis, bound) in bounds.into_iter().enumerate() {
        let Some(bound) = bound else { continue };
        let moved = |mut probe: [i32; 4], to| {
            probe[axis] = to;
            probe
        };
        all = (-1..=bound as i32).flat_map(|to| all.iter().map(move |&it| moved(it, to))).collect();
        extremes.extend([i32::MIN, i32::MAX, 1 << 16].map(|to| moved([0; 4], to)));
    }
    [extremes, all].concat()
}

fn place(shape: TextureShape, extent: Extent, probe: [i32; 4]) -> Option<Place> {
    let [x, y, z, sample] = probe.map(i32::cast_unsigned);
    let (texel, layer) = match shape.dimension {
        Dimension::D1 | Dimension::Buffer => ([x, 0, 0], y),
        Dimension::D2 | Dimension::Cube | Dimension::Subpass => ([x, y, 0], z),
        Dimension::D3 => ([x, y, z], 0),
    };
    Some(Place { texel, layer, level: 0, sample }).filter(|&place| extent.contains(place))
}

/// Each invocation reads a texel, adds to it, and reads it again.
fn check(shape: TextureShape) {
    let (extent, format) = (extent(shape, false), widest_format(shape.texel));
    let (at, sides) = (first("probe", shape.image_coordinates()), shape.size_components());
    let (sample, samples) =
        if shape.multisampled { (":sample (w probe)", "(image-samples image)") } else { ("", "1") };
    let is_portable = match shape.dimension {
        Dimension::D1 => !shape.arrayed,
        Dimension::D2 | Dimension::D3 => !shape.multisampled,
        _ => false,
    };
    let pipeline = Pipeline::new(
        if is_portable { On::Both } else { On::Vulkan },
        &format!(
            "(define-function texel (image (probe :ivec4)) (image-load image {at} {sample}))
             (define-shader compute (:compute :workgroup-size (1))
                 (&uniform (image :{} :format {format})
                           (probes (:array :ivec4) :storage :read)
                           (seen (:array (:array :vec4 2)) :storage :read-write)
                           (size :ivec4 :storage :read-write))
               (let* ((i (x (workgroup-id))) (probe (aref probes i))
                      (before (image-load image {at} {sample})))
                 (image-store image (uint {at}) (+ before 100) {sample})
                 (memory-barrier-image)
                 (barrier)
                 (setf (aref seen i) (vector (float before) (float (texel image probe))))
                 (when (zerop i)
                   (setf size (ivec4 (image-size image) {} {samples})))))",
            shape.image_name(),
            "0 ".repeat(usize::from(3 - sides)),
        ),
    );
    let (probes, mut image) = (probes(bounds(shape, extent)), device_image(shape, extent));
    let initial = image.levels.first().map(|bytes| values::<u32>(bytes));
    let image = match shape.dimension {
        Dimension::Buffer => Resource::StorageTexelBuffer(image.format, image.levels.remove(0)),
        _ => Resource::StorageImage(image),
    };
    let number =
        |bits| if shape.texel == TexelKind::Float { f32::from_bits(bits) } else { bits as f32 };
    let mut size = bounds(shape, extent).map(|bound| bound.unwrap_or(0));
    size[3] = extent.samples;
    if is_cube(shape) {
        size[2] = if shape.arrayed { extent.layers / 6 } else { 0 };
    }
    let seen = storage("seen", &vec![[f32::NAN; 8]; probes.len()]);
    let given = [("image", image), storage("probes", &probes), seen, storage("size", &[9; 4])];
    for run in pipeline.dispatch([probes.len() as u32, 1, 1], &given) {
        run.assert_holds("size", &size);
        for (&probe, found) in probes.iter().zip(run.read::<[f32; 8]>("seen")) {
            let expected = place(shape, extent, probe).map_or([[0.0; 4]; 2], |place| {
                // A multisampled image starts as zeros.
                let before = content(shape, place)
                    .0
                    .map(|it| if shape.multisampled { 0.0 } else { number(it) });
                [before, before.map(|it| it + 100.0)]
            });
            run.assert_near(&found, expected.as_flattened(), 0.0, probe);
        }
        if let Some(initial) = &initial {
            let after: Vec<_> = run.read("image").into_iter().map(number).collect();
            let expected: Vec<_> = initial.iter().map(|&it| number(it) + 100.0).collect();
            run.assert_near(&after, &expected, 0.0, "the image");
        }
    }
}

#[test]
fn every_type_of_image_keeps_to_its_bounds() {
    TextureShape::images().for_each(check);
}

/// Sixteen texels that `format` holds exactly, as its bytes.
fn texels_of(format: ImageFormat) -> Vec<u8> {
    let texel = |Place { texel: [x, ..], .. }| {
        Texel([0, 1, 2, 3].map(|channel| match (format.texel_kind(), 4 * x + channel + 1) {
            (TexelKind::Float, n) if format.name().ends_with("float") => {
                (n as f32 * 1.375).to_bits()
            }
            (TexelKind::Float, n) => ((n * 23 % 64) as f32 / 33.0 - 0.9).to_bits(),
            (_, n) => n.wrapping_mul(0x9e37_79b1),
        }))
    };
    execute::Image::new(Extent::flat(16, 1), texel).unwrap().to_bytes(format)
}

#[test]
fn every_format_is_read_and_written() {
    for formats in ImageFormat::ALL.chunks(4) {
        let (mut parameters, mut body, mut given) = (String::new(), String::new(), Vec::new());
        for (index, &format) in formats.iter().enumerate() {
            let (kind, name) = (format.texel_kind() as usize, format.name());
            let ty = [":image2d", ":iimage2d", ":uimage2d"][kind];
            parameters += &format!(
                "(from-{name} {ty} :format {format} :access :read) (to-{name} {ty} :format \
                 {format} :access :write)\n"
            );
            body += &format!(
                "(let ((texel (image-load from-{name} at)))
                   (image-store to-{name} at texel)
                   (setf (aref seen (+ {} (x at))) ({} texel)))\n",
                16 * index,
                ["float-bits", "uint", "uint"][kind],
            );
            let image =
                |bytes| Resource::StorageImage(Image::flat(vulkan_format(format), [16, 1], bytes));
            given.push((format!("from-{name}"), image(texels_of(format))));
            given.push((format!("to-{name}"), image(vec![0; texels_of(format).len()])));
        }
        let pipeline = Pipeline::new(
            On::Both,
            &format!(
                "(define-shader compute (:compute :workgroup-size (16))
                     (&uniform {parameters} (seen (:array :uvec4) :storage :read-write))
                   (let ((at (swizzle (global-invocation-id) :xy))) {body}))"
            ),
        );
        let given = given.iter().map(|(name, image)| (name.as_str(), image.clone()));
        let given: Vec<_> = given.chain([storage("seen", &[[0u32; 4]; 64])]).collect();
        for run in pipeline.dispatch([1; 3], &given) {
            for (&format, seen) in formats.iter().zip(run.read::<[u32; 4]>("seen").chunks(16)) {
                let bytes = texels_of(format);
                run.assert_holds(&format!("to-{}", format.name()), &bytes);
                let image =
                    execute::Image::from_bytes(Extent::flat(16, 1), format, &bytes).unwrap();
                let expected = values::<u32>(&image.to_bytes(widest_format(format.texel_kind())));
                // A normalised texel is a quotient, which Vulkan lets be 2.5 units off.
                let allowed = if format.name().ends_with("norm") { 3 } else { 0 };
                for (found, expected) in seen.as_flattened().iter().zip(expected) {
                    let is_near = found.abs_diff(expected) <= allowed;
                    assert!(is_near, "{format}: {found:#x}, not {expected:#x}, {}", run.what);
                }
            }
        }
    }
}

#[test]
fn a_fragment_shader_with_no_target_writes_an_image_through_a_function() {
    let pipeline = Pipeline::new(
        On::Both,
        "(define-uniform *marks* :uimage2d :format :r32-uint :access :write)
         (define-function mark ((at :ivec2))
           (image-store *marks* (- at 1) (uvec4 (uint (+ (x at) (* 10 (y at)))))))
         (define-shader fragment :fragment ()
           (mark (truncate (swizzle (fragment-coord) :xy)))
           (values))",
    );
    let marks = Resource::StorageImage(Image::flat(vk::Format::R32_UINT, [2, 2], vec![0; 16]));
    let expected: Vec<_> = pixels([2, 2]).map(|[x, y]| x + 10 * y + 11).collect();
    for run in pipeline.draw([4, 4], &[("*marks*", marks)], |draw| draw.targets = Vec::new()) {
        run.assert_holds("*marks*", &expected);
    }
}

#[test]
fn an_atomic_on_a_texel_returns_its_old_value() {
    let pipeline = Pipeline::new(
        On::Vulkan,
        "(define-shader compute (:compute :workgroup-size (1))
             (&uniform (image :iimage2d :format :r32-sint) (seen :ivec4 :storage :read-write))
           (setf seen (ivec4 (atomic-decf (image-load image (ivec2 0 0)) 5)
                             (compare-and-swap (image-load image (ivec2 0 0)) -4 7)
                             (atomic-min (image-load image (ivec2 1 0)) -9)
                             (atomic-exchange (image-load image (ivec2 2 0)) 3))))",
    );
    let image = Image::flat(vk::Format::R32_SINT, [2, 1], [1i32, 2].map(i32::to_le_bytes).concat());
    let given = [("image", Resource::StorageImage(image)), storage("seen", &[9; 4])];
    for run in pipeline.dispatch([1; 3], &given) {
        run.assert_holds("seen", &[1, -4, 2, 0]);
        run.assert_holds("image", &[7, -9]);
    }
}
