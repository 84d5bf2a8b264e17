//! Whether a value depends on the variable of a derivative.

use std::rc::Rc;

use crate::{Scalar, Site, Type, Types};

/// How a value depends on the variable. An array has the activity of all its elements together.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) enum Activity {
    /// Its derivative is zero.
    #[default]
    Constant,
    /// It has a derivative, which is computed beside it.
    Varied,
    /// It depends on the variable through this instruction, which has no derivative.
    Refused(Site),
    /// It is a struct whose members differ.
    Members(Rc<[Activity]>),
}

impl Activity {
    pub fn of_members(members: Rc<[Self]>) -> Self {
        match members.split_first() {
            Some((first, rest)) if rest.iter().all(|it| it == first) => first.clone(),
            _ => Self::Members(members),
        }
    }

    /// Whether any part has a derivative.
    pub fn is_varied(&self) -> bool {
        match self {
            Self::Members(all) => all.iter().any(Self::is_varied),
            other => *other == Self::Varied,
        }
    }

    fn member(&self, index: usize) -> &Self {
        if let Self::Members(all) = self { &all[index] } else { self }
    }

    /// That of a value which may be either this one or `other`.
    pub fn join(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Constant, either) | (either, Self::Constant) => either.clone(),
            (Self::Members(all), _) | (_, Self::Members(all)) => Self::of_members(
                (0..all.len()).map(|at| self.member(at).join(other.member(at))).collect(),
            ),
            (Self::Varied, either) | (either, _) => either.clone(),
        }
    }

    /// That of the part at `path`.
    pub fn at(&self, path: &[Member]) -> Self {
        path.iter().fold(self, |whole, member| whole.member(member.index)).clone()
    }

    /// That of a whole which has this at `path`, and is otherwise constant.
    pub fn within(self, path: &[Member]) -> Self {
        path.iter().rev().fold(self, |part, member| {
            let each = |at| if at == member.index { part.clone() } else { Self::Constant };
            Self::of_members((0..member.count).map(each).collect())
        })
    }
}

/// A step into a struct of `count` members.
pub(super) struct Member {
    index: usize,
    count: usize,
}

/// The steps into structs among those that `indexes` take from a `ty`.
pub(super) fn path(
    types: &Types,
    mut ty: Type,
    indexes: impl IntoIterator<Item = u32>,
) -> Vec<Member> {
    let mut path = Vec::new();
    for index in indexes {
        if let Type::Struct(of) = ty {
            path.push(Member { index: index as usize, count: types[of].members.len() });
        }
        ty = types.part(ty, index).unwrap_or(Type::Void);
    }
    path
}

pub(super) fn holds_floats(types: &Types, ty: Type) -> bool {
    types.has_part(ty, &|part| part.scalar().is_some_and(Scalar::is_float))
}
