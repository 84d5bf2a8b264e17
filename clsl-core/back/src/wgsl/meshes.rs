//! A mesh shader's outputs, which WGSL holds in one variable of the workgroup, and the payload that
//! it wants of every task shader.

use std::rc::Rc;

use base::source::Span;
use ir::{Access, BuiltIn, Global, GlobalOptions, Instruction, Space, Stage, Type};

use super::body::Body;
use super::names;
use super::place::{Memory, Reference, Shape};
use super::printer::{Identity, Printer};
use crate::backend::Unit;
use crate::text::namer::Namer;

/// Gives a task shader that has no payload one that nothing uses, and its mesh shader too.
pub(super) fn require_payload(units: &mut [Unit]) {
    if !units.iter().any(|unit| unit.stage == Some(Stage::Task) && unit.payload().is_none()) {
        return;
    }
    for unit in units.iter_mut().filter(|unit| unit.has_workgroups()) {
        let access = (unit.stage == Some(Stage::Mesh)).then_some(Access::Read);
        unit.to_mut().add_global(Global {
            name: "no payload".into(),
            space: Space::Payload,
            ty: Type::UINT,
            options: GlobalOptions { access, ..GlobalOptions::default() },
            span: Span::NONE,
        });
    }
}

impl Printer<'_> {
    /// Declares the variable of the outputs, and gives its name.
    pub(super) fn declare_mesh(&mut self) -> String {
        let (module, mut scope) = (self.module, Namer::default());
        let outputs = module.globals.iter().filter(|(_, it)| it.space == Space::Output);
        let outputs: Vec<_> =
            outputs.map(|(at, it)| (at, it, scope.fresh(&names::member(&it.name)))).collect();
        let arrays = [
            ("vertices", "mesh-vertex", module.options.max_vertices),
            ("primitives", "mesh-primitive", module.options.max_primitives),
        ];
        let mut members = vec![
            "@builtin(vertex_count) vertex_count: u32".into(),
            "@builtin(primitive_count) primitive_count: u32".into(),
        ];
        for (of_primitives, (array, name, length)) in [false, true].into_iter().zip(arrays) {
            let own = outputs.iter().filter(|(_, it, _)| it.is_of_primitives() == of_primitives);
            let lines: Vec<_> = own
                .map(|(_, global, name)| {
                    let ty = module.types.part(global.ty, 0).unwrap_or(global.ty);
                    self.interface_item(&Global { ty, ..(*global).clone() }, name)
                })
                .collect();
            let ty = self.text.declare_struct(name, &lines);
            members
                .push(format!("@builtin({array}) {array}: array<{ty}, {}>", length.unwrap_or(1)));
        }
        let after = format!(": {};", self.text.declare_struct("mesh-output", &members));
        let variable = self.text.declare_global(
            Identity::Outputs(Stage::Mesh),
            "var<workgroup> ",
            "mesh_output",
            &after,
        );
        for (handle, global, member) in outputs {
            let element = (global.options.built_in == Some(BuiltIn::PrimitiveId))
                .then(|| Rc::new(Shape::Unsigned));
            let place = Reference {
                text: format!("{variable}.{}", arrays[usize::from(global.is_of_primitives())].0),
                ty: global.ty,
                shape: Some(Rc::new(Shape::Elements { element, member: format!(".{member}") })),
                memory: Memory::Changing,
            };
            self.globals.insert(handle, place);
        }
        variable
    }
}

impl Body<'_, '_> {
    pub(super) fn set_mesh_counts(&mut self, instruction: &Instruction) {
        let counts = self.operands(&instruction.operands);
        self.settle();
        let mesh = self.printer.mesh.clone().expect("only a mesh shader has counts");
        for (member, count) in ["vertex_count", "primitive_count"].into_iter().zip(counts) {
            self.emit(format!("{mesh}.{member} = {}", count.text));
        }
    }
}
