//! Primitives, as lists of triangles that have normals.

use glam::{Vec3, Vec4};
use gltf::Semantic;
use gltf::mesh::Mode;

use super::super::model::Primitive;
use super::super::shaders::{Corner, Influence};
use super::accessors::{Buffers, LONGEST};

pub fn primitive(
    source: &gltf::Primitive,
    material: usize,
    buffers: &Buffers,
) -> Result<Primitive, String> {
    if source.morph_targets().len() > 0 {
        return Err("morph targets are not supported".into());
    }
    if source.get(&Semantic::Joints(1)).is_some() {
        return Err("more than four joints for a vertex are not supported".into());
    }
    let count = source.get(&Semantic::Positions).ok_or("it has no positions")?.count();
    if let Some((name, _)) = source.attributes().find(|(_, accessor)| accessor.count() != count) {
        return Err(format!("it has {count} positions, but not as many of {}", name.to_string()));
    }
    // Each attribute is widened to four components.
    let attribute = |name, width, rest: Vec4| -> Result<Option<Vec<Vec4>>, String> {
        let Some(accessor) = source.get(&name) else { return Ok(None) };
        let widen = |all: &[f64]| {
            Vec4::from(std::array::from_fn(|i| all.get(i).map_or(rest[i], |&it| it as f32)))
        };
        Ok(Some(buffers.numbers(&accessor, width)?.chunks(width).map(widen).collect()))
    };
    let or_zeros = |name, width| {
        attribute(name, width, Vec4::ZERO).map(|it| it.unwrap_or_else(|| vec![Vec4::ZERO; count]))
    };
    let (positions, normals) = (or_zeros(Semantic::Positions, 3)?, or_zeros(Semantic::Normals, 3)?);
    let (first, second) =
        (or_zeros(Semantic::TexCoords(0), 2)?, or_zeros(Semantic::TexCoords(1), 2)?);
    let tangents = or_zeros(Semantic::Tangents, 4)?;
    let corners = (0..count).map(|i| Corner {
        position: positions[i].truncate(),
        normal: normals[i].truncate(),
        tangent: tangents[i],
        uvs: Vec4::new(first[i].x, first[i].y, second[i].x, second[i].y),
    });
    let channels = source.get(&Semantic::Colors(0)).map_or(4, |it| it.dimensions().multiplicity());
    let paints = attribute(Semantic::Colors(0), channels.clamp(3, 4), Vec4::ONE)?;
    let joints = attribute(Semantic::Joints(0), 4, Vec4::ZERO)?;
    let influences =
        joints.zip(attribute(Semantic::Weights(0), 4, Vec4::ZERO)?).map(|(joints, weights)| {
            let pairs = joints.into_iter().zip(weights);
            pairs
                .map(|(joints, weights)| Influence { joints: joints.as_uvec4(), weights })
                .collect()
        });
    let primitive = Primitive {
        corners: corners.collect(),
        paints: paints.map(|all| all.into_iter().map(Vec4::into).collect()),
        influences,
        indices: triangles(source, count, buffers)?,
        material,
    };
    match source.get(&Semantic::Normals) {
        Some(_) => Ok(primitive),
        None if primitive.indices.len() <= LONGEST => Ok(faceted(primitive)),
        None => Err(format!("without normals, it can have {} triangles at most", LONGEST / 3)),
    }
}

/// Three indices for each triangle of a primitive that has `count` vertices.
fn triangles(
    source: &gltf::Primitive,
    count: usize,
    buffers: &Buffers,
) -> Result<Vec<u32>, String> {
    let all: Vec<u32> = match source.indices() {
        Some(accessor) => buffers.numbers(&accessor, 1)?.into_iter().map(|it| it as u32).collect(),
        None => (0..count as u32).collect(),
    };
    if let Some(index) = all.iter().find(|&&index| index as usize >= count) {
        return Err(format!("it has {count} vertices, so {index} is no index of one"));
    }
    let threes = all.windows(3);
    match source.mode() {
        _ if all.len() < 3 => Err("it has too few vertices for a triangle".into()),
        Mode::Triangles => Ok(all[..all.len() / 3 * 3].to_vec()),
        Mode::TriangleStrip => Ok(threes
            .enumerate()
            .flat_map(|(i, it)| [it[0], it[1 + i % 2], it[2 - i % 2]])
            .collect()),
        Mode::TriangleFan => Ok(threes.flat_map(|it| [it[1], it[2], all[0]]).collect()),
        other => Err(format!("it draws {other:?}, and only triangles are supported")),
    }
}

/// `primitive` with corners of its own for each triangle, which have that triangle's normal.
fn faceted(primitive: Primitive) -> Primitive {
    fn picked<T: Copy>(all: &[T], indices: &[u32]) -> Vec<T> {
        indices.iter().map(|&index| all[index as usize]).collect()
    }
    let Primitive { corners, paints, influences, indices, material } = primitive;
    let mut corners = picked(&corners, &indices);
    for triangle in corners.as_chunks_mut().0 {
        let [a, b, c] = triangle.map(|corner| corner.position);
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
        *triangle = triangle.map(|corner| Corner { normal, tangent: Vec4::ZERO, ..corner });
    }
    Primitive {
        corners,
        paints: paints.map(|all| picked(&all, &indices)),
        influences: influences.map(|all| picked(&all, &indices)),
        indices: (0..indices.len() as u32).collect(),
        material,
    }
}
