//! How a program's stages use each binding, which decides how WGSL declares it for all of them.

use std::collections::{BTreeMap, BTreeSet};

use clsl_runtime::{Binding, BindingKind, Group, SamplerKind, Stages, WgpuFeature};

use super::calls::Calls;
use crate::arena::Handle;
use crate::ir::{
    Access, BuiltIn, Function, Global, ImageFormat, Instruction, Module, Signature, Space, Stage,
    TexelKind, Type, Value,
};

/// The way from a variable to the integers in it that atomics change: a member's index for each
/// struct, and 0 for each array or vector, whose elements are all alike.
pub(super) type Path = Vec<u32>;

/// What the stages do with one binding.
pub(super) struct Usage {
    space: Space,
    ty: Type,
    declared: Access,
    stages: Stages,
    reads: bool,
    writes: bool,
    sampled_by: Stages,
    /// The number of its sampler, if it needs one.
    pub sampler: Option<u32>,
    pub atomics: BTreeSet<Path>,
}

impl Usage {
    /// The access that is used: WebGPU allows more where less is asked for.
    pub fn access(&self) -> Access {
        match (self.reads, self.writes) {
            (false, true) if self.space == Space::Handle => Access::Write,
            (false, false) if self.declared == Access::Write => Access::Write,
            (_, true) => Access::ReadWrite,
            (_, false) => Access::Read,
        }
    }

    fn kind(&self) -> BindingKind {
        match self.ty {
            Type::Texture(shape) => {
                let colours = shape.texel == TexelKind::Float && !shape.shadow;
                BindingKind::SeparateTexture {
                    shape,
                    filterable: colours && self.sampler.is_some(),
                }
            }
            Type::Image(shape, format) => BindingKind::Image(shape, format, self.access()),
            _ if self.space == Space::Uniform => BindingKind::UniformBlock,
            _ => BindingKind::StorageBuffer(self.access()),
        }
    }

    fn sampler_kind(&self) -> SamplerKind {
        match self.ty {
            Type::Texture(shape) if shape.shadow => SamplerKind::Comparison,
            Type::Texture(shape) if shape.texel != TexelKind::Float => SamplerKind::NonFiltering,
            _ => SamplerKind::Filtering,
        }
    }
}

/// The bindings of all a program's stages.
#[derive(Default)]
pub(super) struct Resources {
    usages: BTreeMap<(Group, u32), Usage>,
    /// The buffer of zeros, if a stage has exact arithmetic.
    pub zero: Option<Binding>,
    /// The atomics of each shared variable, which only a compute shader, the only stage, has.
    shared_atomics: BTreeMap<Handle<Global>, BTreeSet<Path>>,
    reads_primitive_index: bool,
}

fn key(global: &Global) -> Option<(Group, u32)> {
    Some((*Group::ALL.get(global.options.group? as usize)?, global.options.binding?))
}

/// The global that `value` points into, or that holds it if it is a texture or a storage image.
pub(super) fn global_of(
    module: &Module,
    function: &Function,
    value: Value,
) -> Option<Handle<Global>> {
    let root = match module.type_of(function, value) {
        Type::Texture(_) | Type::Image(..) => function.handle_root(value),
        _ => function.pointer_root(value),
    };
    match root {
        Value::Global(global) => Some(global),
        _ => None,
    }
}

fn path(module: &Module, function: &Function, pointer: Value) -> Path {
    let Value::Instruction(access) = pointer else { return Path::new() };
    let [base, indexes @ ..] = &function.instructions[access].operands[..] else {
        return Path::new();
    };
    let mut steps = path(module, function, *base);
    let mut ty = module.types.as_pointer(module.type_of(function, *base)).map(|each| each.pointee);
    for &index in indexes {
        let step = match (ty, module.literal(index)) {
            (Some(Type::Struct(_)), Some(member)) => member.bits() as u32,
            _ => 0,
        };
        ty = ty.and_then(|ty| module.types.part(ty, step));
        steps.push(step);
    }
    steps
}

