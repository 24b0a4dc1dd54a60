//! What taps have seen since they were last asked. It is no part of the federation's state.

use std::time::Duration;

use rti_protocol::{
    tap::{Event, Repeats},
    *,
};

/// A sender's traffic is sampled once it passes this many bytes in a second.
const SHARE: u64 = 2 << 20;

/// What a message counts as, besides its values and tag.
const OVERHEAD: u64 = 256;

/// A pair with one for each kind of tap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByTap<T> {
    /// For those that get everything.
    pub lossless: T,
    /// For those that get a sample of any flood.
    pub lossy: T,
}

#[derive(Debug, Default)]
pub struct Tap {
    open: ByTap<bool>,
    events: ByTap<Vec<Event>>,
    sampler: Sampler,
}

impl Tap {
    #[inline]
    pub fn is_open(&self) -> bool {
        self.open.lossless | self.open.lossy
    }

    /// Notes something that no tap may miss.
    #[inline]
    pub fn note(&mut self, event: impl Fn() -> Event) {
        self.each(None, |events| events.push(event()));
    }

    /// Notes something of which there can be a flood.
    #[inline]
    pub fn sample(&mut self, from: FederateHandle, size: usize, event: impl Fn() -> Event) {
        self.each(Some((from, size)), |events| events.push(event()));
    }

    #[inline]
    pub fn repeat(
        &mut self,
        sender: FederateHandle,
        transportation: TransportationTypeHandle,
        send: &PlainSend<'_>,
    ) {
        self.each(Some((sender, send.size())), |events| match events.last_mut() {
            Some(Event::Repeated(run)) if run.takes(sender, transportation) => run.push(send),
            _ => {
                let mut run = Repeats::new(sender, transportation);
                run.push(send);
                events.push(Event::Repeated(run));
            }
        });
    }

    #[inline(always)]
    fn each(&mut self, sampled: Option<(FederateHandle, usize)>, add: impl Fn(&mut Vec<Event>)) {
        if self.open.lossless {
            add(&mut self.events.lossless);
        }
        if self.open.lossy && sampled.is_none_or(|(from, size)| self.sampler.admits(from, size)) {
            add(&mut self.events.lossy);
        }
    }

    pub fn take(&mut self, now: Duration, open: ByTap<bool>) -> ByTap<Vec<Event>> {
        self.open = open;
        if let count @ 1.. = self.sampler.take_skipped(now) {
            self.events.lossy.push(Event::Skipped { count });
        }
        std::mem::take(&mut self.events)
    }
}

/// Takes all of a sender's messages up to its share of a second, and ever fewer beyond that. So a
/// flood costs little, hides no other sender, and is still seen all through.
#[derive(Debug, Default)]
struct Sampler {
    /// Senders whose handles differ by a multiple of the length have a share between them.
    senders: Vec<Sender>,
    second: u64,
    skipped: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Sender {
    offered: u64,
    to_skip: u64,
}

impl Sampler {
    const SENDERS: usize = 256;

    #[inline]
    fn admits(&mut self, from: FederateHandle, size: usize) -> bool {
        let sender = &mut self.senders[from.0 as usize % Self::SENDERS];
        sender.offered += OVERHEAD + size as u64;
        if sender.to_skip > 0 {
            sender.to_skip -= 1;
            self.skipped += 1;
            return false;
        }
        // Even gaps could fall in step with a sender's round of its objects.
        let scrambled = (sender.offered + self.second).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        sender.to_skip = scrambled % (2 * (sender.offered / SHARE) + 1);
        true
    }

    fn take_skipped(&mut self, now: Duration) -> u64 {
        if now.as_secs() != self.second || self.senders.is_empty() {
            (self.senders, self.second) = (vec![Sender::default(); Self::SENDERS], now.as_secs());
        }
        std::mem::take(&mut self.skipped)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_is_thinned_to_its_end_and_hides_no_other_sender() {
        let [loud, quiet] = [1, 2].map(FederateHandle);
        let mut sampler = Sampler::default();
        sampler.take_skipped(Duration::ZERO);
        let taken = Vec::from_iter((0..1_000_000).filter(|_| sampler.admits(loud, 64)));
        assert!(taken.len() < 50_000 && taken[taken.len() - 1] > 999_000, "{}", taken.len());
        assert!((0..5000).all(|_| sampler.admits(quiet, 64)));
        assert_eq!(sampler.take_skipped(Duration::from_secs(1)), 1_000_000 - taken.len() as u64);
        assert!((0..5000).all(|_| sampler.admits(loud, 64)));
    }
}
