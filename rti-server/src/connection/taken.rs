//! When a federate on the Federate Protocol counts as having taken a callback.
//!
//! Its response comes only after its handler has returned, so calls made in the handler overtake it.
//! Most callbacks therefore count as taken when they are sent. The start of a save or restore waits
//! for the response or for a call that takes part, or else a federate that has not evoked yet would
//! have its sends refused. The SDK responds before its next call, and says so when it connects.

use std::collections::VecDeque;

use rti_protocol::{Callback, fedpro::Number};
use serde::{Deserialize, Serialize};

/// Follows the callbacks that [`Callback::is_acknowledged`] holds for.
#[derive(Default, Serialize, Deserialize)]
pub struct Taken {
    pub responds_first: bool,
    /// Oldest first. The first awaits its response, and so do later ones that say so.
    untaken: VecDeque<(Number, bool)>,
    unreported: u32,
}

impl Taken {
    #[inline]
    pub fn sent(&mut self, callback: &Callback, number: Number) {
        use Callback::{InitiateFederateRestore, InitiateFederateSave};
        if callback.is_acknowledged() {
            let awaited = self.responds_first
                || matches!(callback, InitiateFederateSave { .. } | InitiateFederateRestore { .. });
            self.untaken.push_back((number, awaited));
            self.responded(Number::NONE);
        }
    }

    /// Other clients handle callbacks in order, and leave some without a response.
    #[inline]
    pub fn responded(&mut self, to: Number) {
        let in_order = !self.responds_first;
        let is_taken = |&mut (it, awaited): &mut (Number, bool)| {
            !awaited || it == to || (in_order && to.follows(it))
        };
        while self.untaken.pop_front_if(is_taken).is_some() {
            self.unreported += 1;
        }
    }

    pub fn takes_part_in_save(&mut self) {
        if let Some(&(newest, _)) = self.untaken.back().filter(|_| !self.responds_first) {
            self.responded(newest);
        }
    }

    /// How many the engine has yet to hear of.
    #[inline]
    pub fn report(&mut self) -> u32 {
        std::mem::take(&mut self.unreported)
    }

    pub fn clear(&mut self) {
        *self = Self { responds_first: self.responds_first, ..Self::default() };
    }
}
