//! The binding numbers of one group. Those that `:binding` gives come first, and the rest fill in.

use rustc_hash::FxHashMap;

use super::linker::Linker;
use super::uniforms::Shared;
use base::diagnostic::Kind;
use base::reporter::Refusable;
use front::expand::Uniform;

pub(super) struct Numbering<'a> {
    /// The uniform that asked for each number.
    given: FxHashMap<u32, &'a Uniform>,
    /// The `:binding` of the block's members.
    block: Option<u32>,
    /// The last number that was filled in. Only a block takes 0 unasked.
    last: u32,
}

impl<'a> Numbering<'a> {
    /// Takes the numbers that the group's `members` and `resources` ask for.
    pub fn new(
        linker: &mut Linker<'a>,
        members: &[&Shared],
        resources: &[&Shared],
    ) -> Refusable<Self> {
        let (mut numbering, definitions) =
            (Self { given: FxHashMap::default(), block: None, last: 0 }, linker.definitions);
        let asked = |shared: &&Shared| {
            let uniform = shared.first(definitions);
            Some((uniform.options.binding?, uniform))
        };
        let mut refuse = |uniform: &Uniform, text, other: &Uniform| {
            let label = (other.form.span, "the other is declared here");
            Err(linker.reporter.error_beside(Kind::Interface, &uniform.form, text, label))
        };
        for (number, uniform) in members.iter().filter_map(asked) {
            let first = *numbering.block.get_or_insert(number);
            let other = *numbering.given.entry(first).or_insert(uniform);
            if number != first {
                let text = format!(
                    "{} has :binding {number} and {} has :binding {first}, but both are in the one \
                     uniform block of {}. Give it one number, or put them in different groups.",
                    uniform.name, other.name, uniform.shape.group
                );
                return refuse(uniform, text, other);
            }
        }
        for (number, uniform) in resources.iter().filter_map(asked) {
            if let Some(other) = numbering.given.insert(number, uniform) {
                let text = format!(
                    "{} and {} both have :binding {number} in {}. Give one of them another.",
                    other.name, uniform.name, uniform.shape.group
                );
                return refuse(uniform, text, other);
            }
        }
        Ok(numbering)
    }

    /// The lowest number from 1 that is still free.
    pub fn next(&mut self) -> u32 {
        self.last += 1;
        while self.given.contains_key(&self.last) {
            self.last += 1;
        }
        self.last
    }

    /// The number of the uniform block.
    pub fn of_block(&mut self) -> u32 {
        self.block.unwrap_or_else(|| if self.given.contains_key(&0) { self.next() } else { 0 })
    }
}
