//! What is in the scene, and where it is at each moment.

use std::f32::consts::{PI, TAU};

use clsl::packed::{Snorm16, Unorm8};
use glam::camera::rh::proj::directx::{orthographic, perspective};
use glam::camera::rh::view::look_at_mat4;
use glam::{Affine3A, Quat, Vec2, Vec3};

use super::shaders::shading::Finish;
use super::shaders::view::camera;
use super::shaders::{BONES, Corner, Prop, Skin, skeleton};

/// Triangles, and where they stand.
pub struct Model {
    pub corners: Vec<Corner>,
    pub indices: Vec<u16>,
    pub props: Vec<Prop>,
}

const ARM_LENGTH: f32 = 2.6;
const BONE_LENGTH: f32 = ARM_LENGTH / BONES as f32;

/// The surface that `profile` sweeps around the y axis. It gives a radius and a height for each
/// number from 0 to 1, from the bottom up.
fn turned(profile: impl Fn(f32) -> Vec2, props: Vec<Prop>) -> Model {
    const STEPS: u16 = 40;
    let grid = |side| (0..side).flat_map(move |ring| (0..side).map(move |step| (ring, step)));
    let corner = |(ring, step)| {
        let [along, around] = [ring, step].map(|at| f32::from(at) / f32::from(STEPS));
        let tangent = profile((along + 1e-3).min(1.0)) - profile((along - 1e-3).max(0.0));
        let turn = |flat: Vec2| Quat::from_rotation_y(TAU * around) * flat.extend(0.0);
        let normal = turn(-tangent.perp().normalize()).extend(0.0).to_array().map(Snorm16::new);
        Corner { position: turn(profile(along)), normal }
    };
    let quad = |(ring, step)| {
        [0, 1, STEPS + 1, 1, STEPS + 2, STEPS + 1].map(|it| it + ring * (STEPS + 1) + step)
    };
    Model {
        corners: grid(STEPS + 1).map(corner).collect(),
        indices: grid(STEPS).flat_map(quad).collect(),
        props,
    }
}

fn prop(at: Vec3, color: [f32; 3], metal: f32, roughness: f32) -> Prop {
    Prop {
        placement: Affine3A::from_translation(at),
        finish: Finish { color: color.into(), metal, roughness },
    }
}

pub fn ground() -> Model {
    turned(
        |along| Vec2::new(60.0 * (1.0 - along), 0.0),
        vec![prop(Vec3::ZERO, [0.2, 0.2, 0.22], 0.0, 0.8)],
    )
}

/// A ring of balls, gold and painted by turns, that grow rougher all the way round.
pub fn balls() -> Model {
    let ball = |index: u8| {
        let share = f32::from(index) / 14.0;
        let at = Quat::from_rotation_y(TAU * share) * Vec3::new(3.0, 0.5, 0.0);
        let paint = [0.0, 1.0, 2.0].map(|third| 0.3 + 0.28 * (TAU * (share + third / 3.0)).cos());
        let (color, metal) =
            if index.is_multiple_of(2) { ([1.0, 0.76, 0.33], 1.0) } else { (paint, 0.0) };
        prop(at, color, metal, 0.1 + 0.5 * share)
    };
    turned(|along| 0.5 * Vec2::from_angle(PI * (along - 0.5)), (0..14).map(ball).collect())
}

/// An arm that tapers to a point, and how its corners follow its bones.
pub fn arm() -> (Model, Vec<Skin>) {
    let profile = |along: f32| Vec2::new(0.38 * (1.0 - along).powf(0.7), ARM_LENGTH * along);
    let model = turned(profile, vec![prop(Vec3::ZERO, [0.02, 0.3, 0.28], 0.0, 0.25)]);
    let skin = |corner: &Corner| {
        let bone = (corner.position.y / BONE_LENGTH - 0.5).clamp(0.0, BONES as f32 - 1.0);
        let upper = Unorm8::new(bone.fract());
        Skin {
            joints: [bone.floor() as u8, bone.ceil() as u8],
            weights: [Unorm8(u8::MAX - upper.0), upper],
        }
    };
    let skins = model.corners.iter().map(skin).collect();
    (model, skins)
}

/// The arm's bones, through which a wave runs, and where its tip is.
pub fn pose(seconds: f32) -> (skeleton::Block, Vec3) {
    let mut bone = Affine3A::IDENTITY;
    let bones = std::array::from_fn(|index| {
        let (joint, phase) =
            (Vec3::Y * BONE_LENGTH * index as f32, 1.5 * seconds - 0.7 * index as f32);
        let bend =
            Quat::from_scaled_axis(Vec3::new(phase.sin(), 0.0, phase.cos()) * 0.06 * index as f32);
        bone *= Affine3A::from_rotation_translation(bend, joint - bend * joint);
        bone
    });
    (skeleton::Block { bones }, bone.transform_point3(Vec3::Y * ARM_LENGTH))
}

/// The camera, which circles the scene, and the sun.
pub fn view(seconds: f32, aspect: f32) -> camera::Block {
    let eye = Quat::from_rotation_y(0.1 * seconds) * Vec3::new(0.0, 2.9, 8.4);
    let world_clip =
        perspective(0.62, aspect, 0.5, 100.0) * look_at_mat4(eye, Vec3::Y * 1.1, Vec3::Y);
    let sunward = Vec3::new(-0.75, 0.55, 0.35).normalize();
    let world_sun = orthographic(-5.0, 5.0, -5.0, 5.0, 1.0, 80.0)
        * look_at_mat4(8.0 * sunward, Vec3::ZERO, Vec3::Y);
    camera::Block { world_clip, clip_world: world_clip.inverse(), world_sun, eye, sunward }
}
