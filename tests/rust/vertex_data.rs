//! Several vertex buffers, packed formats, and one struct as both storage and vertex data.

use clsl::packed::{Float16, Snorm8, Snorm16, Unorm8, Unorm10_10_10_2, Unorm16};
use clsl::wgpu::{Storage, Vertices};
use clsl::{Layout, Step, TexelKind, VertexFormat};

use crate::programs::{draw, values};
use crate::typed_runs::{bytes, points, points_on_vulkan};
use crate::vulkan::{Target, VertexBuffer, vk};
use crate::webgpu::gpu;

clsl::clsl! {
    (define-struct skin (joints :uvec4 :format :uint8x4) (normal :vec3 :format :snorm16x4)
      (uv :vec2 :format :float16x2) (turn :mat2 :format :snorm8x2))
    (define-struct spark (heat :float) (along :vec3) (frame :mat2x3))
    (define-constant +rest+ (list :joints (list 1 2 3 4) :normal (list 0 -1 1) :uv (list 0.5 2)
                                  :turn (list 1 0 0 -1))
      :type skin)

    (define-shader place :vertex
        ((column :uint) (model :mat2 :step :instance) (row :uint :step :instance :format :uint16)
         (lift :int :step :instance :format :sint16) (tint :vec4 :format :unorm8x4)
         (skin skin :buffer :vertex) (spark spark :buffer :instance :layout :std430)
         (glow :vec2 :buffer :instance :format :unorm16x2))
      (with-slots (joints normal uv turn) skin
        (values (vec4 (- (/ (float (+ column (* 2 row))) 2) 0.75) 0 0 1)
                (vec4 (+ (y tint) (float (w joints)) (y normal))
                      (+ (y uv) (y (aref turn 1)))
                      (+ (y (aref model 1)) (float lift) (y glow))
                      (+ (spark-heat spark) (z (spark-along spark))
                         (z (aref (spark-frame spark) 1)))))))
    (define-shader show :fragment ((seen :vec4)) seen)
    (define-program crowd :vertex place :fragment show)
}

#[test]
fn each_buffer_has_its_own_slot_stride_and_step() {
    let layouts = crowd::PROGRAM.vertex_buffers(Step::Vertex).map(|buffer| {
        (
            buffer.stride,
            buffer.step,
            buffer.attributes().map(|it| (it.location, it.offset)).collect::<Vec<_>>(),
        )
    });
    assert_eq!(
        layouts.collect::<Vec<_>>(),
        [
            (8, Step::Vertex, vec![(0, 0), (5, 4)]),
            (20, Step::Instance, vec![(1, 0), (2, 8), (3, 16), (4, 18)]),
            (20, Step::Vertex, vec![(6, 0), (7, 4), (8, 12), (9, 16), (10, 18)]),
            (64, Step::Instance, vec![(11, 0), (12, 16), (13, 32), (14, 48)]),
            (4, Step::Instance, vec![(15, 0)]),
        ]
    );
    assert_eq!(
        [size_of::<crowd::Vertex>(), size_of::<crowd::Instance>(), size_of::<Skin>()],
        [8, 20, 20]
    );
}

#[test]
fn five_buffers_feed_one_shader_on_both_targets() {
    let vertices = [(0, 0.0), (1, 1.0)]
        .map(|(column, green)| crowd::Vertex { column, tint: [Unorm8::new(green); 4] });
    let instances = [(0, -100), (1, 200)].map(|(row, lift)| crowd::Instance {
        model: [[0.0; 2], [0.0, 0.5]],
        row,
        lift,
    });
    let skins = [REST, Skin { joints: [9; 4], ..REST }];
    let sparks = [1.0, 2.0].map(|heat| Spark {
        heat,
        along: [0.0, 0.0, 10.0 * heat],
        frame: [[0.0; 3], [0.0, 0.0, 100.0 * heat]],
    });
    let glows = [[Unorm16(0); 2], [Unorm16(u16::MAX); 2]];
    let expected = [
        [3.0, 1.0, -99.5, 111.0],
        [9.0, 1.0, -99.5, 111.0],
        [3.0, 1.0, 201.5, 222.0],
        [9.0, 1.0, 201.5, 222.0],
    ];

    let device = &gpu().device;
    let instances_buffer = Vertices::new(device, &[instances[0]; 2]);
    instances_buffer.write(&gpu().queue, 1, &instances[1..]).unwrap();
    assert!(instances_buffer.write(&gpu().queue, 1, &instances).is_err());
    let buffers = crowd::VertexBuffers {
        vertices: &Vertices::new(device, &vertices),
        instances: &instances_buffer,
        skin: &Vertices::new(device, &skins),
        spark: &Storage::from_slice(device, &sparks).unwrap(),
        glow: &Vertices::new(device, &glows),
    };
    assert_eq!(points(crowd::PROGRAM, (), buffers, [4, 2, 2]), expected);

    let mut stored = [0; 128];
    clsl::pack_slice::<Spark>(&sparks, Layout::Std430, &mut stored);
    let buffers = [bytes(&vertices), bytes(&instances), bytes(&skins), &stored, bytes(&glows)];
    assert_eq!(points_on_vulkan(crowd::PROGRAM, &mut [], &buffers, [4, 2, 2]), expected);
}

