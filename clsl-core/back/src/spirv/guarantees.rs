//! What a module must ask for so that Vulkan runs it as the IR means it.
//!
//! Unasked, a driver may drop the sign of a zero, assume that no NaN or infinity arises, and leave
//! a subgroup apart after a branch.

use ir::uniformity;
use ir::{Event, Function, Instruction, Module, Op, Scalar, Site, Value};

/// The kinds of float for which a result can show the sign of a zero, an infinity or a NaN.
pub(super) fn observed_floats(module: &Module) -> Vec<Scalar> {
    let mut kinds = module.options.signed_zero_inf_nan_preserve.clone();
    for function in module.reached_functions() {
        let function = &module.functions[function];
        let new =
            |kinds: &[_], it: &_| observed(module, function, it).filter(|it| !kinds.contains(it));
        if function.may_have(&|it| may_observe(it) && new(&kinds, it).is_some()) {
            for (_, instruction) in function.statements().filter(|it| may_observe(it.1)) {
                kinds.extend(new(&kinds, instruction));
            }
        }
    }
    // What shows of a half does so once it is a single.
    let widens = |it: &Instruction| it.ty.scalar() == Some(Scalar::Half);
    if !kinds.is_empty() && !kinds.contains(&Scalar::Half) && module.reaches(widens) {
        kinds.push(Scalar::Half);
    }
    kinds.sort_by_key(|kind| kind.size());
    kinds
}

fn may_observe(instruction: &Instruction) -> bool {
    match instruction.op {
        Op::Atan2 | Op::IsNan | Op::IsInf | Op::Bitcast => true,
        Op::Divide => !matches!(instruction.operands[1], Value::Constant(_)),
        Op::Convert => instruction.ty.scalar().is_some_and(Scalar::is_integer),
        _ => false,
    }
}

/// The kind of float that `instruction`, which [`may_observe`], takes.
fn observed(module: &Module, function: &Function, instruction: &Instruction) -> Option<Scalar> {
    module.type_of(function, instruction.operands[0]).scalar().filter(|it| it.is_float())
}

/// Which operations a driver must not rewrite by the laws of real numbers, which lose NaNs.
#[derive(Clone, Copy)]
pub(super) enum Verbatim {
    None,
    /// Those that make a NaN of a number outside their domain, as `(exp (log x))` does.
    Partial,
    /// All arithmetic, even a difference of infinities. That stops fused multiplications too.
    All,
}

impl Verbatim {
    /// A module that tests for NaNs has them all. One that makes an integer of a float, which is 0
    /// for a NaN, has those that cost next to nothing.
    pub fn of(module: &Module) -> Self {
        if module.reaches(|it| matches!(it.op, Op::IsNan | Op::IsInf)) {
            Self::All
        } else if module
            .reaches(|it| it.op == Op::Convert && it.ty.scalar().is_some_and(Scalar::is_integer))
        {
            Self::Partial
        } else {
            Self::None
        }
    }

    pub fn covers(self, instruction: &Instruction) -> bool {
        let is_partial = matches!(instruction.op, Op::Log | Op::Log2 | Op::Sqrt | Op::InverseSqrt);
        match self {
            Self::None => false,
            Self::Partial => is_partial,
            Self::All => {
                is_partial
                    || instruction.op.contractible()
                        && instruction.ty.scalar().is_some_and(Scalar::is_float)
            }
        }
    }
}

/// Whether a subgroup must come together after a branch that only a part of its workgroup reached.
/// Vulkan itself promises that only where the whole workgroup was together before the branch.
pub(super) fn needs_reconvergence(module: &Module) -> bool {
    uniformity::partial_subgroup_operations(module).iter().any(|path| {
        path.iter().enumerate().any(|(depth, &site)| follows_a_branch(module, site, depth > 0))
    })
}

/// Whether a construct or a call can end before `site` is reached, and inside a construct that
/// holds it. If the function `is_called` from one, anywhere in the function counts.
fn follows_a_branch(module: &Module, site: Site, is_called: bool) -> bool {
    let function = &module.functions[site.function];
    let (mut depth, mut loops) = (usize::from(is_called), 0);
    let (mut has_branched, mut is_met) = (false, false);
    for event in function.walk() {
        match event {
            Event::Instruction(handle) if handle == site.instruction => is_met = true,
            Event::Instruction(handle) => {
                let instruction = &function.instructions[handle];
                has_branched |= instruction.op == Op::Call && depth > 0;
                depth += usize::from(!instruction.detail.blocks().is_empty());
                loops += usize::from(instruction.op == Op::Loop);
            }
            Event::Middle(_) => {}
            Event::End(handle) if function.instructions[handle].op == Op::Loop => {
                (depth, loops) = (depth - 1, loops - 1);
                has_branched = if is_met && loops == 0 { has_branched } else { depth > 0 };
            }
            Event::End(_) => {
                depth -= 1;
                has_branched = depth > 0;
            }
        }
        // In a loop, what comes later also comes before.
        if is_met && loops == 0 {
            break;
        }
    }
    has_branched
}
