//! An estimate of the RTI's clock that keeps itself fresh.

use std::{
    io,
    sync::{
        Arc,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant, SystemTime},
};

use parking_lot::Mutex;

use super::{Estimate, Reading};

/// Between two measurements, the bound grows by 1 ms.
const REFRESH: Duration = Duration::from_secs(5);

/// The RTI's clock, as far as this federate can know it. Reading it does no I/O.
///
/// A thread measures again every 5 s, until the last clone or the federate is dropped. Each
/// measurement can move the time, backwards too, within the bound. While none succeeds, the bound
/// grows by 0.2 ms a second.
#[derive(Clone, Debug)]
pub struct Clock {
    estimate: Arc<Mutex<Estimate>>,
    /// Nothing is sent. The thread ends when the last is dropped.
    _interest: mpsc::Sender<()>,
}

impl Clock {
    /// Goes on from `first`, until `measure` gives `None`.
    pub(crate) fn follow(
        first: Estimate,
        measure: impl Fn() -> Option<io::Result<Estimate>> + Send + 'static,
    ) -> io::Result<Self> {
        let (estimate, (_interest, wanted)) = (Arc::new(Mutex::new(first)), mpsc::channel());
        let clock = Self { estimate: estimate.clone(), _interest };
        thread::Builder::new().name("federate-clock".into()).spawn(move || {
            while wanted.recv_timeout(REFRESH) == Err(RecvTimeoutError::Timeout) {
                match measure() {
                    Some(Ok(newer)) => {
                        let estimate = &mut *estimate.lock();
                        *estimate = estimate.narrowed(newer);
                    }
                    Some(Err(error)) => tracing::info!("cannot read the RTI's clock: {error}"),
                    None => return,
                }
            }
        })?;
        Ok(clock)
    }

    /// What the RTI's clock shows now.
    pub fn now(&self) -> Reading {
        self.at(Instant::now())
    }

    /// What it showed, or will show, at `instant`.
    pub fn at(&self, instant: Instant) -> Reading {
        self.estimate.lock().reading(instant)
    }

    /// By how many seconds the RTI's clock is ahead of this machine's system clock. Its bound is
    /// that of [`now`](Self::now).
    pub fn offset(&self) -> f64 {
        match self.now().time.duration_since(SystemTime::now()) {
            Ok(ahead) => ahead.as_secs_f64(),
            Err(behind) => -behind.duration().as_secs_f64(),
        }
    }
}
