//! Gives an edited program the interface that it was built with, so that a running game's buffers
//! and bind groups serve it as they are.

use super::fit::{self, Comparison, Misfit};
use clsl_core::diagnostic::{Diagnostic, Kind};
use clsl_core::ir::{self, Module, Space, Stage};
use clsl_core::passes::move_members;
use clsl_core::source::Span;
use clsl_core::target::Target;
use clsl_core::{Compilation, Interface, Program, ProgramCode, emit};

/// The code of the program `name` of `edited`, for the reflection that it has in `built`; or the
/// refusal of what no longer fits, whose span is in `edited`. Neither may have an error.
pub fn refit(
    built: &Compilation,
    edited: &Compilation,
    name: &str,
) -> Result<ProgramCode, Diagnostic> {
    let shown = name.to_uppercase();
    let refuse = |(what, span): Misfit| {
        let text = format!(
            "the program {shown} no longer fits the Rust code that was built: {what}. Undo that \
             change, or rebuild the application."
        );
        Diagnostic::error(Kind::Interface, span, text)
    };
    let (
        Some(old @ Program { code: Some(old_code), .. }),
        Some(new @ Program { code: Some(new_code), .. }),
    ) = (built.program(name), edited.program(name))
    else {
        return Err(refuse(("it is no longer defined".into(), Span::NONE)));
    };
    Comparison { built: &built.types, edited: &edited.types }.programs(old, new).map_err(refuse)?;

    let check = |code: &ProgramCode| fit::code(old_code, code, &old.interface);
    let is_in_place = places(&old.interface) == places(&new.interface)
        && old.interface.required_targets == new.interface.required_targets
        && (new.interface.vertex_inputs.iter().map(|input| input.location)).all(|location| {
            built_location(&old.interface, &new.interface, location) == Some(location)
        });
    if is_in_place && check(new_code).is_ok() {
        return Ok(new_code.clone());
    }
    let span = new.interface.span;
    let mut modules = new.modules.clone();
    for module in &mut modules {
        rebind(module, &old.interface, &new.interface);
        ir::verify(module).map_err(|error| {
            let error = clsl_core::target::Error::internal(module, error);
            Diagnostic::error(Kind::Internal, span, error.to_string())
        })?;
    }
    let interface =
        Interface { clip_space: new.interface.clip_space, span, ..old.interface.clone() };
    let layout = old_code.wgsl().and_then(Result::ok).map_or(&[][..], |wgsl| &wgsl.bindings);
    let code = emit(&interface, &modules, Target::ALL, &[], layout)?;
    check(&code).map_err(|what| refuse((what, span)))?;
    Ok(code)
}

/// Each uniform's offset, each block's binding, each specialization constant's id, and each
/// resource's binding with that of its sampler.
fn places(interface: &Interface) -> Vec<(&str, u32, Option<u32>)> {
    let pushed = interface.push.iter().flat_map(|push| &push.uniforms);
    let uniforms = interface.blocks.iter().flat_map(|block| &block.uniforms).chain(pushed);
    let constants = interface.constants.iter().zip(0..).map(|(each, id)| (&*each.name, id, None));
    let resources = interface.resources.iter().map(|each| {
        (&*each.name, each.binding, each.sampler.as_ref().map(|&(_, binding)| binding))
    });
    uniforms
        .map(|each| (&*each.name, each.offset, None))
        .chain(interface.blocks.iter().map(|block| ("", block.binding, None)))
        .chain(constants)
        .chain(resources)
        .chain(interface.resources.iter().filter_map(|it| Some(("", it.length?, None))))
        .collect()
}

/// Where `built` has the attribute that `edited` has at `location`.
fn built_location(built: &Interface, edited: &Interface, location: u32) -> Option<u32> {
    let at_or_before = edited.vertex_inputs.iter().filter(|input| input.location <= location);
    let input = at_or_before.max_by_key(|input| input.location)?;
    let old = built.vertex_inputs.iter().find(|old| old.name == input.name)?;
    Some(old.location + (location - input.location))
}

/// Moves each vertex input, uniform and resource of `module`, a stage of `edited`, to its place in
/// `built`.
fn rebind(module: &mut Module, built: &Interface, edited: &Interface) {
    let places = places(built);
    let whole_place = |name: &str| places.iter().find(|(each, ..)| *each == name);
    let place = |name: &str| whole_place(name).map(|&(_, at, _)| at);
    for handle in module.globals.handles() {
        let global = &mut module.globals[handle];
        let (group, binding) = (global.options.group, global.options.binding);
        let measured = edited.resources.iter().find(|it| {
            it.length.is_some() && (Some(it.group.index()), it.length) == (group, binding)
        });
        if let Some(array) = measured {
            global.options.binding =
                built.resources.iter().find(|it| it.name == array.name).and_then(|it| it.length);
        } else if let (Space::Uniform | Space::Push, ir::Type::Struct(of)) =
            (global.space, global.ty)
        {
            let block = built.blocks.iter().find(|it| Some(it.group.index()) == group);
            global.options.binding = block.map(|it| it.binding);
            let members = module.types[of].members.iter();
            if let Some(offsets) = members.map(|it| place(&it.name)).collect::<Option<Vec<_>>>() {
                move_members(module, handle, &offsets);
            }
        } else if let (Some(Stage::Vertex), Space::Input, Some(location)) =
            (module.stage, global.space, global.options.location)
        {
            global.options.location = built_location(built, edited, location);
        } else if let Some(id) = global.options.specialization {
            global.options.specialization = place(&edited.constants[id as usize].name);
        } else if let Some(resource) = (edited.resources.iter())
            .find(|each| (Some(each.group.index()), Some(each.binding)) == (group, binding))
        {
            global.options.binding = place(&resource.name);
            global.options.sampler = whole_place(&resource.name).and_then(|&(.., sampler)| sampler);
        }
    }
    for id in &mut module.options.workgroup_constants {
        *id = id.and_then(|id| place(&edited.constants[id as usize].name));
    }
    // A pipeline still sets those that have gone, and wgpu refuses an id that is not declared.
    for (id, gone) in (0..)
        .zip(&built.constants)
        .filter(|(_, old)| edited.constants.iter().all(|new| new.name != old.name))
    {
        let initial = Some(module.constant(ir::Literal::Float(0.0)));
        let options = ir::GlobalOptions { initial, specialization: Some(id), ..Default::default() };
        let name = format!("unread {}", gone.name).into();
        module.add_global(ir::Global {
            name,
            space: Space::Private,
            ty: ir::Type::FLOAT,
            options,
            span: Span::NONE,
        });
    }
}
