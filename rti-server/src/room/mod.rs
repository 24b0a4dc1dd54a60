//! A federation and the connections of its members, in one task.
//!
//! A turn reads every connection that is ready, runs the engine on each call, and then writes to
//! each connection once. The busier the federation, the more messages share a system call.
//!
//! The room does the I/O, and its [`Hall`] all that follows from it. So a journal needs only what the
//! I/O has brought, and gets it before the turn's writes.

mod checkpoint;
mod door;
mod entry;
mod hall;
mod members;
mod ready;
mod run;
mod scribe;
mod seat;
mod seats;
mod taps;
mod vigil;

use std::{io, time::Duration};

use bytes::Bytes;
use rti_cluster::{Cluster, Ledger};
use rti_core::Storage;
use rti_protocol::*;
use tokio::{
    runtime::Handle,
    sync::{mpsc, oneshot},
    time::Instant,
};
use tracing::Instrument;

pub use self::{
    checkpoint::{Charter, Checkpoint},
    door::{Arrival, Door},
    entry::Intervention,
    hall::Hall,
    taps::{Fidelity, Tap},
};
use self::{door::Mail, entry::Entry, scribe::Scribe, seat::TAPS, taps::Taps, vigil::Vigil};
use crate::{
    Directory, Limits, connection::Session, directory::Listing, journal::Log, store::Store,
};

/// With this many objects and held messages, a late join or a save takes long enough for other
/// federations to notice. The room then moves to a thread of its own.
const LARGE: usize = 10_000;

pub struct Room {
    hall: Hall,
    log: Journal,
    pub door: Door,
    mailbox: mpsc::UnboundedReceiver<Mail>,
    /// From when the federation's wall time counts.
    opened: Instant,
    limits: Limits,
    cluster: Option<Cluster>,
    store: Store,
    /// Started by the first report that goes to a file.
    scribe: Option<Scribe>,
    taps: Taps,
    vigil: Vigil,
    /// Those who ask for the name of a member whose connection has dropped. Usually they are that
    /// federate, started again, so they wait until it has resumed or is lost.
    heirs: Vec<Arrival>,
}

/// Why a room closes, and who waits for that.
enum Exit {
    Destroyed(oneshot::Sender<Result<()>>),
    Departed(oneshot::Sender<Option<Bytes>>),
}

/// The federation's journal, if the RTI keeps any.
struct Journal(Option<Log>);

impl Journal {
    #[inline]
    fn note<'a>(&mut self, entry: impl FnOnce() -> Entry<'a>) {
        if let Some(log) = &mut self.0 {
            log.note(&entry());
        }
    }

    #[inline]
    fn commit(&mut self) {
        self.0.iter_mut().for_each(Log::commit);
    }
}

impl Room {
    pub fn new(charter: Charter, hall: Hall, directory: &Directory) -> Self {
        let (sender, mailbox) = mpsc::unbounded_channel();
        let log = directory.journals().map(|it| Log::new(it.clone(), &charter.name));
        let store = Store::of(directory, &charter.name);
        let door = Door { charter, time_type: hall.federation.time_type(), mailbox: sender };
        Self {
            opened: Instant::now() - hall.now,
            hall,
            log: Journal(log),
            vigil: Vigil::new(directory, door.clone()),
            door,
            mailbox,
            limits: directory.config().limits,
            cluster: directory.cluster().cloned(),
            store,
            scribe: None,
            taps: Taps::default(),
            heirs: Vec::new(),
        }
    }

    /// Starts a journal afresh for a hall that has been recovered from one.
    pub fn recovered(&mut self, directory: &Directory, ledger: Option<Ledger>) -> io::Result<()> {
        self.log.0.iter_mut().zip(ledger).for_each(|(log, ledger)| log.follow(ledger));
        self.hall.federation.set_settings(directory.config().settings);
        self.hall.seats.wait_for_taps(false);
        self.checkpoint()
    }

