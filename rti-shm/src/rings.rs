//! Two rings of bytes in memory that another process has too.
//!
//! Nothing in that memory is trusted. Every offset is masked and every count is clamped, so whatever
//! the other side writes there can garble the bytes, but cannot lead outside the mapping.

#![expect(unsafe_code, reason = "shared memory is reached through pointers")]

use std::{
    io,
    os::fd::{AsFd, OwnedFd},
    sync::atomic::{AtomicU64, Ordering::SeqCst},
};

use bytes::BufMut;
use memmap2::{MmapOptions, MmapRaw};
use rustix::fs::{self, MemfdFlags, SealFlags};

/// The bytes in one ring. It is a power of two, so positions may wrap.
const CAPACITY: usize = 1 << 20;
/// The room for one ring's [`Marks`].
const HEADER: usize = 4096;
const SIZE: usize = 2 * (HEADER + CAPACITY);

/// A number on a cache line of its own.
#[repr(C, align(128))]
pub struct Mark(AtomicU64);

// One total order makes "say that I sleep, then look" safe against "write, then see who sleeps".
impl Mark {
    pub fn get(&self) -> u64 {
        self.0.load(SeqCst)
    }

    pub fn set(&self, value: u64) {
        self.0.store(value, SeqCst);
    }

    /// Clears it, and tells whether it was set.
    pub fn take(&self) -> bool {
        self.get() != 0 && self.0.swap(0, SeqCst) != 0
    }
}

#[repr(C)]
pub struct Marks {
    written: Mark,
    read: Mark,
    pub reader_sleeps: Mark,
    pub writer_sleeps: Mark,
}

#[derive(Debug)]
pub struct Rings(MmapRaw);

/// One direction. It is for one writer and one reader at a time.
pub struct Ring<'a> {
    pub marks: &'a Marks,
    data: *mut u8,
}

impl Rings {
    /// New memory that has no name, and so vanishes with its last user.
    pub fn create() -> io::Result<OwnedFd> {
        let memory = fs::memfd_create("partita", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?;
        fs::ftruncate(&memory, SIZE as u64)?;
        fs::fcntl_add_seals(&memory, SealFlags::SHRINK)?;
        Ok(memory)
    }

    pub fn map(memory: &impl AsFd) -> io::Result<Self> {
        // Touching memory that has shrunk would kill the process.
        let is_sealed = fs::fcntl_get_seals(memory)?.contains(SealFlags::SHRINK);
        if !is_sealed || fs::fstat(memory)?.st_size != SIZE as i64 {
            return Err(io::Error::other("the shared memory is not of this version"));
        }
        MmapOptions::new().len(SIZE).map_raw(&memory.as_fd()).map(Self)
    }

    pub fn ring(&self, second: bool) -> Ring<'_> {
        const { assert!(size_of::<Marks>() <= HEADER && CAPACITY.is_power_of_two()) };
        // SAFETY: both offsets lie in the mapping, which the borrow keeps. The marks start a page, and
        // are atomics, for which all bits are valid.
        unsafe {
            let start = self.0.as_mut_ptr().add(usize::from(second) * (HEADER + CAPACITY));
            Ring { marks: &*start.cast(), data: start.add(HEADER) }
        }
    }
}

impl Ring<'_> {
    pub fn is_empty(&self) -> bool {
        self.unread(self.marks.read.get()) == 0
    }

    /// Marks that make no sense count as none, or the reader would never get to see its peer's end.
    fn unread(&self, position: u64) -> usize {
        let used = self.marks.written.get().wrapping_sub(position);
        if used <= CAPACITY as u64 { used as usize } else { 0 }
    }

    /// Copies in as much as fits before the ring's end or its reader, and tells how much.
    pub fn write(&self, bytes: &[u8]) -> usize {
        let position = self.marks.written.get();
        let (used, offset) =
            (position.wrapping_sub(self.marks.read.get()), position as usize % CAPACITY);
        let count = bytes.len().min(CAPACITY.saturating_sub(used as usize)).min(CAPACITY - offset);
        // SAFETY: `offset + count` is within the ring, and no reference into it exists.
        unsafe { self.data.add(offset).copy_from_nonoverlapping(bytes.as_ptr(), count) };
        self.marks.written.set(position.wrapping_add(count as u64));
        count
    }

    /// Copies out as much as `into` has room for before the ring's end, and tells how much.
    pub fn read(&self, into: &mut impl BufMut) -> usize {
        let (position, room) = (self.marks.read.get(), into.chunk_mut());
        let offset = position as usize % CAPACITY;
        let count = room.len().min(self.unread(position)).min(CAPACITY - offset);
        if count > 0 {
            // SAFETY: `offset + count` is within the ring and `count` within `room`, which this fills.
            unsafe {
                room.as_mut_ptr().copy_from_nonoverlapping(self.data.add(offset), count);
                into.advance_mut(count);
            }
            self.marks.read.set(position.wrapping_add(count as u64));
        }
        count
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_marks_lead_outside_the_ring() {
        let rings = Rings::map(&Rings::create().unwrap()).unwrap();
        let (ring, bytes) = (rings.ring(true), vec![1; 3 * CAPACITY]);
        let marks = [0, 1, CAPACITY as u64 - 1, 3 * CAPACITY as u64, u64::MAX];
        for (written, read) in marks.into_iter().flat_map(|a| marks.map(|b| (a, b))) {
            let reset = || (ring.marks.written.set(written), ring.marks.read.set(read));
            reset();
            assert!(written as usize % CAPACITY + ring.write(&bytes) <= CAPACITY);
            reset();
            let count = ring.read(&mut Vec::with_capacity(bytes.len()));
            assert!(read as usize % CAPACITY + count <= CAPACITY);
            assert!(written.wrapping_sub(read) <= CAPACITY as u64 || ring.is_empty());
        }
    }

    #[test]
    fn memory_that_could_shrink_is_refused() {
        let memory = fs::memfd_create("test", MemfdFlags::ALLOW_SEALING).unwrap();
        fs::ftruncate(&memory, SIZE as u64).unwrap();
        assert!(Rings::map(&memory).is_err());
    }
}
