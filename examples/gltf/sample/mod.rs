//! The model that is shown when none is named. It has each kind of material.

pub mod writer;

use std::f32::consts::{PI, TAU};

use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

use self::writer::Writer;

pub fn glb() -> Vec<u8> {
    let mut file = Writer::default();
    file.document["extensionsUsed"] = json!(["KHR_materials_emissive_strength"]);
    floor(&mut file);
    balls(&mut file);
    screens(&mut file);
    tentacle(&mut file);
    file.glb()
}

/// The `u` and `v` of each vertex of a grid.
fn grid([columns, rows]: [u16; 2]) -> Vec<[f32; 2]> {
    let share = |step: u16, steps: u16| f32::from(step) / f32::from(steps);
    (0..=rows)
        .flat_map(|y| (0..=columns).map(move |x| [share(x, columns), share(y, rows)]))
        .collect()
}

/// A primitive whose vertices have the position and the normal that `shape` gives a grid's.
pub fn sheet(
    file: &mut Writer,
    size @ [columns, rows]: [u16; 2],
    shape: impl Fn(f32, f32) -> [Vec3; 2],
) -> Value {
    let (uvs, row) = (grid(size), columns + 1);
    let [positions, normals] =
        [0, 1].map(|i| Vec::from_iter(uvs.iter().map(|&[u, v]| shape(u, v)[i].to_array())));
    let cells = (0..rows).flat_map(|y| (0..columns).map(move |x| y * row + x));
    let indices =
        Vec::from_iter(cells.flat_map(|at| [0, row, 1, 1, row, row + 1].map(|it| [at + it])));
    json!({
        "attributes": {
            "POSITION": file.floats(&positions),
            "NORMAL": file.floats(&normals),
            "TEXCOORD_0": file.floats(&uvs),
        },
        "indices": file.shorts(&indices),
    })
}

/// A square of side 2 that faces +z.
pub fn square(file: &mut Writer) -> Value {
    sheet(file, [1, 1], |u, v| [Vec3::new(2.0 * u - 1.0, 1.0 - 2.0 * v, 0.0), Vec3::Z])
}

/// Shows `primitive` in `material`, at a `node` that has no mesh yet.
pub fn place(file: &mut Writer, mut primitive: Value, material: Value, mut node: Value) {
    primitive["material"] = file.add("materials", material).into();
    node["mesh"] = file.add("meshes", json!({ "primitives": [primitive] })).into();
    file.show(node);
}

fn floor(file: &mut Writer) {
    let tile = |at: f32| (8.0 * at).fract() * 2.0 - 1.0;
    let color = file.texture(128, |u, v| match ((8.0 * u) as u8 + (8.0 * v) as u8) % 2 {
        0 => [0.62, 0.60, 0.56, 1.0],
        _ => [0.34, 0.37, 0.42, 1.0],
    });
    let bevels = file.texture(256, |u, v| {
        let normal = Vec3::new(tile(u).powi(15), -tile(v).powi(15), 1.0).normalize();
        (normal / 2.0 + 0.5).extend(1.0).into()
    });
    let material = json!({
        "pbrMetallicRoughness": {
            "baseColorTexture": color, "metallicFactor": 0, "roughnessFactor": 0.5,
        },
        "normalTexture": bevels,
    });
    let shape = sheet(file, [1, 1], |u, v| [Vec3::new(7.0 * u - 3.5, 0.0, 4.4 * v - 2.2), Vec3::Y]);
    place(file, shape, material, json!({}));
}

fn balls(file: &mut Writer) {
    let ball = sheet(file, [40, 20], |u, v| {
        let normal = Quat::from_rotation_y(TAU * u) * Quat::from_rotation_x(PI * v) * Vec3::Y;
        [0.5 * normal, normal]
    });
    let plain = |color: [f32; 3], metal: f32, roughness: f32| {
        json!({ "pbrMetallicRoughness": {
            "baseColorFactor": Vec3::from(color).extend(1.0).to_array(),
            "metallicFactor": metal, "roughnessFactor": roughness,
        }})
    };
    let is_band = |v: f32| (9.0 * v) as u8 % 2 == 1;
    let mut banded = plain([0.3, 0.6, 0.9], 1.0, 1.0);
    let bands = file
        .texture(64, |_, v| if is_band(v) { [1.0, 0.3, 1.0, 1.0] } else { [0.5, 0.9, 0.0, 1.0] });
    banded["pbrMetallicRoughness"]["metallicRoughnessTexture"] = bands.clone();
    banded["occlusionTexture"] = bands;
    let mut lamp = plain([0.05; 3], 0.0, 0.4);
    lamp["emissiveTexture"] =
        file.texture(64, |u, v| [f32::from(is_band(v) && (12.0 * u).fract() < 0.7); 4]);
    lamp["emissiveFactor"] = json!([1.0, 0.35, 0.08]);
    lamp["extensions"] = json!({ "KHR_materials_emissive_strength": { "emissiveStrength": 14 } });
    let all =
        [plain([0.8, 0.08, 0.06], 0.0, 0.3), plain([1.0, 0.77, 0.34], 1.0, 0.35), banded, lamp];
    for (material, x) in all.into_iter().zip([-2.4, -0.8, 0.8, 2.4]) {
        place(file, ball.clone(), material, json!({ "translation": [x, 0.5, 1.1] }));
    }
}

