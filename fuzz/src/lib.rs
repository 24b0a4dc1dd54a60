//! What the fuzzer's bytes are given to. Each target's `run` tells whether they were accepted.
//!
//! A finding is a panic that leaves `run`, a failed allocation, or a hang.

pub mod frames;
pub mod journals;
pub mod models;
pub mod packed;
pub mod saves;
mod stage;
pub mod values;

use std::{alloc::System, collections::BTreeSet, sync::Mutex};

/// libFuzzer sees allocations only through a sanitizer, and untouched memory not at all.
#[global_allocator]
static ALLOCATOR: cap::Cap<System> = cap::Cap::new(System, 512 << 20);

/// Lets panics unwind, as they do in the daemon, and prints the first from each place.
pub fn init() {
    static SEEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        if SEEN.lock().is_ok_and(|mut seen| seen.insert(place)) {
            eprintln!("{panic}");
        }
    }));
}
