//! A federation and the connections of its members, in one task.
//!
//! A turn reads every connection that is ready, runs the engine on each call, and then writes to
//! each connection once. The busier the federation, the more messages share a system call.

mod door;
mod ready;
mod run;
mod scribe;
mod seat;
mod seats;
mod taps;
mod vigil;

use std::{net::SocketAddr, sync::Arc, task::Poll, time::Duration};

use rti_core::{Applicant, Federation, Storage};
use rti_protocol::*;
use tokio::{
    runtime::Handle,
    sync::{mpsc, oneshot},
    time::Instant,
};
use tracing::Instrument;

use self::{
    door::Mail,
    ready::Ready,
    scribe::Scribe,
    seat::{Seat, SeatId, TAPS},
    seats::Seats,
    taps::Taps,
    vigil::Vigil,
};
pub use self::{
    door::{Arrival, Door},
    taps::{Fidelity, Tap},
};
use crate::{
    connection::{End, Request},
    directory::Listing,
    lobby,
    store::Store,
};

/// With this many objects and held messages, a late join or a save takes long enough for other
/// federations to notice. The room then moves to a thread of its own.
const LARGE: usize = 10_000;

/// The way into a new federation, and the task that runs it.
pub fn open(
    listing: Listing,
    federation: Federation,
    store: Store,
) -> (Door, impl Future<Output = ()> + Send) {
    let (sender, mailbox) = mpsc::unbounded_channel();
    let door =
        Door { name: listing.name.clone(), time_type: federation.time_type(), mailbox: sender };
    let span = tracing::warn_span!("in", federation = &*listing.name);
    let room = Room {
        federation,
        seats: Seats::default(),
        ready: Arc::default(),
        door: door.clone(),
        mailbox,
        opened: Instant::now(),
        store,
        scribe: None,
        taps: Taps::default(),
        vigil: Vigil::new(&listing.directory, door.clone()),
        heirs: Vec::new(),
    };
    (door, room.live(listing).instrument(span))
}

struct Room {
    federation: Federation,
    seats: Seats,
    ready: Arc<Ready>,
    door: Door,
    mailbox: mpsc::UnboundedReceiver<Mail>,
    opened: Instant,
    store: Store,
    /// Started by the first report that goes to a file.
    scribe: Option<Scribe>,
    taps: Taps,
    vigil: Vigil,
    /// Those who ask for the name of a member whose connection has dropped. Usually they are that
    /// federate, started again, so they wait until it has resumed or is lost.
    heirs: Vec<Arrival>,
}

impl Room {
    async fn live(mut self, listing: Listing) {
        tracing::info!("created");
        let directory = listing.directory.clone();
        let leased = match self.run(LARGE).await {
            Some(destroyed) => return self.end(listing, destroyed).await,
            None => directory.threads().lease(),
        };
        let thread = leased.as_ref().map_or_else(|_| Handle::current(), Handle::clone);
        let go_on = async move {
            self.seats.rehome();
            if let Some(destroyed) = self.run(usize::MAX).await {
                self.end(listing, destroyed).await;
            }
            leased.into_iter().for_each(|thread| directory.threads().give_back(thread));
        };
        thread.spawn(go_on.in_current_span());
    }

    async fn end(mut self, listing: Listing, destroyed: oneshot::Sender<Result<()>>) {
        tracing::info!("destroyed");
        let name = listing.name.clone();
        drop(listing);
        let _ = destroyed.send(Ok(()));
        self.mailbox.close();
        while let Some(mail) = self.mailbox.recv().await {
            mail.bounce(&name);
        }
    }

    /// Takes turns until the federation may be destroyed, or has grown to `bulk`.
    async fn run(&mut self, bulk: usize) -> Option<oneshot::Sender<Result<()>>> {
        // Tokio's budget would cut a turn short. The room yields between turns instead.
        tokio::task::unconstrained(self.take_turns(bulk)).await
    }

    async fn take_turns(&mut self, bulk: usize) -> Option<oneshot::Sender<Result<()>>> {
        let (opened, mut woken) = (self.opened, Vec::new());
        // Weighing it goes through every member, so it is not done at each turn.
        let mut weighed = Duration::ZERO;
        loop {
            let deadline = self.federation.next_deadline();
            let alarm = async {
                tokio::time::sleep_until(opened + deadline?).await;
                Some(())
            };
            let mail = tokio::select! {
                biased;
                Some(mail) = self.mailbox.recv() => Some(mail),
                () = self.ready.wait() => None,
                Some(()) = alarm => None,
            };
            let now = opened.elapsed();
            self.federation.tick(now, &mut self.seats);
            let is_review = matches!(mail, Some(Mail::Review));
            match mail {
                None | Some(Mail::Review) => {}
                Some(Mail::Join(arrival)) => self.join(*arrival),
                Some(Mail::Visit(visit)) => visit(&mut self.federation, &mut self.seats),
                Some(Mail::Survey(look)) => look(&self.federation, &self.seats.connections(opened)),
                Some(Mail::Evict { federate, reason, done }) => {
                    let _ = done.send(self.evict(&federate, reason));
                }
                Some(Mail::Tap(fidelity, opened)) => {
                    let tap = self.taps.open(fidelity, self.ready.waker(TAPS));
                    self.feed_taps(now);
                    let _ = opened.send(tap);
                }
                Some(Mail::Stored(outcome)) => self.federation.stored(outcome, &mut self.seats),
                Some(Mail::Loaded(outcome)) => self.federation.loaded(outcome, &mut self.seats),
                Some(Mail::Destroy(done)) => match self.federation.check_destroyable() {
                    Ok(()) => return Some(done),
                    Err(error) => drop(done.send(Err(error))),
                },
            }
            self.ready.take(&mut woken);
            woken.iter().for_each(|&seat| self.serve(seat));
            self.feed_taps(now);
            self.seats
                .write(|federate, congested| self.federation.set_congested(federate, congested));
            std::mem::take(&mut self.heirs).into_iter().for_each(|heir| self.join(heir));
            std::mem::take(&mut self.seats.storage)
                .into_iter()
                .for_each(|request| self.use_disk(request));
            match is_review {
                true => {
                    self.vigil.review(now, self.federation.waits(&self.seats.connections(opened)))
                }
                false => self.vigil.stir(),
            }
            if now > weighed + Duration::from_millis(1) {
                weighed = now;
                if self.federation.bulk() >= bulk {
                    return None;
                }
            }
        }
    }

