//! What a program tells a pipeline, as static data. Names are those of shader code, in lower case.

use crate::record::record;
use crate::{
    Access, Binding, Feature, Glsl, Group, ImageFormat, Parameter, PipelineKind, PushRange,
    ShaderTable, SpecializationConstant, Stage, StageLimits, Stages, Step, Type, VertexBuffer,
    VertexInput, VulkanVersion, WgpuFeature, keywords,
};

/// A compiled program's code, and everything needed to create a pipeline for it.
///
/// Each generated `PROGRAM` dereferences to one. Use the methods: the fields are only for generated
/// code. Names are spelled as in shader code, in lower case.
///
/// ```
/// use clsl::Group;
///
/// clsl::clsl! {
///     (define-shader shade :fragment ((uv :vec2) &uniform (tint :vec4) (paint :sampler2d))
///       (* tint (sample paint uv)))
///     (define-program card :fragment shade)
/// }
///
/// assert_eq!(card::PROGRAM.uniforms()[0].name, "tint");
/// assert_eq!(card::PROGRAM.uniform_block_size(Group::Material), 16);
/// let paint = &card::PROGRAM.resources()[0];
/// assert_eq!((paint.group, paint.binding), (Group::Material, 1));
/// ```
#[derive(Debug)]
pub struct Reflection {
    #[doc(hidden)]
    pub name: &'static str,
    #[doc(hidden)]
    pub documentation: Option<&'static str>,
    #[doc(hidden)]
    pub shaders: &'static [Shader],
    #[doc(hidden)]
    pub workgroup_size: Option<[u32; 3]>,
    #[doc(hidden)]
    pub workgroup_constants: [Option<&'static str>; 3],
    #[doc(hidden)]
    pub patch_size: Option<u32>,
    #[doc(hidden)]
    pub shader_table: Option<ShaderTable>,
    #[doc(hidden)]
    pub features: &'static [Feature],
    #[doc(hidden)]
    pub vertex_inputs: &'static [VertexInput],
    /// Each buffer's stride, and its step unless it is the buffer of `Vertex` values.
    #[doc(hidden)]
    pub vertex_strides: &'static [(u32, Option<Step>)],
    #[doc(hidden)]
    pub push_range: Option<PushRange>,
    #[doc(hidden)]
    pub constants: &'static [SpecializationConstant],
    #[doc(hidden)]
    pub uniforms: &'static [Uniform],
    #[doc(hidden)]
    pub block_sizes: &'static [(Group, u32)],
    #[doc(hidden)]
    pub resources: &'static [Resource],
    #[doc(hidden)]
    pub bindings: &'static [Binding],
    #[doc(hidden)]
    pub parameters: &'static [Parameter],
    #[doc(hidden)]
    pub wgsl: Result<Wgsl, &'static str>,
    #[doc(hidden)]
    pub opengl: Option<Glsl>,
    #[doc(hidden)]
    pub gles: Option<Glsl>,
    #[doc(hidden)]
    pub linkage: Option<crate::Linkage>,
}

impl Reflection {
    /// Returns the program's name.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Returns the program's documentation string.
    pub const fn documentation(&self) -> Option<&'static str> {
        self.documentation
    }

    /// Returns the kind of pipeline that the program makes.
    pub const fn kind(&self) -> PipelineKind {
        match self.shaders.first() {
            Some(first) => first.stage.pipeline(),
            None => PipelineKind::Graphics,
        }
    }

    /// Returns the layout of the shader binding table, if this is a ray-tracing program.
    pub const fn shader_table(&self) -> Option<ShaderTable> {
        self.shader_table
    }

