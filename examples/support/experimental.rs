//! Opens a device with features that wgpu calls experimental, and saves one picture.

use std::error::Error;

/// Saves the picture of `size` that `draw` makes, or says what the adapter lacks for `program`.
pub fn main(
    name: &str,
    program: &clsl::Reflection,
    size: [u32; 2],
    draw: impl FnOnce(&wgpu::Device, &wgpu::Queue) -> Result<Vec<u8>, Box<dyn Error>>,
) -> Result<(), Box<dyn Error>> {
    let path = super::png::path(name)?;
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (adapter_name, lacking) =
        (adapter.get_info().name, clsl::wgpu::required_features(program) - adapter.features());
    if !lacking.is_empty() {
        return Err(format!("{adapter_name} can't run this, because it lacks {lacking}").into());
    }
    println!("Drawing on {adapter_name}.");
    let mut descriptor = clsl::wgpu::device_descriptor(&[program]);
    // SAFETY: wgpu asks us to accept that these features may have faults.
    #[allow(unsafe_code)]
    unsafe {
        descriptor.experimental_features = wgpu::ExperimentalFeatures::enabled()
    };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
    super::png::save(&path, size, &draw(&device, &queue)?)
}
