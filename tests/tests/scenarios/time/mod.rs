//! Time management.

mod deletion;
mod delivery;
mod enabling;
mod grants;
mod lookahead;
mod random;
mod representation;
mod retraction;

use crate::prelude::*;

/// A federation whose members send each other interactions, and choose their own part in time.
fn talking(rti: &Rti) -> Federation<'_> {
    rti.federation().exchanging(["Ping", "Pong", "Note"])
}

/// A federate that only regulates and one that is only constrained.
fn sender_and_receiver(federation: Federation<'_>, lookahead: i32) -> Outcome<[Actor; 2]> {
    let [mut sender, mut receiver] = federation.join(["sender", "receiver"])?;
    sender.become_regulating(lookahead, PATIENCE)?;
    receiver.become_constrained(PATIENCE)?;
    Ok([sender, receiver])
}

fn time(time: impl Into<LogicalTime>) -> Option<LogicalTime> {
    Some(time.into())
}

/// Sends a message that must go in timestamp order.
#[track_caller]
fn retractable(sent: Result<Option<MessageRetractionHandle>>) -> MessageRetractionHandle {
    sent.expect("the message is sent").expect("it goes in timestamp order")
}
