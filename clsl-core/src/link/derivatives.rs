//! Words the refusals of automatic differentiation in the terms of the shader's code.

use base::diagnostic::{Diagnostic, Kind};
use base::limits::{DIFFERENTIATED_NESTING, PARAMETERS, STAGE_INSTRUCTIONS};
use base::reporter::{Refusable, Reporter, all_of};
use ir::passes::Undifferentiable;
use ir::{Op, Signature};

/// Reports each of `errors`, at the form that has no derivative.
pub(super) fn report(reporter: &mut Reporter, errors: &[Undifferentiable]) -> Refusable<()> {
    let report = |&Undifferentiable { span, cause }: &Undifferentiable| {
        let Some((op, at)) = cause else {
            let text = format!(
                "this derivative is too large. The limits are {STAGE_INSTRUCTIONS} instructions, \
                 {DIFFERENTIATED_NESTING} nested calls, branches and loops, and {PARAMETERS} \
                 parameters with their derivatives. Use STOP-GRADIENT on what need not vary."
            );
            return Err::<(), _>(reporter.add(Diagnostic::error(Kind::Limit, span, text)));
        };
        let text = format!(
            "this form can't be differentiated, because {}. Give its derivative with \
             WITH-DERIVATIVE, or treat it as a constant with STOP-GRADIENT.",
            reason(op)
        );
        let error = Diagnostic::error(Kind::Unsupported, at, text);
        Err(reporter.add(error.labelled(span, "the derivative is taken here")))
    };
    all_of(errors.iter().map(report)).map(drop)
}

fn reason(op: Op) -> &'static str {
    match op.signature() {
        Signature::Bitcast | Signature::Pack(_) => "it takes the bits of a float that varies",
        Signature::Store | Signature::ImageStore | Signature::Atomic(_) => {
            "it stores a value that varies in memory that holds no derivatives, and the result \
             reads that memory"
        }
        Signature::Sample(_)
        | Signature::Compare(_)
        | Signature::Gather
        | Signature::GatherCompare
        | Signature::TextureQueryLod => "it reads a texture at a coordinate that varies",
        Signature::External => "it passes a value that varies to an external function",
        _ => "it gets its value from other invocations, the rasteriser or a ray",
    }
}
