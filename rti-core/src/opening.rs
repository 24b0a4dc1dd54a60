//! Opening stored state. A checksum shows that a file is whole, and not that it makes sense.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Deserialize;

/// Levels of MessagePack. Real state has under 30, and a thread's stack must hold them all.
const DEPTH: usize = 64;

/// Runs `open`, which relies on invariants that a file may break, and makes an error of a panic in it.
/// `open` must change nothing that outlives it.
pub fn guarded<T>(open: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(open)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<&str>().copied();
        let cause = text.or(panic.downcast_ref::<String>().map(String::as_str));
        Err(format!("its parts contradict each other ({})", cause.unwrap_or("no details")))
    })
}

/// Decodes MessagePack.
pub fn unpack<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, String> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
    reader.set_max_depth(DEPTH);
    guarded(|| T::deserialize(&mut reader).map_err(|it| format!("it cannot be decoded: {it}")))
}
