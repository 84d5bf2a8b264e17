//! What a test has given, by name.

use base::reporter::listed;
use clsl_core::execute::{Sampler, Scene};
use clsl_core::{Compilation, Feed, Interface, Program, VertexInput};
use clsl_runtime::{Group, Layout, Slot};

use super::{Error, Image};

/// Writes a buffer's bytes to the Rust values that they came from.
pub type Store<'a> = Box<dyn FnMut(&[u8]) + 'a>;

/// What `Instance` values are given under. No name of shader code has a capital.
pub const INSTANCES: &str = "Instance";

#[derive(Default)]
pub struct Inputs<'a> {
    /// Each uniform block by its group, and the push constants by none.
    pub blocks: Vec<(Option<Group>, Block)>,
    pub given: Vec<(String, Held<'a>)>,
}

pub struct Block {
    pub slots: &'static [Slot],
    pub bytes: Vec<u8>,
}

/// A type here is as shader code writes it.
pub enum Held<'a> {
    /// Its bytes by std140, then by std430.
    Uniform {
        ty: String,
        bytes: [Vec<u8>; 2],
    },
    Buffer {
        ty: String,
        bytes: Vec<u8>,
        store: Option<Store<'a>>,
    },
    Textures(Vec<&'a Image>, Sampler),
    Samplers(Vec<Sampler>),
    Image(&'a mut Image),
    Scene(&'a Scene),
    Vertices {
        count: usize,
        bytes: Vec<u8>,
    },
}

impl Held<'_> {
    pub fn description(&self) -> String {
        match self {
            Self::Uniform { ty, .. } => format!("a uniform {ty}"),
            Self::Buffer { ty, store: None, .. } => format!("a buffer of {ty} to read"),
            Self::Buffer { ty, .. } => format!("a buffer of {ty}"),
            Self::Textures(all, _) if all.len() == 1 => "a texture".into(),
            Self::Textures(all, _) => format!("an array of {} textures", all.len()),
            Self::Samplers(all) if all.len() == 1 => "a sampler".into(),
            Self::Samplers(all) => format!("an array of {} samplers", all.len()),
            Self::Scene(_) => "a scene".into(),
            Self::Image(_) => "a storage image".into(),
            Self::Vertices { .. } => "a vertex buffer".into(),
        }
    }
}

impl<'a> Inputs<'a> {
    pub fn held(&self, name: &str) -> Option<&Held<'a>> {
        self.given.iter().find(|(each, _)| each == name).map(|(_, held)| held)
    }

    pub fn give(&mut self, name: String, held: Held<'a>) {
        self.given.retain(|(earlier, _)| *earlier != name);
        self.given.push((name, held));
    }

    /// What is given for nothing would make a test of something else than was meant.
    pub fn check_names(&self, compilation: &Compilation, program: &Program) -> Result<(), Error> {
        let interface = &program.interface;
        let is_function = interface.stages.is_empty();
        for (group, Block { slots, .. }) in &self.blocks {
            let place = group.map_or("push constants".into(), |group| group.to_string());
            if is_function && group.is_none_or(|group| !interface.is_declared(group)) {
                return Err(Error::given(format!(
                    "the function has no such block of {place}: give its uniforms with \
                     `Run::uniform`"
                )));
            }
            let own = match group {
                Some(group) => {
                    interface.blocks.iter().find(|it| it.group == *group).map(|it| &it.uniforms)
                }
                None => interface.push.as_ref().map(|push| &push.uniforms),
            };
            let taken = own.into_iter().flatten().map(|it| {
                (format!("({} {})", it.name, compilation.types.designator(it.ty)), it.offset)
            });
            let given = slots
                .iter()
                .map(|it| (format!("({} {})", it.name, it.ty), it.offset(Layout::Std140)));
            let (taken, given) = (Vec::from_iter(taken), Vec::from_iter(given));
            if taken != given {
                let [taken, given] =
                    [taken, given].map(|all| listed(all.iter().map(|it| &it.0), "and"));
                return Err(Error::given(format!(
                    "the block of {place} that was given belongs to another program: it has \
                     {given}, but {} has {taken} there",
                    interface.name
                )));
            }
        }

        let resources = interface.resources.iter().map(|resource| &*resource.name);
        let names = interface.uniforms().map(|uniform| &*uniform.name).chain(resources);
        let mut names: Vec<_> = names
            .chain(interface.vertex_inputs.iter().filter_map(|it| buffer_name(interface, it)))
            .collect();
        names.dedup();
        // One run may serve functions that each read a part of it.
        let is_known = |name: &str| {
            names.contains(&name)
                || (is_function && compilation.uniforms.iter().any(|it| **it == *name))
        };
        match self.given.iter().find(|(name, _)| !is_known(name)) {
            Some((name, _)) => Err(Error::given(format!(
                "`{name}` was given, but no uniform, resource or buffer here has that name. There \
                 are: {}",
                if names.is_empty() { "none".into() } else { names.join(", ") }
            ))),
            None => Ok(()),
        }
    }
}

/// What the buffer of `input` is given under; `None` for that of `Vertex` values.
pub fn buffer_name<'a>(interface: &Interface, input: &'a VertexInput) -> Option<&'a str> {
    match interface.vertex_buffers[input.buffer as usize].feed {
        Feed::Vertices => None,
        Feed::Instances => Some(INSTANCES),
        Feed::Own(_) | Feed::Storage(_) => Some(&input.name),
    }
}
