//! All that knows Bevy's own shader modules, which change with each release.
//!
//! A program is up to three WESL modules of a package of its own: `code`, which clsl compiled, and
//! the entry points that call it. They put what it may ask for in the shared module `inputs`, whose
//! functions `library.clsl` declares as external.

use std::any::TypeId;
use std::hash::{DefaultHasher, Hash, Hasher};

use bevy::asset::uuid::Uuid;
use bevy::asset::{embedded_asset, load_embedded_asset};
use bevy::prelude::*;
use clsl::{Reflection, Stage};

#[cfg(any(feature = "2d", feature = "3d"))]
pub(crate) mod pipelines;

const INPUTS: &str = include_str!("inputs.wesl");

/// What a program is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    #[cfg(feature = "3d")]
    Material,
    #[cfg(feature = "3d")]
    Extension,
    #[cfg(feature = "2d")]
    Material2d,
    #[cfg(feature = "ui")]
    Ui,
    PostProcess,
    Compute,
}

/// One of a program's shader assets.
#[derive(Clone, Copy)]
pub enum Part {
    /// What clsl compiled.
    Code,
    /// The vertex entry point.
    Vertex,
    /// The fragment entry point.
    Fragment,
}

impl Kind {
    /// The entry point for `stage`, and the flags that it and `inputs` are compiled with.
    fn entry_point(self, stage: Stage) -> Option<(&'static str, &'static [&'static str])> {
        Some(match (self, stage) {
            #[cfg(feature = "3d")]
            (Self::Material | Self::Extension, Stage::Vertex) => {
                (include_str!("mesh_vertex.wesl"), &["CLSL_3D"])
            }
            #[cfg(feature = "3d")]
            (Self::Material, _) => (include_str!("mesh_fragment.wesl"), &["CLSL_3D"]),
            #[cfg(feature = "3d")]
            (Self::Extension, _) => {
                (include_str!("mesh_fragment.wesl"), &["CLSL_3D", "CLSL_EXTENSION"])
            }
            #[cfg(feature = "2d")]
            (Self::Material2d, Stage::Vertex) => {
                (include_str!("mesh_2d_vertex.wesl"), &["CLSL_2D"])
            }
            #[cfg(feature = "2d")]
            (Self::Material2d, _) => (include_str!("mesh_2d_fragment.wesl"), &["CLSL_2D"]),
            #[cfg(feature = "ui")]
            (Self::Ui, Stage::Fragment) => (include_str!("ui.wesl"), &[]),
            (Self::PostProcess, Stage::Fragment) => (include_str!("post_process.wesl"), &[]),
            _ => return None,
        })
    }
}

fn number_of<T: 'static>() -> u64 {
    let mut hasher = DefaultHasher::new();
    TypeId::of::<T>().hash(&mut hasher);
    hasher.finish()
}

/// The handle of a `part` of the program `T`.
pub fn handle<T: 'static>(part: Part) -> Handle<Shader> {
    const CLSL: u64 = u64::from_be_bytes(*b"clsl-be\0");
    Uuid::from_u64_pair(CLSL + part as u64, number_of::<T>()).into()
}

fn insert(world: &mut World, handle: Handle<Shader>, shader: Shader) {
    let inserted = world.resource_mut::<Assets<Shader>>().insert(&handle, shader);
    inserted.expect("only an index can be out of date, and this is a UUID");
}

/// The module `inputs`. It is loaded as Bevy's own modules are, and after them.
#[derive(Resource)]
struct Inputs(Handle<Shader>);

pub(crate) fn plugin(app: &mut App) {
    embedded_asset!(app, "inputs.wesl");
    let inputs = load_embedded_asset!(app, "inputs.wesl");
    app.insert_resource(Inputs(inputs));
}

/// Whether the modules that entry points import are there. Bevy warns of one that comes sooner.
pub(crate) fn can_install(world: &World) -> bool {
    world.resource::<Assets<Shader>>().contains(&world.resource::<Inputs>().0)
}

/// Adds or replaces the shaders of `T`, which makes Bevy build its pipelines again.
pub(crate) fn install<T: 'static>(world: &mut World, kind: Kind, program: &'static Reflection) {
    let wgsl = program.wgsl().expect("only a program that has WGSL gets a struct");
    let directives = if cfg!(target_family = "wasm") { wgsl.browser_directives() } else { "" };
    let path = |file| format!("embedded://clsl_{:x}/{file}", number_of::<T>());
    let Some(linkage) = program.linkage() else {
        let shader = Shader::from_wgsl(format!("{directives}{}", wgsl.text), path("code.wgsl"));
        return insert(world, handle::<T>(Part::Code), shader);
    };
    if let Some(name) = linkage.externals.iter().find(|it| !INPUTS.contains(&format!("fn {it}("))) {
        let program = program.name();
        return error!("{program} calls the external function {name}, which Bevy does not supply");
    }
    let imports =
        linkage.externals.iter().map(|it| format!("import clsl_bevy::shaders::inputs::{it};\n"));
    let code = imports.collect::<String>() + directives + wgsl.text;
    insert(world, handle::<T>(Part::Code), Shader::from_wesl(code, path("code.wesl")));
    for export in linkage.exports {
        let Some((text, flags)) = export.stage.and_then(|it| kind.entry_point(it)) else {
            continue;
        };
        let (part, file) = match export.stage {
            Some(Stage::Vertex) => (Part::Vertex, "vertex.wesl"),
            _ => (Part::Fragment, "fragment.wesl"),
        };
        let text = format!("import package::code::{} as users_function;\n{text}", export.wgsl_name);
        let shader_defs = flags.iter().map(|&flag| flag.into()).collect();
        let shader = Shader { shader_defs, ..Shader::from_wesl(text, path(file)) };
        insert(world, handle::<T>(part), shader);
    }
}