    /// Returns the program's shaders, in pipeline order.
    pub const fn shaders(&self) -> &'static [Shader] {
        self.shaders
    }

    /// Returns the program's stages, in pipeline order.
    pub fn stages(&self) -> impl ExactSizeIterator<Item = Stage> + use<> {
        self.shaders.iter().map(|shader| shader.stage)
    }

    /// Returns the name of the shader for `stage`, if the program has that stage.
    pub fn shader_name(&self, stage: Stage) -> Option<&'static str> {
        self.shader(stage).map(|shader| shader.name)
    }

    /// Returns the SPIR-V for `stage`, if the program has that stage. The entry point is `main`.
    pub fn spirv(&self, stage: Stage) -> Option<&'static [u32]> {
        self.shader(stage).map(|shader| shader.spirv)
    }

    /// Returns the program's code for wgpu, or the reason why WGSL can't express it.
    pub const fn wgsl(&self) -> Result<Wgsl, &'static str> {
        self.wgsl
    }

    /// Returns how the host's WGSL joins this, if it is a `define-module`.
    pub const fn linkage(&self) -> Option<crate::Linkage> {
        self.linkage
    }

    /// Its code for OpenGL, if its `:targets` name `:opengl`.
    pub const fn opengl(&self) -> Option<Glsl> {
        self.opengl
    }

    /// Its code for OpenGL ES and WebGL2, if its `:targets` name `:gles` or `:gles-3.0`.
    pub const fn gles(&self) -> Option<Glsl> {
        self.gles
    }

    /// Returns the workgroup size of the first stage, if that is a compute, task or mesh shader.
    pub const fn workgroup_size(&self) -> Option<[u32; 3]> {
        self.workgroup_size
    }

    /// Returns how many workgroups to dispatch along each axis to run at least `invocations`.
    ///
    /// If you set a specialization constant that is the workgroup's size, call
    /// [`Specialized::workgroups_for`](crate::Specialized::workgroups_for) instead.
    pub fn workgroups_for(&self, invocations: [u32; 3]) -> [u32; 3] {
        let size = self.workgroup_size.unwrap_or([1; 3]);
        [0, 1, 2].map(|axis| invocations[axis].div_ceil(size[axis]))
    }

    /// Returns the number of vertices per input patch, if the program uses tessellation.
    pub const fn patch_size(&self) -> Option<u32> {
        self.patch_size
    }

    /// The oldest version of Vulkan that runs it.
    pub const fn vulkan_version(&self) -> VulkanVersion {
        match self.shaders.first() {
            Some(shader) => VulkanVersion::of(shader.spirv),
            None => VulkanVersion::V1_1,
        }
    }

    /// Returns the optional Vulkan device features that the program needs.
    pub const fn features(&self) -> &'static [Feature] {
        self.features
    }

    /// Returns the vertex shader's inputs, sorted by buffer and then by location.
    pub const fn vertex_inputs(&self) -> &'static [VertexInput] {
        self.vertex_inputs
    }

    /// Returns the layout of the vertex buffer in each slot. `step` is the step mode for the buffer
    /// of `Vertex` values.
    pub fn vertex_buffers(&self, step: Step) -> impl Iterator<Item = VertexBuffer> + use<> {
        let inputs = self.vertex_inputs.chunk_by(|one, next| one.buffer == next.buffer);
        inputs.zip(self.vertex_strides).map(move |(inputs, &(stride, own))| VertexBuffer {
            stride,
            step: own.unwrap_or(step),
            inputs,
        })
    }

    /// Returns the program's push constants, if it has any.
    pub const fn push_range(&self) -> Option<PushRange> {
        self.push_range
    }

    /// Returns the program's specialization constants, in order of their ids.
    pub const fn constants(&self) -> &'static [SpecializationConstant] {
        self.constants
    }

    /// Returns the members of all the uniform blocks, sorted by group and then by offset.
    pub const fn uniforms(&self) -> &'static [Uniform] {
        self.uniforms
    }

    /// Returns the size of `group`'s uniform block in bytes, or 0 if it has none.
    pub fn uniform_block_size(&self, group: Group) -> u32 {
        self.block_sizes.iter().find(|(each, _)| *each == group).map_or(0, |&(_, size)| size)
    }

    /// Returns the textures, storage images and storage buffers, sorted by group and then by
    /// binding.
    pub const fn resources(&self) -> &'static [Resource] {
        self.resources
    }

    /// Returns all the bindings for Vulkan, sorted by group and then by number.
    pub const fn bindings(&self) -> &'static [Binding] {
        self.bindings
    }

    /// Returns the bindings for Vulkan one group at a time, from group 0 to the last that has any.
    pub fn layout_entries(&self) -> impl Iterator<Item = &'static [Binding]> + use<> {
        by_group(self.bindings)
    }

    /// Returns the generated types that feed the program.
    pub const fn parameters(&self) -> &'static [Parameter] {
        self.parameters
    }

    fn shader(&self, stage: Stage) -> Option<&'static Shader> {
        self.shaders.iter().find(|shader| shader.stage == stage)
    }
}

