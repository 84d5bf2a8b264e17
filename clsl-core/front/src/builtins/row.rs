//! What a row says of a built-in.

use super::signature::{Case, Signature};
use crate::types::Ty;
use ir::{BuiltIn, Op, Stage};

/// One built-in function.
#[derive(Clone, Copy)]
pub struct Builtin {
    /// Its name.
    pub name: &'static str,
    /// Its lambda list, without the parentheses.
    pub lambda_list: &'static str,
    /// What it gives or does.
    pub documentation: &'static str,
    /// The stages that have it.
    pub stages: &'static [Stage],
    pub calling: Calling,
    pub constraint: Constraint,
    pub waiting: Waiting,
    /// Whether its result depends on which invocations call it, so that no other may.
    pub counts_callers: bool,
    /// What to write instead, for argument types that people often try.
    pub advice: fn(&[Ty]) -> Option<&'static str>,
    cases: &'static [Case],
}

/// How a call's arguments meet a row's signatures.
#[derive(Clone, Copy, PartialEq)]
pub enum Calling {
    /// One signature takes them all.
    Fixed,
    /// Likewise, and the lowering of plain scalars also serves whole vectors, for `every`.
    Predicate,
    /// Two at a time, from the left.
    Reduce,
    /// A predicate that must hold of each argument and the next.
    Neighbours,
    /// A predicate that must hold of every two arguments.
    AllPairs,
    /// One signature takes them all, and a written number is rounded to the type of its result.
    Conversion,
    /// `expt`, whose written integer exponent becomes multiplications.
    Power,
    /// The checker types it by a rule of its own, and the row has no signatures.
    Special(Special),
}

/// A built-in that takes places, functions, keywords or types that no list could hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Special {
    Component(u8),
    Swizzle,
    Aref,
    SlotValue,
    Vector,
    Length,
    Copy,
    Identity,
    Values,
    Quantifier(Quantifier),
    Reduce,
    Gradient,
    Jacobian,
    StopGradient,
    WithDerivative,
    Texture(TextureFunction),
    Atomic(Op),
    Interpolate(Op),
    InputPosition,
    EmitVertex,
    SetTessellationLevels,
    SetOutput(BuiltIn),
    WorkgroupUniformLoad,
    EmitMesh,
    NearestHit,
    TraceRay,
    CallShader,
    ReportHit,
    CurrentHit,
}

/// A function whose first argument is a texture or a storage image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TextureFunction {
    Sample,
    Fetch,
    Gather,
    Size,
    Levels,
    Samples,
    QueryLod,
    Load,
    Store,
    SubpassLoad,
}

/// A test such as `every`: it stops at the first `decisive` result, and then gives `gives`.
#[derive(Clone, Copy, PartialEq)]
pub struct Quantifier {
    pub decisive: bool,
    pub gives: bool,
}

/// What a written argument must not be.
#[derive(Clone, Copy, PartialEq)]
pub enum Constraint {
    None,
    /// The last argument is a divisor, if there are at least this many.
    Divisor(usize),
    /// The first so many arguments count bits.
    Counts(usize),
    /// The second argument is a count whose bits are read as signed.
    SignedCount,
}

/// Whether an integer result may wait for its type, as a written number does.
#[derive(Clone, Copy, PartialEq)]
pub enum Waiting {
    Never,
    /// If the first argument waits. The second is a count, with a type of its own.
    Shift,
    /// If all the integers wait, since the bits are the same whether those are signed or not.
    Signless,
}

/// A row whose `cases` are tried in order.
pub(super) const fn row(
    name: &'static str,
    lambda_list: &'static str,
    documentation: &'static str,
    cases: &'static [Case],
) -> Builtin {
    Builtin {
        name,
        lambda_list,
        documentation,
        stages: Stage::ALL,
        calling: Calling::Fixed,
        constraint: Constraint::None,
        waiting: Waiting::Never,
        counts_callers: false,
        advice: |_| None,
        cases,
    }
}

/// A row that the checker types by the rule `kind`.
pub(super) const fn special(
    name: &'static str,
    lambda_list: &'static str,
    documentation: &'static str,
    kind: Special,
) -> Builtin {
    row(name, lambda_list, documentation, &[]).calling(Calling::Special(kind))
}

impl Builtin {
    pub(super) const fn calling(self, calling: Calling) -> Self {
        Self { calling, ..self }
    }

    pub(super) const fn constraint(self, constraint: Constraint) -> Self {
        Self { constraint, ..self }
    }

    pub(super) const fn shift(self) -> Self {
        Self { waiting: Waiting::Shift, ..self }
    }

    pub(super) const fn signless(self) -> Self {
        Self { waiting: Waiting::Signless, ..self }
    }

    pub(super) const fn only_in(self, stages: &'static [Stage]) -> Self {
        Self { stages, ..self }
    }

    pub(super) const fn across_subgroup(self) -> Self {
        Self { counts_callers: true, stages: ir::Team::SUBGROUP_STAGES, ..self }
    }

    pub(super) const fn advice(self, advice: fn(&[Ty]) -> Option<&'static str>) -> Self {
        Self { advice, ..self }
    }

    /// Every signature, in the order of preference. A function of any number of arguments lists
    /// those of one and of two. One that takes places, functions, keywords or arrays lists none.
    pub fn signatures(&self) -> Vec<Signature> {
        self.cases.iter().flat_map(|case| case.signatures(&|_, _| true)).collect()
    }

    /// The first of them with `count` parameters, each of which `fits` at its position.
    pub fn first_signature(
        &self,
        count: usize,
        fits: &dyn Fn(usize, Ty) -> bool,
    ) -> Option<Signature> {
        self.cases
            .iter()
            .filter(|case| case.arity() == count)
            .find_map(|case| case.signatures(fits).next())
    }
}

impl std::fmt::Debug for Builtin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}
