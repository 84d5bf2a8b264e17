//! The rules of global variables.

use std::collections::BTreeMap;

use clsl_runtime::PipelineKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::types::{Facts, TypeFacts};
use crate::form::Writer;
use crate::{
    Access, BuiltIn, Dimension, Error, Global, Interpolation, Module, Sampling, Scalar, Space,
    Stage, Type,
};

pub(super) fn check(module: &Module, facts: &TypeFacts) -> Result<(), Error> {
    let mut rules = Rules {
        module,
        facts,
        locations: BTreeMap::new(),
        built_ins: Vec::new(),
        bindings: FxHashMap::default(),
        samplers: FxHashMap::default(),
        ids: FxHashSet::default(),
        has_push_constants: false,
        has_payload: false,
    };
    module.globals.iter().try_for_each(|(handle, global)| {
        let checked = match module.has_pointer_type(handle) {
            true => rules.check(global),
            false => Err("a global is made by add_global, and keeps its space and type".into()),
        };
        checked.map_err(|text| Error {
            statement: Some(Writer::new(module).global(handle)),
            span: global.span,
            ..Error::new(text)
        })
    })
}

struct Rules<'m> {
    module: &'m Module,
    facts: &'m TypeFacts<'m>,
    /// By space and first location: the location after the last, and who has them.
    locations: BTreeMap<(Space, u32), (u32, &'m Global)>,
    built_ins: Vec<(Space, BuiltIn)>,
    bindings: FxHashMap<(u32, u32), &'m Global>,
    /// Whether each shared sampler compares.
    samplers: FxHashMap<(u32, u32), bool>,
    ids: FxHashSet<u32>,
    has_push_constants: bool,
    has_payload: bool,
}

fn require(holds: bool, text: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(text.into()) }
}

impl<'m> Rules<'m> {
    fn check(&mut self, global: &'m Global) -> Result<(), String> {
        let Global { space, ty, options, .. } = *global;
        let (types, facts) = (&self.module.types, self.facts.check(ty)?);
        check_options_apply(self.module, global)?;
        match space {
            Space::Function => Err("a variable of a function is made by :var".into()),
            Space::Texel => Err("a pointer to a texel is made by :texel-pointer".into()),
            Space::Address | Space::WritableAddress => {
                Err("a pointer to an address is made by :from-address".into())
            }
            Space::Payload => self.check_payload(global),
            Space::Input | Space::Output => self.check_interface(global),
            Space::Uniform | Space::Storage => {
                let each = if space == Space::Storage { types.handles(ty) } else { (ty, None) };
                let is_block = matches!(each.0, Type::Struct(_))
                    && (each.0 == ty || each.1.is_some())
                    && !facts.holds(Scalar::Bool);
                require(is_block, "a uniform block or storage buffer holds a struct of numbers")?;
                require(
                    space == Space::Storage || types.is_data(ty),
                    "only a :storage buffer may end in an array without a length",
                )?;
                require(
                    options.access != Some(Access::Write),
                    "a storage buffer's :access is :read or :read-write",
                )?;
                self.claim_binding(global)
            }
            Space::Push => {
                let is_block = matches!(ty, Type::Struct(_))
                    && types.is_data(ty)
                    && !facts.holds(Scalar::Bool);
                require(is_block, "push constants are a struct of numbers, of known size")?;
                require(
                    !std::mem::replace(&mut self.has_push_constants, true),
                    "a module has one :push global at most",
                )
            }
            Space::Handle => {
                let (held, count) = types.handles(ty);
                let dimension = match held {
                    Type::Texture(shape) | Type::Image(shape, _) => Some(shape.dimension),
                    _ => None,
                };
                let is_single = matches!(dimension, Some(Dimension::Buffer | Dimension::Subpass));
                require(
                    held.is_handle() && !(is_single && count.is_some()),
                    "a :handle holds a texture, a storage image, a sampler or an acceleration \
                     structure, or an array of those that are no buffers or subpass inputs",
                )?;
                require(
                    !(matches!(held, Type::Image(..))
                        && count.is_some()
                        && options.access.is_none()),
                    "an array of storage images needs an :access",
                )?;
                let is_subpass = dimension == Some(Dimension::Subpass);
                require(
                    is_subpass == options.attachment.is_some()
                        && (!is_subpass || self.module.stage == Some(Stage::Fragment)),
                    "a subpass input, and nothing else, has an :attachment, in a :fragment module",
                )?;
                self.claim_binding(global)?;
                self.claim_sampler(global)
            }
            Space::Workgroup | Space::Private => {
                require(types.is_data(ty), "it must hold a value of known size")?;
                require(
                    space == Space::Private || self.module.has_workgroups(),
                    "only a :compute, :task or :mesh module has :workgroup variables",
                )?;
                if let Some(id) = options.specialization {
                    let is_word = matches!(ty, Type::Scalar(scalar) if scalar.width() == 32);
                    require(is_word, "a :specialization is of a boolean or a 32-bit number")?;
                    require(self.ids.insert(id), "another global has this :specialization")?;
                }
                let initial =
                    options.initial.map(|it| self.module.constants.get(it).map(|it| it.ty));
                require(
                    initial.is_none_or(|of| of == Some(ty)),
                    ":initial is a constant of its type",
                )
            }
        }
    }

