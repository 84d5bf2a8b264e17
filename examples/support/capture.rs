//! Takes a picture of what is drawn with wgpu.

use std::error::Error;

/// The pixels that `draw` leaves in a new texture, four bytes each and from the top row down.
pub async fn capture(
    (device, queue): (&wgpu::Device, &wgpu::Queue),
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    draw: impl FnOnce(&wgpu::Texture) -> Result<(), Box<dyn Error>>,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let picture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    draw(&picture)?;

    let row = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    // WebGL2 has no storage buffers, and this one is only copied.
    let rows =
        clsl::wgpu::Storage::<[u32]>::from_buffer(device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (row * height).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        }));
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
    let into = wgpu::TexelCopyBufferInfo { buffer: &rows, layout };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(picture.as_image_copy(), into, picture.size());
    queue.submit([encoder.finish()]);
    let rows = rows.read_async(device, queue)?.await?;
    let pixels = rows.chunks(row as usize / 4).flat_map(|row| &row[..width as usize]);
    Ok(pixels.flat_map(|pixel| pixel.to_le_bytes()).collect())
}
