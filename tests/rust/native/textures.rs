//! Textures of each shape, beside the executor.

use clsl::ImageFormat::{R16Uint, R32Float, Rgba8Unorm};
use clsl::cpu::{self as executor, Run};
use clsl::native::{
    Address, Comparison, Extent, Filter, Image, ImageError, Place, Sampler, Texture,
};

clsl::clsl! {
    (define-uniform *flat* :sampler2d)
    (define-uniform *layers* :sampler2d-array)
    (define-uniform *volume* :sampler3d)
    (define-uniform *sky* :sampler-cube)
    (define-uniform *depths* :sampler2d-shadow)
    (define-uniform *ids* :usampler2d)
    (define-uniform *samples* :sampler2d-ms)
    (define-uniform *line* :sampler-buffer)

    (define-function reads ((p :vec3))
      (let ((uv (xy p)) (at (int (* 4 p))))
        (vector (sample *flat* uv)
                (sample *flat* uv :level (z p) :offset (ivec2 1 -2))
                (sample *flat* uv :ddx (* 1/2 (yz p)) :ddy (* 1/4 uv))
                (gather *flat* uv :component 2)
                (fetch *flat* (xy at) :level (z at))
                (sample *layers* p)
                (fetch *layers* at)
                (sample *volume* p :level 1/2)
                (sample *sky* p)
                (vec4 (sample *depths* uv :compare (z p)))
                (gather *depths* uv :compare (z p))
                (float (sample *ids* uv))
                (fetch *samples* (xy at) :sample (z at))
                (fetch *line* (x at))
                (vec4 (float (texture-size *layers*)) (float (texture-levels *flat*)))
                (vec4 (float (texture-size *sky* :level (x at))) (float (texture-samples *samples*)) 0))))

    (define-uniform *tiles* (:array :sampler2d 2))
    (define-function tile ((which :int)) (sample (aref *tiles* which) (vec2 0.5)))
    (define-function height ((map :sampler2d) (uv :vec2)) (x (sample map uv)))
    (define-uniform *filters* (:array :sampler 2))
    (define-function filtered ((map :sampler2d) (which :int))
      (x (sample map (vec2 0.5) :sampler (aref *filters* which))))
    (declaim (native reads tile height filtered))
}

#[test]
fn each_read_gives_the_executors_bits() {
    let mut random = clsl_fuzz::Random(3);
    let square = Extent::flat(4, 4);
    let shapes = [
        ("*flat*", Extent { levels: 2, ..square }, Rgba8Unorm, 80),
        ("*layers*", Extent { layers: 3, ..Extent::flat(4, 2) }, Rgba8Unorm, 96),
        ("*volume*", Extent { size: [4, 2, 2], levels: 2, ..square }, Rgba8Unorm, 72),
        ("*sky*", Extent { layers: 6, ..square }, Rgba8Unorm, 384),
        ("*depths*", square, Rgba8Unorm, 64),
        ("*samples*", Extent { samples: 4, ..square }, Rgba8Unorm, 256),
        ("*line*", Extent::flat(3, 1), Rgba8Unorm, 12),
        ("*ids*", square, R16Uint, 32),
    ];
    let bytes = shapes.map(|it| Vec::from_iter((0..it.3).map(|_| random.below(256) as u8)));
    let copies: [_; 8] = std::array::from_fn(|at| {
        executor::Image::from_bytes(shapes[at].1, shapes[at].2, &bytes[at]).unwrap()
    });
    for (filter, address) in [(Filter::Linear, Address::Mirror), (Filter::Nearest, Address::Repeat)]
    {
        let sampler = Sampler { filter, mipmaps: filter, address, compare: Some(Comparison::Less) };
        let image = |at: usize| Image::from_bytes(shapes[at].1, Rgba8Unorm, &bytes[at]).unwrap();
        let [flat, layers, volume, sky, depths, samples, line] =
            &std::array::from_fn(|at| image(at).with_sampler(sampler));
        let ids = &Image::from_bytes(square, R16Uint, &bytes[7]).unwrap();
        let resources =
            native::reads::Resources { flat, layers, volume, sky, depths, ids, samples, line };
        let mut run = Run::new().texture("*ids*", &copies[7], Sampler::default());
        for (shape, copy) in shapes[..7].iter().zip(&copies) {
            run = run.texture(shape.0, copy, sampler);
        }
        for _ in 0..100 {
            let p = [(); 3].map(|()| random.below(2000) as f32 / 1000.0 - 0.5);
            assert_eq!(Ok(native::reads(p, &resources)), cpu::checked::reads(&mut run, p), "{p:?}");
        }
    }
}

