//! Makes one shader function callable from outside, with the uniforms and resources that it reads.
//!
//! A compute shader is written around the call, so that it is linked as any program is. Its shared
//! variables hold the arguments and the values, and a function is added to its IR that fills them.

use super::{Compilation, Function, compile_importing};
use crate::ir::{Builder, Member, Module, Op, Parameter, Space, Type, Value};
use crate::source::{Loader, Source};
use crate::syntax::{Datum, DatumKind, Symbols};

/// The name of the program that [`compile_caller`] makes, and of the function in its module that
/// takes the arguments. That gives a struct of the values which are not `nil`, if there are any.
pub const CALLER: &str = "%caller";

/// Compiles `roots`, of which `compiled` is the compilation, with no program but the caller of
/// `function`. The programs that `compiled` left out are `imported`.
pub fn compile_caller(
    mut roots: Vec<Source>,
    (compiled, imported): (&Compilation, &[&str]),
    function: &Function,
    loader: &mut dyn Loader,
) -> Compilation {
    roots.push(Source::new("<call>", text(compiled, function)));
    let own = compiled.programs.iter().map(|program| &*program.interface.name);
    let built: Vec<_> = own.chain(imported.iter().copied()).collect();
    let mut compilation = compile_importing(roots, &built, loader);
    let caller = compilation.programs.iter_mut().find(|it| &*it.interface.name == CALLER);
    if let Some(module) = caller.and_then(|program| program.modules.first_mut()) {
        add_caller(module, function.parameters.as_ref().map_or(0, Vec::len));
    }
    compilation
}

fn text(compiled: &Compilation, function: &Function) -> String {
    let [mut shared, mut arguments, mut bound, mut kept] = [const { String::new() }; 4];
    for (index, (_, ty)) in function.parameters.iter().flatten().enumerate() {
        shared += &format!(" (%argument-{index} {})", compiled.types.designator(*ty));
        // A function may change its copy, which it may not do to one of a shared variable.
        arguments += &format!(" (let ((%copy %argument-{index})) %copy)");
    }
    for (index, ty) in function.signature.iter().flat_map(|it| &it.values).enumerate() {
        bound += &format!(" %value-{index}");
        if let Some(ty) = ty {
            shared += &format!(" (%result-{index} {})", compiled.types.designator(*ty));
            kept += &format!(" (setf %result-{index} %value-{index})");
        }
    }
    let kind = DatumKind::Symbol(Symbols::default().intern(&function.name));
    let name = Datum { kind, span: function.span }.source_text();
    format!(
        "(define-shader {CALLER} (:compute :workgroup-size (1)) (&shared{shared})
  (multiple-value-bind ({bound}) ({name}{arguments}){kept}))
(define-program {CALLER} :compute {CALLER})"
    )
}

/// Adds the function that runs the shader of `module`, whose first `count` shared variables are the
/// arguments. An empty entry point takes the shader's place, since nothing may call one.
fn add_caller(module: &mut Module, count: usize) {
    let shared = module.globals.iter().filter(|(_, global)| global.space == Space::Workgroup);
    let shared: Vec<_> = shared.map(|(handle, it)| (handle, it.name.clone(), it.ty)).collect();
    let (arguments, results) = shared.split_at(count);
    let members = results.iter().map(|(_, name, ty)| Member { name: name.clone(), ty: *ty });
    let result = match results {
        [] => Type::Void,
        _ => module.types.add_struct("%values", members.collect()),
    };
    let parameters =
        arguments.iter().map(|(_, name, ty)| Parameter { name: name.clone(), ty: *ty });
    let caller = module.add_function(CALLER, parameters.collect(), result);
    let empty = module.add_function("%main", Vec::new(), Type::Void);
    Builder::new(module, empty).build(Op::Return, &[]);
    let shader = module.entry_point.replace(empty).unwrap_or(empty);

    let mut builder = Builder::new(module, caller);
    for (index, &(global, ..)) in (0..).zip(arguments) {
        builder.build(Op::Store, &[global.into(), Value::Parameter(index)]);
    }
    builder.call(shader, &[]);
    let load = |&(global, ..): &(_, _, _)| builder.build(Op::Load, &[Value::Global(global)]);
    let values: Vec<_> = results.iter().map(load).collect();
    let all = (result != Type::Void).then(|| builder.build_typed(Op::Construct, result, &values));
    builder.build(Op::Return, all.as_slice());
}