impl Resources {
    pub fn of(stages: &[(&Module, Calls<'_>)], reserved: &[Binding]) -> Self {
        let mut all = Self::default();
        let mut exact = Stages::default();
        for (module, calls) in stages {
            for (function, instruction) in calls.instructions() {
                all.note(module, function, instruction);
                if instruction.exact {
                    exact = exact.with(module.stage);
                }
            }
        }

        let declared = stages.iter().flat_map(|(module, _)| module.globals.iter());
        let taken = declared.filter_map(|(_, global)| key(global));
        let mut last = [0; Group::ALL.len()];
        for (group, number) in taken.chain(reserved.iter().map(|each| (each.group, each.number))) {
            last[group as usize] = last[group as usize].max(number);
        }
        let mut next = |group: Group| {
            last[group as usize] += 1;
            last[group as usize]
        };
        for (&(group, _), usage) in &mut all.usages {
            usage.sampler = (usage.sampled_by != Stages::default()).then(|| next(group));
        }
        if exact != Stages::default() {
            // A group that the game binds anyway, and if possible one that is this program's own.
            let group = all.usages.keys().next_back().map_or(Group::Material, |&(last, _)| last);
            let number = next(group);
            all.zero = Some(Binding { group, number, kind: BindingKind::Zero, stages: exact });
        }
        all
    }

    /// Takes the wider accesses of `layout`, and its numbers for samplers and the zero.
    pub fn conforming_to(mut self, layout: &[Binding]) -> Self {
        for &Binding { group, number, kind, .. } in layout {
            match kind {
                BindingKind::StorageBuffer(access) | BindingKind::Image(.., access) => {
                    if let Some(usage) = self.usages.get_mut(&(group, number)) {
                        usage.reads |= access.reads();
                        usage.writes |= access.writes();
                    }
                }
                BindingKind::Sampler { texture, .. } => {
                    if let Some(usage) = self.usages.get_mut(&(group, texture)) {
                        usage.sampler = usage.sampler.and(Some(number));
                    }
                }
                BindingKind::Zero => {
                    self.zero = self.zero.map(|zero| Binding { group, number, ..zero });
                }
                _ => {}
            }
        }
        self
    }

    fn note(&mut self, module: &Module, function: &Function, instruction: &Instruction) {
        let Some(&subject) = instruction.operands.first() else { return };
        let Some(handle) = global_of(module, function, subject) else { return };
        let (global, signature) = (&module.globals[handle], instruction.op.signature());
        self.reads_primitive_index |= global.options.built_in == Some(BuiltIn::PrimitiveId);
        let atomic = matches!(signature, Signature::Atomic(_));
        let atomic = atomic.then(|| path(module, function, subject));
        let Some(key) = key(global) else {
            self.shared_atomics.entry(handle).or_default().extend(atomic);
            return;
        };
        let usage = self.usages.entry(key).or_insert_with(|| Usage {
            space: global.space,
            ty: global.ty,
            declared: global.options.access(),
            stages: Stages::default(),
            reads: false,
            writes: false,
            sampled_by: Stages::default(),
            sampler: None,
            atomics: BTreeSet::new(),
        });
        usage.stages = usage.stages.with(module.stage);
        usage.atomics.extend(atomic);
        match signature {
            Signature::Atomic(_) => (usage.reads, usage.writes) = (true, true),
            Signature::Store | Signature::ImageStore => usage.writes = true,
            Signature::Load if global.space != Space::Handle => usage.reads = true,
            Signature::ImageLoad => usage.reads = true,
            Signature::Sample(_)
            | Signature::Compare(_)
            | Signature::Gather
            | Signature::GatherCompare => usage.sampled_by = usage.sampled_by.with(module.stage),
            _ => {}
        }
    }

    /// How `global` is used, if it has a binding and is used.
    pub fn usage(&self, global: &Global) -> Option<&Usage> {
        self.usages.get(&key(global)?)
    }

    /// Where atomics change `global`.
    pub fn atomics(&self, handle: Handle<Global>, global: &Global) -> Vec<&[u32]> {
        let paths = match global.space {
            Space::Workgroup => self.shared_atomics.get(&handle),
            _ => self.usage(global).map(|usage| &usage.atomics),
        };
        paths.into_iter().flatten().map(Vec::as_slice).collect()
    }

    /// Whether invocations can see each other's writes to a variable of `space`.
    pub fn communicates_through(&self, space: Space) -> bool {
        self.usages
            .values()
            .any(|usage| usage.space == space && usage.access() == Access::ReadWrite)
    }

    pub fn bindings(&self) -> Vec<Binding> {
        let mut all = Vec::from_iter(self.zero);
        for (&(group, number), usage) in &self.usages {
            all.push(Binding { group, number, kind: usage.kind(), stages: usage.stages });
            all.extend(usage.sampler.map(|sampler| Binding {
                group,
                number: sampler,
                kind: BindingKind::Sampler { texture: number, kind: usage.sampler_kind() },
                stages: usage.sampled_by,
            }));
        }
        all.sort_by_key(|binding| (binding.group, binding.number));
        all
    }

    pub fn features(&self) -> Vec<WgpuFeature> {
        let mut all = BTreeSet::new();
        all.extend(self.reads_primitive_index.then_some(WgpuFeature::PrimitiveIndex));
        for usage in self.usages.values() {
            if usage.access().writes() && usage.stages.contains(Stage::Vertex) {
                all.insert(WgpuFeature::VertexWritableStorage);
            }
            let Type::Image(_, format) = usage.ty else { continue };
            if !is_promised(format, usage.access()) {
                all.insert(WgpuFeature::TextureAdapterSpecificFormatFeatures);
            }
            if format.name().contains("16-") && format.name().ends_with("norm") {
                all.insert(WgpuFeature::TextureFormat16BitNorm);
            }
        }
        all.into_iter().collect()
    }
}

/// Whether every WebGPU device has storage images of `format` with `access`.
fn is_promised(format: ImageFormat, access: Access) -> bool {
    match format.name().split_once('-') {
        Some(("r32", _)) => true,
        Some(("rg32" | "rgba32" | "rgba8", _) | ("rgba16", "float" | "sint" | "uint")) => {
            access != Access::ReadWrite
        }
        _ => false,
    }
}
