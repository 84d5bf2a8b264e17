//! A program that the driver has linked, and the binding of its resources.

use std::format;
use std::string::{String, ToString};
use std::vec;
use std::vec::Vec;

use glow::HasContext;

use super::objects::{Item, Owned};
use super::{Buffer, Device, Error, Gl, Sampler, SamplerOptions, TextureFormat};
use crate::{
    Access, Arguments, Binding, BindingKind, Given, Glsl, GlslUniform, GlslVersion, Group,
    MOST_PUSH_BYTES, Reflection, Specialized, Stage,
};

#[derive(Debug)]
pub(super) struct Linked {
    pub object: Owned<glow::Program>,
    pub program: &'static Reflection,
    pub glsl: Glsl,
    locations: Vec<(GlslUniform, glow::UniformLocation)>,
    pushed: Option<Buffer>,
    /// For the textures that are only fetched from, so that any format is complete.
    nearest: Sampler,
}

/// The texts of `program` that `device` takes.
fn choose(device: &Device, program: &Reflection) -> Result<Glsl, Error> {
    let own = [program.opengl().filter(|_| !device.is_es()), program.gles()];
    let mut all = own.into_iter().flatten();
    let Some(glsl) = all.clone().find(|it| device.has(it.version)) else {
        let target = if device.is_es() { ":gles" } else { ":opengl" };
        return Err(all.next_back().map_or(
            Error::NoGlsl { program: program.name(), target },
            |it| {
                device.lacks(format!(
                    "GLSL {}, for the program {}",
                    it.version.directive(),
                    program.name()
                ))
            },
        ));
    };
    match glsl.extensions.iter().find(|&&name| !device.supported_extensions().contains(name)) {
        Some(name) => Err(device.lacks(format!("{name}, for the program {}", program.name()))),
        None => Ok(glsl),
    }
}

fn compile(
    device: &Device,
    program: &Reflection,
    stage: Stage,
    text: &str,
) -> Result<Owned<glow::Shader>, Error> {
    let kind = match stage {
        Stage::Vertex => glow::VERTEX_SHADER,
        Stage::TessellationControl => glow::TESS_CONTROL_SHADER,
        Stage::TessellationEvaluation => glow::TESS_EVALUATION_SHADER,
        Stage::Geometry => glow::GEOMETRY_SHADER,
        Stage::Fragment => glow::FRAGMENT_SHADER,
        Stage::Compute => glow::COMPUTE_SHADER,
        _ => unreachable!("a program with a {stage} shader has no GLSL"),
    };
    // SAFETY: the context is current.
    unsafe {
        let shader = device.create_shader(kind).map_err(Error::Refused)?;
        let owned = Owned::new(device, shader, glow::Context::delete_shader);
        device.shader_source(shader, text);
        device.compile_shader(shader);
        match device.get_shader_compile_status(shader) {
            true => Ok(owned),
            false => Err(Error::Compile {
                program: program.name(),
                stage,
                log: device.get_shader_info_log(shader),
            }),
        }
    }
}

impl Linked {
    pub fn new<K>(device: &Device, specialized: Specialized<'_, K>) -> Result<Self, Error> {
        let program = specialized.program.reflection();
        let values = specialized.values()?;
        let definitions = values
            .enumerate()
            .map(|(id, (constant, bits))| constant.glsl_definition(id, bits).to_string());
        let (definitions, glsl) = (definitions.collect::<String>(), choose(device, program)?);
        // OpenGL ES links no vertex shader by itself.
        let is_alone = program.stages().eq([Stage::Vertex]);
        let blank = is_alone.then_some((Stage::Fragment, "\nvoid main() {}\n"));
        let bodies = glsl.texts.iter().map(|text| &text[text.find('\n').unwrap_or(0)..]);
        let shaders = program.stages().zip(bodies).chain(blank).map(|(stage, body)| {
            let text = format!("#version {}\n{definitions}#line 1{body}", glsl.version.directive());
            compile(device, program, stage, &text)
        });
        let shaders = shaders.collect::<Result<Vec<_>, _>>()?;

        // SAFETY: the context is current, and the shaders are its own.
        let (object, locations) = unsafe {
            let raw = device.create_program().map_err(Error::Refused)?;
            let object = Owned::new(device, raw, glow::Context::delete_program);
            shaders.iter().for_each(|shader| device.attach_shader(raw, shader.raw));
            device.link_program(raw);
            if !device.get_program_link_status(raw) {
                return Err(Error::Link {
                    program: program.name(),
                    log: device.get_program_info_log(raw),
                });
            }
            let locate =
                |&it: &GlslUniform| Some((it, device.get_uniform_location(raw, it.variable())?));
            (object, glsl.uniforms.iter().filter_map(locate).collect())
        };
        let room =
            program.push_range().map(|range| (range.size.next_multiple_of(16) as usize, u64::MAX));
        let pushed = room.map(|room| Buffer::packed(device, room, |_| ())).transpose()?;
        let nearest = Sampler::new(device, SamplerOptions::default())?;
        let linked = Self { object, program, glsl, locations, pushed, nearest };
        if glsl.version == GlslVersion::Es300 {
            linked.bind_by_name()?;
        }
        Ok(linked)
    }

