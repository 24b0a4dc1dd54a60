//! Opening stored state. A checksum shows that a file is whole, and not that it makes sense.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Deserialize;

/// Levels of MessagePack. Real state has under 30, and a thread's stack must hold them all.
const DEPTH: usize = 64;

/// Runs `open`, which relies on invariants that a file may break, and makes an error of a panic in it.
/// `open` must change nothing that outlives it.
pub fn guarded<T>(open: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_panic(open).map_err(|cause| format!("its parts contradict each other ({cause})"))?
}

/// Runs `work`. The error is the message of its panic.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<&str>().copied();
        text.or(panic.downcast_ref::<String>().map(String::as_str)).unwrap_or("no details").into()
    })
}

/// Refuses a file whose format is not the `known` one.
pub fn check_version(version: u32, known: u32) -> Result<(), String> {
    if version != known {
        return Err(format!(
            "it has format version {version}, and this RTI reads version {known}; a newer Partita may have written it"
        ));
    }
    Ok(())
}

/// Decodes MessagePack.
pub fn unpack<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, String> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
    reader.set_max_depth(DEPTH);
    guarded(|| T::deserialize(&mut reader).map_err(|it| format!("it cannot be decoded: {it}")))
}
