//! Arguments that stay where they are. A function that is given a texture, or an array that can't
//! change while it runs, is lowered for that global, and is passed only the indices on the way
//! there.

use super::location::{Index, Location};
use front::builtins::Emitter;
use ir::{Parameter, Type, Value};

/// A global, and the steps down from it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Path {
    global: Value,
    steps: Vec<Step>,
    may_be_empty: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Part(u32),
    /// An index of this type is passed, and then, if it may be out of range, whether it is within.
    Passed {
        ty: Type,
        is_tested: bool,
    },
}

impl Path {
    /// The path to all of `global`, or to its one member if it `is_wrapped`.
    pub fn of_resource(global: Value, is_wrapped: bool) -> Self {
        let steps = Vec::from_iter(is_wrapped.then_some(Step::Part(0)));
        Self { global, steps, may_be_empty: false }
    }

    /// The path to `location`, which is in a global. What the callee needs of it joins `passed`.
    pub fn to(location: Location, e: &Emitter, passed: &mut Vec<Value>) -> Self {
        let step = |&Index { value, test }: &Index| match (e.module.literal(value), test) {
            (Some(literal), None) => Step::Part(literal.bits() as u32),
            _ => {
                passed.extend([value].into_iter().chain(test));
                Step::Passed { ty: e.type_of(value), is_tested: test.is_some() }
            }
        };
        let steps = location.indices.iter().map(step).collect();
        Self { global: location.root, steps, may_be_empty: location.may_be_empty }
    }

    /// The parameters that stand for the one called `name`.
    pub fn parameters(&self, name: &str) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for (depth, &step) in self.steps.iter().enumerate() {
            let Step::Passed { ty, is_tested } = step else { continue };
            let parameter =
                |role, ty| Parameter { name: format!("{name}-{role}-{depth}").into(), ty };
            parameters.push(parameter("index", ty));
            parameters.extend(is_tested.then(|| parameter("in-range", Type::BOOL)));
        }
        parameters
    }

    /// The location again, in the callee, whose `next` parameters are those.
    pub fn follow(&self, e: &mut Emitter, next: &mut impl FnMut() -> Value) -> Location {
        let root = Location { may_be_empty: self.may_be_empty, ..Location::at(e, self.global) };
        self.steps.iter().fold(root, |location, &step| match step {
            Step::Part(index) => location.part(e, index),
            Step::Passed { is_tested, .. } => {
                location.indexed(e, Index { value: next(), test: is_tested.then(&mut *next) })
            }
        })
    }
}