    /// Gives each block and texture its slot, which GLSL ES 3.00 can't say for itself.
    fn bind_by_name(&self) -> Result<(), Error> {
        let (gl, raw) = (&self.object.device, self.object.raw);
        // SAFETY: the context is current, and the program is linked.
        gl.checked(|| unsafe {
            gl.use_program(Some(raw));
            for (slot, name) in self.glsl.slots.iter().filter_map(|it| Some((it, it.name?))) {
                if let Some(Binding { count, .. }) =
                    slot.binding.filter(|it| it.kind != BindingKind::UniformBlock)
                {
                    let units =
                        Vec::from_iter((slot.index as i32..).take(count.unwrap_or(1) as usize));
                    gl.uniform_1_i32_slice(gl.get_uniform_location(raw, name).as_ref(), &units);
                } else if let Some(block) = gl.get_uniform_block_index(raw, name) {
                    gl.uniform_block_binding(raw, block, slot.index);
                }
            }
            Ok(())
        })
    }

    /// Where one of the texts' own uniforms is, if they use it.
    pub fn location(&self, uniform: GlslUniform) -> Option<&glow::UniformLocation> {
        self.locations.iter().find(|it| it.0 == uniform).map(|it| &it.1)
    }

    /// Makes the program current, and binds what it uses of `arguments`.
    pub fn set(&self, arguments: &impl Arguments<Gl>) -> Result<(), Error> {
        self.program.check_arguments(arguments)?;
        let mut groups = [None; Group::ALL.len()];
        let Ok(()) = arguments.each(&mut |given| {
            match (given, &self.pushed) {
                (Given::Group(_, index, group), _) => groups[index as usize] = Some(group),
                (Given::Push(_, block), Some(buffer)) => {
                    let mut room = [0; MOST_PUSH_BYTES];
                    let packed = block.pack(&mut room);
                    buffer.overwrite(0, packed.len(), |bytes| bytes.copy_from_slice(packed));
                }
                (Given::Push(..), None) => {}
            }
            Ok::<_, std::convert::Infallible>(())
        });
        let (gl, mut levels) = (&self.object.device, vec![]);
        // SAFETY: the context is current, and the program is linked.
        unsafe { gl.use_program(Some(self.object.raw)) };
        for slot in self.glsl.slots.iter().filter(|slot| slot.name.is_some()) {
            let Some(binding @ Binding { group, .. }) = slot.binding else {
                let buffer = self.pushed.as_ref().map(Buffer::raw);
                // SAFETY: the context is current.
                unsafe { gl.bind_buffer_base(glow::UNIFORM_BUFFER, slot.index, buffer) };
                continue;
            };
            let items = groups[group as usize].and_then(|it| it.items(binding.number));
            for (index, item) in (slot.index..).zip(items.unwrap_or_default()) {
                self.bind(binding.kind, index, item);
                if let Item::View(view, _) = item
                    && !matches!(binding.kind, BindingKind::Image(..))
                    && self.location(GlslUniform::Levels).is_some()
                {
                    levels.resize(index as usize, 0);
                    levels.push(view.count as i32);
                }
            }
        }
        if !levels.is_empty() {
            // SAFETY: the program is current.
            unsafe { gl.uniform_1_i32_slice(self.location(GlslUniform::Levels), &levels) };
        }
        Ok(())
    }

    fn bind(&self, kind: BindingKind, index: u32, item: &Item) {
        let gl = &self.object.device;
        let is_block = kind == BindingKind::UniformBlock;
        let target = if is_block { glow::UNIFORM_BUFFER } else { glow::SHADER_STORAGE_BUFFER };
        // SAFETY: the context is current, the objects are alive, and a window is in its buffer.
        unsafe {
            match (item, kind) {
                (Item::Buffer(buffer), _) => gl.bind_buffer_base(target, index, Some(buffer.raw())),
                (Item::Window(all, chosen), _) => {
                    let (offset, size) = (*chosen as i32 * all.stride as i32, all.size as i32);
                    gl.bind_buffer_range(target, index, Some(all.buffer.raw()), offset, size);
                }
                (Item::View(view, _), BindingKind::Image(_, format, _)) => {
                    let (level, format) =
                        (view.level as i32, TextureFormat::from(format).internal_format());
                    gl.bind_image_texture(
                        index,
                        Some(view.raw()),
                        level,
                        true,
                        0,
                        glow::READ_WRITE,
                        format,
                    );
                }
                (Item::View(view, sampler), _) => {
                    gl.active_texture(glow::TEXTURE0 + index);
                    gl.bind_texture(view.target, Some(view.raw()));
                    gl.bind_sampler(index, Some(sampler.as_ref().unwrap_or(&self.nearest).raw()));
                }
            }
        }
    }

    /// Lets the commands that follow see what the program has written to its resources.
    pub fn publish_writes(&self) {
        let mut used = self.glsl.slots.iter().filter_map(|slot| slot.name.and(slot.binding));
        let writes = used.any(|binding| match binding.kind {
            BindingKind::StorageBuffer(access) | BindingKind::Image(.., access) => {
                access != Access::Read
            }
            _ => false,
        });
        if writes {
            // SAFETY: the context is current, and has compiled a program with storage.
            unsafe { self.object.device.memory_barrier(glow::ALL_BARRIER_BITS) };
        }
    }
}