/// Panics if it is asked for a texel that it lacks.
struct Ramp(Extent);

impl<T: clsl::native::Component + From<u8>> Texture<T> for Ramp {
    fn extent(&self) -> Extent {
        self.0
    }

    fn texel(&self, place: Place) -> [T; 4] {
        assert!(self.0.contains(place) && !self.0.size.contains(&0));
        [(place.texel[0] as u8).into(); 4]
    }

    fn sampler(&self) -> Sampler {
        Sampler { filter: Filter::Linear, mipmaps: Filter::Linear, ..Sampler::default() }
    }
}

#[test]
fn a_texture_is_anything_that_implements_the_trait() {
    let ramp = Ramp(Extent::flat(4, 1));
    assert_eq!(native::height(&ramp, [0.5, 0.0]), 1.5);
    let image = Image::new(Extent::flat(1, 1), 2, &[3.0, 4.0]).unwrap();
    let resources = native::tile::Resources { tiles: [&ramp, &image] };
    let found = [0, 1, 2].map(|which| native::tile(which, &resources));
    assert_eq!(found, [[1.5; 4], [3.0, 4.0, 0.0, 1.0], [0.0; 4]]);
    assert_eq!(native::tile(1, &Default::default()), [0.0; 4]);
}

#[test]
fn a_separate_sampler_replaces_the_textures_own() {
    let (ramp, nearest) = (Ramp(Extent::flat(4, 1)), Sampler::default());
    let filters = [nearest, Sampler { filter: Filter::Linear, ..nearest }];
    let resources = native::filtered::Resources { filters };
    assert_eq!([0, 1].map(|which| native::filtered(&ramp, which, &resources)), [2.0, 1.5]);
}

#[test]
fn no_extent_and_no_coordinate_panics() {
    for n in [0, 1, 7, u32::MAX] {
        let it = &Ramp(Extent { size: [n, 3, n], layers: n, levels: n, samples: n });
        let resources = native::reads::Resources {
            flat: it,
            layers: it,
            volume: it,
            sky: it,
            depths: it,
            ids: it,
            samples: it,
            line: it,
        };
        let edges = [0.0, -1.0, 1e30, f32::NEG_INFINITY, f32::NAN];
        for p in edges.into_iter().flat_map(|a| edges.map(|b| [[a, b, b], [a, a, b]])).flatten() {
            assert_eq!(native::reads(p, &resources)[14][3], n.max(1) as i32 as f32);
        }
    }
}

#[test]
fn an_image_must_fit_its_extent() {
    let (square, empty) = (Extent::flat(2, 2), Extent::flat(0, 2));
    let error = Image::new(Extent { levels: 2, ..square }, 1, &[0.0; 4]).unwrap_err();
    assert_eq!(error.to_string(), "this image needs a slice of length 5, not 4");
    assert_eq!(Image::<f32>::new(empty, 1, &[]).unwrap_err(), ImageError::Extent(empty));
    assert_eq!(Image::new(square, 5, &[0; 20]).unwrap_err(), ImageError::Channels(5));
    let error = Image::<u32>::from_bytes(square, R32Float, &[0; 16]).unwrap_err();
    assert_eq!(error, ImageError::Format(R32Float));
}
