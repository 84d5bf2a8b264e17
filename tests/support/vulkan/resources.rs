//! What shaders are given: buffers, textures and storage images, and their descriptor sets.

use ash::vk;

use super::job::{Buffer, Job};

/// A resource at its place. What a shader may write is read back into it after a run.
#[derive(Clone, Debug)]
pub struct Binding {
    pub group: u32,
    pub binding: u32,
    pub resource: Resource,
}

#[derive(Clone, Debug)]
pub enum Resource {
    Uniform(Vec<u8>),
    Storage(Vec<u8>),
    Texture(Image, Sampler),
    StorageImage(Image),
    /// The storage image at this earlier position among the bindings, seen as a texture. Only a
    /// shader can give a multisampled image different samples: see `dispatch_each`.
    TextureOf(usize, Sampler),
    TexelBuffer(vk::Format, Vec<u8>),
    StorageTexelBuffer(vk::Format, Vec<u8>),
}

#[derive(Clone, Debug)]
pub struct Image {
    pub format: vk::Format,
    pub view: vk::ImageViewType,
    pub size: [u32; 3],
    /// Six for each cube.
    pub layers: u32,
    pub samples: u32,
    /// Each level's texels, tightly packed, layer after layer. A multisampled image has none, since
    /// it can't be copied: it starts as zeros and is not read back.
    pub levels: Vec<Vec<u8>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Sampler {
    /// Within a level; the nearest texel by default.
    pub filter: vk::Filter,
    /// Between levels; the nearest by default.
    pub mipmaps: vk::SamplerMipmapMode,
    /// Repeats by default.
    pub address: vk::SamplerAddressMode,
    pub compare: Option<vk::CompareOp>,
}

impl Binding {
    pub fn new(group: u32, binding: u32, resource: Resource) -> Self {
        Self { group, binding, resource }
    }

    /// A buffer's bytes, or those of an image's first level.
    pub fn bytes(&self) -> &[u8] {
        match &self.resource {
            Resource::Uniform(bytes)
            | Resource::Storage(bytes)
            | Resource::TexelBuffer(_, bytes)
            | Resource::StorageTexelBuffer(_, bytes) => bytes,
            Resource::Texture(image, _) | Resource::StorageImage(image) => &image.levels[0],
            Resource::TextureOf(..) => panic!("the bytes are those of the storage image"),
        }
    }
}

impl Image {
    /// A two-dimensional image of one level.
    pub fn flat(format: vk::Format, [width, height]: [u32; 2], texels: Vec<u8>) -> Self {
        let (view, size) = (vk::ImageViewType::TYPE_2D, [width, height, 1]);
        Self { format, view, size, layers: 1, samples: 1, levels: vec![texels] }
    }

    fn range(&self) -> vk::ImageSubresourceRange {
        let aspect = match self.format {
            vk::Format::D16_UNORM | vk::Format::D32_SFLOAT => vk::ImageAspectFlags::DEPTH,
            _ => vk::ImageAspectFlags::COLOR,
        };
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect);
        range.level_count(self.levels.len().max(1) as u32).layer_count(self.layers)
    }

    fn extent(&self, level: u32) -> vk::Extent3D {
        let [width, height, depth] = self.size.map(|side| (side >> level).max(1));
        vk::Extent3D { width, height, depth }
    }

    fn whole_level(&self, level: u32) -> [vk::BufferImageCopy; 1] {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(self.range().aspect_mask);
        let layers = layers.mip_level(level).layer_count(self.layers);
        [vk::BufferImageCopy::default().image_subresource(layers).image_extent(self.extent(level))]
    }
}

/// An image on the device, in the general layout.
#[derive(Clone, Copy)]
pub struct DeviceImage {
    handle: vk::Image,
    pub view: vk::ImageView,
}

#[derive(Clone, Copy)]
enum Made {
    Buffer(Buffer),
    Image(DeviceImage),
}

/// The bindings of a job, on the device.
pub struct Bound {
    pub layout: vk::PipelineLayout,
    sets: Vec<vk::DescriptorSet>,
    made: Vec<Made>,
}

