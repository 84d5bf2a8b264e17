//! The memory of a buffer, which several threads may share. Offsets and sizes count 16-bit halves.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use ir::meaning::Bits;

#[derive(Debug)]
pub(super) struct Buffer {
    words: Vec<AtomicU32>,
    pub halves: usize,
}

impl Buffer {
    /// Drops an odd byte at the end.
    pub fn new(bytes: &[u8]) -> Self {
        let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |high, &it| high << 8 | u32::from(it));
        Self { words: bytes.chunks(4).map(|it| word(it).into()).collect(), halves: bytes.len() / 2 }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let all = self.words.iter().flat_map(|word| word.load(Relaxed).to_le_bytes());
        all.take(2 * self.halves).collect()
    }

    /// The scalar of `size` halves at `at`.
    #[inline]
    pub fn load(&self, at: usize, size: u8) -> Bits {
        let word = |index: usize| Bits::from(self.words[at / 2 + index].load(Relaxed));
        match size {
            1 => word(0) >> (at % 2 * 16) & 0xffff,
            2 => word(0),
            _ => word(0) | word(1) << 32,
        }
    }

    #[inline]
    pub fn store(&self, at: usize, size: u8, bits: Bits) {
        let words = &self.words[at / 2..];
        match size {
            1 => {
                // Another thread may own the other half.
                let shift = at % 2 * 16;
                let merged = |old: u32| Some(old & !(0xffff << shift) | (bits as u32) << shift);
                _ = words[0].fetch_update(Relaxed, Relaxed, merged);
            }
            2 => words[0].store(bits as u32, Relaxed),
            _ => {
                words[0].store(bits as u32, Relaxed);
                words[1].store((bits >> 32) as u32, Relaxed);
            }
        }
    }
}
