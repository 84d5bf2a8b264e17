//! What a test gives a shader, and the dispatch of a compute program.

use std::fmt;

use super::values::pack_constant;
use clsl_core::Compilation;
use clsl_core::execute::{Comparison, Executable, Sampler};
use clsl_core::ir::Module;
use clsl_core::passes::specialize;
use clsl_core::types::{Data, Types};
use clsl_runtime::Layout::{Std140, Std430};
use clsl_runtime::{
    self as runtime, Program, PushBlock, Stage, Stored, Tailed, Type, UniformBlock, VertexData,
};

use super::inputs::{Block, Held, INSTANCES, Inputs, Store};
use super::{Error, ErrorKind, Image, compiled, vertices};

/// The uniforms, resources and settings for running a shader on the CPU.
///
/// Inputs are identified by their names in shader code, and the type parameters name shader types,
/// as they do for packing. A uniform that you do not set has its `:value`, or is zero. If a name or
/// type does not match the shader, running it returns an error.
///
/// ```
/// clsl::clsl! {
///     (define-shader scale (:compute :workgroup-size (4))
///         (&uniform (by :float) (numbers (:array :float) :storage :read-write))
///       (let ((i (local-invocation-index)))
///         (setf (aref numbers i) (* by (aref numbers i)))))
///     (define-program scale :compute scale)
/// }
///
/// let mut numbers = [1.0, 2.0];
/// clsl::cpu::Run::new()
///     .uniform::<f32>("by", 3.0)
///     .slice_mut::<f32>("numbers", &mut numbers)
///     .dispatch(scale::PROGRAM, [1, 1, 1])?;
/// assert_eq!(numbers, [3.0, 6.0]);
/// # Ok::<(), clsl::cpu::Error>(())
/// ```
#[must_use]
pub struct Run<'a> {
    pub(super) inputs: Inputs<'a>,
    pub(super) step_limit: u64,
    pub(super) depth_test: Option<Comparison>,
    pub(super) cull_back: bool,
}

/// The value of an element of `T`'s tail.
type Element<T> = <<T as Tailed>::Element as Stored>::Value;

impl<'a> Run<'a> {
    /// Creates a run with no uniforms or resources.
    pub fn new() -> Self {
        Self {
            inputs: Inputs::default(),
            step_limit: 20_000_000,
            depth_test: None,
            cull_back: false,
        }
    }

    /// Sets a whole uniform block, such as a program's `Material` or a declared group's `Block`.
    pub fn block<T: UniformBlock>(mut self, block: &T) -> Self {
        let bytes = packed(T::SIZE, |bytes| runtime::pack_uniforms(block, bytes));
        self.inputs.blocks.push((Some(T::GROUP), Block { slots: T::SLOTS, bytes }));
        self
    }

    /// Sets all the push constants, from a program's `Push`.
    pub fn push<T: PushBlock>(mut self, block: &T) -> Self {
        let bytes = packed(T::SIZE, |bytes| runtime::pack_push(block, bytes));
        self.inputs.blocks.push((None, Block { slots: T::SLOTS, bytes }));
        self
    }

    /// Sets one uniform, push constant or specialization constant by name. This overrides the value
    /// from [`block`](Self::block) or [`push`](Self::push).
    pub fn uniform<T: Stored>(self, name: &str, value: T::Value) -> Self {
        let bytes = [Std140, Std430].map(|layout| {
            packed(runtime::value_size::<T>(layout), |bytes| {
                runtime::pack_value::<T>(&value, layout, bytes)
            })
        });
        self.with(name, Held::Uniform { ty: T::TYPE.to_string(), bytes })
    }

    #[doc(hidden)]
    pub fn uniform_data(self, types: &Types, uniform: &clsl_core::Uniform, data: &Data) -> Self {
        let bytes = [Std140, Std430].map(|layout| pack_constant(types, uniform.ty, layout, data));
        self.with(&uniform.name, Held::Uniform { ty: types.designator(uniform.ty), bytes })
    }

