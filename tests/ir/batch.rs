//! Runs many instructions in one shader, on the device and on the executor. Each invocation reads
//! its operands from one buffer and writes its results to another, so that nothing folds away.

use clsl_core::execute::{Canvas, Executable, Inputs, Rasteriser, Resources, Textures};
use clsl_core::ir::{Access, BuiltIn, Global, GlobalOptions};
use clsl_core::ir::{
    Builder, Detail, Layout, Literal, Member, Module, Op, Scalar, Space, Stage, Type, Types, Value,
    meaning,
};
use clsl_core::source::Span;

use crate::fixtures::{self, Random, words};
use crate::vulkan::{self, Binding, Draw, Resource};
use crate::webgpu;

/// The invocations of a run; as fragments, in rows of `WIDTH`.
pub const LANES: u32 = 32;
pub const WIDTH: u32 = 8;
/// The binding, in group 0, of a batch's texture or storage image.
pub const HANDLE: u32 = 2;

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    /// A scalar, a vector or a matrix from the buffer.
    Loaded(Type),
    /// A constant `:int`, or a vector of them.
    Constant(Vec<i32>),
    Handle(Type),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub op: Op,
    /// The type that it takes: one, or the two members of a struct; otherwise none.
    pub given: Vec<Type>,
    pub operands: Vec<Operand>,
    pub indexes: Vec<u32>,
}

/// Gives a case's operands for one lane, one after another, each as its scalars.
pub type Operands<'a> = &'a dyn Fn(&Case, u32, &mut Random) -> Vec<Vec<Literal>>;
/// How far a result may be from the executor's, given that and the operands.
pub type Tolerance<'a> = &'a dyn Fn(&Case, Literal, &[Vec<Literal>]) -> f64;

impl Case {
    /// Whether WGSL can express it.
    pub fn has_wgsl(&self) -> bool {
        webgpu::translate(&[&Batch::new(std::slice::from_ref(self)).module]).is_ok()
    }

    pub fn loaded(&self) -> impl Iterator<Item = Type> {
        self.operands
            .iter()
            .filter_map(|it| if let Operand::Loaded(ty) = it { Some(*ty) } else { None })
    }

    /// Builds it, with `operand` giving the value of each operand that is not constant.
    fn build(
        &self,
        builder: &mut Builder,
        mut operand: impl FnMut(&mut Builder, Type) -> Value,
    ) -> Value {
        let mut values = Vec::new();
        for each in &self.operands {
            values.push(match each {
                Operand::Loaded(ty) | Operand::Handle(ty) => operand(builder, *ty),
                Operand::Constant(ints) => {
                    let parts: Vec<_> =
                        ints.iter().map(|&it| builder.literal(Literal::Int(it))).collect();
                    let ty = Type::shaped(Scalar::Int, parts.len() as u8);
                    if let [only] = parts[..] {
                        only
                    } else {
                        builder.build_typed(Op::Construct, ty, &parts)
                    }
                }
            });
        }
        let ty = match self.given[..] {
            [] => Type::Void,
            [ty] => ty,
            _ => add_struct(&mut builder.module.types, &self.given),
        };
        let detail = if self.indexes.is_empty() {
            Detail::None
        } else {
            Detail::Indexes(self.indexes.clone())
        };
        builder.append(self.op, ty, &values, detail)
    }

    /// The type of its result, as the members of a struct are, if the IR lets it be.
    pub fn results(&self, scratch: &mut Module) -> Option<Vec<Type>> {
        let mut builder = Builder::new(scratch, clsl_core::Handle::new(0));
        let made = self.build(&mut builder, |builder, ty| {
            let parameters = &mut builder.module.functions[clsl_core::Handle::new(0)].parameters;
            let known = parameters.iter().position(|it| it.ty == ty).unwrap_or_else(|| {
                parameters.push(clsl_core::ir::Parameter { name: "".into(), ty });
                parameters.len() - 1
            });
            Value::Parameter(known as u32)
        });
        let Value::Instruction(made) = made else { return None };
        let instruction = &builder.function().instructions[made];
        let results = if self.given.len() == 2 { self.given.clone() } else { vec![instruction.ty] };
        builder.module.operands_fit(builder.function(), instruction).then_some(results)
    }
}

/// A module for [`Case::results`] to try cases in.
pub fn scratch() -> Module {
    let mut module = Module::new(Stage::Compute);
    module.add_function("scratch", Vec::new(), Type::Void);
    module
}

fn add_struct(types: &mut Types, members: &[Type]) -> Type {
    let members = members
        .iter()
        .enumerate()
        .map(|(index, &ty)| Member { name: format!("m{index}").into(), ty });
    types.add_struct(format!("s{}", types.structs().len()), members.collect())
}

