//! Runs the targets over programs that are linked.

use back::target::{self, Pipeline, Target};
use base::diagnostic::{Diagnostic, Kind};
use base::reporter::Reporter;
use base::source::Span;
use clsl_runtime::Binding;
use ir::Module;

use crate::compilation::locate;
use crate::link::Linked;
use crate::{Compilation, Interface, ProgramCode};

/// Gives each sound program and bind group its code.
pub(crate) fn emit_all(linked: Linked, targets: &[Target], reporter: &mut Reporter) -> Compilation {
    let Linked { mut compilation, is_whole } = linked;
    let Compilation { programs, bind_groups, outline, .. } = &mut compilation;
    let programs = programs.iter_mut().filter(|it| it.modules.iter().any(|it| it.stage.is_some()));
    for program in programs.chain(bind_groups).filter(|_| is_whole) {
        match emit(&program.interface, &program.modules, targets, &[]) {
            Ok(mut code) => {
                for refusal in code.0.iter_mut().filter_map(|(_, code)| code.as_mut().err()) {
                    *refusal = locate(&reporter.sources, outline, refusal.clone());
                }
                program.code = Some(code);
            }
            Err(refusal) => {
                let mut refusal = locate(&reporter.sources, outline, refusal);
                refusal
                    .definition
                    .get_or_insert_with(|| base::syntax::upper_case(&program.interface.name));
                reporter.add(refusal);
            }
        }
    }
    compilation
}

/// The code of `modules`, the verified stages of `interface`, or the refusal of a target that it
/// requires. It keeps to the bindings of `layout` as far as it can. A refusal knows only its span.
pub fn emit(
    interface: &Interface,
    modules: &[Module],
    targets: &[Target],
    layout: &[Binding],
) -> Result<ProgramCode, Diagnostic> {
    let (declared, clip_space) = (&interface.declared(), Some(interface.clip_space));
    let pipeline = Pipeline {
        modules,
        clip_space,
        declared,
        has_push_constants: interface.push.is_some(),
        layout,
    };
    let compile = |&target: &Target| match target.compile_pipeline(&pipeline) {
        Ok(code) => Ok((target, Ok(code))),
        Err(target::Error::Unsupported { feature, span }) => {
            let span = if span == Span::NONE { interface.span } else { span };
            let text = format!("the {target} target can't express {feature}.");
            let mut refusal = Diagnostic::error(Kind::Unsupported, span, text);
            if target.is_always_required() {
                return Err(refusal);
            }
            if !interface.required_targets.contains(&target) {
                return Ok((target, Err(refusal)));
            }
            let name = interface.name.to_uppercase();
            refusal.text +=
                &format!(" Do without, or take {target} out of the :targets of {name}.");
            Err(refusal)
        }
        Err(bug) => Err(Diagnostic::error(Kind::Internal, interface.span, bug.to_string())),
    };
    targets.iter().map(compile).collect::<Result<_, _>>().map(ProgramCode)
}
