//! Input at each limit and just past it, and files of nonsense, with a cap on memory and on time.

mod files;
mod messages;
mod models;

use std::{
    alloc::System,
    sync::{Mutex, mpsc},
    thread,
    time::Duration,
};

use cap::Cap;
use rti_tests::Outcome;

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

const TIME: Duration = Duration::from_secs(120);

/// Runs `test` alone. It fails if it is slow, and the program aborts if it needs more than `mebibytes`.
fn capped(mebibytes: usize, test: fn() -> Outcome) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    // Some panics are expected, and a backtrace takes more memory than there is.
    std::panic::set_hook(Box::new(|panic| eprintln!("{panic}")));
    ALLOCATOR.set_limit(ALLOCATOR.allocated() + (mebibytes << 20)).unwrap();
    let (sender, outcome) = mpsc::channel();
    thread::spawn(move || sender.send(test().map_err(|failure| format!("{failure:?}"))));
    let outcome = outcome.recv_timeout(TIME);
    ALLOCATOR.set_limit(usize::MAX).unwrap();
    outcome.expect("the test ends in time, and without a panic").unwrap();
}
