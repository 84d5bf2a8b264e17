//! A model in memory, all of whose indices are in range, and its pose at a moment.

use std::collections::HashMap;

use glam::{Mat4, Quat, Vec3, Vec4};
use gltf::animation::{Interpolation, Property};

use super::shaders::{AlphaMode, Corner, Influence, surface};

#[derive(Default)]
pub struct Model {
    /// The images that materials use, by their indices.
    pub pictures: HashMap<usize, Picture>,
    pub materials: Vec<Material>,
    pub meshes: Vec<Vec<Primitive>>,
    pub nodes: Vec<Node>,
    /// Each node with its parent, which comes before it.
    pub hierarchy: Vec<(usize, Option<usize>)>,
    /// What the scene shows.
    pub instances: Vec<Instance>,
    /// The channels of the first animation.
    pub channels: Vec<Channel>,
}

/// Red, green, blue and alpha bytes, from the top row down.
pub struct Picture {
    pub size: [u32; 2],
    pub texels: Vec<u8>,
}

#[derive(Clone)]
pub struct Map {
    pub picture: usize,
    pub sampler: wgpu::SamplerDescriptor<'static>,
}

pub struct Material {
    pub factors: surface::Material,
    pub alpha: AlphaMode,
    pub is_unlit: bool,
    pub is_double_sided: bool,
    pub color: Option<Map>,
    pub normal: Option<Map>,
    /// Roughness in green and metal in blue.
    pub finish: Option<Map>,
    pub occlusion: Option<Map>,
    pub emission: Option<Map>,
}

impl Material {
    pub fn maps(&self) -> impl Iterator<Item = &Map> {
        [&self.color, &self.normal, &self.finish, &self.occlusion, &self.emission]
            .into_iter()
            .flatten()
    }
}

/// A list of triangles.
pub struct Primitive {
    pub corners: Vec<Corner>,
    pub paints: Option<Vec<[f32; 4]>>,
    pub influences: Option<Vec<Influence>>,
    pub indices: Vec<u32>,
    pub material: usize,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

pub struct Instance {
    pub node: usize,
    pub mesh: usize,
    /// The node and the inverse bind matrix of each joint, if it has a skin.
    pub joints: Vec<(usize, Mat4)>,
}

pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    pub times: Vec<f32>,
    /// The incoming slope, the value and the outgoing slope at each time.
    pub keys: Vec<[Vec4; 3]>,
}

impl Channel {
    fn at(&self, seconds: f32) -> Vec4 {
        let after = self.times.partition_point(|&time| time <= seconds);
        let (from, to) = (after.saturating_sub(1), after.min(self.times.len() - 1));
        let ([_, start, outgoing], [incoming, end, _]) = (self.keys[from], self.keys[to]);
        let span = self.times[to] - self.times[from];
        let t = (seconds - self.times[from]) / span;
        match self.interpolation {
            _ if from == to => start,
            Interpolation::Step => start,
            Interpolation::Linear if self.property == Property::Rotation => {
                rotation(start).slerp(rotation(end), t).into()
            }
            Interpolation::Linear => start.lerp(end, t),
            Interpolation::CubicSpline => {
                let bend = span * t * (1.0 - t) * (outgoing * (1.0 - t) - incoming * t);
                start.lerp(end, t * t * (3.0 - 2.0 * t)) + bend
            }
        }
    }
}

pub fn rotation(components: Vec4) -> Quat {
    Quat::from_vec4(components.normalize_or(Vec4::W))
}

impl Instance {
    /// The matrix of each joint, from the `pose` of every node.
    pub fn joint_matrices(&self, pose: &[Mat4]) -> Vec<Mat4> {
        self.joints.iter().map(|&(node, unbind)| pose[node] * unbind).collect()
    }
}

impl Model {
    /// Where each node is in the world, `seconds` into the animation, which repeats.
    pub fn pose(&self, seconds: f32) -> Vec<Mat4> {
        let ends = self.channels.iter().filter_map(|channel| channel.times.last().copied());
        let (seconds, mut nodes) = (seconds % ends.fold(1e-6, f32::max), self.nodes.clone());
        for channel in &self.channels {
            let (node, value) = (&mut nodes[channel.node], channel.at(seconds));
            match channel.property {
                Property::Translation => node.translation = value.truncate(),
                Property::Rotation => node.rotation = rotation(value),
                _ => node.scale = value.truncate(),
            }
        }
        let mut pose = vec![Mat4::IDENTITY; nodes.len()];
        for &(node, parent) in &self.hierarchy {
            let Node { translation, rotation, scale } = nodes[node];
            let own = Mat4::from_scale_rotation_translation(scale, rotation, translation);
            pose[node] = parent.map_or(own, |parent| pose[parent] * own);
        }
        pose
    }

    /// The centre and the half size of a box around the model as its animation starts.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let (pose, mut low, mut high) = (self.pose(0.0), Vec3::INFINITY, Vec3::NEG_INFINITY);
        for instance in &self.instances {
            let joints = instance.joint_matrices(&pose);
            for primitive in &self.meshes[instance.mesh] {
                let influences = primitive.influences.as_ref().filter(|_| !joints.is_empty());
                for (index, corner) in primitive.corners.iter().enumerate() {
                    let placement = influences.map_or(pose[instance.node], |all| {
                        let Influence { joints: of, weights } = all[index];
                        (0..4).map(|i| joints[of[i] as usize] * weights[i]).sum()
                    });
                    let point = (placement * corner.position.extend(1.0)).truncate();
                    (low, high) = (low.min(point), high.max(point));
                }
            }
        }
        (low.midpoint(high), (high - low) / 2.0)
    }
}
