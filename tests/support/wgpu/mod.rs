//! Runs WGSL through wgpu, on a device that one test binary shares. It takes the Vulkan harness's
//! descriptions of resources and draws, so that one test serves both. Include it beside that one:
//! `#[path = "../support/wgpu/mod.rs"] mod webgpu;`.
//!
//! Each text that is run is [`check`]ed first. An error of wgpu's fails the test that caused it.

// Each test binary uses its own part.
#![allow(dead_code, unused_imports)]

pub mod compilers;
mod resources;
mod run;
pub mod webgl2;

use std::sync::LazyLock;

use clsl_core::ir::{Module, Stage};
use clsl_core::target;
use clsl_core::wgsl::Wgsl;
pub use compilers::check;
pub use resources::{can_bind, read_texture, texture_format};
pub use run::{dispatch, dispatch_each, draw};

/// A device with its adapter and its queue.
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

/// The shared device, which has all that its adapter has.
pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| open(true));
    &GPU
}

/// Another, with only the features and limits that WebGPU promises, as a game opens one.
pub fn plain_gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| open(false));
    &GPU
}

/// Another, as a game opens one for `program`; or the error that says what the adapter lacks.
pub fn gpu_for(program: &clsl::Reflection) -> Result<Gpu, clsl::wgpu::Error> {
    let adapter = adapter();
    clsl::wgpu::check_features(program, adapter.features())?;
    let mut wanted = clsl::wgpu::device_descriptor(&[program]);
    // SAFETY: if these features have faults, a test fails.
    #[allow(unsafe_code)]
    unsafe {
        wanted.experimental_features = wgpu::ExperimentalFeatures::enabled()
    };
    let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).unwrap();
    Ok(Gpu { adapter, device, queue })
}

fn adapter() -> wgpu::Adapter {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle_from_env()
    });
    pollster::block_on(instance.request_adapter(&Default::default()))
        .expect("no adapter: run the tests with tests/run, or install mesa-vulkan-drivers")
}

fn open(with_everything: bool) -> Gpu {
    let (adapter, mut wanted) = (adapter(), wgpu::DeviceDescriptor::default());
    if with_everything {
        wanted.required_features = adapter.features() - wgpu::Features::all_experimental_mask();
        wanted.required_limits = adapter.limits();
    }
    let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).unwrap();
    Gpu { adapter, device, queue }
}

/// The WGSL of verified modules whose positions are in Vulkan's clip space.
pub fn translate(modules: &[&Module]) -> Result<Wgsl, target::Error> {
    let modules: Vec<_> = modules.iter().copied().cloned().collect();
    let pipeline = target::Pipeline {
        modules: &modules,
        clip_space: Some(clsl::ClipSpace::YDown),
        ..Default::default()
    };
    match target::Target::Wgpu.compile_pipeline(&pipeline)?.remove(0) {
        target::Code::Wgsl(wgsl) => Ok(wgsl),
        other => panic!("{other:?} is not WGSL"),
    }
}