fn by_group(bindings: &'static [Binding]) -> impl Iterator<Item = &'static [Binding]> {
    let count = bindings.last().map_or(0, |last| last.group.index() + 1);
    let start = move |index| bindings.partition_point(|each| each.group.index() < index);
    (0..count).map(move |index| &bindings[start(index)..start(index + 1)])
}

record! {
    /// One stage of a program.
    #[derive(Clone, Copy)]
    pub struct Shader {
        /// The pipeline stage.
        pub stage: Stage,
        /// The shader's name.
        pub name: &'static str,
        /// The shader's SPIR-V, whose entry point is `main`.
        pub spirv: &'static [u32],
    }
}

impl core::fmt::Debug for Shader {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "{} {} ({} words)", self.stage, self.name, self.spirv.len())
    }
}

record! {
    /// A program's code for wgpu.
    #[derive(Clone, Copy, Debug)]
    pub struct Wgsl {
        /// The WGSL source of all the stages. Each [entry point](crate::EntryPoint) is named after
        /// its stage, such as `vertex`, `fragment` or `compute`.
        pub text: &'static str,
        /// The bindings that the WGSL declares, sorted by group and then by number.
        pub bindings: &'static [Binding],
        /// The optional wgpu features that the WGSL needs.
        pub features: &'static [WgpuFeature],
        /// The contents of the buffer to bind at the [`Tables`](crate::BindingKind::Tables)
        /// binding, if there is one.
        pub tables: &'static [u32],
        /// The device limits that the WGSL's stages need.
        pub limits: StageLimits,
    }
}

impl Wgsl {
    /// Returns the directives to put before the WGSL when running in a browser. This is empty for
    /// most programs.
    pub fn browser_directives(&self) -> &'static str {
        WgpuFeature::browser_directives(self.features)
    }

    /// Returns the bindings one group at a time, from group 0 to the last that has any.
    pub fn layout_entries(&self) -> impl Iterator<Item = &'static [Binding]> + use<> {
        by_group(self.bindings)
    }
}

record! {
    /// A member of a uniform block.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Uniform {
        /// The name in shader code, including any asterisks.
        pub name: &'static str,
        /// The shader type.
        pub ty: Type,
        /// The bind group whose block contains the uniform.
        pub group: Group,
        /// The offset in the block, in bytes.
        pub offset: u32,
        /// The uniform's `:documentation`.
        pub documentation: Option<&'static str>,
        /// The uniform's `:metadata`, as pairs of a key without its colon and a value as Lisp text.
        pub metadata: &'static [(&'static str, &'static str)],
    }
}

keywords! {
    /// The category of a [`Resource`].
    #[non_exhaustive]
    pub enum ResourceKind {
        Texture = "texture",
        Image = "image",
        StorageBuffer = "storage-buffer",
        Sampler = "sampler",
        AccelerationStructure = "acceleration-structure",
    }
}

record! {
    /// A texture, a storage image, a sampler, a storage buffer or an acceleration structure.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Resource {
        /// The name in shader code, including any asterisks.
        pub name: &'static str,
        /// The shader type. For a storage buffer, this is the type of its contents.
        pub ty: Type,
        /// The bind group that contains the resource.
        pub group: Group,
        /// The binding number. Unless `:binding` gives it, resources are numbered from 1.
        pub binding: u32,
        /// Whether shaders may read it, write it or both. Textures are read-only.
        pub access: Access,
        /// The texel format, if this is a storage image.
        pub format: Option<ImageFormat>,
        /// The name and binding number of the sampler, if this is a texture with a `:sampler`.
        pub sampler: Option<(&'static str, u32)>,
        /// The index of its input attachment, if this is a subpass input.
        pub attachment: Option<u32>,
        /// The stages that declare or use the resource.
        pub stages: Stages,
        /// The resource's `:documentation`.
        pub documentation: Option<&'static str>,
    }
}

impl Resource {
    /// Returns the category of the resource, or of each element if it is an array of resources.
    pub const fn kind(&self) -> ResourceKind {
        match self.ty {
            Type::Texture(_) | Type::Array(Type::Texture(_), _) => ResourceKind::Texture,
            Type::Image(_) | Type::Array(Type::Image(_), _) => ResourceKind::Image,
            Type::AccelerationStructure => ResourceKind::AccelerationStructure,
            Type::Sampler { .. } | Type::Array(Type::Sampler { .. }, _) => ResourceKind::Sampler,
            _ => ResourceKind::StorageBuffer,
        }
    }
}
