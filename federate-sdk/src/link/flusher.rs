//! Gets buffered messages out when the program does not: from a thread of its own, and at exit.
//!
//! One thread serves the whole process. It is not a task, because the program's runtime may have a
//! single thread and be busy computing.

use std::{
    collections::BTreeMap,
    io,
    sync::{Arc, Weak},
    thread,
    time::{Duration, Instant},
};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::{FAREWELL, outlet::Outlet};

/// How often every link is looked at, to find connections that have dropped.
const ROUND: Duration = Duration::from_secs(1);

static VISITS: Mutex<BTreeMap<Instant, Vec<Weak<Outlet>>>> = Mutex::new(BTreeMap::new());
static EARLIER_VISIT: Condvar = Condvar::new();
static ENLISTED: Mutex<Option<Enlisted>> = Mutex::new(None);

struct Enlisted {
    /// A forked child inherits the exit hook, and must leave its parent's connections alone.
    process: u32,
    outlets: Vec<Weak<Outlet>>,
}

impl Enlisted {
    fn alive(&self) -> Vec<Arc<Outlet>> {
        self.outlets.iter().filter_map(Weak::upgrade).collect()
    }
}

pub fn enlist(outlet: &Arc<Outlet>) -> io::Result<()> {
    let mut enlisted = ENLISTED.lock();
    let Enlisted { outlets, .. } = match &mut *enlisted {
        Some(enlisted) => enlisted,
        first => first.insert(start()?),
    };
    outlets.retain(|outlet| outlet.strong_count() > 0);
    outlets.push(Arc::downgrade(outlet));
    Ok(())
}

#[expect(unsafe_code, reason = "the standard library has no exit hook")]
fn start() -> io::Result<Enlisted> {
    thread::Builder::new().name("federate-flusher".into()).spawn(run)?;
    // SAFETY: `atexit` asks only for a function that stays loaded and does not unwind or exit.
    unsafe { libc::atexit(at_exit) };
    Ok(Enlisted { process: std::process::id(), outlets: Vec::new() })
}

pub fn schedule(outlet: &Arc<Outlet>, time: Instant) {
    let mut visits = VISITS.lock();
    if visits.first_key_value().is_none_or(|(&first, _)| time < first) {
        EARLIER_VISIT.notify_one();
    }
    visits.entry(time).or_default().push(Arc::downgrade(outlet));
}

fn run() {
    let (mut visits, mut next_round) = (VISITS.lock(), Instant::now() + ROUND);
    loop {
        let now = Instant::now();
        match visits.first_entry() {
            _ if next_round <= now => {
                next_round = now + ROUND;
                MutexGuard::unlocked(&mut visits, || {
                    let outlets = ENLISTED.lock().as_ref().map(Enlisted::alive);
                    outlets.iter().flatten().for_each(Outlet::tend);
                });
            }
            Some(first) if *first.key() <= now => {
                let (time, outlets) = first.remove_entry();
                MutexGuard::unlocked(&mut visits, || {
                    outlets.iter().filter_map(Weak::upgrade).for_each(|outlet| outlet.visit(time));
                });
            }
            first => {
                let time = first.map_or(next_round, |first| next_round.min(*first.key()));
                EARLIER_VISIT.wait_until(&mut visits, time);
            }
        }
    }
}

/// `std::process::exit` runs no destructors, and neither does a return from `main` for federates on
/// other threads.
extern "C" fn at_exit() {
    let enlisted = ENLISTED.try_lock_for(FAREWELL).and_then(|mut it| it.take());
    let Some(enlisted) = enlisted.filter(|it| it.process == std::process::id()) else { return };
    // An embedded RTI ends with the process.
    let outlets = Vec::from_iter(enlisted.alive().into_iter().filter(|it| !it.is_in_memory()));
    for outlet in &outlets {
        outlet.finish();
    }
    let deadline = Instant::now() + FAREWELL;
    outlets.iter().for_each(|outlet| outlet.close(deadline));
}
