//! The members' connections, as the engine's outbox.

use bytes::{Buf, BytesMut};
use rti_core::{Connection, Connections, Federation, Outage, Outbox, Reader, Stall, Storage};
use rti_protocol::{
    wire::{self, Mode},
    *,
};
use rustc_hash::FxHashMap;
use slab::Slab;
use tokio::time::Instant;

use super::{
    run::Run,
    seat::{Seat, SeatId, TAPS},
};
use crate::connection::Encodings;

#[derive(Default)]
pub struct Seats {
    all: Slab<Seat>,
    /// A restore changes handles, and leaves everybody in their seats.
    by_federate: FxHashMap<FederateHandle, SeatId>,
    /// Those to write to at the end of this turn.
    dirty: Vec<SeatId>,
    /// The call that the engine is handling.
    call: Option<Handling>,
    /// What must follow the answer to that call, as native frames: they are compact.
    staged: BytesMut,
    /// The congested members that it has fed.
    fed: Vec<SeatId>,
    /// The send that is being repeated has fed one of them.
    has_fed: bool,
    /// A lossless tap is behind. Every call feeds it.
    is_tap_congested: bool,
    encodings: Encodings,
    run: Run,
    /// What the engine has asked of the disk this turn.
    pub storage: Vec<Storage>,
    /// Those whom the last call has resigned, other than by their own wish.
    pub dismissed: Vec<FederateHandle>,
}

#[derive(Clone, Copy)]
struct Handling {
    caller: SeatId,
    mode: Mode,
}

impl Seats {
    pub fn get(&mut self, seat: SeatId) -> Option<&mut Seat> {
        self.all.get_mut(seat)
    }

