//! The federate: joining, and the loop that serves both sides.

mod bridge;
mod classes;
mod events;
mod exercise;
mod peers;
mod proxies;
mod recent;
mod reflections;
mod reservations;
mod session;
mod version;

use std::{
    collections::VecDeque,
    net::SocketAddr,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::{Duration, Instant},
};

use federate_sdk::{Federate, FederationSpec, ResignAction};

use self::{
    exercise::Exercise,
    peers::NAME,
    reservations::Reservations,
    session::{Phase, Session},
};
use crate::{
    Counts, Error, Result, Settings,
    counts::Tally,
    dis::{Datagram, Inlet, Outlet},
    rpr::Names,
};

/// How often the work is done that no PDU or callback asks for.
const TICK: Duration = Duration::from_millis(50);
/// How long each side may keep the other waiting. The federation has longer: PDUs wait in the
/// queue, while the RTI drops best-effort updates for a federate that falls behind.
const DIS_TURN: Duration = Duration::from_millis(2);
const HLA_TURN: Duration = Duration::from_millis(8);
/// How many datagrams are looked through together for new entities.
const BATCH: usize = 256;
const REPORT: Duration = Duration::from_mins(1);

/// A gateway that has joined its federation and opened its sockets.
pub struct Gateway {
    inlet: Inlet,
    /// Taken from the queue, and next in turn.
    batch: VecDeque<Datagram>,
    sides: Sides,
    session: Session,
}

/// What every part of the gateway works with.
struct Sides {
    federate: Federate,
    exercise: Exercise,
    names: Names,
    reservations: Reservations,
    tally: Tally,
    /// The last entity number that was made up for an HLA object.
    last_number: u16,
    settings: Settings,
}

impl Gateway {
    /// Opens the sockets, and joins the federation or creates it. PDUs are queued from here on.
    pub async fn join(settings: Settings) -> Result<Self> {
        let (listen, send) = (settings.listen, settings.send);
        let inlet = Inlet::open(&settings).map_err(Error::io(format!("listen on {listen}")))?;
        let outlet = Outlet::open(&settings).map_err(Error::io(format!("send to {send}")))?;
        let mut sides = Sides {
            federate: Federate::connect(&settings.rti).await?,
            exercise: Exercise::new(outlet, &settings),
            names: Names::default(),
            reservations: Reservations::default(),
            tally: Tally::default(),
            last_number: 0,
            settings,
        };
        sides.join().await?;
        let session = Session::declare(&mut sides).await?;
        Ok(Self { inlet, batch: VecDeque::new(), session, sides })
    }

    /// The address that PDUs are heard on.
    pub fn local_addr(&self) -> SocketAddr {
        self.inlet.address
    }

    /// Carries traffic until `stop` is set, then takes each side's objects off the other.
    pub async fn run(mut self, stop: &AtomicBool) -> Result<Counts> {
        let outcome = self.serve(stop).await;
        // Otherwise the other gateway goes on sending those objects.
        if !matches!(outcome, Err(Error::Redundant(_))) {
            self.session.withdraw(&mut self.sides);
        }
        self.sides.tally.counts.dropped += self.inlet.take_overflowed();
        // Dropping the federate resigns it, also in the middle of a save.
        outcome.map(|()| self.sides.tally.counts)
    }

    async fn serve(&mut self, stop: &AtomicBool) -> Result<()> {
        let (mut tick, mut report) = (Instant::now(), Instant::now() + REPORT);
        while !stop.load(Relaxed) {
            let (has_more_dis, has_more_hla) = (self.hear_dis().await?, self.hear_hla().await?);
            let now = Instant::now();
            if now >= tick {
                tick = now + TICK;
                self.tick(now).await?;
                if has_more_hla {
                    // This moves what the RTI holds, and would soon drop, into the SDK's larger queue. Any
                    // failure comes as a callback too.
                    _ = self.sides.federate.flush().await;
                }
            }
            if now >= report {
                report = now + REPORT;
                tracing::info!("{:?}", self.sides.tally.counts);
            }
            self.sides.exercise.flush(&mut self.sides.tally);
            let is_busy = has_more_dis || has_more_hla;
            // The end of a save may have come since the turn of DIS.
            if !is_busy && (self.batch.is_empty() || self.session.phase == Phase::Held) {
                self.wait(tick).await?;
            }
            if self.session.phase == Phase::Restored {
                self.start_afresh().await?;
            }
        }
        Ok(())
    }