    fn check_payload(&mut self, global: &Global) -> Result<(), String> {
        use Stage::{AnyHit, Callable, ClosestHit, Mesh, Miss, Task};
        let stage = self.module.stage;
        require(self.module.types.is_data(global.ty), "it must hold a value of known size")?;
        require(
            matches!(stage, Some(Task | Mesh | AnyHit | ClosestHit | Miss | Callable)),
            "a module of this stage has no :payload",
        )?;
        require(
            stage != Some(Mesh) || !global.is_writable(),
            "the :payload of a :mesh module has :access :read",
        )?;
        require(
            !std::mem::replace(&mut self.has_payload, true),
            "a module has one :payload global at most",
        )
    }

    fn claim_binding(&mut self, global: &'m Global) -> Result<(), String> {
        let place = global.options.group.zip(global.options.binding);
        let place = place.ok_or("it needs a :group and a :binding")?;
        require(
            !self.samplers.contains_key(&place),
            "a :sampler has this :group and :binding already",
        )?;
        match self.bindings.insert(place, global) {
            Some(other) => Err(format!("{} has this :group and :binding already", other.name)),
            None => Ok(()),
        }
    }

    fn claim_sampler(&mut self, global: &Global) -> Result<(), String> {
        let shape = match self.module.types.handles(global.ty).0 {
            _ if !global.options.is_bare() => return Ok(()),
            Type::Texture(shape) if shape.has_levels() => shape,
            _ => return Err("only a texture with levels has a :sampler, or is :separate".into()),
        };
        let Some(place) = global.options.group.zip(global.options.sampler) else { return Ok(()) };
        require(
            !self.bindings.contains_key(&place),
            "a global has the binding of this :sampler already",
        )?;
        let compares = *self.samplers.entry(place).or_insert(shape.shadow);
        require(
            compares == shape.shadow,
            "a :sampler serves shadow textures, or others, and not both",
        )
    }

    fn check_interface(&mut self, global: &'m Global) -> Result<(), String> {
        let (module, Global { space, options, .. }) = (self.module, global);
        require(module.types.is_data(global.ty), "it must hold a value of known size")?;
        let of_patch = matches!(
            (module.stage, space),
            (Some(Stage::TessellationControl), Space::Output)
                | (Some(Stage::TessellationEvaluation), Space::Input)
        );
        require(
            of_patch || !options.patch,
            ":patch is for a tessellation control output or a tessellation evaluation input",
        )?;
        let of_mesh = matches!(
            (module.stage, space),
            (Some(Stage::Mesh), Space::Output) | (Some(Stage::Fragment), Space::Input)
        );
        require(
            !options.per_primitive || of_mesh && options.location.is_some(),
            ":per-primitive is for a mesh output or a fragment input, at a :location",
        )?;
        let ty = if module.is_per_vertex(global) { self.of_one_vertex(global)? } else { global.ty };
        match (options.location, options.built_in) {
            (Some(location), None) => {
                let facts = self.facts.check(ty)?;
                self.check_located(global, ty, facts)?;
                self.claim_locations(global, location, facts.locations)
            }
            (None, Some(built_in)) => self.check_built_in(global, built_in, ty),
            _ => Err("an input or output has either a :location or a :built-in".into()),
        }
    }

    fn of_one_vertex(&self, global: &Global) -> Result<Type, String> {
        let Module { types, options, .. } = self.module;
        let count = match global.space {
            Space::Output if global.is_of_primitives() => options.max_primitives,
            Space::Output => options.output_vertices.or(options.max_vertices),
            _ => options.input.map(|primitive| primitive.vertices()),
        };
        let fits = |length| count.map_or(length <= 32, |count| length == count);
        match global.ty {
            Type::Array(array) if types[array].length.is_some_and(fits) => Ok(types[array].element),
            _ => {
                let count = count.map_or("at most 32".into(), |count| count.to_string());
                let what = if global.is_of_primitives() { "primitives" } else { "vertices" };
                Err(format!("it must be an array with a value for each of {count} {what}"))
            }
        }
    }

