//! The state of one translation: ids, sections, needs, and the assembly of the whole.

use std::collections::BTreeMap;

use clsl_runtime::Feature;
use rustc_hash::FxHashMap;
use spirv::{AddressingModel, Capability, Decoration, MemoryModel, Op};

use super::guarantees::Verbatim;
use super::layout::TypeLayout;
use super::needs::Needs;
use super::needs_row::Row;
use super::words::{Id, LONGEST_INSTRUCTION, Section, string};
use super::{Binary, Profile, needs_table, profile};
use crate::backend::Error;
use base::arena::Handle;
use base::source::{Source, Span};
use ir::{Module, Stage, Type};

/// The most ids that SPIR-V promises a module.
const MOST_IDS: usize = 4_194_303;

/// What a module carries for a debugger.
#[derive(Default)]
pub(super) struct Debug {
    /// The strings and sources, which come before the names.
    pub section: Section,
    /// The id of the imported set `NonSemantic.DebugPrintf`.
    pub printf: Option<Id>,
    /// Each source's id, and the offset of each of its lines.
    pub files: FxHashMap<Handle<Source>, (Id, Vec<u32>)>,
}

pub(super) struct Translator<'m> {
    pub module: &'m Module,
    pub profile: &'m Profile<'m>,
    /// The form being translated, which a refusal points at.
    pub span: Span,
    pub entry_point: Section,
    pub debug: Debug,
    pub names: Section,
    pub decorations: Section,
    pub declarations: Section,
    pub code: Section,
    pub features: Vec<Feature>,
    pub types: FxHashMap<(Type, TypeLayout), Id>,
    /// The same of scalars and vectors, which most values are, by scalar and width; or 0.
    pub shaped: [[Id; 5]; ir::Scalar::ALL.len()],
    /// Types and constants that SPIR-V lets be declared once only, by their opcode and operands.
    pub unique: FxHashMap<Vec<u32>, Id>,
    /// The id of each constant, global and function of the module; 0 until it is declared.
    pub constants: Vec<Id>,
    pub globals: Vec<Id>,
    pub functions: Vec<Id>,
    /// The variable of each sampler that textures share, by its group and binding.
    pub samplers: BTreeMap<(u32, u32), Id>,
    /// The variable that carries each payload out, by its storage class and the id of its type.
    pub payloads: BTreeMap<(u32, Id), Id>,
    /// Whether any pointer is made of a device address.
    pub has_addresses: bool,
    /// The structs that are written by their addresses, and how many members each has.
    pub written_blocks: BTreeMap<Id, u32>,
    /// Whether a barrier orders the module's buffers and images.
    pub orders_memory: bool,
    /// Whether `:barrier` must order them, once that has been asked.
    pub barriers_follow_a_use: Option<bool>,
    pub verbatim: Verbatim,
    /// The function that ends a fragment, once a `:discard` has called it.
    pub kill: Option<Id>,
    glsl: Option<Id>,
    bound: Id,
    needs: Needs,
    noted_opcodes: Vec<bool>,
    past_limit: Option<Error>,
}

impl<'m> Translator<'m> {
    pub fn new(module: &'m Module, profile: &'m Profile<'m>) -> Self {
        let mut needs = Needs::default();
        needs.note_unlisted("a shader", &[Capability::Shader], Span::NONE);
        Self {
            module,
            profile,
            span: Span::NONE,
            entry_point: Section::default(),
            debug: Debug::default(),
            names: Section::default(),
            decorations: Section::default(),
            declarations: Section::default(),
            code: Section::default(),
            features: Vec::new(),
            types: FxHashMap::default(),
            shaped: Default::default(),
            unique: FxHashMap::default(),
            constants: vec![0; module.constants.len()],
            globals: vec![0; module.globals.len()],
            functions: vec![0; module.functions.len()],
            samplers: BTreeMap::new(),
            payloads: BTreeMap::new(),
            has_addresses: false,
            written_blocks: BTreeMap::new(),
            orders_memory: false,
            barriers_follow_a_use: None,
            verbatim: Verbatim::of(module),
            kill: None,
            glsl: None,
            bound: 1,
            needs,
            noted_opcodes: vec![false; 512],
            past_limit: None,
        }
    }