    async fn hear_dis(&mut self) -> Result<bool> {
        if self.session.phase != Phase::Running {
            return Ok(false);
        }
        for _ in turn(DIS_TURN) {
            if self.batch.is_empty() {
                self.batch
                    .extend(std::iter::from_fn(|| self.inlet.queue.try_recv().ok()).take(BATCH));
                self.sides.reservations.forget_ahead();
            }
            if self.sides.reservations.wants_foresight() {
                self.session.foresee(&self.batch, &mut self.sides).await?;
            }
            let Some(datagram) = self.batch.pop_front() else { return Ok(false) };
            self.session.hear(&datagram, &mut self.sides).await?;
        }
        Ok(true)
    }

    async fn hear_hla(&mut self) -> Result<bool> {
        for _ in turn(HLA_TURN) {
            if self.session.phase == Phase::Restored {
                break;
            }
            let Some(callback) = self.sides.federate.try_next_callback()? else { return Ok(false) };
            self.session.take(callback, &mut self.sides).await?;
        }
        Ok(true)
    }

    async fn tick(&mut self, now: Instant) -> Result<()> {
        if let lost @ 1.. = self.inlet.take_overflowed() {
            self.sides.tally.overflow(lost);
        }
        if self.batch.is_empty() && self.inlet.queue.is_empty() {
            self.session.heard_until = now;
        }
        self.session.tick(now, &mut self.sides).await
    }

    async fn wait(&mut self, until: Instant) -> Result<()> {
        let Self { inlet, batch, sides, session } = self;
        let timeout = until.saturating_duration_since(Instant::now());
        tokio::select! {
            Some(datagram) = inlet.queue.recv(), if session.phase == Phase::Running => {
                batch.push_back(datagram);
                Ok(())
            }
            callback = sides.federate.next_callback_within(timeout) => match callback? {
                Some(callback) => session.take(callback, sides).await,
                None => Ok(()),
            },
        }
    }

    /// A DIS exercise cannot go back in time, so what a restore has brought back of it is deleted.
    async fn start_afresh(&mut self) -> Result<()> {
        self.session.withdraw(&mut self.sides);
        let action = ResignAction::CancelThenDeleteThenDivest;
        self.sides.federate.resign_federation_execution(action).await?;
        (self.sides.names, self.sides.reservations) = Default::default();
        self.sides.join().await?;
        self.session = Session::declare(&mut self.sides).await?;
        Ok(())
    }
}

/// Goes on for about `length`. Reading the clock at each step would show in the throughput.
fn turn(length: Duration) -> impl Iterator<Item = u32> {
    let end = Instant::now() + length;
    (1_u32..).take_while(move |step| !step.is_multiple_of(8) || Instant::now() < end)
}

impl Sides {
    async fn join(&mut self) -> Result<()> {
        let Self { federate, settings, exercise, .. } = self;
        let (name, federation) = (peers::name(exercise.source()), &settings.federation);
        let modules = settings.modules()?;
        let joining =
            federate.join_federation_execution_with_modules(&name, NAME, federation, &*modules);
        match joining.await {
            Err(federate_sdk::Error::FederationExecutionDoesNotExist(_)) if modules.is_empty() => {
                return Err(Error::NotRunning(federation.clone()));
            }
            Err(federate_sdk::Error::FederationExecutionDoesNotExist(_)) => {
                let spec = FederationSpec::new(federation);
                let spec = modules.into_iter().fold(spec, FederationSpec::module);
                federate.create_or_join(&spec, &name, NAME).await?
            }
            joined => joined?,
        };
        version::check(federate, federation).await
    }
}