/// A buffer holds booleans as `:uint`s.
fn stored(ty: Type) -> Type {
    match ty.shape() {
        Some((Scalar::Bool, width)) => Type::shaped(Scalar::Uint, width),
        _ => ty,
    }
}

/// A buffer with a struct for each lane.
struct Records {
    global: Value,
    stride: usize,
    /// For each member, the kind and offset of each of its scalars.
    members: Vec<Vec<(Scalar, usize)>>,
}

impl Records {
    fn new(module: &mut Module, binding: u32, access: Access, members: &[Type]) -> Self {
        let types = &mut module.types;
        let in_buffer: Vec<_> = members.iter().map(|&ty| stored(ty)).chain([Type::UINT]).collect();
        let record @ Type::Struct(of) = add_struct(types, &in_buffer) else { unreachable!() };
        let scalars = |(&ty, offset): (&Type, u32)| {
            let (scalar, columns, rows) = match ty {
                Type::Matrix { scalar, columns, rows } => (scalar, columns, rows),
                _ => (ty.shape().unwrap().0, 1, ty.shape().unwrap().1),
            };
            let (stride, rows) = (types.stride(ty, Layout::Std430), u32::from(rows));
            let at = |index| offset + index / rows * stride + index % rows * scalar.size();
            (0..u32::from(columns) * rows).map(|index| (scalar, at(index) as usize)).collect()
        };
        let members =
            members.iter().zip(types.member_offsets(of, Layout::Std430)).map(scalars).collect();
        let all = types.array(record, None);
        let (stride, ty) = (types.stride(all, Layout::Std430) as usize, add_struct(types, &[all]));
        let options = GlobalOptions { access: Some(access), ..bound(binding) };
        Self { global: global(module, Space::Storage, ty, options), stride, members }
    }

    fn member(&self, builder: &mut Builder, lane: Value, member: usize) -> Value {
        let [all, member] = [0, member as i32].map(|index| builder.literal(Literal::Int(index)));
        builder.build(Op::Access, &[self.global, all, lane, member])
    }

    fn read(&self, bytes: &[u8], lane: u32, member: usize) -> Vec<Literal> {
        let scalar = |&(scalar, offset): &(Scalar, usize)| {
            let bytes = &bytes[lane as usize * self.stride + offset..][..scalar.size() as usize];
            Literal::from_bits(
                scalar,
                bytes.iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte)),
            )
        };
        self.members[member].iter().map(scalar).collect()
    }

    fn write(&self, bytes: &mut [u8], lane: u32, member: usize, scalars: &[Literal]) {
        assert_eq!(scalars.len(), self.members[member].len());
        for (&(scalar, offset), literal) in self.members[member].iter().zip(scalars) {
            assert_eq!(scalar, literal.scalar());
            let size = scalar.size() as usize;
            bytes[lane as usize * self.stride + offset..][..size]
                .copy_from_slice(&literal.bits().to_le_bytes()[..size]);
        }
    }
}

fn bound(binding: u32) -> GlobalOptions {
    GlobalOptions { group: Some(0), binding: Some(binding), ..GlobalOptions::default() }
}

fn global(module: &mut Module, space: Space, ty: Type, options: GlobalOptions) -> Value {
    module.add_global(Global { name: "".into(), space, ty, options, span: Span::NONE }).into()
}

fn lane_index(builder: &mut Builder) -> Value {
    let is_compute = builder.module.stage == Some(Stage::Compute);
    let built_in = if is_compute { BuiltIn::LocalInvocationIndex } else { BuiltIn::FragmentCoord };
    let options = GlobalOptions { built_in: Some(built_in), ..GlobalOptions::default() };
    let input = global(builder.module, Space::Input, built_in.ty().0, options);
    let loaded = builder.build(Op::Load, &[input]);
    if is_compute {
        return loaded;
    }
    let pixel = builder.build_typed(Op::Convert, Type::Vector(Scalar::Uint, 4), &[loaded]);
    let [x, y] = [0, 1].map(|axis| builder.build_indexed(Op::Extract, &[pixel], &[axis]));
    let width = builder.literal(Literal::Uint(WIDTH));
    let row = builder.build(Op::Multiply, &[y, width]);
    builder.build(Op::Add, &[row, x])
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Api {
    Vulkan,
    Wgpu,
}

/// What else is bound, what is dispatched first, and who answers for textures on the executor.
type Setting<'a> = (&'a [Binding], Option<&'a Module>, &'a dyn Textures);

pub struct Batch {
    pub module: Module,
    /// Each with how many results it has.
    cases: Vec<(Case, usize)>,
    operands: Records,
    results: Records,
}

