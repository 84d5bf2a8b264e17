//! Puts what a test gave by name at a program's offsets and bindings, and takes back what it wrote.

use super::values::pack_constant;
use clsl_core::execute::{self, Images, Resources, Sampler};
use clsl_core::types::{Ty, Types};
use clsl_core::{Compilation, Program, Resource, Uniform};
use clsl_runtime::{Group, Layout};

use super::Error;
use super::inputs::{Held, Inputs};
use super::pictures::copy;

impl Inputs<'_> {
    /// Calls `run` with the resources of `program`, and then updates those that may be written.
    pub fn bind<T>(
        &mut self,
        compilation: &Compilation,
        program: &Program,
        run: impl FnOnce(&Resources) -> Result<T, execute::Error>,
    ) -> Result<T, Error> {
        let (interface, types) = (&program.interface, &compilation.types);
        self.check_names(compilation, program)?;
        let (mut resources, mut images) = (Resources::new(), Images::new());
        for block in &interface.blocks {
            let bytes = self.block(types, Some(block.group), block.size, &block.uniforms)?;
            resources = resources.with_buffer(block.group.index(), block.binding, &bytes);
        }
        if let Some(push) = &interface.push {
            resources = resources.with_push_constants(&self.block(
                types,
                None,
                push.size,
                &push.uniforms,
            )?);
        }
        for resource in &interface.resources {
            let (group, binding) = (resource.group.index(), resource.binding);
            let (bound, count) = (types.bound(resource.ty), resource.count.unwrap_or(1) as usize);
            let fits = |given: usize| {
                given == count || resource.length.is_some() && (1..count).contains(&given)
            };
            let length = match self.held(&resource.name) {
                Some(Held::Textures(all, _)) => all.len(),
                Some(Held::Samplers(all)) => all.len(),
                _ => 0,
            };
            if let Some(binding) = resource.length {
                resources = resources.with_buffer(group, binding, &(length as u32).to_le_bytes());
            }
            match self.held(&resource.name) {
                Some(Held::Scene(scene)) if bound == Ty::AccelerationStructure => {
                    resources = resources.with_scene(group, binding, scene)
                }
                None if !program.uses(resource) => {}
                Some(Held::Textures(all, sampler))
                    if matches!(bound, Ty::Texture(_)) && fits(length) =>
                {
                    let all = all.iter().map(|image| image.0.share());
                    images = images.with_array(group, binding, all, *sampler);
                }
                Some(Held::Samplers(all))
                    if matches!(bound, Ty::Sampler { .. }) && fits(length) =>
                {
                    images = images.with_samplers(group, binding, all);
                }
                Some(Held::Image(image)) if matches!(resource.ty, Ty::Image(_)) => {
                    images = images.with(group, binding, copy(&image.0)?, Sampler::default());
                }
                Some(Held::Buffer { ty, bytes, store })
                    if *ty == types.designator(resource.ty)
                        && (store.is_some() || !resource.access.writes()) =>
                {
                    resources = resources.with_buffer(group, binding, bytes);
                }
                held => return Err(misfit(types, resource, held)),
            }
        }
        let resources = resources.with_textures(&images);
        let result = run(&resources);
        // `print!`, since that is what a test captures.
        print!("{}", resources.take_printed());
        let result = result.map_err(|error| Error::of(error, &compilation.sources))?;

        for resource in interface.resources.iter().filter(|resource| resource.access.writes()) {
            let (group, binding) = (resource.group.index(), resource.binding);
            let held = self
                .given
                .iter_mut()
                .find(|(name, _)| **name == *resource.name)
                .map(|(_, held)| held);
            match (held, resources.buffer(group, binding), images.get(group, binding)) {
                (Some(Held::Buffer { bytes, store: Some(store), .. }), Some(new), _) => {
                    store(&new);
                    *bytes = new;
                }
                (Some(Held::Image(image)), _, Some(new)) => image.0 = new.share(),
                _ => {}
            }
        }
        Ok(result)
    }

    /// The bits of each specialization constant of `program` that was given, by its id.
    pub fn constants(&self, types: &Types, program: &Program) -> Result<Vec<Option<u32>>, Error> {
        let bits = |bytes: &[u8]| bytes.first_chunk().map(|&word| u32::from_le_bytes(word));
        let constants = program.interface.constants.iter();
        constants.map(|it| Ok(self.uniform(types, it, Layout::Std430)?.and_then(bits))).collect()
    }

    /// The uniform block of `group`, or with none the push constants.
    fn block(
        &self,
        types: &Types,
        group: Option<Group>,
        size: u32,
        uniforms: &[Uniform],
    ) -> Result<Vec<u8>, Error> {
        let layout = group.map_or(Layout::Std430, |_| Layout::Std140);
        let whole = self.blocks.iter().rfind(|(given, _)| *given == group);
        let mut all = whole.map_or_else(|| vec![0; size as usize], |(_, it)| it.bytes.clone());
        for uniform in uniforms {
            let bytes = match (self.uniform(types, uniform, layout)?, &uniform.value) {
                (Some(bytes), _) => bytes.into(),
                (None, Some(value)) if whole.is_none() => {
                    pack_constant(types, uniform.ty, layout, value)
                }
                (None, _) => continue,
            };
            all.iter_mut()
                .skip(uniform.offset as usize)
                .zip(bytes)
                .for_each(|(old, new)| *old = new);
        }
        Ok(all)
    }

    fn uniform(
        &self,
        types: &Types,
        uniform: &Uniform,
        layout: Layout,
    ) -> Result<Option<&[u8]>, Error> {
        let Some(held) = self.held(&uniform.name) else { return Ok(None) };
        match (held, types.designator(uniform.ty)) {
            (Held::Uniform { ty, bytes: [std140, std430] }, wanted) if *ty == wanted => {
                Ok(Some(layout.pick(std140, std430)))
            }
            (_, wanted) => Err(Error::given(format!(
                "`{}` is a uniform {wanted}, but {} was given",
                uniform.name,
                held.description()
            ))),
        }
    }
}

fn misfit(types: &Types, resource: &Resource, held: Option<&Held>) -> Error {
    let suffix = if resource.access.writes() { "_mut" } else { "" };
    let (what, method) = match types.bound(resource.ty) {
        Ty::Texture(_) if resource.count.is_some() => ("an", "textures".into()),
        Ty::Texture(_) => ("a", "texture".into()),
        Ty::Sampler { .. } if resource.count.is_some() => ("an", "samplers".into()),
        Ty::Sampler { .. } => ("a", "sampler".into()),
        Ty::Image(_) if resource.count.is_some() => {
            return Error::given(format!(
                "`{}` is an array of storage images, which a `Run` can't be given",
                resource.name
            ));
        }
        Ty::Image(_) => ("an", "image".into()),
        Ty::AccelerationStructure => ("an", "scene".into()),
        ty if !types.is_unsized(ty) => ("a buffer of", format!("value{suffix}")),
        Ty::Array(_) => ("a buffer of", format!("slice{suffix}")),
        _ => ("a buffer of", format!("with_tail{suffix}")),
    };
    let (name, ty) = (&resource.name, types.designator(resource.ty));
    let given = held.map_or("nothing".into(), Held::description);
    Error::given(format!(
        "`{name}` is {what} {ty}, but {given} was given: give it with `Run::{method}`"
    ))
}
