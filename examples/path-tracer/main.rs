//! Traces paths through a room with ray queries, into `path-tracer.png` or `--png FILE`.

#[path = "../support/experimental.rs"]
mod experimental;
#[path = "../support/png.rs"]
mod png;
pub(crate) mod room;
mod structures;

use std::error::Error;

use clsl::wgpu::{BindGroup, ComputePipeline, Storage, Uniforms};
use glam::{UVec2, Vec4};

clsl::clsl! {
    #![glam]
    (include "examples/path-tracer/shaders.clsl")
}

const SIZE: [u32; 2] = [384; 2];
const PATHS: u32 = 48;

fn main() -> Result<(), Box<dyn Error>> {
    experimental::main("path-tracer", &tracer::PROGRAM, SIZE, |device, queue| {
        let sums = trace(device, queue, SIZE.into(), PATHS)?;
        let encoded = |sum: &Vec4| (255.0 * (sum / sum.w).powf(1.0 / 2.2)).round().to_array();
        Ok(sums.iter().flat_map(encoded).map(|channel| channel as u8).collect())
    })
}

/// For each pixel, the sum of the radiance along so many `paths`, and then their number.
pub(crate) fn trace(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    size: UVec2,
    paths: u32,
) -> Result<Vec<Vec4>, clsl::wgpu::Error> {
    let objects = room::objects();
    let faces: Vec<_> = objects.iter().flat_map(|object| object.faces.clone()).collect();
    let pixels = &Storage::with_length(device, size.element_product() as usize)?;
    let bindings = tracer::MaterialBindings {
        uniforms: &Uniforms::new(device, &tracer::Material { size, lamp: room::LAMP }),
        scene: &structures::build(device, queue, &objects),
        faces: &Storage::from_slice(device, &faces)?,
        pixels,
    };
    let (group, pipeline) =
        (BindGroup::new(device, bindings), ComputePipeline::new(device, tracer::PROGRAM)?);
    let workgroups = [size.x.div_ceil(8), size.y.div_ceil(8), 1];
    for pass in 0..paths {
        pipeline.dispatch(device, queue, (&group, &tracer::Push { pass }), workgroups)?;
    }
    Ok(pixels.read(device, queue)?.into_iter().map(Vec4::from).collect())
}
