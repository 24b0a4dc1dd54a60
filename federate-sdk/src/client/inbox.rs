//! What has arrived for a federate and has not been taken yet.

use rti_protocol::*;

use super::{Client, Member, Mirror, resigned};

#[derive(Debug)]
pub(super) enum Arrival {
    Callback(Callback),
    /// It takes effect once the callbacks ahead of it have been taken.
    Change(Box<Change>),
}

/// What another federate has done to this one through the MOM.
#[derive(Debug)]
pub(super) enum Change {
    Call(Call, Reply),
    Ownership { object: ObjectInstanceHandle, attribute: AttributeHandle, owned: bool },
}

impl Arrival {
    pub fn callback(&self) -> Option<&Callback> {
        if let Self::Callback(callback) = self { Some(callback) } else { None }
    }

    pub fn changes_clock(&self) -> bool {
        matches!(self, Self::Change(change) if matches!(**change, Change::Call(Call::Time(_), _)))
    }
}

impl Client {
    /// Decodes one frame, and queues it if it is a callback. False if no whole frame is there.
    pub fn pump(&mut self) -> bool {
        let unread = self.input.bytes.len();
        let Some(callback) = self.decode() else { return false };
        let earlier = if self.inbox.is_empty() { 0 } else { self.backlog };
        self.backlog = earlier + (unread - self.input.bytes.len());
        // A program that only sends would otherwise pile up one refusal for each send.
        let last = self.inbox.back().and_then(Arrival::callback);
        if !matches!(callback, Some(Callback::CallRefused { .. })) || callback.as_ref() != last {
            self.inbox.extend(callback.map(Arrival::Callback));
        }
        true
    }

    /// Delivers the next callback if it is a reflection or an interaction that needs nothing done.
    /// Most are, and this spares them the way through [`next_callback`](Self::next_callback).
    #[inline(always)]
    pub fn next_message(&mut self) -> Option<Callback> {
        match &mut self.member {
            Some(Member::Mirrored(mirror)) if self.inbox.is_empty() => {
                mirror.caught_up();
                wire::take_message(&mut self.input.bytes, |subject| mirror.passes(subject))
            }
            _ => None,
        }
    }

    /// Delivers the next callback that has arrived.
    pub fn next_callback(&mut self) -> Option<Callback> {
        loop {
            let delivered = match self.inbox.is_empty() {
                true => {
                    self.member.iter_mut().for_each(Member::caught_up);
                    self.decode()?.and_then(|callback| self.deliver(callback))
                }
                false => self.take(0),
            };
            if delivered.is_some() {
                return delivered;
            }
        }
    }

    /// Whether a callback has arrived.
    pub fn has_callback(&mut self) -> bool {
        while self.inbox.is_empty() && self.pump() {}
        !self.inbox.is_empty()
    }

    /// Delivers the first queued callback that `wanted` maps to something, ahead of the others.
    /// `from` is how many have been looked at already.
    pub fn pluck<T>(
        &mut self,
        from: &mut usize,
        wanted: impl Fn(&Callback) -> Option<T>,
    ) -> Option<Result<T>> {
        if let Some(Err(paused)) = self.member.as_ref().map(Member::check_running) {
            return Some(Err(paused));
        }
        while let Some(callback) = self.inbox.get(*from).map(Arrival::callback) {
            if let Some(error) = callback.and_then(interruption) {
                return Some(Err(error));
            }
            if let Some(found) = callback.and_then(&wanted) {
                // A grant must find the clock as the RTI had it.
                while let Some(earlier) = self.clock_change_before(*from) {
                    self.take(earlier);
                    *from -= 1;
                }
                self.mirrored().into_iter().filter(|_| *from > 0).for_each(Mirror::overtake);
                self.take(*from);
                return Some(Ok(found));
            }
            *from += 1;
        }
        None
    }

    /// Drops those of the first `count` queued callbacks that `spent` accepts.
    pub fn discard(&mut self, count: usize, spent: impl Fn(&Callback) -> bool) {
        let mut earlier = 0..count;
        self.inbox.retain(|it| earlier.next().is_none() || !it.callback().is_some_and(&spent));
        self.apply_due_changes();
    }

    fn clock_change_before(&self, index: usize) -> Option<usize> {
        use Callback::*;
        let moves_clock = matches!(
            self.inbox[index].callback()?,
            TimeAdvanceGrant { .. }
                | FlushQueueGrant { .. }
                | TimeRegulationEnabled { .. }
                | TimeConstrainedEnabled { .. }
        );
        self.inbox.range(..if moves_clock { index } else { 0 }).position(Arrival::changes_clock)
    }

    /// Takes one arrival out of the inbox, and gives it if it is a callback for the program.
    #[inline]
    fn take(&mut self, index: usize) -> Option<Callback> {
        let delivered = match self.inbox.remove(index)? {
            Arrival::Callback(callback) => self.deliver(callback),
            Arrival::Change(change) => {
                self.apply(*change);
                None
            }
        };
        self.apply_due_changes();
        delivered
    }

    #[inline]
    fn apply_due_changes(&mut self) {
        while let Some(Arrival::Change(change)) =
            self.inbox.pop_front_if(|first| first.callback().is_none())
        {
            self.apply(*change);
        }
    }

    pub(super) fn apply(&mut self, change: Change) {
        let Some(mirror) = self.mirrored() else { return };
        match change {
            Change::Call(call, reply) => mirror.commit(&call, &reply),
            Change::Ownership { object, attribute, owned: true } => {
                mirror.own(object, &[attribute].into())
            }
            Change::Ownership { object, attribute, owned: false } => {
                mirror.disown(object, &[attribute].into())
            }
        }
    }

    pub(super) fn queue(&mut self, change: Change) {
        self.inbox.push_back(Arrival::Change(Box::new(change)));
        self.apply_due_changes();
    }

    #[inline]
    fn deliver(&mut self, callback: Callback) -> Option<Callback> {
        match callback {
            Callback::FederateResigned { .. } | Callback::ConnectionLost { .. } => {
                (self.member, self.resigned) = (None, None)
            }
            Callback::RemoveObjectInstance { object, .. } => {
                self.removed = self.class_of(object).map(|class| (object, class))
            }
            Callback::FederationRestored {} => {
                self.removed = None;
                self.typed.forget_handles();
            }
            _ => {}
        }
        if let Some(exchange) = self.exchange.as_mut().filter(|_| callback.is_acknowledged()) {
            exchange.taken();
        }
        match &mut self.member {
            Some(member) => member.deliver(callback),
            None => Some(callback),
        }
    }
}

/// Why no wait can end until the federate has taken `callback`.
fn interruption(callback: &Callback) -> Option<Error> {
    let advice = "take this federate's callbacks and do its part, then wait again";
    Some(match callback {
        Callback::FederateResigned { reason } => resigned(reason),
        Callback::InitiateFederateSave { .. } => Error::SaveInProgress(advice.into()),
        Callback::FederationRestoreBegun {} => Error::RestoreInProgress(advice.into()),
        _ => return None,
    })
}
