//! Puts what a test gave by name at a program's offsets and bindings, and takes back what it wrote.

use clsl_core::execute::{self, Images, Resources, Sampler};
use clsl_core::program::values::pack_constant;
use clsl_core::program::{CALLER, Compilation, Program, Resource, UniformBlock};
use clsl_core::types::{Ty, Types};
use clsl_runtime::{Group, Layout};

use super::pictures::copy;
use super::{Error, Image};

/// Writes a buffer's bytes to the Rust values that they came from.
pub type Store<'a> = Box<dyn FnMut(&[u8]) + 'a>;

#[derive(Default)]
pub struct Inputs<'a> {
    pub blocks: Vec<Block>,
    pub given: Vec<Given<'a>>,
}

pub struct Block {
    pub group: Group,
    pub bytes: Vec<u8>,
}

pub struct Given<'a> {
    pub name: String,
    pub held: Held<'a>,
}

/// A type here is as shader code writes it.
pub enum Held<'a> {
    Uniform { ty: String, bytes: Vec<u8> },
    Buffer { ty: String, bytes: Vec<u8>, store: Option<Store<'a>> },
    Texture(&'a Image, Sampler),
    Image(&'a mut Image),
}

impl<'a> Inputs<'a> {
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
            resources = resources.with_buffer(block.group.index(), 0, &self.block(types, block)?);
        }
        for resource in &interface.resources {
            let (group, binding) = (resource.group.index(), resource.binding);
            match (self.held(&resource.name), resource.ty) {
                (None, _) if !program.uses(resource) => {}
                (Some(Held::Texture(image, sampler)), Ty::Texture(_)) => {
                    images = images.with(group, binding, copy(&image.0)?, *sampler);
                }
                (Some(Held::Image(image)), Ty::Image(_)) => {
                    images = images.with(group, binding, copy(&image.0)?, Sampler::default());
                }
                (Some(Held::Buffer { ty, bytes, store }), _)
                    if *ty == types.designator(resource.ty)
                        && (store.is_some() || !resource.access.writes()) =>
                {
                    resources = resources.with_buffer(group, binding, bytes);
                }
                (held, _) => return Err(misfit(types, resource, held)),
            }
        }
        let resources = resources.with_textures(&images);
        let result = run(&resources);
        // `print!`, since that is what a test captures.
        print!("{}", resources.take_printed());
        let result = result.map_err(|error| Error::of(error, &compilation.sources))?;

        for resource in interface.resources.iter().filter(|resource| resource.access.writes()) {
            let (group, binding) = (resource.group.index(), resource.binding);
            let given = self.given.iter_mut().find(|given| given.name == *resource.name);
            match (
                given.map(|it| &mut it.held),
                resources.buffer(group, binding),
                images.get(group, binding),
            ) {
                (Some(Held::Buffer { bytes, store: Some(store), .. }), Some(new), _) => {
                    store(&new);
                    *bytes = new;
                }
                (Some(Held::Image(image)), _, Some(new)) => image.0 = copy(new)?,
                _ => {}
            }
        }
        Ok(result)
    }

    fn held(&self, name: &str) -> Option<&Held<'a>> {
        self.given.iter().find(|given| given.name == name).map(|given| &given.held)
    }

    /// What is given for nothing would be a test of something else than was meant.
    fn check_names(&self, compilation: &Compilation, program: &Program) -> Result<(), Error> {
        let interface = &program.interface;
        let is_function = &*interface.name == CALLER;
        if let Some(Block { group, .. }) = self.blocks.iter().find(|given| {
            let is_this = |block: &UniformBlock| {
                (block.group, block.size as usize) == (given.group, given.bytes.len())
            };
            is_function || !interface.blocks.iter().any(is_this)
        }) {
            return Err(Error::given(match is_function {
                true => "a function takes its uniforms one by one: give each with `uniform`".into(),
                false => format!("the block of {group} that was given is another program's"),
            }));
        }
        let uniforms =
            interface.blocks.iter().flat_map(|block| &block.uniforms).map(|it| &*it.name);
        let names: Vec<_> =
            uniforms.chain(interface.resources.iter().map(|it| &*it.name)).collect();
        // One run may serve functions that each read a part of it.
        let is_known = |name: &str| {
            names.contains(&name)
                || (is_function && compilation.uniforms.iter().any(|it| **it == *name))
        };
        match self.given.iter().find(|given| !is_known(&given.name)) {
            Some(Given { name, .. }) => Err(Error::given(format!(
                "`{name}` was given, but no uniform or resource here has that name. There are: {}",
                if names.is_empty() { "none".into() } else { names.join(", ") }
            ))),
            None => Ok(()),
        }
    }

    fn block(&self, types: &Types, block: &UniformBlock) -> Result<Vec<u8>, Error> {
        let whole = self.blocks.iter().rfind(|given| given.group == block.group);
        let mut all = whole.map_or_else(|| vec![0; block.size as usize], |it| it.bytes.clone());
        for uniform in &block.uniforms {
            let wanted = types.designator(uniform.ty);
            let bytes = match (self.held(&uniform.name), &uniform.value) {
                (Some(Held::Uniform { ty, bytes }), _) if *ty == wanted => bytes.clone(),
                (Some(held), _) => {
                    let (name, given) = (&uniform.name, held.description());
                    return Err(Error::given(format!(
                        "`{name}` is a uniform {wanted}, but {given} was given"
                    )));
                }
                (None, Some(value)) if whole.is_none() => {
                    pack_constant(types, uniform.ty, Layout::Std140, value)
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
}

impl Held<'_> {
    fn description(&self) -> String {
        match self {
            Self::Uniform { ty, .. } => format!("a uniform {ty}"),
            Self::Buffer { ty, store: None, .. } => format!("a buffer of {ty} to read"),
            Self::Buffer { ty, .. } => format!("a buffer of {ty}"),
            Self::Texture(..) => "a texture".into(),
            Self::Image(_) => "a storage image".into(),
        }
    }
}

fn misfit(types: &Types, resource: &Resource, held: Option<&Held>) -> Error {
    let suffix = if resource.access.writes() { "_mut" } else { "" };
    let (what, method) = match resource.ty {
        Ty::Texture(_) => ("a", "texture".into()),
        Ty::Image(_) => ("an", "image".into()),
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
