//! Draws one picture with wgpu, and saves it where `--png FILE` says.

#[path = "capture.rs"]
mod capture;

use std::error::Error;

/// The format of the picture.
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Four bytes a pixel, from the top row down.
pub type Pixels = Result<Vec<u8>, Box<dyn Error>>;

/// Opens a device, and saves the picture of `size` that `draw` makes on it.
pub fn main(
    name: &str,
    size: [u32; 2],
    draw: impl AsyncFnOnce(&wgpu::Device, &wgpu::Queue) -> Pixels,
) -> Result<(), Box<dyn Error>> {
    let path = super::png::path(name)?;
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    println!("Drawing on {}.", adapter.get_info().name);
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    super::png::save(&path, size, &pollster::block_on(draw(&device, &queue))?)
}

/// What `record` draws over `background`.
pub async fn draw(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    size: [u32; 2],
    background: wgpu::Color,
    record: impl FnOnce(&mut wgpu::RenderPass<'static>) -> Result<(), clsl::wgpu::Error>,
) -> Pixels {
    capture::capture((device, queue), size, FORMAT, |picture| {
        let mut encoder = device.create_command_encoder(&Default::default());
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &picture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(background),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        record(&mut pass.forget_lifetime())?;
        queue.submit([encoder.finish()]);
        Ok(())
    })
    .await
}