    pub fn id(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    /// The id of the imported set GLSL.std.450.
    pub fn glsl(&mut self) -> Id {
        let id = self.glsl.unwrap_or_else(|| self.id());
        *self.glsl.insert(id)
    }

    /// Notes a use of the entry of `table` with this number, and gives the number.
    pub fn uses(&mut self, table: &'static [Row], number: u32) -> u32 {
        self.needs.note(table, number, self.span);
        number
    }

    pub fn uses_unlisted(&mut self, what: &'static str, one_of: &'static [Capability]) {
        self.needs.note_unlisted(what, one_of, self.span);
    }

    /// Notes an instruction with so many operands. Most opcodes are looked up once only.
    pub fn uses_opcode(&mut self, op: Op, operands: usize) {
        self.limit(operands, LONGEST_INSTRUCTION - 1, "operands of one instruction");
        match self.noted_opcodes.get_mut(op as usize) {
            Some(true) => return,
            Some(noted) => *noted = true,
            None => {}
        }
        self.uses(needs_table::INSTRUCTIONS, op as u32);
    }

    /// Refuses the module if `count` is past one of SPIR-V's universal limits.
    pub fn limit(&mut self, count: usize, most: usize, what: &str) {
        if count > most && self.past_limit.is_none() {
            let feature = format!("more than {most} {what}, the limit of SPIR-V");
            self.past_limit = Some(Error::Unsupported { feature, span: self.span });
        }
    }

    pub fn name(&mut self, id: Id, name: &str) {
        if !name.is_empty() {
            self.names.add(Op::Name, &[id], &string(name));
        }
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration, parameters: &[u32]) {
        let decoration = self.uses(needs_table::DECORATIONS, decoration as u32);
        self.decorations.add(Op::Decorate, &[id, decoration], parameters);
    }

    pub fn finish(mut self) -> Result<Binary, Error> {
        self.span = Span::NONE;
        self.limit(self.bound as usize, MOST_IDS, "results in one module");
        if let Some(error) = self.past_limit {
            return Err(error);
        }
        let minor_version = self.profile.minor_version;
        if !(3..=6).contains(&minor_version) {
            let feature = format!("SPIR-V 1.{minor_version}: only 1.3 to 1.6 are written");
            return Err(Error::Unsupported { feature, span: Span::NONE });
        }
        let declared = self.needs.resolve(self.profile)?;
        let version = 1 << 16 | u32::from(minor_version) << 8;
        let mut whole = Section(vec![spirv::MAGIC_NUMBER, version, 0, self.bound, 0]);
        for &capability in &declared.capabilities {
            whole.add(Op::Capability, &[capability as u32], &[]);
        }
        for extension in declared.extensions {
            self.features.extend(profile::extension_feature(extension));
            whole.add(Op::Extension, &[], &string(extension));
        }
        if let Some(printf) = self.debug.printf {
            self.features.extend((minor_version < 6).then_some(Feature::NonSemanticInfo));
            // Part of SPIR-V 1.6, but layers look for it by name.
            whole.add(Op::Extension, &[], &string("SPV_KHR_non_semantic_info"));
            whole.add(Op::ExtInstImport, &[printf], &string("NonSemantic.DebugPrintf"));
        }
        if let Some(glsl) = self.glsl {
            whole.add(Op::ExtInstImport, &[glsl], &string("GLSL.std.450"));
        }
        let addressing = if self.has_addresses {
            AddressingModel::PhysicalStorageBuffer64
        } else {
            AddressingModel::Logical
        };
        let model = [addressing as u32, MemoryModel::GLSL450 as u32];
        whole.add(Op::MemoryModel, &model, &[]);
        for section in [
            self.entry_point,
            self.debug.section,
            self.names,
            self.decorations,
            self.declarations,
            self.code,
        ] {
            whole.0.extend_from_slice(&section.0);
        }
        let mut features = self.features;
        if declared.enabled.contains(&Capability::GroupNonUniform) {
            features.extend(match self.module.stage {
                Some(Stage::Fragment) => Some(Feature::FragmentSubgroups),
                Some(Stage::Task) => Some(Feature::TaskSubgroups),
                Some(Stage::Mesh) => Some(Feature::MeshSubgroups),
                _ => None,
            });
        }
        if declared.enabled.contains(&Capability::InterpolationFunction) {
            features.push(Feature::InterpolationFunctions);
        }
        features.extend(declared.enabled.into_iter().filter_map(profile::feature));
        features.sort();
        features.dedup();
        Ok(Binary { words: whole.0, features })
    }
}
