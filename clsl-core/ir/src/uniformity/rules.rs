//! What one run of the analysis takes to differ between invocations.

use crate::{BuiltIn, Global, Module, Space, Stage, Team};

/// The invocations over which one pass asks that things be uniform.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope {
    /// A quad, a workgroup or a patch, whichever the stage has.
    Whole,
    Subgroup,
}

impl Scope {
    pub fn of(team: Team) -> Self {
        if team == Team::Subgroup { Self::Subgroup } else { Self::Whole }
    }
}

/// Which question the analysis answers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rules {
    /// Whether the code is valid.
    Language,
    /// Whether a browser's compiler can see that it is. After a loop or a switch that holds a
    /// `return`, WGSL's rules do not let the invocations that left by a `break` meet again. They
    /// also take a table to vary, if it is declared as a variable, and a subgroup's vote or
    /// reduction to vary if its operand does.
    Wgsl { tables_vary: bool },
    /// Which loops end according to memory that shaders write. Nothing else counts as varying,
    /// and each loop needs uniform control flow.
    Polling,
    /// Which operations of a subgroup only a part of the workgroup may reach.
    WholeWorkgroup,
}

impl Rules {
    /// The pass in which an operation of `team` needs uniform control flow, if any.
    pub fn scope(self, team: Team) -> Option<Scope> {
        match self {
            Self::Polling => None,
            Self::WholeWorkgroup => (team == Team::Subgroup).then_some(Scope::Whole),
            Self::Language | Self::Wgsl { .. } => Some(Scope::of(team)),
        }
    }

    /// Whether what `team` agrees on is uniform, even if it is made of what is not.
    pub fn sees_agreement(self, team: Team) -> bool {
        team != Team::Subgroup || !matches!(self, Self::Wgsl { .. })
    }

    /// Whether reading `global` at one place may give different values in different invocations.
    pub fn varies(self, module: &Module, scope: Scope, global: &Global) -> bool {
        match (global.space, global.options.built_in) {
            (space, _) if self == Self::Polling => {
                matches!(space, Space::Storage | Space::Handle) && global.is_writable()
            }
            (Space::Input, built_in) if module.stage == Some(Stage::TessellationControl) => {
                built_in == Some(BuiltIn::InvocationId)
            }
            (Space::Input, Some(BuiltIn::WorkgroupId | BuiltIn::WorkgroupCount)) => false,
            (Space::Input, Some(BuiltIn::DrawIndex | BuiltIn::ViewIndex))
                if module.has_workgroups() =>
            {
                false
            }
            (_, Some(BuiltIn::SubgroupSize | BuiltIn::SubgroupCount))
                if module.has_workgroups() =>
            {
                false
            }
            (_, Some(BuiltIn::SubgroupSize)) if matches!(self, Self::Wgsl { .. }) => true,
            (_, Some(BuiltIn::SubgroupSize | BuiltIn::SubgroupId)) => scope != Scope::Subgroup,
            (Space::Input, _) => true,
            _ if global.is_table() => self == Self::Wgsl { tables_vary: true },
            _ => global.is_writable(),
        }
    }
}
