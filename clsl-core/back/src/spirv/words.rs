//! Instructions as words, and the sections of a module that they go in.

use spirv::Op;

/// The id of a result.
pub(super) type Id = u32;

/// The most words that an instruction can have.
pub(super) const LONGEST_INSTRUCTION: usize = 0xffff;
/// Names are for debuggers only, so a longer one is cut.
const LONGEST_NAME: usize = 1024;

/// A run of instructions.
#[derive(Default)]
pub(super) struct Section(pub Vec<u32>);

impl Section {
    /// Adds an instruction whose operands are `head` and then `tail`.
    pub fn add(&mut self, op: Op, head: &[u32], tail: &[u32]) {
        self.0.push(((1 + head.len() + tail.len()) as u32) << 16 | op as u32);
        // For so few words, quicker than a copy.
        for &word in head {
            self.0.push(word);
        }
        for &word in tail {
            self.0.push(word);
        }
    }
}

/// The words of a literal string, which ends at the first NUL.
pub(super) fn string(text: &str) -> Vec<u32> {
    let mut end = text.find('\0').unwrap_or(text.len()).min(LONGEST_NAME);
    while !text.is_char_boundary(end) {
        end -= 1;
    }
    whole_string(&text[..end])
}

/// The words of all of `text`, which has no NUL.
pub(super) fn whole_string(text: &str) -> Vec<u32> {
    let mut words = vec![0; text.len() / 4 + 1];
    for (index, &byte) in text.as_bytes().iter().enumerate() {
        words[index / 4] |= u32::from(byte) << (index % 4 * 8);
    }
    words
}

/// A module of SPIR-V, whose entry point is named `main`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binary {
    /// Its words.
    pub words: Vec<u32>,
    /// The optional features that a device needs to run it, in order.
    pub features: Vec<clsl_runtime::Feature>,
}
