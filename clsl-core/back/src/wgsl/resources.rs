//! How a program's stages use each binding, which decides how WGSL declares it for all of them.

use crate::backend::{refuse, stage_of};
use std::collections::{BTreeMap, BTreeSet};

use clsl_runtime::{Binding, BindingKind, Group, SamplerKind, Stages, WgpuFeature};

use super::support;
use crate::backend::{Declared, Error, Hosting, Pipeline};
use crate::text::calls::{Calls, global_of};
use base::arena::Handle;
use base::source::Span;
use ir::{
    Access, BuiltIn, Function, Global, ImageFormat, Instruction, Module, Name, Op, Signature,
    Space, Stage, TexelKind, TextureShape, Type, Uses, Value,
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
    /// The stages that read it through its own sampler, or the one that it shares.
    sampled_by: Stages,
    /// Whether it may be read through a sampler that is bound apart.
    is_paired: bool,
    /// The number of its sampler, if it needs one.
    pub sampler: Option<u32>,
    /// That sampler's name, if textures share it.
    pub shared_sampler: Option<Name>,
    pub atomics: BTreeSet<Path>,
    /// The array of resources whose length it holds, if it does.
    pub length_of: Option<u32>,
    count: Option<u32>,
    is_dynamic: bool,
    is_unfilterable: bool,
    is_fixed: bool,
    /// Whether it is fixed for programs that are not known.
    is_declared: bool,
}

impl Usage {
    fn new(space: Space, ty: Type, declared: Access) -> Self {
        Self {
            space,
            ty,
            declared,
            stages: Stages::default(),
            reads: false,
            writes: false,
            sampled_by: Stages::default(),
            is_paired: false,
            sampler: None,
            shared_sampler: None,
            atomics: BTreeSet::new(),
            length_of: None,
            count: None,
            is_dynamic: false,
            is_unfilterable: false,
            is_fixed: false,
            is_declared: false,
        }
    }