    /// This comes before the turn's writes, so taps have whatever a federate has heard of.
    #[inline]
    fn feed_taps(&mut self, now: Duration) {
        if !self.taps.is_empty() {
            self.seats.wait_for_taps(self.taps.feed(&mut self.federation, now));
        }
    }

    fn join(&mut self, arrival: Arrival) {
        if self.seats.disconnected().any(|it| self.federation.name_of(it) == arrival.name) {
            return self.heirs.push(arrival);
        }
        let Arrival { mut connection, mode, name, federate_type, modules } = arrival;
        if let Err(error) = connection.rehome() {
            return tracing::warn!("cannot take over a connection: {error}");
        }
        // A federate in the RTI's own process has no address.
        let address = connection.peer.parse::<SocketAddr>();
        let host = address.map_or("localhost".into(), |address| address.ip().to_string());
        let applicant =
            Applicant { name, federate_type, host, modules, edition: connection.edition() };
        match self.federation.join(applicant, &mut self.seats) {
            Ok(admission) => {
                let Membership { federate, ref name, .. } = *admission.membership;
                tracing::info!(name, %federate, peer = connection.peer, "joined");
                connection.answer(mode, Ok(admission.into()));
                self.seats.insert(|seat| Seat::new(federate, connection, self.ready.waker(seat)));
            }
            Err(error) => {
                connection.answer(mode, Err(error));
                lobby::readmit(connection);
            }
        }
    }

    /// Handles all the calls that one member has ready.
    fn serve(&mut self, id: SeatId) {
        self.seats.touch(id);
        loop {
            if self.federation.has_routes() {
                self.seats.repeat(id, &mut self.federation);
            }
            let Some(seat) = self.seats.get(id) else { return };
            let federate = seat.federate;
            let Request { mode, call, cost } = match seat.poll_request() {
                Poll::Pending => return,
                Poll::Ready(Ok(request)) => request,
                Poll::Ready(Err(end)) => return self.lose(federate, end),
            };
            let resigning =
                matches!(call, Call::Federation(FederationCall::ResignFederationExecution { .. }));
            let name = resigning.then(|| self.federation.name_of(federate));
            self.seats.handle(id, mode, cost, |out| match call {
                // A join is the only call of this group that a connection passes on.
                Call::Execution(_) => Err(rules::already_joined()),
                _ => self.federation.call(federate, call, out),
            });
            if let Some(name) = name
                && !self.federation.is_member(federate)
            {
                tracing::info!(name, %federate, "resigned");
                self.unseat(federate);
            }
            while let Some(federate) = self.seats.dismissed.pop() {
                tracing::info!(%federate, "resigned through the MOM");
                self.unseat(federate);
            }
        }
    }

    fn evict(&mut self, name: &str, reason: String) -> Result<()> {
        let federate = self.federation.evict(name, reason, &mut self.seats)?;
        tracing::info!(name, %federate, "evicted");
        self.unseat(federate);
        Ok(())
    }

    fn unseat(&mut self, federate: FederateHandle) {
        if let Some(seat) = self.seats.of(federate).and_then(|id| self.seats.remove(id)) {
            lobby::readmit(seat.into_connection());
        }
    }

    fn lose(&mut self, federate: FederateHandle, end: End) {
        let reason = end.to_string();
        tracing::warn!(name = self.federation.name_of(federate), %federate, reason, "lost");
        self.federation.lose(federate, &reason, &mut self.seats);
        if let Some(seat) = self.seats.of(federate).and_then(|id| self.seats.remove(id)) {
            tokio::spawn(seat.connection.close(end));
        }
    }

    fn use_disk(&mut self, request: Storage) {
        match request {
            Storage::Store { label, bytes } => {
                self.run_errand(move |store| Mail::Stored(store.store(&label, &bytes)))
            }
            Storage::Load { label } => {
                self.run_errand(move |store| Mail::Loaded(store.load(&label)))
            }
            Storage::Report { line } => {
                self.scribe.get_or_insert_with(|| Scribe::start(self.store.clone())).write(line)
            }
        }
    }

    /// Does the work on another thread, and has its outcome come back as mail.
    fn run_errand(&self, work: impl FnOnce(&Store) -> Mail + Send + 'static) {
        let (store, door, span) = (self.store.clone(), self.door.clone(), tracing::Span::current());
        tokio::task::spawn_blocking(move || door.post(span.in_scope(|| work(&store))));
    }
}