    pub fn iter(&self) -> impl Iterator<Item = (SeatId, &Seat)> {
        self.all.iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Seat> {
        self.all.iter_mut().map(|entry| entry.1)
    }

    pub fn of(&self, federate: FederateHandle) -> Option<SeatId> {
        self.by_federate.get(&federate).copied()
    }

    /// The members whose sessions wait for a new connection.
    pub fn disconnected(&self) -> impl Iterator<Item = FederateHandle> {
        let seats = self.all.iter().map(|(_, seat)| seat);
        seats.filter(|seat| seat.connection.is_dropped()).map(|seat| seat.federate)
    }

    /// The state of each member's connection, with wall times counted from `start`.
    pub fn connections(&self, start: Instant) -> Connections {
        let reader = |id| match id {
            TAPS => Some(Reader::Recorder),
            _ => Some(Reader::Member(self.all.get(id)?.federate)),
        };
        let state = |seat: &Seat| Connection {
            unwritten: seat.connection.session.unwritten(),
            stall: seat.stall().map(|(since, readers)| Stall {
                since: since - start,
                readers: readers.filter_map(reader).collect(),
            }),
            outage: (seat.connection.outage())
                .map(|it| Outage { since: it.start - start, until: it.end - start }),
        };
        self.all.iter().map(|(_, seat)| (seat.federate, state(seat))).collect()
    }

    /// Has the current thread's runtime watch every connection.
    pub fn rehome(&mut self) {
        for (_, seat) in &mut self.all {
            // One that stays with the old runtime works all the same, through a thread hop.
            let _ = seat.connection.rehome();
            seat.waker.wake_by_ref();
        }
    }

    /// Seats a new member, whose answer is in its output already.
    pub fn insert(&mut self, seat: impl FnOnce(SeatId) -> Seat) {
        let place = self.all.vacant_entry();
        let mut seat = seat(place.key());
        seat.connection.session.unstage(&mut self.staged);
        seat.waker.wake_by_ref();
        self.by_federate.insert(seat.federate, place.key());
        place.insert(seat);
    }

    pub fn remove(&mut self, seat: SeatId) -> Option<Seat> {
        self.release_stalled(seat);
        self.all.try_remove(seat).inspect(|seat| {
            self.by_federate.remove(&seat.federate);
        })
    }

    /// Runs the engine for one call, and answers it ahead of the callbacks that it causes.
    #[inline]
    pub fn handle(
        &mut self,
        caller: SeatId,
        mode: Mode,
        cost: usize,
        engine: impl FnOnce(&mut Self) -> Result<Reply>,
    ) {
        self.call = Some(Handling { caller, mode });
        let outcome = engine(self);
        self.call = None;
        let seat = &mut self.all[caller];
        seat.connection.session.answer(mode, outcome);
        if mode == Mode::Ask {
            seat.connection.session.unstage(&mut self.staged);
        }
        self.charge(caller, cost);
    }

    /// Handles the sends at the front of a member's input for as long as the engine has routes for
    /// them. They never become calls, nor their callbacks values.
    pub fn repeat(&mut self, caller: SeatId, federation: &mut Federation) {
        let Some(seat) = self.all.get_mut(caller) else { return };
        let sender = seat.federate;
        let Some(lent) = seat.admitted_input() else { return };
        let (mut input, mut cost, mut withheld) = (std::mem::take(lent), 0, 0);
        self.call = Some(Handling { caller, mode: Mode::Tell });
        while let Some((send, size)) = wire::peek_plain_send(&input[cost..])
            && federation.repeat(sender, &send, |to, part, how| self.pass_on(to, part, how))
        {
            cost += size;
            withheld +=
                size * usize::from(std::mem::take(&mut self.has_fed) | self.is_tap_congested);
        }
        self.call = None;
        self.end_run();
        input.advance(cost);
        self.all[caller]
            .connection
            .session
            .native_input()
            .into_iter()
            .for_each(|it| std::mem::swap(it, &mut input));
        self.all[caller].connection.session.refund(cost - withheld);
        self.charge(caller, withheld);
    }

    fn end_run(&mut self) {
        self.run.end(|id, frames| self.all[id].connection.session.append(frames));
    }

    #[cold]
    fn begin_run(&mut self, receivers: &[FederateHandle]) {
        self.end_run();
        self.run.receivers.extend(receivers);
        let fed = self.fed.len();
        for &receiver in receivers {
            match self.seat_for(receiver).filter(|&id| self.all[id].connection.session.is_native())
            {
                Some(id) => self.run.native.push(id),
                None => self.run.others.push(receiver),
            }
        }
        self.run.feeds_congested = self.fed.len() > fed;
    }

    /// Returns the credit of calls that have been handled, unless they have fed a congested member.
    #[inline]
    fn charge(&mut self, caller: SeatId, cost: usize) {
        let seat = &mut self.all[caller];
        if self.is_tap_congested && cost > 0 {
            self.fed.push(TAPS);
        }
        if self.fed.is_empty() {
            seat.connection.session.refund(cost);
        } else {
            seat.withhold(cost, self.fed.drain(..));
        }
    }

    /// Has `id` written to at the end of this turn.
    pub fn touch(&mut self, id: SeatId) {
        if let Some(seat) = self.all.get_mut(id)
            && !std::mem::replace(&mut seat.dirty, true)
        {
            self.dirty.push(id);
        }
    }

    /// Whether this turn's writes have anything to write.
    #[inline]
    pub fn has_output(&self) -> bool {
        let mut dirty = self.dirty.iter().filter_map(|&id| self.all.get(id));
        dirty.any(|seat| seat.connection.session.unwritten() > 0)
    }

    /// Writes once to each member that has output, and adds how much to `writes`.
    #[inline]
    pub fn write(&mut self, writes: &mut Vec<(SeatId, usize)>) {
        let write = |id| Some((id, self.all.get_mut(id)?.write()));
        writes.extend(self.dirty.drain(..).filter_map(write));
    }

    /// Follows a write. If that changes whether the member is congested, tells how.
    #[inline]
    pub fn written(&mut self, id: SeatId) -> Option<(FederateHandle, bool)> {
        let seat = &mut self.all[id];
        let change = seat.written().then_some((seat.federate, seat.flow.congested));
        change.inspect(|_| self.release_stalled(id))
    }

    pub fn waits_for_taps(&self) -> bool {
        self.is_tap_congested
    }

    /// Starts or stops holding up senders for a tap.
    pub fn wait_for_taps(&mut self, is_congested: bool) {
        if std::mem::replace(&mut self.is_tap_congested, is_congested) && !is_congested {
            self.all.iter_mut().for_each(|(_, seat)| seat.release(TAPS));
        }
    }

    fn release_stalled(&mut self, reader: SeatId) {
        let stalled = self.get(reader).map(|reader| std::mem::take(&mut reader.flow.stalls));
        for sender in stalled.into_iter().flatten() {
            if let Some(sender) = self.get(sender) {
                sender.release(reader);
            }
        }
    }

    /// Where output for `receiver` goes. `None` if it must be staged.
    #[inline]
    fn seat_for(&mut self, receiver: FederateHandle) -> Option<SeatId> {
        // The engine sends to members only, so one without a seat is just joining.
        let &id = self.by_federate.get(&receiver)?;
        let seat = &mut self.all[id];
        if !std::mem::replace(&mut seat.dirty, true) {
            self.dirty.push(id);
        }
        match self.call {
            Some(Handling { caller, mode: Mode::Ask }) if caller == id => return None,
            Some(Handling { caller, .. }) if seat.flow.congested => {
                seat.flow.stalls.insert(caller);
                self.fed.push(id);
            }
            _ => {}
        }
        Some(id)
    }

    #[inline]
    fn pass_on(&mut self, receivers: &[FederateHandle], send: &PlainSend<'_>, delivery: &Delivery) {
        if !self.run.receivers.iter().eq(receivers) {
            self.begin_run(receivers);
        }
        self.run.add(send, delivery);
        self.has_fed |= self.run.feeds_congested;
        if !self.run.others.is_empty() {
            let others = std::mem::take(&mut self.run.others);
            self.broadcast(&others, &send.callback(delivery.clone()));
            self.run.others = others;
        }
    }
}

impl FromIterator<(SeatId, Seat)> for Seats {
    fn from_iter<I: IntoIterator<Item = (SeatId, Seat)>>(seats: I) -> Self {
        let all = Slab::from_iter(seats);
        let by_federate = all.iter().map(|(id, seat)| (seat.federate, id)).collect();
        Self { all, by_federate, ..Self::default() }
    }
}

impl std::ops::Index<SeatId> for Seats {
    type Output = Seat;

