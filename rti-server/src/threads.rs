//! The threads that federations run on, each with a runtime of its own.

use std::{
    io,
    num::NonZeroUsize,
    sync::atomic::{AtomicUsize, Ordering},
    thread::{self, JoinHandle},
};

use parking_lot::Mutex;
use tokio::runtime::{self, Handle, Runtime};
use tokio_util::sync::CancellationToken;

#[derive(Debug, Default)]
pub struct Threads {
    shared: Vec<Handle>,
    alarms: Option<Handle>,
    turn: AtomicUsize,
    /// Each has had one large federation to itself, and is free again.
    spare: Mutex<Vec<Handle>>,
    running: Mutex<Vec<JoinHandle<Runtime>>>,
    stop: CancellationToken,
}

impl Threads {
    pub fn start(count: NonZeroUsize) -> io::Result<Self> {
        let mut threads = Self::default();
        let shared = (0..count.get()).map(|_| threads.add()).collect::<io::Result<_>>();
        threads.shared = shared.inspect_err(|_| threads.stop())?;
        threads.alarms = Some(threads.add().inspect_err(|_| threads.stop())?);
        Ok(threads)
    }

    fn add(&self) -> io::Result<Handle> {
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let (handle, stopped) = (runtime.handle().clone(), self.stop.clone().cancelled_owned());
        let mut running = self.running.lock();
        let thread = thread::Builder::new().name(format!("rti-{}", running.len()));
        running.push(thread.spawn(move || {
            runtime.block_on(stopped);
            runtime
        })?);
        Ok(handle)
    }

    /// Where listeners run and connections begin.
    pub fn entrance(&self) -> &Handle {
        &self.shared[0]
    }

    /// Where long timers run. On a federation's thread, one would make every sleep a timed one.
    /// Having no other work, it also tells federates the time.
    pub fn alarms(&self) -> &Handle {
        self.alarms.as_ref().unwrap_or(self.entrance())
    }

    /// The shared thread whose turn it is to take a federation.
    pub fn next_shared(&self) -> &Handle {
        &self.shared[self.turn.fetch_add(1, Ordering::Relaxed) % self.shared.len()]
    }

    /// A thread with no federation on it.
    pub fn lease(&self) -> io::Result<Handle> {
        let spare = self.spare.lock().pop();
        spare.map_or_else(|| self.add(), Ok)
    }

    pub fn give_back(&self, leased: Handle) {
        self.spare.lock().push(leased);
    }

    /// Ends all their tasks, and waits for them.
    pub fn stop(&self) {
        self.stop.cancel();
        // All halt before any task is dropped, or one could take a name that another has just let go.
        let threads = std::iter::from_fn(|| self.running.lock().pop());
        // A panic there has been printed already.
        let halted = Vec::from_iter(threads.filter_map(|thread| thread.join().ok()));
        // The caller may be in a runtime, where none can be dropped.
        thread::scope(|scope| halted.into_iter().for_each(|it| _ = scope.spawn(|| drop(it))));
    }
}
