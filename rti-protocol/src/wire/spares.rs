//! Using output buffers again.
//!
//! Written bytes are kept until they are acknowledged, so a stream needs one buffer after another. The
//! allocator would hand each back to the kernel, and faulting it in again costs a tenth of the speed.

use std::collections::VecDeque;

use bytes::BytesMut;

/// Smaller buffers are cheap to allocate, and mean that the stream has ended.
const LEAST: usize = 32 << 10;
const MOST: usize = 512 << 10;
/// About how many bytes are kept.
const KEPT: usize = 4 << 20;

/// The buffers that one output has had.
#[derive(Debug, Default)]
pub struct Spares {
    /// Oldest first. Each is free once all that was split off it has been dropped.
    spent: VecDeque<BytesMut>,
    /// Where the present buffer ends, unless it has outgrown its place.
    end: usize,
}

fn end_of(buffer: &BytesMut) -> usize {
    buffer.as_ptr().addr() + buffer.capacity()
}

impl Spares {
    /// `used` bytes have just left `buffer`, which is empty. It gets room for as many again.
    #[inline]
    pub fn renew(&mut self, buffer: &mut BytesMut, used: usize) {
        // One that has grown may be huge, and is never kept.
        let has_grown = end_of(buffer) != self.end;
        if buffer.capacity() >= used && !has_grown {
            return;
        }
        let room = (2 * used).next_power_of_two().clamp(4 << 10, MOST);
        if room < LEAST || self.spent.len() * room >= KEPT {
            self.spent.clear();
        } else if !has_grown {
            self.spent.push_back(std::mem::take(buffer));
        }
        let free = self.spent.pop_front_if(|oldest| oldest.try_reclaim(room));
        *buffer = free.unwrap_or_else(|| BytesMut::with_capacity(room));
        self.end = end_of(buffer);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_comes_back_once_its_bytes_are_dropped_and_a_huge_one_never() {
        let (mut spares, mut buffer) = (Spares::default(), BytesMut::new());
        let mut write = |size| {
            buffer.resize(size, 0);
            let written = buffer.split().freeze();
            spares.renew(&mut buffer, size);
            (written, spares.spent.len(), buffer.capacity())
        };
        assert!(matches!(write(8 * MOST), (_, 0, MOST)));
        let (first, second) = (write(MOST), write(MOST));
        assert_eq!((first.1, second.1), (1, 2));
        let place = first.0.as_ptr();
        drop(first);
        let _third = write(MOST);
        assert_eq!(write(MOST).0.as_ptr(), place);
    }
}
