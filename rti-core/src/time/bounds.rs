//! The bound that regulating federates put on each other and on everybody else.
//!
//! Each regulating federate promises not to send below some time, and a federate's GALT is the
//! least promise of the others. The hard case is a federate that waits for its next message: one
//! that has not been sent yet can wake it early. Promising from the time it asked for would be
//! unsafe, and promising from where it stands would creep forward one lookahead at a time. But
//! nothing can be sent below the least of all unconditional promises, so nobody wakes before that,
//! and one more pass gives every waiting federate its exact promise.

use rti_protocol::{FederateHandle, Tick};

use super::Timeline;

/// The two least promises: enough to leave out any one federate's own.
#[derive(Debug, Default)]
pub struct Bounds {
    least: Option<(Tick, FederateHandle)>,
    second: Option<Tick>,
}

impl Bounds {
    pub fn of<'a>(timelines: impl Iterator<Item = (FederateHandle, &'a Timeline)> + Clone) -> Self {
        let mut bounds = Self::default();
        let undisturbed =
            timelines.clone().filter_map(|(_, timeline)| timeline.promise(Tick::NEVER));
        let Some(earliest_message) = undisturbed.min() else { return bounds };
        for (federate, timeline) in timelines.clone() {
            let Some(promise) = timeline.promise(earliest_message) else { continue };
            if bounds.least.is_none_or(|(least, _)| promise < least) {
                bounds.second = bounds.least.replace((promise, federate)).map(|(least, _)| least);
            } else if bounds.second.is_none_or(|second| promise < second) {
                bounds.second = Some(promise);
            }
        }
        // The only regulator has no GALT, so its flush may leave it where it stands.
        if let (Some((least, holder)), None) = (&mut bounds.least, bounds.second)
            && let Some((_, lone)) = timelines.into_iter().find(|entry| entry.0 == *holder)
            && lone.flushes_at_once()
        {
            *least = lone.clock().floor_after(lone.clock().time(), false);
        }
        bounds
    }

    /// `None` if nobody else regulates.
    pub fn galt(&self, federate: FederateHandle) -> Option<Tick> {
        let (least, holder) = self.least?;
        if holder == federate { self.second } else { Some(least) }
    }
}
