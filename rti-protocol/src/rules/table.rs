//! A map for things that come by the hundred thousand.

use std::hash::{BuildHasherDefault, Hasher};

use rustc_hash::FxHasher;

/// A map whose entries lie together in the order of their making, which is the order that
/// simulations go through them in. Its index keeps consecutive handles together too.
pub type Table<K, V> = indexmap::IndexMap<K, V, BuildHasherDefault<SerialHasher>>;

/// How many places of the index fill a cache line.
const RUN: u32 = 8;

/// Scatters keys, except that a run of them that differ only at the end of their last number gets
/// neighbouring places.
#[derive(Default)]
pub struct SerialHasher {
    earlier: FxHasher,
    last: u32,
}

impl Hasher for SerialHasher {
    #[inline]
    fn write_u32(&mut self, number: u32) {
        self.earlier.write_u32(std::mem::replace(&mut self.last, number));
    }

    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.earlier.write_usize(number);
    }

    fn write(&mut self, bytes: &[u8]) {
        self.earlier.write(bytes);
    }

    /// The map takes the place from the low bits, and tells neighbours apart by the top seven.
    #[inline]
    fn finish(&self) -> u64 {
        let (mut run, place) = (self.earlier.clone(), u64::from(self.last % RUN));
        run.write_u32(self.last / RUN);
        run.finish() ^ place ^ (place << 57)
    }
}
