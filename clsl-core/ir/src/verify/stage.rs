//! The rules of the entry point and its options.

use base::reporter::listed;

use crate::form::Writer;
use crate::{BuiltIn, Error, Module, Scalar, Space, Stage, Type};
use crate::{Literal, OutputPrimitive};

pub(super) fn check(module: &Module) -> Result<(), Error> {
    if module.exports.iter().any(|&function| module.functions.get(function).is_none()) {
        return Err(Error::new("an export is not one of the module's functions"));
    }
    let Some(stage) = module.stage.filter(|_| !module.is_hosted()) else {
        let has_interface = module
            .globals
            .items()
            .iter()
            .any(|it| matches!(it.space, Space::Input | Space::Output));
        return match module.entry_point.is_some() || has_interface {
            true if module.is_hosted() => {
                Err(Error::new("a module with no entry point has no inputs or outputs"))
            }
            true => Err(Error::new("a :library module has no entry point, inputs or outputs")),
            false => Ok(()),
        };
    };
    let Some(entry) = module.entry_point.and_then(|entry| module.functions.get(entry)) else {
        return Err(Error::new("the module has no entry point; name one with (:entry-point main)"));
    };
    let (results, text): (&[Type], _) = match stage {
        Stage::Task => (&[Type::Vector(Scalar::Uint, 3)], "a :uvec3 of workgroups"),
        Stage::AnyHit => (&[Type::Void, Type::BOOL], ":void or a :bool"),
        _ => (&[Type::Void], ":void"),
    };
    let checked = match entry.parameters.is_empty() && results.contains(&entry.result) {
        true => check_options(module, stage),
        false => Err(format!("an entry point takes no parameters and returns {text}")),
    };
    checked.map_err(|text| Error {
        statement: Some(Writer::new(module).entry_point()),
        span: entry.span,
        ..Error::new(text)
    })
}

fn check_options(module: &Module, stage: Stage) -> Result<(), String> {
    use Stage::*;
    const NEEDED: bool = true;
    let options = &module.options;
    let rows: [(_, &[Stage], _, _); _] = [
        ("workgroup-size", Stage::WITH_WORKGROUPS, NEEDED, options.workgroup_size.is_some()),
        ("workgroup-constants", &[Compute], !NEEDED, options.workgroup_constants != [None; 3]),
        ("output-vertices", &[TessellationControl], NEEDED, options.output_vertices.is_some()),
        ("domain", &[TessellationEvaluation], !NEEDED, options.domain.is_some()),
        ("spacing", &[TessellationEvaluation], !NEEDED, options.spacing.is_some()),
        ("winding", &[TessellationEvaluation], !NEEDED, options.winding.is_some()),
        ("point-mode", &[TessellationEvaluation], !NEEDED, options.point_mode),
        ("early-fragment-tests", &[Fragment], !NEEDED, options.early_fragment_tests),
        ("dual-source", &[Fragment], !NEEDED, options.dual_source),
        ("input", &[Geometry], NEEDED, options.input.is_some()),
        ("output", &[Geometry, Mesh], NEEDED, options.output.is_some()),
        ("max-primitives", &[Mesh], NEEDED, options.max_primitives.is_some()),
        ("depth", &[Fragment], !NEEDED, options.depth.is_some()),
        ("max-vertices", &[Geometry, Mesh], NEEDED, options.max_vertices.is_some()),
        ("invocations", &[Geometry], !NEEDED, options.invocations.is_some()),
    ];
    for (name, owners, needed, given) in rows {
        if given && !owners.contains(&stage) {
            let owner = listed(owners, "and");
            return Err(format!(":{name} is an option of {owner} modules, not of {stage} ones"));
        }
        if needed && !given && owners.contains(&stage) {
            return Err(format!("a {stage} module needs the option :{name}"));
        }
    }
    let outputs = if stage == Mesh { OutputPrimitive::LISTS } else { OutputPrimitive::STRIPS };
    if options.output.is_some_and(|output| !outputs.contains(&output)) {
        return Err(format!("the :output of a {stage} module is {}", listed(outputs, "or")));
    }
    let has = |built_in| module.built_in(Space::Output, built_in).is_some();
    if stage == Mesh && !(has(BuiltIn::Position) && has(BuiltIn::Corners)) {
        return Err("a :mesh module outputs a :position and :corners".into());
    }
    if options.depth.is_some() && options.early_fragment_tests {
        return Err(":depth and :early-fragment-tests exclude each other".into());
    }
    if options.invariant && module.built_in(Space::Output, BuiltIn::Position).is_none() {
        return Err(":invariant is an option of modules that give a position".into());
    }
    if options.dual_source && !has_two_sources(module) {
        return Err(
            ":dual-source needs two outputs of floats, of one type, at locations 0 and 1".into()
        );
    }
    let size = options.workgroup_size.unwrap_or([1; 3]);
    if size.contains(&0)
        || [options.max_vertices, options.max_primitives, options.invocations].contains(&Some(0))
    {
        return Err("a size or a count is 1 or more".into());
    }
    if size.into_iter().try_fold(1, u32::checked_mul).is_none() {
        return Err("a workgroup has fewer than 2^32 invocations".into());
    }
    let sides = options.workgroup_constants.into_iter().zip(module.workgroup_constants()).zip(size);
    for ((_, constant), side) in sides.filter(|((id, _), _)| id.is_some()) {
        let initial = constant.and_then(|it| module.globals[it].options.initial);
        if initial.and_then(|it| module.literal(it.into())) != Some(Literal::Uint(side)) {
            return Err(":workgroup-constants names :uint globals that start as the size".into());
        }
    }
    if options.output_vertices.is_some_and(|count| !(1..=32).contains(&count)) {
        return Err(":output-vertices is from 1 to 32".into());
    }
    for kinds in [&options.rounding_mode_rte, &options.signed_zero_inf_nan_preserve] {
        if (0..).zip(kinds).any(|(index, kind)| !kind.is_float() || kinds[..index].contains(kind)) {
            return Err("a float control lists kinds of float, each once".into());
        }
    }
    Ok(())
}

fn has_two_sources(module: &Module) -> bool {
    let outputs = module.globals.iter().filter(|(_, global)| global.space == Space::Output);
    let located: Vec<_> =
        outputs.filter_map(|(_, it)| Some((it.options.location?, it.ty))).collect();
    matches!(located[..], [(0, a), (1, b)] | [(1, a), (0, b)]
        if a == b && a.scalar() == Some(Scalar::Float))
}