    /// Binds a read-only storage buffer that holds one value.
    pub fn value<T: Stored>(self, name: &str, value: &T::Value) -> Self {
        self.buffer(name, T::TYPE, of_value::<T>(value), None)
    }

    /// Binds a writable storage buffer that holds one value. `value` is updated after each
    /// successful run.
    pub fn value_mut<T: Stored + 'a>(self, name: &str, value: &'a mut T::Value) -> Self {
        let bytes = of_value::<T>(value);
        let store =
            |bytes: &[u8]| *value = runtime::unpack_value::<T>(Std430, bytes).unwrap_or(*value);
        self.buffer(name, T::TYPE, bytes, Some(Box::new(store)))
    }

    /// Binds a read-only storage buffer that holds a runtime-sized array.
    pub fn slice<T: Stored>(self, name: &str, values: &[T::Value]) -> Self {
        self.buffer(name, Type::Array(const { &T::TYPE }, None), of_slice::<T>(values), None)
    }

    /// Binds a writable storage buffer that holds a runtime-sized array. `values` is updated after
    /// each successful run.
    pub fn slice_mut<T: Stored + 'a>(self, name: &str, values: &'a mut [T::Value]) -> Self {
        let bytes = of_slice::<T>(values);
        let store = |bytes: &[u8]| fill(values, runtime::unpack_slice::<T>(Std430, bytes));
        self.buffer(name, Type::Array(const { &T::TYPE }, None), bytes, Some(Box::new(store)))
    }

    /// Binds a read-only storage buffer that holds a struct ending in a runtime-sized array.
    pub fn with_tail<T: Tailed>(self, name: &str, head: &T, tail: &[Element<T>]) -> Self {
        self.buffer(name, T::TYPE, of_tailed(head, tail), None)
    }

    /// Binds a writable storage buffer that holds a struct ending in a runtime-sized array. Both
    /// parts are updated after each successful run.
    pub fn with_tail_mut<T: Tailed>(
        self,
        name: &str,
        head: &'a mut T,
        tail: &'a mut [Element<T>],
    ) -> Self {
        let bytes = of_tailed(head, tail);
        let store = |bytes: &[u8]| {
            if let Some((new, elements)) = runtime::unpack_with_tail::<T>(bytes) {
                *head = new;
                fill(tail, elements);
            }
        };
        self.buffer(name, T::TYPE, bytes, Some(Box::new(store)))
    }

    /// Binds a texture with its sampler.
    pub fn texture(self, name: &str, image: &'a Image, sampler: Sampler) -> Self {
        self.textures(name, &[image], sampler)
    }

    /// Binds an array of textures, which share one sampler.
    pub fn textures(self, name: &str, images: &[&'a Image], sampler: Sampler) -> Self {
        self.with(name, Held::Textures(images.into(), sampler))
    }

    /// Gives the acceleration structure called `name` the triangles of `scene`.
    pub fn scene(self, name: &str, scene: &'a super::Scene) -> Self {
        self.with(name, Held::Scene(scene))
    }

    /// Binds a sampler that is declared apart from any texture.
    pub fn sampler(self, name: &str, sampler: Sampler) -> Self {
        self.samplers(name, &[sampler])
    }

    /// Binds an array of samplers.
    pub fn samplers(self, name: &str, samplers: &[Sampler]) -> Self {
        self.with(name, Held::Samplers(samplers.into()))
    }

    /// Binds a storage image. `image` is updated after each successful run.
    pub fn image(self, name: &str, image: &'a mut Image) -> Self {
        self.with(name, Held::Image(image))
    }

    /// Supplies the `Instance` values for a draw, which also sets the number of instances.
    pub fn instances<V: VertexData>(mut self, instances: &[V]) -> Self {
        self.inputs.give(INSTANCES.into(), vertices::held(instances));
        self
    }

    /// Supplies the vertex buffer of an input that has a `:buffer` of its own. If the input also
    /// has `:layout :std430`, use [`slice`](Self::slice) instead.
    pub fn vertices<V: VertexData>(self, name: &str, elements: &[V]) -> Self {
        self.with(name, vertices::held(elements))
    }

    /// Sets how many steps one invocation may take before the run fails. The default is 20 million.
    ///
    /// A step is about one scalar operation. Invocations that wait for each other share the limit.
    pub fn step_limit(self, step_limit: u64) -> Self {
        Self { step_limit, ..self }
    }

    /// Turns on the depth test for draws. A fragment that passes also writes its depth.
    pub fn depth_test(self, comparison: Comparison) -> Self {
        Self { depth_test: Some(comparison), ..self }
    }

    /// Turns on back-face culling, which drops triangles that are clockwise on the canvas.
    pub fn cull_back(self) -> Self {
        Self { cull_back: true, ..self }
    }

    /// Runs a compute program, with the given number of workgroups along each axis.
    pub fn dispatch<K>(&mut self, program: Program<K>, workgroups: [u32; 3]) -> Result<(), Error> {
        let (compilation, program) = compiled_of(program)?;
        let shader = self.executable((compilation, program), stage(program, Stage::Compute)?)?;
        (self.inputs).bind(compilation, program, |resources| shader.dispatch(workgroups, resources))
    }

    /// `module`, a stage of `program`, with the specialization constants that were given.
    pub(super) fn executable(
        &self,
        (compilation, program): (&Compilation, &clsl_core::Program),
        module: &Module,
    ) -> Result<Executable, Error> {
        let (mut module, constants) =
            (module.clone(), self.inputs.constants(&compilation.types, program)?);
        specialize(&mut module, |id| *constants.get(id as usize)?);
        let mut executable =
            Executable::new(&module).map_err(|error| Error::of(error, &compilation.sources))?;
        executable.step_limit = self.step_limit;
        Ok(executable)
    }

    fn buffer(self, name: &str, ty: Type, bytes: Vec<u8>, store: Option<Store<'a>>) -> Self {
        self.with(name, Held::Buffer { ty: ty.to_string(), bytes, store })
    }

    fn with(mut self, name: &str, held: Held<'a>) -> Self {
        self.inputs.give(name.to_lowercase(), held);
        self
    }
}

