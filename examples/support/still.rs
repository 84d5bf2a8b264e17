//! Draws one picture with wgpu, and saves it where `--png FILE` says.

use std::error::Error;

/// The format of the picture.
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Four bytes a pixel, from the top row down.
pub type Pixels = Result<Vec<u8>, Box<dyn Error>>;

/// Opens a device, and saves the picture of `size` that `draw` makes on it.
pub fn main(
    name: &str,
    size: [u32; 2],
    draw: impl FnOnce(&wgpu::Device, &wgpu::Queue) -> Pixels,
) -> Result<(), Box<dyn Error>> {
    let path = match &Vec::from_iter(std::env::args().skip(1))[..] {
        [] => format!("{name}.png"),
        [option, path] if option == "--png" => path.clone(),
        _ => return Err(format!("usage: {name} [--png FILE]").into()),
    };
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    println!("Drawing on {}.", adapter.get_info().name);
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    super::png::save(&path, size, &draw(&device, &queue)?)
}

/// What `record` draws over `background`.
pub fn draw(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    [width, height]: [u32; 2],
    background: wgpu::Color,
    record: impl FnOnce(&mut wgpu::RenderPass<'static>),
) -> Pixels {
    let picture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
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
    record(&mut pass.forget_lifetime());

    let row = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let rows = clsl::wgpu::Storage::<[u32]>::with_length(device, (row / 4 * height) as usize)?;
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
    let into = wgpu::TexelCopyBufferInfo { buffer: &rows, layout };
    encoder.copy_texture_to_buffer(picture.as_image_copy(), into, picture.size());
    queue.submit([encoder.finish()]);
    let rows = rows.read(device, queue)?;
    let pixels = rows.chunks(row as usize / 4).flat_map(|row| &row[..width as usize]);
    Ok(pixels.flat_map(|pixel| pixel.to_le_bytes()).collect())
}