impl Batch {
    /// A compute module of `cases`, or a fragment one if any needs that.
    pub fn new(cases: &[Case]) -> Self {
        let is_compute = cases.iter().all(|case| case.op.stages().contains(&Stage::Compute));
        let mut module = Module::new(if is_compute { Stage::Compute } else { Stage::Fragment });
        module.options.workgroup_size = is_compute.then_some([LANES, 1, 1]);
        module.options.signed_zero_inf_nan_preserve =
            vec![Scalar::Float, Scalar::Double, Scalar::Half];
        let result_types: Vec<_> =
            cases.iter().map(|case| case.results(&mut scratch()).unwrap()).collect();
        let operand_types: Vec<_> = cases.iter().flat_map(Case::loaded).collect();
        let operands = Records::new(&mut module, 0, Access::Read, &operand_types);
        let results = Records::new(&mut module, 1, Access::ReadWrite, &result_types.concat());
        let main = module.add_function("main", Vec::new(), Type::Void);
        module.entry_point = Some(main);
        let builder = &mut Builder::new(&mut module, main);
        let lane = lane_index(builder);
        let (mut read, mut written, mut handle) = (0.., 0.., None);
        for (case, types) in cases.iter().zip(&result_types) {
            let whole = case.build(builder, |builder, ty| {
                let pointer = match ty {
                    Type::Texture(_) | Type::Image(..) => *handle.get_or_insert_with(|| {
                        global(builder.module, Space::Handle, ty, bound(HANDLE))
                    }),
                    _ => operands.member(builder, lane, read.next().unwrap()),
                };
                let (value, zero) = (builder.build(Op::Load, &[pointer]), stored(ty));
                if zero == ty {
                    return value;
                }
                let zero = builder.zero(zero);
                builder.build(Op::NotEqual, &[value, zero])
            });
            for (index, &ty) in (0..).zip(types) {
                let mut value = if types.len() == 1 {
                    whole
                } else {
                    builder.build_indexed(Op::Extract, &[whole], &[index])
                };
                if stored(ty) != ty {
                    let [one, zero] =
                        [1, 0].map(|it| builder.splat_literal(stored(ty), Literal::Uint(it)));
                    value = builder.build(Op::Select, &[value, one, zero]);
                }
                let pointer = results.member(builder, lane, written.next().unwrap());
                builder.build(Op::Store, &[pointer, value]);
            }
        }
        builder.build(Op::Return, &[]);
        let cases = cases.iter().cloned().zip(result_types.iter().map(Vec::len)).collect();
        Self { module, cases, operands, results }
    }

    /// Runs it on the executor and through Vulkan, and the cases that WGSL can express through wgpu
    /// too. Gives a line for each case whose results differ.
    pub fn differences(
        &self,
        operands: Operands,
        tolerance: Tolerance,
        setting: Setting,
    ) -> Vec<String> {
        let mut differences = self.differences_on(Api::Vulkan, operands, tolerance, setting);
        let cases = self.cases.iter().map(|(case, _)| case);
        let portable: Vec<_> = cases.filter(|case| case.has_wgsl()).cloned().collect();
        if portable.is_empty() {
            return differences;
        }
        let portable = Self::new(&portable);
        if setting.0.iter().all(webgpu::can_bind) {
            differences.extend(portable.differences_on(Api::Wgpu, operands, tolerance, setting));
        } else {
            webgpu::check(&webgpu::translate(&[&portable.module]).unwrap().text);
        }
        differences
    }

