//! The signatures of built-ins that have been chosen, by what matters of their arguments.

use std::ops::RangeInclusive;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::literals::Elements;
use crate::builtins::{Builtin, Signature};
use crate::types::Ty;

/// What matters of an argument.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Argument {
    Known(Ty),
    Written(Elements),
}

/// Which element types a written number is let have.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Latitude {
    Suitable,
    SuitableIntegers,
    Integers,
    Any,
}

impl Argument {
    pub fn fits(self, parameter: Ty, latitude: Latitude) -> bool {
        match (self, parameter) {
            (Self::Known(ty), _) => ty == parameter,
            (Self::Written(suits), Ty::Scalar(element)) if parameter != Ty::BOOL => {
                match latitude {
                    Latitude::Suitable => suits.has(element),
                    Latitude::SuitableIntegers => element.is_integer() && suits.has(element),
                    Latitude::Integers => element.is_integer(),
                    Latitude::Any => true,
                }
            }
            (Self::Written(_), _) => false,
        }
    }
}

/// A signature that was looked for.
pub(super) struct Choice {
    pub arguments: Vec<Argument>,
    pub latitude: Latitude,
    pub found: Option<Rc<Signature>>,
}

/// What has been worked out about the built-ins called so far, each known by its row's address.
#[derive(Default)]
pub(super) struct Overloads {
    pub arities: FxHashMap<*const Builtin, RangeInclusive<usize>>,
    pub choices: FxHashMap<*const Builtin, Vec<Choice>>,
}