impl Default for Run<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Run<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.inputs.given.iter().map(|(name, _)| name).collect();
        f.debug_struct("Run").field("given", &names).finish_non_exhaustive()
    }
}

pub(super) fn compiled_of<K>(
    program: Program<K>,
) -> Result<(&'static Compilation, &'static clsl_core::Program), Error> {
    let missing = || Error::new(ErrorKind::Unsupported, "the program was built without its source");
    let compilation = compiled::compilation(program.origin().ok_or_else(missing)?);
    Ok((compilation, compiled::program(compilation, program.name())?))
}

pub(super) fn stage(program: &clsl_core::Program, stage: Stage) -> Result<&Module, Error> {
    program.modules.iter().find(|module| module.stage == Some(stage)).ok_or_else(|| {
        let name = program.interface.name.to_uppercase();
        Error::given(format!("this needs a {stage} shader, and the program {name} has none"))
    })
}

pub(super) fn of_value<T: Stored>(value: &T::Value) -> Vec<u8> {
    packed(runtime::value_size::<T>(Std430), |bytes| runtime::pack_value::<T>(value, Std430, bytes))
}

fn of_slice<T: Stored>(values: &[T::Value]) -> Vec<u8> {
    let size = runtime::slice_size::<T>(values.len(), Std430);
    packed(size, |bytes| runtime::pack_slice::<T>(values, Std430, bytes))
}

fn of_tailed<T: Tailed>(head: &T, tail: &[Element<T>]) -> Vec<u8> {
    let size = runtime::size_with_tail::<T>(tail.len());
    packed(size, |bytes| runtime::pack_with_tail(head, tail, bytes))
}

fn packed(size: usize, pack: impl FnOnce(&mut [u8])) -> Vec<u8> {
    let mut bytes = vec![0; size];
    pack(&mut bytes);
    bytes
}

fn fill<T>(places: &mut [T], values: impl Iterator<Item = T>) {
    places.iter_mut().zip(values).for_each(|(place, value)| *place = value);
}