    fn differences_on(
        &self,
        api: Api,
        operands: Operands,
        tolerance: Tolerance,
        (more, before, textures): Setting,
    ) -> Vec<String> {
        let (mut input, mut random) =
            (vec![0; self.operands.stride * LANES as usize], Random::default());
        let mut given = Vec::new();
        for lane in 0..LANES {
            given.push(
                self.cases
                    .iter()
                    .map(|(case, _)| operands(case, lane, &mut random))
                    .collect::<Vec<_>>(),
            );
            for (member, scalars) in given[lane as usize].iter().flatten().enumerate() {
                self.operands.write(&mut input, lane, member, scalars);
            }
        }
        let output = vec![0xcd; self.results.stride * LANES as usize];
        let resources = Resources::new()
            .with_buffer(0, 0, &input)
            .with_buffer(0, 1, &output)
            .with_textures(textures);
        self.execute(&resources);
        let buffers = [(0, input), (1, output)]
            .map(|(at, bytes)| Binding::new(0, at, Resource::Storage(bytes)));
        let mut bindings = [more, &buffers].concat();
        match api {
            Api::Vulkan => self.run_on_vulkan(before.map(words).as_deref(), &mut bindings),
            Api::Wgpu => self.run_on_wgpu(before, &mut bindings),
        }
        let (cpu, gpu) = (resources.buffer(0, 1).unwrap(), bindings.last().unwrap().bytes());

        let (mut differences, mut first) = (Vec::new(), 0);
        for (index, (case, count)) in self.cases.iter().enumerate() {
            let read = |bytes, lane| {
                (first..first + count)
                    .flat_map(|it| self.results.read(bytes, lane, it))
                    .collect::<Vec<_>>()
            };
            differences.extend((0..LANES).find_map(|lane| {
                let (expected, found, given) =
                    (read(&cpu, lane), read(gpu, lane), &given[lane as usize][index]);
                let close = |(&expected, &found): (&Literal, &Literal)| {
                    let (a, b) = (meaning::number(expected), meaning::number(found));
                    let allowed = if expected.scalar().is_float() {
                        tolerance(case, expected, given)
                    } else {
                        0.0
                    };
                    let is_near = a == b || (a - b).abs() <= allowed || (a.is_nan() && b.is_nan());
                    if expected.scalar().is_float() { is_near } else { expected == found }
                };
                (!expected.iter().zip(&found).all(close)).then(|| {
                    format!(
                        "{case:?} on {api:?}\n  of {given:?}\n  executor {expected:?}\n  device   \
                         {found:?}"
                    )
                })
            }));
            first += count;
        }
        differences
    }

    fn execute(&self, resources: &Resources) {
        let executable = Executable::new(&self.module).unwrap();
        let ran = match self.module.stage.unwrap() {
            Stage::Compute => executable.dispatch([1; 3], resources),
            _ => {
                let (vertex, vertices) = (
                    Executable::new(&corner_triangle(3.0)).unwrap(),
                    [(); 3].map(|()| Inputs::new()),
                );
                let mut canvas = Canvas::new(WIDTH, LANES / WIDTH, [0.0; 4]).unwrap();
                Rasteriser::new(&executable).draw(&mut canvas, &vertex, &vertices, resources)
            }
        };
        ran.unwrap_or_else(|error| panic!("{error}\n{}", self.module));
    }

    fn run_on_wgpu(&self, before: Option<&Module>, bindings: &mut [Binding]) {
        let wgsl = |modules: &[&Module]| webgpu::translate(modules).unwrap();
        if self.module.stage == Some(Stage::Compute) {
            let all: Vec<_> =
                before.into_iter().chain([&self.module]).map(|it| wgsl(&[it])).collect();
            let passes: Vec<_> = all.iter().map(|it| (it, [1; 3])).collect();
            return webgpu::dispatch_each(&passes, bindings);
        }
        let (size, viewport) = ([WIDTH, LANES / WIDTH], Some([4 * WIDTH; 2]));
        let draw = Draw { targets: Vec::new(), viewport, ..Draw::new(&[], size) };
        webgpu::draw(&wgsl(&[&corner_triangle(1.0), &self.module]), &draw, bindings);
    }

    fn run_on_vulkan(&self, before: Option<&[u32]>, bindings: &mut [Binding]) {
        let shader = words(&self.module);
        if self.module.stage == Some(Stage::Compute) {
            let passes: Vec<_> =
                before.into_iter().chain([&shader[..]]).map(|it| (it, [1; 3])).collect();
            return vulkan::dispatch_each(&passes, bindings);
        }
        // A triangle that needs no clipping has no edge on the target, and so no helper
        // invocations, for which some drivers load zeros from a storage buffer.
        let vertex = clsl_core::spirv::translate(&corner_triangle(1.0)).unwrap().words;
        let stages = [(Stage::Vertex, &vertex[..]), (Stage::Fragment, &shader)];
        let (size, viewport) = ([WIDTH, LANES / WIDTH], Some([4 * WIDTH; 2]));
        vulkan::draw(&Draw { targets: Vec::new(), viewport, ..Draw::new(&stages, size) }, bindings);
    }
}

/// A vertex shader whose triangle goes right and down from the top left of clip space, to `reach`.
pub fn corner_triangle(reach: f32) -> Module {
    let corners = format!("(-1.0 -1.0 0.0 1.0) ({reach:?} -1.0 0.0 1.0) (-1.0 {reach:?} 0.0 1.0)");
    fixtures::module(&fixtures::stage(
        ":vertex",
        &format!(
            "(:global index :input :uint :built-in :vertex-index)
             (:global place :output :vec4 :built-in :position)
             (:global corners :private (:array :vec4 3) :initial ((:array :vec4 3) {corners}))"
        ),
        "(i (:load index)) (corner (:access corners i)) (xyzw (:load corner)) (:store place xyzw)",
    ))
}
