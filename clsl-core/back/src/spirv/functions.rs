//! Writes a module's functions, and those that SPIR-V needs beside them.

use spirv::Op;

use super::control::translate_body;
use super::instruction::Code;
use super::translator::Translator;
use super::words::{Id, Section};
use base::arena::Handle;
use ir::{Function, Type};

pub(super) fn translate_function(translator: &mut Translator, handle: Handle<Function>) {
    let function = &translator.module.functions[handle];
    translator.span = function.span;
    translator.limit(function.parameters.len(), 255, "parameters of one function");
    let mut signature = vec![translator.ty(function.result)];
    signature.extend(function.parameters.iter().map(|parameter| translator.ty(parameter.ty)));
    let ty = translator.unique_type(Op::TypeFunction, &signature);
    let id = translator.id();
    translator.functions[handle.index()] = id;
    translator.name(id, &function.name);
    translator.code.add(Op::Function, &[signature[0], id, 0, ty], &[]);
    let mut parameters = Vec::new();
    for (parameter, &ty) in function.parameters.iter().zip(&signature[1..]) {
        let id = translator.id();
        translator.name(id, &parameter.name);
        translator.code.add(Op::FunctionParameter, &[ty, id], &[]);
        parameters.push(id);
    }
    let entry = translator.id();
    translator.code.add(Op::Label, &[entry], &[]);

    let Section(body) = translate_body(Code::new(translator, function, parameters), entry);
    translator.code.0.extend_from_slice(&body);
    translator.code.add(Op::FunctionEnd, &[], &[]);
}

/// Writes the function that a `:discard` has called, if one has.
pub(super) fn define_kill(translator: &mut Translator) {
    let Some(id) = translator.kill else { return };
    let void = translator.ty(Type::Void);
    let (ty, label) = (translator.unique_type(Op::TypeFunction, &[void]), translator.id());
    translator.name(id, "discard");
    translator.code.add(Op::Function, &[void, id, 0, ty], &[]);
    translator.code.add(Op::Label, &[label], &[]);
    translator.code.add(Op::Kill, &[], &[]);
    translator.code.add(Op::FunctionEnd, &[], &[]);
}

/// The function that the pipeline runs. SPIR-V's returns nothing, so where `entry` has a result,
/// another function calls it and then ends the shader as that result says.
pub(super) fn define_main(translator: &mut Translator, entry: Handle<Function>) -> Id {
    let (function, inner) =
        (&translator.module.functions[entry], translator.functions[entry.index()]);
    if function.result == Type::Void {
        return inner;
    }
    let void = translator.ty(Type::Void);
    let ty = translator.unique_type(Op::TypeFunction, &[void]);
    let [main, start] = [(); 2].map(|()| translator.id());
    let payload = translator.module.payload().map(|it| translator.global(it));
    let mut code = Code::new(translator, function, Vec::new());
    code.emit(Op::Function, &[void, main, 0, ty]);
    code.emit(Op::Label, &[start]);
    let result = code.compute(Op::FunctionCall, function.result, &[inner]);
    if function.result == Type::BOOL {
        let [rejected, accepted] = [(); 2].map(|()| code.translator.id());
        code.emit(Op::SelectionMerge, &[accepted, 0]);
        code.emit(Op::BranchConditional, &[result, accepted, rejected]);
        code.emit(Op::Label, &[rejected]);
        code.emit(Op::IgnoreIntersectionKHR, &[]);
        code.emit(Op::Label, &[accepted]);
        code.emit(Op::Return, &[]);
    } else {
        let counts =
            [0, 1, 2].map(|axis| code.compute(Op::CompositeExtract, Type::UINT, &[result, axis]));
        code.emit(Op::EmitMeshTasksEXT, &[&counts, payload.as_slice()].concat());
    }
    code.emit(Op::FunctionEnd, &[]);
    let Section(body) = code.body;
    translator.code.0.extend_from_slice(&body);
    main
}