    fn index(&self, seat: SeatId) -> &Seat {
        &self.all[seat]
    }
}

impl Outbox for Seats {
    fn broadcast(&mut self, receivers: &[FederateHandle], callback: &Callback) {
        let is_shared = receivers.len() > 1;
        for &receiver in receivers {
            match self.seat_for(receiver) {
                Some(id) => {
                    let encodings = is_shared.then_some(&mut self.encodings);
                    self.all[id].connection.session.call_back(callback, encodings);
                }
                None => wire::put_callback(callback, &mut self.staged),
            }
        }
        if is_shared {
            self.encodings.clear();
        }
    }

    fn notify(&mut self, receivers: &[FederateHandle], notice: &Notice) {
        for &receiver in receivers {
            match self.seat_for(receiver) {
                Some(id) => self.all[id].connection.session.notify(notice),
                None => wire::put_notice(notice, &mut self.staged),
            }
        }
    }

    fn rebind(&mut self, handles: &[(FederateHandle, FederateHandle)]) {
        self.by_federate = handles.iter().map(|(old, new)| (*new, self.by_federate[old])).collect();
        self.by_federate.iter().for_each(|(&federate, &id)| self.all[id].federate = federate);
    }

    fn dismiss(&mut self, federate: FederateHandle) {
        self.dismissed.push(federate);
    }

    fn storage(&mut self, request: Storage) {
        self.storage.push(request);
    }
}