    /// Runs the federation until it is destroyed or moves.
    pub fn spawn(mut self, listing: Listing) {
        let span = tracing::warn_span!("in", federation = &*listing.name);
        let thread = listing.directory.threads().next_shared().clone();
        let _runtime = thread.enter();
        for seat in self.hall.seats.iter_mut() {
            seat.connection.await_resume();
            seat.waker.wake_by_ref();
        }
        thread.spawn(self.live(listing).instrument(span));
    }

    async fn live(mut self, listing: Listing) {
        self.checkpoint_if_due();
        self.hall.awaited.clone().into_iter().for_each(|request| self.use_disk(request));
        let directory = listing.directory.clone();
        // Waiting for the journal at each turn holds up others too.
        let waits = directory.journals().is_some_and(|it| it.are_slow());
        let leased = match self.run(if waits { 0 } else { LARGE }).await {
            Some(exit) => return self.end(listing, exit).await,
            None => directory.threads().lease(),
        };
        let thread = leased.as_ref().map_or_else(|_| Handle::current(), Handle::clone);
        let go_on = async move {
            self.hall.seats.rehome();
            if let Some(exit) = self.run(usize::MAX).await {
                self.end(listing, exit).await;
            }
            leased.into_iter().for_each(|thread| directory.threads().give_back(thread));
        };
        thread.spawn(go_on.in_current_span());
    }

    async fn end(mut self, listing: Listing, exit: Exit) {
        match exit {
            Exit::Destroyed(done) => {
                tracing::info!("destroyed");
                self.taps = Taps::default();
                self.log.0.take().iter_mut().for_each(Log::discard);
                drop(listing);
                let _ = done.send(Ok(()));
            }
            Exit::Departed(done) => {
                let checkpoint = self.depart(&listing.directory);
                drop(listing);
                let _ = done.send(checkpoint);
            }
        }
        self.mailbox.close();
        self.heirs.drain(..).for_each(|heir| Mail::Join(heir.into()).bounce());
        while let Some(mail) = self.mailbox.recv().await {
            mail.bounce();
        }
    }

    /// Leaves the federation to another node, and makes this one its members' edge.
    fn depart(&mut self, directory: &Directory) -> Option<Bytes> {
        self.hall.take_storage();
        self.checkpoint().unwrap_or_else(|error| tracing::error!("{error}"));
        let checkpoint = (self.log.0.take().is_none())
            .then(|| crate::cluster::encode(&Checkpoint::of(&mut self.hall, &self.door.charter)));
        let node = directory.node()?;
        self.hall.seats.iter_mut().for_each(|seat| node.relay(&mut seat.connection, None));
        checkpoint
    }

    /// Takes turns until the room may close, or has grown to `bulk`.
    async fn run(&mut self, bulk: usize) -> Option<Exit> {
        // Tokio's budget would cut a turn short. The room yields between turns instead.
        tokio::task::unconstrained(self.take_turns(bulk)).await
    }

    async fn take_turns(&mut self, bulk: usize) -> Option<Exit> {
        let (opened, mut woken, mut writes) = (self.opened, Vec::new(), Vec::new());
        // Weighing it goes through every member, so it is not done at each turn.
        let mut weighed = Duration::ZERO;
        loop {
            let due = self.hall.federation.next_deadline().map(|due| opened + due);
            let deadline = due.into_iter().chain(self.next_eviction().map(|it| it.0)).min();
            let alarm = async {
                tokio::time::sleep_until(deadline?).await;
                Some(())
            };
            let mail = tokio::select! {
                biased;
                Some(mail) = self.mailbox.recv() => Some(mail),
                () = self.hall.ready.wait() => None,
                Some(()) = alarm => None,
            };
            if let Some(cluster) = &self.cluster
                && cluster.held().await.is_err()
            {
                return std::future::pending().await;
            }
            let now = opened.elapsed();
            self.log.note(|| Entry::Tick(now));
            self.hall.tick(now);
            let is_review = matches!(mail, Some(Mail::Review));
            if let Some(exit) = mail.and_then(|mail| self.open(mail)) {
                return Some(exit);
            }
            self.hall.ready.take(&mut woken);
            woken.iter().for_each(|&seat| self.serve(seat));
            self.evict_stalled();
            self.feed_taps();
            self.write(&mut writes);
            std::mem::take(&mut self.heirs).into_iter().for_each(|heir| self.join(heir));
            self.see_off();
            self.hall.take_storage().into_iter().for_each(|request| self.use_disk(request));
            self.log.0.iter_mut().for_each(|log| log.worked(opened.elapsed() - now));
            self.checkpoint_if_due();
            match is_review {
                true => {
                    let connections = self.hall.seats.connections(opened);
                    self.vigil.review(now, self.hall.federation.waits(&connections));
                    self.take_pulses();
                }
                false => self.vigil.stir(),
            }
            if now > weighed + Duration::from_millis(1) {
                weighed = now;
                if self.hall.federation.bulk() >= bulk {
                    return None;
                }
            }
        }
    }

