//! Links the functions that are declaimed native. Rust lends each of them its uniforms, its
//! textures, its runtime-sized arrays and its `:inout` parameters, which stay where they are.

use base::arena::Handle;
use base::diagnostic::Kind;
use base::reporter::Refusable;
use front::check::TypedFunction;
use front::expand::{self, Uniform, UniformKind};
use front::types::{Ty, Types};
use ir::{Access, Module, Op, Value};
use rustc_hash::FxHashSet;

use super::linker::Linker;
use super::{signatures, stages};
use crate::lower::{self, BindingMap, UniformSlot};
use crate::{Holding, Native, NativeInput};

pub(super) fn all(linker: &mut Linker) -> Vec<Native> {
    let each = linker.definitions.natives.iter().zip(&linker.analysis.natives);
    each.map(|(native, &instance)| link(linker, native, instance)).collect()
}

fn link(
    linker: &mut Linker,
    native: &expand::Native,
    instance: Refusable<Handle<TypedFunction>>,
) -> Native {
    let (analysis, definitions) = (linker.analysis, linker.definitions);
    let (source, types) = (&definitions.functions[native.function], analysis.types());
    linker.reporter.definition = Some(source.name.clone());
    let kind_of = |(parameter, &ty): (&expand::Parameter, &Ty)| match ty {
        _ if parameter.is_reference => Some(UniformKind::Buffer(Access::ReadWrite)),
        _ if types.is_unsized(ty) => Some(UniformKind::Buffer(Access::Read)),
        _ => types.bound(ty).is_handle().then_some(UniformKind::Texture),
    };
    let lent: Vec<_> = source.parameters.iter().zip(&native.types).map(kind_of).collect();

    let named = definitions.uniforms_named_by(native.function).into_iter();
    let named = named.filter(|&it| definitions.uniforms[it].shape.kind != UniformKind::Switch);
    let mut uniforms: Vec<(Handle<Uniform>, u32)> = named.zip(lent.len() as u32..).collect();
    let slots = uniforms.iter().map(|&(it, binding)| (it, UniformSlot::Binding(binding, None)));
    let map = BindingMap { uniforms: slots.collect(), is_native: true, ..BindingMap::default() };
    let module = linker.reporter.proceed().and(instance).and_then(|instance| {
        let lowered = lower::native(analysis, &map, instance, &lent);
        stages::within_limits(linker.reporter, &lowered, &native.form)?;
        uniforms.retain(|(it, _)| lowered.reached_uniforms.contains(it));
        let read = uniforms.iter().map(|&(it, _)| definitions.uniforms[it].shape.ty);
        let mut given = native.types.iter().copied().chain(read);
        if let Some(ty) = given.find(|&ty| is_of_gpus(types, ty)) {
            let text = format!(
                "a native function can't be given a value of type {}, which only a GPU has.",
                types.designator(ty)
            );
            return Err(linker.reporter.error(Kind::Stage, &native.form, text));
        }
        stages::verified(linker.reporter, lowered, native.form.span)
    });

    let parameter = |position: usize| {
        let (variable, ty) =
            (&source.variables[source.parameters[position].variable], native.types[position]);
        NativeInput {
            name: variable.name.shared_name(),
            ty,
            holding: lent[position].map_or(Holding::Value, |kind| holding(kind, true)),
            binding: lent[position].map(|_| position as u32),
            is_wrapped: lower::is_wrapped(types, ty),
            value: None,
            documentation: None,
            span: variable.form.span,
        }
    };
    let written = module.as_ref().ok().map(written_bindings);
    let uniform = |(handle, binding): (Handle<Uniform>, u32)| {
        let Uniform { name, form, shape, value, documentation, .. } = &definitions.uniforms[handle];
        NativeInput {
            name: name.shared_name(),
            ty: shape.ty,
            holding: holding(shape.kind, written.as_ref().is_some_and(|it| it.contains(&binding))),
            binding: Some(binding),
            is_wrapped: lower::is_wrapped(types, shape.ty),
            value: value.clone(),
            documentation: documentation.clone(),
            span: form.span,
        }
    };
    let described = signatures::describe(linker, native.function, instance.ok());
    Native {
        name: native.name.shared_name(),
        documentation: described.documentation,
        span: native.form.span,
        parameters: (0..lent.len()).map(parameter).collect(),
        uniforms: uniforms.into_iter().map(uniform).collect(),
        values: described.signature.map(|it| it.values.into_iter().flatten().collect()),
        module: module.ok(),
        code: None,
    }
}

/// Whether `ty` has a slice, or is an array of resources other than a fixed number of handles.
fn is_of_gpus(types: &Types, ty: Ty) -> bool {
    let is_bindless = |(each, length): (Ty, Option<u32>)| length.is_none() || !each.is_handle();
    types.holds_slice(ty) || types.handles(ty).is_some_and(is_bindless)
}

fn holding(kind: UniformKind, may_be_written: bool) -> Holding {
    match kind {
        UniformKind::Buffer(access) if access.writes() && may_be_written => Holding::Mutable,
        UniformKind::Buffer(_) => Holding::Shared,
        _ => Holding::Value,
    }
}

fn written_bindings(module: &Module) -> FxHashSet<u32> {
    let mut written = FxHashSet::default();
    for function in module.reached_functions().into_iter().map(|it| &module.functions[it]) {
        for (_, store) in function.statements().filter(|(_, it)| it.op == Op::Store) {
            if let Value::Global(global) = function.pointer_root(store.operands[0]) {
                written.extend(module.globals[global].options.binding);
            }
        }
    }
    written
}
