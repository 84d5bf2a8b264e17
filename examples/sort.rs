//! Sorts a million keys on the GPU, by a radix sort on the standard library's workgroup scan.

use clsl::wgpu::{BindGroup, ComputePipeline, Error, Storage, Uniforms};

clsl::clsl! { (include "examples/sort.clsl") }

/// `keys` in rising order.
pub fn sort(device: &wgpu::Device, queue: &wgpu::Queue, keys: &[u32]) -> Result<Vec<u32>, Error> {
    let tiles = keys.len().div_ceil(TILE as usize);
    let buffers = [Storage::from_slice(device, keys)?, Storage::from_slice(device, keys)?];
    let counts = &Storage::from_slice(device, &vec![0; tiles * DIGITS as usize])?;
    let steps = [
        (ComputePipeline::new(device, count_digits::PROGRAM)?, tiles),
        (ComputePipeline::new(device, find_starts::PROGRAM)?, 1),
        (ComputePipeline::new(device, scatter::PROGRAM)?, tiles),
    ];
    // The passes are even in number, so the keys end where they began.
    for (pass, shift) in (0..u32::BITS).step_by(DIGIT_BITS as usize).enumerate() {
        let (from, to) = (&buffers[pass % 2], &buffers[1 - pass % 2]);
        let uniforms = &Uniforms::new(device, &sorting::Block { shift });
        let group = BindGroup::new(device, sorting::Bindings { uniforms, from, to, counts });
        for (pipeline, workgroups) in &steps {
            pipeline.dispatch(device, queue, &group, [*workgroups as u32, 1, 1])?;
        }
    }
    buffers[0].read(device, queue)
}

/// `count` keys in no order, from a xorshift generator.
pub fn shuffled_keys(count: usize) -> Vec<u32> {
    let next = |&key: &u32| {
        let key = key ^ key << 13;
        let key = key ^ key >> 17;
        Some(key ^ key << 5)
    };
    std::iter::successors(Some(0x9e37_79b9), next).take(count).collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let instance = wgpu::Instance::default();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let (keys, start) = (shuffled_keys(1_000_000), std::time::Instant::now());
    let sorted = sort(&device, &queue, &keys)?;
    println!("{} keys in {:.0?}, from {:?}", sorted.len(), start.elapsed(), &sorted[..4]);
    Ok(())
}