    /// Gives back a request to close the room, if it may.
    fn open(&mut self, mail: Mail) -> Option<Exit> {
        match mail {
            Mail::Review => {}
            Mail::Join(arrival) => self.join(*arrival),
            Mail::Look(look) => look(&self.hall.federation),
            Mail::Survey(look) => {
                look(&self.hall.federation, &self.hall.seats.connections(self.opened))
            }
            Mail::Intervene(intervention, done) => drop(done.send(self.intervene(intervention))),
            Mail::Tap(fidelity, opened) => {
                let tap = self.taps.open(fidelity, self.hall.ready.waker(TAPS));
                self.feed_taps();
                let _ = opened.send(tap);
            }
            Mail::Stored(outcome) => {
                self.log.note(|| Entry::Stored(outcome.clone()));
                self.hall.stored(outcome);
            }
            Mail::Loaded(outcome) => {
                let bytes = || outcome.as_ref().map(|it| it.1.clone()).map_err(String::clone);
                self.log.note(|| Entry::Loaded(bytes()));
                self.hall.loaded(outcome.map(|it| it.0));
            }
            Mail::Depart(done) => return Some(Exit::Departed(done)),
            Mail::Destroy(done) => match self.hall.federation.check_destroyable() {
                Ok(()) => return Some(Exit::Destroyed(done)),
                Err(error) => drop(done.send(Err(error))),
            },
        }
        None
    }

    fn intervene(&mut self, intervention: Intervention) -> Result<admin::Steering> {
        self.log.note(|| Entry::Intervene(intervention.clone()));
        self.log.commit();
        self.hall.intervene(intervention)
    }

    /// This comes before the turn's writes, so taps have whatever a federate has heard of.
    #[inline]
    fn feed_taps(&mut self) {
        if !self.taps.is_empty() {
            let is_congested = self.taps.feed(&mut self.hall.federation, self.hall.now);
            if is_congested != self.hall.seats.waits_for_taps() {
                self.log.note(|| Entry::WaitForTaps(is_congested));
                self.hall.seats.wait_for_taps(is_congested);
            }
        }
    }

    #[inline]
    fn checkpoint_if_due(&mut self) {
        if self.log.0.as_ref().is_some_and(Log::wants_checkpoint) {
            self.checkpoint().unwrap_or_else(|error| tracing::error!("{error}"));
        }
    }

    fn checkpoint(&mut self) -> io::Result<()> {
        let Some(log) = &mut self.log.0 else { return Ok(()) };
        // The old file may have to go on.
        log.note(&Entry::<&Session>::Checkpoint);
        log.commit();
        log.checkpoint(|| Checkpoint::of(&mut self.hall, &self.door.charter))
    }

    fn use_disk(&mut self, request: Storage) {
        self.log.commit();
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

/// A room is dropped between two turns when the RTI stops, and within one when it panics.
impl Drop for Room {
    fn drop(&mut self) {
        self.taps.break_off("the federation has stopped running on this node");
        match std::thread::panicking() {
            // Its federates are told that it has ended, and a replay would only fail again.
            true => self.log.0.iter_mut().for_each(Log::discard),
            false => self.checkpoint().unwrap_or_else(|error| tracing::error!("{error}")),
        }
    }
}