impl Job {
    pub fn image(&mut self, image: &Image, usage: vk::ImageUsageFlags) -> DeviceImage {
        use vk::{ImageCreateFlags as Flags, ImageType as Kind, ImageViewType as View};
        let (device, commands, range) = (self.device, self.commands, image.range());
        let (kind, flags) = match image.view {
            View::TYPE_1D | View::TYPE_1D_ARRAY => (Kind::TYPE_1D, Flags::empty()),
            View::TYPE_3D => (Kind::TYPE_3D, Flags::empty()),
            View::CUBE | View::CUBE_ARRAY => (Kind::TYPE_2D, Flags::CUBE_COMPATIBLE),
            _ => (Kind::TYPE_2D, Flags::empty()),
        };
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(kind)
            .format(image.format)
            .extent(image.extent(0))
            .mip_levels(range.level_count)
            .array_layers(image.layers)
            .samples(vk::SampleCountFlags::from_raw(image.samples))
            .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        let filling = vk::ImageLayout::TRANSFER_DST_OPTIMAL;
        // SAFETY: the job owns all that the commands name, and the layer checks the copies' sizes.
        unsafe {
            let handle = self.own(device.create_image(&info, None), ash::Device::destroy_image);
            let memory = self.allocate(
                device.get_image_memory_requirements(handle),
                Default::default(),
                Default::default(),
            );
            device.bind_image_memory(handle, memory, 0).unwrap();
            self.transition(handle, range, [vk::ImageLayout::UNDEFINED, filling]);
            if image.levels.is_empty() && range.aspect_mask == vk::ImageAspectFlags::COLOR {
                device.cmd_clear_color_image(
                    commands,
                    handle,
                    filling,
                    &Default::default(),
                    &[range],
                );
            }
            for (level, texels) in (0..).zip(&image.levels) {
                let source = self.buffer(texels, vk::BufferUsageFlags::TRANSFER_SRC).handle;
                device.cmd_copy_buffer_to_image(
                    commands,
                    source,
                    handle,
                    filling,
                    &image.whole_level(level),
                );
            }
            self.transition(handle, range, [filling, vk::ImageLayout::GENERAL]);
            let view = vk::ImageViewCreateInfo::default().image(handle).view_type(image.view);
            let view = view.format(image.format).subresource_range(range);
            let view =
                self.own(device.create_image_view(&view, None), ash::Device::destroy_image_view);
            DeviceImage { handle, view }
        }
    }

    /// Copies the first level of `made`, which takes `size` bytes, to where the host can read it.
    pub fn download(&mut self, image: &Image, made: DeviceImage, size: usize) -> Buffer {
        let buffer = self.buffer(&vec![0; size], vk::BufferUsageFlags::TRANSFER_DST);
        let (source, region) = (vk::ImageLayout::TRANSFER_SRC_OPTIMAL, image.whole_level(0));
        self.transition(made.handle, image.range(), [vk::ImageLayout::GENERAL, source]);
        // SAFETY: the job owns both, and the layer checks the size.
        unsafe {
            self.device.cmd_copy_image_to_buffer(
                self.commands,
                made.handle,
                source,
                buffer.handle,
                &region,
            );
        }
        buffer
    }

    pub fn sampler(&mut self, sampler: Sampler) -> vk::Sampler {
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(sampler.filter)
            .min_filter(sampler.filter)
            .mipmap_mode(sampler.mipmaps)
            .address_mode_u(sampler.address)
            .address_mode_v(sampler.address)
            .address_mode_w(sampler.address)
            .compare_enable(sampler.compare.is_some())
            .compare_op(sampler.compare.unwrap_or_default())
            .max_lod(vk::LOD_CLAMP_NONE);
        // SAFETY: plain data.
        self.own(unsafe { self.device.create_sampler(&info, None) }, ash::Device::destroy_sampler)
    }