/// A lattice that is cut out, and a pane that is blended.
fn screens(file: &mut Writer) {
    let holes = file.texture(128, |u, v| {
        let [x, y] = [u, v].map(|at| (5.0 * at).fract() - 0.5);
        [0.35, 0.7, 0.4, (4.0 * x.hypot(y) - 1.0).clamp(0.0, 1.0)]
    });
    let lattice = json!({
        "pbrMetallicRoughness": { "baseColorTexture": holes, "metallicFactor": 0 },
        "alphaMode": "MASK", "doubleSided": true,
    });
    let pane = json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.2, 0.5, 1.0, 0.45], "metallicFactor": 0, "roughnessFactor": 0.2,
        },
        "alphaMode": "BLEND", "doubleSided": true,
    });
    for (material, x) in [(lattice, -2.0), (pane, 2.0)] {
        let shape = square(file);
        place(file, shape, material, json!({ "translation": [x, 1, -0.8] }));
    }
}

/// A cone with coloured vertices, which a chain of joints bends to and fro.
fn tentacle(file: &mut Writer) {
    const JOINTS: u16 = 5;
    const STEP: f32 = 0.6;
    let size = [20, 30];
    let mut cone = sheet(file, size, |u, v| {
        let outward = Quat::from_rotation_y(TAU * u) * Vec3::Z;
        [0.4 * v.sqrt() * outward + (1.0 - v) * STEP * f32::from(JOINTS) * Vec3::Y, outward]
    });
    let heights = Vec::from_iter(grid(size).into_iter().map(|[_, v]| 1.0 - v));
    let colors = heights.iter().map(|&up| [0.25 + 0.7 * up, 0.1 + 0.5 * up * up, 0.7 - 0.6 * up]);
    let along = heights
        .iter()
        .map(|up| (up * f32::from(JOINTS) - 0.5).clamp(0.0, f32::from(JOINTS) - 1.001));
    let joints = along.clone().map(|at| [at as u16, at as u16 + 1, 0, 0]);
    let weights = along.map(|at| [1.0 - at.fract(), at.fract(), 0.0, 0.0]);
    cone["attributes"]["COLOR_0"] = file.floats(&Vec::from_iter(colors)).into();
    cone["attributes"]["JOINTS_0"] = file.shorts(&Vec::from_iter(joints)).into();
    cone["attributes"]["WEIGHTS_0"] = file.floats(&Vec::from_iter(weights)).into();

    let mut chain = vec![file.add("nodes", json!({ "translation": [0, STEP, 0] }))];
    for _ in 2..JOINTS {
        chain.insert(
            0,
            file.add("nodes", json!({ "translation": [0, STEP, 0], "children": [chain[0]] })),
        );
    }
    let channels = Vec::from_iter(
        chain
            .iter()
            .map(|node| json!({ "sampler": 0, "target": { "node": node, "path": "rotation" } })),
    );
    chain.insert(0, file.show(json!({ "translation": [0, 0, -0.8], "children": [chain[0]] })));
    let unbind =
        (0..JOINTS).map(|i| Mat4::from_translation(-STEP * f32::from(i) * Vec3::Y).to_cols_array());
    let unbind = file.floats(&Vec::from_iter(unbind));
    let skin = file.add("skins", json!({ "joints": chain, "inverseBindMatrices": unbind }));

    let times = Vec::from_iter((0..=16u8).map(|i| [f32::from(i) / 4.0]));
    let turns = times
        .iter()
        .map(|[time]| Quat::from_rotation_z(0.35 * (time * TAU / 4.0).sin()).to_array());
    let sampler =
        json!({ "input": file.floats(&times), "output": file.floats(&Vec::from_iter(turns)) });
    file.add("animations", json!({ "samplers": [sampler], "channels": channels }));
    let material =
        json!({ "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0.4 } });
    place(file, cone, material, json!({ "skin": skin }));
}
