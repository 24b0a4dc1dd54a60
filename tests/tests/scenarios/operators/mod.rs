//! What an operator is told of a federation.

mod inspection;
mod silence;
mod time;
mod waits;

use std::{thread, time::Instant};

use rti_protocol::admin::{Wait, WaitKind};

use crate::prelude::*;

/// It asks from another thread, and so also serves within a runtime.
pub fn waits(rti: &Rti) -> Vec<Wait> {
    let asking = rti.server().directory().waits(Federation::NAME);
    thread::scope(|scope| scope.spawn(|| block_on(asking)).join()).unwrap().unwrap()
}

/// The first wait of this kind, once there is one. No federate can tell when that is.
pub fn wait_of(rti: &Rti, kind: WaitKind) -> Wait {
    let start = Instant::now();
    loop {
        if let Some(wait) = waits(rti).into_iter().find(|wait| wait.kind == kind) {
            return wait;
        }
        assert!(start.elapsed() < PATIENCE, "no wait of kind {kind:?} has come about");
        thread::yield_now();
    }
}

/// A sentence without the length of the wait.
fn timeless(sentence: &str) -> String {
    let Some((who, rest)) = sentence.split_once(" waited ") else { return sentence.into() };
    format!("{who} waited {}", rest.split_once(" s ").unwrap().1)
}

/// Asserts all the waits, longest first: their kind, who waits, who is at the root, and the sentence.
#[track_caller]
fn explains<const N: usize>(rti: &Rti, expected: [(WaitKind, &str, &str, &str); N]) {
    let told =
        waits(rti).into_iter().map(|Wait { kind, waiting, blocked_by, explanation, .. }| {
            (kind, waiting.join(" "), blocked_by.join(" "), timeless(&explanation))
        });
    let expected = expected.map(|(kind, a, b, c)| (kind, a.to_owned(), b.to_owned(), c.to_owned()));
    assert_eq!(Vec::from_iter(told), expected);
}
