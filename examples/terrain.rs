//! Draws tessellated terrain with Vulkan, through `ash`, into `terrain.png`. A geometry shader lets
//! the fragment shader outline each triangle. wgpu has neither stage, so there is no WGSL.

#[path = "support/offscreen.rs"]
pub(crate) mod offscreen;
#[path = "support/png.rs"]
mod png;

use std::error::Error;

use clsl::Group;

clsl::clsl! {
    (define-uniform *eye* :vec3 :value (vector 0.0 1.7 -1.2) :group :frame)
    (define-uniform *aspect* :float :value 1.5 :group :frame)
    (define-uniform *sky* :vec3 :value (vector 0.72 0.82 0.92) :group :frame)

    (define-function on-ground ((at :vec2))
      "The point of the terrain above AT: a few waves, each finer and lower than the last."
      (let ((height 0.0) (wave at) (size 0.45))
        (dotimes (octave 4)
          (incf height (* size (sin (x wave)) (cos (y wave))))
          (setf wave (+ 1.3 (* (mat2 1.6 1.2 -1.2 1.6) wave))
                size (* size 0.42)))
        (vec3 (x at) height (y at))))

    (define-function project ((point :vec3))
      "Where the eye, which looks along z and a little down, sees POINT."
      (let* ((from-eye (- point *eye*))
             (ahead (dot from-eye (vec3 0 -0.352 0.936)))
             (above (dot from-eye (vec3 0 0.936 0.352))))
        (vec4 (/ (* 1.6 (x from-eye)) *aspect*) (* 1.6 above) (- ahead 0.5) ahead)))

    (define-shader patch-corner :vertex ((corner :vec2))
      (vec4 (x corner) 0 (y corner) 1))

    (define-shader divide-near (:tessellation-control :patch-size 4 :vertices 4) ()
      "Divide each edge by its distance, so that two patches agree on the edge they share."
      (flet ((level ((a :int) (b :int))
               (let ((middle (/ (+ (input-position a) (input-position b)) 2)))
                 (clamp (/ 22 (distance *eye* (swizzle middle :xyz))) 2 12))))
        (set-tessellation-levels (vec4 (level 0 3) (level 0 1) (level 1 2) (level 2 3))
                                 (vec2 (level 0 2))))
      (input-position (invocation-id)))

    (define-shader raise (:tessellation-evaluation :patch-size 4 :domain :quads) ()
      (let* ((along (tessellation-coord))
             (flat (mix (mix (input-position 0) (input-position 1) (x along))
                        (mix (input-position 3) (input-position 2) (x along))
                        (y along)))
             (point (on-ground (swizzle flat :xz))))
        (values (project point) point)))

    (define-shader mark-corners (:geometry :input :triangles :output :triangle-strip :max-vertices 3)
        ((points (:array :vec3 3)))
      "Give each triangle its normal, and weights that fall to zero at its edges."
      (let ((normal (normalize (cross (- (aref points 1) (aref points 0))
                                      (- (aref points 2) (aref points 0))))))
        (dotimes (i 3)
          (let ((weights (vec3 0)))
            (setf (aref weights i) 1)
            (emit-vertex (input-position i) (aref points i) normal weights)))))

    (define-shader outline :fragment ((point :vec3) (normal :vec3) (weights :vec3))
      (let* ((pixels-in (/ weights (fwidth weights)))
             (inside (smoothstep 0 1 (min (x pixels-in) (y pixels-in) (z pixels-in))))
             (ground (mix (vec3 0.25 0.5 0.25) (vec3 0.9 0.85 0.7) (smoothstep -0.3 0.5 (y point))))
             (light (+ 0.35 (* 0.65 (abs (dot normal (vec3 0.6 0.8 0))))))
             (haze (smoothstep 3 13 (distance point *eye*))))
        (vec4 (mix (* ground light (mix 0.35 1 inside)) *sky* haze) 1)))

    (define-program terrain
      :vertex patch-corner :tessellation-control divide-near :tessellation-evaluation raise
      :geometry mark-corners :fragment outline :clip-space :y-up)
}

/// The picture's width and height.
pub const SIZE: [u32; 2] = [900, 600];

/// The picture's pixels.
pub fn draw(instance: &ash::Instance) -> Result<Vec<u8>, Box<dyn Error>> {
    let patches = (-12..12).flat_map(|x| (-1..12).map(move |z| (x, z)));
    let corners = patches.flat_map(|(x, z)| [[x, z], [x + 1, z], [x + 1, z + 1], [x, z + 1]]);
    let vertices = corners.map(|corner| terrain::Vertex { corner: corner.map(|at| at as f32) });
    let frame = terrain::Frame::default();
    let [red, green, blue] = frame.sky;
    let scene = offscreen::Scene {
        program: &terrain::PROGRAM,
        vertices: &vertices.collect::<Vec<_>>(),
        blocks: &[(Group::Frame, &frame.pack_uniforms())],
        size: SIZE,
        background: [red, green, blue, 1.0],
    };
    offscreen::draw(instance, &scene)
}

#[allow(unsafe_code)]
fn main() -> Result<(), Box<dyn Error>> {
    let application = ash::vk::ApplicationInfo::default().api_version(ash::vk::API_VERSION_1_3);
    let info = ash::vk::InstanceCreateInfo::default().application_info(&application);
    // SAFETY: the loader outlives the instance, and `draw` destroys all that it makes from that.
    let pixels = unsafe {
        let loader = ash::Entry::load()?;
        let instance = loader.create_instance(&info, None)?;
        let pixels = draw(&instance);
        instance.destroy_instance(None);
        pixels
    };
    png::save("terrain.png", SIZE, &pixels?)
}