    /// A fixed binding counts as used in every way that any program may use it.
    fn of_declared(declared: &Declared) -> Self {
        let ((space, ty, access), Binding { stages, count, dynamic, .. }) =
            (declared.contents(), declared.binding);
        let (shared_sampler, sampler) = declared.sampler.clone().unzip();
        let Declared { is_fixed, is_unfilterable, .. } = *declared;
        let stages = if is_fixed { stages } else { Stages::default() };
        let allowed = Uses {
            reads: access.reads(),
            writes: access.writes(),
            samples: declared.has_sampler(),
            pairs: declared.is_separate(),
        };
        let uses = if is_fixed { declared.uses.unwrap_or(allowed) } else { Uses::default() };
        Self {
            stages,
            reads: uses.reads,
            writes: uses.writes,
            sampled_by: if uses.samples { stages } else { Stages::default() },
            is_paired: uses.pairs,
            is_declared: is_fixed && declared.uses.is_none(),
            sampler,
            shared_sampler,
            length_of: if let BindingKind::Length { array } = declared.binding.kind {
                Some(array)
            } else {
                None
            },
            count,
            is_dynamic: dynamic,
            is_unfilterable,
            is_fixed,
            ..Self::new(space, ty, access)
        }
    }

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
        if let Some(array) = self.length_of {
            return BindingKind::Length { array };
        }
        match self.ty {
            Type::AccelerationStructure => BindingKind::AccelerationStructure,
            Type::Texture(shape) => {
                let colours = shape.texel == TexelKind::Float && !shape.shadow;
                let is_sampled = self.is_paired || self.sampler.is_some();
                let filterable = colours && is_sampled && !self.is_unfilterable;
                BindingKind::SeparateTexture { shape, filterable }
            }
            Type::Sampler { .. } => BindingKind::SharedSampler(self.sampler_kind()),
            Type::Image(shape, format) if !self.atomics.is_empty() => {
                BindingKind::AtomicImage(shape, format)
            }
            Type::Image(shape, format) => BindingKind::Image(shape, format, self.access()),
            _ if self.space == Space::Uniform => BindingKind::UniformBlock,
            _ => BindingKind::StorageBuffer(self.access()),
        }
    }

    fn sampler_kind(&self) -> SamplerKind {
        match self.ty {
            Type::Texture(TextureShape { shadow: true, .. }) | Type::Sampler { shadow: true } => {
                SamplerKind::Comparison
            }
            _ if self.is_unfilterable => SamplerKind::NonFiltering,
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
    /// The buffer of tables, if a stage has more than WGSL holds.
    tables: Option<Binding>,
    /// The one group that the host leaves for them, if it does.
    home: Option<Group>,
    /// The highest number in each group.
    last: [u32; Group::ALL.len()],
    /// The atomics of each shared variable, of each stage.
    shared_atomics: BTreeMap<(Stage, Handle<Global>), BTreeSet<Path>>,
    /// The features that the stages' code needs, whatever is bound.
    needs: BTreeSet<WgpuFeature>,
    reads_primitive_index: bool,
}

fn key(global: &Global) -> Option<(Group, u32)> {
    Some((*Group::ALL.get(global.options.group? as usize)?, global.options.binding?))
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
    pub fn of(stages: &[(&Module, Calls<'_>)], pipeline: &Pipeline) -> Result<Self, Error> {
        let mut all = Self { home: pipeline.hosting.and_then(|it| it.group), ..Self::default() };
        for each in pipeline.declared {
            if each.is_fixed {
                support::check_fixed(each.contents().1)?;
            }
            all.usages.insert((each.binding.group, each.binding.number), Usage::of_declared(each));
        }
        let mut exact = Stages::default();
        for (module, calls) in stages {
            for (function, instruction) in calls.instructions() {
                // Arithmetic takes neither a pointer nor a handle.
                if !matches!(instruction.op.signature(), Signature::Same(..) | Signature::Test(..))
                {
                    all.note(module, function, instruction)?;
                }
                if instruction.exact {
                    exact = exact.with(stage_of(module));
                }
            }
        }

        let globals = stages.iter().flat_map(|(module, _)| module.globals.iter());
        let places = globals.filter_map(|(_, global)| Some((key(global)?, global.options.sampler)));
        let mut last = [pipeline.hosting.map_or(0, |it| it.first_binding); Group::ALL.len()];
        for ((group, number), sampler) in
            places.chain(all.usages.iter().map(|(&place, it)| (place, it.sampler)))
        {
            last[group as usize] = last[group as usize].max(number).max(sampler.unwrap_or(0));
        }
        let mut next = |group: Group| {
            last[group as usize] += 1;
            last[group as usize]
        };
        // An array's length tells the runtime that it may be short, even if no code reads it.
        for each in pipeline.declared {
            let Binding { group, number, kind: BindingKind::Length { array }, .. } = each.binding
            else {
                continue;
            };
            let users = all.usages[&(group, array)].stages;
            all.usages
                .entry((group, number))
                .and_modify(|it| it.stages = users.iter().fold(it.stages, Stages::with));
        }
        all.usages.retain(|_, usage| usage.stages != Stages::default());
        for (&(group, _), usage) in &mut all.usages {
            usage.sampler = (usage.sampled_by != Stages::default())
                .then(|| usage.sampler.unwrap_or_else(|| next(group)));
        }
        if exact != Stages::default() {
            let Some(group) = all.spare_group() else {
                let what = "float pairs when every bind group is declared, because they need \
                            an extra binding";
                return refuse(what, Span::NONE);
            };
            all.zero = Some(Binding::new(group, next(group), BindingKind::Zero, exact));
        }
        all.last = last;
        let is_buffered = |usage: &Usage| usage.space == Space::Uniform || usage.is_dynamic;
        match Group::ALL
            .iter()
            .find(|&&group| all.any(group, |it| it.count.is_some()) && all.any(group, is_buffered))
        {
            Some(group) => refuse(
                format!(
                    "an array of textures or other resources in the same group as a uniform block \
                     or a dynamic buffer, in {group} (give it a :group of its own)"
                ),
                Span::NONE,
            ),
            None => Ok(all),
        }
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
                BindingKind::AtomicImage(..) => {
                    if let Some(usage) = self.usages.get_mut(&(group, number)) {
                        (usage.reads, usage.writes) = (true, true);
                        usage.atomics.insert(Path::new());
                    }
                }
                BindingKind::Sampler { texture, .. } => {
                    if let Some(usage) = self.usages.get_mut(&(group, texture)) {
                        usage.sampler = usage.sampler.and(Some(number));
                    }
                }
                BindingKind::Zero => {
                    self.zero =
                        self.zero.map(|zero| Binding::new(group, number, zero.kind, zero.stages));
                }
                _ => {}
            }
        }
        self
    }

    /// Lets the host call a function from any stage. Few devices let a vertex shader see what is
    /// written, so only one that writes it does.
    pub fn open_to_every_stage(&mut self, hosting: &Hosting) -> Result<(), Error> {
        let open = |stages: &mut Stages, is_written: bool| {
            let all = &[Stage::Vertex, Stage::Fragment, Stage::Compute][usize::from(is_written)..];
            *stages = all.iter().copied().fold(*stages, Stages::with);
        };
        for usage in self.usages.values_mut() {
            open(&mut usage.stages, usage.declared.writes());
            if usage.sampler.is_some() {
                open(&mut usage.sampled_by, false);
            }
        }
        let own = self.zero.iter_mut().chain(&mut self.tables);
        own.for_each(|binding| open(&mut binding.stages, false));
        match self.bindings().iter().all(|it| hosting.group.is_none_or(|group| group == it.group)) {
            true => Ok(()),
            false => refuse(
                "an array of textures in one group with float pairs or a large constant array",
                Span::NONE,
            ),
        }
    }

    fn any(&self, group: Group, test: impl Fn(&Usage) -> bool) -> bool {
        self.usages.range((group, 0)..=(group, u32::MAX)).any(|(_, usage)| test(usage))
    }

    /// The group for a binding that the runtime fills. If possible it is one that the game binds
    /// anyway, and it must be this program's own.
    fn spare_group(&self) -> Option<Group> {
        let bound = self.usages.keys().rev().map(|&(group, _)| group);
        let mut groups =
            bound.chain(self.home).chain([Group::Material]).chain(Group::ALL.iter().copied());
        groups.find(|&group| !self.any(group, |it| it.is_fixed || it.count.is_some()))
    }

    /// Adds the buffer of tables, if it has `readers` and there is room: where `layout` has it, or
    /// else after all other bindings.
    pub fn bind_tables(&mut self, readers: Stages, layout: &[Binding]) -> Option<Binding> {
        let (group, number) = match layout.iter().find(|it| it.kind == BindingKind::Tables) {
            _ if readers == Stages::default() => return None,
            Some(binding) => (binding.group, binding.number),
            None => self.spare_group().map(|group| (group, self.last[group as usize] + 1))?,
        };
        let unused = Usage::new(Space::Storage, Type::Void, Access::Read);
        self.usages.insert((group, number), Usage { stages: readers, reads: true, ..unused });
        self.tables = Some(Binding::new(group, number, BindingKind::Tables, readers));
        self.tables
    }

    fn note(
        &mut self,
        module: &Module,
        function: &Function,
        instruction: &Instruction,
    ) -> Result<(), Error> {
        let Some(&subject) = instruction.operands.first() else { return Ok(()) };
        let Some(handle) = global_of(module, function, subject) else { return Ok(()) };
        let (global, signature) = (&module.globals[handle], instruction.op.signature());
        self.reads_primitive_index |= global.options.built_in == Some(BuiltIn::PrimitiveId);
        let is_chosen = matches!(global.space, Space::Handle | Space::Storage)
            && (instruction.op, subject) == (Op::Access, handle.into())
            && instruction.operands[1].constant().is_none();
        self.needs.extend(match module.types.handles(global.ty) {
            (Type::Image(..), Some(_)) if is_chosen => {
                Some(WgpuFeature::StorageTextureArrayNonUniformIndexing)
            }
            (_, Some(_)) if is_chosen => {
                Some(WgpuFeature::SampledTextureAndStorageBufferArrayNonUniformIndexing)
            }
            _ => None,
        });
        let atomic = matches!(signature, Signature::Atomic(_));
        let atomic = atomic.then(|| match global.space {
            Space::Handle => Path::new(),
            _ => path(module, function, subject),
        });
        let Some(key) = key(global) else {
            self.shared_atomics.entry((stage_of(module), handle)).or_default().extend(atomic);
            return Ok(());
        };
        let usage = self.usages.entry(key).or_insert_with(|| {
            let (ty, count) = module.types.handles(global.ty);
            let (sampler, unused) =
                (global.options.sampler, Usage::new(global.space, ty, global.options.access()));
            Usage {
                count,
                sampler,
                shared_sampler: sampler.map(|_| "shared-sampler".into()),
                ..unused
            }
        });
        usage.stages = usage.stages.with(stage_of(module));
        if atomic.is_some()
            && usage.atomics.is_empty()
            && usage.is_fixed
            && usage.space == Space::Handle
        {
            let what = "an atomic on a storage image of a declared bind group or of a family";
            return refuse(what, instruction.span);
        }
        usage.atomics.extend(atomic);
        match signature {
            Signature::Atomic(_) => (usage.reads, usage.writes) = (true, true),
            Signature::Store | Signature::ImageStore => usage.writes = true,
            Signature::Load if global.space != Space::Handle => usage.reads = true,
            Signature::ImageLoad => usage.reads = true,
            Signature::WithSampler => {
                usage.is_paired = true;
                let needed = usage.sampler_kind();
                return self.check_pair(module, function, instruction, needed);
            }
            _ if signature.samples() && function.texture_and_sampler(subject).1.is_none() => {
                if usage.is_declared && usage.sampled_by == Stages::default() {
                    let what = "sampling an unfilterable texture of a declared bind group that has \
                                no sampler (name a :sampler for it)";
                    return refuse(what, instruction.span);
                }
                usage.sampled_by = usage.sampled_by.with(stage_of(module));
            }
            _ => {}
        }
        Ok(())
    }

    /// Refuses the sampler of a `:with-sampler` if it filters, and its texture `needs` otherwise.
    fn check_pair(
        &self,
        module: &Module,
        function: &Function,
        pair: &Instruction,
        needs: SamplerKind,
    ) -> Result<(), Error> {
        let sampler = global_of(module, function, pair.operands[1]);
        let given = sampler.and_then(|it| self.usage(&module.globals[it])).map(Usage::sampler_kind);
        if (needs, given) == (SamplerKind::NonFiltering, Some(SamplerKind::Filtering)) {
            let what = "an integer or unfilterable texture with a sampler that may filter (declare \
                        the sampler :filterable nil)";
            return refuse(what, pair.span);
        }
        Ok(())
    }

    /// How `global` is used, if it has a binding and is used.
    pub fn usage(&self, global: &Global) -> Option<&Usage> {
        self.usages.get(&key(global)?)
    }

    /// Where atomics change `global`.
    pub fn atomics(&self, module: &Module, handle: Handle<Global>) -> Vec<&[u32]> {
        let global = &module.globals[handle];
        let paths = match global.space {
            Space::Workgroup => self.shared_atomics.get(&(stage_of(module), handle)),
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
        let mut all = BTreeMap::from_iter(self.zero.map(|zero| ((zero.group, zero.number), zero)));
        for (&(group, number), usage) in &self.usages {
            let own = Binding::new(group, number, usage.kind(), usage.stages);
            all.insert((group, number), own.with(usage.count, usage.is_dynamic));
            let Some(sampler) = usage.sampler else { continue };
            let kind = match usage.shared_sampler {
                Some(_) => BindingKind::SharedSampler(usage.sampler_kind()),
                None => BindingKind::Sampler { texture: number, kind: usage.sampler_kind() },
            };
            let entry = all.entry((group, sampler)).or_insert(Binding::new(
                group,
                sampler,
                kind,
                usage.sampled_by,
            ));
            entry.stages = usage.sampled_by.iter().fold(entry.stages, Stages::with);
            // One texture that can't be filtered decides for all that share its sampler.
            if usage.sampler_kind() == SamplerKind::NonFiltering {
                entry.kind = kind;
            }
        }
        all.extend(self.tables.map(|tables| ((tables.group, tables.number), tables)));
        all.into_values().collect()
    }

    pub fn features(&self) -> Vec<WgpuFeature> {
        use WgpuFeature::{
            BufferBindingArray, ExperimentalRayQuery, PartiallyBoundBindingArray,
            StorageResourceBindingArray, TextureBindingArray,
        };
        let mut all = self.needs.clone();
        all.extend(self.reads_primitive_index.then_some(WgpuFeature::PrimitiveIndex));
        for usage in self.usages.values() {
            all.extend(match (usage.ty, usage.count) {
                (Type::AccelerationStructure, _) => &[ExperimentalRayQuery][..],
                (_, None) => &[],
                (Type::Image(..), _) => &[TextureBindingArray, StorageResourceBindingArray],
                _ if usage.space == Space::Storage => {
                    &[BufferBindingArray, StorageResourceBindingArray]
                }
                _ => &[TextureBindingArray],
            });
            all.extend(usage.length_of.map(|_| PartiallyBoundBindingArray));
            if usage.access().writes() && usage.stages.contains(Stage::Vertex) {
                all.insert(WgpuFeature::VertexWritableStorage);
            }
            let Type::Image(_, format) = usage.ty else { continue };
            all.extend(usage.atomics.first().map(|_| WgpuFeature::TextureAtomic));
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

impl Declared {
    /// Its space, its type if it is no buffer, and its access.
    fn contents(&self) -> (Space, Type, Access) {
        match self.binding.kind {
            BindingKind::Texture(shape) | BindingKind::SeparateTexture { shape, .. } => {
                (Space::Handle, Type::Texture(shape), Access::Read)
            }
            BindingKind::Image(shape, format, access) => {
                (Space::Handle, Type::Image(shape, format), access)
            }
            BindingKind::SharedSampler(kind) => {
                let shadow = kind == SamplerKind::Comparison;
                (Space::Handle, Type::Sampler { shadow }, Access::Read)
            }
            BindingKind::StorageBuffer(access) => (Space::Storage, Type::Void, access),
            BindingKind::Length { .. } => (Space::Storage, Type::Void, Access::Read),
            BindingKind::AccelerationStructure => {
                (Space::Handle, Type::AccelerationStructure, Access::Read)
            }
            _ => (Space::Uniform, Type::Void, Access::Read),
        }
    }

    /// Whether a fixed layout has a sampler for it: one that it names, or one that can filter it.
    fn has_sampler(&self) -> bool {
        let is_filtered = matches!(self.contents().1, Type::Texture(shape)
            if shape.has_levels() && shape.texel == TexelKind::Float);
        self.sampler.is_some() || (is_filtered && !self.is_unfilterable && !self.is_separate())
    }

    /// Whether it is a texture of `:sampler nil`.
    fn is_separate(&self) -> bool {
        matches!(self.binding.kind, BindingKind::SeparateTexture { .. }) && self.sampler.is_none()
    }
}
