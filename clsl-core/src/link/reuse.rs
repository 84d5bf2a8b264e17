//! Lets the variants of a family share the lowering of a stage that their switches leave the same.

use base::arena::Handle;
use front::builtins::Wanted;
use front::expand::{Program, Uniform};
use front::types::Data;
use rustc_hash::{FxHashMap, FxHashSet};

use super::linker::Kept;

/// What lowering the stages of one family has given so far, which is a `T` for each.
pub(super) struct Lowerings<T> {
    /// By the stage's position in its program.
    stages: FxHashMap<usize, Stage<T>>,
}

struct Stage<T> {
    /// All that any lowering has reached. No other switch can have made a difference to one.
    reached: FxHashSet<Handle<Uniform>>,
    known: FxHashMap<Key, T>,
}

/// What a stage drops, and the bits of the switches that it may have read.
type Key = ([Wanted; 2], Vec<(Handle<Uniform>, Vec<i128>)>);

impl<T> Default for Lowerings<T> {
    fn default() -> Self {
        Self { stages: FxHashMap::default() }
    }
}

impl<T> Lowerings<T> {
    /// What lowering the stage at `position` of `variant` would give, if that is known.
    pub fn get(&self, variant: &Program, position: usize, kept: &Kept) -> Option<&T> {
        let stage = self.stages.get(&position)?;
        stage.known.get(&key(&stage.reached, variant, kept))
    }

    /// Notes what that lowering gave, and which uniforms it `reached`.
    pub fn insert(
        &mut self,
        (variant, position, kept): (&Program, usize, &Kept),
        reached: &FxHashSet<Handle<Uniform>>,
        outcome: T,
    ) {
        let new = || Stage { reached: FxHashSet::default(), known: FxHashMap::default() };
        let stage = self.stages.entry(position).or_insert_with(new);
        stage.reached.extend(reached);
        stage.known.insert(key(&stage.reached, variant, kept), outcome);
    }
}

fn key(reached: &FxHashSet<Handle<Uniform>>, variant: &Program, kept: &Kept) -> Key {
    let switches = variant.switches.iter().filter(|(switch, _)| reached.contains(switch));
    let settings = switches.map(|(switch, value)| (*switch, bits(value))).collect();
    ([kept.dropped_inputs, kept.dropped_values], settings)
}

fn bits(data: &Data) -> Vec<i128> {
    match data {
        Data::Number(number) => vec![number.to_bits().into()],
        Data::Long(integer) => vec![*integer],
        Data::Parts(parts) => parts.iter().flat_map(bits).collect(),
    }
}