#[test]
fn a_packed_struct_is_widened_in_a_storage_buffer() {
    assert_eq!((REST.joints, REST.normal), ([1, 2, 3, 4], [0, -32767, 32767, 0].map(Snorm16)));
    assert_eq!(
        (REST.uv, REST.turn),
        ([0x3800, 0x4000].map(Float16), [[127, 0].map(Snorm8), [0, -127].map(Snorm8)])
    );
    let mut stored = [0xff; 64];
    clsl::pack_value::<Skin>(&REST, Layout::Std430, &mut stored);
    assert_eq!(values::<u32>(&stored[..16]), [1, 2, 3, 4]);
    assert_eq!(
        values::<f32>(&stored[16..56]),
        [0.0, -1.0, 1.0, 0.0, 0.5, 2.0, 1.0, 0.0, 0.0, -1.0]
    );
    assert_eq!(clsl::unpack_value::<Skin>(Layout::Std430, &stored), Some(REST));
}

#[test]
fn components_round_to_the_nearest_and_saturate() {
    assert_eq!([-1.0, 0.5, 0.2, 7.0, f32::NAN].map(|it| Unorm8::new(it).0), [0, 128, 51, 255, 0]);
    assert_eq!([-2.0, -0.5, 1.0].map(|it| Snorm8::new(it).0), [-127, -64, 127]);
    assert_eq!((Snorm8(-128).get(), Unorm16(u16::MAX).get()), (-1.0, 1.0));
    // The largest, the first that overflows, the smallest, and a tie between two that goes to the
    // even.
    let halves = [65504.0, 65520.0, 2f32.powi(-24), 1.0 + 2f32.powi(-11), -2.0];
    assert_eq!(halves.map(|it| Float16::new(it).0), [0x7bff, 0x7c00, 1, 0x3c00, 0xc000]);
    assert_eq!(Unorm10_10_10_2::new([1.0, 0.0, 1.0, 1.0 / 3.0]).0, 0x7ff0_03ff);
    assert_eq!(Unorm10_10_10_2(0xc00f_fc00).get(), [0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn every_format_decodes_as_a_driver_reads_it() {
    let stored: [u8; 16] = [
        0x12, 0xb4, 0x9a, 0x3e, 0xf0, 0x41, 0x07, 0xc2, 0x55, 0x66, 0x77, 0x40, 0x81, 0x92, 0xa3,
        0xbf,
    ];
    for formats in VertexFormat::ALL.chunks(8) {
        let each = |line: &dyn Fn(usize, VertexFormat) -> String| {
            formats.iter().enumerate().map(|(at, &it)| line(at, it)).collect::<String>()
        };
        let ty = |format: VertexFormat| match (format.read_as(), format.width()) {
            (kind, 1) => kind.to_string(),
            (TexelKind::Float, width) => format!(":vec{width}"),
            (kind, width) => format!(":{}vec{width}", &kind.name()[..1]),
        };
        let bits = |at, format: VertexFormat| {
            let bits = if format.read_as() == TexelKind::Float { "float-bits" } else { "uint" };
            format!("(uvec4 ({bits} a{at}){})", " 0".repeat(4 - usize::from(format.width())))
        };
        let text = format!(
            "(define-shader v :vertex ({}) (values (vec4 (- (/ (float (vertex-index)) 4) 0.875) 0 \
             0 1) (aref (vector {}) (vertex-index))))
             (define-shader f :fragment ((bits :uvec4)) bits) (define-program p :vertex v \
               :fragment f)",
            each(&|at, it| format!("(a{at} {})", ty(it))),
            each(&bits),
        );
        let runs = draw(&text, [8, 1], &[], |draw| {
            (draw.topology, draw.vertices, draw.targets) =
                (vk::PrimitiveTopology::POINT_LIST, formats.len() as u32, vec![Target::UINTS]);
            let attributes = (0..)
                .zip(formats)
                .map(|(location, &format)| (location, format.into(), 0))
                .collect();
            draw.vertex_buffers = vec![VertexBuffer {
                bytes: stored.repeat(8),
                stride: 16,
                step: vk::VertexInputRate::VERTEX,
                attributes,
            }];
        });
        for (run, (format, read)) in runs.iter().flat_map(|run| {
            formats.iter().zip(values::<[u32; 4]>(&run.targets[0])).map(move |it| (run, it))
        }) {
            // A driver may multiply by a rounded reciprocal, where the definition divides.
            let slack = u32::from(format.name().contains("norm"));
            let decoded = format.decode(&stored);
            assert!(
                decoded.iter().zip(read).all(|(ours, theirs)| ours.abs_diff(theirs) <= slack),
                "{format}: {decoded:x?}, not {read:x?}, {}",
                run.what
            );
        }
    }
}
