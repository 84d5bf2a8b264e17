//! The hierarchy of nodes, what the scene shows, its skins and its first animation.

use glam::{Mat4, Vec3, Vec4};
use gltf::Document;
use gltf::animation::{Interpolation, Property};

use super::super::model::{Channel, Instance, Model, Node, rotation};
use super::accessors::Buffers;

/// Adds all of those to `model`, which has its meshes.
pub fn add(model: &mut Model, document: &Document, buffers: &Buffers) -> Result<(), String> {
    model.nodes.extend(document.nodes().map(|node| {
        let (translation, turn, scale) = node.transform().decomposed();
        Node {
            translation: translation.into(),
            rotation: rotation(turn.into()),
            scale: scale.into(),
        }
    }));
    let nodes = Vec::from_iter(document.nodes());
    model.hierarchy = hierarchy(&nodes)?;

    let scene = document.default_scene().or(document.scenes().next()).ok_or("it has no scene")?;
    let mut is_shown = vec![false; nodes.len()];
    scene.nodes().for_each(|root| is_shown[root.index()] = true);
    for &(node, parent) in &model.hierarchy {
        is_shown[node] |= parent.is_some_and(|parent| is_shown[parent]);
        let Some(mesh) = nodes[node].mesh().filter(|_| is_shown[node]) else { continue };
        let joints = nodes[node].skin().map_or(Ok(Vec::new()), |skin| joints(&skin, buffers))?;
        let influences = model.meshes[mesh.index()].iter().flat_map(|it| &it.influences).flatten();
        let last = influences.map(|it| it.joints.max_element() as usize).max();
        if let Some(last) = last.filter(|last| (1..=*last).contains(&joints.len())) {
            let count = joints.len();
            return Err(format!("node {node} has {count} joints, but its mesh uses joint {last}"));
        }
        model.instances.push(Instance { node, mesh: mesh.index(), joints });
    }
    for source in document.animations().take(1).flat_map(|animation| animation.channels()) {
        let channel = channel(&source, buffers).map_err(|why| format!("animation 0: {why}"))?;
        model.channels.push(channel);
    }
    Ok(())
}

/// Each node with its parent, which comes before it.
fn hierarchy(nodes: &[gltf::Node]) -> Result<Vec<(usize, Option<usize>)>, String> {
    let mut has_parent = vec![false; nodes.len()];
    for child in nodes.iter().flat_map(|node| node.children()).map(|child| child.index()) {
        if std::mem::replace(&mut has_parent[child], true) {
            return Err(format!("node {child} has two parents"));
        }
    }
    let mut all =
        Vec::from_iter((0..nodes.len()).filter(|&it| !has_parent[it]).map(|it| (it, None)));
    for next in 0..nodes.len() {
        let &(parent, _) = all.get(next).ok_or("a node is its own ancestor")?;
        all.extend(nodes[parent].children().map(|child| (child.index(), Some(parent))));
    }
    Ok(all)
}

fn joints(skin: &gltf::Skin, buffers: &Buffers) -> Result<Vec<(usize, Mat4)>, String> {
    let count = skin.joints().count();
    let matrices = match skin.inverse_bind_matrices() {
        Some(accessor) => buffers.floats(&accessor)?.iter().map(Mat4::from_cols_array).collect(),
        None => vec![Mat4::IDENTITY; count],
    };
    if matrices.len() < count {
        return Err(format!("skin {} has fewer matrices than joints", skin.index()));
    }
    Ok(skin.joints().map(|joint| joint.index()).zip(matrices).collect())
}

fn channel(source: &gltf::animation::Channel, buffers: &Buffers) -> Result<Channel, String> {
    let (sampler, property) = (source.sampler(), source.target().property());
    let times = buffers.floats::<1>(&sampler.input())?.into_flattened();
    let values: Vec<_> = match property {
        Property::MorphTargetWeights => return Err("morph targets are not supported".into()),
        Property::Rotation => {
            buffers.floats(&sampler.output())?.into_iter().map(Vec4::from_array).collect()
        }
        _ => buffers
            .floats(&sampler.output())?
            .into_iter()
            .map(|it| Vec3::from_array(it).extend(0.0))
            .collect(),
    };
    let keys: Vec<_> = match sampler.interpolation() {
        Interpolation::CubicSpline => values.as_chunks().0.to_vec(),
        _ => values.into_iter().map(|value| [Vec4::ZERO, value, Vec4::ZERO]).collect(),
    };
    if keys.len() != times.len() || !times.is_sorted() {
        return Err("a channel needs times in rising order, and a value for each".into());
    }
    let (node, interpolation) = (source.target().node().index(), sampler.interpolation());
    Ok(Channel { node, property, interpolation, times, keys })
}
