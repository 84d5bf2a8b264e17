//! Compiles shaders as a test runs, binds their resources where the reflection says, and runs them.

use std::fmt::Debug;

use clsl::bytemuck::{self, Pod};
use clsl_core::execute::{Executable, Resources};
use clsl_core::glsl::Glsl;
use clsl_core::source::{NoFiles, Source};
use clsl_core::target::Target;
use clsl_core::{Compilation, Program, ProgramCode};

use crate::opengl::{self, Orientation};
use crate::vulkan::{self, Binding, Draw, Resource, VertexBuffer, vk};
use crate::{portability, webgpu};

/// Whether wgpu can express a program, as Vulkan can. It is held to this, so that it is not left
/// out unnoticed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum On {
    Both,
    Vulkan,
}

/// The vertex shader of a fragment shader that has none: one triangle over the whole target.
const COVER: &str = "
    (define-shader vertex :vertex ()
      (vec4 (if (= (vertex-index) 1) 3 -1) (if (= (vertex-index) 2) 3 -1) 0 1))";

pub fn compilation(text: &str) -> Compilation {
    clsl_core::compile(clsl_core::Request::new(vec![Source::new("test.clsl", text)], &mut NoFiles))
}

/// The last program of `text`, which must compile without a warning.
#[track_caller]
pub fn compile(text: &str) -> Program {
    let mut compilation = compilation(text);
    let said: Vec<_> = compilation.diagnostics.iter().map(ToString::to_string).collect();
    assert!(said.is_empty(), "{text}\n{}", said.join("\n"));
    compilation.programs.pop().expect("the text defines a program")
}

/// The program of `shaders`, each of which is named for its stage.
#[track_caller]
pub fn program_of(shaders: &str) -> Program {
    let has = |text: &str, name| text.contains(&format!("(define-shader {name} "));
    let is_bare = has(shaders, "fragment") && !has(shaders, "vertex");
    let text = format!("{shaders}{}", if is_bare { COVER } else { "" });
    let names =
        ["vertex", "control", "evaluation", "geometry", "task", "mesh", "fragment", "compute"];
    let stages = clsl::Stage::ALL.iter().zip(names).filter(|(_, name)| has(&text, name));
    let stages: String = stages.map(|(stage, name)| format!(" {stage} {name}")).collect();
    compile(&format!("{text}\n(define-program p{stages})"))
}

pub fn code(program: &Program) -> &ProgramCode {
    program.code.as_ref().expect("the program was not refused")
}

pub fn block<T: Pod>(values: &[T]) -> (&'static str, Resource) {
    (":material", Resource::Uniform(bytemuck::cast_slice(values).to_vec()))
}

pub fn storage<'n, T: Pod>(name: &'n str, values: &[T]) -> (&'n str, Resource) {
    (name, Resource::Storage(bytemuck::cast_slice(values).to_vec()))
}