    fn check_located(&self, global: &Global, mut ty: Type, facts: Facts) -> Result<(), String> {
        let Global { space, options, .. } = *global;
        require(!facts.holds(Scalar::Bool), "what has a :location holds numbers, not booleans")?;
        let is_plain =
            ![Scalar::Half, Scalar::Int64, Scalar::Uint64].iter().any(|&it| facts.holds(it));
        require(is_plain, "what has a :location holds no halves and no 64-bit integers")?;
        while let Type::Array(array) = ty {
            ty = self.module.types[array].element;
        }
        let uninterpolated = require(
            options.interpolation == Interpolation::Smooth && options.sampling == Sampling::Center,
            ":interpolation and :sampling are for values between stages",
        );
        match (self.module.stage, space) {
            (Some(Stage::Mesh), Space::Output) => Ok(()),
            (Some(stage), _) if stage.pipeline() != PipelineKind::Graphics => {
                Err(format!("a {stage} module has no {} at a :location", space.name()))
            }
            (Some(Stage::Vertex), Space::Input) => {
                require(ty.scalar().is_some(), "a vertex buffer holds no struct")
                    .and(uninterpolated)
            }
            (Some(Stage::Fragment), Space::Output) => {
                let fits = ty.shape().is_some() && !facts.holds(Scalar::Double);
                require(fits, "a render target takes a scalar or a vector of 32-bit numbers")
                    .and(uninterpolated)
            }
            (Some(Stage::Fragment), _) => require(
                options.interpolation == Interpolation::Flat
                    || ![Scalar::Int, Scalar::Uint, Scalar::Double]
                        .iter()
                        .any(|&it| facts.holds(it)),
                "a fragment shader's input of integers or doubles needs :interpolation :flat",
            ),
            _ => Ok(()),
        }
    }

    fn claim_locations(
        &mut self,
        global: &'m Global,
        first: u32,
        count: u32,
    ) -> Result<(), String> {
        let end = first.checked_add(count).ok_or("its locations must be below 2^32")?;
        let before = self.locations.range((global.space, 0)..(global.space, end)).next_back();
        if let Some((_, (_, other))) = before.filter(|(_, (other_end, _))| *other_end > first) {
            return Err(format!("its locations overlap those of {}", other.name));
        }
        self.locations.insert((global.space, first), (end, global));
        Ok(())
    }

    fn check_built_in(
        &mut self,
        global: &Global,
        built_in: BuiltIn,
        ty: Type,
    ) -> Result<(), String> {
        let (Module { stage, types, .. }, space) = (self.module, global.space);
        if !stage.is_some_and(|stage| built_in.stages(space).contains(&stage)) {
            let stage = self.module.stage_name();
            return Err(format!("{built_in} is not a valid {space} of a :{stage} module"));
        }
        let (element, length) = match (built_in, self.module.options.output) {
            (BuiltIn::Corners, Some(output)) => {
                (Type::shaped(Scalar::Uint, output.corners()), None)
            }
            _ => built_in.ty(),
        };
        let found = match ty {
            Type::Array(array) => (types[array].element, types[array].length),
            _ => (ty, None),
        };
        let fewer_do = built_in == BuiltIn::ClipDistances && found.1.is_some() && found.1 < length;
        let is_any = built_in == BuiltIn::HitAttributes;
        if !is_any && found != (element, if fewer_do { found.1 } else { length }) {
            let element = types.designator(element);
            return Err(match length {
                Some(length) => format!("{built_in} is a (:array {element} {length})"),
                None => format!("{built_in} is a {element}"),
            });
        }
        require(!global.options.patch || length.is_some(), "this built-in is not of the patch")?;
        require(!self.built_ins.contains(&(space, built_in)), "another global is this built-in")?;
        self.built_ins.push((space, built_in));
        Ok(())
    }
}

fn check_options_apply(module: &Module, global: &Global) -> Result<(), String> {
    let Global { space, ty, options, .. } = *global;
    let interface = matches!(space, Space::Input | Space::Output);
    let bound = matches!(space, Space::Uniform | Space::Storage | Space::Handle);
    let writable = matches!(space, Space::Storage | Space::Payload)
        || matches!(module.types.handles(ty).0, Type::Image(..));
    let rows = [
        ("location", options.location.is_some(), interface),
        ("built-in", options.built_in.is_some(), interface),
        ("interpolation", options.interpolation != Interpolation::Smooth, interface),
        ("sampling", options.sampling != Sampling::Center, interface),
        ("patch", options.patch, interface),
        ("per-primitive", options.per_primitive, interface),
        ("attachment", options.attachment.is_some(), space == Space::Handle),
        ("group", options.group.is_some(), bound),
        ("binding", options.binding.is_some(), bound),
        ("access", options.access.is_some(), writable || bound && !options.access().writes()),
        ("specialization", options.specialization.is_some(), options.initial.is_some()),
        ("sampler", options.sampler.is_some(), space == Space::Handle),
        ("separate", options.separate, space == Space::Handle && options.sampler.is_none()),
        ("initial", options.initial.is_some(), space == Space::Private),
    ];
    match rows.iter().find(|(_, given, applies)| *given && !applies) {
        Some((name, ..)) => {
            Err(format!("the option :{name} does not apply to this {space} global"))
        }
        None => Ok(()),
    }
}
