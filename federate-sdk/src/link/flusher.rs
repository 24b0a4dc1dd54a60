//! Gets buffered messages out when the program does not: from a thread of its own, and at exit.
//!
//! One thread serves the whole process. It is not a task, because the program's runtime may have a
//! single thread and be busy computing.

use std::{
    collections::BTreeMap,
    io,
    sync::{Arc, Weak},
    thread,
    time::Instant,
};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::{FAREWELL, outlet::Outlet, transport::Transport};

static VISITS: Mutex<BTreeMap<Instant, Vec<Weak<Outlet>>>> = Mutex::new(BTreeMap::new());
static EARLIER_VISIT: Condvar = Condvar::new();
static ENLISTED: Mutex<Option<Enlisted>> = Mutex::new(None);

struct Enlisted {
    /// A forked child inherits the exit hook, and must leave its parent's connections alone.
    process: u32,
    outlets: Vec<Weak<Outlet>>,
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
    let mut visits = VISITS.lock();
    loop {
        match visits.first_entry() {
            None => EARLIER_VISIT.wait(&mut visits),
            Some(first) if *first.key() > Instant::now() => {
                let time = *first.key();
                EARLIER_VISIT.wait_until(&mut visits, time);
            }
            Some(first) => {
                let (time, outlets) = first.remove_entry();
                MutexGuard::unlocked(&mut visits, || {
                    outlets.iter().filter_map(Weak::upgrade).for_each(|outlet| outlet.visit(time));
                });
            }
        }
    }
}

/// `std::process::exit` runs no destructors, and neither does a return from `main` for federates on
/// other threads.
extern "C" fn at_exit() {
    let Some(Enlisted { process, outlets }) =
        ENLISTED.try_lock_for(FAREWELL).and_then(|mut it| it.take())
    else {
        return;
    };
    if process == std::process::id() {
        // An embedded RTI ends with the process.
        let outlets = outlets.iter().filter_map(Weak::upgrade);
        let outlets =
            Vec::from_iter(outlets.filter(|it| matches!(it.transport, Transport::Tcp(_))));
        outlets.iter().for_each(Outlet::drain);
        let deadline = Instant::now() + FAREWELL;
        outlets.iter().for_each(|outlet| outlet.close(deadline));
    }
}
