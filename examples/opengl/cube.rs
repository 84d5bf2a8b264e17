//! The tutorial's cube, drawn through `glow`.

use clsl::glow::{
    BindGroup, Device, Draw, Error, RenderPipeline, Sampler, Target, Texture, TextureFormat,
    Uniforms, VertexArray, Vertices,
};
use glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use glam::{Mat4, Vec2, Vec3};
use glow::HasContext;

clsl::clsl! {
    #![glam]

    (define-struct lamp (toward :vec3) (color :vec3))

    (define-function light ((lamp lamp) (normal :vec3))
      "The light on a surface: a little from all around, and LAMP's as far as it faces it."
      (+ 1/8 (* (lamp-color lamp) (max 0 (dot normal (lamp-toward lamp))))))

    (define-shader place :vertex
        ((at :vec3) (normal :vec3) (uv :vec2) &uniform (camera :mat4 :group :frame))
      (values (* camera (vec4 at 1)) normal uv))

    (define-shader shade :fragment
        ((normal :vec3) (uv :vec2) &uniform (sun lamp :group :frame) (paint :sampler2d))
      (let ((color (rgb (sample paint uv))))
        (vec4 (* color (light sun (normalize normal))) 1)))

    (define-program lit :vertex place :fragment shade :clip-space :y-up
      :targets (:opengl :gles))
}

fn mesh() -> Vec<lit::Vertex> {
    let face = |normal: Vec3| {
        let across = Vec3::new(normal.y, normal.z, normal.x);
        [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|uv| {
            let side = 2.0 * Vec2::from(uv) - 1.0;
            let at = normal + side.x * across + side.y * normal.cross(across);
            lit::Vertex { at: at.into(), normal: normal.into(), uv }
        })
    };
    Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).flat_map(face).collect()
}

pub struct Cube {
    device: Device,
    reloader: clsl::Reloader,
    pipeline: RenderPipeline<lit::Interface>,
    uniforms: Uniforms<lit::Frame>,
    frame: BindGroup<lit::FrameLayout>,
    material: BindGroup<lit::MaterialLayout>,
    array: VertexArray,
}

impl Cube {
    pub fn new(device: &Device) -> Result<Self, Error> {
        let reloader = clsl::Reloader::new();
        let pipeline = RenderPipeline::new(device, reloader.current(lit::PROGRAM))?;

        let uniforms = Uniforms::new(device, &lit::Frame::default())?;
        let frame = BindGroup::new(lit::FrameBindings { uniforms: &uniforms });

        let colors = [[240, 120, 40, 255], [250, 240, 220, 255]];
        let texels: Vec<u8> = (0..16).flat_map(|at| colors[(at + at / 4) % 2]).collect();
        let paint = Texture::with_texels(device, TextureFormat::Rgba8Srgb, [4, 4, 1], &texels)?;
        let sampler = Sampler::new(device, Default::default())?;
        let material = BindGroup::new(lit::MaterialBindings { paint: paint.sampled(&sampler) });

        let vertices = &Vertices::new(device, &mesh())?;
        let indices: Vec<_> =
            (0..6).flat_map(|face| [0, 1, 2, 0, 2, 3].map(|corner| 4 * face + corner)).collect();
        let array = VertexArray::new(device, lit::PROGRAM, lit::VertexBuffers { vertices })?;
        let array = array.with_indices(&indices)?;
        Ok(Self { device: device.clone(), reloader, pipeline, uniforms, frame, material, array })
    }

    /// Takes up any edit to the shader code above.
    pub fn reload(&mut self) -> Result<(), Error> {
        let reloaded = self.reloader.recompile();
        reloaded.messages().for_each(|message| eprintln!("{message}"));
        if reloaded.changed(lit::PROGRAM) {
            self.pipeline = RenderPipeline::new(&self.device, self.reloader.current(lit::PROGRAM))?;
        }
        Ok(())
    }

    /// Fills the framebuffer that is bound, with the cube turned by `angle`.
    pub fn draw(&self, target: Target, [width, height]: [u32; 2], angle: f32) -> Result<(), Error> {
        let view = look_at_mat4(Vec3::new(3.0, 2.5, 4.5), Vec3::ZERO, Vec3::Y);
        let lens = perspective(0.7, width as f32 / height as f32, 0.1, 20.0);
        let sun = Lamp { toward: Vec3::new(1.0, 4.0, 2.0).normalize(), color: Vec3::ONE };
        self.uniforms
            .write(&lit::Frame { camera: lens * view * Mat4::from_rotation_y(angle), sun });
        // SAFETY: a device's context is current.
        unsafe {
            self.device.viewport(0, 0, width as i32, height as i32);
            self.device.enable(glow::CULL_FACE);
            self.device.clear(glow::COLOR_BUFFER_BIT);
        }
        self.pipeline.draw((&self.frame, &self.material), &self.array, Draw::new(target, 0..36))
    }
}