pub fn values<T: Pod>(bytes: &[u8]) -> Vec<T> {
    bytes.chunks(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
}

/// Resources by their names, and uniform blocks by their groups' keywords.
pub type Given<'a> = &'a [(&'a str, Resource)];

/// A program, and its source for a failing test to print.
pub struct Pipeline {
    pub program: Program,
    /// Its code for Vulkan 1.1, OpenGL and OpenGL ES.
    pub portable: ProgramCode,
    text: String,
}

/// What one target made of a program.
pub struct Run {
    /// The target and the source.
    pub what: String,
    names: Vec<String>,
    pub bindings: Vec<Binding>,
    targets: Vec<Vec<u8>>,
}

impl Pipeline {
    #[track_caller]
    pub fn new(on: On, shaders: &str) -> Self {
        Self::of(on, program_of(shaders), shaders)
    }

    #[track_caller]
    pub fn of(on: On, program: Program, text: &str) -> Self {
        let refusal = code(&program).wgsl().unwrap().err();
        assert_eq!(refusal.is_none(), on == On::Both, "{text}\nwgpu's refusal: {refusal:?}");
        let portable = portability::code(&program);
        // The one thing that OpenGL lacks.
        if let Some(Err(refusal)) = portable.glsl(Target::OpenGl) {
            assert!(refusal.text.contains("array of cubes with :compare and :ddx"), "{refusal}");
        }
        Self { program, portable, text: text.into() }
    }

    /// Its GLSL for each of OpenGL and OpenGL ES that can express it, and whose driver has the
    /// extensions for it.
    pub fn glsl(&self) -> impl Iterator<Item = (Target, &Glsl)> {
        let of = |target| Some((target, self.portable.glsl(target)?.ok()?));
        [Target::OpenGl, Target::Gles]
            .into_iter()
            .filter_map(of)
            .filter(|it| opengl::has_extensions(it.1))
    }

    /// A run that has not happened yet. All that the reflection lists must be given.
    #[track_caller]
    pub fn prepare(&self, target: &str, given: Given) -> Run {
        let interface = &self.program.interface;
        let blocks = interface.blocks.iter().map(|it| (it.group.to_string(), it.group, 0));
        let resources = interface.resources.iter();
        let places: Vec<_> =
            blocks.chain(resources.map(|it| (it.name.to_string(), it.group, it.binding))).collect();
        assert_eq!(places.len(), given.len(), "{}\nhas {places:?}", self.text);
        let bind = |(name, resource): &(&str, Resource)| {
            let place = places.iter().find(|place| place.0 == *name);
            let (_, group, binding) =
                place.unwrap_or_else(|| panic!("{name} is not in {places:?}"));
            Binding::new(group.index(), *binding, resource.clone())
        };
        Run {
            what: format!("on {target}, of\n{}", self.text),
            names: given.iter().map(|(name, _)| name.to_string()).collect(),
            bindings: given.iter().map(bind).collect(),
            targets: Vec::new(),
        }
    }

    /// Dispatches it on each target, and on the executor if it has only buffers.
    #[track_caller]
    pub fn dispatch(&self, workgroups: [u32; 3], given: Given) -> Vec<Run> {
        let mut runs = vec![self.prepare("Vulkan", given)];
        vulkan::dispatch(code(&self.program).spirv()[0], workgroups, &mut runs[0].bindings);
        runs.push(self.prepare("Vulkan 1.1", given));
        let words = self.portable.spirv()[0];
        vulkan::as_vulkan_1_1(|| vulkan::dispatch(words, workgroups, &mut runs[1].bindings));
        for (target, glsl) in self.glsl() {
            let mut run = self.prepare(target.name(), given);
            opengl::dispatch(glsl, workgroups, &mut run.bindings);
            runs.push(run);
        }
        runs.extend(self.dispatch_without_vulkan(workgroups, given));
        runs
    }

    /// Dispatches it on wgpu, and on the executor if it has only buffers.
    #[track_caller]
    pub fn dispatch_without_vulkan(&self, workgroups: [u32; 3], given: Given) -> Vec<Run> {
        let (mut runs, mut run) = (Vec::new(), self.prepare("wgpu", given));
        if let Ok(wgsl) = code(&self.program).wgsl().unwrap()
            && run.bindings.iter().all(webgpu::can_bind)
        {
            webgpu::dispatch(wgsl, workgroups, &mut run.bindings);
            runs.push(run);
        }
        if given.iter().all(|(_, it)| matches!(it, Resource::Uniform(_) | Resource::Storage(_))) {
            runs.push(self.execute(given, |executable, resources| {
                executable.dispatch(workgroups, resources).unwrap();
            }));
        }
        runs
    }

    /// Has `work` run the last stage on the executor, over buffers.
    pub fn execute(&self, given: Given, work: impl FnOnce(&Executable, &Resources)) -> Run {
        let mut run = self.prepare("the executor", given);
        let resources = run
            .bindings
            .iter()
            .fold(Resources::new(), |all, it| all.with_buffer(it.group, it.binding, it.bytes()));
        work(&Executable::new(self.program.modules.last().unwrap()).unwrap(), &resources);
        for it in &mut run.bindings {
            it.resource = Resource::Storage(resources.buffer(it.group, it.binding).unwrap());
        }
        run
    }

    /// Draws on each target, as `adjust` leaves one triangle or patch into a target of floats.
    #[track_caller]
    pub fn draw(&self, size: [u32; 2], given: Given, adjust: impl FnOnce(&mut Draw)) -> Vec<Run> {
        let (interface, code) = (&self.program.interface, code(&self.program));
        let stages = interface.stages.iter().zip(code.spirv());
        let stages: Vec<_> = stages.map(|((stage, _), words)| (*stage, words)).collect();
        let mut draw = Draw::new(&stages, size);
        (draw.patch_size, draw.vertices) =
            (interface.patch_size, interface.patch_size.unwrap_or(3));
        adjust(&mut draw);
        let mut runs = vec![self.prepare("Vulkan", given)];
        runs[0].targets = vulkan::draw(&draw, &mut runs[0].bindings);
        if let Ok(wgsl) = code.wgsl().unwrap()
            && runs[0].bindings.iter().all(webgpu::can_bind)
        {
            runs.push(self.prepare("wgpu", given));
            runs[1].targets = webgpu::draw(wgsl, &draw, &mut runs[1].bindings);
        }
        // The harness draws with dynamic rendering, so this runs on the device of Vulkan 1.3.
        let mut run = self.prepare("Vulkan, as SPIR-V for 1.1", given);
        let stages = interface.stages.iter().map(|stage| stage.0).zip(self.portable.spirv());
        run.targets =
            vulkan::draw(&Draw { stages: stages.collect(), ..draw.clone() }, &mut run.bindings);
        runs.push(run);
        // In a window the pattern of a pixel's samples is upside down.
        let orientations =
            &[Orientation::Offscreen, Orientation::Window][..if draw.samples == 1 { 2 } else { 1 }];
        for (target, glsl) in self.glsl() {
            for &orientation in orientations {
                let mut run = self.prepare(&format!("{}, {orientation:?}", target.name()), given);
                run.targets = opengl::draw(glsl, &draw, orientation, &mut run.bindings);
                runs.push(run);
            }
        }
        runs
    }

    /// A buffer of `vertices`, laid out as the reflection says.
    pub fn vertex_buffer<T: Pod>(&self, vertices: &[T]) -> VertexBuffer {
        let mut attributes = Vec::new();
        for input in &self.program.interface.vertex_inputs {
            let each = (input.location..).zip(&input.formats).zip(&input.offsets);
            attributes.extend(each.map(|((at, &format), &offset)| (at, format.into(), offset)));
        }
        let (bytes, stride) = (bytemuck::cast_slice(vertices).to_vec(), size_of::<T>() as u32);
        VertexBuffer { bytes, stride, step: vk::VertexInputRate::VERTEX, attributes }
    }
}

impl Run {
    /// What a buffer or a storage image holds after the run.
    pub fn read<T: Pod>(&self, name: &str) -> Vec<T> {
        values(self.bindings[self.names.iter().position(|it| it == name).unwrap()].bytes())
    }

    /// A render target's texels, row by row from the top.
    pub fn target<T: Pod>(&self, index: usize) -> Vec<T> {
        values(&self.targets[index])
    }

    #[track_caller]
    pub fn assert_holds<T: Pod + PartialEq + Debug>(&self, name: &str, expected: &[T]) {
        assert_eq!(self.read::<T>(name), expected, "{name} {}", self.what);
    }

    #[track_caller]
    pub fn assert_near(&self, found: &[f32], expected: &[f32], tolerance: f32, at: impl Debug) {
        assert_eq!(found.len(), expected.len(), "at {at:?} {}", self.what);
        for (index, (a, b)) in found.iter().zip(expected).enumerate() {
            let is_near = (a - b).abs() <= tolerance;
            assert!(is_near, "at {at:?}, number {index} is {a}, not {b}, {}", self.what);
        }
    }
}

/// The x and y of each pixel, row by row.
pub fn pixels([width, height]: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}

/// Gives shader code to `clsl!`, for its Rust types, and keeps it as a constant to compile and run.
macro_rules! with_text {
    ($name:ident = $text:literal) => {
        clsl::clsl! { $text }
        const $name: &str = $text;
    };
}
pub(crate) use with_text;