    /// Makes and fills the resources, and describes them to every stage.
    pub fn upload(&mut self, bindings: &[Binding]) -> Bound {
        let device = self.device;
        let groups = bindings.iter().map(|each| each.group + 1).max().unwrap_or(1);
        let entry = |each: &Binding| {
            let entry = vk::DescriptorSetLayoutBinding::default().binding(each.binding);
            entry
                .descriptor_type(kind(each))
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::ALL)
        };
        let sizes: Vec<_> = bindings
            .iter()
            .map(|each| vk::DescriptorPoolSize { ty: kind(each), descriptor_count: 1 })
            .collect();
        let spare =
            [vk::DescriptorPoolSize { ty: vk::DescriptorType::SAMPLER, descriptor_count: 1 }];
        // SAFETY: every structure outlives the call that reads it.
        let (layout, sets) = unsafe {
            let mut layouts = Vec::new();
            for group in 0..groups {
                let entries: Vec<_> =
                    bindings.iter().filter(|each| each.group == group).map(entry).collect();
                let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries);
                let made = device.create_descriptor_set_layout(&info, None);
                layouts.push(self.own(made, ash::Device::destroy_descriptor_set_layout));
            }
            let sizes = if sizes.is_empty() { &spare[..] } else { &sizes };
            let pool = vk::DescriptorPoolCreateInfo::default().max_sets(groups).pool_sizes(sizes);
            let pool = self.own(
                device.create_descriptor_pool(&pool, None),
                ash::Device::destroy_descriptor_pool,
            );
            let sets = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(pool)
                .set_layouts(&layouts);
            let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts);
            let layout = device.create_pipeline_layout(&layout, None);
            (
                self.own(layout, ash::Device::destroy_pipeline_layout),
                device.allocate_descriptor_sets(&sets).unwrap(),
            )
        };
        let mut made = Vec::new();
        for (position, each) in bindings.iter().enumerate() {
            let sampled = |other: &Binding| {
                matches!(other.resource, Resource::TextureOf(at, _)
                if at == position)
            };
            let also_sampled = bindings.iter().any(sampled);
            made.push(self.make(each, also_sampled, &made));
            self.describe(each, made[position], sets[each.group as usize]);
        }
        self.barrier();
        Bound { layout, sets, made }
    }

    fn make(&mut self, binding: &Binding, also_sampled: bool, earlier: &[Made]) -> Made {
        use vk::{BufferUsageFlags as Buffers, ImageUsageFlags as Images};
        let usage = match &binding.resource {
            Resource::Texture(image, _) => return Made::Image(self.image(image, Images::SAMPLED)),
            Resource::StorageImage(image) => {
                let sampled = if also_sampled { Images::SAMPLED } else { Images::empty() };
                return Made::Image(self.image(image, Images::STORAGE | sampled));
            }
            Resource::TextureOf(position, _) => return earlier[*position],
            Resource::Uniform(_) => Buffers::UNIFORM_BUFFER,
            Resource::Storage(_) => Buffers::STORAGE_BUFFER,
            Resource::TexelBuffer(..) => Buffers::UNIFORM_TEXEL_BUFFER,
            Resource::StorageTexelBuffer(..) => Buffers::STORAGE_TEXEL_BUFFER,
        };
        Made::Buffer(self.buffer(binding.bytes(), usage))
    }

    fn describe(&mut self, binding: &Binding, made: Made, set: vk::DescriptorSet) {
        let device = self.device;
        let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding.binding);
        let write = write.descriptor_type(kind(binding));
        // SAFETY: the set is not in use yet, and the job owns what it is given.
        let update =
            |write: vk::WriteDescriptorSet| unsafe { device.update_descriptor_sets(&[write], &[]) };
        match (made, &binding.resource) {
            (Made::Image(image), resource) => {
                let sampler = match *resource {
                    Resource::Texture(_, sampler) | Resource::TextureOf(_, sampler) => {
                        self.sampler(sampler)
                    }
                    _ => vk::Sampler::null(),
                };
                let image_layout = vk::ImageLayout::GENERAL;
                update(write.image_info(&[vk::DescriptorImageInfo {
                    sampler,
                    image_view: image.view,
                    image_layout,
                }]));
            }
            (
                Made::Buffer(buffer),
                &(Resource::TexelBuffer(format, _) | Resource::StorageTexelBuffer(format, _)),
            ) => {
                let info = vk::BufferViewCreateInfo::default().buffer(buffer.handle).format(format);
                // SAFETY: the buffer was made for texels.
                let view = unsafe { device.create_buffer_view(&info.range(vk::WHOLE_SIZE), None) };
                update(
                    write.texel_buffer_view(&[self.own(view, ash::Device::destroy_buffer_view)]),
                );
            }
            (Made::Buffer(Buffer { handle: buffer, .. }), _) => {
                update(write.buffer_info(&[vk::DescriptorBufferInfo {
                    buffer,
                    offset: 0,
                    range: vk::WHOLE_SIZE,
                }]));
            }
        }
    }

    pub fn bind(&self, bound: &Bound, point: vk::PipelineBindPoint, pipeline: vk::Pipeline) {
        // SAFETY: the pipeline was made with this layout.
        unsafe {
            self.device.cmd_bind_pipeline(self.commands, point, pipeline);
            self.device.cmd_bind_descriptor_sets(
                self.commands,
                point,
                bound.layout,
                0,
                &bound.sets,
                &[],
            );
        }
    }

    /// Runs the job, and reads back into `bindings` what shaders may have written.
    pub fn run_and_read(&mut self, bound: &Bound, bindings: &mut [Binding]) {
        let mut reads = Vec::new();
        for (binding, &made) in bindings.iter_mut().zip(&bound.made) {
            match (&mut binding.resource, made) {
                (
                    Resource::Storage(bytes) | Resource::StorageTexelBuffer(_, bytes),
                    Made::Buffer(buffer),
                ) => {
                    reads.push((buffer, bytes));
                }
                (Resource::StorageImage(image), Made::Image(made)) if !image.levels.is_empty() => {
                    reads.push((
                        self.download(image, made, image.levels[0].len()),
                        &mut image.levels[0],
                    ));
                }
                _ => {}
            }
        }
        self.run();
        reads.into_iter().for_each(|(buffer, bytes)| *bytes = self.read(buffer));
    }
}

fn kind(binding: &Binding) -> vk::DescriptorType {
    match binding.resource {
        Resource::Uniform(_) => vk::DescriptorType::UNIFORM_BUFFER,
        Resource::Storage(_) => vk::DescriptorType::STORAGE_BUFFER,
        Resource::Texture(..) | Resource::TextureOf(..) => {
            vk::DescriptorType::COMBINED_IMAGE_SAMPLER
        }
        Resource::StorageImage(_) => vk::DescriptorType::STORAGE_IMAGE,
        Resource::TexelBuffer(..) => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
        Resource::StorageTexelBuffer(..) => vk::DescriptorType::STORAGE_TEXEL_BUFFER,
    }
}
