//! Floats buoys on the shaders' own waves.

use glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use glam::{Mat4, Quat, Vec3, Vec3Swizzles};

clsl::clsl! {
    #![glam]
    (include "examples/ocean/shaders.clsl")
    (declaim (native surface))
}

pub struct Buoy {
    pub position: Vec3,
    up: Vec3,
    rising: f32,
}

impl Buoy {
    pub fn pose(&self) -> Mat4 {
        Mat4::from_rotation_translation(Quat::from_rotation_arc(Vec3::Y, self.up), self.position)
    }
}

pub struct Ocean {
    pub seconds: f32,
    pub buoys: [Buoy; 4],
}

impl Default for Ocean {
    fn default() -> Self {
        let buoy =
            |[x, z]: [f32; 2]| Buoy { position: Vec3::new(x, 0.0, z), up: Vec3::Y, rising: 0.0 };
        Self { seconds: 0.0, buoys: [[-2.5, 1.5], [2.0, 2.5], [0.5, -2.0], [-8.0, -6.0]].map(buoy) }
    }
}

impl Ocean {
    /// Lets a short time pass. The water pushes a buoy up by as much of it as is submerged,
    /// and drags it along.
    pub fn advance(&mut self, seconds: f32) {
        let before = native::surface::Resources { seconds: self.seconds };
        self.seconds += seconds;
        let now = native::surface::Resources { seconds: self.seconds };
        for buoy in &mut self.buoys {
            let (height, normal) = native::surface(buoy.position.xz(), &now);
            let swell = height - native::surface(buoy.position.xz(), &before).0;
            let submerged = (0.5 + (height - buoy.position.y) / 0.9).clamp(0.0, 1.0);
            let drag = 16.0 * submerged * (swell - seconds * buoy.rising);
            buoy.rising += seconds * 9.8 * (2.0 * submerged - 1.0) + drag;
            buoy.position.y += seconds * buoy.rising;
            buoy.up = buoy.up.lerp(normal, 4.0 * seconds).normalize();
        }
    }

    /// The uniforms of a picture that is `aspect` times as wide as it is high.
    pub fn view(&self, aspect: f32) -> world::Block {
        let eye = Vec3::new(0.0, 3.0, 9.0);
        let world_clip =
            perspective(0.7, aspect, 0.5, 200.0) * look_at_mat4(eye, Vec3::Y * 0.6, Vec3::Y);
        world::Block { world_clip, eye, seconds: self.seconds }
    }
}
