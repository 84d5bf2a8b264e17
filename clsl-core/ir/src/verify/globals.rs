//! The rules of global variables.

use std::collections::BTreeMap;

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
}

fn require(holds: bool, text: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(text.into()) }
}

impl<'m> Rules<'m> {
    fn check(&mut self, global: &'m Global) -> Result<(), String> {
        let Global { space, ty, options, .. } = *global;
        let (types, facts) = (&self.module.types, self.facts.check(ty)?);
        check_options_apply(global)?;
        match space {
            Space::Function => Err("a variable of a function is made by :var".into()),
            Space::Input | Space::Output => self.check_interface(global),
            Space::Uniform | Space::Storage => {
                let is_block = matches!(ty, Type::Struct(_)) && !facts.holds(Scalar::Bool);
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
                let is_handle = match types.handles(ty) {
                    (Type::Texture(shape), count) => {
                        count.is_none() || shape.dimension != Dimension::Buffer
                    }
                    (Type::Sampler { .. }, _) | (Type::Image(..), None) => true,
                    _ => false,
                };
                require(
                    is_handle,
                    "a :handle holds a texture, a storage image or a sampler, or an array of \
                     samplers or of textures that are no buffers",
                )?;
                self.claim_binding(global)?;
                self.claim_sampler(global)
            }
            Space::Workgroup | Space::Private => {
                require(types.is_data(ty), "it must hold a value of known size")?;
                require(
                    space == Space::Private || self.module.stage == Some(Stage::Compute),
                    "only a :compute module has :workgroup variables",
                )?;
                if let Some(id) = options.specialization {
                    let is_word = matches!(ty, Type::Scalar(scalar) if scalar != Scalar::Double);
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
            Space::Output => options.output_vertices,
            _ => options.input.map(|primitive| primitive.vertices()),
        };
        let fits = |length| count.map_or(length <= 32, |count| length == count);
        match global.ty {
            Type::Array(array) if types[array].length.is_some_and(fits) => Ok(types[array].element),
            _ => {
                let count = count.map_or("at most 32".into(), |count| count.to_string());
                Err(format!("it must be an array with a value for each of {count} vertices"))
            }
        }
    }

    fn check_located(&self, global: &Global, mut ty: Type, facts: Facts) -> Result<(), String> {
        let Global { space, options, .. } = *global;
        require(!facts.holds(Scalar::Bool), "what has a :location holds numbers, not booleans")?;
        while let Type::Array(array) = ty {
            ty = self.module.types[array].element;
        }
        let uninterpolated = require(
            options.interpolation == Interpolation::Smooth && options.sampling == Sampling::Center,
            ":interpolation and :sampling are for values between stages",
        );
        match (self.module.stage, space) {
            (Some(Stage::Compute), _) => Err("a :compute module has nothing at a :location".into()),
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
        let (element, length) = built_in.ty();
        let found = match ty {
            Type::Array(array) => (types[array].element, types[array].length),
            _ => (ty, None),
        };
        let fewer_do = built_in == BuiltIn::ClipDistances && found.1.is_some() && found.1 < length;
        if found != (element, if fewer_do { found.1 } else { length }) {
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

fn check_options_apply(global: &Global) -> Result<(), String> {
    let Global { space, ty, options, .. } = *global;
    let interface = matches!(space, Space::Input | Space::Output);
    let bound = matches!(space, Space::Uniform | Space::Storage | Space::Handle);
    let writable = space == Space::Storage || matches!(ty, Type::Image(..));
    let rows = [
        ("location", options.location.is_some(), interface),
        ("built-in", options.built_in.is_some(), interface),
        ("interpolation", options.interpolation != Interpolation::Smooth, interface),
        ("sampling", options.sampling != Sampling::Center, interface),
        ("patch", options.patch, interface),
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
